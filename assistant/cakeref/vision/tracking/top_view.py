"""A small picture of the lab from above, in which every cell keeps its pixels however the camera moves."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref.vision.detection.crops import Pyramid
from cakeref_calibration.view import HALF_WIDTH, ROW_STEP, Coords, Points, View, hex_norm, plane_point

X_STEP, Y_STEP = 14, 24  # pixels from one x, and one row, to the next; whole numbers make every cell the same shape
SCALE = np.array([X_STEP / HALF_WIDTH, Y_STEP / ROW_STEP])
TOP = 32  # pixels above the centres of the lab's row 0
HEIGHT = 112  # pixels
MARGIN = 6  # steps of x beside the outermost tiles
LOG_UNIT = 80  # grey levels for a factor of e in brightness
LOG_OFFSET = 12  # grey levels added before the log is taken, to calm noise in the dark
BLACK_DETAIL = 100  # the detail of a black surface
SURROUND_WINDOW, SURROUND_WEIGHT = (9, 9), 0.8  # a pixel's detail is its log less this share of the mean around it
MIN_SHRINK = 1.1  # a level of the pyramid is used only if one pixel of the top view spans so many of its own
MAX_LEVEL = 4
_COARSE = 8  # pixels between the points that are mapped exactly
_INSIDE = 1.001  # the outline of a cell, with room for rounding
_LOG = (LOG_UNIT * np.log(np.arange(256) / LOG_OFFSET + 1)).astype(np.uint8)


@lru_cache(2)
def _sampling_map(view: View, left: int, width: int) -> tuple[int, NDArray[np.float32]]:
    """Which level of a pyramid to sample, and where."""
    xs, ys = (_COARSE * (np.arange(-1, size // _COARSE + 2) + 0.5) - 0.5 for size in (width, HEIGHT))
    pixels = view.to_pixels((np.dstack(np.meshgrid(xs, ys)) + (left * X_STEP, -TOP)) / SCALE)
    row = pixels[len(ys) // 2, len(xs) // 2 :]
    level = int(np.clip(np.log2(np.linalg.norm(row[1] - row[0]) / _COARSE / MIN_SHRINK + 1e-9), 0, MAX_LEVEL))
    coarse = np.clip((pixels + 0.5) / 2**level - 0.5, -1e4, 1e4).astype(np.float32)
    fine = cv2.resize(coarse, None, fx=_COARSE, fy=_COARSE)
    return level, np.ascontiguousarray(fine[_COARSE : _COARSE + HEIGHT, _COARSE : _COARSE + width], np.float32)


@lru_cache(2)
def _labels(cells: tuple[Coords, ...], left: int, width: int) -> Image:
    grid = (np.dstack(np.meshgrid(np.arange(width), np.arange(HEIGHT))) + (left * X_STEP, -TOP)) / SCALE
    labels = np.full((HEIGHT, width), len(cells), np.uint8)
    for index, (row, x) in enumerate(cells):
        window = _window((row, x), left)
        labels[window][hex_norm(grid[window] - plane_point((row, x))) < _INSIDE] = index
    return labels


def _window(cell: Coords, left: int) -> tuple[slice, slice]:
    x, y = (cell[1] - left) * X_STEP, TOP + cell[0] * Y_STEP
    return slice(y - 16, y + 17), slice(x - X_STEP, x + X_STEP + 1)


def _detail(logs: Image) -> Image:
    """Compares each pixel with its surroundings. Exposure and soft shadows hardly show, but a plain sleeve does."""
    return np.asarray(cv2.addWeighted(logs, 1, cv2.blur(logs, SURROUND_WINDOW), -SURROUND_WEIGHT, BLACK_DETAIL))


class TopView:
    def __init__(self, picture: Pyramid, view: View, tiles: Sequence[Coords]) -> None:
        self.picture, self.view, self.tiles = picture, view, tiles
        xs = [x for _, x in tiles]
        self.left = min(xs) - MARGIN
        self.width = (max(xs) + MARGIN - self.left) * X_STEP

    def _sample(self, green_only: bool) -> Image:
        level, where = _sampling_map(self.view, self.left, self.width)
        image = cv2.extractChannel(self.picture.level(level), 1) if green_only else self.picture.level(level)
        sampled = cv2.remap(image, where, None, cv2.INTER_LINEAR)
        return np.asarray(cv2.LUT(cv2.GaussianBlur(sampled, (3, 3), 0), _LOG))

    @cached_property
    def _logs(self) -> Image:
        return self._sample(green_only=False)

    @cached_property
    def detail(self) -> Image:
        return _detail(self._logs)

    @property
    def green(self) -> Image:
        """One channel of `detail`, which costs less."""
        return _detail(self._sample(green_only=True))

    def pixels(self, points: Points) -> Points:
        return np.asarray(points * SCALE - (self.left * X_STEP, -TOP))

    def labels(self, cells: tuple[Coords, ...]) -> Image:
        """For each pixel the index of its cell, or the index of cells if it is in none."""
        return _labels(cells, self.left, self.width)

    def inner_pixels(self, cell: Coords) -> NDArray[np.float64]:
        """The log brightness of the pixels well inside a cell: blue, green and red."""
        return np.asarray(self._logs[_window(cell, self.left)][6:-6:2, 4:-4:2].reshape(-1, 3).T / LOG_UNIT)
