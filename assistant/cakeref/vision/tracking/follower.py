"""Follows the lab from frame to frame, by the corners of its print."""

import cv2
import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.tracking.top_view import SCALE, TopView
from cakeref_calibration.view import HEXAGON, View, plane_points

FEWEST_CORNERS = 10
SLACK = 0.5  # pixels of a top view by which a corner may miss the fit
JITTER = 0.15  # pixels of a top view; a view that moves less is left as it was
LEAP = 2.0  # pixels of a top view, after which the fit is made again from nearer by
UNLIKE = 8  # the mean difference of two windows at which one shows something else
FOR_PERSPECTIVE = 0.8  # of the lab's width and depth must show, to fit more than a shift, a turn and a zoom
_CORNERS = np.r_[np.zeros((1, 2)), HEXAGON]
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)


def follow(top: TopView, known: Image) -> TopView | None:
    """The same picture through a view that fits it, or None if the lab is not where it was.

    `known` shows the rooms as they were last read, so errors do not add up and hands drop out. A lab that has moved by
    a whole tile may still fit.
    """
    for _ in range(2):
        if not (found := _step(top, known)):
            return None
        view, distance = found
        if distance > JITTER:
            top = TopView(top.picture, view, top.tiles)
        if distance < LEAP:
            break
    return top


def _edges(green: Image) -> Image:
    return np.asarray(cv2.addWeighted(green, 1, cv2.blur(green, (15, 15)), -1, 128))


def _step(top: TopView, known: Image) -> tuple[View, float] | None:
    corners = top.pixels(plane_points(top.tiles)[:, None] + _CORNERS).round().reshape(-1, 2)
    then = np.unique(corners @ (1, 1j)).astype(np.complex64).view(np.float32).reshape(-1, 2)
    now, found, unlike = cv2.calcOpticalFlowPyrLK(
        _edges(np.asarray(cv2.extractChannel(known, 1))),
        _edges(top.green),
        then,
        then.copy(),
        winSize=(12, 12),
        maxLevel=1,
        criteria=_STOP,
    )
    good = np.flatnonzero((found.ravel() > 0) & (unlike.ravel() < UNLIKE))
    if len(good) < FEWEST_CORNERS:
        return None
    if len(good) > len(then) / 2 and (np.ptp(then[good], axis=0) > FOR_PERSPECTIVE * np.ptp(then, axis=0)).all():
        motion, fits = cv2.findHomography(then[good], now[good], cv2.RANSAC, SLACK, maxIters=60)
    else:
        motion, fits = cv2.estimateAffinePartial2D(then[good], now[good], ransacReprojThreshold=SLACK, maxIters=60)
    if motion is None or fits.sum() < max(FEWEST_CORNERS, len(good) / 2):
        return None
    motion = np.r_[motion, [(0, 0, 1)]][:3]
    kept = then[good[fits.ravel() > 0]]
    distance = float(np.linalg.norm(cv2.perspectiveTransform(kept[None], motion)[0] - kept, axis=1).mean())
    to_top = np.diag([*SCALE, 1])
    to_top[:2, 2] = top.pixels(np.zeros(2))
    view = top.view
    return View.of(view.matrix @ np.linalg.solve(to_top, motion @ to_top), view.size, view.bend), distance
