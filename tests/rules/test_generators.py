"""The generators and the fouls state each rule twice. Here every action that can be written down is put to both."""

import random
from itertools import combinations_with_replacement, product

import pytest

from cakeref import rules
from cakeref.rules import BonusFor, Card, Cell, Character, Colour, Game, Phase, Prize, TieGoesTo, Token
from tests.rules.test_random_games import random_face, random_house


def random_character(rng):
    order = rng.sample(list(Phase), 4)
    first, second = sorted(map(order.index, (Phase.ACTIVATE, Phase.RECYCLE)))
    order[first], order[second] = Phase.ACTIVATE, Phase.RECYCLE
    changes = {
        "move_all": True,
        "fewest_movers": 2,
        "most_movers": rng.choice((2, 3)),
        "move_distance": 2,
        "cakes_per_subject": rng.choice((0, 2)),
        "bonus_for": rng.choice(list(BonusFor)),
        "tie_goes_to": rng.choice(list(TieGoesTo)),
        "rewards_added": tuple(rng.choices(list(Prize), k=2)),
        "rewards_withheld": (rng.choice(list(Prize)),),
        "cake_reward_needs": 2,
        "turret_harmless": True,
        "cube_harmless": True,
        "phase_order": tuple(order),
        "win_with_cakes": 6,
        "win_with_subjects": 8,
    }
    return Character("random", **{name: value for name, value in changes.items() if rng.random() < 0.25})


def random_game(rng):
    """With cakes about, cards in some hands, and some faces not known."""
    faces = [None if rng.random() < 0.2 else random_face(rng) for _ in range(15)]
    game = Game.start(rng.sample(list(Colour), rng.randint(2, 4)), faces, random_house(rng))
    for cell in rng.choices(sorted(game.lab), k=10):
        subjects, cakes = ((rng.choice(game.colours),) * rng.randint(0, 1) for _ in range(2))
        game = game.but(lab=game.lab.with_rooms({cell: game.lab[cell].plus(subjects, cakes)}))
    return game.but(
        players=tuple(one._replace(cards=rng.randint(0, 3), burnt=rng.randint(0, 5)) for one in game.players)
    )


def loads(room):
    """Every choice of the room's cakes, and one that is not there."""
    counts = room.cake_counts
    chosen = product(*(range(count + 1) for count in counts.values()))
    whole = [tuple(c for c, n in zip(counts, numbers, strict=True) for _ in range(n)) for numbers in chosen]
    return [*whole, (*room.cakes, Colour.RED)]


def conceivable_funnels(game):
    for row in range(3):
        cells = [cell for cell in sorted(game.lab) if cell.row == row and game.turn in game.lab[cell].subjects]
        most = sum(game.lab[cell].subjects.count(game.turn) for cell in cells)
        for sources in (one for size in range(most + 1) for one in combinations_with_replacement(cells, size)):
            for carried in product(*([[(cell, c) for c in load] for load in loads(game.lab[cell])] for cell in cells)):
                yield rules.PlayFunnel(sources, tuple(cake for load in carried for cake in load))


def conceivable(game):
    cells, colours = sorted(game.lab), game.colours
    for cell, kind in product(
        cells, (rules.PlayTurret, rules.PlayCake, rules.PlayCube, rules.TakeBonus, rules.Activate)
    ):
        yield kind(cell)
    for cell in cells:
        yield from (rules.PlayIncinerator(cell, colour) for colour in colours)
        yield from (rules.PlayRedirection(cell, victim) for victim in (*colours, *Token))
        yield from (rules.TakeReward(*due, cell) for due in product(colours, Prize))
        yield from (rules.FirePortals(cell, other) for other in cells)
        room = game.lab[cell]
        for target, load in product(cells, loads(room)) if room.subjects else product(cells[:2], [()]):
            yield rules.PlayGel(cell, target, load)
            yield from (rules.PlayPlate(cell, target, colour, load) for colour in colours)
            yield from (rules.Move(cell, target, size, load) for size in range(room.subjects.count(game.turn) + 2))
    yield from (rules.TakeBonus(), *conceivable_funnels(game))
    if game.activated is not None:  # Without a room it does nothing, and is not listed.
        xs = [cell.x for cell in cells]
        yield from (rules.Recycle(Cell(row, x)) for row in range(3) for x in range(min(xs) - 3, max(xs) + 4))
    if Phase.RECYCLE in game.done:
        yield rules.Pass()


@pytest.mark.parametrize("seed", range(30))
def test_the_list_is_exactly_the_actions_with_no_foul(seed):
    rng = random.Random(seed)
    game = random_game(rng)
    for _ in range(16):
        if game.character is None and rng.random() < 0.4:
            game = game.but(character=random_character(rng))
        listed, candidates = rules.legal_actions(game), list(conceivable(game))
        assert len(listed) == len(set(listed))
        assert set(listed) == {action for action in candidates if not action.fouls(game)}
        assert set(listed) == {action for phase in Phase for action in rules.legal_actions(game, phase)}
        for card in Card:
            assert rules.card_actions(game, card) == [action for action in listed if action.kind == card]
        if not listed:
            break
        # Now and then a foul is let stand, which leads to positions that legal play never reaches.
        unpaid = [one for one in candidates if isinstance(one, rules.Activate | rules.TakeBonus)]
        actions = unpaid if rng.random() < 0.05 else listed
        kind = rng.choice(sorted({action.kind for action in actions}))
        game = rng.choice([action for action in actions if action.kind == kind]).force(game)


def test_a_changed_lab_counts_as_a_new_one_does():
    rng = random.Random(0)
    game = random_game(rng)
    while actions := rules.legal_actions(game):
        game = rules.apply(game, rng.choice(actions))
        lab, new = game.lab, rules.Lab(game.lab.items())
        assert (lab.shape, lab.occupied, [*map(lab.find, Token)]) == (new.shape, new.occupied, [*map(new.find, Token)])
        assert [(lab.subjects(c), lab.cakes(c)) for c in Colour] == [(new.subjects(c), new.cakes(c)) for c in Colour]


def test_a_copy_of_a_game_refuses_a_field_that_it_lacks():
    with pytest.raises(TypeError, match="trun"):
        Game.start(list(Colour)).but(trun=Colour.RED)
