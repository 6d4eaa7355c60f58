"""Turns that the players enter in place of those that the referee saw or guessed."""

from dataclasses import replace

import pytest

from cakeref.reading import Cause
from cakeref.referee import Answer, Answered, CharacterNamed, Referee, RoomCorrected, TurnEntered
from cakeref.rules import Activate, Move, PlayCube, PlayPlate, Prize, Recycle, Rewards, TakeBonus, TakeReward, apply
from cakeref_training.evenings import BUSY, SimulatedCamera, simulate
from tests.referee.scripted_table import BOTTOM, MIDDLE, TOP, ScriptedTable
from tests.rules.positions import BLUE, RED, cell, holds

ROOMS = {13: "RR", 24: "BB"}
MOVE, RECYCLE = {13: "", 15: "RR"}, {19: None, MIDDLE: ""}
BLUES_TURN = {24: "", 26: "BB"}, {8: None, TOP: ""}
REDS_NEXT_TURN = {15: "", 17: "RR"}, {28: None, BOTTOM: ""}
RED_PLAYS = Move(cell(13), cell(15), 2), Activate(cell(19)), Recycle(MIDDLE)
BLUE_PLAYS = Move(cell(24), cell(26), 2), Activate(cell(8)), Recycle(TOP)


def enter(scene, number, player, actions):
    """Checks that the actions are legal from the position that the players would be shown."""
    turn = scene.verdict.all_turns[number - 1]
    game = scene.verdict.game_before(turn).begin_turn(player)
    for action in actions:
        game = apply(game, action)
    return scene.tell(TurnEntered.of(turn, player, actions))


def in_the_dark():
    scene = ScriptedTable(ROOMS)
    scene.reach(MOVE, RECYCLE, *BLUES_TURN, covered=[*scene.lab, MIDDLE, TOP], trouble=Cause.NO_COLOUR)
    return scene.look()


def guessed(scene):
    return [turn.guessed for turn in scene.verdict.turns]


def test_entering_every_guessed_turn_restores_trust_and_real_fouls_are_called_again():
    scene = in_the_dark().reach({15: "", 11: "RR"})
    before = scene.referee.events
    assert (guessed(scene), scene.questions) == ([True, True], ["unseen-play"])
    assert (guessed(enter(scene, 1, RED, RED_PLAYS)), scene.verdict.trusted) == ([False, True], False)
    assert (guessed(enter(scene, 2, BLUE, BLUE_PLAYS)), scene.verdict.trusted) == ([False, False], True)
    assert [turn.actions for turn in scene.verdict.turns] == [RED_PLAYS, BLUE_PLAYS]
    assert (scene.fouls, scene.questions) == (["move-not-adjacent"], [])
    assert Referee(players=(RED, BLUE)).judge(scene.referee.events) == scene.verdict
    assert not scene.referee.judge(before).trusted


@pytest.mark.parametrize(("lifted", "left"), [(19, 8), (8, 19)])
def test_the_next_guessed_turn_is_searched_again_and_a_later_entry_replaces_an_earlier(lifted, left):
    scene = enter(in_the_dark(), 1, RED, (RED_PLAYS[0], Activate(cell(left)), Recycle(MIDDLE)))
    enter(scene, 1, RED, (RED_PLAYS[0], Activate(cell(lifted)), Recycle(TOP))).reach(*REDS_NEXT_TURN)
    assert [turn.activated for turn in scene.verdict.turns] == [cell(lifted), cell(left), cell(28)]
    assert (scene.verdict.rulings, scene.verdict.game.lab) == ((), scene.lab)


def test_an_entry_that_leaves_more_turns_to_guess_is_asked_about():
    scene = in_the_dark().reach(*REDS_NEXT_TURN)
    enter(scene, 1, RED, (RED_PLAYS[0], Activate(cell(28)), Recycle(BOTTOM)))
    assert (scene.verdict.turns[0].entered, scene.fouls, scene.questions[0]) == (True, [], "unexplained")


def test_the_second_of_two_guessed_turns_is_entered_first():
    scene = in_the_dark()
    first, second = scene.verdict.turns
    enter(scene, 2, BLUE, second.actions)
    assert (guessed(scene), scene.verdict.turns[0], scene.verdict.rulings) == ([True, False], first, ())


def test_a_seen_turn_is_changed_to_one_that_leaves_the_same_table():
    scene = ScriptedTable(ROOMS, cards=1).reach(MOVE, RECYCLE, *BLUES_TURN)
    actions = (PlayPlate(cell(13), cell(15), RED), Move(cell(13), cell(15)), TakeBonus(), *RED_PLAYS[1:])
    first, second = enter(scene, 1, RED, actions).verdict.turns
    assert (first.actions, first.entered, second.entered) == (actions, True, False)
    assert (scene.verdict.rulings, scene.verdict.trusted, scene.verdict.game.lab) == ((), True, scene.lab)


