"""What the camera cannot see because a piece stands in front of it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.piece_detection import PieceCandidate
from cakeref_calibration.view import MIN_DIVISOR, Points, View

# All lengths are in tile sides.
HALF_WIDTHS = {"subject": 0.16, "cake": 0.22, "turret": 0.25, "cube": 0.33, "glados": 0.42}
HEIGHTS = {"subject": 0.7, "cake": 0.4, "turret": 0.95, "cube": 0.55, "glados": 1.3}
BASE_RADIUS, PORTAL_RADIUS = 0.24, 0.45
BLIND_SPOT_START = 0.35  # no other piece stands nearer than this to a piece's foot
BLIND_SPOT_END = 4  # from a very low camera, a blind spot is followed no further than this
BLIND_SPOT_STEP = 0.1


def _hidden_extent(view: View, piece: PieceCandidate, height: float) -> Points:
    """The vector from the piece's foot to the farthest point where it hides something of this height."""
    top = view.matrix @ (*piece.foot, 1) + view.up_vector * (HEIGHTS[piece.kind] - height)
    behind = np.linalg.solve(view.matrix, top)
    return np.asarray(behind[:2] / max(behind[2], MIN_DIVISOR) - piece.foot)


def outline(view: View, piece: PieceCandidate) -> tuple[Points, Points, float]:
    """The ground that the piece hides, as the two ends of a line and a radius around it."""
    if piece.kind not in HEIGHTS:
        return piece.foot, piece.foot, PORTAL_RADIUS
    return piece.foot, piece.foot + _hidden_extent(view, piece, 0), max(HALF_WIDTHS[piece.kind], BASE_RADIUS)


def half_hidden(view: View, pieces: Sequence[PieceCandidate]) -> NDArray[np.bool_]:
    """Which of these stand with the middle of their base behind another piece."""
    feet, hidden = np.reshape([piece.foot for piece in pieces], (-1, 2)), np.zeros(len(pieces), bool)
    for piece in (piece for piece in pieces if piece.chance > LIKELY and piece.kind in HEIGHTS):
        extent = _hidden_extent(view, piece, 0)
        along = (feet - piece.foot) @ extent / (extent @ extent + 1e-9)
        across = np.linalg.norm(feet - piece.foot - along[:, None] * extent, axis=1)
        hidden |= (along > 0) & (along < 1) & (across < HALF_WIDTHS[piece.kind])
    return hidden


def blind_spots(view: View, piece: PieceCandidate) -> Points:
    """Points, BLIND_SPOT_STEP apart, where a whole piece could stand unseen. Only GLaDOS is large enough for that."""
    if piece.kind != "glados":
        return np.zeros((0, 2))
    extent = _hidden_extent(view, piece, HEIGHTS["cake"])
    length = float(np.linalg.norm(extent)) + 1e-6
    distances = np.arange(BLIND_SPOT_START, min(length, BLIND_SPOT_END), BLIND_SPOT_STEP)
    return np.asarray(piece.foot + distances[:, None] * extent / length)
