"""Keeps hold of the lab from picture to picture, and has the places that changed read."""

import math

from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import ROOMS, ROWS, LabFit
from cakeref.vision.detection.reader import Pins, Reader
from cakeref.vision.sight import Sight
from cakeref.vision.tracking.anchor import aligned, find_again, misfit
from cakeref.vision.tracking.follower import follow
from cakeref.vision.tracking.lab_state import LabState
from cakeref.vision.tracking.top_view import TopView
from cakeref_calibration.lattice import Place, bend_of
from cakeref_calibration.view import View

WITNESSES = 3  # the fewest unchanged rooms that can show that the lab has not moved by a whole tile
ANCHOR_EVERY = 30.0  # seconds between checks of a view that is being followed; half that while the lab is clear
ANCHOR_IDLE = 1.0  # the same while no room shows that it is right, and none is waiting to be read
OFF, FAR_OFF = 0.07, 0.13  # tile sides by which a view may miss a fit of the whole lab, and of a part
SLOWEST_SEARCH = 5  # glances between searches; the first ones follow each other more closely
CHECK_EVERY = 5  # glances between fits of a view that stands still
ANOTHER_LAB = 5  # searches that find a whole lab which is not the known one, before it is taken instead


class Tracker:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.lab: LabState | None = None
        self.view: View | None = None
        self.clear: set[Place] = set()  # the places that are, just now, as they were last read
        self.lost = True
        self.replaced = False  # whether another lab was taken, whose cells say nothing about the earlier ones
        self._following = False
        self._unchecked = 0  # glances since the view was last fitted, while it does not move
        self._pins: Pins | None = None
        self._pinned = False  # a person's fit stands for as long as it can be followed
        self._anchored = -math.inf
        self._searches = self._strangers = self._wait = 0

    def resume(self, sight: Sight) -> None:
        self.lab, self.view, self._following = LabState.of_sight(self.reader, sight), sight.view, False

    def pin(self, pins: Pins) -> None:
        self._pins, self._pinned, self._following = pins or None, False, False

    def read_again(self) -> None:
        self._wait = 0
        if self.lab and self._following:
            self.lab.rests.forget()

    def glance(self, picture: Pyramid, time: float, settle: float | None) -> None:
        """`settle` is the seconds of stillness that make a rest, or None for a picture that is at rest by itself."""
        self.clear, self._wait = set(), self._wait - 1
        alone = settle is None
        top = self._follow(picture)
        if top and self.lab:
            self.lab.rests.glance(top, self.lab.places(), time, settle)
        if not top or not self._witnessed() or self._time_to_anchor(time) or (alone and not self._pinned):
            idle = top and self.lab and not self.lab.rests.due and time - self._anchored < ANCHOR_IDLE
            if (self._wait > 0 or idle) and not alone:
                self.lost = self.lost and not top
                return
            if not (top := self._anchor(picture, top, time, alone)):
                return
        assert self.lab
        lab, self.lost, self._searches = self.lab, False, 0
        everything = alone or not lab.rests.any_read
        due, examined = {*lab.places()} if everything else lab.rests.due | lab.rooms.doubtful(time), set[Place]()
        while due:
            if not lab.examine(
                picture, top.view, due, time, alone, checked=self._pinned or time - self._anchored < ANCHOR_IDLE
            ):
                self._anchored = -math.inf
                break
            examined |= due
            # Several tiles may have been laid in a row.
            if due := {*lab.places()} - examined if everything else set():
                top = TopView(picture, top.view, [*lab.tiles])
                lab.rests.glance(top, lab.places(), time, None)
        self.clear = set(lab.rests.same)
        self.confirm(time)

    def only_find(self, picture: Pyramid, time: float, alone: bool) -> None:
        """For a picture from which no room may be read."""
        self.clear, self._wait = set(), self._wait - 1
        if not self.lab and (alone or self._wait <= 0) and self._anchor(picture, None, time, alone):
            self.lost = self._following = False

    def confirm(self, time: float) -> None:
        if self.lab:
            self.lab.confirm(self.clear, time)

    def unseen_since(self, time: float) -> None:
        """The picture has proved to be stuck, so it confirmed nothing."""
        self.clear = set()
        for tile in self.lab.tiles.values() if self.lab else ():
            tile.seen = tile.seen and min(tile.seen, time)

    def _follow(self, picture: Pyramid) -> TopView | None:
        if not (self.lab and self.view and self._following and self.view.size == picture.size):
            return None
        top, rests = TopView(picture, self.view, [*self.lab.tiles]), self.lab.rests
        rests.span(top)
        self._unchecked += 1
        if self._unchecked < CHECK_EVERY and rests.is_steady(top):
            return top
        followed = follow(top, rests.known)
        self._unchecked = 0 if followed is top else CHECK_EVERY
        self.view = followed.view if followed else self.view
        return followed

    def _witnessed(self) -> bool:
        assert self.lab
        tiles, same = self.lab.tiles, self.lab.rests.same
        rooms = tiles.keys() & same
        # A slide along the rows changes both ends of each, and one across them changes a whole row.
        an_end = any((row, x + step) in same - rooms for row, x in rooms for step in (-2, 2))
        outline = an_end and {row for row, _ in rooms} == {row for row, _ in tiles}
        return len(rooms) >= WITNESSES and (outline or any(tiles[room].has_pieces for room in rooms))

    def _time_to_anchor(self, time: float) -> bool:
        assert self.lab
        whole = len(self.lab.tiles.keys() - self.lab.rests.same) <= 1
        due = time - self._anchored > (ANCHOR_EVERY / 2 if whole else ANCHOR_EVERY)
        return due and not self._pinned and self._wait <= 0

    def _anchor(self, picture: Pyramid, top: TopView | None, time: float, alone: bool) -> TopView | None:
        """Checks or replaces the view by a search. None unless the tiles' cells are beyond doubt."""
        self._anchored, pins = time, self._pins
        if self.lab and not self.lab.was_read:
            self.lab = top = None
        fit, certain = self._search(picture, top, alone)
        self._strangers = self._strangers + 1 if fit and not certain and fit.clear >= ROOMS - 1 else 0
        if fit and not certain and (alone and self._strangers or pins or self._strangers >= ANOTHER_LAB):
            self.lab, self.replaced, certain, top = None, True, True, None
        if not fit or not certain:
            self._searches += 1
            self._wait, self.lost = min(self._searches // 2 + 1, SLOWEST_SEARCH), not top and not fit
            return None
        allowed = OFF if fit.clear >= ROOMS - 1 and not self._pinned else FAR_OFF
        rooms = {place for place in fit.rooms if fit.looks[place].present > 0.5}
        apart = self.lab is not None and len(self.lab.tiles) < ROOMS <= fit.clear and not rooms <= {*self.lab.places()}
        if top and misfit(top.view, fit) < allowed and not apart:
            return top
        if not self.lab or apart:  # tiles that touch no known one are not watched for
            self.lab = self.lab or LabState(self.reader, {})
            self.lab.add(rooms)
        self.view, self._pinned = fit.view, bool(pins)
        top = TopView(picture, fit.view, [*self.lab.tiles])
        self._following = True
        self.lab.start_afresh(top)
        self.lab.rests.glance(top, self.lab.places(), time, None)
        return top

    def _search(self, picture: Pyramid, top: TopView | None, alone: bool) -> tuple[LabFit | None, bool]:
        if self._pins:
            fit, self._pins = self.reader.survey_pinned(picture, self._pins), None
            return aligned(picture, fit, self.lab.tiles) if self.lab else (fit.normalised(), True)
        if self.lab and self.view:
            bend = bend_of(self.reader.lens, picture.size)
            if bend is None and not alone and self.view.size == picture.size and not (top and self._witnessed()):
                bend = self.view.bend  # part of a lab says little about the lens
            thorough = alone or self._searches % 8 == 7
            return find_again(picture, self.view, self.lab.tiles, bend, thorough)
        found = self.reader.survey(picture)
        # Until all three rows have been seen, nobody knows which is which.
        whole = found is not None and (len({row for row, _ in found.rooms}) == ROWS or alone or self._searches > 8)
        self._searches += found is None  # an empty table is not searched as often
        return found and found.normalised(), whole
