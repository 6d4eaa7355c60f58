"""Reads one picture: finds the lab, then its reward icons, then the pieces in each room."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cakeref.errors import NoLabError
from cakeref.reading import Reading
from cakeref.rules.parts import ROWS, Cell
from cakeref.sources.frame import Image
from cakeref.vision.detection.camera_advice import advise_on_picture, advise_on_space
from cakeref.vision.detection.colourfulness import MIN_COLOURFULNESS, colourfulness
from cakeref.vision.detection.crops import ROOM_SIDE, Pyramid, room_crop, room_transforms, wall_whites
from cakeref.vision.detection.icon_detection import read_walls
from cakeref.vision.detection.lab_detection import LabFit, find_lab, grow_lattice
from cakeref.vision.detection.piece_detection import PieceCandidate, RoomCrop, detect_pieces, merge_crops
from cakeref.vision.detection.room_contents import MAX_SURE_DOUBT, LabContents, assign_to_rooms
from cakeref.vision.detection.tile_detection import detect_tiles
from cakeref.vision.observation import Advice, Observation
from cakeref_calibration.lattice import fit_pins, lens_distortion
from cakeref_calibration.lens import Lens
from cakeref_calibration.palette import Palette
from cakeref_calibration.view import Coords

Pins = Mapping[Cell, tuple[float, float]]  # room centres that a person has placed, in pixels

MIN_PICTURE_SIDE = 64  # pixels
RECHECK_DOUBT = MAX_SURE_DOUBT / 2  # a room with more doubt than this is read again from further crops
MAX_RECHECKED_ROOMS = 6  # this bounds the time that a bad picture takes


def _crop_variant(flip: int, scale: float, shift: float) -> NDArray[np.float64]:
    """The matrix that mirrors (if `flip` is -1), resizes and shifts a room's crop."""
    middle, axes = (ROOM_SIDE - 1) / 2, np.diag([flip * scale, scale])
    return np.r_[np.c_[axes, middle - axes.sum(1) * middle + shift], [(0, 0, 1)]]


FIRST_VARIANTS = (np.eye(3),)
RECHECK_VARIANTS = (_crop_variant(-1, 0.94, 1.5), _crop_variant(1, 1.05, -2))


def detect_in_rooms(
    picture: Pyramid, fit: LabFit, cells: Iterable[Coords], variants: Sequence[NDArray[np.float64]] = FIRST_VARIANTS
) -> list[RoomCrop]:
    """Crops these rooms, once for each variant, and finds the possible pieces in every crop."""
    whites = dict(zip(fit.rooms, wall_whites(picture, fit.view, fit.rooms), strict=True))
    transforms = dict(zip(fit.rooms, room_transforms(fit.view, fit.rooms, fit.view.up_vector), strict=True))
    wanted = [(cell, transforms[cell] @ variant) for cell in cells for variant in variants]
    return detect_pieces(
        fit.view, [(cell, matrix, room_crop(picture, matrix, whites[cell])) for cell, matrix in wanted]
    )


class Reader:
    """Turns a picture into an observation of the lab. `palette` and `lens` may be changed between pictures."""

    def __init__(self, palette: Palette | None = None, lens: Lens | None = None) -> None:
        self.palette = palette or Palette()
        self.lens = lens

    def read(self, image: Image, pins: Pins | None = None) -> Observation:
        """Raises NoLabError if it finds no lab. `pins` overrule the automatic fit."""
        picture = Pyramid(image)
        fit = self.fit_lab_to_pins(picture, pins) if pins else self.fit_lab(picture)
        if fit is None:
            raise NoLabError
        fit = read_walls(picture, fit, wall_whites(picture, fit.view, fit.rooms)[0]).normalised()
        _, _, contents = self.read_contents(picture, fit, detect_in_rooms(picture, fit, fit.rooms))
        rooms, view = tuple(contents.rooms.values()), fit.view
        advice = advise_on_space(view, fit.rooms)
        if Advice.OUT_OF_VIEW not in advice and any(room.covered for room in rooms):
            advice = (Advice.COVERED, *advice)
        if colourfulness(image) < MIN_COLOURFULNESS:
            rooms, advice = tuple(replace(room, sure=False) for room in rooms), (Advice.NO_COLOUR, *advice)
        advice += advise_on_picture(picture, view, [room.cell for room in rooms if not room.covered] or fit.rooms)
        if contents.glare:
            rooms = tuple(replace(room, covered=True) if room.cell in contents.glare else room for room in rooms)
            advice += () if Advice.GLARE in advice else (Advice.GLARE,)
        return Observation(Reading(rooms), view, contents.pieces, advice)

    def fit_lab(self, picture: Pyramid) -> LabFit | None:
        if min(picture.size) < MIN_PICTURE_SIDE:
            return None
        return find_lab(picture, lens_distortion(self.lens, picture.size))

    def fit_lab_to_pins(self, picture: Pyramid, pins: Pins) -> LabFit:
        """The view is fitted to the pins alone. Every pinned cell is a room, and further rooms are looked for."""
        centres = {(row, x): pixel for (row, x), pixel in pins.items()}
        view = fit_pins(centres, picture.size, lens_distortion(self.lens, picture.size))
        found = grow_lattice(picture, view, pins, None, fixed=True)
        found = found or LabFit(view, (), detect_tiles(picture, view, pins, np.ones(3)))
        tiles = {cell: replace(tile, present=1.0) if cell in pins else tile for cell, tile in found.tiles.items()}
        others = (cell for cell in found.rooms if all(abs(cell[0] - row) < len(ROWS) for row, _ in pins))
        return LabFit(view, tuple(sorted({*pins, *others})), tiles)

    def read_contents(
        self, picture: Pyramid, fit: LabFit, crops: list[RoomCrop], others: Sequence[PieceCandidate] = ()
    ) -> tuple[list[RoomCrop], list[PieceCandidate], LabContents]:
        """The crops, their merged candidates and the rooms' contents, after rechecking the most doubtful rooms."""
        cropped, candidates = [crop.cell for crop in crops], merge_crops(crops)
        contents = assign_to_rooms(fit, candidates, self.palette, others)
        doubts = contents.doubt
        doubtful = [cell for cell, doubt in doubts.items() if doubt > RECHECK_DOUBT and cropped.count(cell) == 1]
        if not doubtful:
            return crops, candidates, contents
        cells = sorted(doubtful, key=lambda cell: -doubts[cell])[:MAX_RECHECKED_ROOMS]
        crops = crops + detect_in_rooms(picture, fit, cells, RECHECK_VARIANTS)
        candidates = merge_crops(crops)
        return crops, candidates, assign_to_rooms(fit, candidates, self.palette, others)
