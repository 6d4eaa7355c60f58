"""Watches a stream of frames, and reports the lab whenever there is news of it."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

from cakeref.reading import Cause
from cakeref.sources.frame import Frame, Image
from cakeref.vision.detection.advice import advise_on_picture, advise_on_space, advise_without_lab
from cakeref.vision.detection.colourfulness import FADED, GREY, colourfulness
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.reader import Pins, Reader
from cakeref.vision.sight import Advice, Sight
from cakeref.vision.tracking.feed import Feed
from cakeref.vision.tracking.lab_state import LabState
from cakeref.vision.tracking.news import News
from cakeref.vision.tracking.tracker import Tracker
from cakeref.vision.tracking.trouble import Alarm, cause_of
from cakeref_calibration.view import View

ADVISE_EVERY, JUDGE_EVERY = 0.5, 4.0  # seconds between checks of the space around the lab, and of light and focus
IDLE_GLANCE = 0.9  # seconds between glances at a picture that does not change
MISSED_TURNS = 2  # tiles laid at once that show that play went on unseen


class Scene(StrEnum):
    SEARCHING = "searching"
    MOVING = "moving"
    COVERED = "covered"
    AT_REST = "at-rest"


@dataclass(frozen=True, slots=True)
class Capture:
    sight: Sight
    image: Image


class Watcher:
    def __init__(self, reader: Reader, right_to_left: bool = False) -> None:
        self.reader = reader
        self.right_to_left = right_to_left  # until the tiles that are laid say otherwise
        self.scene = Scene.SEARCHING
        self.advice: tuple[Advice, ...] = ()
        self._tracker, self._feed, self._news, self._alarm = Tracker(reader), Feed(), News(), Alarm()
        self._frame: Frame | None = None  # the last that was glanced at
        self._skipped: Frame | None = None  # the latest since
        self._coloured, self._palest = True, math.inf  # the least colourfulness at which rooms were read
        self._looked = self._advised = self._judged = -math.inf
        self._faults: tuple[Advice, ...] = ()  # of the picture
        self._laid, self._frozen = 0, False

    @property
    def sight(self) -> Sight | None:
        """The lab as it is known, where it lies in the latest frame."""
        tracker = self._tracker
        if not (tracker.lab and tracker.view):
            return None
        time, size = (self._frame.time, self._frame.size) if self._frame else (0.0, tracker.view.size)
        sight = tracker.lab.sight(tracker.view.resized(size), time, tracker.clear)
        return replace(sight, reading=replace(sight.reading, trouble=self._alarm.trouble), advice=self.advice)

    def resume(self, sight: Sight) -> None:
        """Go on from a recorded sight, keeping its cells."""
        self._tracker.resume(sight)

    def pin(self, pins: Pins) -> None:
        self._tracker.pin(pins)
        self.look_again()

    def look_again(self) -> None:
        """Read every room again, and report them even if nothing has changed."""
        self._tracker.read_again()
        self._news, self._looked = News(), -math.inf

    def feed(self, frame: Frame) -> Capture | None:
        if frame.alone:
            self._look(frame, None)
            return self._report(at_once=True)
        feed, tracker = self._feed, self._tracker
        if not feed.glance(frame):
            self._skipped = frame
            return None
        self._skipped = None
        if feed.thawed is not None and (capture := self._after_standstill(frame, feed.thawed)):
            return capture
        settled = self._looked - feed.since > IDLE_GLANCE and frame.time - self._looked < IDLE_GLANCE
        stuck = feed.lost_its_noise or (feed.stuck and self.scene is not Scene.AT_REST)
        self._frozen = feed.repeats.looping or (stuck and self.scene is not Scene.SEARCHING)
        if self._frozen:
            self._frame = frame
            tracker.unseen_since(feed.since)
        elif feed.unchanged and settled:
            self._frame = frame
            tracker.confirm(frame.time)
        else:
            self._look(frame, feed.settle)
        return self._report(at_once=False)

    def flush(self) -> Capture | None:
        """At the end of a source: its last frame counts as a rest, however short."""
        if self._frame is None or self._frame.alone:
            return None
        if (self._skipped or self.scene is not Scene.AT_REST) and self._alarm.trouble is not Cause.FROZEN:
            self._look(self._skipped or self._frame, None)
        self._news = News()
        return self._report(at_once=True)

    def _look(self, frame: Frame, settle: float | None) -> None:
        picture, tracker = Pyramid(frame.image), self._tracker
        self._frame, self._looked = frame, frame.time
        colour = colourfulness(picture.image)
        self._coloured = colour > max(GREY, min(FADED, self._palest / 2) if self._palest < math.inf else 0)
        if self._coloured:
            tracker.glance(picture, frame.time, settle)
        else:
            tracker.only_find(picture, frame.time, alone=settle is None)
        lab, view = tracker.lab, tracker.view
        self._palest = min(self._palest, colour) if tracker.clear else self._palest
        if lab and lab.rightward:
            self.right_to_left = lab.rightward > 0
        if not self._coloured and Advice.DARK in advise_without_lab(picture):  # a covered lens, or no light at all
            self._coloured, tracker.lost = True, True
        if tracker.lost or not (lab and view):
            self.scene, self._advised = Scene.SEARCHING, -math.inf
            self.advice = advise_without_lab(picture) if self._coloured else (Advice.NO_COLOUR,)
            return
        unseen = lab.tiles.keys() - tracker.clear
        self.scene = Scene.MOVING if unseen & lab.rests.touched else Scene.COVERED if unseen else Scene.AT_REST
        self._advise(picture, lab, view, frame.time, at_once=settle is None)

    def _advise(self, picture: Pyramid, lab: LabState, view: View, time: float, at_once: bool) -> None:
        if not self._coloured:
            self.advice, self._advised = (Advice.NO_COLOUR,), -math.inf
        elif at_once or abs(time - self._advised) > ADVISE_EVERY:
            clear = [cell for cell in lab.tiles if cell in self._tracker.clear]
            if clear and (at_once or abs(time - self._judged) > JUDGE_EVERY):
                self._faults, self._judged = advise_on_picture(picture, view, clear), time
            self.advice, self._advised = advise_on_space(view, [*lab.tiles], self.right_to_left) + self._faults, time

    def _after_standstill(self, frame: Frame, since: float) -> Capture | None:
        """If the table has leapt on by several turns, the feed was stuck. That is told before the new table."""
        before, last, lab = self.sight, self._frame, self._tracker.lab
        if not (before and last and lab) or self._alarm.trouble:
            return None
        self._look(frame, None)
        if lab.laid - self._laid < MISSED_TURNS:
            return None
        rooms = tuple(replace(r, covered=True, seen=r.seen and min(r.seen, since)) for r in before.reading.rooms)
        reading = replace(before.reading, rooms=rooms, trouble=Cause.FROZEN)
        self._news, self._laid = News(), lab.laid
        return Capture(replace(before, reading=reading), last.image)

    def _report(self, at_once: bool) -> Capture | None:
        tracker, frame, feed = self._tracker, self._frame, self._feed
        if not (tracker.lab and frame):
            return None
        self._alarm.update(cause_of(tracker, self._coloured, self._frozen, self.advice, self._alarm.trouble), frame)
        rooms = {cell: tile.room for cell, tile in tracker.lab.tiles.items()}
        hold = 0 if at_once or feed.quick else 1
        if not self._news.is_due(rooms, tracker.clear, self._alarm.trouble, frame.time, hold):
            return None
        sight = self.sight
        assert sight
        feed.repeats.changes += self._news.tell(rooms, tracker.clear, self._alarm.trouble)
        sight = replace(sight, reading=replace(sight.reading, after_gap=tracker.replaced))
        if tracker.lab.laid > self._laid:
            feed.note_turn()
        tracker.replaced, self._laid = False, tracker.lab.laid
        return Capture(sight, frame.image)
