"""A camera's lens, in OpenCV's model."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from cakeref_calibration.view import Points, Size

ASPECT_TOLERANCE = 0.01  # the relative difference up to which two pictures have the same shape
MIN_SLOPE, MAX_SLOPE = 0.15, 3  # of the distorted radius over the ideal one; outside these the polynomial is wrong
UNDISTORT_ITERATIONS = 5
_RADII = np.linspace(0, 3, 1201)  # tangents of the angle off the axis, up to a field of 143°


@dataclass(frozen=True, slots=True)
class Lens:
    """Focal lengths and centre in pixels of a picture of `size`, and distortion as k1, k2, p1, p2, k3."""

    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...]
    size: Size  # width, height
    rms: float = 0.0  # the calibration's error in pixels

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (self.fx, self.fy, self.cx, self.cy, self.rms, *self.distortion))):
            raise ValueError("a lens's numbers must be finite")
        if min(self.fx, self.fy, *self.size) <= 0:
            raise ValueError("a lens's focal lengths and size must be above 0")
        if len(self.distortion) not in (4, 5):
            raise ValueError("a lens has 4 or 5 distortion coefficients")

    def fits(self, size: Size) -> bool:
        """Whether pictures of `size` have the calibrated shape. Another shape is an unknown crop of the sensor."""
        return math.isclose(size[0] / size[1], self.size[0] / self.size[1], rel_tol=ASPECT_TOLERANCE)

    def matrix(self, size: Size) -> NDArray[np.float64]:
        """The camera matrix for pictures of `size`."""
        sx, sy = size[0] / self.size[0], size[1] / self.size[1]
        return np.array(
            [[self.fx * sx, 0, (self.cx + 0.5) * sx - 0.5], [0, self.fy * sy, (self.cy + 0.5) * sy - 0.5], [0, 0, 1]]
        )

    def distort_points(self, pixels: ArrayLike, size: Size) -> Points:
        """Where this lens shows what an ideal one would show at `pixels`. Unchanged if the lens does not fit."""
        points = np.array(pixels, float)
        if not self.fits(size):
            return points
        focal, centre = self._focal_and_centre(size)
        return self._distort((points - centre) / focal) * focal + centre

    def undistort_points(self, pixels: ArrayLike, size: Size) -> Points:
        """The inverse of `distort_points`.

        cv2.undistortPoints misses by over 100 pixels in the corners of a 640 x 480 picture where the polynomial folds
        back, as with k1 = -0.4. So the radial part is inverted by table, and only the small tangential part iterated.
        """
        points = np.array(pixels, float)
        if not self.fits(size):
            return points
        focal, centre = self._focal_and_centre(size)
        seen = (points - centre) / focal
        ideal_radii, distorted_radii = self._radial_curve()
        ideal = seen
        for step in range(UNDISTORT_ITERATIONS):
            radial = seen - self._tangential(ideal, ideal_radii[-1]) if step else seen
            ideal = _rescale(radial, distorted_radii, ideal_radii)
        return ideal * focal + centre

    def undistort(self, image: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The picture as an ideal lens would have taken it."""
        size = image.shape[1], image.shape[0]
        grid = np.stack(np.meshgrid(np.arange(size[0]), np.arange(size[1])), axis=-1)
        source = self.distort_points(grid, size).astype(np.float32)
        return np.asarray(cv2.remap(image, source[..., 0], source[..., 1], cv2.INTER_LINEAR))

    def _focal_and_centre(self, size: Size) -> tuple[Points, Points]:
        matrix = self.matrix(size)
        return matrix.diagonal()[:2], matrix[:2, 2]

    def _radial_curve(self) -> tuple[Points, Points]:
        """Ideal radii and their distorted ones, up to where the polynomial runs away for lack of calibration data."""
        k1, k2, _, _, k3 = (*self.distortion, 0.0)[:5]
        squared = _RADII**2
        distorted_radii = _RADII * (1 + squared * (k1 + squared * (k2 + squared * k3)))
        slope = np.diff(distorted_radii) / np.diff(_RADII)
        implausible = np.flatnonzero((slope < MIN_SLOPE) | (slope > MAX_SLOPE))
        end = max(2, implausible[0] + 1) if len(implausible) else len(_RADII)
        return _RADII[:end], distorted_radii[:end]

    def _tangential(self, ideal: Points, max_radius: float) -> Points:
        p1, p2 = self.distortion[2:4]
        clamped = ideal / np.maximum(np.linalg.norm(ideal, axis=-1, keepdims=True) / max_radius, 1)
        x, y = clamped[..., 0], clamped[..., 1]
        squared = x * x + y * y
        return np.stack([2 * p1 * x * y + p2 * (squared + 2 * x * x), p1 * (squared + 2 * y * y) + 2 * p2 * x * y], -1)

    def _distort(self, ideal: Points) -> Points:
        ideal_radii, distorted_radii = self._radial_curve()
        return _rescale(ideal, ideal_radii, distorted_radii) + self._tangential(ideal, ideal_radii[-1])


def _rescale(points: Points, radii: Points, new_radii: Points) -> Points:
    """Moves points along their radius by a table, keeping the table's last ratio beyond its end."""
    radius = np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1e-12)
    clamped = np.minimum(radius, radii[-1])
    return points * np.interp(clamped, radii, new_radii) / clamped
