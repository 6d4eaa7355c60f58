"""What happens at real tables: half-done steps, take-backs, misreads, gaps, and the game's two ends."""

import pytest

from cakeref.referee import (
    CharacterNamed,
    EndedNow,
    NotOverYet,
    Paused,
    PositionSet,
    Referee,
    Resumed,
    Stage,
    reading_of,
)
from cakeref.rules import Cell, Character, Colour, HouseRules, Lab, Phase, Rewards
from tests.referee.scripted_table import BOTTOM, MIDDLE, TOP, ScriptedTable
from tests.rules.positions import BLUE, RED, YELLOW, cell, holds, room

ROOMS = {13: "RR", 24: "BB"}
MOVE, STEP = {13: "", 15: "RR"}, {13: "R", 15: "R"}
RECYCLE = {19: None, MIDDLE: ""}
BLUE_MOVES = {24: "", 26: "BB"}
PAYING = {"rooms": ROOMS | {19: "Br"}, "face": Rewards(cake=1)}


def test_nothing_is_judged_while_the_table_is_set_up():
    scene = ScriptedTable(given=False)
    full, scene.referee = scene.lab, Referee()
    scene.lab = Lab({at: room("") for at in sorted(full)[:7]})
    assert scene.look().verdict.stage is Stage.SETTING_UP
    scene.lab = Lab({at: room("") for at in full})
    assert scene.reach({}, {0: "R", 11: "RR", 20: "R"}).verdict.stage is Stage.SETTING_UP
    scene.reach({15: "BBBB"}, {15: "YYY", 0: "RB", 11: "RRBB", 20: "RB"})
    assert scene.verdict.rulings == ()
    scene.reach({15: "", 0: "RBY", 11: "RRBBYY", 20: "RBY"})
    assert (scene.verdict.stage, scene.verdict.all_turns) == (Stage.PLAYING, ())
    assert [notice.kind for notice in scene.verdict.notices] == ["started"]
    assert set(scene.verdict.players) == {RED, BLUE, YELLOW}


def test_the_turn_order_is_learnt_from_the_play():
    scene = ScriptedTable(colours=(RED, BLUE, YELLOW), given=False)
    scene.reach({11: "RRBB", 13: "YY"}, RECYCLE)
    assert not scene.verdict.turn_known
    scene.reach({11: "RR", 2: "BB"}, {8: None, TOP: ""})
    assert (scene.verdict.players, scene.verdict.turn_known) == ((YELLOW, BLUE, RED), True)
    assert scene.reach({13: "", 15: "YY"}).fouls == ["out-of-turn"]


def test_a_piece_hidden_at_the_start_is_there():
    scene = ScriptedTable(given=False)
    scene.referee = Referee()
    scene.look(scene.changed({11: "RBB"})).reach({0: "B", 2: "R"}, RECYCLE)
    assert (scene.verdict.rulings, scene.verdict.game.lab.subjects(RED)) == ((), 4)


@pytest.mark.parametrize("setting", [True, False])
def test_the_direction_of_play_comes_from_the_table(setting):
    scene = ScriptedTable(right_to_left=True).reach({19: "BB", 17: "RR"}, {0: None, Cell(0, 10): ""})
    verdict = Referee(HouseRules(right_to_left=setting)).judge(scene.referee.events)
    assert (len(verdict.turns), verdict.rulings, verdict.game.house.right_to_left) == (1, (), True)
    assert [notice.kind for notice in verdict.notices] == ["started", *["other-direction"] * (not setting)]


@pytest.mark.parametrize(
    "reaches",
    [
        [MOVE | RECYCLE | {20: "b"}],
        [MOVE, {19: "BrG"}, {20: "b"}, RECYCLE],
        [MOVE, RECYCLE, {20: "b"}],
        [MOVE, RECYCLE, {MIDDLE: "b"}],
        [MOVE, {19: ""}, {19: None}, {20: "b"}, {MIDDLE: ""}],
        [{13: ""}, {15: "RR"}, RECYCLE | {20: "b"}],
        [STEP, MOVE, RECYCLE | {20: "b"}],
        [STEP, RECYCLE | {20: "b"}, {0: "R"}],
        [{13: "", 4: "RR"}, {4: "", 15: "RR"}, RECYCLE | {20: "b"}],
    ],
    ids=str,
)
def test_a_turn_in_any_loose_order_is_one_clean_turn(reaches):
    scene = ScriptedTable(**PAYING).reach(*reaches)
    ended, lab = scene.time, scene.lab
    scene.reach(BLUE_MOVES)
    (turn,) = scene.verdict.turns
    assert (turn.player, turn.majority, turn.time, turn.lab) == (RED, BLUE, ended, lab)
    assert scene.verdict.rulings == ()
    assert (scene.verdict.game.player(RED).burnt, scene.verdict.game.player(RED).cards) == (1, 0)


