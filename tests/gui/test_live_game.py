"""A game before a camera, with the vision scripted."""

import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog

from cakeref.i18n import ENGLISH
from cakeref.message import cannot_write
from cakeref.presenters.library import past_games
from cakeref.reading import Cause
from cakeref.record import RecordError
from cakeref.record.file import RecordFile
from cakeref.record.library import read_games
from cakeref.referee import Stage
from cakeref.rules import (
    Activate,
    Card,
    Cell,
    Colour,
    Game,
    Move,
    Phase,
    PlayCake,
    Recycle,
    Rewards,
    TakeBonus,
    Token,
)
from cakeref.session import live_loop
from cakeref.vision import Advice
from tests.session.table import jumped, recorded, rewrite_verdict

RED, BLUE = Colour.RED, Colour.BLUE
FACE = Rewards(card=1)


def test_aiming_gives_advice_and_one_click_starts_the_game(launch, webcam, watcher):
    app = launch()
    start = app.window.start_controller.screen
    assert app.screen is start and start.cameras.currentText() == "Table cam"
    app.wait(lambda: start.preview.frames_shown > 2)
    watcher.advice = (Advice.GLARE, Advice.DARK)
    app.wait(lambda: "glare" in start.advice.text() and "dark" in start.advice.text())
    assert not app.window.wake_lock.held

    app.click("Start refereeing")
    assert app.screen is app.play and app.window.wake_lock.held
    assert app.play.headline.title.text() == "Set up the lab"


def test_a_table_that_is_being_set_up_is_shown_and_corrected_but_not_judged(launch, webcam, watcher):
    app, lab = launch(), Game.start([RED, BLUE]).lab
    app.click("Start refereeing")
    watcher.lay(lab.with_rooms({cell: room.minus((BLUE, BLUE)) for cell, room in lab.items()}))
    app.wait(lambda: app.play.table.shown.rooms)
    app.click_room(Cell(1, 1))
    app.click(app.play.panel.room_editor.subjects[RED].minus)
    assert app.shown(Cell(1, 1)).subjects == {RED: 1}
    assert app.play.headline.title.text() == "Set up the lab"


def test_the_screen_follows_the_game(players):
    app = players.app
    players.first_round()
    assert app.play.headline.title.text() == "Red to play"
    assert app.play.headline.phases[Phase.CARDS].isChecked()
    assert dict(app.play.scoreboard.cards[0].score.counts)["cards"] == "1"
    assert "Move 2 subjects from B5 to B4" in app.text(app.play.panel.log)
    assert app.shown(Cell(1, 3)).majority is BLUE


def test_an_unsure_room_is_marked_until_somebody_confirms_it(players):
    app = players.app
    players.game = Move(Cell(1, 1), Cell(1, 3), 2).force(players.game)
    players.show(lambda seen: replace(seen, rooms=tuple(replace(r, sure=r.cell != (1, 3)) for r in seen.rooms)))
    assert [room.cell for room in app.play.table.shown.rooms if not room.sure] == [Cell(1, 3)]
    app.click_room(Cell(1, 3))
    app.click("Confirm it as it is")
    assert app.shown(Cell(1, 3)).sure and app.shown(Cell(1, 3)).subjects == {RED: 2}


def test_a_correction_back_in_the_timeline_judges_what_follows_again(players):
    app = players.app
    players.first_turn()
    players.do(Move(Cell(1, 1), Cell(1, 3), 2))
    lab = players.game.lab
    players.game = players.game.but(lab=lab.with_rooms({Cell(1, 5): lab[Cell(1, 5)].plus(cakes=(RED,))}))
    players.show()
    misread = app.controller.view_state.position
    players.do(Activate(Cell(2, 8)), Recycle(Cell(2, -2), FACE))
    players.do(Move(Cell(0, 0), Cell(0, 2), 1), TakeBonus())
    players.do(Activate(Cell(1, 9)), Recycle(Cell(1, -1), FACE))
    assert app.verdict.rulings and app.verdict.cakes[RED] == 1

    while app.controller.view_state.position > misread:
        app.click(app.play.timeline.back)
    app.click_room(Cell(1, 5))
    app.click(app.play.panel.room_editor.cakes[RED].minus)
    assert not app.verdict.rulings and app.verdict.cakes[RED] == 0
    app.click(app.play.toolbar.undo)
    assert app.verdict.cakes[RED] == 1
    app.click(app.play.toolbar.redo)
    assert app.verdict.cakes[RED] == 0


