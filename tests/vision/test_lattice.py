import numpy as np
import pytest

from cakeref.rules.layout import NEIGHBOUR_STEPS
from cakeref_calibration.lattice import POSE_POINTS, TilePose, fit_poses, group_poses
from cakeref_calibration.view import View, plane_point

SIZE = (1280, 720)
PLACES = [(row, x + row % 2) for row in range(3) for x in range(0, 10, 2)]


def camera(elevation, bearing, bend=0.0):
    tilt, turn = np.radians([elevation, bearing])
    back = np.array([np.sin(turn), np.cos(turn), 0])
    ahead = -back * np.cos(tilt) - (0, 0, np.sin(tilt))
    axes = np.array([(back[1], -back[0], 0), back * np.sin(tilt) - (0, 0, np.cos(tilt)), ahead])
    matrix = np.array([[950, 0, 639.5], [0, 950, 359.5], [0, 0, 1]]) @ np.c_[axes, -axes @ ((4, 1.5, 0) - 11 * ahead)]
    return View.of(matrix[:, [0, 1, 3]], SIZE, bend), matrix[:, 2]


def marks_of(view, rng):
    return {p: TilePose(view.to_pixels(plane_point(p) + POSE_POINTS + rng.normal(0, 0.01, 2)), 0.02) for p in PLACES}


@pytest.mark.parametrize("seed", range(12))
def test_the_fit_recovers_any_view_despite_a_stray_tile(seed):
    rng = np.random.default_rng(seed)
    view, _ = camera(rng.uniform(28, 90), rng.uniform(0, 360), rng.uniform(-0.15, 0))
    marks = marks_of(view, rng)
    marks[1, 5] = TilePose(view.to_pixels(plane_point((1, 5)) + POSE_POINTS + 0.4), 0.02)
    points = np.array([plane_point(place) for place in PLACES])
    assert np.abs(view.to_plane(fit_poses(marks, SIZE).to_pixels(points)) - points).max() < 0.05


def test_a_spare_tile_is_not_part_of_the_lab():
    view, _ = camera(40, 70)
    spare = TilePose(view.to_pixels(plane_point((1, 11)) + POSE_POINTS @ [[0, 1], [-1, 0]]), 0.02)
    lab, alone = group_poses([spare, *marks_of(view, np.random.default_rng(0)).values()], NEIGHBOUR_STEPS)
    row, x = min(lab)
    assert sorted((r - row, c - x) for r, c in lab) == PLACES
    assert list(alone.values()) == [spare]


@pytest.mark.parametrize("elevation", [30, 50, 70])
def test_up_is_recovered_from_the_plane_alone(elevation):
    view, zenith = camera(elevation, 25)
    assert np.allclose(view.up_vector, zenith, atol=0.06 * np.linalg.norm(zenith))
