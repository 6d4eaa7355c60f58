"""Cuts rooms out of a picture, and finds the possible pieces in each crop."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from cakeref.taught_pieces import TaughtPieces
from cakeref.vision.detection.crops import ROOM_SIDE, Pyramid, room_crop, room_transforms, wall_whites
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.piece_detection import RoomCrop, detect_pieces
from cakeref_calibration.view import Coords


def _crop_variant(flip: int, scale: float, shift: float) -> NDArray[np.float64]:
    """The matrix that mirrors (if `flip` is -1), resizes and shifts a room's crop."""
    middle, axes = (ROOM_SIDE - 1) / 2, np.diag([flip * scale, scale])
    return np.r_[np.c_[axes, middle - axes.sum(1) * middle + shift], [(0, 0, 1)]]


FIRST_VARIANTS = (np.eye(3),)
RECHECK_VARIANTS = (_crop_variant(-1, 0.94, 1.5), _crop_variant(1, 1.05, -2))


def detect_in_rooms(
    picture: Pyramid,
    fit: LabFit,
    cells: Iterable[Coords],
    taught: TaughtPieces | None = None,
    variants: Sequence[NDArray[np.float64]] = FIRST_VARIANTS,
) -> list[RoomCrop]:
    """Crops these rooms, once for each variant, and finds the possible pieces in every crop."""
    whites = dict(zip(fit.rooms, wall_whites(picture, fit.view, fit.rooms), strict=True))
    transforms = dict(zip(fit.rooms, room_transforms(fit.view, fit.rooms, fit.view.up_vector), strict=True))
    wanted = [(cell, transforms[cell] @ variant) for cell in cells for variant in variants]
    return detect_pieces(
        fit.view, [(cell, matrix, room_crop(picture, matrix, whites[cell])) for cell, matrix in wanted], taught
    )
