"""Where the lab's plane lies in a widget. A map and a camera's picture differ only in their `View`."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from cakeref.gui import glyphs
from cakeref.presenters.lab_map import LabMap
from cakeref.rules import Cell
from cakeref_calibration.view import HALF_WIDTH, HEXAGON, Points, View, plane_point, plane_points

LARGEST_SIDE = 150  # pixels, in a window of the usual size
ROOM_FOR_PAYOUTS = 2.6  # tile sides from an old room's centre
ROOM_FOR_A_TILE = 3 * HALF_WIDTH


@dataclass(frozen=True)
class Projection:
    view: View
    placing: tuple[float, ...]  # turns, scales and moves the view's pixels into the widget: three rows of three

    @classmethod
    def fitted(cls, lab: LabMap, box: QRectF, unit: float, view: View | None = None) -> "Projection":
        """The lab as large as it can be in `box`, turned as the map is. It leaves space for the marks of any phase."""
        view = view or View.of(np.diag([-1 if lab.mirrored else 1, 1, 1]), (1, 1))
        cells = [*(room.cell for room in lab.rooms), *(cell for cell, _ in lab.places)]
        along, _ = view.jacobian(plane_points(cells).mean(0)).T
        angle = math.radians(lab.turned + 180 * view.mirrored) - math.atan2(along[1], along[0])
        turning = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        needed = [plane_point(cell) + HEXAGON for cell in cells]
        for edge in lab.edges:
            beyond = edge.outward * (ROOM_FOR_PAYOUTS if edge.old else ROOM_FOR_A_TILE)
            needed.append(plane_points(edge.rooms) + (beyond, 0))
        points = view.to_pixels(np.concatenate(needed)) @ turning.T
        (width, height), largest = np.ptp(points, axis=0), LARGEST_SIDE * unit / math.hypot(*along)
        scale = max(min(box.width() / width, box.height() / height, largest), 1e-6)
        shift = (box.center().x(), box.center().y()) - scale * (points.min(0) + points.max(0)) / 2
        return cls(view, (*np.c_[scale * turning, shift].ravel().tolist(), 0, 0, 1))

    def zoomed(self, factor: float, shift: QPointF) -> "Projection":
        """Scaled about the widget's corner, and then moved."""
        moving = np.array([[factor, 0, shift.x()], [0, factor, shift.y()], [0, 0, 1]])
        return Projection(self.view, tuple((moving @ self.matrix).ravel().tolist()))

    @property
    def matrix(self) -> np.ndarray:
        return np.array(self.placing).reshape(3, 3)

    def points(self, plane: Points) -> Points:
        return self.view.to_pixels(plane) @ self.matrix[:2, :2].T + self.matrix[:2, 2]

    def point(self, cell: Cell, offset: tuple[float, float] | Points = (0, 0)) -> QPointF:
        return QPointF(*self.points(plane_point(cell) + offset))

    def shape(self, plane: Points) -> QPolygonF:
        return glyphs.polygon(self.points(plane).tolist())

    def outline(self, cell: Cell, size: float = 0.94) -> QPolygonF:
        return self.shape(plane_point(cell) + HEXAGON * size)

    def side(self, cell: Cell) -> float:
        """The length of this room's side, in pixels."""
        across = self.point(cell, (0.5, 0)) - self.point(cell, (-0.5, 0))
        return math.hypot(across.x(), across.y())
