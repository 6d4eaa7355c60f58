"""Fits the lab's hexagonal lattice to tiles seen in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cakeref_calibration.errors import CalibrationError, Failure
from cakeref_calibration.lens import Lens
from cakeref_calibration.view import Coords, Points, Size, View, plane_points
from cakeref_calibration.view_fit import fit_view

POSE_POINTS = 0.5 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])  # a tile's centre, and two points on each axis
_POINT_WEIGHTS = np.array([1, 0.3, 0.3, 0.3, 0.3])  # the centre is located more exactly than the other four

MAX_LINK_COST = 0.55  # tile sides by which two neighbouring tiles may miss a step of the lattice
DISAGREEMENT_WEIGHT = 0.3  # the cost of the difference between the steps that the two tiles measure
MIN_TILES_FOR_DISTORTION = 9
MIN_PINS = 4
PIN_ERROR = 0.03  # tile sides
MIN_PIN_SPREAD = 0.5  # across the line that fits the pins best, both in tile sides and in pixels
_LENS_SAMPLES = np.array([(x, y) for x in (-0.8, -0.4, 0.4, 0.8) for y in (-0.8, -0.4, 0.4, 0.8)])  # from the middle


@dataclass(frozen=True, slots=True)
class TilePose:
    """Where one tile lies in a picture."""

    pixels: Points  # of its `POSE_POINTS`
    error: float  # that is expected of its centre, in tile sides

    @property
    def axes(self) -> Points:
        """The print's x and y as columns, in pixels per tile side."""
        return np.asarray((self.pixels[[1, 3]] - self.pixels[[2, 4]]).T)


def group_poses(poses: Sequence[TilePose], steps: Sequence[Coords]) -> list[dict[Coords, TilePose]]:
    """Groups tiles that face the same way and lie one of the `steps` apart. The largest group comes first."""
    if not poses:
        return []
    centres, inverses = np.array([p.pixels[0] for p in poses]), np.linalg.pinv(np.array([p.axes for p in poses]))
    # Each tile measures the step with its own axes. Perspective makes one too long and the other too short.
    forward = np.einsum("iab,ijb->ija", inverses, centres[None] - centres[:, None])
    backward = -forward.transpose(1, 0, 2)
    errors = np.linalg.norm((forward + backward)[:, :, None] / 2 - plane_points(steps), axis=3)
    costs = errors.min(2) + DISAGREEMENT_WEIGHT * np.linalg.norm(forward - backward, axis=2)
    linked = costs < MAX_LINK_COST
    links = [[(costs[i, j], i, j) for j in np.flatnonzero(row).tolist()] for i, row in enumerate(linked)]
    groups, free = [], set(range(len(poses)))
    for seed in np.argsort(-linked.sum(1), kind="stable").tolist():
        if seed not in free:
            continue
        free.remove(seed)
        group = {(0, 0): seed}
        while options := [(link, cell) for cell, i in group.items() for link in links[i] if link[2] in free]:
            (_, i, j), (row, x) = min(options)
            down, right = steps[errors[i, j].argmin()]
            group.setdefault((row + down, x + right), j)
            free.remove(j)
        groups.append({cell: poses[i] for cell, i in group.items()})
    return sorted(groups, key=len, reverse=True)


def fit_poses(poses: dict[Coords, TilePose], size: Size, distortion: float | None = None) -> View:
    """The view that best explains the poses. The distortion is fitted too, unless it is given."""
    plane = (plane_points(poses)[:, None] + POSE_POINTS).reshape(-1, 2)
    errors = np.outer([pose.error for pose in poses.values()], 1 / _POINT_WEIGHTS).ravel()
    pixels = np.concatenate([pose.pixels for pose in poses.values()])
    if distortion is None and len(poses) < MIN_TILES_FOR_DISTORTION:
        distortion = 0.0
    return fit_view(plane, pixels, errors, size, distortion)


def fit_pins(pins: dict[Coords, tuple[float, float]], size: Size, distortion: float | None = None) -> View:
    """The view through room centres that a person has placed."""
    plane, pixels = plane_points(pins), np.array([*pins.values()], float)
    if len(pins) < MIN_PINS or _in_one_line(plane) or _in_one_line(pixels):
        raise CalibrationError(Failure.TOO_FEW_PINS)
    return fit_view(plane, pixels, np.full(len(pins), PIN_ERROR), size, distortion or 0.0)


def _in_one_line(points: Points) -> bool:
    return bool(np.linalg.svd(points - points.mean(0))[1][1] < MIN_PIN_SPREAD)


def lens_distortion(lens: Lens | None, size: Size) -> float | None:
    """A calibrated lens's distortion as the one number that a view has, or None if no lens fits this picture."""
    if lens is None or not lens.fits(size):
        return None
    middle = (np.array(size) - 1) / 2
    offsets = _LENS_SAMPLES * middle
    ideal = lens.undistort_points(offsets + middle, size) - middle
    radii, ideal_radii = np.linalg.norm(offsets, axis=1), np.linalg.norm(ideal, axis=1)
    squared = radii**2 / (middle @ middle)
    return float(np.linalg.lstsq(squared[:, None], radii / ideal_radii - 1)[0][0])
