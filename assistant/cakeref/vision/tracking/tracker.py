"""Reads the same lab again and again, looking only at the rooms that changed."""

from dataclasses import replace

import cv2
import numpy as np

from cakeref.reading import Reading
from cakeref.sources.frame import Image
from cakeref.vision.detection.advice import advise, covered_places
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.icon_detection import read_walls
from cakeref.vision.detection.lab_detection import ROOMS, LabFit, survey_from
from cakeref.vision.detection.piece_detection import RoomCrop, look_at_rooms
from cakeref.vision.detection.reader import Pins, Reader, cut_rooms
from cakeref.vision.detection.room_contents import fill_rooms
from cakeref.vision.sight import Sight
from cakeref.vision.tracking import memory
from cakeref.vision.tracking.matching import best_shift
from cakeref_calibration.lattice import bend_of
from cakeref_calibration.view import Points, View, plane_point

JITTER = 0.035  # tile sides; a fit that moves less than this is left as it was
NUDGE = 0.3  # tile sides; beyond this the lab is taken to have been moved
CROP_CHANGE = 26  # grey levels


def _drift(old: View, new: LabFit) -> float:
    return float(np.linalg.norm(old.to_plane(new.view.to_pixels(new.centres)) - new.centres, axis=1).max())


def _offset(survey: LabFit) -> Points:
    seen = [place for place in survey.rooms if place in survey.looks]
    misses = [survey.view.to_plane(survey.looks[place].mark.pixels[0]) - plane_point(place) for place in seen]
    return np.asarray(np.median(misses or [np.zeros(2)], axis=0))


def _same(old: Image, new: Image) -> bool:
    return bool(cv2.absdiff(cv2.blur(old, (3, 3)), cv2.blur(new, (3, 3))).max() < CROP_CHANGE)


class Tracker:
    def __init__(self, reader: Reader, right_to_left: bool = False) -> None:
        self.reader, self.right_to_left = reader, right_to_left
        self.sight: Sight | None = None
        self._looks: list[RoomCrop] = []
        self._pins: Pins | None = None
        self._pinned: Points | None = None  # while a person's fit stands: how far the tiles seemed to be off it

    def resume(self, sight: Sight) -> None:
        self.sight, self._looks = sight, []

    def pin(self, pins: Pins) -> None:
        self._pins = pins or None
        self._pinned = None

    def locate(self, picture: Pyramid) -> tuple[LabFit | None, bool]:
        """The lab, and whether it lies where it lay."""
        if self._pins:
            survey = self.reader.survey_pinned(picture, self._pins)
            self._pins, self._pinned = None, _offset(survey)
            return survey, False
        if self.sight is None or self.sight.view.size != picture.size:
            return self.reader.survey(picture), False
        view, cells = self.sight.view, [room.cell for room in self.sight.reading.rooms if room.in_view]
        near = survey_from(
            picture, view, cells, bend_of(self.reader.lens, picture.size), fixed=self._pinned is not None
        )
        drift = _drift(view, near) if near else np.inf
        if near and self._pinned is not None:
            drift = 2 * float(np.linalg.norm(_offset(near) - self._pinned))
        if near and drift < NUDGE and (len(near.rooms) >= min(len(cells), ROOMS) - 1 or covered_places(near)):
            return replace(near, view=view) if drift < JITTER else near, True
        found = self.reader.survey(picture, view.mirrored)
        if near and drift < NUDGE and (found is None or found.clear <= near.clear):
            return near, True
        self._pinned = None if found else self._pinned
        return found or near, False

    def read(self, picture: Pyramid, survey: LabFit, anchored: bool, time: float) -> Sight:
        before, palette = self.sight, self.reader.palette
        survey = read_walls(picture, survey if anchored else survey.normalised())
        looks = self._look(picture, survey, reuse=before is not None and survey.view == before.view)
        looks, spots, contents = self.reader.look_closer(picture, survey, looks)
        if before:
            old = {room.cell: room for room in before.reading.rooms}
            shift = best_shift(old, contents.rooms, anchored)
            if shift != (0, 0):
                survey, anchored, looks = survey.moved(*shift), False, []
                spots = [replace(spot, at=spot.at + plane_point(shift)) for spot in spots]
            spots = memory.encouraged(spots, before)
            contents = fill_rooms(survey, spots, palette, memory.hidden_pieces(spots, before, survey.view))
        rooms = (
            memory.remembered(contents, survey, before, self.right_to_left)
            if before
            else tuple(contents.rooms.values())
        )
        reading = Reading(rooms, time, anchored or before is None)
        self.sight = Sight(reading, survey.view, contents.sightings, advise(picture, survey, self.right_to_left))
        self._looks = looks
        return self.sight

    def _look(self, picture: Pyramid, survey: LabFit, reuse: bool) -> list[RoomCrop]:
        cuts = cut_rooms(picture, survey, survey.rooms)
        first = {look.place: look.crop for look in reversed(self._looks)} if reuse else {}
        unchanged = {place for place, _, crop in cuts if place in first and _same(first[place], crop)}
        fresh = look_at_rooms(survey.view, [cut for cut in cuts if cut[0] not in unchanged])
        return [look for look in self._looks if look.place in unchanged] + fresh
