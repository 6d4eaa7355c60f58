"""What was seen in each room over time. Readings come room by room, so each room has a history of its own."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from cakeref.reading import Reading, RoomReading, TopCard
from cakeref.referee.model.piece_counts import Counts, counts_in
from cakeref.rules import Cell, Colour, Rewards, Room
from cakeref.rules.parts import PORTALS


@dataclass(slots=True, eq=False)
class ObservedState:
    """A span of time in which one cell was seen to hold the same tile and the same pieces."""

    tile: int | None  # A tile is known by the reading in which it was first seen. None means no tile.
    counts: Counts | None  # None if the tile has been covered ever since it was found
    reading: int  # the first reading that showed it
    first_time: float
    last_time: float
    # The room as it was read each time that the doubts changed, with the number of the reading.
    room_readings: list[tuple[int, RoomReading]] = field(default_factory=list)


class ReadingTotals(NamedTuple):
    tiles: int
    pieces: int  # subjects and cakes
    playing: frozenset[Colour]  # the colours that have a subject


class ReadingHistory:
    def __init__(self) -> None:
        self.readings: list[Reading] = []
        self.rooms: list[dict[Cell, RoomReading]] = []  # for each reading
        self.totals: list[ReadingTotals] = []  # for each reading
        self.portals_seen: int | None = None  # the first reading that showed both portals
        self.states: dict[Cell, list[ObservedState]] = {}
        self.top_cards: list[tuple[int, TopCard]] = []  # each as last reported, with the first reading that showed it

    def add(self, reading: Reading) -> None:
        number, before = len(self.readings), self.rooms[-1] if self.rooms else {}
        # A reading with no rooms means that the camera lost the lab, so the rooms stay as they were.
        rooms = {room.cell: room for room in reading.rooms} or before
        self.readings.append(reading)
        self.rooms.append(rooms)
        pieces = sum(sum(room.subjects.values()) + sum(room.cakes.values()) for room in rooms.values())
        self.totals.append(
            ReadingTotals(len(rooms), pieces, frozenset(c for room in rooms.values() for c in room.subjects))
        )
        if self.portals_seen is None and {token for room in reading.rooms for token in room.tokens}.issuperset(PORTALS):
            self.portals_seen = number
        if top := reading.pile:
            same = bool(self.top_cards) and self.top_cards[-1][1].since == top.since
            self.top_cards.append((self.top_cards.pop()[0] if same else number, top))
        for room in reading.rooms:
            self._add_room(room, number)
        for cell in before.keys() - rooms.keys():
            self.states[cell].append(ObservedState(None, {}, number, reading.time, reading.time))

    def index(self, cell: Cell, reading: int) -> int:
        """The index of the state that a cell was in at a reading."""
        return bisect_right(self.states[cell], reading, key=lambda state: state.reading) - 1

    def state(self, cell: Cell, reading: int) -> ObservedState | None:
        return self.states[cell][self.index(cell, reading)] if cell in self.states else None

    def reading_at(self, time: float) -> int:
        return bisect_right(self.readings, time, key=lambda reading: reading.time) - 1

    def hidden(self, cell: Cell, reading: int) -> bool:
        whole, room = self.readings[reading], self.rooms[reading].get(cell)
        if room is None:
            return cell in whole.hidden or whole.trouble is not None
        return room.covered or not room.in_view or not whole.rooms

    def last_clear(self, cell: Cell, since: int, until: int) -> int:
        """The last reading up to `until` in which a cell was not hidden, or `since` if none came after that."""
        return next((number for number in range(until, since, -1) if not self.hidden(cell, number)), since)

    def seen_after(self, cell: Cell, reading: int, until: int) -> bool:
        """Whether a cell was seen at this reading or later, as far as the readings up to `until` tell."""
        time = self.readings[reading].time
        for number in range(reading, until + 1):
            room = self.rooms[number].get(cell)
            if not self.hidden(cell, number) or (room and room.seen is not None and room.seen > time):
                return True
        return False

    def _add_room(self, room: RoomReading, number: int) -> None:
        cell, now = room.cell, self.readings[number].time
        time = room.seen if self.hidden(cell, number) else now
        states = self.states.setdefault(cell, [ObservedState(None, {}, -1, now, now)])
        last = states[-1]
        if last.tile is None:
            last.last_time = self.readings[self.last_clear(cell, max(last.reading, 0), number - 1)].time
        elif time is None:
            return
        counts = None if time is None else counts_in(Room.of(room.subjects, room.cakes, room.tokens))
        tile, time = self._tile(room, number), now if time is None else max(time, last.last_time)
        if (tile, counts) != (last.tile, last.counts):
            states.append(last := ObservedState(tile, counts, number, time, time))
        last.last_time = time
        if not last.room_readings or _details(last.room_readings[-1][1]) != _details(room):
            last.room_readings.append((number, room))

    def _tile(self, room: RoomReading, number: int) -> int:
        """Which tile this is.

        One that comes back to its cell is the same tile, unless it is alone in its row and shows other rewards: then it
        was recycled into its own place.
        """
        states = self.states[room.cell]
        known = next((state for state in reversed(states) if state.tile is not None), None)
        if known is None or known.tile is None:
            return number
        alone = all(cell.row != room.cell.row or cell == room.cell for cell in self.rooms[number])
        old = _sure_face(known.room_readings[-1][1])
        turned = None not in (old, _sure_face(room)) and old != room.rewards
        return number if alone and turned else known.tile


def _details(room: RoomReading) -> tuple[object, ...]:
    return room.doubts, room.sure, room.rewards, room.rewards_sure


def _sure_face(room: RoomReading) -> Rewards | None:
    return room.rewards if room.rewards_sure else None
