"""Fouls and questions in the headline, and what the players can say about them."""

from collections import Counter

import pytest

from cakeref.gui.dialogs.call_foul import CallFoulDialog
from cakeref.presenters.headline import Tone
from cakeref.presenters.remedy import RoomSign, Sign
from cakeref.referee import Answer, HouseChanged
from cakeref.rules import Activate, Cell, Colour, HouseRules, Move, Prize, Recycle, Rule, TakeBonus, TakeReward
from tests.gui.conftest import FACE, Players

RED, BLUE = Colour.RED, Colour.BLUE


def finish_turn(players, row):
    players.do(Activate(players.game.old_edge[row]), cheating=True)
    players.do(Recycle(max(players.game.places(players.game.activated), key=lambda cell: cell.x), FACE), cheating=True)


def stray_cake(players, cell=Cell(1, 5)):  # noqa: B008
    """A cake that no rule explains is only asked about, and only once it has lasted."""
    players.change(cell, cakes=(RED,))
    for _ in range(3):
        players.show()


def test_a_foul_takes_the_headline_chimes_once_and_draws_its_remedy(players):
    app = players.app
    app.click_room(Cell(0, 4))
    players.jump()
    players.show()
    assert (app.headline.title, app.headline.tone) == ("Foul: Blue moved too far", Tone.FOUL)
    assert app.offers == ["We will fix it", "Let it stand", "That was fair", "The camera is wrong"]
    assert app.play.table.shown.put_back == ((Cell(1, 7), Cell(1, 1)),) and "B5" in app.play.table.caption
    assert app.window.chime.played == ["foul"]
    app.wait(lambda: all(picture.frames_shown for picture in app.play.panel.close_ups.pictures))


def test_a_bonus_that_was_not_earned_says_why(players):
    app = players.app
    players.do(Move(Cell(1, 1), Cell(1, 3), 2), TakeBonus(Cell(0, 0)), cheating=True)
    finish_turn(players, 0)
    assert app.headline.detail == "Red moved 2 subjects, so there is no bonus."
    assert app.play.table.shown.signs == (RoomSign(Cell(0, 0), Sign.TAKE_OUT, "subject", RED),)


def test_a_reward_on_a_tie_is_blamed_on_whoever_took_it(by_hand):
    app = by_hand
    app.controller.play(Move(Cell(1, 1), Cell(1, 3), 2))
    app.click_room(Cell(0, 8))
    for colour in (RED, BLUE):
        app.click(app.play.panel.room_editor.subjects[colour].plus)
    for action in (Activate(Cell(0, 8)), TakeReward(BLUE, Prize.CAKE, Cell(0, 0))):
        app.controller.play(action)
    app.settle()
    assert app.headline.title.startswith("Foul: Blue") and "tie" in app.headline.detail
    app.click("End now")
    assert [line.split(" · ")[-1] for line in app.text().splitlines() if "left ·" in line] == ["1 foul", "0 fouls"]


@pytest.mark.parametrize("key, answer", [("1", Answer.WILL_FIX), ("2", Answer.LET_STAND), ("3", Answer.FAIR)])
def test_each_answer_has_a_key_and_can_be_undone(players, key, answer):
    app = players.app
    players.jump()
    app.press(key)
    assert [ruling.answer for ruling in app.verdict.rulings] == [answer]
    assert (app.headline.tone is Tone.FOUL) == (answer is Answer.WILL_FIX)
    app.press("Ctrl+Z")
    assert [ruling.answer for ruling in app.verdict.rulings] == [None]


def test_the_character_is_an_excuse_only_once_a_card_has_been_played(players):
    app = players.app
    app.controller.tell(HouseChanged(HouseRules(use_characters=False)))
    players.jump()
    assert "The character allows it" not in app.offers


def test_a_foul_goes_once_it_is_put_right(players):
    app = players.app
    players.jump()
    app.click("We will fix it")
    players.game = players.game.but(lab=players.game.lab.moving(Cell(1, 7), Cell(1, 1), (BLUE, BLUE)))
    players.show()
    assert app.headline.tone is Tone.PLAIN and not app.play.headline.open_ruling.isVisible()
    assert "put right" in app.text(app.play.panel.log)


def test_a_foul_that_is_promised_and_not_fixed_stays_in_sight(players):
    app = players.app
    players.jump()
    app.click("We will fix it")
    finish_turn(players, 2)
    assert app.headline.tone is Tone.FOUL and app.play.table.shown.put_back
    for source, target, row in ((Cell(1, 3), Cell(1, 5), 0), (Cell(1, 7), Cell(1, 5), 2)):
        players.do(Move(source, target, 2))
        finish_turn(players, row)
    waiting = app.play.headline.open_ruling
    assert app.headline.title == "Red to play" and waiting.text() == "Turn 2: Blue moved too far"
    assert "put right" not in app.text(app.play.panel.log)
    app.click(waiting)
    app.click("Let it stand")
    assert not waiting.isVisible() and app.headline.tone is Tone.PLAIN


