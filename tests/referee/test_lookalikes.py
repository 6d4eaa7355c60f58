"""Fouls that look like legal play, and legal play that looks like a foul."""

import pytest

from cakeref.reading import Doubt, Piece
from cakeref.referee import PositionSet, Referee, Seen, reading_of
from cakeref.rules import Card, Cell, Rewards
from tests.referee.scripted_table import BOTTOM, MIDDLE, TOP, ScriptedTable
from tests.rules.positions import BLUE, RED, cell, position

ROOMS = {13: "RR", 24: "BB"}
MOVE = {13: "", 15: "RR"}
RECYCLE = {19: None, MIDDLE: ""}
BLUE_MOVES = {24: "", 26: "BB"}
BLUES_TURN = (BLUE_MOVES, {8: None, TOP: ""})


def fouls_by_turn(scene):
    return [[str(ruling.foul.rule) for ruling in turn.fouls] for turn in scene.verdict.all_turns]


def test_a_bonus_for_a_group_is_a_question_if_a_card_could_have_sent_one_of_them():
    scene = ScriptedTable(ROOMS, cards=1).reach(MOVE, {20: "R"}, RECYCLE)
    assert (scene.fouls, [ruling.foul.rule for ruling in scene.verdict.rulings]) == ([], ["bonus-not-earned"])


def test_a_card_and_a_move_the_same_way_in_two_reaches_earn_the_bonus():
    scene = ScriptedTable(ROOMS, cards=1).reach({13: "R", 15: "R"}, MOVE, {20: "R"}, RECYCLE)
    assert (scene.verdict.rulings, scene.verdict.turns[-1].cards) == ((), (Card.PLATE,))


def test_a_plate_and_the_move_in_one_reach_are_no_jump():
    scene = ScriptedTable({13: "R", 15: "R", 24: "BB"}, cards=1).reach({13: "", 17: "R"})
    assert scene.verdict.rulings == ()
    assert (scene.reach(RECYCLE).verdict.rulings, len(scene.verdict.turns[0].cards)) == ((), 1)


def test_a_card_too_many_is_asked_about():
    scene = ScriptedTable(ROOMS, cards=1).reach(
        {13: "", 17: "RR"}, RECYCLE, *BLUES_TURN, {22: "#"}, {17: "", 15: "RR"}, {28: None, BOTTOM: ""}
    )
    assert len(scene.verdict.rulings) == 1


def test_the_card_is_not_saved_up_to_excuse_a_later_jump():
    scene = ScriptedTable(ROOMS, cards=1).reach({13: "", 17: "RR"}, RECYCLE, *BLUES_TURN, {17: "", 13: "RR"})
    assert fouls_by_turn(scene) == [[], [], ["move-not-adjacent"]]


def test_a_card_and_a_move_are_not_taken_for_a_change_of_mind_that_keeps_the_card():
    scene = ScriptedTable(ROOMS, cards=1).reach(MOVE, {15: "", 4: "RR"}, RECYCLE, *BLUES_TURN, {4: "", 20: "RR"})
    assert fouls_by_turn(scene) == [[], [], ["move-not-adjacent"]]


def test_a_tied_mover_who_takes_what_the_tile_prints_took_a_reward():
    scene = ScriptedTable(ROOMS | {19: "RB"}, face=Rewards(subject=1)).reach(MOVE, RECYCLE | {20: "R"})
    assert scene.fouls == ["reward-not-earned"]


def test_a_reward_on_a_tie_is_not_taken_for_one_forgotten_in_the_last_turn():
    scene = ScriptedTable(ROOMS | {19: "R", 28: "RB)"}, face=Rewards(subject=1, cake=1))
    scene.reach({13: "R", 15: "R", 0: "Rr"}, RECYCLE, BLUE_MOVES, {20: "R"}, {28: None, BOTTOM: ""})
    assert fouls_by_turn(scene) == [[], ["reward-not-earned"]]


def test_a_late_bonus_that_empties_the_supply_leaves_no_reward_missing():
    scene = ScriptedTable(ROOMS | {19: "R", 2: "RRRR"}, face=Rewards(subject=1))
    scene.reach({13: "R", 15: "R"}, {19: "RG"}, {20: "R"}, RECYCLE, BLUE_MOVES)
    assert scene.verdict.rulings == ()


def test_a_card_that_went_with_the_lifted_tile_leaves_no_reward_missing():
    scene = ScriptedTable(ROOMS | {19: "B"}, cards=1, face=Rewards(cake=2)).reach(MOVE | RECYCLE, BLUE_MOVES)
    assert (scene.verdict.rulings, len(scene.verdict.turns[-1].cards)) == ((), 1)


def test_a_bonus_after_a_card_and_a_move_that_cancel_out_is_no_foul():
    scene = ScriptedTable(ROOMS | {20: "R"}, cards=1).reach({0: "R"}, RECYCLE, BLUE_MOVES)
    assert (scene.fouls, scene.notices, scene.verdict.turns[0].lab) == ([], [], scene.changed({24: "BB", 26: ""}))


def test_a_move_into_the_place_of_a_destroyed_subject_is_no_jump():
    scene = ScriptedTable({15: "R", 17: "R", 24: "BB"}, cards=1).reach({15: ""}, {20: "R"}, RECYCLE, BLUE_MOVES)
    assert (scene.verdict.rulings, scene.verdict.turns[-1].cards) == ((), (Card.REDIRECTION,))