def test_the_only_tile_of_a_row_may_be_laid_back_where_it_was():
    scene = ScriptedTable(ROOMS | {0: "b"})
    scene.lab = scene.changed(dict.fromkeys((2, 4, 6, 8)))
    scene.tell(PositionSet((RED, BLUE), reading_of(scene.lab).rooms)).reach(MOVE)
    scene.face = Rewards(cake=2)
    scene.reach({0: ""})
    assert (scene.verdict.game.turn, scene.verdict.game.player(BLUE).burnt, scene.verdict.rulings) == (BLUE, 1, ())


def test_a_named_character_changes_the_order_of_a_turn():
    backwards = Character("Backwards", phase_order=(Phase.ACTIVATE, Phase.RECYCLE, Phase.MOVE, Phase.CARDS))
    scene = ScriptedTable(ROOMS, use_characters=True, characters=(backwards,)).tell(CharacterNamed("Backwards"))
    scene.reach(RECYCLE, MOVE, {8: None, TOP: ""}, BLUE_MOVES, {28: None, BOTTOM: ""})
    assert ([turn.player for turn in scene.verdict.turns], scene.verdict.rulings) == ([RED, BLUE], ())


def test_the_house_rule_by_which_the_last_subject_ends_the_game_before_cakes_burn():
    scene = ScriptedTable({13: "RR", 19: "Bb"}, recycle_before_ending=False).reach(MOVE, {19: "b"}).wait()
    assert scene.verdict.winners == (BLUE,)


def test_half_a_turn_is_no_foul():
    scene = ScriptedTable(**PAYING)
    for reach in ({13: ""}, {15: "RR"}, {19: ""}, {19: None}, {MIDDLE: ""}):
        assert scene.reach(reach).verdict.rulings == ()


def test_a_forgotten_reward_is_called_when_the_next_turn_begins_and_may_still_be_placed():
    scene = ScriptedTable(**PAYING).reach(MOVE, RECYCLE)
    ended = scene.time
    assert scene.reach(BLUE_MOVES).verdict.turns[0].fouls
    (turn,) = scene.reach({20: "b"}).verdict.turns
    assert (turn.rulings, turn.time, turn.lab.cakes(BLUE)) == ((), ended, 1)


def test_the_turrets_victims_may_be_picked_up_a_moment_later():
    scene = ScriptedTable({13: "Rr", 15: "T", 24: "BB"}).reach({13: "r", 15: "RT"})
    assert scene.verdict.rulings == ()
    assert (scene.reach({15: "T"}).end().verdict.rulings, scene.verdict.winners) == ((), (RED,))


def test_a_move_taken_back():
    scene = ScriptedTable(ROOMS).reach(STEP, {13: "RR", 15: ""})
    assert (scene.notices, scene.verdict.current, scene.verdict.game.phase) == (["take-back"], None, Phase.CARDS)


def test_a_whole_turn_taken_back():
    scene = ScriptedTable(**PAYING)
    before, game = scene.lab, scene.verdict.game
    scene.reach(STEP, RECYCLE | {20: "b"}).look(before)
    assert (scene.notices, scene.verdict.turns, scene.verdict.game) == (["take-back"], (), game)


@pytest.mark.parametrize("cards", [0, 1])
@pytest.mark.parametrize(
    "misread", [{24: "B"}, {24: "BBB"}, {24: "RB"}, {24: "B", 26: "B"}, {4: None}, {28: None}], ids=str
)
def test_a_misread_that_the_next_readings_contradict_leaves_no_trace(misread, cards):
    scene = ScriptedTable(ROOMS, cards=cards)
    scene.look(scene.changed(misread)).reach(MOVE, RECYCLE)
    (turn,) = scene.verdict.turns
    assert (turn.cards, turn.rulings, turn.lab) == ((), (), scene.lab)


