"""What was seen in each room over time. Readings come room by room, so each room has a history of its own."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from cakeref.reading import Reading, RoomReading
from cakeref.referee.model.labs import Counts, counts_in
from cakeref.rules import Cell, Colour, Rewards, Room
from cakeref.rules.parts import PORTALS


@dataclass(slots=True, eq=False)
class State:
    """A span in which one place was seen to hold the same."""

    tile: int | None  # the reading in which this tile was first seen; None for a bare place
    counts: Counts | None  # None: the tile has been covered ever since it was found
    reading: int  # the first that showed it
    first: float
    last: float
    looks: list[tuple[int, RoomReading]] = field(default_factory=list)  # by reading, whenever the doubts changed


class Totals(NamedTuple):
    tiles: int
    pieces: int  # subjects and cakes
    playing: frozenset[Colour]  # the colours that have a subject


class History:
    def __init__(self) -> None:
        self.readings: list[Reading] = []
        self.rooms: list[dict[Cell, RoomReading]] = []  # of each reading
        self.totals: list[Totals] = []  # likewise
        self.portals_seen: int | None = None  # the first reading that showed both
        self.states: dict[Cell, list[State]] = {}

    def add(self, reading: Reading) -> None:
        number, before = len(self.readings), self.rooms[-1] if self.rooms else {}
        rooms = {room.cell: room for room in reading.rooms} or before  # a lab that is lost has not been cleared away
        self.readings.append(reading)
        self.rooms.append(rooms)
        pieces = sum(sum(room.subjects.values()) + sum(room.cakes.values()) for room in rooms.values())
        self.totals.append(Totals(len(rooms), pieces, frozenset(c for room in rooms.values() for c in room.subjects)))
        if self.portals_seen is None and {token for room in reading.rooms for token in room.tokens}.issuperset(PORTALS):
            self.portals_seen = number
        for room in reading.rooms:
            self._see(room, number)
        for cell in before.keys() - rooms.keys():
            self.states[cell].append(State(None, {}, number, reading.time, reading.time))

    def index(self, cell: Cell, reading: int) -> int:
        """Which of a place's states held at a reading."""
        return bisect_right(self.states[cell], reading, key=lambda state: state.reading) - 1

    def state(self, cell: Cell, reading: int) -> State | None:
        return self.states[cell][self.index(cell, reading)] if cell in self.states else None

    def reading_at(self, time: float) -> int:
        return bisect_right(self.readings, time, key=lambda reading: reading.time) - 1

    def hidden(self, cell: Cell, reading: int) -> bool:
        whole, room = self.readings[reading], self.rooms[reading].get(cell)
        if room is None:
            return cell in whole.hidden or whole.trouble is not None
        return room.covered or not room.in_view or not whole.rooms

    def last_clear(self, cell: Cell, since: int, until: int) -> int:
        """The last reading up to `until` in which a place was not hidden, or `since` if none came after that."""
        return next((number for number in range(until, since, -1) if not self.hidden(cell, number)), since)

    def seen_after(self, cell: Cell, reading: int, until: int) -> bool:
        """Whether a place was seen at this reading or later, as far as the readings up to `until` tell."""
        time = self.readings[reading].time
        for number in range(reading, until + 1):
            room = self.rooms[number].get(cell)
            if not self.hidden(cell, number) or (room and room.seen is not None and room.seen > time):
                return True
        return False

    def _see(self, room: RoomReading, number: int) -> None:
        cell, now = room.cell, self.readings[number].time
        time = room.seen if self.hidden(cell, number) else now
        states = self.states.setdefault(cell, [State(None, {}, -1, now, now)])
        last = states[-1]
        if last.tile is None:
            last.last = self.readings[self.last_clear(cell, max(last.reading, 0), number - 1)].time
        elif time is None:
            return
        counts = None if time is None else counts_in(Room.of(room.subjects, room.cakes, room.tokens))
        tile, time = self._tile(room, number), now if time is None else max(time, last.last)
        if (tile, counts) != (last.tile, last.counts):
            states.append(last := State(tile, counts, number, time, time))
        last.last = time
        if not last.looks or _details(last.looks[-1][1]) != _details(room):
            last.looks.append((number, room))

    def _tile(self, room: RoomReading, number: int) -> int:
        """A tile that comes back is the same tile. Only the sole tile of a row can be turned over in its own place."""
        states = self.states[room.cell]
        known = next((state for state in reversed(states) if state.tile is not None), None)
        if known is None or known.tile is None:
            return number
        alone = all(cell.row != room.cell.row or cell == room.cell for cell in self.rooms[number])
        old = _sure_face(known.looks[-1][1])
        turned = None not in (old, _sure_face(room)) and old != room.rewards
        return number if alone and turned else known.tile


def _details(room: RoomReading) -> tuple[object, ...]:
    return room.doubts, room.sure, room.rewards, room.rewards_sure


def _sure_face(room: RoomReading) -> Rewards | None:
    return room.rewards if room.rewards_sure else None
