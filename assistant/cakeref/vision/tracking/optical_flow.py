"""Follows the lab from frame to frame, by the corners of its print."""

import cv2
import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.tracking.top_view import SCALE, TopView
from cakeref_calibration.view import HEXAGON, View, plane_points

# Lengths are in pixels of a top view.
FLOW_WINDOW, FLOW_LEVELS = (12, 12), 1
FLOW_CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)  # iterations, and the smallest step
HIGH_PASS_WINDOW = (15, 15)
MAX_WINDOW_DIFFERENCE = 8  # mean grey levels; with more, something else shows at that corner
MIN_CORNERS = 10
RANSAC_THRESHOLD, RANSAC_ITERATIONS = 0.5, 60
MIN_INLIER_SHARE = 0.5  # of the corners that were matched
# Perspective is fitted only from this share of the corners, spanning this share of the lab's width and depth.
PERSPECTIVE_CORNER_SHARE, PERSPECTIVE_SPAN = 0.5, 0.8
MIN_MOTION = 0.15  # a view that moves less is left as it was
REFIT_MOTION = 2.0  # after a larger motion the fit is repeated from the new view
MAX_FITS = 2
_CORNERS = np.r_[np.zeros((1, 2)), HEXAGON]


def follow(top: TopView, known: Image) -> TopView | None:
    """The same picture through a view that fits it, or None if the lab is not where it was.

    `known` shows the rooms as they were last read, so errors do not add up and hands drop out. A lab that has moved by
    a whole tile may still fit.
    """
    for _ in range(MAX_FITS):
        if not (found := _fit_motion(top, known)):
            return None
        view, distance = found
        if distance > MIN_MOTION:
            top = TopView(top.picture, view, top.tiles)
        if distance < REFIT_MOTION:
            break
    return top


def _high_pass(green: Image) -> Image:
    return np.asarray(cv2.addWeighted(green, 1, cv2.blur(green, HIGH_PASS_WINDOW), -1, 128))


def _fit_motion(top: TopView, known: Image) -> tuple[View, float] | None:
    """The corrected view, and how far the corners have moved on average."""
    pixels = top.pixels(plane_points(top.tiles)[:, None] + _CORNERS).round().reshape(-1, 2)
    corners = np.unique(pixels @ (1, 1j)).astype(np.complex64).view(np.float32).reshape(-1, 2)
    moved, found, differences = cv2.calcOpticalFlowPyrLK(
        _high_pass(np.asarray(cv2.extractChannel(known, 1))),
        _high_pass(top.green),
        corners,
        corners.copy(),
        winSize=FLOW_WINDOW,
        maxLevel=FLOW_LEVELS,
        criteria=FLOW_CRITERIA,
    )
    matched = (found.ravel() > 0) & (differences.ravel() < MAX_WINDOW_DIFFERENCE)
    before, after = corners[matched], moved[matched]
    if len(before) < MIN_CORNERS:
        return None
    widespread = (np.ptp(before, axis=0) > PERSPECTIVE_SPAN * np.ptp(corners, axis=0)).all()
    if widespread and len(before) > PERSPECTIVE_CORNER_SHARE * len(corners):
        motion, inliers = cv2.findHomography(before, after, cv2.RANSAC, RANSAC_THRESHOLD, maxIters=RANSAC_ITERATIONS)
    else:
        motion, inliers = cv2.estimateAffinePartial2D(
            before, after, ransacReprojThreshold=RANSAC_THRESHOLD, maxIters=RANSAC_ITERATIONS
        )
    if motion is None or inliers.sum() < max(MIN_CORNERS, MIN_INLIER_SHARE * len(before)):
        return None
    motion = np.r_[motion, [(0, 0, 1)]][:3]
    kept = before[inliers.ravel() > 0]
    distance = float(np.linalg.norm(cv2.perspectiveTransform(kept[None], motion)[0] - kept, axis=1).mean())
    to_top = np.diag([*SCALE, 1])
    to_top[:2, 2] = top.pixels(np.zeros(2))
    view = top.view
    return View.of(view.matrix @ np.linalg.solve(to_top, motion @ to_top), view.size, view.bend), distance
