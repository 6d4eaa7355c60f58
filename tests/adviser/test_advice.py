"""Searches here are limited by playouts, so that no result depends on the machine's speed."""

import random
from functools import reduce

import pytest

import cakeref
from benchmarks.opponents import greedy_player, play, random_player
from cakeref import CakerefError, advise
from cakeref.rules import (
    Activate,
    Card,
    CardAction,
    Character,
    Colour,
    FirePortals,
    Game,
    Lab,
    Phase,
    Prize,
    Recycle,
    Rewards,
    TakeReward,
    apply,
    legal_actions,
)
from tests.rules.positions import BLUE, RED, cell, position, room
from tests.rules.test_generators import random_character, random_game

AFTER_THE_MOVE = frozenset({Phase.CARDS, Phase.MOVE})


def advised(game, hand=(), playouts=6):
    return advise(game, hand=hand, playouts=playouts, seed=0)


def after(game, advice):
    return reduce(apply, advice.actions, game)


def turn_ends(game):
    """Every way in which the turn can end, by brute force."""
    ends, seen, games = [], set(), [game]
    for one in games:
        for then in (action.force(one) for action in legal_actions(one)):
            if then not in seen:
                seen.add(then)
                (ends if then.over or then.turn != game.turn else games).append(then)
    return ends


def can_win(game):
    return not game.over and any(end.winners == (game.turn,) for end in turn_ends(game))


@pytest.mark.parametrize("seed", range(40))
def test_advice_is_legal_under_any_rules_and_at_any_point_of_a_turn(seed):
    rng = random.Random(seed)
    game = random_game(rng)
    for _ in range(rng.randint(0, 25)):
        then = apply(game, rng.choice(legal_actions(game)))
        game = game if then.over else then
    game = game.but(character=random_character(rng)) if seed % 2 else game
    hand = rng.choices(list(Card), k=rng.randint(0, 3))
    found = advised(game, hand, playouts=3)
    assert (1 <= len(found) <= 3) != game.over
    assert [one.chance for one in found] == sorted((one.chance for one in found), reverse=True)
    for advice in found:
        steps = [reduce(apply, advice.actions[:count], game) for count in range(len(advice.actions) + 1)]
        assert [one.over or one.turn != game.turn for one in steps] == [False] * len(advice.actions) + [True]
        played = [one.kind for one in advice.actions if isinstance(one, CardAction) and one.kind != Card.PORTALS]
        assert all(played.count(card) <= hand.count(card) for card in played)
        assert all(one.face is None for one in advice.actions if isinstance(one, Recycle))
        assert 0 <= advice.chance <= 1 and advice.reason[0].isupper() and advice.reason.count(".") == 1


def test_a_seed_and_a_count_of_playouts_give_the_same_advice():
    game = random_game(random.Random(1))
    first, again, other = (advise(game, hand=["gel"], playouts=9, seed=seed, seconds=0) for seed in (5, 5, 6))
    assert first == again != other
    assert len(first) == 3 and all(isinstance(one, cakeref.Advice) for one in first)


def test_with_no_time_at_all_there_is_still_advice():
    game = Game.start([RED, BLUE])
    assert after(game, advise(game, seconds=0)[0]).turn is BLUE


def test_it_sees_a_win_by_the_recycling():
    game = position({6: "RR", 0: "r", 11: "BB", 22: "BB"})
    best = advised(game)[0]
    assert (after(game, best).winners, best.chance, best.reason) == ((RED,), 1, "Ends the game, and you win.")


def test_it_sees_a_win_that_needs_two_cards_only_if_they_are_named():
    game = position({2: "RR", 4: "T", 11: "BB", 22: "BB", 24: "b"}, cards=2)
    best = advised(game, [Card.CAKE, Card.INCINERATOR])[0]
    assert after(game, best).winners == (RED,)
    assert [one.kind for one in best.actions] == [Card.INCINERATOR, Card.CAKE, "move"]
    assert not any(after(game, one).winners == (RED,) for one in advised(game))


def test_with_no_card_named_it_may_still_fire_the_portal_gun():
    game = position({2: "RRr", 26: "T", 11: "B", 15: "B", 22: "B"}, cards=1)
    best = advised(game)[0]
    assert isinstance(best.actions[0], FirePortals) and after(game, best).winners == (RED,)


