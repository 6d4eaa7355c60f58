"""The pictures that a record keeps of its readings."""

import io
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image

from cakeref.referee import Verdict
from cakeref.sources.frame import Image
from cakeref.vision.observation import Observation

LONGEST_SIDE = 1920
QUALITY = 85
QUALITIES = (80, 60, 40, 25)
HANDS_LEAVE_WITHIN = 20  # readings after an action


class Limits(NamedTuple):
    longest_side: int
    most_bytes: int


# An hour of very quick play has 150 turns, each with one large picture and five small ones.
LARGE = Limits(1280, 100_000)
SMALL = Limits(1024, 40_000)


@dataclass(frozen=True, slots=True)
class StoredPicture:
    """A stored picture, and what was seen in it in this picture's own pixels."""

    image: Image
    observation: Observation
    jpeg: bytes


def clearest(
    observations: Sequence[Observation], first: int, until: int, among: Container[int] | None = None
) -> int | None:
    """The reading that best shows the table as it was at `first`, with the fewest rooms covered or changed again."""
    rooms = {room.cell: (room.subjects, room.cakes) for room in observations[first].reading.rooms}

    def unclear(reading: int) -> int:
        seen = observations[reading].reading.rooms
        return len(rooms) - sum(not one.covered and rooms.get(one.cell) == (one.subjects, one.cakes) for one in seen)

    readings = range(first, max(first + 1, min(until, first + HANDS_LEAVE_WITHIN, len(observations))))
    return min((reading for reading in readings if among is None or reading in among), key=unclear, default=None)


def clearest_after_turns(verdict: Verdict, observations: Sequence[Observation]) -> dict[int, int]:
    """By each turn's number, the clearest reading between its end and the next turn."""
    found, turns = {}, verdict.all_turns
    for turn, following in zip_longest(turns, turns[1:]):
        if (end := turn.last_reading) is not None:
            until = following.first_reading if following and following.first_reading else len(observations)
            found[turn.number] = clearest(observations, end, until) or end
    return found


def to_jpeg(image: Image, longest_side: int = LONGEST_SIDE, quality: int = QUALITY) -> bytes:
    return cv2.imencode(".jpg", _shrunk(image, longest_side), [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def frame_to_jpeg(image: Image, limits: Limits) -> bytes:
    """A game has far more frames than photographs, so a frame is kept smaller, however noisy it is."""
    small = _shrunk(image, limits.longest_side)
    for quality in QUALITIES:
        if len(jpeg := to_jpeg(small, limits.longest_side, quality)) <= limits.most_bytes:
            break
    return jpeg


def _shrunk(image: Image, longest_side: int) -> Image:
    scale = longest_side / max(image.shape[:2])
    if scale >= 1:
        return image
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR))


def from_jpeg(jpeg: bytes, observation: Observation) -> StoredPicture | None:
    """None for a damaged picture: the game can be judged without it."""
    try:
        with PIL.Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as opened:
            if max(opened.size) > LONGEST_SIDE:
                return None
            image = np.asarray(cv2.cvtColor(np.asarray(opened.convert("RGB")), cv2.COLOR_RGB2BGR), np.uint8)
    except (OSError, PIL.Image.DecompressionBombError):
        return None
    return StoredPicture(image, _resized(observation, (image.shape[1], image.shape[0])), jpeg)


def _resized(observation: Observation, size: tuple[int, int]) -> Observation:
    if size == observation.view.size:
        return observation
    across, down = size[0] / observation.view.size[0], size[1] / observation.view.size[1]
    detections = (
        replace(seen, foot=((seen.foot[0] + 0.5) * across - 0.5, (seen.foot[1] + 0.5) * down - 0.5))
        for seen in observation.detections
    )
    return replace(observation, view=observation.view.resized(size), detections=tuple(detections))
