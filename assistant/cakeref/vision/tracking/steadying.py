"""Keeps the lab still in a picture that is shown to people, while the camera sways or the lab is slid along."""

from collections.abc import Collection

import cv2
import numpy as np

from cakeref.sources.frame import Image
from cakeref_calibration.view import Coords, Points, View, plane_points

SMALL_WIDTH = 320  # of the copy in which the camera's movement is measured
STILL = 0.002  # of the lab's width; a smaller movement is the fit's own noise
OTHER_PERSPECTIVE = 0.04  # of the lab's width; beyond it, pieces would look sheared
MOST_CORNERS, FEWEST_CORNERS = 60, 12
VIEWS_UNTIL_STILL = 5


class Steadier:
    """Maps each picture onto one `reference` view of the lab.

    The watcher finds the lab only a few times a second. In between, a moving camera is followed from frame to frame.
    """

    def __init__(self) -> None:
        self.reference: View | None = None
        self._corners: Points | None = None
        self._to_reference: np.ndarray = np.eye(3)
        self._moving_for = 0  # views
        self._tracked: tuple[np.ndarray, np.ndarray] | None = None  # the small picture of the last view, and its points

    def take_view(self, view: View, cells: Collection[Coords], image: Image | None) -> None:
        """`image` is the frame in which the view was found. Without it, later frames are not followed."""
        centres = plane_points(cells)
        (left, top), (right, bottom) = centres.min(0) - 1, centres.max(0) + 1
        box = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        corners = view.to_pixels(box)
        if self.reference is None or _unlike(corners, self.reference.to_pixels(box)):
            self.reference, self._corners = view, None
        width = float(np.ptp(corners, axis=0).max())
        moved = self._corners is None or np.abs(corners - self._corners).max() > STILL * width
        self._moving_for = VIEWS_UNTIL_STILL if moved else max(0, self._moving_for - 1)
        if self._moving_for:
            wanted = self.reference.to_pixels(box)
            self._corners = corners
            self._to_reference = cv2.getPerspectiveTransform(corners.astype(np.float32), wanted.astype(np.float32))
        self._tracked = _trackable(image, corners) if image is not None and self._moving_for else None

    def to_reference(self, image: Image) -> np.ndarray:
        """The homography from this picture's pixels to the reference's."""
        if self._tracked is None:
            return self._to_reference
        (before, points), now = self._tracked, _small(image)
        if now.shape != before.shape:
            return self._to_reference
        moved, found, _ = cv2.calcOpticalFlowPyrLK(before, now, points, points.copy(), winSize=(15, 15), maxLevel=2)
        kept, scale = found.ravel() == 1, image.shape[1] / SMALL_WIDTH
        if kept.sum() < FEWEST_CORNERS:
            return self._to_reference
        back, agreeing = cv2.estimateAffinePartial2D(
            moved[kept] * scale, points[kept] * scale, ransacReprojThreshold=scale / 2
        )
        if back is None or agreeing.sum() < max(FEWEST_CORNERS, kept.sum() / 2):  # Otherwise it may follow a hand.
            return self._to_reference
        return np.asarray(self._to_reference @ np.vstack([back, (0, 0, 1)]))


def _unlike(corners: Points, others: Points) -> bool:
    """Whether one outline differs from the other by more than its place, size and angle."""
    ours, theirs = (points @ (1, 1j) - (points @ (1, 1j)).mean() for points in (corners, others))
    fitted = ours * np.vdot(ours, theirs) / np.vdot(ours, ours)
    return not np.abs(fitted - theirs).max() <= OTHER_PERSPECTIVE * 2 * np.abs(theirs).max()


def _small(image: Image) -> np.ndarray:
    height = max(1, round(image.shape[0] * SMALL_WIDTH / image.shape[1]))
    twice = cv2.cvtColor(cv2.resize(image, (2 * SMALL_WIDTH, 2 * height)), cv2.COLOR_BGR2GRAY)
    return cv2.resize(twice, (SMALL_WIDTH, height), interpolation=cv2.INTER_AREA)


def _trackable(image: Image, outline: Points) -> tuple[np.ndarray, np.ndarray] | None:
    small = _small(image)
    mask = np.zeros_like(small)
    cv2.fillConvexPoly(mask, (outline * SMALL_WIDTH / image.shape[1]).astype(np.int32), 255)
    points = cv2.goodFeaturesToTrack(small, MOST_CORNERS, 0.02, 6, mask=mask)
    return None if points is None else (small, points)
