"""Actions that are played on the screen alone: a trial, or a past turn that is being entered."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

from cakeref.referee import Turn, Verdict
from cakeref.rules import Action, Colour, Game


@dataclass(frozen=True, kw_only=True)
class Draft:
    start: Game
    steps: tuple[Action | Colour, ...] = ()  # A colour begins a turn of that player, whoever was on turn.

    @cached_property
    def game(self) -> Game:
        return reduce(_after, self.steps, self.start)

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(step for step in self.steps if isinstance(step, Action))

    def then(self, *steps: Action | Colour) -> Self:
        return replace(self, steps=(*self.steps, *steps))

    def taken_back(self) -> Self:
        """As it was just before its last action."""
        last = max((at for at, step in enumerate(self.steps) if isinstance(step, Action)), default=0)
        return replace(self, steps=self.steps[:last])

    def played_by(self, colour: Colour) -> Self:
        return self.then(colour)


def _after(game: Game, step: Action | Colour) -> Game:
    return step.force(game) if isinstance(step, Action) else game.begin_turn(step)


@dataclass(frozen=True, kw_only=True)
class Trial(Draft):
    """What would happen if. It never reaches the record."""


@dataclass(frozen=True, kw_only=True)
class TurnDraft(Draft):
    """A past turn that the players are entering action by action."""

    turn: Turn

    @classmethod
    def begin(cls, verdict: Verdict, number: int) -> "TurnDraft":
        """Of several guessed turns in a row, only the first starts from a table that is known."""
        turns = verdict.turns
        while number > 1 and turns[number - 1].guessed and turns[number - 2].guessed:
            number -= 1
        return cls(turn=turns[number - 1], start=verdict.game_before(turns[number - 1]))

    @property
    def finished(self) -> bool:
        return self.game.turn != self.start.turn or self.game.over

    def played_by(self, colour: Colour) -> Self:
        """It is one turn, so it begins again."""
        return replace(self, start=self.start.begin_turn(colour), steps=())
