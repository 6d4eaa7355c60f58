"""Counts the pieces in a lab, and converts between the camera's readings and the rules' labs."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from cakeref.reading import Reading, RoomReading
from cakeref.rules import Cell, Colour, Lab, Room, Token

SUBJECT, CAKE, TILE = "subject", "cake", "tile"
PieceKind = tuple[str, Colour | None]  # a subject or a cake and its colour, a token, or the tile itself
Counts = dict[PieceKind, int]
THE_TILE: PieceKind = (TILE, None)


class PieceAt(NamedTuple):
    """A kind of piece in one room."""

    cell: Cell
    kind: str
    colour: Colour | None = None


def lab_of(rooms: Iterable[RoomReading]) -> Lab:
    """The lab that these rooms most likely show."""
    return Lab({room.cell: Room.of(room.subjects, room.cakes, room.tokens, room.rewards) for room in rooms})


def reading_of(lab: Lab, time: float = 0.0) -> Reading:
    """What a perfect camera would read."""
    rooms = sorted(lab.items())
    return Reading(tuple(RoomReading(c, r.subject_counts, r.cake_counts, r.tokens, r.rewards) for c, r in rooms), time)


@lru_cache(maxsize=4096)
def counts_in(room: Room | None) -> Counts:
    """How many of each kind a room holds. None stands for a cell with no tile."""
    if room is None:
        return {}
    tokens = ((token, None) for token in sorted(room.tokens))
    return dict(Counter([THE_TILE, *((SUBJECT, c) for c in room.subjects), *((CAKE, c) for c in room.cakes), *tokens]))


def count_of(lab: Lab, piece: PieceAt) -> int:
    return counts_in(lab.get(piece.cell)).get(piece[1:], 0)


def changes(before: Lab, after: Lab) -> dict[PieceAt, int]:
    """The change in each count that differs between two labs."""
    found: dict[PieceAt, int] = {}
    for cell in sorted({cell for cell, _ in before.items() ^ after.items()}):
        old, new = counts_in(before.get(cell)), counts_in(after.get(cell))
        found |= {PieceAt(cell, *k): n for k in old | new if (n := new.get(k, 0) - old.get(k, 0))}
    return found


def with_piece(lab: Lab, piece: PieceAt, delta: int) -> Lab:
    """The lab with `delta` of this piece added, or removed if that is negative."""
    cell, kind, colour = piece
    if kind == TILE:
        return lab.with_rooms({cell: Room()}) if delta > 0 else lab.without_room(cell)
    if cell not in lab:
        return lab
    if colour is None:
        elsewhere = delta < 0 and kind not in lab[cell].tokens
        return lab if elsewhere else lab.with_token(Token(kind), cell if delta > 0 else None)
    change, pieces = lab[cell].plus if delta > 0 else lab[cell].minus, (colour,) * abs(delta)
    return lab.with_rooms({cell: change(pieces, ()) if kind == SUBJECT else change((), pieces)})
