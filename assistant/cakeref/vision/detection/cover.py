"""Finds what lies over a room and is neither its print nor a piece: a hand, a sleeve, a mug, a card."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref.vision.detection.crops import TILE_REACH
from cakeref.vision.detection.occlusion import outline
from cakeref.vision.detection.piece_detection import Detection
from cakeref.vision.detection.tile_detection import PRINT_SIDE, TileDetection
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import HALF_WIDTH, HEXAGON, View, plane_point, reach

TOUCHED, COVERED = 0.03, 0.2  # hidden shares at which a room is doubted, and not read at all
IN_VIEW = 0.8  # the share of a room that must be in the picture for it to be read
OFF_COLOUR = 0.24  # how far a colour strays from the print's grey, over its brightness
OFF_SHADE = 0.55  # the log of how much lighter or darker a spot is than the rest of its wall or floor
LIKELY_PIECE = 0.25  # the chance from which a detection accounts for what is seen there
LEAST_CHROMA = 5  # of 255, in the most colourful hundredth of a picture that has colour

_SCALE = PRINT_SIDE / (2 * TILE_REACH)
_POINTS = (np.dstack(np.meshgrid(np.arange(PRINT_SIDE), np.arange(PRINT_SIDE))) + 0.5) / _SCALE - TILE_REACH
_X, _Y = _POINTS[..., 0], _POINTS[..., 1]
_INSIDE = reach(_POINTS) < 0.92
_FLOOR = np.abs(_X) / (2 * HALF_WIDTH) < _Y
_OUTWARD = np.abs(_X) * 4 / HALF_WIDTH  # in panels
_ICONS = (_OUTWARD < 2.3) & (4 * (_Y + 1) - _OUTWARD / 2 < 3.3)
_FACES = (_FLOOR & _INSIDE, ~_FLOOR & _INSIDE & ~_ICONS & (_X < 0), ~_FLOOR & _INSIDE & ~_ICONS & (_X > 0))
_WIDER_THAN_ICONS = np.ones((7, 7), np.uint8)
_PIECE_AREA = 60
_THINNEST = np.ones((3, 3), np.uint8)  # seams, misfits and the shadows of pieces are thinner


def _silhouettes(view: View, place: Place, spots: Sequence[Detection]) -> NDArray[np.bool_]:
    centre, pieces = plane_point(place), np.zeros((PRINT_SIDE, PRINT_SIDE), np.uint8)
    for spot in spots:
        foot, top, radius = outline(view, spot)
        start, end = ((np.array([foot, top]) - centre + TILE_REACH) * _SCALE).astype(int).tolist()
        cv2.line(pieces, start, end, (1,), round(2 * radius * _SCALE) + 3)
    return pieces > 0


def pieces_near(place: Place, spots: Sequence[Detection]) -> list[Detection]:
    centre = complex(*plane_point(place))
    return [spot for spot in spots if spot.chance > LIKELY_PIECE and abs(complex(*spot.at) - centre) < 2.5]


def foreign_pixels(view: View, place: Place, look: TileDetection, spots: Sequence[Detection]) -> NDArray[np.bool_]:
    """Which pixels of the look's print show something else."""
    free, light = ~_silhouettes(view, place, spots), look.print.mean(2)
    blue, green, red = look.print.transpose(2, 0, 1)
    level = float(np.median(light[_INSIDE]))
    strange = np.hypot(red - blue, 1.5 * green - 0.75 * (red + blue)) > OFF_COLOUR * (light + 0.5 * level)
    shades = np.log(light + 0.15 * level + 1)
    foreign = np.zeros_like(free)
    for face in _FACES:
        if (bare := face & free).any():
            foreign |= bare & (strange | (np.abs(shades - np.median(shades[bare])) > OFF_SHADE))
    over_icons = cv2.morphologyEx((strange & free).astype(np.uint8), cv2.MORPH_OPEN, _WIDER_THAN_ICONS) > 0
    return np.asarray(
        (cv2.morphologyEx(foreign.astype(np.uint8), cv2.MORPH_OPEN, _THINNEST) > 0) | over_icons & _INSIDE
    )


def hidden_share(view: View, place: Place, look: TileDetection, spots: Sequence[Detection]) -> float:
    """By the tile network, which knows hands, or by the print, which shows things that no network knows."""
    return max(look.covered, float(foreign_pixels(view, place, look, spots).sum() / _INSIDE.sum()))


def on_icons(view: View, place: Place, spots: Sequence[Detection]) -> int:
    """How many pieces hide some of the room's icons, or may."""
    return int(np.ceil((_silhouettes(view, place, spots) & _ICONS & _INSIDE).sum() / _PIECE_AREA))


def share_in_view(view: View, place: Place) -> float:
    """How much of the ground on which a piece of this room could stand is in the picture."""
    return float(view.shows(plane_point(place) + np.r_[0.8 * HEXAGON, 0.4 * HEXAGON]).mean())


def has_colour(image: Image) -> bool:
    """False for a black and white picture, even a tinted one."""
    step = max(1, max(image.shape) // 160)
    chroma = cv2.cvtColor(np.ascontiguousarray(image[::step, ::step]), cv2.COLOR_BGR2YCrCb)[..., 1:]
    middle = np.median(chroma[::8, ::8], axis=(0, 1))
    strays = chroma.size / 2 - cv2.countNonZero(cv2.inRange(chroma, middle - LEAST_CHROMA, middle + LEAST_CHROMA))
    return bool(strays > 0.001 * chroma.size)
