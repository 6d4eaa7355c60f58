"""Watches a stream of frames, and reports the table each time it comes to rest changed."""

from collections import deque
from dataclasses import dataclass, replace
from enum import StrEnum

import cv2
import numpy as np

from cakeref.reading import Reading
from cakeref.sources.frame import Frame, Image
from cakeref.vision.detection.advice import advise, advise_without_lab, covered_places, may_go_on_outside
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import ROOMS, LabFit
from cakeref.vision.detection.reader import Pins, Reader
from cakeref.vision.sight import Advice, Sight
from cakeref.vision.tracking.stillness import Stillness
from cakeref.vision.tracking.tracker import Tracker
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import HEXAGON

AVERAGED = 3  # frames of a rest, against sensor noise
RETRY = 2.0  # seconds between looks while there is no clear view of a lab
PATIENCE = 12.0  # seconds after which whatever lies on the lab is taken to be there to stay
GAP = 30.0  # seconds without a clear view in which turns may have been missed
SURROUNDINGS = 1.7  # tile sides around each room in which movement counts


class Scene(StrEnum):
    SEARCHING = "searching"
    MOVING = "moving"
    COVERED = "covered"
    AT_REST = "at-rest"


@dataclass(frozen=True, slots=True)
class Capture:
    sight: Sight
    image: Image


def _is_news(old: Reading, new: Reading) -> bool:
    def contents(reading: Reading) -> list[object]:
        return [(room.cell, room.subjects, room.cakes, room.tokens, room.in_view) for room in reading.rooms]

    return contents(old) != contents(new) or any(
        b.sure and not a.sure for a, b in zip(old.rooms, new.rooms, strict=True)
    )


class Watcher:
    def __init__(self, reader: Reader, right_to_left: bool = False) -> None:
        self.reader = reader
        self.scene = Scene.SEARCHING
        self.advice: tuple[Advice, ...] = ()
        self._tracker = Tracker(reader, right_to_left)
        self._stillness = Stillness()
        self._recent: deque[Frame] = deque(maxlen=AVERAGED)
        self._told: Reading | None = None
        self._read_rest: float | None = None  # the start of the rest that was last looked at
        self._looked: float | None = None
        self._blocked: float | None = None  # when the lab was first found covered
        self._tolerated: set[Place] = set()
        self._last_clear: float | None = None

    @property
    def sight(self) -> Sight | None:
        """The latest sight, which follows slides and bumps that change nothing in the game."""
        return self._tracker.sight

    def resume(self, sight: Sight) -> None:
        """Go on from a recorded sight, keeping its cells."""
        self._tracker.resume(sight)
        self._told, self._read_rest, self._last_clear = sight.reading, None, -np.inf

    def pin(self, pins: Pins) -> None:
        self._tracker.pin(pins)
        self.look_again()

    def look_again(self) -> None:
        """Report the next rest even if nothing has changed."""
        self._told = self._read_rest = None

    def feed(self, frame: Frame) -> Capture | None:
        if frame.alone:
            picture = Pyramid(frame.image)
            survey, anchored = self._locate(picture, frame.time)
            return self._read(picture, survey, anchored, frame.time, after_gap=False) if survey else None
        still = self._stillness
        if not still.feed(frame):
            return None
        if still.since == frame.time:
            self._recent.clear()
        self._recent.append(frame)
        self._looked = frame.time if self._looked is None else self._looked
        retry = self.scene in (Scene.SEARCHING, Scene.COVERED) and frame.time - self._looked >= RETRY
        if still.at_rest and (self._read_rest != still.since or retry):
            return self._look_at_rest(frame.time)
        if still.at_rest:
            self._last_clear = frame.time if self.scene is Scene.AT_REST else self._last_clear
        elif self.scene is not Scene.SEARCHING:
            self.scene = Scene.MOVING
        elif retry:
            # People may never stop moving elsewhere in the picture, so find out which part of it matters.
            self._locate(Pyramid(frame.image), frame.time)
        return None

    def flush(self) -> Capture | None:
        """At the end of a source: its last frames count as a rest, however short."""
        unread = self._recent and self._read_rest != self._stillness.since
        return self._look_at_rest(self._recent[-1].time) if unread else None

    def _look_at_rest(self, now: float) -> Capture | None:
        since = self._read_rest = self._stillness.since
        image = self._recent[0].image
        for count, frame in enumerate(list(self._recent)[1:], 2):
            image = np.asarray(cv2.addWeighted(image, 1 - 1 / count, frame.image, 1 / count, 0))
        picture = Pyramid(image)
        survey, anchored = self._locate(picture, now)
        if survey is None:
            return None
        covered = covered_places(survey)
        if covered - self._tolerated or self._lost_a_room(survey):
            self._blocked = since if self._blocked is None else self._blocked
            if now - self._blocked < PATIENCE or now - since < RETRY:
                self.scene = Scene.COVERED
                return None
        after_gap = self._last_clear is not None and since - self._last_clear > GAP
        self._blocked, self._tolerated, self._last_clear = None, covered, now
        self._stillness.note_clear()
        return self._read(picture, survey, anchored, since, after_gap)

    def _locate(self, picture: Pyramid, now: float) -> tuple[LabFit | None, bool]:
        self._looked = now
        survey, anchored = self._tracker.locate(picture)
        if survey is None:
            self.scene, self.advice = Scene.SEARCHING, advise_without_lab(picture)
            self._stillness.watch_only(None)
        else:
            self.advice = advise(picture, survey.normalised(), self._tracker.right_to_left)
            points = (survey.centres[:, None] + SURROUNDINGS * HEXAGON).reshape(-1, 2)
            self._stillness.watch_only(survey.view.to_pixels(points), picture.size)
        return survey, anchored

    def _read(self, picture: Pyramid, survey: LabFit, anchored: bool, time: float, after_gap: bool) -> Capture | None:
        sight = self._tracker.read(picture, survey, anchored, time)
        self.scene = Scene.AT_REST
        if self._told is not None and not _is_news(self._told, sight.reading):
            return None
        self._told = sight.reading
        return Capture(replace(sight, reading=replace(sight.reading, after_gap=after_gap)), picture.image)

    def _lost_a_room(self, survey: LabFit) -> bool:
        """A room that is missing is under a hand or in one, unless the lab has been pushed out of the picture."""
        expected = sum(room.in_view for room in self.sight.reading.rooms) if self.sight else 0
        return len(survey.rooms) < min(expected, ROOMS) and not may_go_on_outside(survey)
