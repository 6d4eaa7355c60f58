"""The printed board as a known wide-angle lens would see it."""

from functools import cache

import cv2
import numpy as np

from cakeref_calibration.board import Board, board_picture
from cakeref_calibration.lens import Lens

SIZE = (640, 480)
WIDE = Lens(430, 430, 325, 236, (-0.25, 0.06, 0.001, -0.001, 0), SIZE)
# Turns about x, y and z, then shifts across and down.
POSES = [
    (0.5, 0.0, 0.1, 0, 0),
    (-0.5, 0.1, -0.1, 0, 0),
    (0.1, 0.5, 0.0, 0.35, 0.2),
    (0.0, -0.5, 0.2, -0.35, 0.2),
    (-0.3, 0.4, 0.0, 0.35, -0.2),
    (-0.3, -0.4, -0.2, -0.35, -0.2),
    (0.4, -0.3, 0.4, 0.1, 0.1),
    (0.0, 0.0, 0.0, -0.3, 0),
    (0.3, 0.3, -0.3, 0.3, 0),
    (0.2, -0.2, 1.5, -0.1, 0),
    (-0.2, 0.0, 0.0, 0, -0.3),
    (0.3, 0.0, 0.0, 0, 0.3),
]


@cache
def _page_and_rays():
    page = cv2.resize(board_picture(Board()), None, fx=0.125, fy=0.125, interpolation=cv2.INTER_AREA)
    pixels = np.stack(np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1])), -1).reshape(-1, 1, 2).astype(np.float32)
    until = (cv2.TERM_CRITERIA_COUNT, 20, 0)
    return page, cv2.undistortPoints(pixels, WIDE.matrix(SIZE), np.array(WIDE.distortion), criteria=until)


@cache
def photograph(pose):
    page, rays = _page_and_rays()
    height, width = page.shape
    turn = cv2.Rodrigues(np.array(pose[:3], float))[0]
    to_plane = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, width]])
    to_rays = np.column_stack([turn[:, 0], turn[:, 1], (*pose[3:], 1.2)]) @ to_plane
    source = cv2.perspectiveTransform(rays, np.linalg.inv(to_rays)).reshape(SIZE[1], SIZE[0], 2)
    grey = cv2.GaussianBlur(cv2.remap(page, source, None, cv2.INTER_LINEAR, borderValue=150), (0, 0), 0.8)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
