"""An example for each rule of the set-up, the turn and the end."""

import doctest

import pytest

import cakeref.rules
from cakeref.errors import CakerefError
from cakeref.rules import (
    SUMMARY_ONLY,
    Activate,
    Cell,
    Colour,
    Due,
    Game,
    HouseRules,
    IllegalActionError,
    Lab,
    Move,
    Pass,
    Phase,
    Player,
    PlayRedirection,
    Prize,
    Recycle,
    Rewards,
    Room,
    TakeBonus,
    TakeReward,
    Token,
    apply,
    ending_actions,
    layout,
    legal_actions,
    moves,
)
from tests.rules.positions import BLUE, RED, broken, cell, holds, position, room

MOVED = frozenset({Phase.CARDS, Phase.MOVE})
NEW_TILE = Cell(1, -1)


def move(source, target, subjects=1, cakes=()):
    return Move(cell(source), cell(target), subjects, cakes)


def activated(rooms, **options):
    return apply(position({0: "RB"} | rooms, **options).but(done=MOVED), Activate(cell(19)))


@pytest.mark.parametrize("module", [cakeref.rules, cakeref.rules.lab])
def test_the_examples_in_docstrings_hold(module):
    assert doctest.testmod(module).failed == 0


@pytest.mark.parametrize("players", [2, 3, 4])
def test_everyone_starts_one_two_one_on_the_new_edge(players):
    game = Game.start(list(Colour)[:players])
    assert len(game.lab) == 15
    for colour in game.colours:
        assert [game.lab[at].subjects.count(colour) for at in game.new_edge] == [1, 2, 1]
        assert (game.subject_supply(colour), game.cake_supply(colour), game.player(colour).cards) == (4, 8, 0)


@pytest.mark.parametrize(("colours", "tiles"), [([RED], 15), ([RED, RED], 15), ([RED, BLUE], 14)])
def test_a_wrong_set_up_is_refused(colours, tiles):
    with pytest.raises(CakerefError):
        Game.start(colours, [None] * tiles)


def test_the_middle_row_may_be_shifted_either_way():
    tiles = Lab(dict.fromkeys(layout.start_shape(-1), Room()))
    assert Game.start([RED, BLUE], tiles).new_edge == (cell(1), cell(10), cell(21))


def test_right_to_left_swaps_the_edges():
    game = Game.start([RED, BLUE], house=HouseRules(right_to_left=True))
    assert holds(game, 19, "RRBB")
    assert game.old_edge == (cell(0), cell(11), cell(20))
    assert Cell(1, 11) in game.places(cell(0))


def test_the_edges_may_count_only_the_outermost_rooms():
    game = position({0: "RB"}, outermost_old_edge=True, outermost_new_edge=True)
    assert (game.new_edge, game.old_edge) == ((cell(0), cell(20)), (cell(19),))


def test_rooms_touch_along_a_row_and_across_neighbouring_rows():
    assert set(position({}).neighbours(cell(13))) == set(map(cell, (2, 4, 11, 15, 22, 24)))


@pytest.mark.parametrize(
    ("action", "rules"),
    [
        (move(13, 15), []),
        (move(13, 15, 2), []),
        (move(13, 4, 3, (RED, BLUE)), []),
        (move(13, 17), ["move-not-adjacent"]),
        (move(13, 13), ["move-not-adjacent"]),
        (move(13, 15, 1, (RED, BLUE)), ["too-many-cakes"]),
        (move(13, 15, 4), ["no-such-piece"]),
        (move(13, 15, 2, (RED, RED)), ["no-such-piece"]),
        (move(13, 14), ["no-such-room"]),
        (Activate(cell(19)), ["move-missing"]),
        (Recycle(NEW_TILE), ["move-missing", "activation-missing"]),
        (TakeBonus(), ["bonus-not-earned"]),
    ],
)
def test_the_first_action_of_a_turn(action, rules):
    assert broken(position({13: "RRRBrb"}), action) == rules


def test_an_illegal_action_is_refused_by_name():
    with pytest.raises(IllegalActionError, match="move-not-adjacent") as refusal:
        apply(position({13: "RB"}), move(13, 17))
    assert refusal.value.fouls[0].rooms == (cell(13), cell(17))


def test_a_move_carries_cakes_and_comes_once():
    game = apply(position({13: "RRBrb"}), move(13, 15, 2, (BLUE,)))
    assert holds(game, 13, "Br")
    assert holds(game, 15, "RRb")
    assert broken(game, move(15, 17)) == ["second-move"]
    assert broken(game, TakeBonus()) == ["bonus-not-earned"]


