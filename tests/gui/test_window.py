"""Opening things, dialogs, settings and long work."""

import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton

from cakeref.gui import start_controller, theme
from cakeref.gui.dialogs.house import HouseDialog
from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.gui.dialogs.stream import StreamDialog
from cakeref.gui.jobs import Job, run_job
from cakeref.i18n import ENGLISH
from cakeref.rules import SUMMARY_ONLY, Cell, Colour, Game, Move
from cakeref.session.open_game import SAMPLE
from cakeref.session.usual_house import load_usual_house, save_usual_house
from cakeref.sources import ConnectionState, SourceKind, save_picture
from cakeref.storage import data_folder
from tests.gui.stand_ins import PICTURE, WEBCAM
from tests.sources.servers import CameraServer

NAME = '<b>Ž&"x'


def test_a_dropped_folder_is_refereed(launch, watcher, tmp_path):
    app = launch()
    app.wait(lambda: app.controller.source_status.finished)
    for number in (1, 2):
        save_picture(tmp_path / f"IMG_{number}.png", PICTURE)
    game = Game.start([Colour.RED, Colour.BLUE])
    watcher.lay(game.lab)
    watcher.lay(Move(Cell(1, 1), Cell(1, 3), 2).force(game).lab)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path)])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(9, 9), *how))
    app.wait(lambda: app.controller.source_status.kind is SourceKind.FOLDER and app.controller.source_status.finished)
    assert "Move 2 subjects from B5 to B4" in app.text(app.play.panel.log)
    app.click("Count the cakes")
    assert app.screen is app.window.screens.end


@pytest.mark.parametrize("name", ["notes & more.jpg", "game.cakeref"])
def test_a_bad_file_is_named_and_the_game_in_hand_goes_on(by_hand, tmp_path, name):
    controller, path = by_hand.controller, tmp_path / name
    path.write_text("neither a picture nor a record")
    by_hand.window.start_controller.open_file(path)
    message = by_hand.dialog()
    assert path.name in message.text() and message.textFormat() is Qt.TextFormat.PlainText
    by_hand.click("Close")
    assert by_hand.controller is controller and by_hand.screen is by_hand.play


def test_a_picture_with_no_lab_says_so(launch, tmp_path):
    save_picture(tmp_path / "desk.png", PICTURE)
    app = launch()
    app.open(tmp_path / "desk.png")
    app.wait(lambda: app.controller.source_status.finished)
    assert app.play.headline.title.text() == "No lab in this picture." and not app.play.table.shown.rooms


def test_the_demo_can_be_stopped_and_leaves_no_game_behind(launch, watcher):
    app = launch()
    app.click("Watch the demo game")
    app.wait(lambda: app.controller.source_status.kind is SourceKind.VIDEO and app.play.table.frames_shown > 2)
    app.click("Stop")
    assert (
        app.controller.source_status.finished
        and app.controller.source_status.progress < 1
        and not app.play.progress.isVisible()
    )
    assert not (data_folder() / "games").exists()


def test_a_streams_password_is_used_but_never_shown_or_stored(launch, watcher, user_folders):
    server = CameraServer("http", PICTURE, "ada:s3cr@t")
    app = launch()
    try:
        app.menu("Start screen")
        app.click("Use a phone…")
        app.click("Use an IP camera app…")
        dialog = app.dialog(StreamDialog)
        dialog.address.setText(server.url("ada:s3cr@t"))
        assert not any("s3cr" in field.displayText() for field in dialog.findChildren(QLineEdit))
        app.click("Connect")
        app.wait(lambda: app.controller.source_status.connection is ConnectionState.LIVE)
        assert "s3cr" not in app.window.start_controller.screen.cameras.currentText() != ""
        app.click("Start refereeing")
        game = Game.start([Colour.RED, Colour.BLUE])
        watcher.lay(game.lab)
        watcher.lay(Move(Cell(1, 1), Cell(1, 3), 2).force(game).lab)
        app.wait(lambda: app.controller.snapshot.path)
        server.stop()
        app.wait(lambda: app.controller.source_status.connection is ConnectionState.LOST)
        assert "s3cr" not in app.text() + app.play.table.advice
    finally:
        app.window.close()
        server.stop()
    stored = [path.read_bytes() for path in user_folders.rglob("*") if path.is_file()]
    assert len(stored) >= 2 and not any(b"s3cr" in content for content in stored)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("rtsp://ada:ZZZ@127.0.0.1:8554/live", "rtsp://ada:ZZZ@127.0.0.1:8554/live"),
        ("http://ada:Z@Z#Z@127.0.0.1/video", "http://ada:Z%40Z%23Z@127.0.0.1/video"),
        ("ada.b:ZZ@localhost:8080", "http://ada.b:ZZ@localhost:8080"),
        ("http://admin:9999@127.0.0.1/video", "http://admin:9999@127.0.0.1/video"),
        ("http://127.0.0.1/video?user=ada&pwd=ZZZ", "http://127.0.0.1/video?user=ada&pwd=ZZZ"),
    ],
)
def test_no_letter_of_a_password_shows_while_it_is_typed(qtbot, typed, url):
    dialog = StreamDialog(ENGLISH, None, "")
    qtbot.addWidget(dialog)
    for letter in typed:
        qtbot.keyClicks(dialog.address, letter)
        assert not {"Z", "9"} & set("".join(field.displayText() for field in dialog.findChildren(QLineEdit)))
    dialog.collect()
    assert dialog.url == url and not {"Z", "9"} & set(dialog.remembered)
    assert "*" not in StreamDialog(ENGLISH, dialog, dialog.remembered).address.text()


