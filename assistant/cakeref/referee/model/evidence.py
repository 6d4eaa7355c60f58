"""How well a lab agrees with what was seen around one checkpoint.

Each kind of piece in each room is weighed on its own. A room that was covered at the checkpoint may have held what it
held before, or what it was found to hold afterwards. A room that was not seen again says next to nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from math import inf, log
from typing import NamedTuple

from cakeref.reading import RoomReading
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.labs import THE_TILE, TILE, Counts, Kind, PieceAt, counts_in
from cakeref.rules import Cell, Colour, Rewards, Room, Token
from cakeref.rules.parts import PORTALS

IMPOSSIBLE = 1000.0
CROWD = 4  # pieces, behind which another is easily missed
LEAST_DOUBT = 0.4  # what the camera chose is always a little likelier than what it doubts
SWAP_SHARE = 0.6  # of a mix-up's cost that each of its two halves bears


class Sighting(NamedTuple):
    """One state of a room, and what it costs to hold that the room was so at the checkpoint."""

    cost: float
    counts: Counts
    reading: int  # the first that showed it
    seen_until: int  # the last reading that did
    looks: tuple[RoomReading, ...]
    comes_back: float  # the cost instead, for a count that is back to what it was when the turn began


class Face(NamedTuple):
    rewards: Rewards | None = None
    sure: bool = False
    entered: bool = False  # by a player


class Gone(NamedTuple):
    """How a tile was last seen before it left."""

    sightings: tuple[Sighting, ...]  # in order, from the start of the turn
    fullest: Sighting  # before it was cleared

    @property
    def last(self) -> Sighting:
        return self.sightings[-1]


class Place(NamedTuple):
    """All that bears on one place of the lattice."""

    sightings: tuple[Sighting, ...]  # in order, from the start of the turn
    now: int  # which of them was the latest at the checkpoint
    covered_cost: float  # for each piece that came or went unseen; infinite where the room was seen
    in_hand: Counts  # the most that was here lately
    face: Face
    turned: Face | None  # the new face of a tile that was turned over in its own place
    gone: Gone | None
    certain: Mapping[Kind, int] | None  # as a player has said at this checkpoint
    suggested: tuple[Counts, ...]  # as one has said later, while the camera read the same


class Misfit(NamedTuple):
    """A kind of piece in a room, of which the evidence would rather have another number."""

    piece: PieceAt
    held: int
    seen: int
    cost: float


@dataclass(eq=True)
class Evidence:
    places: dict[Cell, Place]
    unseen_places: frozenset[Cell] | None  # bare as far as anybody knows; None: all of them
    portals: Mapping[Token, Cell | None]  # as a player has said at this checkpoint
    turn_start: int
    costs: Costs = field(compare=False)
    mix_ups: bool = True  # whether a doubt between two pieces counts for each of them
    _tables: dict[PieceAt, tuple[float, ...]] = field(default_factory=dict, compare=False, init=False)
    _misfits: dict[tuple[Cell, Room | None], tuple[Misfit, ...]] = field(
        default_factory=dict, compare=False, init=False
    )

    @cached_property
    def without_mix_ups(self) -> "Evidence":
        """For a piece that is missing or too many, with no other in its room that it could have been taken for."""
        return replace(self, mix_ups=False)

    def cost(self, piece: PieceAt, count: int) -> float:
        """Nothing for the likeliest count."""
        table = self._tables.get(piece) or self._table(piece)
        if count < len(table):
            return table[count] if count >= 0 else IMPOSSIBLE
        return table[-1] + (count - len(table) + 1) * max(table[-1] - table[-2], 0)

    def seen(self, piece: PieceAt) -> int:
        return (self._tables.get(piece) or self._table(piece)).index(0.0)

    def read(self, piece: PieceAt) -> int:
        """What the camera last reported, whatever has been said or seen since."""
        place = self.places.get(piece.cell)
        return place.sightings[place.now].counts.get(piece[1:], 0) if place else 0

    def misfits(self, cell: Cell, room: Room | None) -> tuple[Misfit, ...]:
        """A tile that is missing, or too many, stands for its pieces."""
        found = self._misfits.get((cell, room))
        if found is None:
            held, place, tile = counts_in(room), self.places.get(cell), PieceAt(cell, TILE)
            kinds = dict.fromkeys([THE_TILE])
            if room is not None and (self.seen(tile) or not (place and place.gone)):
                kinds |= dict.fromkeys(held)
                for counts in (*(s.counts for s in place.sightings), place.certain or {}) if place else ():
                    kinds |= dict.fromkeys(counts)
                kinds |= dict.fromkeys((portal, None) for portal in self.portals)
            pieces = ((PieceAt(cell, *kind), held.get(kind, 0)) for kind in kinds)
            found = tuple(Misfit(p, n, self.seen(p), self.cost(p, n)) for p, n in pieces if self.cost(p, n))
            self._misfits[cell, room] = found
        return found

    def cost_all_turn(self, piece: PieceAt, count: int) -> float:
        """The cost of so many having been here all through the turn, which no covering hand excuses."""
        place, kind = self.places.get(piece.cell), piece[1:]
        seen = [s for s in place.sightings[: place.now + 1] if s.seen_until > self.turn_start] if place else []
        return min((self._misread(s, kind, s.counts.get(kind, 0), count) for s in seen), default=0.0)

    def stayed_until(self, piece: PieceAt, reading: int) -> bool:
        """Whether a room was seen unchanged from the start of the turn up to a reading."""
        place, kind = self.places.get(piece.cell), piece[1:]
        if place is None or place.sightings[place.now].seen_until < reading:
            return False
        return len({sighting.counts.get(kind, 0) for sighting in place.sightings[: place.now + 1]}) == 1

    def cost_when_recycled(self, piece: PieceAt, count: int, paid_by: int | None = None) -> float:
        """Pieces are often moved onto a tile, or cleared off it, under the hand that lifts it.

        But none is moved there once the tile has begun to pay, which it had by the reading `paid_by`.
        """
        if (gone := self.gone(piece)) is None:
            return 0.0
        kind = piece[1:]
        fewest, most = gone.last.counts.get(kind, 0), gone.fullest.counts.get(kind, 0)
        if count > most and paid_by is not None and gone.fullest.seen_until >= paid_by:
            return min(self.costs.passing * (count - most), self._misread(gone.fullest, kind, most, count))
        if count >= fewest:
            return self.costs.unseen / 2 * max(0, count - most)
        return min(self.costs.late * (fewest - count), self._misread(gone.last, kind, fewest, count))

    def cost_when_activated(self, piece: PieceAt, count: int, moved_by: int) -> float:
        """A piece that was seen on the tile once the move had been made was taken off by no card and no move."""
        gone, kind = self.gone(piece), piece[1:]
        sighting = next((s for s in gone.sightings if s.seen_until >= moved_by), None) if gone else None
        if gone is None or sighting is None or count >= (seen := sighting.counts.get(kind, 0)):
            return 0.0
        came = count >= gone.sightings[0].counts.get(kind, 0)  # it may be GLaDOS, taken for something else
        each = self.costs.passing + self.costs.late if came else inf
        return min(each * (seen - count), self._misread(sighting, kind, seen, count))

    def gone(self, piece: PieceAt) -> Gone | None:
        """How the piece's tile was seen before it left. That says little about the portals and GLaDOS."""
        place = self.places.get(piece.cell)
        return None if place is None or piece.kind in (Token.GLADOS, *PORTALS) else place.gone

    def since(self, piece: PieceAt, count: int) -> int | None:
        """The reading of this turn at which a room came to hold so many."""
        place, kind = self.places.get(piece.cell), piece[1:]
        if place is None:
            return None
        pairs = enumerate(pairwise(place.sightings), 1)
        found = [
            (at, new.reading) for at, (old, new) in pairs if old.counts.get(kind, 0) != count == new.counts.get(kind, 0)
        ]
        past = [reading for at, reading in found if at <= place.now]
        return past[-1] if past else found[0][1] if found else None

    def arrival(self, piece: PieceAt, count: int) -> tuple[int, int] | None:
        """The last reading before a room first held so many in this turn, and the first after."""
        sightings = self.places[piece.cell].sightings if piece.cell in self.places else ()
        at = next((at for at, sighting in enumerate(sightings) if sighting.counts.get(piece[1:], 0) >= count), 0)
        return (sightings[at - 1].seen_until, sightings[at].reading) if at else None

    @cached_property
    def pending(self) -> dict[PieceAt, int]:
        """What covered rooms were later found to hold, where that is news."""
        found: dict[PieceAt, int] = {}
        for cell, place in self.places.items():
            if place.covered_cost < inf and place.now + 1 < len(place.sightings):
                old, new = (sighting.counts for sighting in place.sightings[place.now : place.now + 2])
                found |= {PieceAt(cell, *k): new.get(k, 0) for k in old | new if old.get(k, 0) != new.get(k, 0)}
        return found

    def changed(self, cell: Cell) -> bool:
        """Whether anything in the room was seen to change in this turn."""
        return cell in self.places and self.places[cell].now > 0

    def covered(self, cell: Cell) -> bool:
        place = self.places.get(cell)
        return place.covered_cost < inf if place else self.unseen_places is None or cell in self.unseen_places

    def face(self, cell: Cell) -> Face:
        return self.places[cell].face if cell in self.places else Face()

    def _table(self, piece: PieceAt) -> tuple[float, ...]:
        place, kind = self.places.get(piece.cell), piece[1:]
        if place is None:
            each = self.costs.unseen if self.covered(piece.cell) else self.costs.missed_piece
            costs = [0.0, each, 2 * each]
        else:
            most = max(counts.get(kind, 0) for counts in (*(s.counts for s in place.sightings), place.certain or {}))
            costs = [self._cost(place, kind, count) for count in range(most + 3)]
        if piece.kind in self.portals:
            costs = [IMPOSSIBLE * (count != (self.portals[Token(piece.kind)] == piece.cell)) for count in range(3)]
        least = min(costs)
        table = self._tables[piece] = tuple(cost - least for cost in costs)
        return table

    def _cost(self, place: Place, kind: Kind, count: int) -> float:
        costs, now = self.costs, place.sightings[place.now].counts.get(kind, 0)
        if place.certain is not None and kind[0] != Token.GLADOS:
            return IMPOSSIBLE * abs(count - place.certain.get(kind, 0))
        before = place.sightings[0].counts.get(kind, 0)
        best = inf
        for at, sighting in enumerate(place.sightings):
            seen, timing = sighting.counts.get(kind, 0), sighting.cost
            if kind == THE_TILE and not place.now <= at <= place.now + (place.covered_cost < inf):
                continue
            if timing >= costs.early:
                timing *= max(1, abs(seen - now))
            if now < seen == before:  # it was lifted or hidden for a while
                timing = min(timing, sighting.comes_back)
            elif now > seen == before and sighting.comes_back < costs.early and not place.gone:
                timing = min(timing, costs.early)
            if timing < best:
                best = min(best, timing + self._misread(sighting, kind, seen, count))
                if place.covered_cost < inf and place.now <= at <= place.now + 1:
                    best = min(best, timing + place.covered_cost * abs(count - seen))
        if place.covered_cost < inf and place.now + 1 < len(place.sightings):
            ends = place.sightings[place.now : place.now + 2]
            if (count - now) * (ends[1].counts.get(kind, 0) - count) > 0:  # some came before the checkpoint, some after
                best = min(best, min(end.cost for end in ends) + costs.unseen)
        if now < count <= place.in_hand.get(kind, 0):
            best = min(best, costs.in_hand * (count - now) ** 0.5)  # a hand takes a whole group as readily
        if any(counts.get(kind, 0) == count for counts in place.suggested):
            best = min(best, costs.unseen / 2)
        return best

    def _misread(self, sighting: Sighting, kind: Kind, seen: int, count: int) -> float:
        if count == seen:
            return 0.0
        if kind == THE_TILE or not sighting.looks:
            return self.costs.missed_piece * abs(count - seen)
        each = (self._misread_once(room, kind, count - seen) for room in sighting.looks)
        return sum(each) / len(sighting.looks)

    def _misread_once(self, room: RoomReading, kind: Kind, more: int) -> float:
        """The cost of the room holding so many more than this reading of it says, or fewer."""
        costs = self.costs
        if kind[0] == Token.GLADOS:  # players often do without her
            return costs.unseen * (more < 0)
        if kind[0] in PORTALS:  # nobody knows what they look like
            usual = costs.unseen if more > 0 else costs.early
        elif more > 0:
            crowd = sum(room.subjects.values()) + sum(room.cakes.values()) + len(room.tokens)
            usual = costs.missed_piece + costs.in_plain_sight * max(0, 1 - crowd / CROWD)
        else:
            usual = costs.phantom_piece
        doubted = []
        for doubt in room.doubts:
            piece = doubt.instead if more > 0 else doubt.seen
            if not self.mix_ups and doubt.seen and doubt.seen.colour and doubt.instead and doubt.instead.colour:
                continue
            if piece is not None and piece.kind == kind[0] and piece.colour in (None, kind[1]):
                chance = min(max(doubt.chance, 1e-4), 0.5) / (len(Colour) - 1 if piece.colour != kind[1] else 1)
                share = SWAP_SHARE if doubt.seen and doubt.instead else 1
                doubted.append(share * (LEAST_DOUBT + log((1 - chance) / chance)))
        return sum(sorted([*doubted, *[usual] * abs(more)])[: abs(more)])
