"""One picture from any source, with its time."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
THUMBNAIL_SIDE = 320


class Frame:
    """A frame whose colour picture is made only when it is asked for, because most frames need only a thumbnail.

    `image` is upright 8-bit BGR, or a function that returns it. `luma` is the same picture's brightness at any size,
    if the decoder already has it. `is_photograph` marks a photograph, which is read at once, even if the
    last frame was different.
    """

    def __init__(
        self,
        time: float,
        image: Image | Callable[[], Image],
        luma: Image | Callable[[], Image] | None = None,
        is_photograph: bool = False,
        size: tuple[int, int] | None = None,
    ) -> None:
        self.time = time
        self.is_photograph = is_photograph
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
    def thumbnail(self) -> Image:
        """A small grey copy, for telling whether anything moved."""
        luma = self._luma() if callable(self._luma) else self._luma
        small = make_thumbnail(self.image if luma is None else luma)
        return np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY) if small.ndim == 3 else small)

    def with_time(self, time: float) -> "Frame":
        """The same picture at another time. The two frames share one conversion to colour."""
        return Frame(time, lambda: self.image, lambda: self.thumbnail, self.is_photograph, self._size)


def make_thumbnail(pixels: NDArray[Any]) -> NDArray[Any]:
    """A copy whose longer side is at most THUMBNAIL_SIDE pixels."""
    height, width = pixels.shape[:2]
    step = max(1.0, max(height, width) / THUMBNAIL_SIDE)
    # Bilinear sampling averages four pixels, which reduces noise at a fraction of the cost of averaging them all.
    return cv2.resize(pixels, (max(1, round(width / step)), max(1, round(height / step))))


class Orientation(NamedTuple):
    """The steps that turn stored pixels upright, in the order in which they are applied."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def apply(self, image: Image) -> Image:
        """Returns the upright picture. It may overwrite `image`, which saves much memory on a large photograph."""
        if self.transpose:
            image = np.asarray(cv2.transpose(image))
        if self.flip_x or self.flip_y:
            cv2.flip(image, -1 if self.flip_x and self.flip_y else int(self.flip_x), dst=image)
        return image
