"""What the adviser gives."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from cakeref.adviser.search import suggest
from cakeref.errors import ArgumentError
from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.rules import Action, Card, Game
from cakeref.rules.arguments import checked
from cakeref.rules.parts import CARDS_IN_BOX


@dataclass(frozen=True, slots=True)
class Advice:
    """One way to finish the turn."""

    actions: tuple[Action, ...]  # Applied in order, they pass the turn on or end the game.
    chance: float  # of winning, from 0 to 1. A win shared by two counts as a half.
    reason: str


def advise(
    game: Game, *, hand: Iterable[Card] = (), seconds: float = 1.0, playouts: int | None = None, seed: int | None = None
) -> list[Advice]:
    """Up to three ways for the player on turn to finish the turn, best first. There are none once the game is over.

    It plays only the cards in `hand`, and the portal gun. `playouts`, where given, replaces the time limit, and with a
    `seed` too the result is repeatable.
    """
    game, cards = checked("game", game, Game), checked("hand", hand, tuple[Card, ...])
    if len(cards) > CARDS_IN_BOX:
        raise ArgumentError.of("hand", f"at most {CARDS_IN_BOX} cards", len(cards))
    if playouts is None and not (isinstance(seconds, Real) and 0 <= seconds < math.inf):
        raise ArgumentError.of("seconds", "a number, 0 or more", seconds)
    if playouts is not None and (playouts := checked("playouts", playouts, int)) < 0:
        raise ArgumentError.of("playouts", "0 or more", playouts)
    found = suggest(game, cards, seconds, playouts, None if seed is None else checked("seed", seed, int))
    words = Wording.of_game(ENGLISH, game)
    return [Advice(one.actions, one.chance, words.reason(game.turn, one.reasons)) for one in found]
