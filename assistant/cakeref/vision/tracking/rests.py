"""Each place's own rest: is it as it was last read, under something that moves, or settled and worth a look?"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref.vision.tracking.top_view import FLAT, HEIGHT, LOG_UNIT, X_STEP, Y_STEP, TopView
from cakeref_calibration.lattice import Place

CHANGE = round(0.15 * LOG_UNIT)  # by which a pixel's detail differs where something has come or gone
MISFIT = 0.35  # pixels of a top view by which a followed view may be off
# Shares of a place. A piece that comes or goes changes about a tenth.
SAME = 0.015  # may differ while nothing has changed
GRAZED = 0.035  # may differ where that is the rim of a hand beside it
NO_TILE = (0.04, 0.15)  # the same two for an empty place, where only a whole tile matters
FINGERS = 0.4  # may be under a hand while the rest is read
FIDGET = 0.1  # may move meanwhile
HAND_PAUSE = 1.0  # seconds for which a hand gets to leave, before a place is read around it
BATCH = 0.5  # seconds between looks at places that hands touch, since several at once cost less
RETRY = 3.0  # seconds between looks at a place that stays hidden
STEADY = 5  # tiles without any movement, which show that neither the lab nor the camera has moved
_AREA = 2 * X_STEP * Y_STEP
_JOINING = np.ones((3, 3), np.uint8)


@dataclass(slots=True)
class Rest:
    read: bool = False  # whether the known picture shows the place
    readable: bool = False  # whether it could be read at the last look
    looked: float = -math.inf
    same: float = -math.inf  # when it last looked as it was read
    moved: float = -math.inf
    pause: float = HAND_PAUSE  # grows while looks around a hand bring nothing new


class Rests:
    def __init__(self, top: TopView) -> None:
        self.top = top
        self.known = top.detail.copy()  # each place as it was last read
        self._tried = top.detail.copy()  # and as it was last looked at
        self._last = top.detail
        self._moved = np.full(top.detail.shape[:2], -np.inf)  # when each pixel last did
        self._looked = -math.inf
        self._slack: Image | None = None
        self._rests: dict[Place, Rest] = {}
        self.same: set[Place] = set()  # just now
        self.due: set[Place] = set()
        self.touched: set[Place] = set()  # by something that moves

    def _differing(self, one: Image, other: Image) -> Image:
        if self._slack is None:  # a pixel on an edge may differ more, as the view may be a little off
            steps = cv2.morphologyEx(self.known, cv2.MORPH_GRADIENT, _JOINING)
            self._slack = np.asarray(cv2.convertScaleAbs(steps, alpha=MISFIT / 2))
        beyond = cv2.subtract(cv2.absdiff(one, other), self._slack)
        return np.asarray(cv2.bitwise_not(cv2.inRange(beyond, (0, 0, 0), (CHANGE,) * 3)))

    def span(self, top: TopView) -> None:
        """Moves the stored pictures along as the lab crawls."""
        if (self.top.left, self.top.width) != (top.left, top.width):
            shift, size = np.array([(1.0, 0, (self.top.left - top.left) * X_STEP), (0, 1, 0)]), (top.width, HEIGHT)
            self.known, self._tried, self._last = (
                np.asarray(cv2.warpAffine(image, shift, size, borderValue=(FLAT,) * 3), np.uint8)
                for image in (self.known, self._tried, self._last)
            )
            self._moved = np.full((HEIGHT, top.width), -np.inf)
            self._slack = None
        self.top = top

    def is_steady(self, top: TopView) -> bool:
        places = tuple(self._rests)
        motions = self._shares(top.labels(places), self._differing(top.detail, self._last))
        return sum(not share and place in top.tiles for place, share in zip(places, motions, strict=False)) >= STEADY

    def glance(self, top: TopView, places: tuple[Place, ...], time: float, settle: float | None) -> None:
        """`settle` is how many seconds without movement make a rest, or None if everything is at rest."""
        self.span(top)
        self._rests = {place: self._rests.get(place) or Rest(moved=time) for place in places}
        labels, moving = (
            top.labels(places),
            cv2.erode(self._differing(top.detail, self._last), _JOINING[1:, 1:]),
        )
        self._last, self._moved[moving > 0] = top.detail, time
        changed, untried = (self._differing(top.detail, image) for image in (self.known, self._tried))
        changed[labels == len(places)] = 0
        # A change that is joined to something that moves is most likely the same hand.
        stirring = (self._moved >= (np.inf if settle is None else time - settle)).view(np.uint8)
        count, numbered = cv2.connectedComponents(cv2.dilate(changed | stirring, _JOINING))
        shapes = np.asarray(numbered, np.int32)
        active = np.bincount(shapes[stirring > 0], minlength=count) > 0
        hand = changed & active.take(shapes)
        self.same, self.due, self.touched = set(), set(), set()
        shares = (self._shares(labels, mask).tolist() for mask in (changed, hand, moving, untried))
        for (place, rest), change, under, motion, news in zip(self._rests.items(), *shares, strict=False):
            rest.moved = time if motion else rest.moved
            rest.pause = HAND_PAUSE if motion > FINGERS else rest.pause
            if under > SAME:
                self.touched.add(place)
            own, grazed = (SAME, GRAZED) if place in top.tiles else NO_TILE
            if rest.read and change - under <= own and under <= grazed:
                self.same.add(place)
                rest.same, rest.pause = time, HAND_PAUSE
            elif rest.readable and news <= (GRAZED if under else SAME):
                self.same.add(place)
            elif self._is_due(rest, time, change - under, under, motion, news):
                self.due.add(place)
            elif place not in top.tiles and news > SAME and time - max(rest.looked, rest.same) > HAND_PAUSE:
                self.due.add(place)  # a new tile ends a turn, and a look for one costs little
        if self.due <= self.touched and time - self._looked < BATCH:
            self.due = set()

    @staticmethod
    def _is_due(rest: Rest, time: float, own: float, under: float, motion: float, news: float) -> bool:
        waited = time - max(rest.looked, rest.same)
        if motion > FIDGET or (news <= SAME and rest.looked > rest.same and waited < RETRY):
            return False
        if under <= SAME:
            return True
        return waited > (RETRY if under > FINGERS else HAND_PAUSE / 3 if own > GRAZED else rest.pause)

    def _shares(self, labels: Image, mask: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.bincount(labels[mask > 0], minlength=len(self._rests) + 1) / _AREA  # type: ignore[operator]

    @property
    def any_read(self) -> bool:
        return any(rest.read for rest in self._rests.values())

    def still_for(self, place: Place, time: float) -> float:
        return time - self._rests[place].moved

    def note(self, place: Place, time: float, readable: bool, keep: bool) -> None:
        """After a look. With `keep`, this is how the place is known from now on."""
        rest, places = self._rests[place], tuple(self._rests)
        mask = (self.top.labels(places) == places.index(place)).view(np.uint8)
        cv2.copyTo(self._last, mask, self._tried)
        self._looked, rest.looked, rest.readable = time, time, readable
        rest.pause = HAND_PAUSE if readable and keep else min(2 * rest.pause, RETRY)
        (self.same.add if readable else self.same.discard)(place)
        if readable and (keep or not rest.read):
            cv2.copyTo(self._last, mask, self.known)
            rest.read = True
            self._slack = None

    def forget(self) -> None:
        """Every place is to be read again."""
        self._rests = {place: Rest() for place in self._rests}
        self.same = set()
