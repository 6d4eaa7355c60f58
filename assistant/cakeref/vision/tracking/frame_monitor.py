"""Picks the frames to process, and notices a time-lapse or a frozen picture. It looks only at thumbnails."""

import math
from collections import deque

import cv2
import numpy as np

from cakeref.sources.frame import Frame, Image
from cakeref.vision.tracking.loop_detection import COMPRESSION_NOISE, LoopDetector, signature_of

SAMPLE_SECONDS = 0.19  # between the frames that are processed, except in a time-lapse
SETTLE_SECONDS = 0.25  # without movement, after which a change may be read, except in a time-lapse
MOTION_LEVEL = 20  # grey levels by which a pixel differs where something has moved
NEGLIGIBLE_SHARE = 1e-3  # of the pixels

# A time-lapse shows itself by jumps, or by turns that nobody could play so fast.
JUMP_SHARE = 0.02  # of the picture changes from one frame to the next, as when a hand appears
MAX_JUMP_SECONDS = 0.07  # between those frames; in a longer time any hand moves so far
AFTER_JUMP_SECONDS = 1.0  # for which every frame is processed
MIN_TURN_SECONDS = 3.0

# A frozen picture shows itself by stopping in mid-movement, or by losing the camera's noise.
FROZEN_SECONDS = 7.0
MOVING_SHARE, MIN_MOVING_SAMPLES = 0.01, 3  # nobody stops dead after so much has moved in so many samples in a row
MIN_NOISY_SAMPLES = 5  # of a still table, after which the camera is known to have noise
MIN_IDENTICAL_SHARE = 0.8  # of the samples; not all, because key frames refresh even a frozen picture


def _share_differing(one: Image, other: Image, level: int) -> float:
    if one.shape != other.shape:
        return 1.0
    return cv2.countNonZero(cv2.threshold(cv2.absdiff(one, other), level, 1, cv2.THRESH_BINARY)[1]) / one.size


class FrameMonitor:
    def __init__(self) -> None:
        self.unchanged = False  # whether the latest sample shows the same picture as the one before
        self.unchanged_since = 0.0  # when that picture first came
        self.jumped_from: float | None = None  # if the latest sample jumps from a long standstill, when that began
        self.time_lapse = False
        self.loops = LoopDetector()
        self._signature = np.zeros(0, np.uint8)  # of the latest frame
        self._last_thumb = self._signature  # of the latest sample
        self._unchanged_thumb = self._signature  # of the sample at `unchanged_since`
        self._frame_time = self._sample_time = self._turn_time = self._time_lapse_until = -math.inf
        self._moving_samples = self._noisy_samples = 0
        self._identical = deque[bool](maxlen=round(FROZEN_SECONDS / SAMPLE_SECONDS))  # for the latest samples
        self._hides_noise = False  # whether the source's compression leaves a still table without noise

    @property
    def settle_seconds(self) -> float:
        return 0 if self.time_lapse else SETTLE_SECONDS

    @property
    def stopped_mid_movement(self) -> bool:
        return self._moving_samples >= MIN_MOVING_SAMPLES and self._long_unchanged

    @property
    def lost_its_noise(self) -> bool:
        """This tells a frozen picture from players who are thinking, unless compression hides the noise."""
        identical = self._long_unchanged and sum(self._identical) > MIN_IDENTICAL_SHARE * len(self._identical)
        return identical and self._noisy_samples >= MIN_NOISY_SAMPLES and not self._hides_noise

    @property
    def _long_unchanged(self) -> bool:
        return self._sample_time - self.unchanged_since > FROZEN_SECONDS

    def note_turn(self) -> None:
        """To be called when a tile has just been laid."""
        if self._frame_time - self._turn_time < MIN_TURN_SECONDS:
            self._time_lapse_until = self._frame_time + MIN_TURN_SECONDS
        self._turn_time = self._frame_time

    def sample(self, frame: Frame) -> bool:
        """Takes every frame in turn, and says whether it is a sample, which is to be processed."""
        thumbnail, time = frame.thumbnail, frame.time
        if self._frame_time == -math.inf:  # the first turns of a time-lapse must not be missed either
            self._turn_time, self._time_lapse_until = time, time + MIN_TURN_SECONDS
        signature, soon = signature_of(thumbnail), time - self._frame_time < MAX_JUMP_SECONDS
        if soon and _share_differing(signature, self._signature, MOTION_LEVEL) > JUMP_SHARE:
            self._time_lapse_until = max(self._time_lapse_until, time + AFTER_JUMP_SECONDS)
        self._signature, self._frame_time, self.time_lapse = signature, time, time < self._time_lapse_until
        self.loops.add(signature)
        if 0 <= time - self._sample_time < SAMPLE_SECONDS and not self.time_lapse:
            return False
        self._compare_sample(thumbnail, time)
        return True

    def _compare_sample(self, thumbnail: Image, time: float) -> None:
        reference, was_unchanged = self._unchanged_thumb, self.unchanged
        moved = _share_differing(thumbnail, reference, MOTION_LEVEL)
        self.unchanged = not moved and _share_differing(thumbnail, reference, COMPRESSION_NOISE) < NEGLIGIBLE_SHARE
        self.jumped_from = self.unchanged_since if moved > JUMP_SHARE and self._long_unchanged else None
        self._hides_noise |= self.lost_its_noise and not self.unchanged and self.jumped_from is None
        identical = _share_differing(thumbnail, self._last_thumb, 0) < NEGLIGIBLE_SHARE
        self._noisy_samples += not moved and not identical
        self._sample_time, self._last_thumb = time, thumbnail
        self._identical.append(identical)
        if not self.unchanged:
            self._unchanged_thumb, self.unchanged_since = thumbnail, time
            self._moving_samples = (1 if was_unchanged else self._moving_samples + 1) if moved > MOVING_SHARE else 0
