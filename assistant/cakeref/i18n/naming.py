"""The names of one game's players and rooms."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from cakeref.i18n.names import capital, colour_name, listed
from cakeref.i18n.translator import Translator
from cakeref.message import shortened
from cakeref.player_names import LONGEST_NAME
from cakeref.referee import Verdict
from cakeref.rules import Cell, Colour, Game


@dataclass(frozen=True)
class Naming:
    tr: Translator
    names: Mapping[Colour, str] = field(default_factory=dict)
    oldest: int = 9  # how far toward the old edge the furthest room ever lay
    forward: int = 1
    verdict: Verdict = field(default_factory=Verdict, repr=False)  # where the facts behind a turn or a ruling are found

    @classmethod
    def of(cls, tr: Translator, verdict: Verdict, names: Mapping[Colour, str] | None = None) -> Self:
        games = [game for game in (verdict.start, *(turn.game for turn in verdict.turns), verdict.game) if game]
        forward = games[-1].forward if games else 1
        oldest = max((cell.x * forward for game in games for cell in game.lab), default=9)
        return cls(tr, names or {}, oldest, forward, verdict)

    @classmethod
    def of_game(cls, tr: Translator, game: Game, names: Mapping[Colour, str] | None = None) -> Self:
        return cls.of(tr, Verdict(game=game), names)

    def room(self, cell: Cell) -> str:
        """Rows are A to C. Numbers start at the first old edge, so a room keeps its name while the lab crawls."""
        return f"{chr(ord('A') + cell.row % 26)}{(self.oldest - cell.x * self.forward) // 2 + 1}"

    def rooms(self, cells: Iterable[Cell]) -> str:
        return listed(self.tr, (self.room(cell) for cell in dict.fromkeys(cells)))

    def player(self, colour: Colour) -> str:
        return shortened(self.names.get(colour, ""), LONGEST_NAME) or colour_name(self.tr, colour)

    def players(self, colours: Iterable[Colour]) -> str:
        return listed(self.tr, map(self.player, colours))

    def sentence(self, clause: str) -> str:
        """With a full stop and a capital, unless it begins with a name, which stays as it was typed."""
        named = any(clause.startswith((f"{name} ", f"{name},", f"{name}'")) for name in map(self.player, self.names))
        return (clause if named else capital(clause)) + "."
