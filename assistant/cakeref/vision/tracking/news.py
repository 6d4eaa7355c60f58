"""Decides when there is something to tell the referee."""

import math
from collections import defaultdict
from collections.abc import Mapping, Set

from cakeref.reading import Cause, Piece, RoomReading
from cakeref.vision.tracking.tiles import contents_of
from cakeref_calibration.lattice import Place

SHARING = 0.15  # seconds that a change waits for others
CONFIRMING = 1.5  # seconds that lesser news waits
MATERIAL = 0.15  # a change in the chance of a doubt that is worth telling


def _differs_a_little(old: RoomReading, new: RoomReading) -> bool:
    changes: defaultdict[tuple[Piece | None, Piece | None], float] = defaultdict(float)
    for sign, room in ((-1, old), (1, new)):
        for doubt in room.doubts:
            changes[doubt.seen, doubt.instead] += sign * doubt.chance
    other_face = (old.rewards, old.rewards_sure) != (new.rewards, new.rewards_sure)
    return other_face or any(abs(change) > MATERIAL for change in changes.values())


class News:
    def __init__(self) -> None:
        self._told: Mapping[Place, RoomReading] | None = None
        self._covered: Set[Place] = set()  # when last told
        self._trouble: Cause | None = None
        self._due = math.inf

    def is_due(
        self, rooms: Mapping[Place, RoomReading], clear: Set[Place], trouble: Cause | None, time: float, patience: float
    ) -> bool:
        """`patience` scales how long news may wait."""
        if trouble != self._trouble:
            return True
        if self._told is None:
            return bool(rooms.keys() & clear)
        if self._changed(rooms):
            self._due = min(self._due, time + SHARING * patience)
        elif self._covered & clear or any(
            room is not self._told[cell] and _differs_a_little(self._told[cell], room) for cell, room in rooms.items()
        ):
            self._due = min(self._due, time + CONFIRMING * patience)
        else:
            self._due = math.inf
        return time >= self._due

    def tell(self, rooms: Mapping[Place, RoomReading], clear: Set[Place], trouble: Cause | None) -> bool:
        """Notes what was told. True if the table had changed."""
        changed = self._changed(rooms)
        self._told, self._covered, self._trouble, self._due = rooms, rooms.keys() - clear, trouble, math.inf
        return changed

    def _changed(self, rooms: Mapping[Place, RoomReading]) -> bool:
        told = self._told or rooms
        return told.keys() != rooms.keys() or any(
            contents_of(told[c]) != contents_of(room) for c, room in rooms.items()
        )
