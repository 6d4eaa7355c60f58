"""Takes the frames of a video or a camera one by one, and reports the lab whenever it has changed."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

from cakeref.deck import Deck
from cakeref.reading import Cause
from cakeref.sources.frame import Frame, Image
from cakeref.vision.cards import PileWatcher, seen_until
from cakeref.vision.detection.camera_advice import advise_on_picture, advise_on_space, advise_without_lab
from cakeref.vision.detection.colourfulness import MIN_COLOURFULNESS, colourfulness
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.other_lab import advise_on_other_lab
from cakeref.vision.detection.picture_reader import Pins, Reader
from cakeref.vision.detection.picture_shape import MIN_ROOMS
from cakeref.vision.observation import COLOUR_ADVICE, Advice, Observation
from cakeref.vision.tracking.frame_monitor import FrameMonitor
from cakeref.vision.tracking.frame_shape import FrameShape
from cakeref.vision.tracking.lab_state import LabState
from cakeref.vision.tracking.lab_tracker import LabTracker
from cakeref.vision.tracking.report_scheduler import ReportScheduler
from cakeref.vision.tracking.view_problems import ProblemTimer, current_problem
from cakeref_calibration.view import View

SPACE_CHECK_SECONDS = 0.5  # between checks of the space around the lab
PICTURE_CHECK_SECONDS = 4.0  # between checks of light and focus
OTHER_LAB_CHECK_SECONDS = 12.0  # between searches for a second lab
IDLE_SECONDS = 0.9  # between the frames that are processed while the picture does not change
MIN_MISSED_TURNS = 2  # so many tiles laid at once show that play went on unseen
# A compressed video keeps traces of old colour. So a picture also counts as black and white if its colourfulness is
# below the first of these, and below the second as a share of the lowest at which rooms were read.
FADED_COLOURFULNESS, FADED_SHARE = 0.075, 0.5


class LabStatus(StrEnum):
    """What the latest frame shows of the lab."""

    SEARCHING = "searching"
    MOVING = "moving"
    COVERED = "covered"
    AT_REST = "at-rest"


@dataclass(frozen=True, slots=True)
class ObservedFrame:
    """What was read, together with the picture that it was read from."""

    observation: Observation
    image: Image


class Watcher:
    def __init__(self, reader: Reader, right_to_left: bool = False) -> None:
        self.reader = reader
        self.right_to_left = right_to_left  # until the tiles that are laid show otherwise
        self.deck: Deck = ()
        self.status = LabStatus.SEARCHING
        self.advice: tuple[Advice, ...] = ()
        self._tracker, self._monitor = LabTracker(reader), FrameMonitor()
        self._reports, self._timer = ReportScheduler(), ProblemTimer()
        self._pile = PileWatcher()
        self._frame: Frame | None = None  # the latest that was sampled
        self._skipped: Frame | None = None  # the latest since then
        self._shape, self._frozen = FrameShape(reader), False
        self._colour_trouble: Cause | None = None
        self._lowest_colourfulness = math.inf  # at which rooms were read
        self._processed_at = self._space_checked_at = self._picture_checked_at = -math.inf
        self._picture_advice: tuple[Advice, ...] = ()
        self._other_lab_advice: tuple[Advice, ...] = ()
        self._other_lab_checked_at = -math.inf
        self._tiles_laid = 0  # as of the last report

    @property
    def observation(self) -> Observation | None:
        """The lab as it is known, where it lies in the latest frame."""
        tracker = self._tracker
        if not (tracker.lab and tracker.view):
            return None
        time, size = (self._frame.time, self._frame.size) if self._frame else (0.0, tracker.view.size)
        known = tracker.lab.observation(tracker.view.resized(self._shape.true_size(size)), time, tracker.current)
        known = known.resized(size)
        reading = replace(known.reading, trouble=self._timer.problem, pile=self._pile.top)
        return replace(known, reading=reading, advice=self.advice)

    def resume(self, recorded: Observation) -> None:
        """Goes on from a recorded observation, and keeps its cells."""
        self._tracker.resume(recorded)
        self._pile.resume(recorded.reading.pile)

    def pin(self, pins: Pins) -> None:
        self._tracker.pin(self._shape.restored_pins(pins, self._frame.size) if self._frame else pins)
        self.look_again()

    def look_again(self) -> None:
        """Has every room read again, and reported even if nothing has changed."""
        self._tracker.read_again()
        self._reports, self._processed_at = ReportScheduler(), -math.inf

    def feed(self, frame: Frame) -> ObservedFrame | None:
        """Takes the next frame, and returns something only if the referee should hear of it."""
        if frame.is_photograph:
            self._process(frame, None)
            return self._report(at_once=True)
        monitor, tracker = self._monitor, self._tracker
        if not monitor.sample(frame):
            self._skipped = frame
            return None
        self._skipped = None
        if monitor.jumped_from is not None and (report := self._report_past_freeze(frame, monitor.jumped_from)):
            return report
        settled = self._processed_at - monitor.unchanged_since > IDLE_SECONDS
        stuck = monitor.lost_its_noise or (monitor.stopped_mid_movement and self.status is not LabStatus.AT_REST)
        self._frozen = monitor.loops.looping or (stuck and self.status is not LabStatus.SEARCHING)
        if self._frozen:
            self._frame = frame
            tracker.mark_unseen_since(monitor.unchanged_since)
            self._pile.mark_unseen_since(monitor.unchanged_since)
        elif monitor.unchanged and settled and frame.time - self._processed_at < IDLE_SECONDS:
            self._frame = frame
            tracker.mark_seen(frame.time)
            self._pile.mark_seen(frame.time)
        else:
            self._process(frame, monitor.settle_seconds)
        return self._report(at_once=False)

    def flush(self) -> ObservedFrame | None:
        """To be called at the end of a source. Its last frame is read like a photograph, even if things still move."""
        if self._frame is None or self._frame.is_photograph:
            return None
        if (self._skipped or self.status is not LabStatus.AT_REST) and self._timer.problem is not Cause.FROZEN:
            self._process(self._skipped or self._frame, None)
        self._reports = ReportScheduler()
        return self._report(at_once=True)

    def _process(self, frame: Frame, settle_seconds: float | None) -> None:
        tracker, photograph = self._tracker, settle_seconds is None
        if photograph:
            self._shape.learn(frame)
        picture, first_lab = self._shape.restored(frame), not (tracker.lab and tracker.lab.was_read)
        self._frame, self._processed_at = frame, frame.time
        colour, lowest = colourfulness(picture.image), self._lowest_colourfulness
        faded = lowest < math.inf and colour <= min(FADED_COLOURFULNESS, FADED_SHARE * lowest)
        coloured = colour > MIN_COLOURFULNESS and not faded
        if coloured:
            tracker.update(picture, frame.time, settle_seconds)
        else:
            tracker.find_without_reading(picture, frame.time, photograph)
        if len(tracker.current) >= MIN_ROOMS and self._shape.learn(frame, for_good=True):
            tracker.lab = None if first_lab else tracker.lab  # what was read in the wrong shape is not kept
            self._process(frame, None)
            return
        lab, view = tracker.lab, tracker.view
        if coloured:
            rooms = [*lab.tiles] if lab and not tracker.lost else []
            self._pile.update(self.deck, picture.image, frame.time, view, rooms, frame.is_photograph)
        else:
            self._pile.mark_unseen_since(frame.time)
        self._colour_trouble = (None if tracker.lost else tracker.colour_trouble) if coloured else Cause.NO_COLOUR
        self._lowest_colourfulness = min(lowest, colour) if tracker.current else lowest
        if lab and lab.laid_rightward:
            self.right_to_left = lab.laid_rightward > 0
        if not coloured and Advice.DARK in advise_without_lab(picture):  # a covered lens, or no light at all
            self._colour_trouble, tracker.lost = None, True
        if tracker.lost or not (lab and view):
            self.status, self._space_checked_at = LabStatus.SEARCHING, -math.inf
            self.advice = (Advice.NO_COLOUR,) if self._colour_trouble else advise_without_lab(picture)
            return
        unseen = lab.tiles.keys() - tracker.current
        self.status = (
            LabStatus.MOVING if unseen & lab.changes.touched else LabStatus.COVERED if unseen else LabStatus.AT_REST
        )
        self._update_advice(picture, lab, view, frame.time, at_once=photograph)

    def _update_advice(self, picture: Pyramid, lab: LabState, view: View, time: float, at_once: bool) -> None:
        if self._colour_trouble:
            self.advice, self._space_checked_at = (COLOUR_ADVICE[self._colour_trouble],), -math.inf
        elif at_once or abs(time - self._space_checked_at) > SPACE_CHECK_SECONDS:
            clear = [cell for cell in lab.tiles if cell in self._tracker.current]
            if clear and (at_once or abs(time - self._picture_checked_at) > PICTURE_CHECK_SECONDS):
                self._picture_advice, self._picture_checked_at = advise_on_picture(picture, view, clear), time
            if clear and (at_once or abs(time - self._other_lab_checked_at) > OTHER_LAB_CHECK_SECONDS):
                self._other_lab_advice = advise_on_other_lab(picture, view, [*lab.tiles])
                self._other_lab_checked_at = time
            space = advise_on_space(view, [*lab.tiles], self.right_to_left)
            squashed = (Advice.SQUASHED,) if self._frame and self._frame.size != picture.size else ()
            self.advice = self._other_lab_advice + space + self._picture_advice + squashed
            self._space_checked_at = time

    def _report_past_freeze(self, frame: Frame, since: float) -> ObservedFrame | None:
        """If the table has jumped ahead by several turns, the picture was frozen. That is reported first."""
        before, last, lab = self.observation, self._frame, self._tracker.lab
        if not (before and last and lab) or self._timer.problem:
            return None
        self._process(frame, None)
        if lab.tiles_laid - self._tiles_laid < MIN_MISSED_TURNS:
            return None
        rooms = tuple(replace(r, covered=True, seen=r.seen and min(r.seen, since)) for r in before.reading.rooms)
        pile = before.reading.pile and seen_until(before.reading.pile, since)
        reading = replace(before.reading, rooms=rooms, trouble=Cause.FROZEN, pile=pile)
        self._reports, self._tiles_laid = ReportScheduler(), lab.tiles_laid
        return ObservedFrame(replace(before, reading=reading), last.image)

    def _report(self, at_once: bool) -> ObservedFrame | None:
        tracker, frame, monitor, timer = self._tracker, self._frame, self._monitor, self._timer
        if not (tracker.lab and frame):
            return None
        timer.update(current_problem(tracker, self._colour_trouble, self._frozen, self.advice, timer.problem), frame)
        rooms = {cell: tile.room for cell, tile in tracker.lab.tiles.items()}
        wait = not (at_once or monitor.time_lapse)
        lab_is_due = self._reports.is_due(rooms, tracker.current, timer.problem, frame.time, wait)
        if not (lab_is_due or self._reports.pile_is_due(self._pile.top, frame.is_photograph)):
            return None
        known = self.observation
        assert known
        changed = self._reports.mark_reported(rooms, tracker.current, timer.problem)
        self._reports.mark_pile_reported(self._pile.top, frame.time, changed)
        monitor.loops.table_changes += changed
        known = replace(known, reading=replace(known.reading, after_gap=tracker.replaced))
        if tracker.lab.tiles_laid > self._tiles_laid:
            monitor.note_turn()
        tracker.replaced, self._tiles_laid = False, tracker.lab.tiles_laid
        return ObservedFrame(known, frame.image)
