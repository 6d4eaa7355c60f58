"""The pace and health of a feed, from its thumbnails: which frames are worth a glance, and does it stick or loop?"""

import math

import cv2
import numpy as np

from cakeref.sources.frame import Frame, Image

GLANCE = 0.09  # seconds between glances at a table's natural pace
SETTLE = 0.15  # seconds without movement that make a rest at that pace
NOISE = 4  # grey levels by which a repeated picture may differ after compression
MOVED = 20  # grey levels
LEAP = 0.02  # the share of the picture that changes from one frame to the next in a time-lapse, as a hand comes
QUICK_FOR = 1.0  # seconds after a leap in which every frame counts
STUCK = 7.0  # seconds of one picture after which the feed may be stuck
MID_MOVE, MID_MOVE_SHARE = 4, 0.005  # glances in a row in which so much moved; nobody stops dead after those
LOOP_MEMORY = 1200  # glances in which something moved
LOOP_PROOF = 10  # such glances that repeat in order
_SIGNATURE, _PROBE = (32, 18), 37  # its size, and the step of a first comparison


def _share_over(gaps: Image, level: int) -> float:
    return cv2.countNonZero(cv2.threshold(gaps, level, 1, cv2.THRESH_BINARY)[1]) / gaps.size


class Feed:
    def __init__(self) -> None:
        self.unchanged = False  # whether this glance shows the very picture of the last
        self.since = 0.0  # when that picture first came
        self.thawed: float | None = None  # at a leap from a picture that had stood long: when it first came
        self.quick = False
        self._thumb: Image | None = None
        self._glanced = self._leapt = -math.inf
        self._moving = 0
        self._signatures = np.zeros((0, math.prod(_SIGNATURE)), np.uint8)
        self._changes = np.zeros(0, int)  # how many there had been at each signature
        self._runs = np.zeros(0, int)  # for each signature, how many up to it the latest ones repeat
        self.changes = 0  # of the table, counted by whoever reads it
        self.looping = False

    @property
    def settle(self) -> float:
        return 0 if self.quick else SETTLE

    @property
    def stuck(self) -> bool:
        """A still table may give one picture for ever, so only a stop in mid-movement is certain."""
        return self._moving >= MID_MOVE and self._glanced - self.since > STUCK

    def glance(self, frame: Frame) -> bool:
        """Whether the frame is worth looking at."""
        thumb, time, last = frame.thumb, frame.time, self._thumb
        gaps = (
            np.asarray(cv2.absdiff(thumb, last), np.uint8) if last is not None and last.shape == thumb.shape else None
        )
        moved = 1.0 if gaps is None else _share_over(gaps, MOVED)
        soon = 0 <= time - self._glanced < GLANCE
        if soon and moved > LEAP * (1 + 60 * max(0, time - self._glanced - 0.04)):
            self._leapt = time
        self.quick = time - self._leapt < QUICK_FOR
        if soon and not self.quick:
            return False
        was_unchanged = self.unchanged
        self.unchanged = gaps is not None and not moved and _share_over(gaps, NOISE) < 1e-3
        self.thawed = self.since if moved > LEAP and last is not None and self._glanced - self.since > STUCK else None
        self._glanced = time
        if not self.unchanged:
            self._thumb, self.since = thumb, time
            self._moving = (1 if was_unchanged else self._moving + 1) if moved > MID_MOVE_SHARE else 0
            if self._moving:
                self._note(np.asarray(cv2.resize(thumb, _SIGNATURE, interpolation=cv2.INTER_AREA), np.uint8).ravel())
        return True

    def _note(self, signature: Image) -> None:
        """Waiting hands may repeat themselves. In a loop the table changes, changes back, and all that repeats."""
        earlier, changes = self._signatures, self._changes
        same = np.flatnonzero(np.abs(earlier[:, ::_PROBE] - signature[::_PROBE].astype(int)).max(1) <= NOISE)
        same = same[np.abs(earlier[same] - signature.astype(int)).max(1) <= NOISE]
        runs = np.zeros(len(earlier) + 1, int)
        runs[same] = np.r_[0, self._runs][same] + 1
        repeats = [(max(0, end - runs[end]), end) for end in np.flatnonzero(runs >= LOOP_PROOF)]
        self.looping = any(
            self.looping or (changes[start] < changes[end] <= self.changes - 2) for start, end in repeats
        )
        self._signatures = np.r_[earlier, [signature]][-LOOP_MEMORY:]
        self._changes, self._runs = np.r_[changes, self.changes][-LOOP_MEMORY:], runs[-LOOP_MEMORY:]
