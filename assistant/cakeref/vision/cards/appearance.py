"""Cuts a card out of a picture, and describes it in a way that light and glare change little.

A pose is the homography from the card, which runs from 0 to 1 along each side, to a picture's pixels.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref_calibration.view import Points, Size

Pose = NDArray[np.float64]
Array = NDArray[Any]

UNIT_CORNERS: Points = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_GRID = (np.indices((8, 8)).reshape(2, -1).T + 0.5) / 8
HALF_TURN: Pose = np.array([(-1, 0, 1), (0, -1, 1), (0, 0, 1)], float)
# From BGR to brightness and two colour differences. Those are weaker than brightness, and so are amplified.
OPPONENT = np.array([(0.11, 0.59, 0.3), (0, -0.8, 0.8), (0.6, -0.3, -0.3)], np.float32)
FINE_BLUR, COARSE_BLUR, CONTRAST_BLUR = 0.8, 3.0, 5.0  # in the cut-out's pixels
NOISE = 2.5  # grey levels of contrast, below which nothing is amplified


def pose_of(corners: Points) -> Pose:
    return np.asarray(cv2.getPerspectiveTransform(UNIT_CORNERS.astype(np.float32), corners.astype(np.float32)), float)


def mapped(homography: Array, points: Points) -> Points:
    projected = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(projected[..., :2] / projected[..., 2:])


def corners_of(pose: Pose) -> Points:
    return mapped(pose, UNIT_CORNERS)


def length_of(pose: Pose) -> float:
    """The card's long side, in pixels."""
    corners = corners_of(pose)
    return float(np.linalg.norm(corners[2:] - corners[1::-1], axis=1).mean())


def centre_of(pose: Pose) -> Points:
    return mapped(pose, np.array([0.5, 0.5]))


def distance(one: Pose, other: Pose) -> float:
    """How far the corners of two poses are apart, in card lengths."""
    return float(np.linalg.norm(corners_of(one) - corners_of(other), axis=1).mean()) / length_of(one)


def overlap(one: Points, other: Points) -> float:
    """The share of the smaller of two outlines that lies in the larger."""
    # cv2.intersectConvexConvex fails where two sides lie on one line, which is the usual case here.
    small, large = sorted((one, other), key=lambda corners: cv2.contourArea(corners.astype(np.float32)))
    if (small.min(0) > large.max(0)).any() or (small.max(0) < large.min(0)).any():
        return 0.0
    points = mapped(np.linalg.inv(pose_of(large)) @ pose_of(small), _GRID)
    return float((np.abs(points - 0.5) < 0.5).all(1).mean())


def scaling(x: float, y: float) -> Pose:
    """From a picture's pixels to those of a resized copy."""
    return np.array([(x, 0, (x - 1) / 2), (0, y, (y - 1) / 2), (0, 0, 1)])


def shrunk(image: Array, factor: float) -> Array:
    if factor >= 1:
        return image
    size = max(1, round(image.shape[1] * factor)), max(1, round(image.shape[0] * factor))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def sampled(image: Array, pose: Pose, size: Size) -> Array:
    """The card at that size, for a picture that has no finer detail than the result."""
    to_card = np.array([(1 / size[0], 0, 0.5 / size[0]), (0, 1 / size[1], 0.5 / size[1]), (0, 0, 1)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, pose @ to_card, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def cut_out(image: Image, pose: Pose, size: Size) -> Image:
    """The card at that size, without aliasing."""
    times = int(np.clip(np.ceil(length_of(pose) / size[1] - 0.2), 1, 8))
    return shrunk(sampled(image, pose, (size[0] * times, size[1] * times)), 1 / times)


def appearance(card: Array) -> Array:
    """The detail of a grey or colour cut-out, divided by the contrast around it."""
    values: Array = card.astype(np.float32)
    if values.ndim == 3:
        values = cv2.transform(values, OPPONENT)
    detail = cv2.GaussianBlur(values, (5, 5), FINE_BLUR) - cv2.GaussianBlur(values, (13, 13), COARSE_BLUR)
    energy = detail * detail if values.ndim == 2 else cv2.transform(detail * detail, np.ones((1, 3)))
    contrast = np.sqrt(cv2.GaussianBlur(energy, (17, 17), CONTRAST_BLUR) + NOISE**2)
    return detail / (contrast if values.ndim == 2 else contrast[..., None])


def correlation(one: Array, other: Array) -> float:
    return float(np.vdot(one, other) / (np.sqrt(np.vdot(one, one) * np.vdot(other, other)) + 1e-6))
