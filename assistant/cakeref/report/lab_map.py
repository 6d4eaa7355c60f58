"""A `LabMap` in SVG's units, for the report and the players' page. Text and pieces stay upright when it is turned."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cakeref.presenters import map_layout
from cakeref.presenters.lab_map import LabMap
from cakeref.rules import Cell
from cakeref_calibration.view import HEXAGON, Points, plane_point, plane_points

SIDE = 40  # SVG units in a tile's side
LETTER_SIZE = np.array([9, 18])  # in an edge's name


@dataclass(frozen=True)
class SvgMap:
    lab: LabMap

    def points(self, plane: Points) -> Points:
        angle, mirror = math.radians(self.lab.turned), -1 if self.lab.mirrored else 1
        turning = [[mirror * math.cos(angle), mirror * math.sin(angle)], [-math.sin(angle), math.cos(angle)]]
        return (SIDE * plane @ turning).round(1)

    def shape(self, plane: Points) -> str:
        return svg_points(self.points(plane).tolist())

    def at(self, cell: Cell) -> str:
        return self.shape(plane_point(cell)[None])

    def hexagon(self, size: float) -> str:
        return self.shape(size * HEXAGON)

    @cached_property
    def edge_names(self) -> list[tuple[str, Points]]:
        """Each is moved in towards the middle, so that it does not make the map wider."""
        (left, _), (right, _) = self._bounds(self._tiles)
        names = []
        for edge in (edge for edge in self.lab.edges if edge.rooms):
            x, y = max(self.points(map_layout.edge_name_places(edge)), key=lambda place: place[1])
            half = len(edge.name) * LETTER_SIZE[0] / 2
            names.append((edge.name, np.array([np.clip(x, left + half, right - half), y + LETTER_SIZE[1] / 4])))
        return names

    @property
    def box(self) -> str:
        names = [at + side * LETTER_SIZE * (len(name), 1) / 2 for name, at in self.edge_names for side in (-1, 1)]
        least, most = self._bounds(np.array([*self._tiles, *names]))
        return " ".join(f"{value:.0f}" for value in (*least - 2, *most - least + 4))

    @cached_property
    def _tiles(self) -> Points:
        cells = [*(room.cell for room in self.lab.rooms), *(cell for cell, _ in self.lab.places)]
        return self.points((plane_points(cells or [(1, 0)])[:, None] + HEXAGON).reshape(-1, 2))

    @staticmethod
    def _bounds(points: Points) -> tuple[Points, Points]:
        return points.min(0), points.max(0)


def svg_points(corners: Iterable[Iterable[float]]) -> str:
    return " ".join(",".join(f"{value:.1f}" for value in corner) for corner in corners)
