"""Keeps track of where the lab lies from frame to frame, and has the cells that changed examined."""

import math
from collections.abc import Sequence

from cakeref.reading import Cause
from cakeref.rules.parts import ROOMS_IN_LAB, ROWS
from cakeref.vision.cells import ROW_NEIGHBOUR_STEPS
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.picture_reader import Pins, Reader
from cakeref.vision.detection.print_colours import judge_colours
from cakeref.vision.observation import Observation
from cakeref.vision.tracking.lab_state import LabState
from cakeref.vision.tracking.optical_flow import follow
from cakeref.vision.tracking.redetection import WHOLE_LAB, align, find_again, view_error
from cakeref.vision.tracking.top_view import TopView
from cakeref_calibration.lattice import lens_distortion
from cakeref_calibration.view import Coords, View

FLOW_EVERY_FRAMES = 5  # optical flow is run only so often while the view is steady
MIN_CONFIRMING_ROOMS = 3  # the fewest unchanged rooms that can show that the lab has not moved by a whole tile

# Checking a followed view by detecting the lab again.
REDETECT_SECONDS = 30.0
REDETECT_CLEAR_SECONDS = 15.0  # while the lab is clear
MAX_CHANGED_IF_CLEAR = 1  # rooms
RECENTLY_DETECTED_SECONDS = 1.0  # for so long after a detection, the view is trusted
MAX_VIEW_ERROR = 0.07  # tile sides by which the view may miss a fit of the whole lab
MAX_ROUGH_VIEW_ERROR = 0.13  # the same for a fit of part of the lab, or a pinned view

# Searching for a lab that is lost.
FAILURES_PER_FRAME_WAITED = 2  # the pause between searches grows by a frame after so many failures
MAX_FRAMES_BETWEEN_SEARCHES = 5
THOROUGH_EVERY_SEARCHES = 8
SEARCHES_FOR_ALL_ROWS = 8  # after so many, a first lab is accepted although one of its rows has not been seen
SEARCHES_FOR_OTHER_LAB = 5  # after so many in a row find a whole lab that is not the known one, that one is taken


