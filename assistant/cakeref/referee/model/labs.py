"""Between the camera's readings and the rules' labs."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from cakeref.reading import Reading, RoomReading
from cakeref.rules import Cell, Character, HouseRules, Lab, Room

T = TypeVar("T")


def lab_of(rooms: Iterable[RoomReading]) -> Lab:
    """The lab that these rooms most likely show."""
    return Lab({room.cell: Room.of(room.subjects, room.cakes, room.tokens, room.rewards) for room in rooms})


def reading_of(lab: Lab, time: float = 0.0) -> Reading:
    """What a perfect camera would read."""
    rooms = sorted(lab.items())
    return Reading(tuple(RoomReading(c, r.subject_counts, r.cake_counts, r.tokens, r.rewards) for c, r in rooms), time)


def shifted(value: T, by: int) -> T:
    """Any value of the rules or the referee, with every cell in it moved `by` along its row."""
    if not by:
        return value
    moved: Any = value
    if isinstance(value, Cell):
        moved = Cell(value.row, value.x + by)
    elif isinstance(value, Lab):
        moved = value.shifted(by)
    elif type(value) is tuple:
        moved = tuple(shifted(part, by) for part in moved)
    elif is_dataclass(value) and not isinstance(value, HouseRules | Character):
        moved = replace(moved, **{field.name: shifted(getattr(value, field.name), by) for field in fields(value)})
    return moved
