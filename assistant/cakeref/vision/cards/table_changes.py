"""Notices where something with fine detail has come to rest, so that only those places are searched for cards."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from cakeref.sources.frame import Image, make_thumbnail
from cakeref.vision.cards.appearance import UNIT_CORNERS, Array, Pose, correlation, mapped, scaling, shrunk
from cakeref.vision.cards.camera_motion import CameraMotion
from cakeref_calibration.view import Points

# Levels are logarithms of brightness, so that exposure and shadows change them little.
_LEVELS = np.log(np.arange(256, dtype=np.float32) + 20)
MIN_DETAIL, MIN_CHANGE, MIN_MOVEMENT = 0.022, 0.022, 0.035
SWAY_SHARE = 0.3  # of its contrast, by which a thing at rest may differ between two pictures
BARE_LEVEL = 0.13  # by which the table may differ from how it looked
BACKGROUND_SECONDS = 12.0  # what lies still for so long is part of the table
MAX_DRIFT = 0.08  # of the picture's width, after which the camera counts as set up anew
MIN_FIRST_MATCH = 0.45
CARD_SHARE, HELD_SHARE = 0.17, 0.4  # of the picture's shorter side, that a card on the table or held up may span
MIN_INTEREST, OLD_DETAIL_SHARE, HELD_WEIGHT = 0.003, 0.1, 1.5
_WINDOW = (5, 5)


class Place(NamedTuple):
    """Masks of the small maps."""

    new: Array
    covers: Array  # what need not be searched again afterwards
    large: bool  # True for a card that may be held up


class TableChanges:
    """Its maps are small, and keep their place on the table while the camera sways."""

    def __init__(self) -> None:
        self._camera = CameraMotion()
        self._drift = self.to_pixels = np.eye(3)  # from the maps to the latest thumbnail, and to its picture
        self.detail = np.zeros((0, 0), np.float32)

    def update(self, grey: Image, time: float, lab: Points, photograph: bool) -> Pose | None:
        """Returns how the table has moved in the picture, or None if that is not known. `lab` is its outline."""
        small = make_thumbnail(shrunk(grey, 0.5))
        enlarge = scaling(grey.shape[1] / small.shape[1], grey.shape[0] / small.shape[0])
        level = cv2.LUT(small, _LEVELS)
        detail = level - cv2.blur(level, _WINDOW)
        motion = self._camera.since_last(small, detail, _filled(small, mapped(np.linalg.inv(enlarge), lab)))
        self._drift = self._drift if motion is None else motion @ self._drift
        box = UNIT_CORNERS * small.shape[::-1]
        anew = motion is None or np.abs(mapped(self._drift, box) - box).max() > MAX_DRIFT * small.shape[1]
        if anew:
            self._drift = np.eye(3)
        elif (self._drift != np.eye(3)).any():
            flags, border = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
            level = cv2.warpPerspective(level, self._drift, small.shape[::-1], flags=flags, borderMode=border)
            detail = level - cv2.blur(level, _WINDOW)
        self.to_pixels = enlarge @ self._drift
        self.lab = _filled(small, mapped(np.linalg.inv(self.to_pixels), lab))
        level -= np.median(level[::8, ::8])
        if anew:
            self._start(level, detail, time)
        self._compare(level, detail, time, photograph)
        return None if motion is None else enlarge @ motion @ np.linalg.inv(enlarge)

    def unsearched_places(self, with_lab: bool) -> Iterator[Place]:
        """Where the picture is still, and shows detail that it did not when last searched. The likeliest come first."""
        earlier = (self._searched, self._searched_table)
        new = np.all([self.detailed, *(_differs(self.detail, old, MIN_CHANGE) for old in earlier)], axis=0)
        # A swaying camera makes old edges seem new, but only a new thing has more detail than was near there.
        size = np.abs(self.detail)
        gain = np.min([size - cv2.dilate(np.abs(old), np.ones((3, 3))) for old in earlier], axis=0).clip(0)
        novelty = (gain + OLD_DETAIL_SHARE * size) * new
        small, large = (round(share * min(size.shape)) for share in (CARD_SHARE, HELD_SHARE))
        held = cv2.blur(gain * new, (large, large)).max() * HELD_WEIGHT if with_lab else 0
        interest = cv2.blur(novelty * ~self.lab, (small, small))
        while max(held, interest.max()) > MIN_INTEREST:
            if held > interest.max():
                held = 0
                yield Place(new, self.lab, large=True)
                continue
            y, x = divmod(int(interest.argmax()), interest.shape[1])
            square = np.zeros_like(new)
            square[max(0, y - small // 2) : y + small // 2 + 1, max(0, x - small // 2) : x + small // 2 + 1] = True
            yield Place(new & square, square, large=False)
            novelty[square] = 0
            interest = cv2.blur(novelty * ~self.lab, (small, small))

    def mark_searched(self, place: Place) -> None:
        np.copyto(self._searched, self.detail, where=place.covers)
        np.copyto(self._searched_table, self.detail, where=place.covers & self._bare)

    def still_share(self, pose: Pose) -> float:
        return float(self._under(self.still, pose).mean())

    def last_bare(self, pose: Pose) -> float:
        """When the table was last seen there. Parts of a card or a hand look like it, so the earliest times count."""
        return float(np.percentile(self._under(self._bare_at, pose), 15, method="lower"))

    def was_there_first(self, pose: Pose) -> bool:
        """Whether the first picture showed some of the card that lies there now."""
        return correlation(self._under(self._first, pose), self._under(self.detail, pose)) > MIN_FIRST_MATCH

    def looks_bare(self, pose: Pose) -> bool:
        """Whether a place and its surroundings are one plain surface, with no card and no hand on it."""
        around = self._under(self._level, pose @ np.array([(2, 0, -0.5), (0, 1.6, -0.3), (0, 0, 1)]))
        return bool(np.ptp(np.percentile(around, (3, 97))) < 2.5 * BARE_LEVEL)

    def _start(self, level: Array, detail: Array, time: float) -> None:
        self._first = self.detail = detail
        self._table = level.copy()
        self._bare_at, self._moved_at = np.full(level.shape, time), np.full(level.shape, time)
        self._searched, self._searched_table = np.zeros_like(detail), np.zeros_like(detail)

    def _compare(self, level: Array, detail: Array, time: float, photograph: bool) -> None:
        moved = _differs(detail, self.detail, MIN_MOVEMENT + SWAY_SHARE * cv2.blur(np.abs(detail), _WINDOW))
        self.still = ~moved | photograph
        self.detailed = _differs(detail, 0, MIN_DETAIL) & self.still
        self._level, self.detail = level, detail
        self._moved_at[moved] = time
        self._bare = (cv2.absdiff(level, self._table) < BARE_LEVEL) | (self._moved_at < time - BACKGROUND_SECONDS)
        self._bare_at[self._bare] = time
        cv2.accumulateWeighted(level, self._table, 0.1, self._bare.view(np.uint8))

    def _under(self, values: Array, pose: Pose) -> Array:
        x, y = np.rint(mapped(np.linalg.inv(self.to_pixels) @ pose, _INSIDE)).astype(int).T
        return values[y.clip(0, values.shape[0] - 1), x.clip(0, values.shape[1] - 1)]


_INSIDE = (np.indices((16, 20)).reshape(2, -1).T + 0.5) / (16, 20)


def _differs(one: Array, other: Array | float, level: Array | float) -> Array:
    return cv2.blur(np.abs(one - other), _WINDOW) > level


def _filled(like: Array, outline: Points) -> Array:
    mask = np.zeros(like.shape, np.uint8)
    if len(outline):
        cv2.fillConvexPoly(mask, cv2.convexHull(np.rint(outline).astype(np.int32)), (1,))
    return mask.view(bool)
