"""Game nights in the window."""

import shutil
from dataclasses import replace
from datetime import timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QScrollArea

from cakeref.gui.dialogs.players import RenameDialog
from cakeref.gui.jobs import Job
from cakeref.gui.settings import SettingsStore
from cakeref.gui.views.history import PAGE, HistoryScreen
from cakeref.record import GameEntry, Record, deleted_games
from cakeref.record.game_picture import game_picture
from cakeref.referee import EndedNow
from cakeref.rules import Cell, Game, Move
from cakeref.session import Session
from tests.cli.past_games import NAMES, played
from tests.gui.stand_ins import WEBCAM
from tests.session.table import BLUE, RED, SIZE, START, positions, rewrite_verdict, with_a_gap

MOVE = Move(Cell(1, 1), Cell(1, 3), 2)
pytestmark = pytest.mark.usefixtures("watcher")


def idle(app):
    """Until the list has been read again."""
    app.wait(lambda: not app.window.findChildren(Job))
    return app.screen


def history_of(app):
    app.window.start_controller.show_history()
    assert isinstance(idle(app), HistoryScreen)
    return app.screen


def click(app, text, card=None):
    app.click(text, None if card is None else app.screen.cards[card])
    return idle(app)


def listed(app):
    return [card.game.entry.path for card in app.screen.cards]


def press(app, key, modifier=Qt.KeyboardModifier.NoModifier):
    app.window.activateWindow()
    app.wait(app.window.isActiveWindow)
    app.qtbot.keyClick(QApplication.focusWidget(), key, modifier)
    app.settle()
    idle(app)


def rename(app, name):
    click(app, "Rename…", 0)
    app.dialog(RenameDialog).fields[RED].setText(name)
    click(app, "Save the names")


def test_each_game_has_its_picture_players_and_result(launch):
    rewrite_verdict(played(1, {RED: "<b>Ada"}), with_a_gap)
    played(2, games=positions()[:5])
    app = launch()
    unfinished, doubtful = click(app, "Game nights").cards
    assert "Unfinished" in app.text(unfinished) and "may be wrong" not in app.text(unfinished)
    assert "<b>Ada won" in app.text(doubtful) and "The count may be wrong" in app.text(doubtful)
    app.wait(lambda: unfinished.picture.image and doubtful.picture.image)
    press(app, Qt.Key.Key_Escape)
    assert app.screen is app.window.start_controller.screen


def test_the_picture_is_cropped_and_a_missing_one_is_no_error(tmp_path):
    assert game_picture(played(1), 16 / 9).shape[1] < SIZE[0]
    assert game_picture(tmp_path / "gone.cakeref", 16 / 9) is None


def test_an_empty_history_says_so(launch):
    app = launch()
    assert "No games yet" in app.text(history_of(app))


def test_older_games_come_a_page_at_a_time_and_a_deletion_keeps_the_place(launch):
    first = played(1)
    for number in range(1, PAGE + 3):
        record = Record.open(shutil.copy(first, first.with_stem(str(number))), write=True)
        record.amend(started=record.header.started + timedelta(days=number))
        record.commit()
        record.close()
    app = launch()
    screen = history_of(app)
    assert len(screen.cards) == PAGE and f"Ada\n{PAGE + 3}\n" in app.text(screen)
    bar = screen.findChild(QScrollArea).verticalScrollBar()
    bar.setValue(300)
    screen.cards[3].buttons[-1].setFocus()
    press(app, Qt.Key.Key_Space)
    app.settle()
    assert "was deleted" in screen.said.text() and screen.undo.hasFocus() and bar.value() == 300
    click(app, "Show older games (2 more)")
    assert listed(app)[-1] == first


