"""Where a player's arm is at each moment. Places are on the table, in tile sides, as in `cakeref_calibration.view`."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cakeref_calibration.view import Points

HALF_WIDTH = 0.75  # half the width of a hand
NEAR = 0.6  # A room is covered when an arm comes this close to its centre.


class Pose(StrEnum):
    PINCH = "pinch"
    FLAT = "flat"
    FIST = "fist"
    POINT = "point"


class Waypoint(NamedTuple):
    time: float
    x: float  # of the fingertips
    y: float
    pose: Pose  # the hand's pose on the way to this waypoint


@dataclass(frozen=True)
class Arm:
    """A straight arm from a fixed shoulder, whose fingertips ease from one waypoint to the next."""

    shoulder: tuple[float, float]
    waypoints: tuple[Waypoint, ...]

    @cached_property
    def _track(self) -> Points:
        return np.array([waypoint[:3] for waypoint in self.waypoints])

    def fingertips(self, times: Points) -> Points:
        progress = np.interp(times, self._track[:, 0], np.arange(len(self._track)))
        leg = np.minimum(progress.astype(int), len(self._track) - 2)
        part = (progress - leg)[:, None]
        eased = part * part * (3 - 2 * part)
        return self._track[leg, 1:] * (1 - eased) + self._track[leg + 1, 1:] * eased

    def pose(self, time: float) -> Pose:
        return self.waypoints[min(int(np.searchsorted(self._track[:, 0], time)), len(self.waypoints) - 1)].pose

    def covers(self, times: Points, places: Points, near: float = NEAR) -> np.ndarray:
        """For each time and each room's centre, whether the arm is over that room."""
        return covered(np.array(self.shoulder), self.fingertips(times), places, near)


def covered(shoulder: Points, fingertips: Points, places: Points, near: float = NEAR) -> np.ndarray:
    along, offsets = fingertips - shoulder, places - shoulder
    length = np.linalg.norm(along, axis=1, keepdims=True)
    direction = along / length
    nearest = np.clip(direction @ offsets.T, 0, length - HALF_WIDTH)
    return np.linalg.norm(offsets - nearest[..., None] * direction[:, None], axis=2) < HALF_WIDTH + near
