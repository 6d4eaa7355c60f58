"""Fits the adviser's evaluation to the games that it plays against itself, by TD(λ)."""

import multiprocessing
import os
import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import accumulate, pairwise, repeat
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cakeref.adviser.evaluation import Chances, Network, as_evaluated
from cakeref.adviser.features import Features, Floats, encode
from cakeref.adviser.hidden import Deal
from cakeref.adviser.planning import Line, play_turn, steps
from cakeref.rules import CardAction, Colour, Game, legal_actions

ROUNDS = 150
GAMES_A_ROUND = 200
ROUNDS_REMEMBERED = 4
PLAYERS = (2, 2, 2, 2, 3, 4)
MOST_TURNS, MOST_RANDOM_TURNS = 120, 40
LAMBDA = 0.6
DISCOUNT = 0.995  # a turn, toward even chances, so that a player who is ahead wants the game over
EXPLORED = 0.1  # the share of turns that begin with random actions
ROOM_UNITS, LATER_UNITS = 48, (64, 32)
BATCH = 256
FIRST_RATE, LAST_RATE = 2e-3, 1e-4


class Examples(NamedTuple):
    rooms: NDArray[np.float16]
    players: NDArray[np.float16]
    targets: NDArray[np.float16]


@dataclass
class Fit:
    """The weights, with what Adam remembers."""

    weights: list[Floats]
    means: list[Floats]
    squares: list[Floats]
    steps: int = 0
    rounds: int = 0

    @classmethod
    def new(cls, rng: np.random.Generator) -> "Fit":
        rooms, players = (part.shape[-1] for part in encode([Game.start(list(Colour))]))
        shapes: list[tuple[int, ...]] = [(rooms, ROOM_UNITS), (players, ROOM_UNITS)]
        for before, after in pairwise((ROOM_UNITS + players, *LATER_UNITS)):
            shapes += [(before, after), (after,)]
        weights = [rng.normal(0, shape[0] ** -0.5 if len(shape) > 1 else 0.01, shape) for shape in shapes]
        weights.append(rng.normal(0, 0.01, LATER_UNITS[-1]))
        first = [one.astype(np.float32) for one in weights]
        return cls(first, [0 * one for one in first], [0 * one for one in first])

    def learn(self, batch: Examples, rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        slopes = gradients(Network(self.weights), batch)
        for weight, mean, square, slope in zip(self.weights, self.means, self.squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            weight -= rate * (mean / (np.sqrt(square) + 1e-8) + 0.02 * weight)


def gradients(network: Network, batch: Examples) -> list[Floats]:
    """Of the mean cross-entropy, for each array of weights."""
    features = Features(batch.rooms.astype(np.float32), batch.players.astype(np.float32))
    rooms, *layers, chances = network.layers(features)
    error: NDArray[np.floating] = ((chances - batch.targets) / len(chances)).astype(np.float32)[..., None]
    slopes = [_outer(layers[-1], error)[:, 0]]
    error = error * network.weights[-1]
    for (before, after), matrix in reversed(list(zip(pairwise(layers), network.weights[2:-1:2], strict=True))):
        error = error * (after > 0)
        slopes[:0] = _outer(before, error), error.sum(axis=(0, 1))
        error = error @ matrix.T
    error = error[:, :, None, : rooms.shape[-1]] / 4 * (rooms > 0)
    return [_outer(features.rooms, error), _outer(features.players, error.sum(axis=2)), *slopes]


def _outer(inputs: Floats, errors: NDArray[np.floating]) -> Floats:
    return inputs.reshape(-1, inputs.shape[-1]).T @ errors.reshape(-1, errors.shape[-1])


def play(network: Network, seed: int) -> tuple[Examples, int]:
    """The positions of one game, each with the chances that it turned out to have, and the number of turns."""
    rng = Random(seed)
    deal = _opening(rng)
    turns: list[tuple[list[Game], Chances, bool]] = []
    before = deal.game
    while not deal.game.over and len(turns) < MOST_TURNS:
        line = Line(deal.game, deal.hands[deal.game.turn])
        for _ in range(rng.randint(1, 3) if rng.random() < EXPLORED else 0):
            step = rng.choice(steps(line))
            line = step if step.game.turn == line.game.turn and not step.game.over else line
        whole, deal = play_turn(Deal(line.game, {**deal.hands, line.game.turn: line.hand}), network, rng)
        # The first position is the one that the last turn was chosen by, before its tile was turned up.
        first = line.game if line.actions else before
        later = accumulate(whole.actions[:-1], lambda game, one: one.force(game), initial=line.game)
        turns.append(([first, *list(later)[1:]], whole.chances, bool(line.actions)))
        before = whole.game
    positions: list[Game] = []
    targets = []
    target, explored_next = np.array(turns[-1][1]), False
    for games, chances, explored in reversed(turns):
        target = np.array(chances) if explored_next else LAMBDA * target + (1 - LAMBDA) * np.array(chances)
        target, explored_next = DISCOUNT * target + (1 - DISCOUNT) / len(target), explored
        kept = [as_evaluated(game) for number, game in enumerate(games) if not number or rng.random() < 0.6]
        positions += kept
        targets += [target] * len(kept)
    return Examples(*(np.asarray(part, np.float16) for part in (*encode(positions), targets))), len(turns)


def _opening(rng: Random) -> Deal:
    """Good play ends a game early, so half begin after random turns. Those reach the crowded labs of long games."""
    deal = Deal(Game.start(list(Colour)[: rng.choice(PLAYERS)]), {}).filled(rng)
    for _ in range(rng.choice((0, rng.randint(1, MOST_RANDOM_TURNS)))):
        game = deal.game
        while game.turn == deal.game.turn and not game.over:
            actions = legal_actions(game)
            sparing_cards = [action for action in actions if not isinstance(action, CardAction)]
            game = rng.choice(actions if rng.random() < 0.3 else sparing_cards).force(game)
        if not game.over:
            deal = Deal(game, {}).filled(rng)
    return deal


def fit(checkpoint: Path, out: Path, rounds: int = ROUNDS, games: int = GAMES_A_ROUND) -> Iterator[str]:
    """Yields a line after each round, by when the weights are written. It goes on from the checkpoint."""
    rng = np.random.default_rng(0)
    state: Fit = pickle.loads(checkpoint.read_bytes()) if checkpoint.exists() else Fit.new(rng)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    remembered = deque[Sequence[Examples]](maxlen=ROUNDS_REMEMBERED)
    with ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("spawn")) as pool:
        while state.rounds < rounds:
            seeds = range(state.rounds * games, (state.rounds + 1) * games)
            played, lengths = zip(*pool.map(play, repeat(Network(state.weights)), seeds, chunksize=5), strict=True)
            remembered.append(played)
            for batch in _batches([game for one in remembered for game in one], rng):
                state.learn(batch, FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (state.rounds / rounds) ** 2)
            state.rounds += 1
            checkpoint.write_bytes(pickle.dumps(state))
            np.savez(out, *state.weights)
            yield f"round {state.rounds} of {rounds}: a game took {np.median(lengths):.0f} turns in the median"


def _batches(games: Sequence[Examples], rng: np.random.Generator) -> Iterator[Examples]:
    """In random order, each of one number of players."""
    batches = []
    for seats in {game.targets.shape[1] for game in games}:
        alike = Examples(*map(np.concatenate, zip(*(g for g in games if g.targets.shape[1] == seats), strict=True)))
        order = rng.permutation(len(alike.targets))
        batches += [(alike, rows) for rows in np.array_split(order, -(-len(order) // BATCH))]
    for number in rng.permutation(len(batches)):
        alike, rows = batches[number]
        yield Examples(*(part[rows] for part in alike))
