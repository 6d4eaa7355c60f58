from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.calibration.chessboards import SIZE, WIDE

GRID = np.array([(x, y) for x in np.linspace(0, 639, 9) for y in np.linspace(0, 479, 7)])


def test_distortion_is_opencvs():
    rays = np.column_stack([(GRID - (WIDE.cx, WIDE.cy)) / WIDE.fx, np.ones(len(GRID))])
    expected, _ = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), WIDE.matrix(SIZE), np.array(WIDE.distortion))
    assert WIDE.distort_points(GRID, SIZE) == pytest.approx(expected.reshape(-1, 2), abs=0.01)


@pytest.mark.parametrize("distortion", [WIDE.distortion, (-0.4, 0, 0, 0), (0.2, -0.9, 0.002, 0, 2.0)])
def test_undistorting_is_the_inverse_even_where_the_polynomial_folds(distortion):
    lens = replace(WIDE, distortion=distortion)
    beyond = GRID * 3 - SIZE
    assert lens.distort_points(lens.undistort_points(beyond, SIZE), SIZE) == pytest.approx(beyond, abs=0.05)


def test_a_lens_scales_to_another_resolution():
    doubled = WIDE.undistort_points(GRID * 2 + 0.5, (1280, 960))
    assert doubled == pytest.approx(WIDE.undistort_points(GRID, SIZE) * 2 + 0.5)


def test_a_lens_leaves_another_shape_of_picture_alone():
    assert not WIDE.fits((1280, 720))
    assert (WIDE.undistort_points(GRID, (1280, 720)) == GRID).all()


def test_no_points():
    assert WIDE.undistort_points(np.empty((0, 2)), SIZE).shape == (0, 2)
