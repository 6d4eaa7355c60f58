"""Reads the NAME.json beside a lesson's picture. People type these by hand."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec

from cakeref.errors import CakerefError
from cakeref.message import Message, shortened
from cakeref.reading import RoomReading
from cakeref.rules import Cell, Colour, Token
from cakeref.rules.parts import Prize, Rewards
from cakeref.storage import decode_text, read_limited

MAX_MEGABYTES = 1
LONGEST_QUOTE = 120
_Count = Annotated[int, msgspec.Meta(ge=0, le=99)]
_Place = Annotated[int, msgspec.Meta(ge=-99, le=99)]


class _Room(msgspec.Struct, forbid_unknown_fields=True):
    """A field that is not known may be a misspelt one, whose pieces would be taught as bare print."""

    row: _Place
    x: _Place
    subjects: dict[Colour, _Count] | None = None
    cakes: dict[Colour, _Count] | None = None
    tokens: list[Token] | None = None
    rewards: dict[Prize, _Count] | None = None
    # These come with the output of `cakeref read --json`, which is the quickest start for such a file.
    majority: Any = None
    centre: Any = None
    sure: Any = None
    covered: Any = None


class _Lesson(msgspec.Struct):
    rooms: Annotated[list[_Room], msgspec.Meta(min_length=1)]


def rooms_file(picture: str) -> Path:
    return Path(picture).parent / f"{Path(picture).stem}.json"


def load_rooms(path: Path) -> tuple[RoomReading, ...]:
    if not path.exists():
        raise CakerefError(Message("{file}: no such file. It must say what is in each room of the picture.", file=path))
    try:
        text = decode_text(read_limited(path, MAX_MEGABYTES), errors="replace").lower()
        rooms = msgspec.convert(json.loads(text, object_pairs_hook=_unrepeated), _Lesson, strict=False).rooms
    except json.JSONDecodeError as error:
        problem = Message(
            "{file}, line {line}, column {column}: not valid JSON ({cause}).",
            file=path,
            line=error.lineno,
            column=error.colno,
            cause=error.msg,
        )
        raise CakerefError(problem) from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = shortened(str(error), LONGEST_QUOTE)
        raise CakerefError(Message("{file}: not a list of rooms ({cause}).", file=path, cause=cause)) from None
    return tuple(map(_reading, rooms))


def _unrepeated(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key.strip() in fields:
            raise ValueError(f"`{key}` is given twice")
        fields[key.strip()] = value
    return fields


def _reading(room: _Room) -> RoomReading:
    return RoomReading(
        Cell(room.row, room.x),
        subjects={colour: count for colour, count in (room.subjects or {}).items() if count},
        cakes={colour: count for colour, count in (room.cakes or {}).items() if count},
        tokens=frozenset(room.tokens or ()),
        rewards=Rewards(**{str(prize): count for prize, count in room.rewards.items()}) if room.rewards else None,
    )
