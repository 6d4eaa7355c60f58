"""Compares each cell with how it was last read: is it unchanged, under a hand, or due to be read again?"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref.vision.tracking.top_view import BLACK_DETAIL, HEIGHT, LOG_UNIT, X_STEP, Y_STEP, TopView
from cakeref_calibration.view import Coords

CHANGE_LEVEL = round(0.15 * LOG_UNIT)  # by which a pixel's detail differs where something has come or gone
VIEW_ERROR = 0.35  # pixels of a top view by which a followed view may be off
MIN_STEADY_TILES = 5  # without any movement, which show that neither the lab nor the camera has moved

# Shares of a cell. A piece that comes or goes changes about a tenth.
NOISE_SHARE = 0.015  # may differ although nothing has changed
HAND_EDGE_SHARE = 0.035  # may differ if that is the edge of a hand beside the cell
EMPTY_NOISE_SHARE, EMPTY_HAND_EDGE_SHARE = 0.04, 0.15  # the same two for an empty cell, where only a tile matters
MAX_HAND_SHARE = 0.4  # may be under a hand while the remainder is read
MAX_MOTION_SHARE = 0.1  # may be moving while the cell is read

HAND_WAIT_SECONDS = 1.0  # for a hand to leave, before a cell is read around it
CHANGED_HAND_WAIT_SECONDS = HAND_WAIT_SECONDS / 3  # the same if something beside the hand has changed too
HAND_WAIT_GROWTH = 2  # the wait is multiplied by this each time that reading around a hand finds nothing new
BATCH_SECONDS = 0.5  # between examinations of cells that hands touch, since several at once cost less
RETRY_SECONDS = 3.0  # between examinations of a cell that stays hidden

_CELL_AREA = 2 * X_STEP * Y_STEP
_KERNEL = np.ones((3, 3), np.uint8)


@dataclass(slots=True)
class _CellState:
    known: bool = False  # whether `ChangeDetector.known` shows this cell
    readable: bool = False  # whether it could be read when it was last examined
    handled: bool = False  # whether a hand has been over it since then
    examined_at: float = -math.inf
    unchanged_at: float = -math.inf
    moved_at: float = -math.inf
    hand_wait: float = HAND_WAIT_SECONDS

    def waited(self, time: float) -> float:
        return time - max(self.examined_at, self.unchanged_at)

    def is_due(self, time: float, beside_hand: float, hand: float, motion: float, new: float) -> bool:
        """The arguments are shares of the cell, as in `ChangeDetector.update`."""
        waited, tried_in_vain = self.waited(time), new <= NOISE_SHARE and self.examined_at > self.unchanged_at
        if motion > MAX_MOTION_SHARE or (tried_in_vain and waited < RETRY_SECONDS):
            return False
        if hand <= NOISE_SHARE:
            return True
        if hand > MAX_HAND_SHARE:
            return waited > RETRY_SECONDS
        return waited > (CHANGED_HAND_WAIT_SECONDS if beside_hand > HAND_EDGE_SHARE else self.hand_wait)


class ChangeDetector:
    """With `faint_pieces`, a room is read again after every hand, because a pale piece may go and leave no trace."""

    def __init__(self, top: TopView, faint_pieces: bool = False) -> None:
        self.top, self.faint_pieces = top, faint_pieces
        self.known = top.detail.copy()  # each cell as it was last read
        self._examined = top.detail.copy()  # each cell as it was last examined, even if it could not be read
        self._latest = top.detail
        self._moved_at = np.full(top.detail.shape[:2], -np.inf)  # for each pixel
        self._examined_at = -math.inf
        self._edge_tolerance: Image | None = None
        self._cells: dict[Coords, _CellState] = {}
        # The results of the latest `update`.
        self.unchanged: set[Coords] = set()
        self.due: set[Coords] = set()
        self.touched: set[Coords] = set()  # by something that moves

    def _differing(self, one: Image, other: Image) -> Image:
        if self._edge_tolerance is None:  # a pixel on an edge may differ more, as the view may be a little off
            gradient = cv2.morphologyEx(self.known, cv2.MORPH_GRADIENT, _KERNEL)
            self._edge_tolerance = np.asarray(cv2.convertScaleAbs(gradient, alpha=VIEW_ERROR / 2))
        excess = cv2.subtract(cv2.absdiff(one, other), self._edge_tolerance)
        return np.asarray(cv2.bitwise_not(cv2.inRange(excess, (0, 0, 0), (CHANGE_LEVEL,) * 3)))

    def shift_to(self, top: TopView) -> None:
        """Shifts the stored pictures to match `top`, whose extent changes as tiles are recycled."""
        if (self.top.left, self.top.width) != (top.left, top.width):
            shift, size = np.array([(1.0, 0, (self.top.left - top.left) * X_STEP), (0, 1, 0)]), (top.width, HEIGHT)
            self.known, self._examined, self._latest = (
                np.asarray(cv2.warpAffine(image, shift, size, borderValue=(BLACK_DETAIL,) * 3), np.uint8)
                for image in (self.known, self._examined, self._latest)
            )
            self._moved_at = np.full((HEIGHT, top.width), -np.inf)
            self._edge_tolerance = None
        self.top = top

    def is_steady(self, top: TopView) -> bool:
        cells = tuple(self._cells)
        motions = zip(cells, self._shares(top.labels(cells), self._differing(top.detail, self._latest)), strict=False)
        return sum(not share and cell in top.tiles for cell, share in motions) >= MIN_STEADY_TILES

    def update(self, top: TopView, cells: tuple[Coords, ...], time: float, settle_seconds: float | None) -> None:
        """A pixel counts as moving for `settle_seconds` after it last changed. With None, nothing counts as moving."""
        self.shift_to(top)
        self._cells = {cell: self._cells.get(cell) or _CellState(moved_at=time) for cell in cells}
        labels, moving = top.labels(cells), cv2.erode(self._differing(top.detail, self._latest), _KERNEL[1:, 1:])
        self._latest, self._moved_at[moving > 0] = top.detail, time
        changed, unexamined = (self._differing(top.detail, image) for image in (self.known, self._examined))
        changed[labels == len(cells)] = 0
        # A change that is connected to something that moves is most likely the same hand.
        unsettled = (self._moved_at >= (np.inf if settle_seconds is None else time - settle_seconds)).view(np.uint8)
        count, numbered = cv2.connectedComponents(cv2.dilate(changed | unsettled, _KERNEL))
        components = np.asarray(numbered, np.int32)
        hands = changed & (np.bincount(components[unsettled > 0], minlength=count) > 0).take(components)
        self.unchanged, self.due, self.touched = set(), set(), set()
        shares = (self._shares(labels, mask).tolist() for mask in (changed, hands, moving, unexamined))
        for (cell, state), change, hand, motion, new in zip(self._cells.items(), *shares, strict=False):
            state.moved_at = time if motion else state.moved_at
            state.hand_wait = HAND_WAIT_SECONDS if motion > MAX_HAND_SHARE else state.hand_wait
            if hand > NOISE_SHARE:
                self.touched.add(cell)
            empty = cell not in top.tiles
            noise, hand_edge = (EMPTY_NOISE_SHARE, EMPTY_HAND_EDGE_SHARE) if empty else (NOISE_SHARE, HAND_EDGE_SHARE)
            state.handled |= self.faint_pieces and not empty and hand > HAND_EDGE_SHARE
            if state.handled and state.readable and hand <= NOISE_SHARE and motion <= MAX_MOTION_SHARE:
                self.due.add(cell)
            elif state.known and change - hand <= noise and hand <= hand_edge:
                self.unchanged.add(cell)
                state.unchanged_at, state.hand_wait = time, HAND_WAIT_SECONDS
            elif state.readable and new <= (HAND_EDGE_SHARE if hand else NOISE_SHARE):
                self.unchanged.add(cell)
            elif state.is_due(time, change - hand, hand, motion, new):
                self.due.add(cell)
            elif empty and new > NOISE_SHARE and state.waited(time) > HAND_WAIT_SECONDS:
                self.due.add(cell)  # a new tile ends a turn, and looking for one costs little
        if self.due <= self.touched and time - self._examined_at < BATCH_SECONDS:
            self.due = set()

    def _shares(self, labels: Image, mask: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.bincount(labels[mask > 0], minlength=len(self._cells) + 1) / _CELL_AREA  # type: ignore[operator]

    @property
    def any_known(self) -> bool:
        return any(state.known for state in self._cells.values())

    def still_for(self, cell: Coords, time: float) -> float:
        return time - self._cells[cell].moved_at

    def mark_examined(self, cell: Coords, time: float, readable: bool, remember: bool) -> None:
        """With `remember`, later frames are compared with how a readable cell looks in this one."""
        state, cells = self._cells[cell], tuple(self._cells)
        mask = (self.top.labels(cells) == cells.index(cell)).view(np.uint8)
        cv2.copyTo(self._latest, mask, self._examined)
        self._examined_at, state.examined_at, state.readable = time, time, readable
        state.handled &= cell in self.touched
        longer_wait = min(HAND_WAIT_GROWTH * state.hand_wait, RETRY_SECONDS)
        state.hand_wait = HAND_WAIT_SECONDS if readable and remember else longer_wait
        (self.unchanged.add if readable else self.unchanged.discard)(cell)
        if readable and (remember or not state.known):
            cv2.copyTo(self._latest, mask, self.known)
            state.known = True
            self._edge_tolerance = None

    def forget(self) -> None:
        """Has every cell read again."""
        self._cells = {cell: _CellState() for cell in self._cells}
        self.unchanged = set()