def test_the_turn_the_phase_cards_and_burnt_cakes_are_corrected(players):
    app, editor = players.app, players.app.play.panel.player_editor
    players.first_round()
    app.click(app.play.scoreboard.cards[1])
    app.click(editor.cards.plus)
    app.click(editor.burnt.plus)
    editor.phase.activated.emit(list(Phase).index(Phase.ACTIVATE))
    app.settle()
    game = app.verdict.game
    assert (game.turn, game.phase, game.player(BLUE).cards, game.player(BLUE).burnt) == (BLUE, Phase.ACTIVATE, 1, 1)


def test_portals_and_rewards_are_corrected_and_moves_go_through_the_portals(players):
    app, editor = players.app, players.app.play.panel.room_editor
    app.click_room(Cell(0, 6))
    app.click(editor.tokens[Token.BLUE_PORTAL])
    app.click(editor.rewards["cake"].plus)
    assert app.verdict.game.lab[Cell(0, 6)].rewards == Rewards(card=1, cake=1)
    app.click_room(Cell(1, 1))
    app.click(editor.tokens[Token.ORANGE_PORTAL])
    assert Cell(0, 6) in app.play.table.shown.targets
    assert "A2 is reached through the portals." in app.play.panel.room_text.text()


def test_no_card_was_played_judges_the_turn_again(players):
    app = players.app
    players.first_round()
    players.do(PlayCake(Cell(1, 1)))
    players.do(Move(Cell(0, 0), Cell(0, 2), 1), TakeBonus())
    assert app.verdict.current.cards == (Card.CAKE,) and not app.verdict.rulings
    app.correct_turn("Turn 3: Red", "Judge it again without the card")
    players.do(Activate(Cell(1, 9)), Recycle(Cell(1, -1), FACE))
    players.do(Move(Cell(0, 0), Cell(0, 2), 1), TakeBonus())
    assert not app.verdict.turns[2].cards and app.verdict.rulings


def test_turns_fouls_and_the_result_are_spoken_once_and_endings_never(players, monkeypatch):
    app, said = players.app, []
    monkeypatch.setattr(app.window.speaker, "say", lambda text, language: said.append(text) or True)
    app.menu("Speak turns, fouls and the result")
    players.jump()
    app.click("Let it stand")
    app.menu("Endings")
    app.click("End now")
    assert [text.split(".")[0] for text in said[1:3]] == ["Turn 1: Red", "Foul"]
    assert said[-1].startswith("Game over") and len(set(said)) == len(said)
    assert not any("would end" in text for text in said)


def test_nothing_is_judged_during_a_pause(players):
    app = players.app
    players.first_turn()
    app.click("Pause")
    seen = len(app.controller.snapshot.observations)
    players.watcher.lay(Move(Cell(1, 1), Cell(1, 7), 2).force(players.game).lab)
    app.wait(
        lambda: app.controller.source_status.observation.reading.time > app.controller.snapshot.observation.reading.time
    )
    assert app.play.headline.title.text() == "Paused" and len(app.controller.snapshot.observations) == seen
    app.click("Resume")
    app.wait(lambda: len(app.controller.snapshot.observations) > seen)
    assert not any(turn.fouls for turn in app.verdict.all_turns)


def test_end_now_not_over_yet_and_rematch(players):
    app = players.app
    players.first_round()
    app.click("End now")
    assert app.screen is app.window.screens.end and not app.window.wake_lock.held
    app.click("Play on")
    assert app.screen is app.play and app.verdict.stage is Stage.PLAYING
    app.click("End now")
    app.click("Rematch")
    assert app.screen is app.play and not app.verdict.turns and not app.verdict.over
    assert [game.over for game in read_games()] == [True]


