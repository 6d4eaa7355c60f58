"""Tells from small grey frames whether the table is at rest, at next to no cost."""

import cv2
import numpy as np

from cakeref.sources.frame import Frame, Image
from cakeref_calibration.view import Points

SETTLE = 0.18  # seconds without movement that make a rest
WARY_SETTLE = 0.7  # the same while something reaches in from outside: hands pause, but seldom for so long
GLANCE = 0.06  # seconds between glances; faster cameras are not looked at more often
CHANGE = 18  # in 128ths of the local brightness
FEWEST_PIXELS = 10
NOISE_FACTOR = 5
SMALLEST_ARM = 0.012  # of the picture


def _flattened(thumb: Image) -> Image:
    """The picture over its local brightness, which takes out drifting exposure and flickering lamps."""
    soft = cv2.add(cv2.blur(thumb, (3, 3)), np.full_like(thumb, 16))
    return np.asarray(cv2.divide(soft, cv2.blur(soft, (25, 25)), scale=128))


class Stillness:
    def __init__(self) -> None:
        self.since = 0.0  # when the picture last changed
        self.at_rest = False
        self._anchor: Image | None = None
        self._glanced = -np.inf
        self._mask: Image | None = None
        self._thumb: Image | None = None
        self._clear: Image | None = None
        self._settle: float | None = None

    def note_clear(self) -> None:
        """The last frame showed the table with no hand over it."""
        self._clear = self._thumb

    def watch_only(self, outline: Points | None, size: tuple[int, int] = (1, 1)) -> None:
        """Ignore movement outside the hull of these pixels of a picture of `size`; None watches everything."""
        self._mask = None
        if outline is not None and self._anchor is not None:
            hull = cv2.convexHull(np.clip(outline * self._anchor.shape[1] / size[0], -1e4, 1e4).astype(np.int32))
            self._mask = np.asarray(cv2.fillConvexPoly(np.zeros_like(self._anchor), hull, (255,)))

    def feed(self, frame: Frame) -> bool:
        """Whether the frame was looked at."""
        if 0 <= frame.time - self._glanced < GLANCE:
            return False
        self._glanced, self._thumb, flat = frame.time, frame.thumb, _flattened(frame.thumb)
        if self._anchor is not None and self._anchor.shape != flat.shape:
            self._anchor = self._mask = self._clear = None
        # Comparing with the first frame of the rest, not the last one, also catches a very slow hand.
        if self._anchor is None or self._differs(flat, self._anchor):
            self._anchor, self.since, self._settle = flat, frame.time, None
        if self._settle is None and frame.time - self.since >= SETTLE:
            self._settle = WARY_SETTLE if self._reached_into(frame.thumb) else SETTLE
        self.at_rest = self._settle is not None and frame.time - self.since >= self._settle
        return True

    def _reached_into(self, thumb: Image) -> bool:
        """Whether a large new shape runs from the picture's edge into the watched part. It may be only a shadow."""
        if self._clear is None:
            return False
        ratio = np.log((thumb + np.float32(16)) / (self._clear + np.float32(16)))
        changed = (np.abs(ratio - np.median(ratio[::4, ::4])) > 0.16).astype(np.uint8)
        solid = cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        _, shapes, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(solid, np.ones((5, 5), np.uint8)))
        edge = np.concatenate([shapes[0], shapes[-1], shapes[:, 0], shapes[:, -1]])
        reaching = np.intersect1d(edge, shapes if self._mask is None else shapes[self._mask > 0])
        return any(shape and stats[shape, cv2.CC_STAT_AREA] > SMALLEST_ARM * thumb.size for shape in reaching)

    def _differs(self, now: Image, then: Image) -> bool:
        gap = cv2.absdiff(now, then)
        noise = float(np.median(gap[::8, ::8]))
        changed = cv2.threshold(gap, CHANGE + min(NOISE_FACTOR * noise, 2 * CHANGE), 255, cv2.THRESH_BINARY)[1]
        return (
            cv2.countNonZero(changed if self._mask is None else cv2.bitwise_and(changed, self._mask)) >= FEWEST_PIXELS
        )
