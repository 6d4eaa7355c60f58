"""Tells from a view whether its picture was squeezed or stretched, which no camera with square pixels can imitate."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cakeref_calibration.view import HEXAGON, TYPICAL_FOCAL_LENGTH, Coords, Size, View, plane_points
from cakeref_calibration.view_fit import fit_view

SHAPE_ERROR = 0.015  # by which a good fit leaves the plane's axes unequal or askew
FOCAL_SPREAD = 0.3  # of the log of the focal length, among cameras
CENTRE_SPREAD = 0.08  # of the picture's longer side, by which cropping moves the optical centre
_STRETCHES = np.exp(np.linspace(-1, 1, 81))
_LOG_FOCALS = np.linspace(-1.2, 2, 49)  # over the typical one
_OFFSETS = np.array([(x, y) for x in np.linspace(-4, 4, 9) for y in np.linspace(-4, 4, 9)])  # in `CENTRE_SPREAD`


def _misfits(view: View, stretches: NDArray[np.float64], offsets: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each stretch and optical centre, the chi-square of the camera that explains the view best."""
    centres = view.middle + offsets * CENTRE_SPREAD * max(view.size)
    across, down, depth = view.matrix[:, :2]
    focals = TYPICAL_FOCAL_LENGTH * np.outer(np.maximum(view.size[0] * stretches, view.size[1]), np.exp(_LOG_FOCALS))
    # The plane's two axes in the camera's frame, which must be perpendicular and equally long.
    x = ((across - centres[:, :1] * depth) * stretches[:, None])[:, None]
    y, z = (down - centres[:, 1:] * depth)[:, None], focals[..., None] * depth
    lengths, product = x**2 + y**2 + z**2, x.prod(-1) + y.prod(-1) + z.prod(-1)
    errors = np.hypot(lengths[..., 0] - lengths[..., 1], 2 * product) / lengths.sum(-1)
    return np.asarray(((errors / SHAPE_ERROR) ** 2 + (_LOG_FOCALS / FOCAL_SPREAD) ** 2).min(1) + (offsets**2).sum(1))


def estimate_stretch(view: View) -> tuple[float, float]:
    """The factor on the picture's width that restores its shape, and by how much chi-square it beats leaving it."""
    stretched = _misfits(view, _STRETCHES, np.zeros((1, 2)))
    return float(_STRETCHES[stretched.argmin()]), float(_misfits(view, np.ones(1), _OFFSETS).min() - stretched.min())


@lru_cache(2)
def stretched_view(view: View, size: Size, cells: tuple[Coords, ...]) -> View:
    """The view of the same picture at a size of another shape.

    A view's distortion is round, and stretching makes it oval. So it is fitted again, to be right at these cells.
    """
    if not (view.bend and cells):
        return view.resized(size)
    points = (plane_points(cells)[:, None] + HEXAGON).reshape(-1, 2)
    pixels = (view.to_pixels(points) + 0.5) * size / view.size - 0.5
    return fit_view(points, pixels, np.full(len(points), SHAPE_ERROR), size, None)
