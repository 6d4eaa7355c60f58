from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from cakeref.referee import reading_of
from cakeref.rules import Activate, Cell, Colour, Game, HouseRules, Move, Recycle, Rewards
from cakeref.session.tile_order import wrong_order


def labs(turns, right_to_left=False):
    random = Random(1)

    def face():
        return Rewards(random.randrange(3), random.randrange(2), random.randrange(2))

    game = Game.start([Colour.RED, Colour.BLUE], [face() for _ in range(15)], HouseRules(right_to_left))
    yield game.lab.normalised()
    start = game.new_edge[1]
    game = Move(start, Cell(1, start.x + 2 * game.forward)).effect(game)
    for turn in range(turns):
        room = game.old_edge[turn % 3]
        place = next(place for place in game.places(room) if place.row == room.row)
        game = Recycle(place, face()).effect(Activate(room).effect(game))
        yield game.lab.normalised()


def warning(labs, order):
    starts = {Path(f"{turn}.jpg"): float(time) for time, turn in enumerate(order)}
    return wrong_order(starts, [reading_of(labs[turn], time) for time, turn in enumerate(order)])


@pytest.mark.parametrize("right_to_left", [False, True])
def test_only_the_right_order_passes(right_to_left):
    game = list(labs(4, right_to_left))
    assert [order for order in permutations(range(5)) if not warning(game, order)] == [(0, 1, 2, 3, 4)]


def test_a_long_game_with_missing_photographs_passes():
    assert warning(list(labs(60)), [turn for turn in range(61) if turn % 7 != 3]) is None


def test_the_warning_names_the_files():
    assert "9.jpg was taken before 10.jpg" in warning(list(labs(24)), [*range(10, 25), *range(10)])
