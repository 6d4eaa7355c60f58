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
Size = tuple[int, int]  # width and height, in pixels
Coords = tuple[int, int]  # the row and x of a cell of the lattice, which need not hold a room

HALF_WIDTH = math.sqrt(3) / 2  # of a tile, which is the distance from one x to the next
ROW_STEP = 1.5
HEXAGON: Points = np.array([(math.sin(k * math.pi / 3), -math.cos(k * math.pi / 3)) for k in range(6)])
TYPICAL_FOCAL_LENGTH = 0.85  # as a share of the picture's longer side
FOCAL_PRIOR_WEIGHT = 1e-3  # how strongly the estimated focal length is pulled towards the typical one
FOCAL_RATIO_LIMITS = (0.15, 6)  # of the typical focal length over the estimated one, squared
MIN_DIVISOR = 0.05  # keeps a point that is far outside the picture, or near the horizon, from going to infinity
_DERIVATIVE_STEP = 0.05  # tile sides
_DERIVATIVE_OFFSETS = _DERIVATIVE_STEP * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


def plane_point(cell: Coords) -> Points:
    """The centre of room (row, x) in the lab's plane."""
    return np.array([cell[1] * HALF_WIDTH, cell[0] * ROW_STEP])


def plane_points(cells: Iterable[Coords]) -> Points:
    return np.array(list(cells), float).reshape(-1, 2)[:, ::-1] * (HALF_WIDTH, ROW_STEP)


def wall_points(side: int, points: ArrayLike) -> Points:
    """Where points (u, v) of a room's left (-1) or right (1) wall lie, counted in panels outward and downward."""
    u, v = np.asarray(points, float).T
    return np.c_[side * HALF_WIDTH * u / 4, -1 + u / 8 + v / 4]


def hex_norm(offsets: Points) -> Points:
    """How far points lie from a room's centre, scaled so that its whole hexagonal outline is at 1."""
    x, y = np.abs(offsets[..., 0]), np.abs(offsets[..., 1])
    return np.maximum(x / HALF_WIDTH, y + x / (2 * HALF_WIDTH))


@dataclass(frozen=True)
class View:
    """A homography from the lab's plane to pixels, followed by radial distortion about the picture's centre."""

    homography: tuple[float, ...]  # nine numbers, row by row
    size: Size
    # The radial distortion in the division model, with the half diagonal as unit. Below 0 is barrel distortion.
    bend: float = 0.0  # records and labelled pictures store it under this name

    @classmethod
    def of(cls, matrix: ArrayLike, size: Size, distortion: float = 0.0) -> "View":
        return cls(tuple(np.asarray(matrix, float).ravel().tolist()), size, float(distortion))

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        return np.array(self.homography).reshape(3, 3)

    @cached_property
    def _inverse(self) -> NDArray[np.float64]:
        return np.asarray(np.linalg.inv(self.matrix), float)

    @cached_property
    def middle(self) -> Points:
        return (np.array(self.size, np.float64) - 1) / 2

    @property
    def mirrored(self) -> bool:
        return bool(np.linalg.det(self.matrix) < 0)

    @cached_property
    def up_vector(self) -> Points:
        """What one tile side of height adds to a homogeneous pixel, for the camera that the homography implies.

        cv2.calibrateCamera takes no prior for the focal length, which a view from overhead does not determine. In
        simulated views from 88° it misplaced the top of a subject by a median of 20 pixels, and this by 4.
        """
        guess = TYPICAL_FOCAL_LENGTH * max(self.size)
        camera = np.array([[guess, 0, self.middle[0]], [0, guess, self.middle[1]], [0, 0, 1]])
        axes = np.linalg.solve(camera, self.matrix[:, :2])
        a, b = axes.T / np.linalg.norm(axes)
        # The plane's axes must be perpendicular and equally long, which gives two equations for the focal length.
        slopes = np.array([2 * a[:2] @ b[:2], a[:2] @ a[:2] - b[:2] @ b[:2]])
        intercepts = np.array([2 * a[2] * b[2], a[2] ** 2 - b[2] ** 2])
        ratio = (FOCAL_PRIOR_WEIGHT - slopes @ intercepts) / (FOCAL_PRIOR_WEIGHT + slopes @ slopes)
        camera[[0, 1], [0, 1]] /= math.sqrt(np.clip(ratio, *FOCAL_RATIO_LIMITS))
        a, b, origin = np.linalg.solve(camera, self.matrix).T
        up = np.cross(a, b)
        return camera @ up * -np.sign(up @ origin) / math.sqrt(np.linalg.norm(up))

    def to_pixels(self, points: ArrayLike) -> Points:
        projected = np.asarray(points, float) @ self.matrix[:, :2].T + self.matrix[:, 2]
        return self.distort(projected[..., :2] / np.maximum(projected[..., 2:], 1e-9))

    def to_plane(self, pixels: ArrayLike) -> Points:
        flat = self.undistort(np.asarray(pixels, float)) @ self._inverse[:, :2].T + self._inverse[:, 2]
        return flat[..., :2] / flat[..., 2:]

    def distort(self, pixels: Points) -> Points:
        if not self.bend:
            return pixels
        offsets = pixels - self.middle
        squared = (offsets**2).sum(-1, keepdims=True) / (self.middle @ self.middle)
        return self.middle + offsets * 2 / (1 + np.sqrt(np.maximum(1 - 4 * self.bend * squared, 0)))

    def undistort(self, pixels: Points) -> Points:
        if not self.bend:
            return pixels
        offsets = pixels - self.middle
        squared = (offsets**2).sum(-1, keepdims=True) / (self.middle @ self.middle)
        return self.middle + offsets / np.maximum(1 + self.bend * squared, MIN_DIVISOR)

    def centre(self, cell: Coords) -> tuple[float, float]:
        x, y = self.to_pixels(plane_point(cell))
        return float(x), float(y)

    def outline(self, cell: Coords) -> Points:
        """The room's six corners in pixels, clockwise from the top of the print."""
        return self.to_pixels(plane_point(cell) + HEXAGON)

    def jacobian(self, points: ArrayLike) -> Points:
        """Pixels per tile side at each point of the plane; the columns are the print's x and y."""
        near = self.to_pixels(np.asarray(points)[..., None, :] + _DERIVATIVE_OFFSETS)
        return (near[..., :2, :] - near[..., 2:, :]).swapaxes(-1, -2) * (0.5 / _DERIVATIVE_STEP)

    def shows(self, points: ArrayLike, margin: float = 0) -> NDArray[np.bool_]:
        """Which points of the plane are in the picture, or within `margin` pixels of it."""
        return np.asarray((np.abs(self.to_pixels(points) - self.middle) <= self.middle + margin).all(-1))

    def bearing(self, cell: Coords) -> float:
        """Degrees clockwise by which the print is turned in the picture at this room."""
        x, y = -self.jacobian(plane_point(cell))[:, 1]
        return math.degrees(math.atan2(x, -y))

    def moved(self, rows: int, xs: int) -> "View":
        """The same view after every room's cell has been renamed to (row + rows, x + xs)."""
        shift = np.eye(3)
        shift[:2, 2] = -plane_point((rows, xs))
        return View.of(self.matrix @ shift, self.size, self.bend)

    def resized(self, size: Size) -> "View":
        """The view of the same picture at another size."""
        sx, sy = size[0] / self.size[0], size[1] / self.size[1]
        return View.of(
            np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]]) @ self.matrix, size, self.bend
        )
