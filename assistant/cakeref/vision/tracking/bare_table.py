"""Tells the bare table from something that lies where no tile shows."""

from collections.abc import Mapping

import numpy as np

from cakeref.vision.detection.cover import TOUCHED
from cakeref.vision.detection.tile_detection import TileDetection
from cakeref.vision.tracking.rests import Rests
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import Points

TABLE_SHADE, TABLE_COLOUR = 0.25, 0.08  # logs by which two bare places differ
UNEVEN_LIGHT = 3.0  # times as much, under a lamp or in glare
LEFT_THERE = 10.0  # seconds after which a still thing beside the lab is part of the table


def _tones(logs: Points) -> Points:
    """How dark and light a place gets, and its range of colour, in units by which bare places differ."""
    blue, green, red = logs
    tones = np.sort([green / TABLE_SHADE, (red - green) / TABLE_COLOUR, (blue - green) / TABLE_COLOUR])
    return np.asarray(tones[:, [len(green) // 4, len(green) // 2, -len(green) // 4]])


class BareTable:
    def __init__(self, rests: Rests) -> None:
        self._rests = rests
        self._tones: dict[Place, Points] = {}  # of the places that were seen bare

    def shows_at(self, place: Place, look: TileDetection) -> bool:
        """The surer the network is that nothing lies there, the less the place need resemble other bare ones."""
        tones, slack = _tones(self._rests.top.middle(place)), UNEVEN_LIGHT if look.covered < TOUCHED else 1
        return any(np.abs(tones - other).max() < slack for other in self._tones.values())

    def learn(self, empty: Mapping[Place, TileDetection], time: float) -> set[Place]:
        """Returns those of the empty places that are not hidden."""
        bare = {
            place
            for place, look in empty.items()
            if place not in self._tones or self.shows_at(place, look) or self._rests.still_for(place, time) > LEFT_THERE
        }
        self._tones |= {place: _tones(self._rests.top.middle(place)) for place in bare}
        return bare
