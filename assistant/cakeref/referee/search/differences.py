"""The difference between a story's lab and the reading, sorted for those who look for its cause."""

from collections import defaultdict
from collections.abc import Iterator

from cakeref.referee.model.evidence import CAKE, FACE, ROOM, SUBJECT, Difference, Evidence, PieceAt
from cakeref.rules import Cell, Colour, Game, Token
from cakeref.rules.play import loads

Counts = dict[Cell, int]
_NONE: Counts = {}


class Differences:
    def __init__(self, game: Game, evidence: Evidence, difference: Difference) -> None:
        self.game, self.evidence, self.difference = game, evidence, difference
        self.new_edge = game.new_edge
        self._gone: dict[tuple[str, Colour | None], Counts] = defaultdict(dict)
        self._come: dict[tuple[str, Colour | None], Counts] = defaultdict(dict)
        self.arrivals: list[PieceAt] = []  # pieces that the reading adds to the lab's rooms
        self.departures: list[PieceAt] = []
        for spot, count in difference.items():
            cell, kind, colour = spot
            if count < 0:
                self._gone[kind, colour][cell] = -count
            elif kind == ROOM or cell in game.lab:
                self._come[kind, colour][cell] = count
            else:
                continue
            if kind not in (ROOM, FACE, Token.GLADOS):
                (self.arrivals if count > 0 else self.departures).append(spot)
        self.lifted = (*self.gone(ROOM), *self.come(FACE))
        self.laid = (*self.come(ROOM), *self.come(FACE))
        turrets = (game.lab.find(Token.TURRET), evidence.lab.find(Token.TURRET))
        self.turrets = tuple(dict.fromkeys(cell for cell in turrets if cell is not None and cell in game.lab))
        self.blind = tuple(cell for cell in evidence.blind if cell in game.lab)

    def gone(self, kind: str, colour: Colour | None = None) -> Counts:
        return self._gone.get((kind, colour), _NONE)

    def come(self, kind: str, colour: Colour | None = None) -> Counts:
        return self._come.get((kind, colour), _NONE)

    def hinted(self, kind: str, colour: Colour | None = None) -> list[Cell]:
        """Rooms where such a piece may have arrived unseen."""
        hints = (s.cell for s in self.evidence.hints if s[1:] == (kind, colour) and s not in self.difference)
        return [cell for cell in hints if cell in self.game.lab] + list(self.blind)

    def sinks(self, colour: Colour) -> list[Cell]:
        """Rooms that a subject can enter without being seen there."""
        return list(dict.fromkeys((*self.lifted, *self.turrets, *self.hinted(SUBJECT, colour))))

    def departed(self, colour: Colour) -> list[Cell]:
        """Rooms that subjects of this colour have left, or may have left before the tile was lifted."""
        unseen = (cell for cell in (*self.lifted, *self.blind) if colour in self.game.lab[cell].subjects)
        return list(dict.fromkeys((*self.gone(SUBJECT, colour), *unseen)))

    def cargoes(self, source: Cell, target: Cell, speculate: bool) -> Iterator[tuple[Colour, ...]]:
        """The sets of cakes that may have gone this way, the largest first."""
        room = self.game.lab[source]
        if not room.cakes:
            yield ()
            return
        cakes: list[Colour] = []
        for colour, present in room.cake_counts.items():
            left, came = self.gone(CAKE, colour).get(source, 0), self.come(CAKE, colour).get(target, 0)
            if came and (speculate or source in self.lifted or source in self.new_edge):
                left = present
            if left and (speculate or target in self.lifted or target in self.hinted(CAKE, colour)):
                came = present
            cakes += [colour] * min(left, came)
        yield from reversed(loads(tuple(cakes), len(cakes)))