@pytest.mark.parametrize(
    ("player", "actions"),
    [
        (RED, (Move(cell(13), cell(11), 2), *RED_PLAYS[1:])),
        (RED, (RED_PLAYS[0], *BLUE_PLAYS[1:])),
        (BLUE, (BLUE_PLAYS[0], *RED_PLAYS[1:])),
    ],
    ids=["another move", "another tile", "another player"],
)
def test_a_table_that_disagrees_gives_one_question_and_no_foul(player, actions):
    scene = enter(ScriptedTable(ROOMS).reach(MOVE, RECYCLE), 1, player, actions).reach(*BLUES_TURN, *REDS_NEXT_TURN)
    assert (scene.verdict.turns[0].actions, len(scene.verdict.turns), scene.verdict.game.lab) == (actions, 3, scene.lab)
    assert (scene.fouls, scene.questions, scene.verdict.trusted) == ([], ["unexplained"], False)
    assert scene.tell(Answered(scene.verdict.rulings[0].id, Answer.FAIR)).verdict.trusted


def test_the_entered_turn_stands_if_the_camera_is_wrong():
    scene = ScriptedTable(ROOMS).reach({13: "R", 15: "R"}, RECYCLE)
    enter(scene, 1, RED, (Move(cell(13), cell(15)), TakeBonus(cell(20)), *RED_PLAYS[1:]))
    (question,) = scene.verdict.rulings
    scene.tell(Answered(question.id, Answer.CAMERA_WRONG)).reach(*BLUES_TURN)
    assert (question.rooms, scene.verdict.rulings) == ((cell(20),), ())
    assert holds(scene.verdict.game, 20, "R")


def test_a_turn_in_which_the_referee_lost_track_is_entered():
    rooms = ROOMS | {0: "b", 2: "r", 4: "B", 6: "R", 20: "R", 22: "r", 26: "b"}
    scene = ScriptedTable(rooms).reach(MOVE)
    wrong = scene.changed(RECYCLE | {0: "r", 2: "BB", 4: "rr", 6: "bb", 20: "Bb", 22: "bb", 26: "rr"})
    scene.look(wrong).look(wrong, seconds=20)
    assert "lost-track" in scene.notices
    enter(scene, 1, RED, RED_PLAYS)
    assert (scene.verdict.turns[0].actions, scene.notices, scene.questions) == (RED_PLAYS, [], ["unexplained"])
    verdict = scene.tell(Answered(scene.verdict.rulings[0].id, Answer.CAMERA_WRONG)).verdict
    assert (verdict.trusted, verdict.gaps, verdict.rulings) == (True, (), ())


def test_a_reward_that_was_placed_late_agrees_with_the_entry():
    scene = ScriptedTable(ROOMS | {19: "B"}, face=Rewards(cake=1)).reach(MOVE, RECYCLE, {24: ""}, {20: "b"})
    scene.reach({26: "BB"}, BLUES_TURN[1])
    enter(scene, 1, RED, (*RED_PLAYS[:2], TakeReward(BLUE, Prize.CAKE, cell(20)), RED_PLAYS[2]))
    enter(scene, 2, BLUE, BLUE_PLAYS)
    assert (scene.verdict.rulings, scene.verdict.game.lab) == ((), scene.lab)


def test_corrections_made_during_the_turn_outlast_its_entry():
    scene = ScriptedTable(ROOMS, cards=1, use_characters=True).reach({4: "#"})
    scene.tell(CharacterNamed("Bird")).reach(MOVE).tell(RoomCorrected(cell(2), cakes={BLUE: 1})).reach(RECYCLE)
    verdict = enter(scene, 1, RED, (PlayCube(cell(4)), *RED_PLAYS)).reach(*BLUES_TURN).verdict
    assert (verdict.turns[0].entered, verdict.character, verdict.cakes[BLUE], verdict.rulings) == (True, "Bird", 1, ())


def test_an_entry_for_the_turn_in_progress_waits_until_it_ends():
    scene = enter(ScriptedTable(ROOMS).reach(MOVE), 1, RED, RED_PLAYS)
    assert (scene.verdict.turns, scene.verdict.rulings) == ((), ())
    assert scene.reach(RECYCLE).verdict.turns[0].entered


@pytest.mark.parametrize("actions", [(), RED_PLAYS[:1], (*RED_PLAYS, *BLUE_PLAYS), (Move(cell(2), cell(4)),)])
def test_what_is_not_one_whole_turn_is_ignored(actions):
    scene = ScriptedTable(ROOMS).reach(MOVE, RECYCLE)
    verdict = scene.verdict
    assert scene.tell(TurnEntered.of(verdict.turns[0], RED, actions)).verdict == verdict


def test_the_true_turns_of_a_blackout_give_the_true_game():
    evening = simulate(1010, replace(BUSY, fouls=0, most_turns=8))
    referee = Referee()
    referee.judge(SimulatedCamera(blackout=(40, 100)).watch(evening))
    assert not referee.verdict.trusted
    for at, true in enumerate(evening.turns):
        if (turn := referee.verdict.turns[at]).guessed:
            referee.feed(TurnEntered.of(turn, true.player, true.actions))
    assert (referee.verdict.trusted, referee.verdict.rulings, referee.verdict.cakes) == (True, (), evening.end.cakes)
