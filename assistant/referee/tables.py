"""Between the camera's readings and the rules' labs."""

from collections.abc import Iterable

from assistant.reading import Reading, RoomReading
from assistant.rules import Lab, Room


def lab_of(rooms: Iterable[RoomReading]) -> Lab:
    """The lab that these rooms most likely show."""
    return Lab({room.cell: Room.of(room.subjects, room.cakes, room.tokens, room.rewards) for room in rooms})


def reading_of(lab: Lab, time: float = 0.0) -> Reading:
    """What a perfect camera would read."""
    rooms = sorted(lab.items())
    return Reading(tuple(RoomReading(c, r.subject_counts, r.cake_counts, r.tokens, r.rewards) for c, r in rooms), time)
