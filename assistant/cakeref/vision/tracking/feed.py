"""The pace and health of a feed, from its thumbnails: which frames are worth a glance, and does it stick or loop?"""

import math
from collections import deque

import cv2
import numpy as np

from cakeref.sources.frame import Frame, Image

GLANCE = 0.19  # seconds between glances at a table's natural pace
SETTLE = 0.25  # seconds without movement that make a rest at that pace
NOISE = 4  # grey levels by which a repeated picture may differ after compression
MOVED = 20  # grey levels
LEAP = 0.02  # the share of the picture that changes from one frame to the next in a time-lapse, as a hand comes
LEAP_WITHIN = 0.07  # seconds; in a longer time, any hand gets so far
QUICK_FOR = 1.0  # seconds after a leap in which every frame counts
QUICK_TURN = 3.0  # seconds; nobody plays a turn so fast, so it shows a time-lapse whatever its frame rate
STUCK = 7.0  # seconds of one picture after which the feed may be stuck
MID_MOVE, MID_MOVE_SHARE = 3, 0.01  # glances in a row in which so much moved; nobody stops dead after those
NOISY = 5  # glances at a still table that differ by noise, after which the camera is known to have some
IDENTICAL = 0.8  # the share of glances with no noise at all in a stuck picture, which key frames still refresh
LOOP_MEMORY = 4000  # frames in which something moved
LOOP_PROOF = 10  # such frames that repeat in order
_SIGNATURE, _PROBE = (32, 18), 12  # the size of a frame's signature, and the step of a first comparison


def _share_over(one: Image, other: Image, level: int) -> float:
    if one.shape != other.shape:
        return 1.0
    return cv2.countNonZero(cv2.threshold(cv2.absdiff(one, other), level, 1, cv2.THRESH_BINARY)[1]) / one.size


class Repeats:
    """Waiting hands may repeat themselves. In a loop the table changes, changes back, and all of that repeats."""

    def __init__(self) -> None:
        self.changes = 0  # of the table, counted by whoever reads it
        self.looping = False
        self._signatures = np.zeros((LOOP_MEMORY, math.prod(_SIGNATURE)), np.uint8)  # a ring
        self._probes = np.ascontiguousarray(self._signatures[:, ::_PROBE].T)
        self._changes = np.zeros(LOOP_MEMORY, int)  # how many there had been at each
        self._runs: dict[int, int] = {}  # for earlier signatures, how many up to each the latest ones repeat
        self._next = 0

    def note(self, signature: Image) -> None:
        if _share_over(signature, self._signatures[self._next - 1], 2 * NOISE) == 0:
            return
        probe, changes = signature[::_PROBE, None], self._changes
        near = np.flatnonzero((np.maximum(self._probes, probe) - np.minimum(self._probes, probe)).max(0) <= NOISE)
        same = near[np.abs(self._signatures[near] - signature.astype(np.int16)).max(1) <= NOISE].tolist()
        # Noise may tip a frame in or out of what counts as movement.
        self._runs = {end: 1 + max(self._runs.get((end - back) % LOOP_MEMORY, 0) for back in (1, 2)) for end in same}
        self.looping = any(
            self.looping or changes[(end - run) % LOOP_MEMORY] < changes[end] <= self.changes - 2
            for end, run in self._runs.items()
            if run >= LOOP_PROOF or self.looping
        )
        self._signatures[self._next], self._probes[:, self._next] = signature, probe.ravel()
        self._changes[self._next], self._next = self.changes, (self._next + 1) % LOOP_MEMORY


class Feed:
    def __init__(self) -> None:
        self.unchanged = False  # whether this glance shows the very picture of the last
        self.since = 0.0  # when that picture first came
        self.thawed: float | None = None  # at a leap from a picture that had stood long: when it first came
        self.quick = False
        self.repeats = Repeats()
        self._thumb = self._signature = np.zeros(0, np.uint8)
        self._glanced = self._quick_until = self._time = self._turned = -math.inf
        self._moving = 0
        self._last = self._thumb  # of the last glance, whereas `_thumb` is from when the picture first came
        self._noisy = 0
        self._identical = deque[bool](maxlen=round(STUCK / GLANCE))  # of the latest glances
        self._smooths = False  # its compression leaves a still table without noise

    @property
    def settle(self) -> float:
        return 0 if self.quick else SETTLE

    @property
    def stuck(self) -> bool:
        """Whether it has stopped in mid-movement."""
        return self._moving >= MID_MOVE and self._glanced - self.since > STUCK

    @property
    def lost_its_noise(self) -> bool:
        """That tells a stuck feed from players who think, except where compression hides the noise."""
        identical = self._glanced - self.since > STUCK and sum(self._identical) > IDENTICAL * len(self._identical)
        return identical and self._noisy >= NOISY and not self._smooths

    def note_turn(self) -> None:
        """A tile has just been laid."""
        if self._time - self._turned < QUICK_TURN:
            self._quick_until = self._time + QUICK_TURN
        self._turned = self._time

    def glance(self, frame: Frame) -> bool:
        """Whether the frame is worth looking at."""
        thumb, time = frame.thumb, frame.time
        if self._time == -math.inf:  # the first turns of a time-lapse must not be missed either
            self._turned, self._quick_until = time, time + QUICK_TURN
        signature = np.asarray(cv2.resize(thumb, _SIGNATURE, interpolation=cv2.INTER_AREA), np.uint8).ravel()
        if time - self._time < LEAP_WITHIN and _share_over(signature, self._signature, MOVED) > LEAP:
            self._quick_until = max(self._quick_until, time + QUICK_FOR)
        self._signature, self._time, self.quick = signature, time, time < self._quick_until
        self.repeats.note(signature)
        if 0 <= time - self._glanced < GLANCE and not self.quick:
            return False
        moved, was_unchanged = _share_over(thumb, self._thumb, MOVED), self.unchanged
        self.unchanged = not moved and _share_over(thumb, self._thumb, NOISE) < 1e-3
        self.thawed = self.since if moved > LEAP and self._glanced - self.since > STUCK else None
        self._smooths |= self.lost_its_noise and not self.unchanged and self.thawed is None
        identical = _share_over(thumb, self._last, 0) < 1e-3
        self._noisy += not moved and not identical
        self._glanced, self._last = time, thumb
        self._identical.append(identical)
        if not self.unchanged:
            self._thumb, self.since = thumb, time
            self._moving = (1 if was_unchanged else self._moving + 1) if moved > MID_MOVE_SHARE else 0
        return True
