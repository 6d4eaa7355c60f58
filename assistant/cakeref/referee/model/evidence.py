"""How well a lab agrees with what was seen around one checkpoint, as a cost.

Each kind of piece in each room has a cost of its own. A room that was covered at the checkpoint may have held what it
held before, or what it was found to hold afterwards. A room that was not seen again may hold almost anything.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from math import inf, log
from typing import NamedTuple

from cakeref.reading import RoomReading
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.piece_counts import THE_TILE, TILE, Counts, PieceAt, PieceKind, counts_in
from cakeref.rules import Cell, Colour, Rewards, Room, Token
from cakeref.rules.parts import PORTALS

IMPOSSIBLE = 1000.0  # the cost of contradicting a player's correction
CROWD = 4  # Among this many pieces, one more is easily missed.
LEAST_DOUBT = 0.4  # A doubt always costs this much, so that the camera's own choice is preferred.
MIX_UP_SHARE = 0.6  # A mix-up is a piece too many and a piece missing. Each bears this share of its cost.


class RoomObservation(NamedTuple):
    """What a room was seen to hold for a while, and the cost of assuming that it held this at the checkpoint."""

    cost: float
    counts: Counts
    reading: int  # the first reading that showed it
    seen_until: int  # the last reading that showed it
    room_readings: tuple[RoomReading, ...]
    restored_cost: float  # replaces `cost` for a count that is back at its value from the start of the turn


class FaceEvidence(NamedTuple):
    """The rewards printed on a tile, and how certain they are."""

    rewards: Rewards | None = None
    sure: bool = False
    entered: bool = False  # True if a player entered them


class LiftedTile(NamedTuple):
    """What was seen on a tile before it was lifted."""

    observations: tuple[RoomObservation, ...]  # in order, from the start of the turn
    fullest: RoomObservation  # the last one before the players began to clear the tile

    @property
    def last(self) -> RoomObservation:
        return self.observations[-1]


class CellEvidence(NamedTuple):
    """All the evidence about one cell, which may or may not hold a tile."""

    observations: tuple[RoomObservation, ...]  # in order, from the start of the turn
    now: int  # the index of the observation that was the latest at the checkpoint
    covered_cost: float  # the cost of each piece that came or went unseen; infinite if the room was seen
    in_hand: Counts  # the highest recent counts, since pieces missing from them may be in a hand
    face: FaceEvidence
    turned: FaceEvidence | None  # the new face of a tile that was turned over in its own place
    lifted: LiftedTile | None
    corrected: Mapping[PieceKind, int] | None  # the counts that a player entered at this checkpoint
    corrected_later: tuple[Counts, ...]  # counts entered later, while the camera still read the same


class Mismatch(NamedTuple):
    """A count on which a hypothesis (`expected`) and the evidence (`seen`) disagree."""

    piece: PieceAt
    expected: int
    seen: int
    cost: float


@dataclass(eq=True)
class Evidence:
    cells: dict[Cell, CellEvidence]
    # The empty cells in which a new tile would not be seen. None means all of them.
    unseen_cells: frozenset[Cell] | None
    portals: Mapping[Token, Cell | None]  # where a player put them at this checkpoint
    turn_start: int
    costs: Costs = field(compare=False)
    mix_ups: bool = True  # whether a doubt between two pieces makes each half of that mix-up cheap
    _cost_tables: dict[PieceAt, tuple[float, ...]] = field(default_factory=dict, compare=False, init=False)
    _mismatches: dict[tuple[Cell, Room | None], tuple[Mismatch, ...]] = field(
        default_factory=dict, compare=False, init=False
    )

    @cached_property
    def without_mix_ups(self) -> "Evidence":
        """The evidence for a piece that cannot be a mix-up, as no other count in its room is wrong the other way."""
        return replace(self, mix_ups=False)

    def cost(self, piece: PieceAt, count: int) -> float:
        """The cost of assuming this count. The likeliest count costs nothing."""
        table = self._cost_tables.get(piece) or self._cost_table(piece)
        if count < len(table):
            return table[count] if count >= 0 else IMPOSSIBLE
        return table[-1] + (count - len(table) + 1) * max(table[-1] - table[-2], 0)

    def seen(self, piece: PieceAt) -> int:
        """The likeliest count."""
        return (self._cost_tables.get(piece) or self._cost_table(piece)).index(0.0)

    def read(self, piece: PieceAt) -> int:
        """The count that the camera last reported, ignoring corrections and later readings."""
        place = self.cells.get(piece.cell)
        return place.observations[place.now].counts.get(piece[1:], 0) if place else 0

    def mismatches(self, cell: Cell, room: Room | None) -> tuple[Mismatch, ...]:
        """Where this room disagrees with the evidence. For a tile that is missing or extra, its pieces are left out."""
        found = self._mismatches.get((cell, room))
        if found is None:
            expected, place, tile = counts_in(room), self.cells.get(cell), PieceAt(cell, TILE)
            kinds = dict.fromkeys([THE_TILE])
            if room is not None and (self.seen(tile) or not (place and place.lifted)):
                kinds |= dict.fromkeys(expected)
                for counts in (*(s.counts for s in place.observations), place.corrected or {}) if place else ():
                    kinds |= dict.fromkeys(counts)
                kinds |= dict.fromkeys((portal, None) for portal in self.portals)
            pieces = ((PieceAt(cell, *kind), expected.get(kind, 0)) for kind in kinds)
            found = tuple(Mismatch(p, n, self.seen(p), self.cost(p, n)) for p, n in pieces if self.cost(p, n))
            self._mismatches[cell, room] = found
        return found

    def cost_throughout_turn(self, piece: PieceAt, count: int) -> float:
        """The cost of assuming this count for the whole turn, so that a hand over the room does not explain it."""
        place, kind = self.cells.get(piece.cell), piece[1:]
        seen = [s for s in place.observations[: place.now + 1] if s.seen_until > self.turn_start] if place else []
        return min((self._misread_cost(s, kind, s.counts.get(kind, 0), count) for s in seen), default=0.0)

    def unchanged_until(self, piece: PieceAt, reading: int) -> bool:
        """Whether a room was seen unchanged from the start of the turn up to a reading."""
        place, kind = self.cells.get(piece.cell), piece[1:]
        if place is None or place.observations[place.now].seen_until < reading:
            return False
        return len({observation.counts.get(kind, 0) for observation in place.observations[: place.now + 1]}) == 1

    def cost_when_recycled(self, piece: PieceAt, count: int, paid_by: int | None = None) -> float:
        """The cost of assuming this count on a tile when it was lifted.

        Pieces are often moved onto a tile, or cleared off it, under the hand that lifts it. But none is moved there
        after the tile's rewards have begun to be placed, which the reading `paid_by` showed.
        """
        if (lifted := self.lifted(piece)) is None:
            return 0.0
        kind = piece[1:]
        fewest, most = lifted.last.counts.get(kind, 0), lifted.fullest.counts.get(kind, 0)
        if count > most and paid_by is not None and lifted.fullest.seen_until >= paid_by:
            return min(
                self.costs.brief_misreading * (count - most), self._misread_cost(lifted.fullest, kind, most, count)
            )
        if count >= fewest:
            return self.costs.unseen / 2 * max(0, count - most)
        return min(self.costs.late * (fewest - count), self._misread_cost(lifted.last, kind, fewest, count))

    def cost_when_activated(self, piece: PieceAt, count: int, moved_by: int) -> float:
        """The cost of assuming this count on a tile when it was activated.

        A piece that was still seen there after the move (reading `moved_by`) cannot have left by a card or by the move.
        """
        lifted, kind = self.lifted(piece), piece[1:]
        observation = next((s for s in lifted.observations if s.seen_until >= moved_by), None) if lifted else None
        if lifted is None or observation is None or count >= (seen := observation.counts.get(kind, 0)):
            return 0.0
        came = count >= lifted.observations[0].counts.get(kind, 0)  # A new piece may be GLaDOS, misread.
        each = self.costs.brief_misreading + self.costs.late if came else inf
        return min(each * (seen - count), self._misread_cost(observation, kind, seen, count))

    def lifted(self, piece: PieceAt) -> LiftedTile | None:
        """What was seen on the piece's tile before it was lifted. It is not used for the portals and GLaDOS."""
        place = self.cells.get(piece.cell)
        return None if place is None or piece.kind in (Token.GLADOS, *PORTALS) else place.lifted

    def changed_at(self, piece: PieceAt, count: int) -> int | None:
        """The reading in this turn at which the piece's count changed to `count`."""
        place, kind = self.cells.get(piece.cell), piece[1:]
        if place is None:
            return None
        pairs = enumerate(pairwise(place.observations), 1)
        found = [
            (at, new.reading) for at, (old, new) in pairs if old.counts.get(kind, 0) != count == new.counts.get(kind, 0)
        ]
        past = [reading for at, reading in found if at <= place.now]
        return past[-1] if past else found[0][1] if found else None

    def arrival(self, piece: PieceAt, count: int) -> tuple[int, int] | None:
        """The readings just before and just after the piece's count first reached `count` in this turn."""
        observations = self.cells[piece.cell].observations if piece.cell in self.cells else ()
        at = next(
            (at for at, observation in enumerate(observations) if observation.counts.get(piece[1:], 0) >= count), 0
        )
        return (observations[at - 1].seen_until, observations[at].reading) if at else None

    @cached_property
    def revealed_later(self) -> dict[PieceAt, int]:
        """The counts that covered rooms were later found to hold, where they differ from before."""
        found: dict[PieceAt, int] = {}
        for cell, place in self.cells.items():
            if place.covered_cost < inf and place.now + 1 < len(place.observations):
                old, new = (observation.counts for observation in place.observations[place.now : place.now + 2])
                found |= {PieceAt(cell, *k): new.get(k, 0) for k in old | new if old.get(k, 0) != new.get(k, 0)}
        return found

    def changed(self, cell: Cell) -> bool:
        """Whether anything in the room was seen to change in this turn."""
        return cell in self.cells and self.cells[cell].now > 0

    def covered(self, cell: Cell) -> bool:
        place = self.cells.get(cell)
        return place.covered_cost < inf if place else self.unseen_cells is None or cell in self.unseen_cells

    def face(self, cell: Cell) -> FaceEvidence:
        return self.cells[cell].face if cell in self.cells else FaceEvidence()

    def _cost_table(self, piece: PieceAt) -> tuple[float, ...]:
        """The cost of each count from 0 upward."""
        place, kind = self.cells.get(piece.cell), piece[1:]
        if place is None:
            each = self.costs.unseen if self.covered(piece.cell) else self.costs.missed_piece
            costs = [0.0, each, 2 * each]
        else:
            most = max(
                counts.get(kind, 0) for counts in (*(s.counts for s in place.observations), place.corrected or {})
            )
            costs = [self._cost(place, kind, count) for count in range(most + 3)]
        if piece.kind in self.portals:
            costs = [IMPOSSIBLE * (count != (self.portals[Token(piece.kind)] == piece.cell)) for count in range(3)]
        least = min(costs)
        table = self._cost_tables[piece] = tuple(cost - least for cost in costs)
        return table

    def _cost(self, place: CellEvidence, kind: PieceKind, count: int) -> float:
        costs, now = self.costs, place.observations[place.now].counts.get(kind, 0)
        if place.corrected is not None and kind[0] != Token.GLADOS:
            return IMPOSSIBLE * abs(count - place.corrected.get(kind, 0))
        before = place.observations[0].counts.get(kind, 0)
        best = inf
        for at, observation in enumerate(place.observations):
            seen, timing_cost = observation.counts.get(kind, 0), observation.cost
            if kind == THE_TILE and not place.now <= at <= place.now + (place.covered_cost < inf):
                continue
            if timing_cost >= costs.early:
                timing_cost *= max(1, abs(seen - now))
            if now < seen == before:  # The piece was lifted or hidden for a while.
                timing_cost = min(timing_cost, observation.restored_cost)
            elif now > seen == before and observation.restored_cost < costs.early and not place.lifted:
                timing_cost = min(timing_cost, costs.early)
            if timing_cost < best:
                best = min(best, timing_cost + self._misread_cost(observation, kind, seen, count))
                if place.covered_cost < inf and place.now <= at <= place.now + 1:
                    best = min(best, timing_cost + place.covered_cost * abs(count - seen))
        if place.covered_cost < inf and place.now + 1 < len(place.observations):
            ends = place.observations[place.now : place.now + 2]
            # Some of the pieces came or went before the checkpoint, and the rest after it.
            if (count - now) * (ends[1].counts.get(kind, 0) - count) > 0:
                best = min(best, min(end.cost for end in ends) + costs.unseen)
        if now < count <= place.in_hand.get(kind, 0):
            # A hand holds a group almost as readily as one piece, so the cost grows slowly.
            best = min(best, costs.in_hand * (count - now) ** 0.5)
        if any(counts.get(kind, 0) == count for counts in place.corrected_later):
            best = min(best, costs.unseen / 2)
        return best

    def _misread_cost(self, observation: RoomObservation, kind: PieceKind, seen: int, count: int) -> float:
        if count == seen:
            return 0.0
        if kind == THE_TILE or not observation.room_readings:
            return self.costs.missed_piece * abs(count - seen)
        each = (self._misread_cost_in(room, kind, count - seen) for room in observation.room_readings)
        return sum(each) / len(observation.room_readings)

    def _misread_cost_in(self, room: RoomReading, kind: PieceKind, delta: int) -> float:
        """The cost of assuming that the room holds `delta` more of a piece than this reading says."""
        costs = self.costs
        if kind[0] == Token.GLADOS:  # Players often do not use her token.
            return costs.unseen * (delta < 0)
        if kind[0] in PORTALS:  # Their real look is unknown, so they are often misread.
            usual = costs.unseen if delta > 0 else costs.early
        elif delta > 0:
            crowd = sum(room.subjects.values()) + sum(room.cakes.values()) + len(room.tokens)
            usual = costs.missed_piece + costs.unobstructed * max(0, 1 - crowd / CROWD)
        else:
            usual = costs.phantom_piece
        doubted = []
        for doubt in room.doubts:
            piece = doubt.instead if delta > 0 else doubt.seen
            if not self.mix_ups and doubt.seen and doubt.seen.colour and doubt.instead and doubt.instead.colour:
                continue
            if piece is not None and piece.kind == kind[0] and piece.colour in (None, kind[1]):
                chance = min(max(doubt.chance, 1e-4), 0.5) / (len(Colour) - 1 if piece.colour != kind[1] else 1)
                share = MIX_UP_SHARE if doubt.seen and doubt.instead else 1
                doubted.append(share * (LEAST_DOUBT + log((1 - chance) / chance)))
        return sum(sorted([*doubted, *[usual] * abs(delta)])[: abs(delta)])
