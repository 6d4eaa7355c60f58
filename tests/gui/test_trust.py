import pytest

from cakeref.gui.dialogs.stream import StreamDialog
from cakeref.sources import ConnectionState
from tests.sources.media import card
from tests.sources.servers import CameraServer


@pytest.mark.parametrize("in_the_dialog", [True, False])
def test_the_window_offers_to_trust_a_self_signed_camera(launch, watcher, in_the_dialog):
    server = CameraServer("https", card(), "ada:s3cret")
    url = server.url("ada:s3cret")
    app = launch(None if in_the_dialog else url)
    try:
        if in_the_dialog:
            app.menu("Start screen")
            app.click("Use a phone…")
            app.click("Use an IP camera app…")
            app.dialog(StreamDialog).address.setText(url)
            app.click("Connect")
        app.wait(lambda: "Its fingerprint is" in app.text())
        assert "self-signed" in app.text() and "s3cret" not in app.text()
        app.click("Trust this camera")
        app.wait(lambda: app.controller.source_status.connection is ConnectionState.LIVE)
        assert "certificate" not in app.text()
    finally:
        app.window.close()
        server.stop()
