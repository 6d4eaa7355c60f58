"""Rooms that are covered, pieces that are in a hand, endings that must wait, and spans that could not be followed."""

import random
from dataclasses import replace

import pytest

from cakeref.reading import Cause, Reading
from cakeref.referee import EndedNow, Seen, Stage
from cakeref.referee.search import action_search
from cakeref.rules import Card, Cell, Rewards
from tests.referee.scripted_table import BOTTOM, MIDDLE, TOP, ScriptedTable
from tests.rules.positions import BLUE, RED, holds

ROOMS = {13: "RR", 24: "BB"}
MOVE = {13: "", 15: "RR"}
RECYCLE = {19: None, MIDDLE: ""}
BLUE_MOVES = {24: "", 26: "BB"}
BLUES_TURN = (BLUE_MOVES, {8: None, TOP: ""})


def players(scene):
    return [turn.player for turn in scene.verdict.turns]


@pytest.mark.parametrize("covered", [[13], [15], [13, 15], [19], [MIDDLE], [13, 15, 19], [13, 15, 20]], ids=str)
def test_a_turn_is_found_whichever_of_its_rooms_are_seen_late(covered):
    scene = ScriptedTable(ROOMS | {19: "B"}, face=Rewards(cake=1)).reach(MOVE, {20: "b"}, RECYCLE, covered=covered)
    after = scene.lab
    assert scene.reach(BLUE_MOVES, covered=covered).fouls == []
    scene.reach({}, {8: None, TOP: ""})
    assert (players(scene), scene.verdict.rulings, scene.verdict.turns[0].lab) == ([RED, BLUE], (), after)
    assert scene.verdict.trusted


def test_a_change_under_a_hand_goes_to_the_turn_that_could_make_it():
    scene = ScriptedTable({13: "RR", 15: "B", 24: "B"}).reach(MOVE | {15: "RRB"}, RECYCLE, covered=[15])
    after = scene.lab
    scene.reach({15: "RR", 17: "B"}, covered=[15]).reach({8: None, TOP: ""})
    assert (scene.verdict.rulings, scene.verdict.turns[0].lab, scene.verdict.game.lab) == ((), after, scene.lab)


def test_no_foul_rests_on_a_covered_room():
    scene = ScriptedTable({13: "R", 15: "R", 24: "BB"}).reach({15: "", 17: "R"}, covered=[15])
    assert (scene.verdict.rulings, scene.verdict.current.actions[0].rooms) == ((), (Cell(1, 5), Cell(1, 7)))


def test_a_piece_in_the_hand_is_no_foul_and_no_card():
    scene = ScriptedTable(ROOMS, cards=2).reach({24: "B"}).look(seconds=60)
    assert (scene.verdict.current, scene.verdict.rulings) == (None, ())
    assert scene.reach({24: "BB"}, MOVE, RECYCLE).verdict.turns[0].cards == ()


def test_a_piece_that_stays_away_is_a_card_if_the_player_may_hold_one():
    scene = ScriptedTable(ROOMS, cards=1).reach({24: "B"})
    assert scene.verdict.look_again_at == scene.time + 75
    assert scene.wait().verdict.current.cards == (Card.REDIRECTION,)


def test_lifting_the_last_subject_declares_no_winner():
    scene = ScriptedTable({13: "Rr", 15: "T", 24: "BB"}, cards=1).reach({13: "r"}).look(seconds=60)
    assert (scene.verdict.stage, scene.verdict.winners, scene.verdict.may_be_over) == (Stage.PLAYING, (), True)
    scene.reach({2: "R"})
    assert (scene.verdict.may_be_over, scene.verdict.rulings) == (False, ())


@pytest.mark.parametrize(
    "confirm",
    [ScriptedTable.wait, ScriptedTable.end, lambda scene: scene.tell(EndedNow())],
    ids=["lasted", "source", "players"],
)
def test_an_ending_that_a_hand_could_explain_waits(confirm):
    scene = ScriptedTable({13: "RRr", 24: "B"}, cards=1).reach({24: ""})
    assert not scene.verdict.over
    verdict = confirm(scene).verdict
    assert (verdict.winners, verdict.turns[-1].cards, verdict.trusted) == ((RED,), (Card.REDIRECTION,), True)


