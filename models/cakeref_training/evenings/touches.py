"""The smallest things that a hand does to the lab."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cakeref.reading import Piece
from cakeref.rules import Cell, Colour, Lab, Rewards, Room, Token


@dataclass(frozen=True)
class Touch:
    """One player's hand at one place: it takes pieces or puts them down, lifts the tile or lays it."""

    player: Colour
    cell: Cell
    taken: tuple[Piece, ...] = ()
    put: tuple[Piece, ...] = ()
    lifts_tile: bool = False
    lays_tile: Rewards | None = None
    pause: float = 0.0  # seconds for which the hand is then drawn back; 0 if it goes straight on
    character: str | None = None  # that of a card which is laid on the pile around this touch
    event: str | None = None  # the event's name in a film's answers

    def applied(self, lab: Lab) -> Lab:
        if self.lifts_tile:
            return lab.without_room(self.cell)
        if self.lays_tile:
            return lab.with_rooms({self.cell: Room(rewards=self.lays_tile)})
        pieces = Counter(pieces_in(lab[self.cell])) + Counter(self.put) - Counter(self.taken)
        return lab.with_rooms({self.cell: room_with(pieces.elements(), lab[self.cell].rewards)})


def pieces_in(room: Room) -> list[Piece]:
    return [
        *(Piece("subject", colour) for colour in room.subjects),
        *(Piece("cake", colour) for colour in room.cakes),
        *map(Piece, sorted(room.tokens)),
    ]


def room_with(pieces: Iterable[Piece], rewards: Rewards | None) -> Room:
    pieces = list(pieces)
    subjects, cakes = (Counter(p.colour for p in pieces if p.kind == kind and p.colour) for kind in ("subject", "cake"))
    return Room.of(subjects, cakes, (Token(piece.kind) for piece in pieces if piece.colour is None), rewards)


def touches_between(before: Lab, after: Lab, player: Colour) -> list[Touch]:
    """The touches that turn one lab into another with the same tiles. Pieces are all taken before any is put down."""
    changed = [cell for cell in sorted(before) if before[cell] != after[cell]]

    def surplus(one: Lab, other: Lab, cell: Cell) -> tuple[Piece, ...]:
        return tuple((Counter(pieces_in(one[cell])) - Counter(pieces_in(other[cell]))).elements())

    return [
        *(Touch(player, cell, taken=taken) for cell in changed if (taken := surplus(before, after, cell))),
        *(Touch(player, cell, put=put) for cell in changed if (put := surplus(after, before, cell))),
    ]
