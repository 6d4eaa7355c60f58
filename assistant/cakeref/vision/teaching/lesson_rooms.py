"""Cuts the rooms out of a lesson to keep them, and cuts varied crops from those for the networks."""

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.reading import Piece, RoomReading
from cakeref.sources.frame import Image
from cakeref.taught_pieces import PICTURE_SIDE, PICTURE_ZOOM, TaughtRoom
from cakeref.vision.detection.crops import ROOM_SIDE, ROOM_WHITE, SQUARE, Pyramid, room_transforms, wall_whites
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.room_crops import FIRST_VARIANTS, RECHECK_VARIANTS
from cakeref_calibration.view import View, plane_point

Cut = tuple[NDArray[np.float64], Image]  # the matrix from a crop to the room's picture, and the crop

_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 90, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444)
_SHIFT = ((PICTURE_SIDE - 1) - PICTURE_ZOOM * (ROOM_SIDE - 1)) / 2
_CROP_TO_KEPT = np.array([[PICTURE_ZOOM, 0, _SHIFT], [0, PICTURE_ZOOM, _SHIFT], [0, 0, 1]])


def pieces_of(room: RoomReading) -> tuple[Piece, ...]:
    subjects = (Piece("subject", colour) for colour, count in sorted(room.subjects.items()) for _ in range(count))
    cakes = (Piece("cake", colour) for colour, count in sorted(room.cakes.items()) for _ in range(count))
    return (*subjects, *cakes, *map(Piece, sorted(room.tokens)))


def cut_rooms(picture: Pyramid, fit: LabFit, rooms: tuple[RoomReading, ...]) -> list[TaughtRoom]:
    whites = dict(zip(fit.rooms, wall_whites(picture, fit.view, fit.rooms), strict=True))
    transforms = room_transforms(fit.view, [room.cell for room in rooms], fit.view.up_vector)
    kept, size = [], (PICTURE_SIDE, PICTURE_SIDE)
    for room, transform in zip(rooms, transforms @ np.linalg.inv(_CROP_TO_KEPT), strict=True):
        part = picture.cut(transform, size, float(np.hypot(*transform[0, :2])))
        jpeg = cv2.imencode(".jpg", cv2.transform(part, np.diag(ROOM_WHITE / whites[room.cell])), _JPEG)[1]
        corners = np.c_[fit.view.to_pixels(plane_point(room.cell) + SQUARE), np.ones(4)] @ np.linalg.inv(transform).T
        view = View.of(cv2.getPerspectiveTransform(SQUARE, corners[:, :2].astype(np.float32)), size)
        kept.append(TaughtRoom(jpeg.tobytes(), view, tuple(piece.stored() for piece in pieces_of(room))))
    return kept


def _cut(room: TaughtRoom, variant: NDArray[np.float64]) -> Cut:
    matrix = _CROP_TO_KEPT @ variant
    return matrix, Pyramid(room.image).cut(matrix, (ROOM_SIDE, ROOM_SIDE), PICTURE_ZOOM)


def plain_cuts(room: TaughtRoom) -> list[Cut]:
    """The crops from which the reader would read this room, if it were in doubt."""
    return [_cut(room, variant) for variant in (*FIRST_VARIANTS, *RECHECK_VARIANTS)]


def random_cut(rng: np.random.Generator, room: TaughtRoom) -> Cut:
    """The room as it might look in another place, light or frame of video."""
    middle = (ROOM_SIDE - 1) / 2
    angle, scale = rng.normal(0, 12), float(np.exp(rng.normal(0, 0.07)))
    turned = np.asarray(cv2.getRotationMatrix2D((middle, middle), angle, scale), np.float64)
    turned[:, 2] += rng.normal(0, 2.5, 2)
    mirror = np.array([[-1, 0, 2 * middle], [0, 1, 0], [0, 0, 1]]) if rng.random() < 0.5 else np.eye(3)
    matrix, crop = _cut(room, np.r_[turned, [(0, 0, 1)]] @ mirror)
    saturation, gains = np.exp(rng.normal(0, 0.15)), np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.03, 3))
    tinted = cv2.transform(crop, gains[:, None] * (saturation * np.eye(3) + (1 - saturation) / 3))
    curve = (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.12))).astype(np.uint8)
    crop = np.asarray(cv2.LUT(tinted, curve), np.uint8)
    if rng.random() < 0.5:
        crop = np.asarray(cv2.GaussianBlur(crop, (0, 0), rng.uniform(0.3, 0.8)), np.uint8)
    if rng.random() < 0.5:
        jpeg = cv2.imencode(".jpg", crop, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 95))))[1]
        crop = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return matrix, crop
