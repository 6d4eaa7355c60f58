import numpy as np
import pytest

from cakeref_calibration.lattice import fit_pins
from cakeref_calibration.view import View, plane_points

SIZE = (1280, 720)
VIEW = View.of([[80, -12, 300], [6, 66, 200], [0.004, -0.025, 1]], SIZE)
CENTRES = plane_points((row, x + row % 2) for row in range(3) for x in range(0, 10, 2))


def worst_miss(cells, points):
    fitted = fit_pins({cell: VIEW.centre(cell) for cell in cells}, SIZE)
    return np.linalg.norm(VIEW.to_plane(fitted.to_pixels(points)) - points, axis=1).max()


def test_four_corners_give_every_room():
    assert worst_miss([(0, 0), (0, 8), (2, 0), (2, 8)], CENTRES) < 0.001


@pytest.mark.parametrize("cells", [[(0, 0), (0, 4), (0, 8), (2, 4)], [(1, 5), (0, 0), (0, 2), (0, 4), (0, 6), (0, 8)]])
def test_a_row_and_one_more_pin_give_a_usable_view(cells):
    assert worst_miss(cells, plane_points(cells)) < 0.05
    assert worst_miss(cells, CENTRES) < 0.5