def test_a_rematch_sees_a_table_that_was_laid_out_before_the_click(players):
    app, start = players.app, players.game
    players.first_round()
    app.click("End now")
    players.game = start
    players.show()
    app.click("Rematch")
    app.wait(lambda: app.verdict.stage is Stage.PLAYING)
    assert not app.verdict.turns and not app.window.context.banner.texts


def test_a_rematch_says_what_it_waits_for_and_need_not_wait(players):
    app = players.app
    players.first_round()
    app.menu("Rematch")
    assert app.headline.title == "Set up the rematch" and app.verdict.game is None
    app.click("Start from this position")
    app.wait(lambda: app.verdict.game)
    assert not app.window.context.banner.texts


def test_a_game_that_was_saved_elsewhere_is_continued_from_there(players, monkeypatch, tmp_path):
    app, path = players.app, tmp_path / "ours.cakeref"
    players.first_turn()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    app.menu("Save the record as…")
    app.wait(lambda: app.window.context.banner.texts)
    players.do(Move(Cell(1, 1), Cell(1, 3), 2))
    assert [game.entry.path for game in past_games(ENGLISH, app.window.context.settings.opened)] == [path]


def test_closing_loses_nothing_and_the_game_is_continued(players, launch):
    players.first_round()
    turns = players.app.verdict.turns
    players.app.window.close()
    app = players.app = launch()
    app.click("Continue")
    app.wait(lambda: app.play)
    assert app.verdict.turns == turns and app.controller.source_status.live
    players.do(Move(Cell(0, 0), Cell(0, 2), 1), TakeBonus())
    assert Move(Cell(0, 0), Cell(0, 2), 1) in app.verdict.current.actions


def test_a_second_window_is_told_that_the_record_is_in_use(players, launch):
    players.first_round()
    other = launch()
    other.click("Continue")
    assert "in use by another cakeref" in other.dialog().text()
    other.click("Close")
    other.open(players.app.controller.snapshot.path)
    assert "will not be saved" in other.text()
    assert other.verdict.turns == players.app.verdict.turns


def test_an_unplugged_camera_is_reported_and_reconnected(players):
    app = players.app
    players.first_turn()
    app.controller.source.plugged_in = False
    app.wait(lambda: "Reconnecting" in app.play.table.advice)
    app.controller.source.plugged_in = True
    app.wait(lambda: not app.play.table.advice)
    players.do(Move(Cell(1, 1), Cell(1, 3), 2))
    assert len(app.verdict.all_turns) == 2


def covered(*cells, **changes):
    return lambda seen: replace(seen, rooms=tuple(replace(r, covered=r.cell in cells) for r in seen.rooms), **changes)


def test_a_covered_room_keeps_its_pieces_and_raises_no_alarm(players):
    app = players.app
    players.show(covered(Cell(1, 1)))
    app.wait(lambda: app.shown(Cell(1, 1)).covered)
    assert app.shown(Cell(1, 1)).sure and app.shown(Cell(1, 1)).subjects == {RED: 2, BLUE: 2}
    assert not app.window.context.banner.texts


def test_a_gap_is_told_once_stays_while_it_lasts_and_is_on_the_end_screen(players, monkeypatch):
    app, said = players.app, []
    players.first_turn()
    monkeypatch.setattr(app.window.speaker, "say", lambda text, language: said.append(text) or True)
    app.menu("Speak turns, fouls and the result")
    for _ in range(3):
        players.show(covered(*players.game.lab, trouble=Cause.NO_COLOUR))
        assert app.headline.title == "I cannot follow the game" and "Switch a light on." in app.headline.detail
    players.do(Move(Cell(1, 1), Cell(1, 3), 2), Activate(Cell(2, 8)), Recycle(Cell(2, -2), FACE))
    assert "has caught up" in app.text(app.window.context.banner) and len(app.window.context.banner.texts) == 1
    assert ["a light" in text for text in said].count(True) == ["caught up" in text for text in said].count(True) == 1
    assert "was not followed" in app.text(app.play.panel.log) and app.play.timeline.track.shown.gaps
    app.click("End now")
    assert "count the cakes yourselves" in app.text(app.window.screens.end) and "a light" in app.text(
        app.window.screens.end
    )


