import numpy as np
import pytest

from cakeref.gui.setup.grid import Grid
from cakeref.reading import Reading, RoomReading
from cakeref.rules.parts import Cell
from cakeref.vision.observation import Observation
from cakeref_calibration.view import View

SIZE = (1280, 720)
TRUE = View.of([[80, -25, 330], [8, 40, 230], [0.004, -0.06, 1]], SIZE)
CORNERS = [Cell(0, 0), Cell(0, 8), Cell(2, 0), Cell(2, 8)]


def centres(grid):
    return np.array(sorted(np.round(list(grid.pins.values()), 3).tolist()))


def test_four_dragged_corners_put_every_room_in_perspective():
    grid = Grid(SIZE, None)
    for cell in CORNERS:
        grid.drag(cell, TRUE.centre(cell))
    assert len(grid.pins) == 15
    for cell, centre in grid.pins.items():
        assert centre == pytest.approx(TRUE.centre(cell), abs=1)


def test_it_starts_from_the_observation_at_the_pictures_size():
    cells = [Cell(0, -2), Cell(0, 0), Cell(1, -1), Cell(2, 0)]
    grid = Grid((640, 360), Observation(Reading(tuple(map(RoomReading, cells))), TRUE))
    assert list(grid.pins) == cells
    assert grid.pins[Cell(0, 0)] == pytest.approx(np.array(TRUE.centre((0, 0))) / 2, abs=0.5)


def test_no_drag_folds_the_grid():
    grid = Grid(SIZE, None)
    random = np.random.default_rng(1)
    for _ in range(60):
        grid.drag(CORNERS[random.integers(4)], tuple(random.uniform(-100, 1400, 2)))
        assert not grid.view.mirrored
        assert np.abs([grid.view.outline(cell) for cell in grid.cells]).max() < 1e5


def test_rooms_are_added_beside_the_lab_and_four_always_stay():
    grid = Grid(SIZE, None)
    assert grid.vacancies == {Cell(0, -2), Cell(1, -1), Cell(2, -2), Cell(0, 10), Cell(1, 11), Cell(2, 10)}
    grid.toggle(Cell(1, -1))
    assert len(grid.pins) == 16
    assert grid.usable
    for cell in sorted(grid.cells):
        grid.toggle(cell)
    assert len(grid.pins) == 4
    assert not grid.usable


@pytest.mark.parametrize(("rows", "bearing", "mirrored"), [(True, 180, False), (False, 0, True)])
def test_flipping_renames_rooms_without_moving_them(rows, bearing, mirrored):
    grid = Grid(SIZE, None)
    before = centres(grid)
    grid.flip(rows)
    assert centres(grid) == pytest.approx(before)
    assert (abs(grid.view.bearing((1, 5))), grid.view.mirrored) == (pytest.approx(bearing, abs=0.1), mirrored)
    assert all((cell.row + cell.x) % 2 == 0 for cell in grid.cells)


def test_a_quarter_turn():
    grid = Grid(SIZE, None)
    grid.turn()
    assert grid.view.bearing((1, 5)) == pytest.approx(90)
