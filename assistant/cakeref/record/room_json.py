"""A room as other programs see it, in the command line's JSON and in labelled pictures."""

from typing import Any

from cakeref.record.stored_readings import store_rewards
from cakeref.rules import Cell, Colour, Room, Token


def room_fields(cell: Cell, room: Room, majority: Colour | None) -> dict[str, Any]:
    return {
        "row": int(cell.row),
        "x": int(cell.x),
        "subjects": room.subject_counts,
        "cakes": room.cake_counts,
        "tokens": [token for token in Token if token in room.tokens],
        "rewards": store_rewards(room.rewards),
        "majority": majority,
    }
