import json

import cv2
import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMessageBox

from cakeref.gui.dialogs.phones import PhonesDialog
from cakeref.presenters import phone_help
from cakeref.profile import ProfileStore
from cakeref.referee import Answer
from cakeref.sources import PHONE, ConnectionState, open_source
from cakeref.web.addresses import LOOPBACK, Address
from tests.cli.past_games import played
from tests.session.table import Webcam, positions
from tests.web.phones import Events, buttons, fetch


def scanned(code):
    image = code.picture.pixmap().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)[:, : image.width()]
    return cv2.QRCodeDetectorAruco().detectAndDecode(pixels.copy())[0]


def show_table(app, link, jpeg, until):
    def sent():
        assert fetch(f"{link}frame", jpeg).status == 200
        app.qtbot.wait(100)
        return until()

    app.wait(sent)


def test_a_phone_is_a_camera_with_a_profile(launch, evening_video):
    with open_source(evening_video) as video:
        jpeg = cv2.imencode(".jpg", next(iter(video)).image)[1].tobytes()
    app = launch()
    assert app.window.phones.server is None
    app.click("Use a phone…")
    dialog = app.dialog(PhonesDialog)
    camera, players = app.window.phones.server.links
    assert (scanned(dialog.camera), scanned(dialog.players)) == (camera, players) and camera in app.text(dialog)
    assert "Your connection is not private" in app.text(dialog) and "once a week" in app.text(dialog)
    show_table(app, camera, jpeg, lambda: app.controller.source_status.observation)
    app.wait(lambda: "A phone has opened this page." in app.text(dialog))
    app.click("Done")
    assert app.screen.cameras.currentText() == "Phone"
    app.click("Start refereeing")
    show_table(app, camera, jpeg, lambda: app.verdict.game)
    assert ProfileStore().load(PHONE).palette and app.controller.snapshot.source == PHONE


def test_continue_shows_the_code_and_goes_on_with_the_phone(launch, webcam, watcher):
    path, app = played(1, games=positions()[:5], source=Webcam(PHONE)), launch()
    app.click("Continue")
    camera = scanned(app.dialog(PhonesDialog).camera)
    app.wait(lambda: app.controller.snapshot.path == path)
    grey = cv2.imencode(".jpg", np.full((90, 160, 3), 128, np.uint8))[1].tobytes()
    show_table(app, camera, grey, lambda: app.controller.source_status.connection is ConnectionState.LIVE)
    assert app.controller.source.identity == PHONE and app.verdict.turns


def test_an_answer_from_a_phone_shows_in_the_window(players):
    app = players.app
    app.menu("Show on phones…")
    dialog = app.dialog(PhonesDialog)
    assert not dialog.camera.isVisible()
    link = scanned(dialog.players)
    with Events(link) as events:
        app.wait(lambda: "1 page is open." in app.text(dialog))
        app.click("Done")
        players.jump()
        offers = buttons(events.until(lambda state: "Foul" in state["headline"])["offers"])
    assert fetch(f"{link}input", json.dumps(offers["Let it stand"])).status == 204
    app.wait(lambda: app.verdict.rulings[0].answer is Answer.LET_STAND)


def test_the_dialog_renews_moves_and_stops_the_server(by_hand, monkeypatch):
    app, addresses = by_hand, [Address(LOOPBACK, "first"), Address(LOOPBACK, "second")]
    monkeypatch.setattr("cakeref.gui.phones.local_addresses", lambda: addresses)
    monkeypatch.setattr(phone_help, "NOBODY_AFTER", 0)
    app.click(app.play.toolbar.phones)
    dialog = app.dialog(PhonesDialog)
    app.wait(dialog.causes.isVisible)
    assert all(cause in app.text(dialog) for cause in ("another Wi-Fi", "guest network", "firewall", "several"))
    old = scanned(dialog.players)
    app.click("New codes")
    assert [fetch(link).status for link in (old, scanned(dialog.players))] == [403, 200]
    app.wait(lambda: not dialog.causes.isVisible())
    server = app.window.phones.server
    dialog.addresses.activated.emit(0)
    assert app.window.phones.server is not server and app.window.context.settings.address == LOOPBACK
    with Events(scanned(dialog.players)) as events:
        assert "Red to play" in events.until()["headline"]
        app.click("Stop sharing")
        assert list(events.states()) == [] and app.window.phones.server is None


def test_the_firewalls_prompt_is_explained_before_anything_listens(launch, monkeypatch):
    monkeypatch.setattr("cakeref.gui.phones.firewall_prompt", lambda tr: "Allow it.")
    app = launch()
    app.click("Use a phone…")
    assert app.dialog(QMessageBox).text() == "Allow it." and app.window.phones.server is None
    app.click("Show the codes")
    assert app.dialog(PhonesDialog).camera.isVisible()
    app.click("Stop sharing")
    app.wait(lambda: "Plug in a camera" in app.text())
