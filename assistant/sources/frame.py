"""One timed picture from any source."""

from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
THUMB_SIDE = 320


class Frame:
    """A frame whose colour picture is made only when asked for, because most frames only need a glance.

    `image` is upright 8-bit BGR, or a function that returns it. `luma` is the same picture's brightness plane, where
    the decoder has one to hand. `alone` marks a photograph, which is at rest by itself.
    """

    def __init__(
        self, time: float, image: Image | Callable[[], Image], luma: Image | None = None, alone: bool = False
    ) -> None:
        self.time = time
        self.alone = alone
        self._image = image
        self._luma = luma

    @cached_property
    def image(self) -> Image:
        return self._image() if callable(self._image) else self._image

    @cached_property
    def thumb(self) -> Image:
        """A small grey copy, for telling whether anything moved."""
        source = self.image if self._luma is None else self._luma
        height, width = source.shape[:2]
        step = max(1.0, max(height, width) / THUMB_SIDE)
        # Bilinear sampling averages four pixels, which calms noise at a fraction of the cost of a true mean.
        small = cv2.resize(source, (max(1, round(width / step)), max(1, round(height / step))))
        return np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY) if small.ndim == 3 else small)
