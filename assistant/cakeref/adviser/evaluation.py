"""Each player's chance of winning from a position, by a small network that `python -m models adviser` fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import IO

import numpy as np

from cakeref.adviser.features import Features, Floats, encode
from cakeref.rules import Game
from cakeref.rules.generators import recyclings

BATCH = 256  # positions, which keeps the arrays small
Chances = Sequence[float]  # by seat. They add up to 1, so a win shared by two counts as a half.


@dataclass(frozen=True)
class Network:
    """Sees one player at a time: a layer on each room, the sum over the rooms, then layers down to one score."""

    weights: Sequence[Floats]  # for the rooms, for the player's part in them, then a matrix and a bias for each layer

    @classmethod
    def load(cls, file: IO[bytes]) -> "Network":
        with np.load(file) as stored:
            return cls(list(stored.values()))

    def layers(self, features: Features) -> list[Floats]:
        """The rooms' layer, then the input of each later layer, and last the chances."""
        for_rooms, for_player, *later = self.weights
        rooms = features.rooms @ for_rooms
        rooms += (features.players @ for_player)[:, :, None]
        np.maximum(rooms, 0, out=rooms)
        layers = [rooms, np.concatenate([np.einsum("gprf->gpf", rooms) / 4, features.players], axis=-1)]
        for matrix, bias in zip(later[:-1:2], later[1::2], strict=True):
            layers.append(np.maximum(layers[-1] @ matrix + bias, 0))
        scores = (layers[-1] @ later[-1]).astype(np.float64)  # so that nearly won positions still differ
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return [*layers, odds / odds.sum(axis=1, keepdims=True)]

    def chances(self, games: Sequence[Game]) -> list[Chances]:
        """For positions of one game, at any point in a turn."""
        games = list(map(as_evaluated, games))
        results = [result(game) if game.over and not game.owed else None for game in games]
        undecided = [game for game, known in zip(games, results, strict=True) if known is None]
        batches = (undecided[first : first + BATCH] for first in range(0, len(undecided), BATCH))
        estimates = (row for batch in batches for row in self.layers(encode(batch))[-1].tolist())
        return [known or next(estimates) for known in results]


@cache
def shipped_network() -> Network:
    with (files("cakeref_models") / "weights" / "adviser.npz").open("rb") as file:
        return Network.load(file)


def as_evaluated(game: Game) -> Game:
    """An activated room is as good as gone, so it is taken as recycled, with its rewards still owed."""
    if game.activated is None:
        return game
    if game.over:
        return game.but(owed=())
    for recycling in recyclings(game):
        return recycling.effect(game).but(owed=game.owed)
    return game


def result(game: Game) -> Chances:
    winners = game.leaders
    return [(colour in winners) / len(winners) for colour in game.colours]
