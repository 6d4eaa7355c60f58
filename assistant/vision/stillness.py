"""Tells from small grey frames whether the table is at rest, at next to no cost."""

import cv2
import numpy as np

from assistant.sources.frame import Frame, Image
from calibration.view import Points

SETTLE = 0.28  # seconds without movement that make a rest
GLANCE = 0.06  # seconds between glances; faster cameras are not looked at more often
CHANGE = 14  # in 128ths of the local brightness
FEWEST_PIXELS = 10
NOISE_FACTOR = 5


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
        self._glanced, flat = frame.time, _flattened(frame.thumb)
        # Comparing with the first frame of the rest, not the last one, also catches a very slow hand.
        if self._anchor is None or self._anchor.shape != flat.shape:
            self._anchor, self.since, self._mask = flat, frame.time, None
        elif self._differs(flat, self._anchor):
            self._anchor, self.since = flat, frame.time
        self.at_rest = frame.time - self.since >= SETTLE
        return True

    def _differs(self, now: Image, then: Image) -> bool:
        gap = cv2.absdiff(now, then)
        noise = float(np.median(gap[::8, ::8]))
        changed = cv2.threshold(gap, CHANGE + min(NOISE_FACTOR * noise, 2 * CHANGE), 255, cv2.THRESH_BINARY)[1]
        return cv2.countNonZero(changed if self._mask is None else cv2.bitwise_and(changed, self._mask)) >= FEWEST_PIXELS