def test_moving_one_earns_a_subject_on_the_new_edge_or_a_card():
    game = apply(position({13: "RB"}), move(13, 15))
    assert legal_actions(game) == [TakeBonus(), *map(TakeBonus, game.new_edge)]
    assert apply(game, TakeBonus()).player(RED).cards == 1
    assert holds(apply(game, TakeBonus(cell(20))), 20, "R")
    assert broken(game, TakeBonus(cell(2))) == ["not-on-new-edge"]
    assert broken(game, Activate(cell(19))) == ["bonus-missing"]


def test_a_bonus_needs_a_subject_in_the_supply():
    game = apply(position({13: "R" * 8 + "B"}), move(13, 15))
    assert broken(game, TakeBonus(cell(0))) == ["supply-empty"]


def test_the_deck_holds_twenty_cards():
    game = apply(position({13: "RB"}, cards=20), move(13, 15))
    assert apply(game, TakeBonus()).player(RED).cards == 20


def test_house_options_for_the_move():
    assert not apply(position({13: "RB"}, lone_subject_bonus=False), move(13, 15)).bonus_due
    assert apply(position({13: "RRB"}, lone_subject_bonus=False), move(13, 15)).bonus_due
    assert broken(position({13: "RB"}, move_compulsory=False), Activate(cell(19))) == []
    assert {m.subjects for m in moves(position({13: "RRRB"}).but(house=SUMMARY_ONLY))} == {1, 3}
    assert broken(position({13: "RRRB"}, move_some=False), move(13, 15, 2)) == ["move-group-size"]


def test_a_player_who_cannot_move_goes_on_to_activate():
    game = position({0: "R", 24: "B"})
    game = game.but(lab=game.lab.without_room(cell(2)).without_room(cell(11)))
    assert {type(action) for action in legal_actions(game)} == {Activate}


def test_the_portals_join_their_rooms_while_both_are_in_the_lab():
    rooms = {0: "RB(", 19: ")"}
    assert broken(position(rooms), move(0, 19)) == []
    assert broken(position({0: "RB("}), move(0, 19)) == ["move-not-adjacent"]
    assert broken(position(rooms).but(house=SUMMARY_ONLY), move(0, 19)) == ["move-not-adjacent"]


def test_the_turret_destroys_subjects_that_arrive_and_spares_their_cakes():
    game = apply(position({13: "RRBr", 15: "T"}), move(13, 15, 1, (RED,)))
    assert holds(game, 15, "Tr")
    assert game.subject_supply(RED) == 7


def test_only_the_old_edge_is_activated():
    game = position({0: "RB"}).but(done=MOVED)
    assert legal_actions(game) == [Activate(cell(8)), Activate(cell(19)), Activate(cell(28))]
    assert broken(game, Activate(cell(17))) == ["not-on-old-edge"]
    assert broken(game, Pass()) == ["activation-missing"]


def test_the_majority_is_paid_whoever_is_on_turn():
    game = activated({19: "RBB"}, face=Rewards(subject=1, card=2, cake=1))
    assert game.player(BLUE).cards == 2
    assert game.owed == (Due(BLUE, Prize.SUBJECT), Due(BLUE, Prize.CAKE))
    assert broken(game, TakeReward(RED, Prize.CAKE, cell(0))) == ["reward-not-earned"]
    assert broken(game, TakeReward(BLUE, Prize.CAKE, cell(2))) == ["not-on-new-edge"]
    game = apply(game, TakeReward(BLUE, Prize.CAKE, cell(20)))
    assert holds(game, 20, "b")
    assert broken(game, Recycle(NEW_TILE)) == ["reward-missing"]
    assert broken(game.but(house=HouseRules(rewards_compulsory=False)), Recycle(NEW_TILE)) == []


@pytest.mark.parametrize("letters", ["", "RB", "R#"])
def test_a_tie_an_empty_room_and_the_cube_pay_nothing(letters):
    assert activated({19: letters}, face=Rewards(cake=1)).owed == ()


def test_house_options_for_the_cube():
    assert position({19: "R#"}).majority(cell(19)) is RED
    assert position({19: "R#"}, cube_room_has_majority=False).majority(cell(19)) is None
    assert activated({19: "R#"}, face=Rewards(cake=1), cube_blocks_rewards=False).owed


