"""Fits a view, with its lens distortion, to points whose places in the lab's plane are known.

It is written by hand because both libraries were measured and did worse. `cv2.findHomography` cannot weigh a point by
its expected error. It read still pictures as well, but on 29 hard films it led to two false fouls against none, and it
halved the turns right in a blurred one. SciPy's `least_squares` was no more accurate on still pictures, took at least
three times as long, and needs 143 MB.
"""

import numpy as np
from numpy.typing import NDArray

from cakeref_calibration.view import Points, Size, View

Array = NDArray[np.float64]

MAX_STEPS = 9
PLAIN_STEPS = 3  # before outliers are weighed down, since the first guess has no perspective
CONVERGED_CHANGE = 5e-3
OUTLIER_SCALE = 2.5  # a point that misses by so many of its expected errors has half the weight
AFFINE_PRIOR, PERSPECTIVE_PRIOR = 1e-6, 0.3  # the weights that pull those parameters toward 0
FIXED_PRIOR = 1e12
TYPICAL_DISTORTION = 0.06  # the standard deviation of the prior, which is centred on no distortion
MIN_DISTORTION, MAX_DISTORTION = -0.45, 0.15
MIN_DEPTH = 0.05  # keeps a point from passing the horizon during the fit


def fit_view(plane: Points, pixels: Points, errors: Array, size: Size, known_distortion: float | None) -> View:
    """Gauss-Newton with Cauchy weights. Misses are measured in the plane, so far rooms count as much as near ones."""
    middle = (np.array(size) - 1) / 2
    unit = float(np.linalg.norm(middle))
    seen = (pixels - middle) / unit
    seen_mean, plane_mean = seen.mean(0), plane.mean(0)
    target, expected_distortion = plane - plane_mean, known_distortion or 0.0
    homography, distortion = np.zeros(8), expected_distortion  # the homography's ninth number is 1
    homography[:6] = np.linalg.lstsq(np.c_[seen - seen_mean, np.ones(len(seen))], target)[0].T.ravel()
    distortion_prior = TYPICAL_DISTORTION**-2 if known_distortion is None else FIXED_PRIOR
    priors = np.array([*[AFFINE_PRIOR] * 6, PERSPECTIVE_PRIOR, PERSPECTIVE_PRIOR, distortion_prior])
    precision = errors**-2
    for step in range(MAX_STEPS):
        predicted, jacobian = _project(seen, seen_mean, homography, distortion)
        misses, weights = target - predicted, precision
        if step >= PLAIN_STEPS:
            weights = precision / (1 + (misses**2).sum(1) * precision / OUTLIER_SCALE**2)
        weighted = (jacobian * weights[:, None, None]).reshape(-1, 9).T
        gradient = weighted @ misses.ravel() - priors * np.append(homography, distortion - expected_distortion)
        change = np.linalg.solve(weighted @ jacobian.reshape(-1, 9) + np.diag(priors), gradient)
        homography = homography + change[:8]
        distortion = min(max(distortion + float(change[8]), MIN_DISTORTION), MAX_DISTORTION)
        if step > PLAIN_STEPS and np.abs(change).max() < CONVERGED_CHANGE:
            break
    from_pixels = _scaling(1 / unit, -middle / unit - seen_mean)
    to_plane = _scaling(1, plane_mean) @ np.append(homography, 1).reshape(3, 3) @ from_pixels
    return View.of(np.linalg.pinv(to_plane), size, distortion if known_distortion is None else known_distortion)


def _project(seen: Points, seen_mean: Points, homography: Array, distortion: float) -> tuple[Points, Array]:
    """Where the points fall in the plane, and the derivatives of that by the nine parameters."""
    affine, perspective = homography[:6].reshape(2, 3), homography[6:]
    squared_radii = (seen**2).sum(1)
    divisor = 1 + distortion * squared_radii
    undistorted = seen / divisor[:, None]
    rays = np.c_[undistorted - seen_mean, np.ones(len(seen))]
    depth = np.maximum(1 + rays[:, :2] @ perspective, MIN_DEPTH)[:, None]
    predicted = rays @ affine.T / depth
    by_distortion = -undistorted * (squared_radii / divisor)[:, None]
    jacobian = np.zeros((len(seen), 2, 9))
    jacobian[:, 0, :3] = jacobian[:, 1, 3:6] = rays / depth
    jacobian[:, :, 6:8] = -predicted[:, :, None] * (rays[:, :2] / depth)[:, None]
    jacobian[:, :, 8] = (by_distortion @ affine[:, :2].T - predicted * (by_distortion @ perspective)[:, None]) / depth
    return predicted, jacobian


def _scaling(factor: float, shift: Points) -> Array:
    return np.array([[factor, 0, shift[0]], [0, factor, shift[1]], [0, 0, 1]])
