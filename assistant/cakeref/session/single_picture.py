"""What one picture can tell by itself, with no turn before it."""

from dataclasses import dataclass
from typing import Self

from cakeref.reading import Reading
from cakeref.referee import lab_of
from cakeref.rules import Cell, Game, HouseRules
from cakeref.rules.parts import ROOMS_IN_LAB


@dataclass(frozen=True, slots=True)
class PicturedGame:
    game: Game
    unsure: frozenset[Cell]
    covered: frozenset[Cell]

    @classmethod
    def of(cls, reading: Reading, house: HouseRules | None = None) -> Self:
        unsure = frozenset(room.cell for room in reading.rooms if room.covered or not room.sure)
        covered = frozenset(room.cell for room in reading.rooms if room.covered)
        return cls(Game.of(lab_of(reading.rooms), house=house), unsure, covered)

    @property
    def over(self) -> bool:
        """Whether a colour has cakes but no subject, or only one colour is left.

        A lab with no pieces is not yet set up, and one with rooms missing or covered may hold subjects that are not
        seen. Where no room is sure, as in a picture with no colour, the players' colours are not known either.
        """
        lab = self.game.lab
        seen = len(lab) >= ROOMS_IN_LAB and not self.covered and self.unsure != lab.shape
        return seen and bool(lab.colours) and (self.game.over or len(lab.colours) == 1)
