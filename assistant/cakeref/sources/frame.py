"""One timed picture from any source."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
THUMB_SIDE = 320


class Frame:
    """A frame whose colour picture is made only when asked for, because most frames only need a glance.

    `image` is upright 8-bit BGR, or a function that returns it. `luma` is the same picture's brightness at any size,
    where the decoder has it to hand. `alone` marks a photograph, which is at rest by itself.
    """

    def __init__(
        self,
        time: float,
        image: Image | Callable[[], Image],
        luma: Image | Callable[[], Image] | None = None,
        alone: bool = False,
        size: tuple[int, int] | None = None,
    ) -> None:
        self.time = time
        self.alone = alone
        self._image = image
        self._luma = luma
        self._size = size

    @cached_property
    def image(self) -> Image:
        return self._image() if callable(self._image) else self._image

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of `image`."""
        return self._size or (self.image.shape[1], self.image.shape[0])

    @cached_property
    def thumb(self) -> Image:
        """A small grey copy, for telling whether anything moved."""
        luma = self._luma() if callable(self._luma) else self._luma
        small = shrink(self.image if luma is None else luma)
        return np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY) if small.ndim == 3 else small)

    def at(self, time: float) -> "Frame":
        """The same picture at another time, sharing the work of making it."""
        return Frame(time, lambda: self.image, lambda: self.thumb, self.alone, self._size)


def shrink(pixels: NDArray[Any]) -> NDArray[Any]:
    """A copy of thumbnail size."""
    height, width = pixels.shape[:2]
    step = max(1.0, max(height, width) / THUMB_SIDE)
    # Bilinear sampling averages four pixels, which calms noise at a fraction of the cost of a true mean.
    return cv2.resize(pixels, (max(1, round(width / step)), max(1, round(height / step))))


class Orientation(NamedTuple):
    """What turns stored pixels upright, in the order of doing it."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def apply(self, image: Image) -> Image:
        """May reuse the memory of `image`, which matters at 48 megapixels."""
        if self.transpose:
            image = np.asarray(cv2.transpose(image))
        if self.flip_x or self.flip_y:
            cv2.flip(image, -1 if self.flip_x and self.flip_y else int(self.flip_x), dst=image)
        return image
