"""Finds what lies over a room and is neither its print nor a piece: a hand, a sleeve, a mug, a card."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.vision.detection.crops import TILE_PATCH_RADIUS
from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.occlusion import BASE_RADIUS, outline
from cakeref.vision.detection.piece_detection import PieceCandidate
from cakeref.vision.detection.tile_detection import THUMBNAIL_SIDE, TileDetection
from cakeref_calibration.view import HALF_WIDTH, HEXAGON, Coords, Points, View, hex_norm, plane_point, plane_points

# Shares of a room.
SLIGHTLY_COVERED = 0.03  # with more than this hidden, the room is read with doubts
COVERED = 0.2  # with more than this hidden, it is not read at all
MAX_TOKEN_SHARE = 0.4  # the most that a token hides
MAX_TOKEN_COVER = COVERED / 2  # the most of a token that the tile network takes for cover
MIN_IN_VIEW = 0.8  # so much must be in the picture for the room to be read

# Telling the print from other things, pixel by pixel.
MAX_PRINT_CHROMA = 0.24  # how far a colour may be from the print's grey, as a share of its brightness
MAX_PRINT_CONTRAST = 0.55  # the log of how much lighter or darker a pixel may be than the rest of its wall or floor
CHROMA_OFFSET, CONTRAST_OFFSET = 0.5, 0.15  # of the room's brightness, added to a pixel's to calm noise in the dark
MIN_COVER_WIDTH = 3  # pixels; seams, errors of the fit and the shadows of pieces are thinner
MIN_COLOURED_WIDTH = 7  # pixels; a coloured area that is thinner may be an icon
MAX_UNLIKE_PRINT = 0.25  # the share of a base's area that may differ from the print where nothing stands

# The pieces, which are not cover.
MIN_PIECE_CHANCE = 0.25  # from this chance, a candidate explains what is seen in its outline
MAX_PIECE_DISTANCE = 2.5  # tile sides from a room's centre, beyond which a piece hides none of it
OUTLINE_MARGIN = 3  # pixels
PIECE_AREA = 60  # pixels

# Brightness as a share of the walls'.
WASHED_OUT_FLOOR = 0.62  # without glare a floor has about 0.45
PALE_PIECE = 0.5  # without glare the darkest part of a piece has about 0.2

# The parts of a tile's thumbnail.
_SCALE = THUMBNAIL_SIDE / (2 * TILE_PATCH_RADIUS)
_POINTS = (
    np.dstack(np.meshgrid(np.arange(THUMBNAIL_SIDE), np.arange(THUMBNAIL_SIDE))) + 0.5
) / _SCALE - TILE_PATCH_RADIUS
_X, _Y = _POINTS[..., 0], _POINTS[..., 1]
_INSIDE = hex_norm(_POINTS) < 0.92
_FLOOR = np.abs(_X) / (2 * HALF_WIDTH) < _Y
_OUTWARD = np.abs(_X) * 4 / HALF_WIDTH  # in panels
_ICONS = (_OUTWARD < 2.3) & (4 * (_Y + 1) - _OUTWARD / 2 < 3.3)
_SURFACES = (_FLOOR & _INSIDE, ~_FLOOR & _INSIDE & ~_ICONS & (_X < 0), ~_FLOOR & _INSIDE & ~_ICONS & (_X > 0))
_GROUND = np.r_[0.8 * HEXAGON, 0.4 * HEXAGON]  # a sample of the points where a piece could stand


def _median(values: NDArray[np.float32]) -> float:
    """Quicker than np.median on small arrays."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _without_thin_parts(mask: NDArray[np.bool_], width: int) -> NDArray[np.bool_]:
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((width, width), np.uint8)) > 0)


