"""Reads one picture."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cakeref.errors import NoLabError
from cakeref.reading import Reading
from cakeref.rules.parts import Cell
from cakeref.sources.frame import Image
from cakeref.vision.detection import crops
from cakeref.vision.detection.advice import advise_on_picture, advise_on_space
from cakeref.vision.detection.colourfulness import GREY, colourfulness
from cakeref.vision.detection.crops import ROOM_SIDE, Pyramid
from cakeref.vision.detection.icon_detection import read_walls
from cakeref.vision.detection.lab_detection import LabFit, find_lab, survey_from
from cakeref.vision.detection.piece_detection import Detection, RoomCrop, look_at_rooms, pool
from cakeref.vision.detection.room_contents import UNSURE, Contents, fill_rooms
from cakeref.vision.detection.tile_detection import look_at_tiles
from cakeref.vision.sight import Advice, Sight
from cakeref_calibration.lattice import Place, bend_of, fit_pins
from cakeref_calibration.lens import Lens
from cakeref_calibration.palette import Palette
from cakeref_calibration.view import Points

Pins = Mapping[Cell, tuple[float, float]]
SMALLEST_PICTURE = 64
SECOND_LOOKS = 6  # rooms; a bound on the time that a bad picture takes


def _variant(flip: int, scale: float, shift: float) -> Points:
    middle, axes = (ROOM_SIDE - 1) / 2, np.diag([flip * scale, scale])
    return np.r_[np.c_[axes, middle - axes.sum(1) * middle + shift], [(0, 0, 1)]]


FIRST_LOOK = (np.eye(3),)
OTHER_LOOKS = (_variant(-1, 0.94, 1.5), _variant(1, 1.05, -2))


def cut_rooms(
    picture: Pyramid, survey: LabFit, places: Iterable[Place], variants: tuple[Points, ...] = FIRST_LOOK
) -> list[tuple[Place, Points, Image]]:
    whites = dict(zip(survey.rooms, crops.wall_whites(picture, survey.view, survey.rooms), strict=True))
    frames = dict(zip(survey.rooms, crops.room_frames(survey.view, survey.rooms, survey.view.zenith), strict=True))
    return [(p, frames[p] @ v, crops.room_crop(picture, frames[p] @ v, whites[p])) for p in places for v in variants]


class Reader:
    """Turns a picture into a sight of the lab. `palette` and `lens` may be changed between pictures."""

    def __init__(self, palette: Palette | None = None, lens: Lens | None = None) -> None:
        self.palette = palette or Palette()
        self.lens = lens

    def read(self, image: Image, pins: Pins | None = None) -> Sight:
        """Raises NoLabError. `pins` are room centres placed by a person, which overrule the automatic fit."""
        picture = Pyramid(image)
        survey = self.survey_pinned(picture, pins) if pins else self.survey(picture)
        if survey is None:
            raise NoLabError
        survey = read_walls(picture, survey, crops.wall_whites(picture, survey.view, survey.rooms)[0]).normalised()
        looks = look_at_rooms(survey.view, cut_rooms(picture, survey, survey.rooms))
        _, _, contents = self.look_closer(picture, survey, looks)
        rooms, view = tuple(contents.rooms.values()), survey.view
        advice = advise_on_space(view, survey.rooms)
        if Advice.OUT_OF_VIEW not in advice and any(room.covered for room in rooms):
            advice = (Advice.COVERED, *advice)
        if colourfulness(image) < GREY:
            rooms, advice = tuple(replace(room, sure=False) for room in rooms), (Advice.NO_COLOUR, *advice)
        advice += advise_on_picture(picture, view, [room.cell for room in rooms if not room.covered] or survey.rooms)
        if contents.glare:
            rooms = tuple(replace(room, covered=True) if room.cell in contents.glare else room for room in rooms)
            advice += () if Advice.GLARE in advice else (Advice.GLARE,)
        return Sight(Reading(rooms), view, contents.sightings, advice)

    def survey(self, picture: Pyramid, was_mirrored: bool = False) -> LabFit | None:
        if min(picture.size) < SMALLEST_PICTURE:
            return None
        return find_lab(picture, bend_of(self.lens, picture.size), was_mirrored)

    def survey_pinned(self, picture: Pyramid, pins: Pins) -> LabFit:
        view = fit_pins({(row, x): at for (row, x), at in pins.items()}, picture.size, bend_of(self.lens, picture.size))
        found = survey_from(picture, view, pins, None, fixed=True)
        found = found or LabFit(view, (), look_at_tiles(picture, view, pins, np.ones(3)))
        looks = {place: replace(look, present=1.0) if place in pins else look for place, look in found.looks.items()}
        rows = range(max(row for row, _ in pins) - 2, min(row for row, _ in pins) + 3)
        return LabFit(view, tuple(sorted({*pins, *(place for place in found.rooms if place[0] in rows)})), looks)

    def look_closer(
        self, picture: Pyramid, survey: LabFit, looks: list[RoomCrop], others: Sequence[Detection] = ()
    ) -> tuple[list[RoomCrop], list[Detection], Contents]:
        """Reads the looks, after adding mirrored and resized ones at the most doubtful rooms that have had only one."""
        seen, spots = [look.place for look in looks], pool(looks)
        contents = fill_rooms(survey, spots, self.palette, others)
        doubts = contents.doubt
        doubtful = [cell for cell, doubt in doubts.items() if doubt > UNSURE / 2 and seen.count(cell) == 1]
        if not doubtful:
            return looks, spots, contents
        places = sorted(doubtful, key=lambda cell: -doubts[cell])[:SECOND_LOOKS]
        looks = looks + look_at_rooms(survey.view, cut_rooms(picture, survey, places, OTHER_LOOKS))
        spots = pool(looks)
        return looks, spots, fill_rooms(survey, spots, self.palette, others)