def test_two_cards_may_take_one_subject_two_rooms_before_the_move():
    scene = ScriptedTable(ROOMS | {2: "R"}, cards=2).reach({2: "", 6: "R"}, MOVE, RECYCLE, BLUE_MOVES)
    assert (scene.verdict.rulings, len(scene.verdict.turns[-1].cards)) == ((), 2)


def test_rewards_may_be_put_on_the_only_tile_of_a_row_and_burn_with_it():
    scene = ScriptedTable({2: "RR", 19: "B", 24: "BB"}, face=Rewards(cake=2))
    scene.lab = scene.changed(dict.fromkeys((11, 13, 15, 17)) | {Cell(row, x): "" for row in (0, 2) for x in (-2, -4)})
    scene.tell(PositionSet((RED, BLUE), reading_of(scene.lab).rooms)).look()
    scene.reach({2: "", 4: "RR"}, {19: None, Cell(1, -5): "", Cell(0, -4): "b"}, BLUE_MOVES)
    assert scene.verdict.rulings == ()


@pytest.mark.parametrize("taken_for", ["R", "b", "#", "T"])
def test_glados_taken_for_another_piece_is_no_foul(taken_for):
    scene = ScriptedTable(ROOMS).reach({13: "R", 15: "R"})
    scene.look(scene.changed({19: taken_for})).reach(RECYCLE, BLUE_MOVES)
    assert (scene.verdict.rulings, scene.verdict.turns[-1].majority) == ((), None)


def test_one_portal_that_strays_onto_the_old_edge_is_no_accusation():
    scene = ScriptedTable(ROOMS | {8: "", 28: "", 2: "(", 4: ")"}, cards=1).reach(
        {4: "", 28: ")"}, MOVE, RECYCLE, BLUE_MOVES
    )
    assert scene.fouls == []


@pytest.mark.parametrize("others", ["", "Y"])
def test_a_game_that_had_ended_keeps_the_colour_with_only_cakes(others):
    verdict = Referee().judge([Seen(reading_of(position({13: "Rr" + others, 4: "bb"}).lab))])
    assert (verdict.cakes[BLUE], verdict.game.winners) == (2, (BLUE,))


def test_play_goes_on_past_cakes_of_a_colour_that_is_not_playing():
    lab, referee = position(ROOMS | {4: "y"}).lab, Referee()
    referee.feed(Seen(reading_of(lab)))
    referee.feed(Seen(reading_of(lab.moving(cell(13), cell(15), (RED, RED)), 5)))
    verdict = referee.verdict
    assert (verdict.players, verdict.game.over, verdict.current.player) == ((RED, BLUE), False, RED)


def test_a_subject_seen_on_the_tile_after_the_reward_had_not_walked_into_the_turret():
    scene = ScriptedTable(ROOMS | {17: "R", 19: "B", 28: "T)"}, face=Rewards(subject=1))
    scene.reach({17: "", 19: "RB"}, {0: "B"}, RECYCLE)
    assert [ruling.foul.rule for ruling in scene.verdict.rulings] == ["reward-not-earned"]


def test_no_card_breaks_the_tie_once_the_tile_has_paid():
    scene = ScriptedTable(ROOMS | {17: "B", 19: "RB"}, cards=1, face=Rewards(subject=1)).reach(MOVE, {0: "B"})
    assert scene.reach(RECYCLE, covered=[17]).fouls == ["reward-not-earned"]


def test_a_subject_that_is_still_seen_in_its_room_has_not_been_pushed_out_of_it():
    scene = ScriptedTable(ROOMS | {2: "B", 19: "RB"}, cards=1, face=Rewards(subject=1)).reach(MOVE, {0: "B"})
    assert scene.reach(RECYCLE, covered=[2]).fouls == ["reward-not-earned"]


def test_a_new_subject_that_may_be_either_colour_is_the_bonus_and_not_a_phantom():
    either = {0: {"sure": False, "doubts": (Doubt(Piece("subject", BLUE), Piece("subject", RED), 0.3),)}}
    scene = ScriptedTable(ROOMS).reach({13: "R", 15: "R"}).reach({0: "B"}, RECYCLE, unsure=either)
    assert (scene.verdict.rulings, scene.verdict.game.lab[cell(0)].subjects) == ((), (RED,))


def test_one_subject_more_than_was_seen_to_leave_is_only_a_question():
    scene = ScriptedTable({13: "R", 24: "BB"}).reach({13: "", 15: "RR"}, RECYCLE).wait()
    assert (scene.fouls, scene.questions) == ([], ["unclear-table"])


def test_a_cake_card_is_not_the_reward_that_comes_to_light_after_the_tile():
    scene = (
        ScriptedTable(ROOMS | {19: "R"}, cards=1, face=Rewards(cake=1)).reach({0: "r"}, MOVE).reach(RECYCLE, seconds=20)
    )
    turn, _ = scene.reach({20: "r"}, *BLUES_TURN).verdict.turns
    assert (scene.verdict.rulings, turn.cards, turn.game.cakes[RED]) == ((), (Card.CAKE,), 2)
