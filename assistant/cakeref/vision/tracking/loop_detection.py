"""Notices a source that plays the same stretch of video again and again."""

import math

import cv2
import numpy as np

from cakeref.sources.frame import Image

COMPRESSION_NOISE = 4  # grey levels by which a repeated picture may differ
MIN_MOTION = 2 * COMPRESSION_NOISE  # a frame is remembered only if it differs by more from the last one
REMEMBERED_FRAMES = 4000
MIN_REPEATED_FRAMES = 10  # that must come again in the same order
MIN_TABLE_CHANGES = 2  # since those frames first came: the table has changed, and changed back
_SIGNATURE_SIZE = (32, 18)
_PROBE_STEP = 12  # every so many pixels of a signature are compared first, to rule out most frames quickly


def signature_of(thumbnail: Image) -> Image:
    """A tiny copy of a frame, as one row of pixels."""
    return np.asarray(cv2.resize(thumbnail, _SIGNATURE_SIZE, interpolation=cv2.INTER_AREA), np.uint8).ravel()


class LoopDetector:
    """A waiting hand may repeat its movements, so repeated frames are a loop only if the table changes in them."""

    def __init__(self) -> None:
        self.table_changes = 0  # counted by the caller, who reads the table
        self.looping = False
        self._signatures = np.zeros((REMEMBERED_FRAMES, math.prod(_SIGNATURE_SIZE)), np.uint8)  # a ring buffer
        self._probes = np.ascontiguousarray(self._signatures[:, ::_PROBE_STEP].T)
        self._changes_at = np.zeros(REMEMBERED_FRAMES, int)  # `table_changes` when each was stored
        self._runs: dict[int, int] = {}  # for an earlier frame, how many up to it are repeated by the latest ones
        self._next = 0

    def add(self, signature: Image) -> None:
        if cv2.absdiff(signature, self._signatures[self._next - 1]).max() <= MIN_MOTION:
            return
        probe, changes_at = signature[::_PROBE_STEP, None], self._changes_at
        differences = np.maximum(self._probes, probe) - np.minimum(self._probes, probe)
        near = np.flatnonzero(differences.max(0) <= COMPRESSION_NOISE)
        same = near[np.abs(self._signatures[near] - signature.astype(np.int16)).max(1) <= COMPRESSION_NOISE].tolist()
        # A run may skip one frame, since noise can decide whether a frame is remembered.
        self._runs = {
            end: 1 + max(self._runs.get((end - back) % REMEMBERED_FRAMES, 0) for back in (1, 2)) for end in same
        }
        self.looping = any(
            self.looping
            or changes_at[(end - run) % REMEMBERED_FRAMES] < changes_at[end] <= self.table_changes - MIN_TABLE_CHANGES
            for end, run in self._runs.items()
            if run >= MIN_REPEATED_FRAMES or self.looping
        )
        self._signatures[self._next], self._probes[:, self._next] = signature, probe.ravel()
        self._changes_at[self._next], self._next = self.table_changes, (self._next + 1) % REMEMBERED_FRAMES