def test_a_picture_proves_no_card():
    game = Game.of(position({2: "RRr", 26: "T", 11: "B", 15: "B", 22: "B"}).lab, RED)
    assert not any(isinstance(action, CardAction) for one in advised(game) for action in one.actions)
    assert advised(game, [Card.CUBE])[0].chance == 1


def test_it_sees_a_characters_win_and_plays_right_to_left():
    opera = Character("Opera", win_with_cakes=2)
    game = position({2: "RR", 8: "Rr", 17: "BB"}, face=Rewards(cake=1), character=opera, right_to_left=True)
    assert after(game, advised(game)[0]).winners == (RED,)


@pytest.mark.parametrize("seed", range(12))
def test_it_hands_over_no_win_that_it_could_prevent(seed):
    """Blue leads, and needs only to walk out of the lab."""
    rng = random.Random(seed)
    while True:
        blue, near = rng.choices((6, 17, 26), k=2)
        cake, red = rng.sample((4, 15, 24), 2)
        rooms = {blue: "BB", cake: "b", red: "R"}
        game = position(rooms | {near: rooms.get(near, "") + "RR"})
        ends = turn_ends(game)[::5]
        if can_win(game.begin_turn(BLUE)) and any(not (end.over or can_win(end)) for end in ends[:30]):
            break
    best = advised(game)[0]
    assert best.chance > 0 and not can_win(after(game, best))


def test_a_loss_that_cannot_be_prevented_is_called_one():
    game = position({17: "BB", 0: "b", 20: "RR", 11: "RR"}).but(done=AFTER_THE_MOVE)
    assert {(one.chance, one.reason) for one in advised(game)} == {(0, "Lets Blue win in the next turn.")}


def test_a_rival_places_the_turret_as_suits_the_rival():
    game = position({0: "RR", 8: "B", 13: "BBb"}, face=Rewards(turret=1)).but(done=AFTER_THE_MOVE)
    (advice,) = advised(apply(game, Activate(cell(8))))
    assert advice.actions == (TakeReward(BLUE, Prize.TURRET, cell(0)),) and advice.chance == 0
    game = game.but(lab=game.lab.with_rooms({cell(13): room("BBr")}))
    game = apply(game, Activate(cell(8)))
    assert not after(game, advised(game)[0]).over


def test_it_claims_no_rewards_of_a_face_that_is_not_known():
    game = position({8: "RR", 0: "r", 11: "BB", 22: "BB"}, face=None).but(done=AFTER_THE_MOVE)
    (ending,) = [one for one in advised(game, playouts=30) if Activate(cell(8)) in one.actions]
    assert [action.kind for action in ending.actions] == ["activate", "recycle"]
    assert ending.chance < 1 and ending.reason.startswith("May end the game")


def test_the_reason_tells_what_the_turn_does():
    game = position({8: "bb", 2: "RR", 13: "RRr", 11: "BB", 22: "BB"}).but(done=AFTER_THE_MOVE)
    assert advised(game)[0].reason == "Burns 2 of Blue's cakes."


@pytest.mark.parametrize("opponent", [random_player, greedy_player])
def test_the_shipped_evaluation_beats_simple_players(opponent):
    def adviser(game, hand, rng):
        return advised(game, hand, playouts=0)[0].actions

    wins = [
        play([adviser, opponent][:: -1 if seed % 2 else 1], seed).winners == ((RED, BLUE)[seed % 2],)
        for seed in range(12)
    ]
    assert sum(wins) >= 9


def test_a_finished_game_has_no_advice():
    assert advise(position({0: "RR"})) == []


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"hand": "gel"}, "hand must be a list"),
        ({"hand": ["jelly"]}, "one of turret, cake"),
        ({"hand": ["gel"] * 21}, "at most 20"),
        ({"seconds": float("inf")}, "seconds must be"),
        ({"seconds": "1"}, "seconds must be"),
        ({"playouts": -1}, "playouts must be"),
        ({"seed": "x"}, "seed must be"),
    ],
)
def test_a_wrong_argument_is_named(given, cause):
    with pytest.raises(CakerefError, match=cause):
        advise(Game.start(list(Colour)), **given)


def test_one_colour_alone_is_no_game():
    with pytest.raises(CakerefError, match="Only one colour"):
        advise(Game.of(Lab({cell(0): room("R")})))
