"""Who is to blame, what each answer does to its own ruling and to no other, and fouls that the players call."""

import pytest

from cakeref.reading import Doubt, Piece
from cakeref.referee import (
    Answer,
    Answered,
    CountsCorrected,
    EndedNow,
    Ending,
    FoulCalled,
    NotOverYet,
    Played,
    PositionSet,
    Referee,
    RoomCorrected,
)
from cakeref.rules import Activate, Cell, Move, Recycle, Rewards, Rule
from tests.referee.scripted_table import BOTTOM, MIDDLE, TOP, ScriptedTable
from tests.rules.positions import BLUE, RED, cell, holds

ROOMS = {13: "RR", 24: "BB"}
MOVE, JUMP = {13: "", 15: "RR"}, {13: "", 17: "RR"}
RECYCLE = {19: None, MIDDLE: ""}
BLUE_MOVES, BLUE_RECYCLES = {24: "", 26: "BB"}, {8: None, TOP: ""}
CAKE = Rewards(cake=1)


def answer(scene, *answers, ruling=-1):
    name = scene.verdict.rulings[ruling].id
    for given in answers:
        scene.tell(Answered(name, given))
    return scene


def put_right(scene):
    return [(notice.foul, notice.player) for notice in scene.verdict.notices if notice.kind == "put-right"]


def test_a_reward_on_a_tie_is_the_fault_of_whoever_took_it():
    (ruling,) = ScriptedTable(ROOMS | {19: "RB"}, face=CAKE).reach(MOVE, RECYCLE | {20: "b"}).verdict.rulings
    assert (ruling.player, ruling.culprit) == (RED, BLUE)


@pytest.mark.parametrize(
    ("rooms", "reaches", "culprit"), [({}, [BLUE_MOVES], BLUE), ({19: "b"}, [MOVE, RECYCLE | {MIDDLE: "b"}], RED)]
)
def test_the_colour_of_a_foul_is_not_always_its_culprit(rooms, reaches, culprit):
    (ruling,) = ScriptedTable(ROOMS | rooms).reach(*reaches).verdict.rulings
    assert ruling.culprit is culprit is not ruling.foul.colour


def test_the_verdict_says_why_the_game_ended():
    def ending(scene):
        return scene.verdict.ending, scene.verdict.ended_by

    assert ending(ScriptedTable(ROOMS)) == ending(ScriptedTable(ROOMS).tell(EndedNow())) == (None, ())
    burnt = ScriptedTable(ROOMS | {19: "r"}).tell(CountsCorrected(RED, burnt=7)).reach(MOVE, RECYCLE)
    assert ending(burnt) == (Ending.CAKES_BURNT, (RED,))
    out = ScriptedTable({13: "RR", 19: "B"}).reach(MOVE, RECYCLE)
    assert ending(out) == (Ending.NO_SUBJECTS, (BLUE,))
    assert ending(out.tell(NotOverYet())) == (None, ())
    assert ending(out.tell(EndedNow())) == (Ending.NO_SUBJECTS, (BLUE,))


@pytest.mark.parametrize(("then", "settled"), [((), False), ((Answer.WILL_FIX,), False), ((Answer.LET_STAND,), True)])
def test_a_confirmed_question_is_a_foul_from_then_on(then, settled):
    scene = ScriptedTable(ROOMS).reach({4: "b"}).wait()
    assert (scene.fouls, scene.questions) == ([], ["unclear-table"])
    answer(scene, Answer.FOUL, *then).reach(MOVE, RECYCLE, BLUE_MOVES, BLUE_RECYCLES)
    assert (scene.fouls, scene.questions, scene.verdict.rulings[0].settled) == (["piece-added"], [], settled)


@pytest.mark.parametrize("first", [{4: "b"}, JUMP])
def test_what_is_fair_is_waived_and_the_table_stays_as_it_is_seen(first):
    scene = answer(ScriptedTable(ROOMS).reach(first).wait(), Answer.FAIR)
    scene.reach({} if first is JUMP else MOVE, RECYCLE, BLUE_MOVES)
    assert (scene.fouls, scene.questions, scene.verdict.open_rulings) == ([], [], ())
    assert scene.verdict.game.lab == scene.lab


@pytest.mark.parametrize("answers", [(), (Answer.WILL_FIX,)])
def test_a_foul_stays_open_however_long_the_game_goes_on(answers):
    scene = answer(ScriptedTable(ROOMS).reach(JUMP), *answers)
    (ruling,) = scene.verdict.open_rulings
    scene.reach(RECYCLE, BLUE_MOVES, BLUE_RECYCLES, {17: "", 15: "RR"}, {28: None, BOTTOM: ""}, {26: "", 24: "BB"})
    assert (scene.verdict.open_rulings, put_right(scene)) == ((ruling,), [])


