import json
import shutil
import zipfile

import cv2
import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

from cakeref.gui.dialogs.mistake import MistakeDialog
from cakeref.gui.dialogs.share_moment import ShareMomentDialog
from cakeref.i18n import ENGLISH
from cakeref.record import games_folder
from cakeref.rules import Cell, Colour
from cakeref.session import Session
from cakeref.session.open_game import open_to_continue
from cakeref.sources import open_source
from tests.record.test_format_1 import NAMES, copied
from tests.session.table import Shown, StandIn, jumped, observation_of, positions, recorded, rewrite_verdict, with_a_gap
from tests.sources.media import write_video

GAMES = positions()[:7]
SECONDS_EACH = 2


def shade(image):
    return float(image[:, :40].mean())


def make_video(path, flipped=False):
    """Each frame is a little lighter than the one before, and its right half tells the video from another."""
    images = [np.full((180, 320, 3), 40 + number, np.uint8) for number in range(len(GAMES) * SECONDS_EACH * 10)]
    for image in images:
        image[:, 160:] = 255 * flipped
    return write_video(path, images)


@pytest.fixture
def filmed(tmp_path):
    """A record, beside the video that it was made from."""
    video = open_source(make_video(tmp_path / "evening.mp4"))
    with Session.new(video, keep=tmp_path / "game.cakeref", watcher=StandIn()) as session:
        for game, frame in zip(GAMES, list(video)[:: SECONDS_EACH * 10], strict=True):
            shown = Shown(observation_of(game.lab, frame.time))
            shown.image = frame.image
            session.feeder.feed(shown)
        session.feeder.end_source(video)
    return tmp_path / "game.cakeref"


def test_the_video_plays_in_step_with_the_timeline(launch, filmed):
    app = launch()
    app.open(filmed)
    app.press("Home")
    replay, shown = app.controller.replay, []
    app.wait(lambda: replay.frame)
    replay.frame_changed.connect(
        lambda: replay.frame and shown.append((app.controller.view_state.position, app.play.table.picture))
    )
    app.play.timeline.speed.setCurrentText("4×")
    app.click(app.play.timeline.play)
    app.wait(lambda: not app.controller.selection.replaying)
    assert len({round(shade(picture.image)) for _, picture in shown}) > len(GAMES)
    for position, picture in shown:
        assert -5 <= shade(picture.image) - 40 - 10 * SECONDS_EACH * position <= 10 * SECONDS_EACH + 3
        assert {room.cell for room in picture.observation.reading.rooms} == GAMES[position].lab.shape
    assert app.play.timeline.play.isEnabled() and app.play.timeline.speed.isVisible()


def test_a_video_that_has_moved_is_asked_for_checked_and_remembered(launch, filmed, tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    moved = shutil.move(tmp_path / "evening.mp4", tmp_path / "elsewhere")
    other = make_video(tmp_path / "evening.mp4", flipped=True)
    app = launch()
    banner = app.window.context.banner
    app.open(filmed)
    app.press("Home")
    for expected, chosen in (("evening.mp4 was not found", other), ("does not show this game", moved)):
        app.wait(lambda: expected in app.text(banner))  # noqa: B023
        assert app.play.table.picture and not app.controller.replay.frame
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(chosen), ""))  # noqa: B023
        app.click("Find it…")
    app.wait(lambda: app.controller.replay.frame)
    app.click(app.play.toolbar.home)
    app.open(filmed)
    app.press("Home")
    app.wait(lambda: app.controller.replay.frame)
    assert "evening.mp4" not in app.text(banner)


def finish_video_work(controller):
    """Its signals then wait for the event loop, which does not run meanwhile."""
    controller.replay.video._worker.submit(int).result()


def search_in_vain(controller):
    controller.replay.video.search(controller.snapshot.videos, [])
    finish_video_work(controller)


def decode_a_later_position(controller):
    controller.toggle_replay()
    controller.replay.time += 2 * SECONDS_EACH
    controller.replay.video.request(controller.replay.time)
    finish_video_work(controller)


@pytest.mark.parametrize("work", [search_in_vain, decode_a_later_position])
def test_what_the_video_finished_as_its_game_closed_does_not_reach_the_next_game(launch, filmed, qtbot, work):
    app = launch()
    app.open(filmed)
    app.press("Home")
    first, game = app.controller, app.window.context.game
    app.wait(lambda: first.replay.frame)
    work(first)
    game.close()
    game.open(ENGLISH, open_to_continue(filmed))
    with qtbot.captureExceptions() as raised:
        app.settle()
    assert not raised and "evening.mp4" not in app.text(app.window.context.banner)
    assert first.view_state.position == 0


def test_a_closed_game_takes_a_late_change_of_position(launch, filmed):
    app = launch()
    app.open(filmed)
    controller = app.controller
    app.window.context.game.close()
    controller.seek(1)
    assert controller.view_state.position == 1 and not controller.replay.frame


def test_keys_go_to_the_next_action_turn_foul_and_gap(launch, tmp_path):
    recorded(tmp_path / "game.cakeref", jumped())
    rewrite_verdict(tmp_path / "game.cakeref", with_a_gap)
    app = launch()
    app.open(tmp_path / "game.cakeref")

    def after(*keys):
        for key in keys:
            app.press(key)
        return app.controller.view_state.position

    assert [after("Home", key) for key in ("PgDown", "N", "X", "G")] == [1, 2, 1, 1]
    assert [after("End", key) for key in ("PgUp", "Shift+N", "Shift+X", "Shift+G")] == [2, 2, 1, 1]
    assert after("X") == 1  # There is no later one.