class RoomCover:
    """What hides one room. `candidates` are the possible pieces in and around it."""

    def __init__(self, view: View, cell: Coords, tile: TileDetection, candidates: Sequence[PieceCandidate]) -> None:
        self._centre = plane_point(cell)
        pieces, feet = self._piece_masks(view, candidates)
        blue, green, red = tile.thumbnail.transpose(2, 0, 1)
        brightness = (blue + green + red) / 3
        level = _median(brightness[_INSIDE])
        chroma = np.hypot(red - blue, 1.5 * green - 0.75 * (red + blue))
        coloured = chroma > MAX_PRINT_CHROMA * (brightness + CHROMA_OFFSET * level)
        logs, self._unlike_print = np.log(brightness + CONTRAST_OFFSET * level + 1), np.zeros_like(pieces)
        for surface in _SURFACES:
            usual = _median(logs[bare]) if (bare := surface & ~pieces).any() else np.inf
            self._unlike_print |= surface & (coloured | (np.abs(logs - usual) > MAX_PRINT_CONTRAST))
        foreign = _without_thin_parts(self._unlike_print & ~pieces, MIN_COVER_WIDTH)
        foreign |= _without_thin_parts(coloured & ~pieces, MIN_COLOURED_WIDTH)
        # The tile network recognises hands and the like, and the comparison with the print finds anything else.
        # A small unknown thing may be a portal of another shape, which must not hide its room for the whole game.
        unknown = float((foreign & _INSIDE).sum() / _INSIDE.sum())
        may_be_token = unknown < MAX_TOKEN_SHARE and tile.covered < MAX_TOKEN_COVER
        self.share = max(tile.covered, min(unknown, COVERED) if may_be_token else unknown)
        self.pieces_on_icons = int(np.ceil((pieces & _ICONS & _INSIDE).sum() / PIECE_AREA))  # an estimate
        self.share_behind_pieces = float((pieces & _INSIDE & ~feet).sum() / _INSIDE.sum())
        floor, *walls = (_median(brightness[s & ~pieces if (s & ~pieces).any() else s]) for s in _SURFACES)
        self.washed_out = floor > WASHED_OUT_FLOOR * max(walls)
        dark_feet = (each.foot for each in candidates if each.chance > LIKELY and each.kind in ("subject", "cake"))
        bases = (self._base_mask(foot) for foot in dark_feet if self.washed_out and hex_norm(foot - self._centre) < 1)
        self.pale_pieces = sum(brightness[base].min() > PALE_PIECE * max(walls) for base in bases)

    def shows_print(self, point: Points) -> bool:
        """Whether nothing stands at this point of the plane, or in front of it."""
        base = self._base_mask(point)
        return bool(self._unlike_print[base].sum() < MAX_UNLIKE_PRINT * base.sum())

    def _base_mask(self, foot: Points) -> NDArray[np.bool_]:
        x, y = foot - self._centre
        return np.asarray((_X - x) ** 2 + (_Y - y) ** 2 < BASE_RADIUS**2)

    def _piece_masks(
        self, view: View, candidates: Sequence[PieceCandidate]
    ) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The pixels that pieces hide, and those that are too near a piece for another to stand there."""
        pieces, feet = np.zeros((2, THUMBNAIL_SIDE, THUMBNAIL_SIDE), np.uint8)
        for piece in candidates:
            if piece.chance > MIN_PIECE_CHANCE and abs(complex(*(piece.foot - self._centre))) < MAX_PIECE_DISTANCE:
                foot, top, radius = outline(view, piece)
                start, end = ((np.array([foot, top]) - self._centre + TILE_PATCH_RADIUS) * _SCALE).astype(int).tolist()
                cv2.line(pieces, start, end, (1,), round(2 * radius * _SCALE) + OUTLINE_MARGIN)
                cv2.circle(feet, start, round((radius + BASE_RADIUS) * _SCALE), (1,), -1)
        return pieces > 0, feet > 0


def shares_in_view(view: View, cells: Iterable[Coords]) -> list[float]:
    """For each cell, how much of the ground on which a piece could stand is in the picture."""
    return list(view.shows(plane_points(cells)[:, None] + _GROUND).mean(1).tolist())