def test_rewards_last_as_far_as_the_supply():
    game = position({19: "R" * 7, 0: "Brrrr"}, face=Rewards(subject=2, cake=3)).with_player(Player(RED, burnt=2))
    assert [due.prize for due in game.payout(cell(19))] == ["subject", "cake", "cake"]


def test_a_turret_or_cube_reward_works_like_the_card():
    face, turret, cube = Rewards(turret=1, cube=1), (BLUE, Prize.TURRET), (BLUE, Prize.CUBE)
    game = activated({19: "B", 13: "T"}, face=face)
    assert game.token_placer is BLUE
    assert broken(game, TakeReward(*turret, cell(15))) == broken(game, TakeReward(*cube, cell(6))) == []
    assert broken(game, TakeReward(*turret, cell(20))) == ["card-not-adjacent"]
    game = activated({19: "B", 13: "T"}, face=face, token_rewards_like_cards=False, winner_places_tokens=False)
    assert game.token_placer is RED
    assert broken(game, TakeReward(*turret, cell(20))) == []
    assert broken(game, TakeReward(*cube, cell(6))) == ["not-on-new-edge"]


def test_a_face_that_is_not_known_causes_no_foul():
    game = activated({19: "B"}, face=None)
    assert broken(game, TakeReward(BLUE, Prize.CAKE, cell(0))) == broken(game, Recycle(NEW_TILE)) == []
    assert game.player(BLUE).maybe_cards


def test_recycling_returns_subjects_burns_cakes_and_passes_the_turn():
    game = apply(activated({19: "RBrrb#("}), Recycle(NEW_TILE, Rewards(cake=2)))
    assert cell(19) not in game.lab
    assert game.lab[NEW_TILE] == Room(rewards=Rewards(cake=2))
    assert (game.subject_supply(RED), game.player(RED).burnt, game.cake_supply(BLUE)) == (7, 2, 7)
    assert game.lab.find(Token.CUBE) is None
    assert (game.turn, game.phase) == (BLUE, Phase.CARDS)


def test_tokens_may_stay_on_the_recycled_tile():
    game = apply(activated({19: "#"}, recycled_tokens_leave=False), Recycle(NEW_TILE))
    assert game.lab[NEW_TILE].tokens == {Token.CUBE}


def test_the_tile_goes_beyond_any_row_touching_the_new_edge():
    game = activated({})
    assert [action.target for action in legal_actions(game)] == [Cell(0, -2), NEW_TILE, Cell(2, -2)]
    assert broken(game, Recycle(Cell(1, -3))) == broken(game, Recycle(Cell(0, 10))) == ["tile-misplaced"]


def test_a_gap_is_allowed_unless_the_house_forbids_it():
    game = activated({})
    game = game.but(lab=game.lab.with_rooms({NEW_TILE: room(""), Cell(1, -3): room("")}))
    assert broken(game, Recycle(Cell(0, -4))) == []
    assert broken(game.but(house=HouseRules(lab_may_split=False)), Recycle(Cell(0, -4))) == ["lab-split"]


def test_the_game_ends_at_once_when_a_player_has_no_subject():
    game = position({0: "Rr", 2: "B"}, cards=1)
    suicide = PlayRedirection(cell(0), RED)
    assert (suicide, (RED,)) in ending_actions(game)
    game = apply(game, suicide)
    assert (game.over, game.winners, legal_actions(game)) == (True, (RED,), [])
    assert broken(game, Activate(cell(19))) == ["game-over"]


def test_the_game_ends_when_all_cakes_of_one_player_are_burnt():
    game = apply(activated({19: "r", 2: "b"}).with_player(Player(RED, burnt=7)), Recycle(NEW_TILE))
    assert game.winners == (BLUE,)
    assert not game.but(house=SUMMARY_ONLY).over


@pytest.mark.parametrize(("one_action", "winner"), [(True, BLUE), (False, RED)])
def test_cakes_burn_before_the_ending_is_checked(one_action, winner):
    game = activated({0: "Bb", 19: "Rrr"}, recycle_before_ending=one_action)
    assert apply(game, Recycle(NEW_TILE)).winners == (winner,)


def test_a_tie_is_shared_unless_subjects_break_it():
    assert position({0: "Brb"}).winners == (RED, BLUE)
    assert position({0: "Brb"}, tie_to_most_subjects=True).winners == (BLUE,)
