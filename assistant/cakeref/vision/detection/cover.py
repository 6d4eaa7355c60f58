"""Finds what lies over a room and is neither its print nor a piece: a hand, a sleeve, a mug, a card."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.vision.detection.crops import TILE_REACH, Floats
from cakeref.vision.detection.occlusion import BASE_RADIUS, outline
from cakeref.vision.detection.piece_detection import Detection
from cakeref.vision.detection.tile_detection import PRINT_SIDE, TileDetection
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import HALF_WIDTH, HEXAGON, Points, View, plane_point, plane_points, reach

TOUCHED, COVERED = 0.03, 0.2  # hidden shares at which a room is doubted, and not read at all
TOKEN_SHARE = 0.4  # of a room, which a token may hide
IN_VIEW = 0.8  # the share of a room that must be in the picture for it to be read
OFF_COLOUR = 0.24  # how far a colour strays from the print's grey, over its brightness
OFF_SHADE = 0.55  # the log of how much lighter or darker a spot is than the rest of its wall or floor
THINNEST, WIDER_THAN_ICONS = 3, 7  # pixels; seams, misfits and the shadows of pieces are thinner
WASHED_OUT, PALE = 0.62, 0.5  # a floor, and the darkest part of a piece, over the walls; in print 0.45 and 0.2
LIKELY_PIECE = 0.25  # the chance from which a detection accounts for what is seen there

_SCALE = PRINT_SIDE / (2 * TILE_REACH)
_POINTS = (np.dstack(np.meshgrid(np.arange(PRINT_SIDE), np.arange(PRINT_SIDE))) + 0.5) / _SCALE - TILE_REACH
_X, _Y = _POINTS[..., 0], _POINTS[..., 1]
_INSIDE = reach(_POINTS) < 0.92
_FLOOR = np.abs(_X) / (2 * HALF_WIDTH) < _Y
_OUTWARD = np.abs(_X) * 4 / HALF_WIDTH  # in panels
_ICONS = (_OUTWARD < 2.3) & (4 * (_Y + 1) - _OUTWARD / 2 < 3.3)
_FACES = (_FLOOR & _INSIDE, ~_FLOOR & _INSIDE & ~_ICONS & (_X < 0), ~_FLOOR & _INSIDE & ~_ICONS & (_X > 0))
_GROUND = np.r_[0.8 * HEXAGON, 0.4 * HEXAGON]
_PIECE_AREA = 60  # pixels


def _middle(values: Floats) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _opened(mask: NDArray[np.bool_], side: int) -> NDArray[np.bool_]:
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((side, side), np.uint8)) > 0)


class Cover:
    """What hides one room. `spots` are the things that were detected in and around it."""

    def __init__(self, view: View, place: Place, look: TileDetection, spots: Sequence[Detection]) -> None:
        self._centre = plane_point(place)
        pieces = self._silhouettes(view, spots)
        blue, green, red = look.print.transpose(2, 0, 1)
        light = (blue + green + red) / 3
        level = _middle(light[_INSIDE])
        coloured = np.hypot(red - blue, 1.5 * green - 0.75 * (red + blue)) > OFF_COLOUR * (light + 0.5 * level)
        shades, self._unlike_print = np.log(light + 0.15 * level + 1), np.zeros_like(pieces)
        for face in _FACES:
            usual = _middle(shades[bare]) if (bare := face & ~pieces).any() else np.inf
            self._unlike_print |= face & (coloured | (np.abs(shades - usual) > OFF_SHADE))
        foreign = _opened(self._unlike_print & ~pieces, THINNEST) | _opened(coloured & ~pieces, WIDER_THAN_ICONS)
        # The tile network knows hands and the like, and the print shows things that no network knows. One as small as a
        # portal may be a portal of another shape, which must not hide its room for the whole game.
        unknown = float((foreign & _INSIDE).sum() / _INSIDE.sum())
        token = unknown < TOKEN_SHARE and look.covered < COVERED / 2
        self.share = max(look.covered, min(unknown, COVERED) if token else unknown)
        self.on_icons = int(np.ceil((pieces & _ICONS & _INSIDE).sum() / _PIECE_AREA))  # about so many pieces
        self.blind = float((pieces & _INSIDE & ~self._feet).sum() / _INSIDE.sum())  # the share behind pieces
        floor, *walls = (_middle(light[face & ~pieces if (face & ~pieces).any() else face]) for face in _FACES)
        self.washed_out = floor > WASHED_OUT * max(walls)
        dark = (spot.at for spot in spots if spot.chance > 0.5 and spot.kind in ("subject", "cake"))
        bases = (self._base(foot) for foot in dark if self.washed_out and reach(foot - self._centre) < 1)
        self.pale_pieces = sum(light[base].min() > PALE * max(walls) for base in bases)

    def _base(self, foot: Points) -> NDArray[np.bool_]:
        x, y = foot - self._centre
        return np.asarray((_X - x) ** 2 + (_Y - y) ** 2 < BASE_RADIUS**2)

    def shows_print(self, point: Points) -> bool:
        """Whether nothing stands at this point of the plane, or in front of it."""
        base = self._base(point)
        return bool(self._unlike_print[base].sum() < base.sum() / 4)

    def _silhouettes(self, view: View, spots: Sequence[Detection]) -> NDArray[np.bool_]:
        pieces, feet = np.zeros((2, PRINT_SIDE, PRINT_SIDE), np.uint8)
        for spot in spots:
            if spot.chance > LIKELY_PIECE and abs(complex(*(spot.at - self._centre))) < 2.5:
                foot, top, radius = outline(view, spot)
                start, end = ((np.array([foot, top]) - self._centre + TILE_REACH) * _SCALE).astype(int).tolist()
                cv2.line(pieces, start, end, (1,), round(2 * radius * _SCALE) + 3)
                cv2.circle(feet, start, round((radius + BASE_RADIUS) * _SCALE), (1,), -1)
        self._feet = feet > 0
        return np.asarray(pieces > 0)


def shares_in_view(view: View, places: Iterable[Place]) -> list[float]:
    """For each place, how much of the ground on which a piece could stand is in the picture."""
    return list(view.shows(plane_points(places)[:, None] + _GROUND).mean(1).tolist())