def test_the_camera_is_wrong_shows_what_it_will_change_first(players):
    app = players.app
    players.jump()
    before = app.verdict
    app.click("The camera is wrong")
    assert app.verdict == before and "B2 loses 2 blue subjects." in app.headline.detail
    app.click("Cancel")
    assert app.verdict == before and app.headline.tone is Tone.FOUL
    app.click("The camera is wrong")
    app.click("Yes, the camera is wrong")
    assert not app.shown(Cell(1, 7)).subjects and not app.controller.view_state.past
    finish_turn(players, 2)
    players.do(Move(Cell(1, 3), Cell(1, 5), 2))
    finish_turn(players, 0)
    players.do(Move(Cell(1, 7), Cell(1, 5), 2))
    finish_turn(players, 2)
    assert not any(turn.fouls for turn in app.verdict.all_turns)


def test_a_correction_in_the_past_is_unmistakable_and_ends_when_play_goes_on(players):
    app = players.app
    players.jump()
    finish_turn(players, 2)
    app.click("The camera is wrong")
    app.click("Correct a room…")
    assert app.headline.tone is Tone.PAST and app.play.table.caption == "You are looking at the past."
    assert app.offers == ["Back to now"] and app.play.panel.room_editor.isVisible()
    players.do(Move(Cell(1, 3), Cell(1, 7), 2), cheating=True)
    assert not app.controller.view_state.past and app.headline.title == "Foul: Red moved too far"


@pytest.mark.parametrize("answer, fouls", [("That was a foul", 1), ("That was fair", 0)])
def test_a_question_gets_an_answer_that_answers_it(players, answer, fouls):
    app = players.app
    players.first_turn()
    stray_cake(players)
    assert app.headline.tone is Tone.QUESTION and app.window.chime.played == ["question"]
    assert app.offers == ["That was a foul", "That was fair", "The camera is wrong"]
    app.click(answer)
    assert sum(len(turn.fouls) for turn in app.verdict.all_turns) == fouls and app.verdict.cakes[RED] == 1
    assert app.headline.tone is (Tone.FOUL if fouls else Tone.PLAIN)


def test_the_end_screen_shows_every_doubt(launch, webcam, watcher):
    app = launch()
    app.click("Start refereeing")
    players = Players(app, watcher)
    players.game = players.game.but(lab=players.game.lab.moving(Cell(1, 1), Cell(1, 3), (RED, RED, BLUE, BLUE)))
    players.show()  # The game is joined in the middle, so the burnt cakes are not known.
    for number in range(7):
        source, target = (Cell(1, 3), Cell(1, 1))[:: 1 if number % 4 < 2 else -1]
        players.do(Move(source, target, 2))
        stray_cake(players, Cell(number % 3, 2 + number % 3 % 2))
        finish_turn(players, (0, 2, 1)[number % 3])
    questions = [ruling for ruling in app.verdict.open_rulings if ruling.question]
    app.click("End now")
    end = app.window.screens.end
    listed = [line.partition("not answered: ")[2] for line in end.warnings.text().splitlines()]
    assert len(questions) >= 6 and Counter(map(app.controller.view_state.words.headline, questions)) <= Counter(listed)
    assert "burnt cakes: ?" in app.text(end) and "stopped" in end.ending.text()
    app.click("Answer them")
    assert app.screen is app.play and app.controller.view_state.ruling == app.verdict.open_rulings[0]


def test_the_players_call_a_foul_that_was_missed(players):
    app = players.app
    players.first_round()
    app.press("F")
    dialog = app.dialog(CallFoulDialog)
    assert not dialog.ok.isEnabled() and (dialog.turn.currentText(), dialog.player.currentText()) == (
        "Turn 2: Blue",
        "Blue",
    )
    dialog.rule.setCurrentText("Second move")
    app.click("Call the foul")
    assert [(one.foul.rule, one.culprit) for one in app.verdict.turns[1].fouls] == [(Rule.SECOND_MOVE, BLUE)]
    assert app.headline.tone is Tone.FOUL and app.offers == ["It is put right", "Let it stand", "That was fair"]
    app.click(app.play.toolbar.undo)
    assert not app.verdict.rulings


def test_the_players_enter_a_turn_that_was_guessed(players):
    app = players.app
    players.first_turn()
    actions = Move(Cell(1, 1), Cell(1, 3), 2), Activate(Cell(2, 8)), Recycle(Cell(2, -2), FACE)
    unseen = Move(Cell(1, 3), Cell(1, 5), 1), TakeBonus(), Activate(Cell(1, 9)), Recycle(Cell(1, -1), FACE)
    players.do(*actions, *unseen)
    assert [turn.guessed for turn in app.verdict.turns] == [False, True, True]
    app.correct_turn("Turn 2: Blue", "Enter this turn yourselves…")
    assert app.headline.title == "What did Blue do in turn 2?" and app.shown(Cell(1, 1)).subjects[BLUE] == 2
    app.click_room(Cell(1, 1))
    app.choose("Move 1 subject from B5 to A5")
    app.click("Take back")
    app.click_room(Cell(1, 1))
    app.choose("Move 2 subjects from B5 to B4")
    app.choose("Activate C1")
    assert not app.controller.snapshot.can_undo
    app.click_room(Cell(2, -2))
    turn = app.verdict.turns[1]
    assert not turn.guessed and turn.actions[:2] == actions[:2] and app.headline.title == "Blue to play"
    assert app.verdict.game.lab.shape == players.game.lab.shape
