"""One reading as evidence: how a lab differs from it, and how likely the camera is to be wrong in that way."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from cakeref.reading import Doubt, Piece, Reading, RoomReading
from cakeref.referee.model import costs
from cakeref.referee.model.labs import lab_of
from cakeref.rules import Cell, Colour, Lab, Room, Token
from cakeref.rules.parts import PORTALS

SUBJECT, CAKE, ROOM, FACE = "subject", "cake", "room", "face"
WORTH_ASKING = 0.15  # a doubt this likely turns a foul into a question


class PieceAt(NamedTuple):
    """A kind of piece in one room; or, with the kinds `ROOM` and `FACE`, the tile itself and what it prints."""

    cell: Cell
    kind: str
    colour: Colour | None = None


Difference = dict[PieceAt, int]  # how many more the reading shows than the lab has


def spots(cell: Cell, room: Room) -> list[PieceAt]:
    return [
        *(PieceAt(cell, SUBJECT, colour) for colour in room.subjects),
        *(PieceAt(cell, CAKE, colour) for colour in room.cakes),
        *(PieceAt(cell, token) for token in sorted(room.tokens)),
    ]


class Evidence:
    """A reading whose cells have been moved by `shift` onto the referee's own."""

    def __init__(self, reading: Reading, shift: int = 0, corrected: Iterable[Cell] = ()) -> None:
        self.rooms: dict[Cell, RoomReading] = {Cell(r.cell.row, r.cell.x + shift): r for r in reading.rooms}
        self.lab = Lab(sorted(lab_of(reading.rooms).shifted(shift).items()))
        self.corrected = frozenset(Cell(cell.row, cell.x + shift) for cell in corrected)
        self.blind = tuple(cell for cell, room in self.rooms.items() if not room.in_view)
        rows = Counter(cell.row for cell in self.rooms)
        # The only tile of a row can be laid back where it was, and then nothing but its face shows the recycling.
        self.lone = tuple(cell for cell in self.rooms if rows[cell.row] == 1)
        self.hints: dict[PieceAt, None] = {}  # pieces that may be there unseen
        # By spot and whether the reading has too many: a price, and the other half of the mistake if it has one.
        self._doubts: dict[tuple[PieceAt, bool], list[tuple[float, PieceAt | None]]] = {}
        self._differences: dict[tuple[Cell, Room], Difference] = {}
        for cell, room in self.rooms.items():
            for doubt in room.doubts:
                self._note(cell, doubt)

    def _note(self, cell: Cell, doubt: Doubt) -> None:
        chance = min(max(doubt.chance, 1e-4), 0.5)
        price = (costs.DOUBT + math.log((1 - chance) / chance)) / (2 if doubt.seen and doubt.instead else 1)
        for seen, instead in product(_meant(cell, doubt.seen), _meant(cell, doubt.instead)):
            if seen is not None:
                # A missing GLaDOS is never a difference, so taking her for a piece has no other half.
                other = None if instead is None or instead.kind == Token.GLADOS else instead
                self._doubts.setdefault((seen, True), []).append((price, other))
            if instead is not None:
                self._doubts.setdefault((instead, False), []).append((price, seen))
                self.hints[instead] = None

    def difference(self, lab: Lab) -> Difference:
        """The pieces of a room that the reading lacks are not listed: the room stands for them."""
        found: Difference = {}
        for key in lab.items():
            known = self._differences.get(key)
            if known is None:
                known = self._differences[key] = self._compare(*key)
            if known:
                found.update(known)
        for cell in self.lone:
            faces = (lab[cell].rewards if cell in lab else None, self.lab[cell].rewards)
            if None not in faces and faces[0] != faces[1] and self.rooms[cell].rewards_sure:
                found[PieceAt(cell, FACE)] = 1
        for cell in sorted(self.lab.shape - lab.shape):
            found[PieceAt(cell, ROOM)] = 1
            found.update(self._compare(cell, Room()))
        return found

    def _compare(self, cell: Cell, room: Room) -> Difference:
        if cell not in self.lab:
            return {PieceAt(cell, ROOM): -1}
        if self.lab[cell][:3] == room[:3]:
            return {}
        more = Counter(spots(cell, self.lab[cell]))
        more.subtract(spots(cell, room))
        # Players often skip GLaDOS, so her absence says nothing.
        return {spot: count for spot, count in more.items() if count > 0 or (count and spot.kind != Token.GLADOS)}

    def price(self, spot: PieceAt, difference: Difference) -> float:
        """The surprise of the camera being wrong about this spot, as one part of that difference."""
        count = difference[spot]
        if spot.kind == FACE:
            return costs.HIDDEN_ROOM
        if spot.cell in self.corrected and spot.kind != Token.GLADOS:
            return costs.CORRECTED * abs(count)
        if spot.kind == ROOM:
            return costs.PHANTOM if count > 0 else costs.HIDDEN_ROOM
        each = self._usual_price(spot, count)
        first = each
        for price, other in self._doubts.get((spot, count > 0), ()):
            if other is None or difference.get(other, 0) * count < 0:
                first = min(first, price)
        return first + each * (abs(count) - 1)

    def _usual_price(self, spot: PieceAt, count: int) -> float:
        room = self.rooms[spot.cell]
        if not room.in_view:
            return costs.OUT_OF_VIEW
        if spot.kind == Token.GLADOS:
            return costs.PHANTOM_GLADOS
        if spot.kind in PORTALS:
            return costs.PHANTOM_PORTAL if count > 0 else costs.HIDDEN_PORTAL
        if count < 0 and room.sure and not (room.subjects or room.cakes or room.tokens):
            return costs.HIDDEN_IN_EMPTY_ROOM
        if count < 0:
            return costs.HIDDEN if room.sure else costs.HIDDEN_IN_UNSURE_ROOM
        if room.sure:
            return costs.PHANTOM
        return costs.PHANTOM_BESIDE_DOUBT if room.doubts else costs.PHANTOM_IN_UNSURE_ROOM

    def doubtful(self, cell: Cell, kind: str | None, colour: Colour | None) -> bool:
        """Whether the camera doubts this room's pieces of that kind and colour; None means any."""
        room = self.rooms[cell]
        if not room.in_view or not (room.sure or room.doubts):
            return True
        pieces = (p for doubt in room.doubts if doubt.chance >= WORTH_ASKING for p in (doubt.seen, doubt.instead) if p)
        return any(kind in (None, p.kind) and (colour is None or p.colour in (None, colour)) for p in pieces)


def _meant(cell: Cell, piece: Piece | None) -> list[PieceAt | None]:
    if piece is None:
        return [None]
    if piece.colour is None and piece.kind in (SUBJECT, CAKE):
        return [PieceAt(cell, piece.kind, colour) for colour in Colour]
    return [PieceAt(cell, piece.kind, piece.colour)]