def test_a_promise_follows_its_foul_to_another_reading():
    scene = answer(ScriptedTable(ROOMS).reach(JUMP), Answer.WILL_FIX)
    (then,) = scene.verdict.rulings
    (now,) = scene.reach({17: ""}, {17: "RR"}, RECYCLE, BLUE_MOVES).verdict.open_rulings
    assert (now.id, now.answer, now.after > then.after, put_right(scene)) == (then.id, Answer.WILL_FIX, True, [])


def test_an_admitted_foul_that_later_evidence_explains_away_stays_until_a_correction_removes_it():
    scene = answer(ScriptedTable(ROOMS).reach(MOVE, {20: "R"}), Answer.WILL_FIX)
    (ruling,) = scene.verdict.rulings
    for chance in (0.48, 0.49, 0.5):
        scene.look(unsure={20: {"sure": False, "doubts": (Doubt(Piece("subject", RED), None, chance),)}})
    assert holds(scene.verdict.game, 20, "")
    assert (scene.verdict.open_rulings, put_right(scene)) == ((ruling,), [])
    assert (scene.tell(RoomCorrected(cell(20))).verdict.rulings, put_right(scene)) == ((), [])


@pytest.mark.parametrize("given", [Answer.WILL_FIX, Answer.FOUL])
def test_the_notice_names_the_foul_that_was_put_right_and_no_other(given):
    scene = answer(ScriptedTable(ROOMS).reach(JUMP), Answer.WILL_FIX).reach(RECYCLE, {24: "", 2: "BB"})
    reds, blues = scene.verdict.rulings
    answer(scene, given).look().reach({2: "", 24: "BB"}, BLUE_MOVES)
    assert (scene.verdict.open_rulings, put_right(scene)) == ((reds,), [(blues.foul, BLUE)])
    assert (scene.notices, scene.verdict.notices[-1].reading) == (["put-right"], scene.last_reading - 1)


@pytest.mark.parametrize("next_player_moves", [False, True])
@pytest.mark.parametrize(
    ("rooms", "foul", "fix"),
    [
        ({}, [JUMP, RECYCLE], [{17: "", 15: "RR"}]),
        ({}, [JUMP, RECYCLE], [{17: "", 13: "RR"}, {13: "", 2: "RR"}]),
        ({}, [{13: "R", 17: "R"}, RECYCLE], [{17: ""}, {15: "R"}]),
        ({}, [MOVE, {20: "R"}, RECYCLE], [{20: ""}]),
        ({19: "RB"}, [MOVE, {20: "b"}, RECYCLE], [{20: ""}]),
        ({19: "b"}, [MOVE, RECYCLE | {MIDDLE: "b"}], [{MIDDLE: ""}]),
    ],
)
def test_a_foul_is_put_right_after_its_tile_was_laid(rooms, foul, fix, next_player_moves):
    scene = ScriptedTable(ROOMS | rooms, face=CAKE).reach(*foul)
    (ruling,) = scene.verdict.rulings
    answer(scene, Answer.WILL_FIX).reach(*[BLUE_MOVES] * next_player_moves, *fix)
    for _ in range(2):
        assert (scene.verdict.rulings, put_right(scene)) == ((), [(ruling.foul, ruling.culprit)])
        assert scene.verdict.game.lab == scene.lab
        scene.reach(BLUE_MOVES, BLUE_RECYCLES)


def two_cakes_taken_on_ties(first_answer=None):
    scene = ScriptedTable(ROOMS | {19: "RB", 8: "RB("}, face=CAKE).reach(MOVE, {20: "b"}, RECYCLE)
    if first_answer:
        answer(scene, first_answer)
    return scene.reach(BLUE_MOVES, {0: "b"}, BLUE_RECYCLES)


@pytest.mark.parametrize("given", Answer)
def test_an_answer_does_not_pass_to_the_same_foul_in_the_next_turn(given):
    second = two_cakes_taken_on_ties(given).verdict.turns[1]
    assert [(ruling.foul.rule, ruling.answer) for ruling in second.rulings] == [("reward-not-earned", None)]


@pytest.mark.parametrize("given", Answer)
def test_an_answer_does_not_pass_to_the_same_foul_in_the_turn_before(given):
    scene = two_cakes_taken_on_ties()
    first, _ = scene.verdict.rulings
    assert answer(scene, given).verdict.turns[0].rulings == (first,)


def test_the_promise_for_a_mended_foul_does_not_pass_to_the_next_one():
    scene = ScriptedTable(ROOMS | {19: "RB", 8: "RB("}, face=CAKE).reach(MOVE, RECYCLE | {20: "b"})
    first = scene.verdict.rulings[0]
    answer(scene, Answer.WILL_FIX).reach({20: ""}, BLUE_MOVES, {0: "b"}, BLUE_RECYCLES)
    assert ([ruling.answer for ruling in scene.verdict.rulings], put_right(scene)) == ([None], [(first.foul, BLUE)])