def test_a_video_that_stops_with_the_last_subject_in_a_hand_has_no_winner():
    verdict = ScriptedTable({13: "Rr", 24: "BB"}).reach({13: "r"}).end().verdict
    assert (verdict.over, verdict.trusted) == (False, False)


def test_a_last_subject_that_may_be_under_a_mug_ends_nothing():
    verdict = (
        ScriptedTable({13: "Rr", 24: "BB"}, cards=1).reach({13: "r"}, covered=[15]).wait(covered=[15]).end().verdict
    )
    assert (verdict.over, verdict.trusted) == (False, False)


def test_a_tile_laid_out_of_view_does_not_stop_the_game():
    outside = {"covered": [MIDDLE], "trouble": Cause.OUT_OF_VIEW}
    scene = ScriptedTable(ROOMS).reach(MOVE, RECYCLE, *BLUES_TURN, **outside)
    assert (players(scene), scene.fouls, scene.verdict.trusted) == ([RED, BLUE], [], False)
    assert [(gap.cause, gap.ongoing) for gap in scene.verdict.gaps] == [("out-of-view", True)]
    assert scene.reach({15: "", 13: "RR"}).verdict.game.lab == scene.lab


def test_turns_played_in_the_dark_are_guessed_and_the_gap_covers_them():
    scene = ScriptedTable(ROOMS)
    began, everything = scene.time, [*scene.lab, MIDDLE, TOP]
    scene.reach(MOVE, RECYCLE, *BLUES_TURN, covered=everything, trouble=Cause.NO_COLOUR)
    assert (players(scene), scene.verdict.gaps[0].ongoing, scene.verdict.trusted) == ([], True, False)
    ended = scene.look().time
    scene.reach({15: "", 17: "RR"}, {28: None, BOTTOM: ""})
    assert [(turn.player, turn.guessed) for turn in scene.verdict.turns] == [(RED, True), (BLUE, True), (RED, False)]
    assert [(gap.start, gap.end, gap.cause, gap.ongoing) for gap in scene.verdict.gaps] == [
        (began, ended, "no-colour", False)
    ]
    assert (scene.verdict.rulings, scene.verdict.trusted) == ((), False)


def test_a_gap_in_which_nothing_happened_costs_no_trust():
    scene = ScriptedTable(ROOMS).reach(MOVE)
    scene.look(covered=scene.lab, trouble=Cause.COVERED).reach({}, RECYCLE)
    assert (len(scene.verdict.gaps), scene.verdict.trusted, scene.verdict.turns[0].guessed) == (1, True, False)


def test_two_turns_between_two_readings_are_too_quick():
    scene = ScriptedTable(ROOMS).reach(MOVE | RECYCLE | BLUE_MOVES | {8: None, TOP: ""})
    assert (players(scene), [gap.cause for gap in scene.verdict.gaps], scene.verdict.trusted) == (
        [RED, BLUE],
        ["too-quick"],
        False,
    )


def test_a_room_under_a_mug_keeps_its_pieces_and_in_the_end_is_named():
    scene = ScriptedTable(ROOMS | {4: "rr"}).reach(MOVE, RECYCLE, *BLUES_TURN, covered=[4])
    assert (scene.verdict.trusted, holds(scene.verdict.game, 4, "rr")) == (True, True)
    scene.reach({15: "", 17: "RR"}, {28: None, BOTTOM: ""}, {}, covered=[4])
    assert ([gap.cause for gap in scene.verdict.gaps], scene.verdict.trusted) == (["covered"], False)
    assert (scene.look().verdict.trusted, scene.verdict.rulings) == (True, ())


def test_a_colour_that_flickers_leaves_no_trace():
    scene = ScriptedTable(ROOMS | {2: "R"}, cards=1)
    for reach in (MOVE, RECYCLE, *BLUES_TURN):
        scene.lab = scene.changed(reach)
        assert scene.look(scene.changed({2: "B"}), seconds=1).look(seconds=1).verdict.rulings == ()
    assert [(turn.cards, holds(turn.game, 2, "R")) for turn in scene.verdict.turns] == [((), True)] * 2