def test_renaming_and_deleting_are_undone_in_turn(launch):
    path = played(1)
    app = launch()
    history_of(app)
    rename(app, "Eva")
    assert GameEntry.of(path).names == {RED: "Eva", BLUE: "Bob"} and "Eva won" in app.text()
    click(app, "Delete", 0)
    assert not listed(app) and not path.exists()
    click(app, "Undo")
    assert listed(app) == [path]
    press(app, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert GameEntry.of(path).names == NAMES and not app.screen.undo.isVisible()


def test_a_deleted_game_stays_deleted_after_a_restart_and_can_be_restored(launch):
    path = played(1)
    app = launch()
    history_of(app)
    click(app, "Delete", 0)
    app = launch()  # the first window never closes, as in a crash
    assert not history_of(app).cards
    played(2).rename(path)
    click(app, "Show deleted games")
    click(app, "Restore", 0)
    assert [card.game.entry.started.day for card in app.screen.cards] == [2, 1]


def test_a_deleted_game_is_removed_after_its_days(launch, monkeypatch):
    folder = deleted_games.delete_records([played(1)])
    launch()
    assert folder.exists()
    monkeypatch.setattr(deleted_games, "DAYS_KEPT", 0)
    launch()
    assert not folder.exists()


def test_the_users_own_file_is_only_taken_off_the_list_and_no_copy_comes_back(launch, tmp_path):
    kept = played(1)
    own = shutil.copy(kept, tmp_path / "mine.cakeref")
    SettingsStore().change(opened=[str(own)])
    app = launch()
    history_of(app)
    click(app, "Take off the list", 0)
    assert own.exists() and not listed(app) and not SettingsStore().now.opened
    click(app, "Undo")
    assert listed(app) == [own] and kept.exists()


def test_a_record_in_use_is_left_alone(launch):
    path = played(1)
    app = launch()
    history_of(app)
    with Session.open(path, write=True):
        assert "in use by another cakeref" in click(app, "Delete", 0).said.text()
        rename(app, "Eva")
        assert "in use by another cakeref" in app.screen.said.text()
    assert GameEntry.of(path).names == NAMES


def test_a_game_goes_on_behind_the_history_out_of_reach_of_its_keys(by_hand):
    app, controller = by_hand, by_hand.controller
    controller.play(MOVE)
    app.settle()
    history_of(app)
    press(app, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert "being played now" in click(app, "Delete", 0).said.text()
    click(app, "Continue", 0)
    assert app.controller is controller and app.screen is app.play and app.verdict.all_turns


def test_the_game_that_just_ended_can_be_renamed_and_replayed(by_hand):
    app = by_hand
    app.controller.play(MOVE)
    app.controller.tell(EndedNow())
    app.settle()
    history_of(app)
    rename(app, "Eva")
    click(app, "Watch the replay", 0)
    assert app.screen is app.play and app.controller.snapshot.names == {RED: "Eva"}


def test_a_rematch_of_a_game_with_no_camera_is_by_hand(launch):
    with Session.by_hand([BLUE, RED], names=NAMES) as session:
        session.editor.play(MOVE)
    app = launch()
    history_of(app)
    click(app, "Start a rematch", 0)
    snapshot = app.controller.snapshot
    assert (snapshot.by_hand, snapshot.names, app.verdict.players) == (True, NAMES, (BLUE, RED))
    assert not app.verdict.all_turns


def test_a_rematch_on_the_camera_waits_for_the_start_position(launch, webcam, watcher):
    rewrite_verdict(played(1, camera=WEBCAM.id), lambda verdict: replace(verdict, game=Game.start([BLUE, RED])))
    app = launch()
    history_of(app)
    click(app, "Start a rematch", 0)
    assert app.controller.source_status.live and "Set up the rematch" in app.text()
    watcher.lay(START.lab)
    app.wait(lambda: app.verdict.game)
    assert (app.verdict.players, app.controller.snapshot.names) == ((BLUE, RED), NAMES)


def test_the_history_stays_when_the_theme_changes(launch):
    app = launch()
    before = history_of(app)
    app.menu("Dark")
    app.wait(lambda: isinstance(app.screen, HistoryScreen) and app.screen is not before)