def test_a_foul_of_two_pieces_is_not_put_right_by_returning_one():
    scene = ScriptedTable(ROOMS | {19: "RB"}, face=Rewards(cake=2)).reach(MOVE, RECYCLE | {20: "b", 0: "b"})
    answer(scene, Answer.WILL_FIX).reach(BLUE_MOVES, {0: ""}, BLUE_RECYCLES)
    assert ([ruling.answer for ruling in scene.verdict.rulings], put_right(scene)) == ([Answer.WILL_FIX], [])


@pytest.mark.parametrize(
    ("foul", "next_move"), [([JUMP], {17: "", 6: "RR"}), ([MOVE, {20: "R"}], {20: "", 22: "R"})], ids=["jump", "bonus"]
)
def test_no_foul_follows_from_overruling_a_camera_that_was_right(foul, next_move):
    scene = answer(ScriptedTable(ROOMS).reach(*foul), Answer.CAMERA_WRONG)
    for reach in (RECYCLE, BLUE_MOVES, BLUE_RECYCLES, next_move, {28: None, BOTTOM: ""}, {26: "", 24: "BB"}):
        assert scene.reach(reach).fouls == []


def test_a_foul_with_other_pieces_is_still_called_after_the_camera_was_overruled():
    scene = answer(ScriptedTable(ROOMS).reach({4: "b"}).wait(), Answer.CAMERA_WRONG)
    assert scene.reach(MOVE, RECYCLE, {24: "", 2: "BB"}).fouls == ["move-not-adjacent"]


def test_a_called_foul_belongs_to_its_turn_outlasts_judging_again_and_can_be_answered():
    scene = ScriptedTable(ROOMS).reach(MOVE, RECYCLE, BLUE_MOVES)
    before = scene.referee.events
    scene.tell(FoulCalled.of(scene.verdict.turns[0], BLUE, Rule.SECOND_MOVE, (cell(15),))).reach(BLUE_RECYCLES)
    (ruling,) = scene.verdict.turns[0].fouls
    assert (ruling.called, ruling.culprit, ruling.player, ruling.rooms) == (True, BLUE, RED, (cell(15),))
    assert scene.tell(RoomCorrected(cell(4), cakes={RED: 1}, reading=2)).verdict.open_rulings == (ruling,)
    assert answer(scene, Answer.WILL_FIX).fouls == ["second-move"]
    verdict = answer(scene, Answer.MENDED).verdict
    assert (scene.fouls, verdict.open_rulings, verdict.unmatched_answers) == ([], (), ())
    assert Referee(players=(RED, BLUE)).judge(scene.referee.events) == verdict
    assert scene.referee.judge(before).rulings == ()


def test_a_foul_called_before_anything_is_seen_goes_to_the_coming_turn():
    scene = ScriptedTable(ROOMS).reach(MOVE, RECYCLE).tell(FoulCalled.of(None, BLUE, Rule.CARD_NOT_HELD))
    current = scene.verdict.current
    assert (current.number, current.player, current.actions, len(current.fouls)) == (2, BLUE, (), 1)
    scene.tell(FoulCalled.of(current, BLUE, Rule.CARD_NOT_HELD)).reach(BLUE_MOVES, BLUE_RECYCLES, {15: "", 13: "RR"})
    assert [len(turn.fouls) for turn in scene.verdict.all_turns] == [0, 1, 0]


@pytest.mark.parametrize("answers", [(), (Answer.FAIR,)])
def test_calling_what_the_referee_asked_about_makes_one_foul(answers):
    scene = answer(ScriptedTable(ROOMS).reach({4: "b"}).wait(), *answers)
    (ruling,) = scene.tell(FoulCalled.of(None, BLUE, Rule.PIECE_ADDED)).reach(MOVE, RECYCLE).verdict.rulings
    assert (scene.fouls, ruling.culprit, ruling.rooms, ruling.answer) == (["piece-added"], BLUE, (cell(4),), None)


def test_a_called_foul_that_the_camera_saw_too_is_seen_to_be_put_right():
    scene = ScriptedTable(ROOMS).reach(JUMP).tell(FoulCalled.of(None, RED, Rule.MOVE_NOT_ADJACENT))
    scene.reach({17: "", 15: "RR"}, RECYCLE)
    assert (scene.verdict.open_rulings, scene.fouls, scene.notices) == ((), [], ["put-right"])


def test_a_foul_is_called_with_no_camera():
    referee = Referee()
    turn = (Move(cell(11), cell(13), 2), Activate(cell(19)), Recycle(MIDDLE))
    referee.judge([PositionSet((RED, BLUE)), FoulCalled.of(None, RED, Rule.CARD_NOT_HELD), *map(Played.of, turn)])
    referee.feed(FoulCalled.of(None, BLUE, Rule.CARD_NOT_HELD))
    for action in (Move(cell(11), cell(13), 2), Activate(cell(8)), Recycle(Cell(0, -2))):
        referee.feed(Played.of(action))
    referee.feed(FoulCalled.of(referee.verdict.turns[1], BLUE, Rule.WRONG_PHASE))
    assert [[ruling.culprit for ruling in turn.fouls] for turn in referee.verdict.all_turns] == [[RED], [BLUE, BLUE]]