def test_a_hidden_piece_has_not_left():
    scene = ScriptedTable({13: "RR", 24: "BB", 2: "RBb"}, cards=1)
    scene.reach({2: "Rb"}, MOVE, RECYCLE, BLUE_MOVES, {8: None, TOP: ""}, {15: "", 13: "RR"}, {28: None, BOTTOM: ""})
    assert scene.reach({2: "RBb"}).verdict.rulings == ()
    assert (scene.verdict.game.lab, scene.verdict.game.player(RED).cards) == (scene.lab, 1)


def test_two_turns_under_a_covered_camera_are_both_found():
    scene = ScriptedTable(ROOMS).reach(MOVE | RECYCLE | BLUE_MOVES | {8: None, TOP: ""}, after_gap=True)
    assert ([turn.player for turn in scene.verdict.turns], scene.verdict.rulings) == ([RED, BLUE], ())


def test_after_losing_track_it_says_so_and_goes_on():
    scene = ScriptedTable(ROOMS).reach({13: "B", 24: "Rr", 4: "RBb", 17: "R"})
    assert (scene.notices, scene.verdict.look_again_at) == ([], scene.time + 10)
    scene.look(seconds=10)
    assert ([gap.cause for gap in scene.verdict.gaps], scene.verdict.trusted) == (["unexplained"], False)
    assert (scene.notices, scene.fouls, scene.questions) == (["lost-track"], [], ["unexplained"])
    scene.reach({17: "", 15: "R"}, RECYCLE, {13: "", 2: "B"}, {8: None, TOP: ""})
    assert [turn.player for turn in scene.verdict.turns[-2:]] == [RED, BLUE]
    assert (scene.fouls, scene.verdict.game.lab) == ([], scene.lab)


def test_what_changes_in_a_pause_is_not_judged():
    scene = ScriptedTable(ROOMS).tell(Paused()).reach({13: "", 24: ""}, {13: "", 17: "RR", 24: "BB"})
    assert scene.verdict.paused
    assert holds(scene.verdict.game, 13, "RR")
    scene.tell(Resumed()).look()
    assert (scene.verdict.rulings, scene.verdict.game.lab) == ((), scene.lab)


def test_the_end_in_mid_turn_stands_while_the_game_is_packed_away():
    scene = ScriptedTable({13: "RRr", 24: "B", 2: "b", 4: "r"}, cards=1).reach({24: ""}).wait()
    result = scene.verdict
    assert (result.stage, result.winners, result.turns[-1].majority) == (Stage.OVER, (RED,), None)
    scene.reach({4: ""}, {13: "r"}, {13: "", 2: ""}, dict.fromkeys((0, 2, 4, 6, 8)))
    assert (scene.verdict.turns, scene.verdict.cakes, scene.verdict.over) == (result.turns, result.cakes, True)


def test_packing_away_an_unfinished_game_is_not_its_end():
    scene = ScriptedTable(**PAYING).reach(MOVE)
    scene.reach({15: "", 24: "", 19: ""}, {}, dict.fromkeys((0, 2, 4, 6, 8)))
    assert (scene.verdict.stage, scene.verdict.rulings, scene.verdict.cakes[RED]) == (Stage.PLAYING, (), 1)


def test_a_subject_reward_placed_after_the_tile_saves_the_game():
    scene = ScriptedTable({13: "RR", 19: "B"}, face=Rewards(subject=1)).reach(MOVE, RECYCLE, {20: "B"})
    assert (scene.verdict.stage, scene.verdict.game.turn, scene.verdict.rulings) == (Stage.PLAYING, BLUE, ())


def test_end_now_and_not_over_yet():
    scene = ScriptedTable(**PAYING).reach(MOVE).tell(EndedNow())
    assert (scene.verdict.winners, len(scene.verdict.turns)) == ((RED,), 1)
    assert scene.tell(NotOverYet()).reach(RECYCLE | {20: "b"}).verdict.stage is Stage.PLAYING
    assert scene.verdict.game.turn is BLUE


def test_not_over_yet_overrules_an_ending():
    scene = ScriptedTable({13: "RR", 19: "B"}).reach(MOVE, RECYCLE)
    assert scene.verdict.over
    assert not scene.tell(NotOverYet()).verdict.over


def test_a_colour_that_does_not_play_is_a_misread():
    scene = ScriptedTable(ROOMS).reach(MOVE | {4: "Y"}, RECYCLE)
    assert (scene.verdict.players, scene.fouls) == ((Colour.RED, Colour.BLUE), [])
    assert cell(4) in scene.verdict.game.lab
