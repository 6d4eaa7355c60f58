"""Decides when to send the referee a new reading."""

import math
from collections import defaultdict
from collections.abc import Mapping, Set

from cakeref.reading import Cause, Piece, RoomReading, TopCard
from cakeref.vision.tracking.tracked_tile import contents_of
from cakeref_calibration.view import Coords

CHANGE_DELAY_SECONDS = 0.15  # a change of pieces or tiles waits so long, to share a reading with others
MINOR_DELAY_SECONDS = 1.5  # the same for other doubts, other rewards, or a room that is seen again
PILE_DELAY_SECONDS = 4.0  # after a change of the lab, an unchanged pile is reported once, as no card came with it
MIN_DOUBT_CHANGE = 0.15  # a smaller change in the chance of a doubt is not reported


def _doubts_or_rewards_differ(old: RoomReading, new: RoomReading) -> bool:
    changes: defaultdict[tuple[Piece | None, Piece | None], float] = defaultdict(float)
    for sign, room in ((-1, old), (1, new)):
        for doubt in room.doubts:
            changes[doubt.seen, doubt.instead] += sign * doubt.chance
    other_rewards = (old.rewards, old.rewards_sure) != (new.rewards, new.rewards_sure)
    return other_rewards or any(abs(change) > MIN_DOUBT_CHANGE for change in changes.values())


class ReportScheduler:
    def __init__(self) -> None:
        # These four are as they were last reported.
        self._rooms: Mapping[Coords, RoomReading] | None = None
        self._covered: Set[Coords] = set()
        self._problem: Cause | None = None
        self._pile: TopCard | None = None
        self._due_at = self._pile_due_at = math.inf

    def is_due(
        self, rooms: Mapping[Coords, RoomReading], current: Set[Coords], problem: Cause | None, time: float, wait: bool
    ) -> bool:
        """`current` are the cells that can be seen. Without `wait`, every difference is due at once."""
        if problem != self._problem:
            return True
        if self._rooms is None:
            return bool(rooms.keys() & current)
        if self._table_changed(rooms):
            self._due_at = min(self._due_at, time + CHANGE_DELAY_SECONDS * wait)
        elif self._covered & current or any(
            room is not self._rooms[cell] and _doubts_or_rewards_differ(self._rooms[cell], room)
            for cell, room in rooms.items()
        ):
            self._due_at = min(self._due_at, time + MINOR_DELAY_SECONDS * wait)
        else:
            self._due_at = math.inf
        return time >= self._due_at

    def mark_reported(self, rooms: Mapping[Coords, RoomReading], current: Set[Coords], problem: Cause | None) -> bool:
        """Returns whether pieces or tiles have changed since the last report."""
        changed = self._table_changed(rooms)
        self._rooms, self._covered, self._problem, self._due_at = rooms, rooms.keys() - current, problem, math.inf
        return changed

    def pile_is_due(self, pile: TopCard | None, photograph: bool) -> bool:
        """The pile waits for the first report of the lab."""
        if pile is None or self._rooms is None:
            return False
        if self._pile is None or (pile.since, pile.name) != (self._pile.since, self._pile.name):
            return True
        return pile.seen >= self._pile_due_at or (photograph and pile.seen > self._pile.seen)

    def mark_pile_reported(self, pile: TopCard | None, time: float, table_changed: bool) -> None:
        self._pile = pile
        if table_changed:
            self._pile_due_at = time + PILE_DELAY_SECONDS
        elif pile and pile.seen >= self._pile_due_at:
            self._pile_due_at = math.inf

    def _table_changed(self, rooms: Mapping[Coords, RoomReading]) -> bool:
        old = self._rooms or rooms
        return old.keys() != rooms.keys() or any(contents_of(old[c]) != contents_of(room) for c, room in rooms.items())