def test_an_ending_that_a_hand_could_explain_waits_to_be_confirmed(players):
    app = players.app
    players.first_round()
    lab = players.game.lab
    players.game = players.game.but(lab=lab.with_rooms({cell: room.minus((BLUE,) * 4) for cell, room in lab.items()}))
    players.show()
    assert app.headline.title == "Is the game over?" and not app.verdict.over
    app.click("Yes, count the cakes")
    assert app.screen is app.window.screens.end


def test_an_old_game_is_judged_again_from_the_menu(launch, tmp_path):
    today = recorded(tmp_path / "game.cakeref", jumped())
    rewrite_verdict(tmp_path / "game.cakeref", lambda verdict: replace(verdict, turns=()))
    app = launch()
    app.open(tmp_path / "game.cakeref")
    assert app.verdict.turns == ()
    app.menu("Judge the game again")
    assert app.verdict == today and "Before: 0 turns" in app.text(app.window.context.banner)


def test_what_happened_under_a_closed_lid_is_no_foul(players, monkeypatch):
    app = players.app
    players.first_turn()
    seen = len(app.controller.snapshot.observations)

    def sleep_for_an_hour(session):
        monkeypatch.setattr(live_loop, "time", SimpleNamespace(time=lambda: time.time() + 3600))
        players.watcher.lay(Move(Cell(1, 1), Cell(1, 7), 2).force(players.game).lab)

    app.controller.loop.call(sleep_for_an_hour)
    app.wait(lambda: len(app.controller.snapshot.observations) > seen)
    assert app.shown(Cell(1, 7)).subjects == {BLUE: 2}
    assert not app.verdict.paused and not any(turn.fouls for turn in app.verdict.all_turns)


def full(file, changes):
    raise RecordError(cannot_write(file.path, OSError(28, "No space left on device")))


@pytest.mark.parametrize("leave", ["Quit", "Start screen", "Rematch", "Watch the demo game"])
def test_a_game_that_is_not_saved_is_left_only_on_purpose(players, monkeypatch, leave):
    app, controller = players.app, players.app.controller
    players.first_turn()
    monkeypatch.setattr(RecordFile, "write", full)
    players.do(Move(Cell(1, 1), Cell(1, 3), 2))
    try:
        app.menu(leave)
        assert "not saved" in app.dialog().text()
        app.click("Cancel")
        assert app.window.isVisible() and app.controller is controller and app.verdict.turns
        app.menu(leave)
        app.click("Leave it unsaved")
        app.wait(lambda: app.controller is not controller or not app.verdict.turns)
        assert app.window.isVisible() == (leave != "Quit")
    finally:
        app.window.close_unasked()


def test_a_full_disk_is_reported_and_the_game_is_saved_once_there_is_room(players, monkeypatch):
    app = players.app
    players.first_turn()
    with monkeypatch.context() as disk:
        disk.setattr(RecordFile, "write", full)
        players.do(Move(Cell(1, 1), Cell(1, 3), 2))
        assert "full" in app.text(app.window.context.banner)
    players.do(Activate(Cell(2, 8)), Recycle(Cell(2, -2), FACE))
    assert not app.window.context.banner.texts
    assert next(read_games()).turns == len(app.verdict.turns) == 2


def test_the_timeline_steps_plays_and_scrubs(players):
    app, bar = players.app, players.app.play.timeline
    players.first_round()
    app.qtbot.mouseClick(bar.track, Qt.MouseButton.LeftButton, pos=QPoint(round(bar.track.x_of(1)), 20))
    assert app.shown(Cell(1, 3)).subjects == {RED: 1}
    app.click(bar.back)
    assert app.shown(Cell(1, 3)).subjects == {}
    visited = []
    app.controller.changed.connect(lambda: visited.append(app.controller.view_state.position))
    bar.speed.setCurrentText("16×")
    app.click(bar.play)
    app.wait(lambda: not app.controller.selection.replaying)
    assert list(dict.fromkeys(visited)) == [0, 1, 2, 3, 4]


def test_dragged_centres_reach_the_watcher(players):
    app = players.app
    app.menu("Fit the grid…")
    app.click("Use this grid")
    assert set(players.watcher.pins) == set(players.game.lab)
