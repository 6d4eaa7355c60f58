"""Reads one picture: finds the lab, then its reward icons, then the pieces in each room."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cakeref.errors import NoLabError
from cakeref.reading import Cause, Reading
from cakeref.rules.parts import ROWS, Cell
from cakeref.sources.frame import Image
from cakeref.taught_pieces import TaughtPieces
from cakeref.vision.detection.camera_advice import advise_on_picture, advise_on_space
from cakeref.vision.detection.colourfulness import MIN_COLOURFULNESS, colourfulness
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.icon_detection import read_walls
from cakeref.vision.detection.lab_detection import LabFit, find_lab, grow_lattice
from cakeref.vision.detection.other_lab import advise_on_other_lab
from cakeref.vision.detection.picture_shape import restore_shape
from cakeref.vision.detection.piece_detection import PieceCandidate, RoomCrop, merge_crops
from cakeref.vision.detection.print_colours import judge_colours
from cakeref.vision.detection.room_contents import MAX_SURE_DOUBT, LabContents, assign_to_rooms
from cakeref.vision.detection.room_crops import RECHECK_VARIANTS, detect_in_rooms
from cakeref.vision.detection.tile_detection import detect_tiles
from cakeref.vision.observation import COLOUR_ADVICE, Advice, Observation
from cakeref_calibration.lattice import fit_pins, lens_distortion
from cakeref_calibration.lens import Lens
from cakeref_calibration.palette import Palette

Pins = Mapping[Cell, tuple[float, float]]  # room centres that a person has placed, in pixels

MIN_PICTURE_SIDE = 64  # pixels
RECHECK_DOUBT = MAX_SURE_DOUBT / 2  # a room with more doubt than this is read again from further crops
MAX_RECHECKED_ROOMS = 6  # this bounds the time that a bad picture takes


def _colour_trouble(picture: Pyramid, fit: LabFit) -> Cause | None:
    if colourfulness(picture.image) < MIN_COLOURFULNESS:
        return Cause.NO_COLOUR
    colours = judge_colours(picture, fit.view, fit.rooms)
    return colours.value if colours else None


class Reader:
    """Turns a picture into an observation of the lab. Its attributes may be changed between pictures."""

    def __init__(
        self, palette: Palette | None = None, lens: Lens | None = None, pieces: TaughtPieces | None = None
    ) -> None:
        self.palette = palette or Palette()
        self.lens = lens
        self.pieces = pieces

    def read(self, image: Image, pins: Pins | None = None) -> Observation:
        """Raises NoLabError if it finds no lab. `pins` overrule the automatic fit."""
        picture = Pyramid(image)
        fit = self.fit_lab_to_pins(picture, pins) if pins else self.fit_lab(picture)
        if fit is None:
            raise NoLabError
        if not pins and (restored := restore_shape(picture, fit, self.fit_lab)):
            observation = self._read_lab(*restored).resized(picture.size)
            return replace(observation, advice=(*observation.advice, Advice.SQUASHED))
        return self._read_lab(picture, fit)

    def _read_lab(self, picture: Pyramid, fit: LabFit) -> Observation:
        fit = read_walls(picture, fit, wall_whites(picture, fit.view, fit.rooms)[0]).normalised()
        _, _, contents = self.read_contents(picture, fit, detect_in_rooms(picture, fit, fit.rooms, self.pieces))
        rooms, view = tuple(contents.rooms.values()), fit.view
        advice = advise_on_space(view, fit.rooms)
        if Advice.OUT_OF_VIEW not in advice and any(room.covered for room in rooms):
            advice = (Advice.COVERED, *advice)
        advice = advise_on_other_lab(picture, view, fit.rooms) + advice
        if trouble := _colour_trouble(picture, fit):
            rooms, advice = tuple(replace(room, sure=False) for room in rooms), (COLOUR_ADVICE[trouble], *advice)
        advice += advise_on_picture(picture, view, [room.cell for room in rooms if not room.covered] or fit.rooms)
        if contents.glare:
            rooms = tuple(replace(room, covered=True) if room.cell in contents.glare else room for room in rooms)
            advice += () if Advice.GLARE in advice else (Advice.GLARE,)
        return Observation(Reading(rooms, trouble=trouble), view, contents.pieces, advice)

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
        contents = assign_to_rooms(fit, candidates, self.palette, others, self.pieces)
        doubts = contents.doubt
        doubtful = [cell for cell, doubt in doubts.items() if doubt > RECHECK_DOUBT and cropped.count(cell) == 1]
        if not doubtful:
            return crops, candidates, contents
        cells = sorted(doubtful, key=lambda cell: -doubts[cell])[:MAX_RECHECKED_ROOMS]
        crops = crops + detect_in_rooms(picture, fit, cells, self.pieces, RECHECK_VARIANTS)
        candidates = merge_crops(crops)
        return crops, candidates, assign_to_rooms(fit, candidates, self.palette, others, self.pieces)