def test_two_moments_stand_side_by_side_with_the_rooms_that_differ(players):
    app = players.app
    players.first_turn()
    app.press("Home")
    app.press("C")
    app.press("End")
    moved = (Cell(1, 1), Cell(1, 3))
    assert app.play.pinned.isVisible() and app.play.pinned.caption.text() == "The start of the game"
    assert app.play.pinned.table.shown.differing == (Cell(0, 8), *moved)
    assert app.play.table.shown.differing == (Cell(0, -2), *moved)
    app.press("Esc")
    assert not app.play.pinned.isVisible() and not app.play.table.shown.differing


def test_zooming_enlarges_the_rooms_and_they_can_still_be_chosen(players):
    app, table, middle = players.app, players.app.play.table, Cell(1, 5)
    side = table.projection.side(middle)
    app.menu("Zoom in")
    assert table.projection.side(middle) == pytest.approx(1.25 * side)
    app.click_room(middle)
    assert app.controller.view_state.room == middle
    app.press("Ctrl+0")
    assert table.projection.side(middle) == pytest.approx(side)


@pytest.mark.parametrize("name", NAMES)
def test_a_record_of_the_first_release_replays_with_the_pictures_that_it_has(launch, name, tmp_path):
    path = copied(name, tmp_path)
    before, app = path.read_bytes(), launch()
    app.open(path)
    controller, visited = app.controller, set()
    for position in controller.view_state.stops[:6] if controller.snapshot.pictured else ():
        controller.seek(position)
        wanted = controller.snapshot.observations[position].reading.time
        app.wait(lambda: app.play.table.picture and app.play.table.picture.observation.reading.time >= wanted)  # noqa: B023
    controller.changed.connect(lambda: visited.add(controller.view_state.position))
    controller.replay.speed = 1000
    app.press("Home")
    app.press("R")
    app.wait(lambda: not controller.selection.replaying)
    assert visited == set(controller.view_state.stops) and path.read_bytes() == before


def test_a_picture_of_another_moment_says_so(launch, tmp_path):
    recorded(tmp_path / "game.cakeref", GAMES)
    with Session.open(tmp_path / "game.cakeref", write=True) as session:
        session._record.drop_picture(2)
        session._record.commit()
    app = launch()
    app.open(tmp_path / "game.cakeref")
    app.controller.seek(2)
    app.wait(lambda: "This one is from 0:15" in app.play.table.advice)


def test_a_moment_is_copied_or_saved_with_its_caption(players, tmp_path, monkeypatch):
    app = players.app
    players.first_turn()
    app.menu("Share this moment…")
    dialog = app.dialog(ShareMomentDialog)
    assert dialog.caption.text() == "0:10 · Turn 1: Red · Lay the recycled tile at A6"
    app.click("Copy the picture")
    copied_picture = QGuiApplication.clipboard().image()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "moment"), ""))
    app.menu("Share this moment…")
    app.dialog(ShareMomentDialog).caption.setText("<b>The cake is a lie</b>")
    app.click("Save it…")
    saved = QImage(str(tmp_path / "moment.png"))
    assert saved.size() == copied_picture.size() and saved.width() >= 1280
    assert saved.copy(0, 0, 1280, 60) != copied_picture.convertToFormat(saved.format()).copy(0, 0, 1280, 60)
    assert (cv2.imread(str(tmp_path / "moment.png"))[380, 640] == 120).all()  # the camera's picture


def test_a_mistake_is_shown_before_it_is_saved_and_opens_again(players, tmp_path, monkeypatch):
    app, path = players.app, tmp_path / "mistake.zip"
    app.controller.rename({Colour.RED: "Žofie"})
    players.first_round()
    turns = app.verdict.turns
    app.click(app.named("Report a mistake in turn 2"))
    dialog = app.dialog(MistakeDialog)
    assert list(dialog.ticks) == [2, 3, 4] and "It sends nothing" in app.text(dialog) and not path.exists()
    dialog.ticks[3].setChecked(False)
    dialog.note.setText("Blue moved two.")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    app.click("Save the report…")
    app.wait(lambda: "Nothing was sent" in app.text(app.window.context.banner))
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["about.json", "game.cakeref", "reading-0002.jpg", "reading-0004.jpg"]
        about, log = json.loads(archive.read("about.json")), archive.read("game.cakeref")
    assert (about["turn"], about["note"], "cakeref" in about["versions"]) == (2, "Blue moved two.", True)
    assert "Žofie".encode() not in log and b"Table cam" not in log
    app.open(path)
    assert app.verdict.turns == turns and not app.window.context.settings.opened


def test_a_live_game_is_filmed_only_if_the_players_choose(players):
    app = players.app
    players.first_turn()
    assert not list(games_folder().glob("*.mp4")) and not app.play.toolbar.filming.isVisible()
    app.menu("Film live games")
    app.wait(app.play.toolbar.filming.isVisible)
    app.click("Pause")
    app.wait(lambda: not app.play.toolbar.filming.isVisible())
    app.click(app.play.toolbar.home)
    assert len(list(games_folder().glob("*.mp4"))) == 1 and app.screen.film.isChecked()


def test_a_full_disk_stops_the_film_and_not_the_game(players, monkeypatch):
    app = players.app
    monkeypatch.setattr("cakeref.sources.film_writer.KEPT_FREE", 10**18)
    app.menu("Film live games")
    app.wait(lambda: "disk is full. The film has stopped" in app.text(app.window.context.banner))
    players.first_round()
    assert len(app.verdict.turns) == 2 and not app.controller.snapshot.unsaved