def test_a_cake_from_nowhere_makes_the_count_uncertain():
    verdict = ScriptedTable(ROOMS).reach({4: "r"}, MOVE, RECYCLE, *BLUES_TURN).end().verdict
    assert ([turn.fouls for turn in verdict.turns], verdict.trusted) == ([(), ()], False)


def test_a_fresh_start_position_begins_a_new_game():
    scene = ScriptedTable(given=False)
    start = scene.lab
    scene.reach({11: "BB", 13: "RR"}, RECYCLE, {11: "", 2: "BB"}, {8: None, TOP: ""})
    scene.lab = start
    scene.look().reach({11: "RR", 13: "BB"}, RECYCLE)
    assert (players(scene), scene.verdict.other_games, scene.verdict.rulings) == ([BLUE], 1, ())


def test_no_table_makes_the_search_run_on(monkeypatch):
    played, play = [], action_search.play
    monkeypatch.setattr(action_search, "MOST_STEPS", 100)
    monkeypatch.setattr(action_search, "play", lambda *arguments: played.append(1) or play(*arguments))
    rng, scene = random.Random(1), ScriptedTable(ROOMS, cards=12)
    scene.reach({at: "".join(rng.choices("RBrb", k=rng.randint(0, 3))) for at in scene.lab}).wait()
    assert all(scene.verdict.game.lab[at][:2] == room[:2] for at, room in scene.lab.items())
    assert 0 < len(played) < 100 * 200


def test_a_lab_that_is_lost_has_not_been_cleared_away():
    scene = ScriptedTable(ROOMS).reach(MOVE)
    scene.tell(Seen(replace(Reading((), scene.time + 5), trouble=Cause.NO_LAB)))
    assert (scene.verdict.game.lab, [gap.cause for gap in scene.verdict.gaps]) == (scene.lab, ["no-lab"])


def test_recyclings_are_paired_in_order_when_a_hand_hides_the_first_new_tile():
    scene = ScriptedTable(ROOMS).reach(MOVE, RECYCLE, BLUE_MOVES, {8: None}, covered=[MIDDLE]).reach({}, {TOP: ""})
    assert ([turn.activated for turn in scene.verdict.turns], scene.verdict.rulings) == ([(1, 9), (0, 8)], ())


def test_a_first_turn_that_leaves_a_start_shape_begins_no_new_game():
    scene = ScriptedTable().reach({11: "BB", 13: "RR"}, RECYCLE, {11: "", MIDDLE: "BB"}, {8: None, TOP: ""})
    assert (players(scene), scene.verdict.rulings) == ([RED, BLUE], ())


def test_pieces_that_all_change_colour_end_no_game_and_draw_no_foul():
    scene = ScriptedTable({13: "RRr", 2: "RR", 24: "BB"}).reach({13: "YYy", 2: "YY"} | RECYCLE).wait().end()
    assert (scene.verdict.over, scene.verdict.trusted, scene.fouls) == (False, False, [])


def test_a_foul_soon_after_guessed_turns_is_only_a_question():
    scene = ScriptedTable(ROOMS).reach(MOVE | RECYCLE | BLUES_TURN[0] | BLUES_TURN[1])
    scene.reach({15: "", 2: "RR"}, {28: None, BOTTOM: ""})
    assert (scene.fouls, scene.questions) == ([], ["unseen-play"])


def test_a_room_that_changed_under_a_mug_was_a_gap():
    mug = {"covered": [0], "seconds": 10}
    scene = ScriptedTable(ROOMS).reach({13: "R", 15: "R"}, {0: "R"}, RECYCLE, *BLUES_TURN, **mug)
    scene.reach({15: "", 13: "RR"}, {28: None, BOTTOM: ""}, **mug)
    scene.reach({26: "", 24: "BB"}, {17: None, Cell(1, -3): ""})
    assert ([gap.cause for gap in scene.verdict.gaps], scene.verdict.trusted) == ([Cause.COVERED], False)
    assert scene.fouls == []