class LabTracker:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.lab: LabState | None = None
        self.view: View | None = None
        self.current: set[Coords] = set()  # the cells that the latest frame shows as they were last read
        self.lost = True
        self.replaced = False  # whether another lab was taken, whose cells are unrelated to the earlier ones
        self.colour_trouble: Cause | None = None  # as the icons last showed it; nothing is read while there is any
        self._following = False
        self._frames_since_flow = 0
        self._pins: Pins | None = None  # that are still to be fitted
        self._pinned = False  # a person's fit is kept for as long as it can be followed
        self._detected_at = -math.inf
        self._failed_searches = self._other_lab_finds = self._frames_to_wait = 0

    def resume(self, recorded: Observation) -> None:
        self.lab, self.view, self._following = LabState.resumed(self.reader, recorded), recorded.view, False

    def pin(self, pins: Pins) -> None:
        self._pins, self._pinned, self._following = pins or None, False, False

    def read_again(self) -> None:
        self._frames_to_wait = 0
        if self.lab and self._following:
            self.lab.changes.forget()

    def update(self, picture: Pyramid, time: float, settle_seconds: float | None) -> None:
        """A change is read once it has been still for `settle_seconds`. With None, the picture is a photograph."""
        self.current, self._frames_to_wait = set(), self._frames_to_wait - 1
        photograph = settle_seconds is None
        top = self._follow(picture)
        if top and self.lab:
            self.lab.changes.update(top, self.lab.watched_cells(), time, settle_seconds)
        if not top or not self._view_is_confirmed() or self._check_is_due(time) or (photograph and not self._pinned):
            idle = top and self.lab and not self.lab.changes.due and self._recently_detected(time)
            if (self._frames_to_wait > 0 or idle) and not photograph:
                self.lost = self.lost and not top
                return
            if not (top := self._redetect(picture, top, time, photograph)):
                return
        assert self.lab
        lab, self.lost, self._failed_searches = self.lab, False, 0
        everything = photograph or not lab.changes.any_known
        due = {*lab.watched_cells()} if everything else lab.changes.due | lab.room_reader.worth_rereading(time)
        if (due or self.colour_trouble) and self._colours_are_bad(picture, top.view, [*lab.tiles]):
            return
        examined: set[Coords] = set()
        while due:
            trust_view = self._pinned or self._recently_detected(time)
            if not lab.examine(picture, top.view, due, time, photograph, trust_view):
                self._detected_at = -math.inf
                break
            examined |= due
            # Each new tile has new neighbours, where further tiles may have been laid.
            if due := {*lab.watched_cells()} - examined if everything else set():
                top = TopView(picture, top.view, [*lab.tiles])
                lab.changes.update(top, lab.watched_cells(), time, None)
        self.current = set(lab.changes.unchanged)
        self.mark_seen(time)

    def find_without_reading(self, picture: Pyramid, time: float, photograph: bool) -> None:
        """For a picture from which no room may be read."""
        self.current, self._frames_to_wait = set(), self._frames_to_wait - 1
        may_search = photograph or self._frames_to_wait <= 0
        if not self.lab and may_search and self._redetect(picture, None, time, photograph):
            self.lost = self._following = False

    def mark_seen(self, time: float) -> None:
        if self.lab:
            self.lab.mark_seen(self.current, time)

    def mark_unseen_since(self, time: float) -> None:
        """For a picture that turns out to have been frozen since then."""
        self.current = set()
        for tile in self.lab.tiles.values() if self.lab else ():
            tile.seen_at = tile.seen_at and min(tile.seen_at, time)

    def _colours_are_bad(self, picture: Pyramid, view: View, rooms: Sequence[Coords]) -> bool:
        if colours := judge_colours(picture, view, rooms):
            self.colour_trouble = colours.value
        return self.colour_trouble is not None

    def _follow(self, picture: Pyramid) -> TopView | None:
        if not (self.lab and self.view and self._following and self.view.size == picture.size):
            return None
        top, changes = TopView(picture, self.view, [*self.lab.tiles]), self.lab.changes
        changes.shift_to(top)
        self._frames_since_flow += 1
        if self._frames_since_flow < FLOW_EVERY_FRAMES and changes.is_steady(top):
            return top
        followed = follow(top, changes.known)
        self._frames_since_flow = 0 if followed is top else FLOW_EVERY_FRAMES
        self.view = followed.view if followed else self.view
        return followed

    def _view_is_confirmed(self) -> bool:
        """The print repeats, so only unchanged pieces or an unchanged outline rule out a slide by a whole tile."""
        assert self.lab
        tiles, unchanged = self.lab.tiles, self.lab.changes.unchanged
        rooms = tiles.keys() & unchanged
        # A slide along the rows changes both ends of each, and one across them changes a whole row.
        an_end = any((row, x + step) in unchanged - rooms for row, x in rooms for step in ROW_NEIGHBOUR_STEPS)
        outline = an_end and {row for row, _ in rooms} == {row for row, _ in tiles}
        return len(rooms) >= MIN_CONFIRMING_ROOMS and (outline or any(tiles[room].has_player_pieces for room in rooms))

    def _recently_detected(self, time: float) -> bool:
        return time - self._detected_at < RECENTLY_DETECTED_SECONDS

    def _check_is_due(self, time: float) -> bool:
        assert self.lab
        clear = len(self.lab.tiles.keys() - self.lab.changes.unchanged) <= MAX_CHANGED_IF_CLEAR
        due = time - self._detected_at > (REDETECT_CLEAR_SECONDS if clear else REDETECT_SECONDS)
        return due and not self._pinned and self._frames_to_wait <= 0

    def _redetect(self, picture: Pyramid, top: TopView | None, time: float, photograph: bool) -> TopView | None:
        """Checks or replaces the view by a search. Returns None unless it is certain which tile is in which cell."""
        self._detected_at, pins = time, self._pins
        if self.lab and not self.lab.was_read:
            self.lab = top = None
        fit, certain = self._search(picture, top, photograph)
        if fit and self.lab and not certain and self._colours_are_bad(picture, fit.view, fit.rooms):
            # The icons are misread in such a picture, so the known lab would be taken for another.
            self._frames_to_wait, self.lost = MAX_FRAMES_BETWEEN_SEARCHES, False
            return None
        other_lab = fit is not None and not certain and fit.clear_rooms >= WHOLE_LAB
        self._other_lab_finds = self._other_lab_finds + 1 if other_lab else 0
        accept = (photograph and other_lab) or pins or self._other_lab_finds >= SEARCHES_FOR_OTHER_LAB
        if fit and not certain and accept:
            self.lab, self.replaced, certain, top = None, True, True, None
        if not fit or not certain:
            self._failed_searches += 1
            wait = self._failed_searches // FAILURES_PER_FRAME_WAITED + 1
            self._frames_to_wait, self.lost = min(wait, MAX_FRAMES_BETWEEN_SEARCHES), not top and not fit
            return None
        allowed = MAX_VIEW_ERROR if fit.clear_rooms >= WHOLE_LAB and not self._pinned else MAX_ROUGH_VIEW_ERROR
        rooms = {cell for cell in fit.rooms if fit.tiles[cell].present > LIKELY}
        # Tiles that touch no known one are not watched for, so only a search can add them.
        detached_tiles = (
            self.lab is not None
            and len(self.lab.tiles) < ROOMS_IN_LAB <= fit.clear_rooms
            and not rooms <= {*self.lab.watched_cells()}
        )
        if top and view_error(top.view, fit) < allowed and not detached_tiles:
            return top
        if not self.lab or detached_tiles:
            self.lab = self.lab or LabState(self.reader, {})
            self.lab.add(rooms)
        self.view, self._pinned = fit.view, bool(pins)
        top = TopView(picture, fit.view, [*self.lab.tiles])
        self._following = True
        self.lab.reset_view(top)
        self.lab.changes.update(top, self.lab.watched_cells(), time, None)
        return top

    def _search(self, picture: Pyramid, top: TopView | None, photograph: bool) -> tuple[LabFit | None, bool]:
        """The lab, if it is found, and whether its cells are certain."""
        if self._pins:
            fit, self._pins = self.reader.fit_lab_to_pins(picture, self._pins), None
            return align(picture, fit, self.lab.tiles) if self.lab else (fit.normalised(), True)
        if self.lab and self.view:
            distortion = lens_distortion(self.reader.lens, picture.size)
            same_camera = not photograph and self.view.size == picture.size
            if distortion is None and same_camera and not (top and self._view_is_confirmed()):
                distortion = self.view.bend  # hands may leave too little of the lab to fit it again
            thorough = photograph or (self._failed_searches + 1) % THOROUGH_EVERY_SEARCHES == 0
            return find_again(picture, self.view, self.lab.tiles, distortion, thorough)
        if (found := self.reader.fit_lab(picture)) is None:
            self._failed_searches += 1  # this counts twice, so that an empty table is searched less often
            return None, False
        # The rows cannot be numbered until all three have been seen.
        all_rows = len({row for row, _ in found.rooms}) == len(ROWS)
        return found.normalised(), all_rows or photograph or self._failed_searches > SEARCHES_FOR_ALL_ROWS
