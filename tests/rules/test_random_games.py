"""Seeded random games under random house rules, checked by a count that is kept apart from the engine's."""

import random
from collections import Counter
from dataclasses import fields

import pytest

from cakeref.rules import (
    Colour,
    Game,
    HouseRules,
    PlayCake,
    PlayIncinerator,
    Prize,
    Recycle,
    Rewards,
    TakeReward,
    Token,
    apply,
    legal_actions,
)


def random_face(rng):
    return Rewards(*Counter(dict.fromkeys(range(5), 0) | Counter(rng.choices(range(5), (4, 2, 4, 1, 1), k=2))).values())


def random_house(rng):
    switches = [field for field in fields(HouseRules) if isinstance(field.default, bool)]
    return HouseRules(**{field.name: not field.default for field in switches if rng.random() < 0.2})


@pytest.mark.parametrize("seed", range(40))
def test_no_piece_is_made_or_lost(seed):
    rng = random.Random(seed)
    colours = rng.sample(list(Colour), rng.randint(2, 4))
    game = Game.start(colours, [random_face(rng) for _ in range(15)], random_house(rng) if seed % 2 else None)
    baked, burnt = Counter(), Counter()
    for _ in range(90):
        actions = legal_actions(game)
        assert bool(actions) != game.over
        if game.over:
            break
        kind = rng.choice(sorted({action.kind for action in actions}))
        action = rng.choice([action for action in actions if action.kind == kind])
        before, game = game, apply(game, action)
        match action:
            case PlayCake():
                baked[before.turn] += 1
            case TakeReward(prize=Prize.CAKE):
                baked[action.colour] += 1
            case PlayIncinerator():
                burnt[action.colour] += 1
            case Recycle() if game.activated is None:
                burnt.update(before.lab[before.activated].cakes)
                game = game.but(
                    lab=game.lab.with_rooms({action.target: game.lab[action.target]._replace(rewards=random_face(rng))})
                )
        check(game, baked, burnt)
        if game.turn != before.turn:
            assert game.turn == colours[(colours.index(before.turn) + 1) % len(colours)]


def check(game, baked, burnt):
    rooms = list(game.lab.values())
    subjects = Counter(colour for room in rooms for colour in room.subjects)
    cakes = Counter(colour for room in rooms for colour in room.cakes)
    assert len(rooms) == 15
    assert len({(cell.row + cell.x) % 2 for cell in game.lab}) == 1
    assert all(count == 1 for count in Counter(token for room in rooms for token in room.tokens).values())
    assert not any(room.subjects for room in rooms if Token.TURRET in room.tokens)
    assert sum(player.cards for player in game.players) <= 20
    for player in game.players:
        colour = player.colour
        assert subjects[colour] + game.subject_supply(colour) == 8
        assert (cakes[colour], player.burnt, game.cake_supply(colour)) == (
            baked[colour] - burnt[colour],
            burnt[colour],
            8 - baked[colour],
        )
    wiped_out = any(not subjects[colour] for colour in game.colours)
    assert game.over == (wiped_out or (game.house.burnt_cakes_end_game and 8 in burnt.values()))
    assert all(cakes[winner] == max(cakes.values(), default=0) for winner in game.winners)
