"""Where the lab lies in a picture.

The lab's plane is measured in tile sides, x to the right and y down with the print upright.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]
HALF_WIDTH = math.sqrt(3) / 2
ROW_STEP = 1.5
HEXAGON: Points = np.array([(math.sin(k * math.pi / 3), -math.cos(k * math.pi / 3)) for k in range(6)])
_NUDGES = 0.05 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


def plane_point(cell: tuple[int, int]) -> Points:
    """The centre of room (row, x) in the lab's plane."""
    return np.array([cell[1] * HALF_WIDTH, cell[0] * ROW_STEP])


def plane_points(cells: Iterable[tuple[int, int]]) -> Points:
    return np.array(list(cells), float).reshape(-1, 2)[:, ::-1] * (HALF_WIDTH, ROW_STEP)


def wall(side: int, points: ArrayLike) -> Points:
    """Where points (u, v) of a room's left (-1) or right (1) wall lie, counted in panels outward and downward."""
    u, v = np.asarray(points, float).T
    return np.c_[side * HALF_WIDTH * u / 4, -1 + u / 8 + v / 4]


def reach(offsets: Points) -> Points:
    """How far points lie from a room's centre, with 1 on its outline."""
    x, y = np.abs(offsets[..., 0]), np.abs(offsets[..., 1])
    return np.maximum(x / HALF_WIDTH, y + x / (2 * HALF_WIDTH))


@dataclass(frozen=True)
class View:
    """A homography from the lab's plane to pixels, followed by radial distortion about the picture's centre."""

    homography: tuple[float, ...]  # nine numbers, row by row
    size: tuple[int, int]  # width, height
    bend: float = 0.0  # division model, with the half diagonal as unit; below 0 is barrel distortion

    @classmethod
    def of(cls, matrix: ArrayLike, size: tuple[int, int], bend: float = 0.0) -> "View":
        return cls(tuple(np.asarray(matrix, float).ravel().tolist()), size, float(bend))

    @cached_property
    def matrix(self) -> Points:
        return np.array(self.homography).reshape(3, 3)

    @cached_property
    def _inverse(self) -> Points:
        return np.asarray(np.linalg.inv(self.matrix), float)

    @cached_property
    def middle(self) -> Points:
        return (np.array(self.size, np.float64) - 1) / 2

    @property
    def mirrored(self) -> bool:
        return bool(np.linalg.det(self.matrix) < 0)

    @cached_property
    def zenith(self) -> Points:
        """What one unit of height adds to a homogeneous pixel, from the camera that the homography implies."""
        guess = 0.85 * max(self.size)
        lens = np.array([[guess, 0, self.middle[0]], [0, guess, self.middle[1]], [0, 0, 1]])
        axes = np.linalg.solve(lens, self.matrix[:, :2])
        a, b = axes.T / np.linalg.norm(axes)
        # The plane's axes are square and equally long. From overhead that says nothing, and the guess stands.
        slopes = np.array([2 * a[:2] @ b[:2], a[:2] @ a[:2] - b[:2] @ b[:2]])
        rests = np.array([2 * a[2] * b[2], a[2] ** 2 - b[2] ** 2])
        lens[[0, 1], [0, 1]] /= math.sqrt(np.clip((1e-3 - slopes @ rests) / (1e-3 + slopes @ slopes), 0.15, 6))
        a, b, origin = np.linalg.solve(lens, self.matrix).T
        up = np.cross(a, b)
        return lens @ up * -np.sign(up @ origin) / math.sqrt(np.linalg.norm(up))

    def to_pixels(self, points: ArrayLike) -> Points:
        seen = np.asarray(points, float) @ self.matrix[:, :2].T + self.matrix[:, 2]
        return self.distort(seen[..., :2] / np.maximum(seen[..., 2:], 1e-9))

    def to_plane(self, pixels: ArrayLike) -> Points:
        flat = self.straighten(np.asarray(pixels, float)) @ self._inverse[:, :2].T + self._inverse[:, 2]
        return flat[..., :2] / flat[..., 2:]

    def distort(self, pixels: Points) -> Points:
        if not self.bend:
            return pixels
        out = pixels - self.middle
        squared = (out**2).sum(-1, keepdims=True) / (self.middle @ self.middle)
        return self.middle + out * 2 / (1 + np.sqrt(np.maximum(1 - 4 * self.bend * squared, 0)))

    def straighten(self, pixels: Points) -> Points:
        if not self.bend:
            return pixels
        out = pixels - self.middle
        squared = (out**2).sum(-1, keepdims=True) / (self.middle @ self.middle)
        return self.middle + out / np.maximum(1 + self.bend * squared, 0.05)

    def centre(self, cell: tuple[int, int]) -> tuple[float, float]:
        x, y = self.to_pixels(plane_point(cell))
        return float(x), float(y)

    def outline(self, cell: tuple[int, int]) -> Points:
        """The room's six corners in pixels, clockwise from the top of the print."""
        return self.to_pixels(plane_point(cell) + HEXAGON)

    def jacobian(self, points: ArrayLike) -> Points:
        """Pixels per tile side at each point of the plane; the columns are the print's x and y."""
        near = self.to_pixels(np.asarray(points)[..., None, :] + _NUDGES)
        return (near[..., :2, :] - near[..., 2:, :]).swapaxes(-1, -2) * 10

    def shows(self, points: ArrayLike, margin: float = 0) -> NDArray[np.bool_]:
        """Which points of the plane are in the picture, or within `margin` pixels of it."""
        return np.asarray((np.abs(self.to_pixels(points) - self.middle) <= self.middle + margin).all(-1))

    def bearing(self, cell: tuple[int, int]) -> float:
        """Degrees clockwise by which the print is turned in the picture at this room."""
        x, y = -self.jacobian(plane_point(cell))[:, 1]
        return math.degrees(math.atan2(x, -y))

    def moved(self, rows: int, xs: int) -> "View":
        """The same view after every room's cell has been renamed to (row + rows, x + xs)."""
        shift = np.eye(3)
        shift[:2, 2] = -plane_point((rows, xs))
        return View.of(self.matrix @ shift, self.size, self.bend)

    def resized(self, size: tuple[int, int]) -> "View":
        """The view of the same picture at another size."""
        sx, sy = size[0] / self.size[0], size[1] / self.size[1]
        return View.of(
            np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]]) @ self.matrix, size, self.bend
        )