@pytest.mark.parametrize("typed", ["http://127.0.0.1:8080/video", "rtsp://[::1]:8554/live", "localhost:8080"])
def test_an_address_without_a_password_stays_readable(qtbot, typed):
    dialog = StreamDialog(ENGLISH, None, "")
    qtbot.addWidget(dialog)
    for letter in typed:
        qtbot.keyClicks(dialog.address, letter)
        assert dialog.address.displayText() == dialog.address.text()


def test_an_address_that_is_no_stream_is_refused(launch, watcher):
    app = launch()
    app.click("Use a phone…")
    app.click("Use an IP camera app…")
    dialog = app.dialog(StreamDialog)
    dialog.address.setText("file:///table.jpg")
    app.click("Connect")
    assert dialog.isVisible() and "rtsp://" in dialog.problem.text()


def test_names_stay_plain_text_everywhere(by_hand):
    app = by_hand
    app.menu("Players…")
    app.dialog(PlayersDialog).fields[Colour.RED].setText(NAME)
    app.click("Use these players")
    app.controller.play(Move(Cell(1, 1), Cell(1, 7), 2))
    app.settle()
    assert app.play.headline.title.text() == f"Foul: {NAME} moved too far"
    assert NAME in app.text(app.play.panel.log) and NAME in app.play.headline.detail.text()
    assert "<b>" not in app.play.scoreboard.cards[0].toolTip()
    app.click("End now")
    assert NAME in app.window.screens.end.title.text()
    assert {one.textFormat() for one in app.screen.parent().findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_players_are_chosen_and_ordered(launch, watcher):
    app = launch()
    app.menu("Keep score with no camera")
    dialog = app.dialog(PlayersDialog)
    dialog.playing[Colour.RED].setChecked(False)
    app.click("Start the game")
    assert "at least two" in dialog.problem.text()
    dialog.playing[Colour.YELLOW].setChecked(True)
    app.click(dialog.earlier[Colour.YELLOW])
    app.click("Start the game")
    assert app.verdict.players == (Colour.YELLOW, Colour.BLUE)


def test_house_options_are_remembered_and_not_lost_by_cancelling(by_hand):
    app = by_hand
    app.menu("House rules…")
    app.click("Strict rules")
    app.click("Cancel", app.dialog(HouseDialog))
    app.click("Keep them")
    house = app.controller.snapshot.house
    assert not house.move_some and house == load_usual_house()


def test_a_broken_file_of_house_rules_is_reported_and_never_replaced(launch, watcher):
    data_folder().mkdir(parents=True)
    (data_folder() / "house-rules.toml").write_text("move_smoe = false")
    app = launch()
    assert any("move_some" in text for text in app.window.context.banner.texts)
    app.menu("House rules…")
    app.click("Use these rules")
    assert "Correct or delete the file" in app.text(app.window.context.banner)
    assert (data_folder() / "house-rules.toml").read_text() == "move_smoe = false"


def test_the_samples_default_rules_never_replace_the_users(launch, watcher):
    save_usual_house(SUMMARY_ONLY)
    app = launch()
    app.menu("House rules…")
    app.click("Use these rules")
    assert load_usual_house() == SUMMARY_ONLY


def test_language_and_theme_change_in_mid_game_and_last(by_hand, launch):
    app = by_hand
    app.controller.play(Move(Cell(1, 1), Cell(1, 3), 2))
    app.menu("Dark")
    app.menu("Čeština")
    assert theme.current() is theme.DARK
    assert app.play.headline.title.text() == "Hraje Červený" and app.shown(Cell(1, 3)).subjects == {Colour.RED: 2}
    app.press("F1")
    assert "Odrážecí gel" in [one.text() for one in app.play.findChildren(QPushButton) if one.isVisible()]
    assert launch(str(SAMPLE)).window.start_controller.screen.demo.text() == "Pustit ukázkovou hru"


def test_a_standing_message_follows_the_language(launch, watcher):
    app = launch()
    app.click("Look at the sample")
    app.menu("Čeština")
    assert "camera" not in app.text(app.window.context.banner)
    app.menu("English")
    assert "No camera was found" in app.text(app.window.context.banner)


def test_the_request_for_a_camera_goes_once_there_is_one(players, launch, monkeypatch):
    players.do(Move(Cell(1, 1), Cell(1, 3), 2))
    players.app.window.close()
    monkeypatch.setattr(start_controller, "list_cameras", list)
    app = launch()
    app.click("Continue")
    assert "Plug in a camera" in app.text(app.window.context.banner)
    monkeypatch.setattr(start_controller, "list_cameras", lambda: [WEBCAM])
    app.window.start_controller.show_screen()
    assert app.controller.source_status.live and not app.window.context.banner.texts


def test_long_work_shows_progress_and_is_cancelled(by_hand):
    results, tick = [], threading.Event()

    def endless(progress):
        while not tick.wait(0.01):
            progress(0.5)

    run_job(ENGLISH, by_hand.window, "Working", endless, results.append)
    by_hand.dialog(Job)
    by_hand.click("Cancel")
    by_hand.wait(lambda: "job" not in [thread.name for thread in threading.enumerate()])
    assert not results


def test_closing_the_window_stops_long_work(by_hand):
    def endless(progress):
        while True:
            progress(0.5)

    run_job(ENGLISH, by_hand.window, "Working", endless, print)
    by_hand.window.close()
    assert not {"job", "referee", "awake"} & {thread.name for thread in threading.enumerate()}
