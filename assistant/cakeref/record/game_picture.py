"""The one picture that stands for a recorded game."""

from contextlib import closing
from pathlib import Path

import msgspec
import numpy as np

from cakeref.errors import CakerefError
from cakeref.record.file import RecordFile
from cakeref.record.pictures import HANDS_LEAVE_WITHIN, StoredPicture, from_jpeg
from cakeref.record.record import read_facts
from cakeref.record.stored_readings import StoredObservation
from cakeref.sources.frame import Image

MARGIN = 0.04  # of the lab's width, for the pieces that stand on its far side


class _EntryType(msgspec.Struct):
    type: str


class _TurnEnd(msgspec.Struct):
    last_reading: int | None = None


def game_picture(path: Path, aspect: float) -> Image | None:
    """The clearest view after the last turn, cropped to the lab. None if the record has no picture to give.

    It decodes only a few readings, since opening a long game whole takes seconds.
    """
    try:
        with closing(RecordFile.open(path)) as file:
            picture = _late_picture(file)
        return _cropped(picture, aspect) if picture else None
    except (CakerefError, msgspec.MsgspecError, ValueError, RecursionError):
        return None


def _late_picture(file: RecordFile) -> StoredPicture | None:
    if not (pictured := file.pictured()):
        return None
    bodies, last_turn = file.entries(), f"turn {read_facts(file)[1].turns}"
    readings = [entry for entry, body in bodies.items() if msgspec.json.decode(body, type=_EntryType).type == "reading"]
    # The very last pictures may show the game being packed away.
    end = msgspec.json.decode(file.facts(last_turn).get(last_turn, b"{}"), type=_TurnEnd).last_reading
    after_turn = [] if end is None else [entry for entry in readings[end:][:HANDS_LEAVE_WITHIN] if entry in pictured]
    entries = after_turn or [entry for entry in readings if entry in pictured][-HANDS_LEAVE_WITHIN:]
    seen = {entry: msgspec.json.decode(bodies[entry], type=StoredObservation).load() for entry in entries}
    for entry in sorted(seen, key=lambda entry: sum(room.covered for room in seen[entry].reading.rooms)):
        if picture := from_jpeg(file.picture(entry) or b"", seen[entry]):
            return picture
    return None


def _cropped(picture: StoredPicture, aspect: float) -> Image:
    """As near to `aspect` as the picture allows, with none of the lab cut off."""
    image, observation = picture.image, picture.observation
    if not observation.reading.rooms:
        return image
    corners = np.concatenate([observation.view.outline(room.cell) for room in observation.reading.rooms])
    whole = np.array(image.shape[1::-1])
    low, high = np.clip([corners.min(0), corners.max(0)], 0, whole)
    width, height = high - low + 2 * MARGIN * (high - low)[0]
    size = np.minimum((max(width, height * aspect), max(height, width / aspect)), whole)
    corner = np.clip((low + high - size) / 2, 0, whole - size)
    (left, top), (right, bottom) = map(int, corner), map(int, corner + size)
    return image[top:bottom, left:right] if right > left and bottom > top else image
