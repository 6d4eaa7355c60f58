"""The grid of rooms that a user fits to a picture by hand. Free of Qt."""

import math

import numpy as np

from cakeref.rules.layout import around, start_shape
from cakeref.rules.parts import Cell
from cakeref.vision.observation import Observation
from cakeref_calibration.lattice import MIN_PINS
from cakeref_calibration.view import HALF_WIDTH, HEXAGON, ROW_STEP, View, plane_point

Point = tuple[float, float]
UNDRAGGED_WEIGHT = 0.01  # in the fit, of all the rooms that nobody dragged together; a dragged room weighs 1


class Grid:
    """Dragged rooms stay where they were put, and the rest follow in perspective."""

    def __init__(self, size: tuple[int, int], observation: Observation | None) -> None:
        if observation:
            self.cells = {room.cell for room in observation.reading.rooms}
            self.view = observation.view.resized(size)
        else:
            self.cells = set(start_shape())
            side = min(size[0] / 14, size[1] / 7)
            left, top = size[0] / 2 - 4.5 * HALF_WIDTH * side, size[1] / 2 - ROW_STEP * side
            self.view = View((side, 0, left, 0, side, top, 0, 0, 1), size)
        self.dragged: dict[Cell, Point] = {}
        self._undragged_view = self.view

    @property
    def pins(self) -> dict[Cell, Point]:
        """The centre of every room that lies in the picture."""
        centres = {cell: self.centre(cell) for cell in sorted(self.cells)}
        return {cell: centre for cell, centre in centres.items() if self.shows(centre)}

    @property
    def usable(self) -> bool:
        """Whether the pins fix a perspective, which rooms in one line do not."""
        points = np.array([plane_point(cell) for cell in self.pins])
        return len(points) >= MIN_PINS and np.linalg.matrix_rank(points - points[0], tol=1e-6) == 2

    @property
    def vacancies(self) -> set[Cell]:
        """The places beside the lab where a missed room can be added."""
        beside = {place for cell in self.cells for place in around(cell)}
        return {cell for cell in beside - self.cells if self.shows(self.centre(cell))}

    def centre(self, cell: Cell) -> Point:
        return self.dragged.get(cell) or self.view.centre(cell)

    def shows(self, point: Point) -> bool:
        return 0 <= point[0] < self.view.size[0] and 0 <= point[1] < self.view.size[1]

    def drag(self, cell: Cell, to: Point) -> None:
        """A place that would fold the grid over itself is not taken."""
        width, height = self.view.size
        dragged = self.dragged | {cell: (min(max(to[0], 0), width - 1), min(max(to[1], 0), height - 1))}
        if view := self._fit(dragged):
            self.view, self.dragged = view, dragged

    def toggle(self, cell: Cell) -> None:
        """Adds a room, or takes one away."""
        if cell not in self.cells:
            self.cells.add(cell)
        elif len(self.cells) > MIN_PINS:
            self.cells.remove(cell)
            self.dragged.pop(cell, None)

    def turn(self) -> None:
        """Turns the grid a quarter clockwise about its middle."""
        x, y = self.view.undistort(np.mean([self.centre(cell) for cell in self.cells], axis=0))
        self._settle(np.array([[0, -1, x + y], [1, 0, y - x], [0, 0, 1]]) @ self.view.matrix, {})

    def flip(self, rows: bool) -> None:
        """Renames the rooms where they lie: as in a mirror, or with `rows` as if the print were upside down."""
        last = 2 * math.ceil(max(cell.x for cell in self.cells) / 2)
        renamed = {cell: Cell(2 - cell.row if rows else cell.row, last - cell.x) for cell in self.cells}
        down = [0, -1, 2 * ROW_STEP] if rows else [0, 1, 0]
        self.cells = set(renamed.values())
        matrix = self.view.matrix @ np.array([[-1, 0, last * HALF_WIDTH], down, [0, 0, 1]])
        self._settle(matrix, {renamed[cell]: point for cell, point in self.dragged.items()})

    def _settle(self, matrix: np.ndarray, dragged: dict[Cell, Point]) -> None:
        self.view = self._undragged_view = View.of(matrix, self.view.size, self.view.bend)
        self.dragged = dragged

    def _fit(self, dragged: dict[Cell, Point]) -> View | None:
        """The homography of least squares through the dragged centres and, loosely, the other rooms' old corners."""
        loose = np.concatenate([plane_point(cell) + HEXAGON[::2] for cell in sorted(self.cells)])
        plane = np.concatenate([[plane_point(cell) for cell in dragged], loose])
        seen = self._undragged_view.undistort(
            np.concatenate([list(dragged.values()), self._undragged_view.to_pixels(loose)])
        )
        weights = np.tile([1.0] * len(dragged) + [UNDRAGGED_WEIGHT / math.sqrt(len(loose))] * len(loose), 2)
        middle = loose.mean(axis=0)  # measured from here, the depth can be fixed at 1
        spread = np.column_stack([plane - middle, np.ones(len(plane))])
        blank = np.zeros_like(spread)
        across = np.hstack([spread, blank, -seen[:, :1] * spread[:, :2]])
        down = np.hstack([blank, spread, -seen[:, 1:] * spread[:, :2]])
        numbers = np.linalg.lstsq(np.vstack([across, down]) * weights[:, None], seen.T.ravel() * weights)[0]
        matrix = np.append(numbers, 1).reshape(3, 3)
        view = View.of(matrix @ [[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]], self.view.size, self.view.bend)
        folded = (spread @ matrix[2]).min() < 0.1 or view.mirrored != self._undragged_view.mirrored
        return None if folded else view
