"""Follows the camera against the table. The lab cannot serve for that, because players slide it along."""

import cv2
import numpy as np

from cakeref.vision.cards.appearance import Array, Pose

CORNERS = 80
STEADY_SHARE, STEADY_LEVEL = 0.35, 0.25  # so many corners differ by less than that share of their contrast
MIN_FOLLOWED, MIN_FOLLOWED_SHARE = 6, 0.25
_AROUND = np.indices((3, 3)).reshape(2, -1).T - 1


class CameraMotion:
    def __init__(self) -> None:
        self._key: Array = np.zeros((0, 0), np.uint8)  # the picture in which the camera last moved
        self._key_detail: Array = np.zeros((0, 0), np.float32)
        self._corners: Array = np.zeros((0, 2), np.float32)

    def since_last(self, grey: Array, detail: Array, lab: Array) -> Pose | None:
        """From the last small picture to this one, or None if they cannot be matched. `lab` masks the tiles."""
        if grey.shape == self._key.shape and self._is_steady(detail):
            return np.eye(3)
        motion = self._followed(grey) if grey.shape == self._key.shape else None
        beside_lab = ~lab
        beside_lab[:4] = beside_lab[-4:] = beside_lab[:, :4] = beside_lab[:, -4:] = False
        corners = cv2.goodFeaturesToTrack(grey, CORNERS, 0.01, 8, mask=beside_lab.view(np.uint8))
        self._key, self._key_detail = grey, detail
        self._corners = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        return motion

    def _is_steady(self, detail: Array) -> bool:
        if len(self._corners) < MIN_FOLLOWED:
            return True
        x, y = (self._corners.astype(int)[:, None] + _AROUND).T
        before, now = self._key_detail[y, x], detail[y, x]
        return bool((np.abs(now - before).sum(0) < STEADY_LEVEL * np.abs(before).sum(0)).mean() > STEADY_SHARE)

    def _followed(self, grey: Array) -> Pose | None:
        key = cv2.convertScaleAbs(self._key, alpha=cv2.mean(grey)[0] / (cv2.mean(self._key)[0] + 1e-6))
        moved, status, _ = cv2.calcOpticalFlowPyrLK(key, grey, self._corners, self._corners.copy(), winSize=(13, 13))
        found = np.asarray(status.ravel() > 0)
        if found.sum() < MIN_FOLLOWED:
            return None
        matrix, agree = cv2.findHomography(self._corners[found], moved[found], cv2.RANSAC, 0.6)
        if matrix is None or agree.sum() < max(MIN_FOLLOWED, MIN_FOLLOWED_SHARE * len(found)):
            return None
        return np.asarray(matrix, float)
