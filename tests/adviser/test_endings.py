import random
from dataclasses import replace

import pytest

from cakeref.adviser import endings as module
from cakeref.adviser.endings import endings
from cakeref.rules import (
    Card,
    Cell,
    Character,
    FirePortals,
    Game,
    HouseRules,
    Lab,
    Move,
    Phase,
    Player,
    Prize,
    Rewards,
    Room,
    TieGoesTo,
    Token,
    apply,
    legal_actions,
)
from tests.rules.positions import BLUE, RED, YELLOW, cell, position
from tests.rules.test_random_games import random_house

CHARACTERS = (
    Character("far", move_distance=2),
    Character("all", move_all=True),
    Character("safe", turret_harmless=True),
    Character("ties", tie_goes_to=TieGoesTo.ALL_TIED, rewards_added=(Prize.TURRET,)),
    Character("opera", win_with_cakes=2, win_with_subjects=4),
    Character("late cards", phase_order=(Phase.MOVE, Phase.CARDS, Phase.ACTIVATE, Phase.RECYCLE)),
    Character("late move", phase_order=(Phase.CARDS, Phase.ACTIVATE, Phase.RECYCLE, Phase.MOVE)),
)
FACES = (Rewards(), Rewards(card=1), Rewards(subject=1), Rewards(cake=1), Rewards(turret=1))


def play(game, way):
    for action in way.actions:
        game = apply(game, action)
    return game


def test_the_portal_gun_and_then_a_walk_into_the_turret():
    game = position({2: "RRr", 26: "T", 11: "B", 15: "B", 22: "B"}, cards=1)
    way = next(way for way in endings(game).ways if isinstance(way.actions[-1], Move))
    assert way.actions == (FirePortals(cell(2), cell(26)), Move(cell(2), cell(26), 2))
    assert (way.winners, way.cards, way.rivals) == ((RED,), (Card.PORTALS,), ())


def test_with_no_card_the_same_position_is_safe():
    found = endings(position({2: "RRr", 26: "T", 11: "B", 15: "B", 22: "B"}))
    assert found.complete and not found.ways


def test_a_way_needs_no_more_cards_than_it_must_and_other_winners_are_found_too():
    found = endings(position({6: "RR", 11: "BB", 15: "BB", 22: "BB"}, cards=1))
    assert {(way.winners, way.cards) for way in found.ways} == {((RED, BLUE), ()), ((RED,), (Card.CAKE,))}
    assert not found.ways[0].cards


def test_a_rivals_choice_is_named():
    game = position({0: "RR", 8: "B", 13: "B", 24: "B"}, face=Rewards(turret=1)).but(done=frozenset(list(Phase)[:2]))
    (way,) = endings(game).ways
    assert way.rivals == (BLUE,)


def test_no_assurance_rests_on_what_is_not_known():
    rooms = {0: "RR", 13: "RR", 24: "RR", 4: "RR", 8: "Bb", 20: "BB"}
    assert endings(position(rooms)).complete
    assert not endings(position(rooms, face=None)).complete
    assert not endings(position(rooms, character=Character("Greg", judged_by_players=True))).complete
    assert not endings(position(rooms).with_player(Player(BLUE, burnt_known=False))).complete
    opera = position(rooms | {15: "BB", 26: "BB"}, cards=1, use_characters=True)
    assert endings(opera).complete
    assert not endings(opera.but(house=replace(opera.house, characters=CHARACTERS))).complete


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(module, "MOST_POSITIONS", 3)
    assert not endings.__wrapped__(position({2: "RR", 26: "T", 11: "B", 15: "B"}, cards=1)).complete


def test_a_full_hand_is_searched_from_the_start_position():
    game = Game.start([RED, BLUE, YELLOW], [Rewards(card=1)] * 15).with_player(Player(RED, maybe_cards=20))
    found = endings(game)
    assert found.ways and all(play(game, way).winners == way.winners for way in found.ways)


def small_position(rng, most_cards=1, shapes=((0, 4, 0), (0, 5, 0), (2, 2, 0))):
    """A few rooms, somewhere in a turn. A shape gives the length of each row."""
    lengths = rng.choice(shapes)
    cells = [Cell(row, row % 2 + 2 * at) for row, length in enumerate(lengths) for at in range(length)]
    lab = Lab({at: Room(rewards=rng.choice(FACES)) for at in cells})
    for colour in (RED, BLUE):
        for at in rng.sample(cells, rng.randint(1, 3)):
            lab = lab.with_rooms({at: lab[at].plus((colour,) * rng.randint(1, 2), (colour,) * (rng.random() < 0.3))})
    empty = [at for at in cells if not lab[at].subjects]
    if empty and rng.random() < 0.6:
        lab = lab.with_token(Token.TURRET, rng.choice(empty))
    if rng.random() < 0.3:
        lab = FirePortals(*rng.sample(cells, 2)).act(Game.of(lab)).lab
    house = replace(random_house(rng), cards_earn_bonus=False) if rng.random() < 0.3 else HouseRules()
    players = [Player(c, burnt=(8 - lab.cakes(c)) * (lab.cakes(c) > 0 and rng.random() < 0.2)) for c in (RED, BLUE)]
    players[0] = players[0]._replace(cards=rng.randint(0, most_cards))
    game = Game(lab, tuple(players), RED, house, rng.choice(CHARACTERS) if rng.random() < 0.3 else None)
    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        if actions := legal_actions(game):
            game = apply(game, rng.choice(actions))
    return game


def brute_force(start):
    """The fewest cards with which each set of winners can come about."""
    fewest, seen, layer, cards = {}, set(), [start], 0
    while layer:
        following = []
        for game in layer:
            if game in seen:
                continue
            seen.add(game)
            if game.over:
                fewest.setdefault(game.winners, cards)
            elif game.turn == start.turn:
                for action in legal_actions(game):
                    spends = action.phase is Phase.CARDS and action.spends_card(game)
                    (following if spends else layer).append(action.force(game))
        layer, cards = following, cards + 1
    return fewest


def check_against_brute_force(game):
    found = endings.__wrapped__(game)
    assert found.complete
    assert all(play(game, way).winners == way.winners for way in found.ways)
    wins = any(way.winners == (game.turn,) and not way.rivals for way in found.ways)
    assert bool(module.winning_ways(game, list(Card), 10**6)) == wins
    assert {way.winners: len(way.cards) for way in reversed(found.ways)} == ({} if game.over else brute_force(game))


@pytest.mark.parametrize("seed", range(24))
def test_it_agrees_with_brute_force(seed, monkeypatch):
    for limit in ("MOST_POSITIONS", "POSITIONS_AFTER_FIRST_WAY"):
        monkeypatch.setattr(module, limit, 10**6)
    check_against_brute_force(small_position(random.Random(seed)))
