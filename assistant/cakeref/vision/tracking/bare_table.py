"""Decides whether a cell without a tile shows the bare table, or something that may hide a tile."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from cakeref.vision.detection.cover_detection import SLIGHTLY_COVERED
from cakeref.vision.detection.tile_detection import TileDetection
from cakeref.vision.tracking.change_detection import ChangeDetector
from cakeref_calibration.view import Coords

BRIGHTNESS_TOLERANCE, COLOUR_TOLERANCE = 0.25, 0.08  # logs of the ratios by which two bare cells may differ
UNCOVERED_FACTOR = 3.0  # widens both if the tile network sees no cover, which allows for a lamp or glare
LEFT_THERE_SECONDS = 10.0  # after which a still thing beside the lab counts as part of the table


class BareTable:
    def __init__(self, changes: ChangeDetector) -> None:
        self._changes = changes
        self._known: dict[Coords, NDArray[np.float64]] = {}  # the quartiles of each cell that was seen bare

    def shows_at(self, cell: Coords, detection: TileDetection) -> bool:
        """Whether the cell resembles one that was seen bare."""
        quartiles, limit = self._quartiles(cell), UNCOVERED_FACTOR if detection.covered < SLIGHTLY_COVERED else 1
        return any(np.abs(quartiles - other).max() < limit for other in self._known.values())

    def learn(self, empty: Mapping[Coords, TileDetection], time: float) -> set[Coords]:
        """Remembers and returns those of the empty cells that are bare."""
        bare = {
            cell
            for cell, detection in empty.items()
            if cell not in self._known
            or self.shows_at(cell, detection)
            or self._changes.still_for(cell, time) > LEFT_THERE_SECONDS
        }
        self._known |= {cell: self._quartiles(cell) for cell in bare}
        return bare

    def _quartiles(self, cell: Coords) -> NDArray[np.float64]:
        """The quartiles of the cell's brightness and colour, each divided by its tolerance."""
        blue, green, red = self._changes.top.inner_pixels(cell)
        values = [green / BRIGHTNESS_TOLERANCE, (red - green) / COLOUR_TOLERANCE, (blue - green) / COLOUR_TOLERANCE]
        return np.asarray(np.sort(values)[:, [len(green) // 4, len(green) // 2, -len(green) // 4]])
