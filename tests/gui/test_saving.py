import shutil

import pytest
from PySide6.QtWidgets import QFileDialog

from cakeref.session.usual_house import usual_house_path
from tests.session.table import jumped, recorded


@pytest.mark.parametrize(
    "action, name, cause",
    [
        ("Save a report…", "game.cakeref", "record of a game"),
        ("Save a report…", "photos/1.jpg", "using that file"),
        ("Save the record as…", "photos/1.jpg", "using that file"),
    ],
)
def test_saving_replaces_no_record_and_no_input(launch, demo, tmp_path, monkeypatch, action, name, cause):
    recorded(tmp_path / "game.cakeref", jumped())
    (tmp_path / "photos").mkdir()
    shutil.copy(demo / "table.jpg", tmp_path / "photos" / "1.jpg")
    before, app = (tmp_path / name).read_bytes(), launch()
    app.open(tmp_path / "photos")
    app.wait(lambda: app.controller.source_status.finished)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
    app.menu(action)
    assert cause in app.text(app.dialog())
    assert (tmp_path / name).read_bytes() == before


def test_a_typo_in_the_house_rules_is_shown_until_it_is_dismissed(launch, watcher):
    usual_house_path().parent.mkdir(parents=True)
    usual_house_path().write_text("move_som = false")
    app = launch()
    app.click("Look at the sample")
    assert "Did you mean move_some?" in app.text() and "No camera was found" in app.text()
    app.click("Start screen")
    assert "Did you mean move_some?" in app.text()
    app.click("", app.window.context.banner)
    assert "move_some" not in app.text()
