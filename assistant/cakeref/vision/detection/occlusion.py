"""What the camera cannot see because a piece stands in front of it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cakeref.vision.detection.piece_detection import Detection
from cakeref_calibration.view import Points, View

# Half width and height, in tile sides.
SILHOUETTES = {
    "subject": (0.16, 0.7),
    "cake": (0.22, 0.4),
    "turret": (0.25, 0.95),
    "cube": (0.33, 0.55),
    "glados": (0.42, 1.3),
}
BASE_RADIUS, PORTAL_RADIUS = 0.24, 0.45
STEP = 0.1
ELBOW_ROOM = 0.35  # nothing stands nearer than this to a piece's foot


def _shadow(view: View, spot: Detection, height: float) -> Points:
    """From the piece's foot to the farthest place where it hides something of this height."""
    top = view.matrix @ (*spot.at, 1) + view.zenith * (SILHOUETTES[spot.kind][1] - height)
    behind = np.linalg.solve(view.matrix, top)
    return np.asarray(behind[:2] / max(behind[2], 0.05) - spot.at)


def outline(view: View, spot: Detection) -> tuple[Points, Points, float]:
    """What the piece hides of the ground: all within a radius of the line from its foot to behind its top."""
    if spot.kind not in SILHOUETTES:
        return spot.at, spot.at, PORTAL_RADIUS
    return spot.at, spot.at + _shadow(view, spot, 0), max(SILHOUETTES[spot.kind][0], BASE_RADIUS)


def half_hidden(view: View, spots: Sequence[Detection]) -> NDArray[np.bool_]:
    """Which of these stand with the middle of their base behind another piece."""
    feet, hidden = np.reshape([spot.at for spot in spots], (-1, 2)), np.zeros(len(spots), bool)
    for spot in (spot for spot in spots if spot.chance > 0.5 and spot.kind in SILHOUETTES):
        shadow = _shadow(view, spot, 0)
        along = (feet - spot.at) @ shadow / (shadow @ shadow + 1e-9)
        across = np.linalg.norm(feet - spot.at - along[:, None] * shadow, axis=1)
        hidden |= (along > 0) & (along < 1) & (across < SILHOUETTES[spot.kind][0])
    return hidden


def blind_spots(view: View, spot: Detection) -> Points:
    """Places, a STEP apart, where a whole piece could stand unseen. Only GLaDOS is both wide and tall enough."""
    if spot.kind != "glados":
        return np.zeros((0, 2))
    shadow = _shadow(view, spot, SILHOUETTES["cake"][1])
    length = float(np.linalg.norm(shadow)) + 1e-6
    return np.asarray(spot.at + np.arange(ELBOW_ROOM, min(length, 4), STEP)[:, None] * shadow / length)
