"""Fits the lab's hexagonal lattice to tiles seen in a picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cakeref_calibration.errors import CalibrationError, Failure
from cakeref_calibration.lens import Lens
from cakeref_calibration.view import Coords, Points, Size, View, plane_points

STEPS = ((0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1))
ARMS = 0.5 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])  # a tile's centre, and two points on each axis
_POINT_WEIGHTS = np.array([1, 0.3, 0.3, 0.3, 0.3])  # the centre is located more exactly than the other four
_LIKELY_BEND = 0.06

MAX_LINK_COST = 0.55  # tile sides by which two neighbouring tiles may miss a step of the lattice
DISAGREEMENT_WEIGHT = 0.3  # the cost of the difference between the steps that the two tiles measure
MIN_TILES_FOR_DISTORTION = 9
MIN_PINS = 4
MIN_PIN_SPREAD = 0.5  # across the line that fits the pins best, both in tile sides and in pixels
PIN_ERROR = 0.03  # tile sides
_LENS_SAMPLES = np.array([(x, y) for x in (-0.8, -0.4, 0.4, 0.8) for y in (-0.8, -0.4, 0.4, 0.8)])  # from the middle


@dataclass(frozen=True, slots=True)
class Mark:
    """Where one tile lies in a picture."""

    pixels: Points  # of its `ARMS`
    error: float  # that is expected of its centre, in tile sides

    @property
    def axes(self) -> Points:
        """The print's x and y as columns, in pixels per tile side."""
        return np.asarray((self.pixels[[1, 3]] - self.pixels[[2, 4]]).T)


def around(cells: Iterable[Coords]) -> set[Coords]:
    return {(row + rows, x + xs) for row, x in cells for rows, xs in STEPS}


def patches(poses: Sequence[Mark], steps: Sequence[Coords] = STEPS) -> list[dict[Coords, Mark]]:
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


def _scaling(factor: float, shift: Points) -> Points:
    return np.array([[factor, 0, shift[0]], [0, factor, shift[1]], [0, 0, 1]])


def _fit_view(plane: Points, pixels: Points, errors: Points, size: tuple[int, int], bend: float | None) -> View:
    """Robust Gauss-Newton on errors in the plane, so that far rooms count as much as near ones."""
    middle = (np.array(size) - 1) / 2
    unit = float(np.linalg.norm(middle))
    spots = (pixels - middle) / unit
    squared, anchor, origin = (spots**2).sum(1), spots.mean(0), plane.mean(0)
    target, curve = plane - origin, bend or 0.0
    model = np.zeros(8)
    model[:6] = np.linalg.lstsq(np.c_[spots - anchor, np.ones(len(spots))], target)[0].T.ravel()
    stiffness = np.array([*[1e-6] * 6, 0.3, 0.3, _LIKELY_BEND**-2 if bend is None else 1e12])
    rays, slopes, trust = np.ones((len(spots), 3)), np.zeros((len(spots), 2, 9)), errors**-2
    for step in range(9):
        divisor = 1 + curve * squared
        straight = spots / divisor[:, None]
        rays[:, :2] = straight - anchor
        depth = np.maximum(1 + rays[:, :2] @ model[6:], 0.05)[:, None]
        guess = rays @ model[:6].reshape(2, 3).T / depth
        slopes[:, 0, :3] = slopes[:, 1, 3:6] = rays / depth
        slopes[:, :, 6:8] = -guess[:, :, None] * (rays[:, :2] / depth)[:, None]
        drift = -straight * (squared / divisor)[:, None]
        slopes[:, :, 8] = (drift @ model[:6].reshape(2, 3)[:, :2].T - guess * (drift @ model[6:])[:, None]) / depth
        miss = target - guess
        weights = trust / (1 + (miss**2).sum(1) * trust / 2.5**2) if step > 2 else trust
        weighted = (slopes * weights[:, None, None]).reshape(-1, 9).T
        pull = stiffness * np.append(model, curve - (bend or 0.0))
        change = np.linalg.solve(weighted @ slopes.reshape(-1, 9) + np.diag(stiffness), weighted @ miss.ravel() - pull)
        model, curve = model + change[:8], min(max(curve + float(change[8]), -0.45), 0.15)
        if step > 3 and np.abs(change).max() < 5e-3:
            break
    to_plane = _scaling(1, origin) @ np.append(model, 1).reshape(3, 3) @ _scaling(1 / unit, -middle / unit - anchor)
    return View.of(np.linalg.pinv(to_plane), size, curve if bend is None else bend)


def fit_marks(poses: dict[Coords, Mark], size: Size, distortion: float | None = None) -> View:
    """The view that best explains the poses. The distortion is fitted too, unless it is given."""
    plane = (plane_points(poses)[:, None] + ARMS).reshape(-1, 2)
    errors = np.outer([pose.error for pose in poses.values()], 1 / _POINT_WEIGHTS).ravel()
    pixels = np.concatenate([pose.pixels for pose in poses.values()])
    if distortion is None and len(poses) < MIN_TILES_FOR_DISTORTION:
        distortion = 0.0
    return _fit_view(plane, pixels, errors, size, distortion)


def fit_pins(pins: dict[Coords, tuple[float, float]], size: Size, distortion: float | None = None) -> View:
    """The view through room centres that a person has placed."""
    plane, pixels = plane_points(pins), np.array([*pins.values()], float)
    if len(pins) < MIN_PINS or any(np.linalg.svd(p - p.mean(0))[1][1] < MIN_PIN_SPREAD for p in (plane, pixels)):
        raise CalibrationError(Failure.TOO_FEW_PINS)
    return _fit_view(plane, pixels, np.full(len(pins), PIN_ERROR), size, distortion or 0.0)


def lens_distortion(lens: Lens | None, size: Size) -> float | None:
    """A calibrated lens's distortion as the one number that a view has, or None if no lens fits this picture."""
    if lens is None or not lens.fits(size):
        return None
    middle = (np.array(size) - 1) / 2
    offsets = _LENS_SAMPLES * middle
    ideal = lens.undistort_points(offsets + middle, size) - middle
    radii, ideal_radii = np.linalg.norm(offsets, axis=1), np.linalg.norm(ideal, axis=1)
    squared = radii**2 / (middle @ middle)
    return float(squared @ (radii / ideal_radii - 1) / (squared @ squared))
