"""Fits the lab's hexagonal lattice to tiles seen in a picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cakeref_calibration.errors import CalibrationError, Failure
from cakeref_calibration.lens import Lens
from cakeref_calibration.view import Points, View, plane_points

Place = tuple[int, int]
STEPS = ((0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1))
ARMS = 0.5 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])  # where a tile's pose is pinned down
_ARM_TRUST = np.array([1, 0.3, 0.3, 0.3, 0.3])
_STEP_POINTS = plane_points(STEPS)
_LIKELY_BEND = 0.06


@dataclass(frozen=True, slots=True)
class Mark:
    """A tile's pose: the pixels of its `ARMS`, and their likely error in tile sides."""

    pixels: Points
    error: float

    @property
    def axes(self) -> Points:
        return np.asarray((self.pixels[[1, 3]] - self.pixels[[2, 4]]).T)


def around(places: Iterable[Place]) -> set[Place]:
    return {(row + rows, x + xs) for row, x in places for rows, xs in STEPS}


def patches(marks: Sequence[Mark]) -> list[dict[Place, Mark]]:
    """Groups marks that lie a lattice step apart and face the same way, largest group first."""
    if not marks:
        return []
    centres, inverses = np.array([m.pixels[0] for m in marks]), np.linalg.pinv(np.array([m.axes for m in marks]))
    # Each end measures the step with its own axes: perspective makes one too long and the other too short.
    seen = np.einsum("iab,ijb->ija", inverses, centres[None] - centres[:, None])
    back = -seen.transpose(1, 0, 2)
    misses = np.linalg.norm((seen + back)[:, :, None] / 2 - _STEP_POINTS, axis=3)
    cost = misses.min(2) + 0.3 * np.linalg.norm(seen - back, axis=2)
    links = [[(cost[i, j], i, j) for j in np.flatnonzero(row < 0.55).tolist()] for i, row in enumerate(cost)]
    groups, free = [], set(range(len(marks)))
    for seed in np.argsort(-(cost < 0.55).sum(1), kind="stable").tolist():
        if seed not in free:
            continue
        free.remove(seed)
        group = {(0, 0): seed}
        while ways := [(link, place) for place, i in group.items() for link in links[i] if link[2] in free]:
            (_, i, j), (row, x) = min(ways)
            rows, xs = STEPS[misses[i, j].argmin()]
            group.setdefault((row + rows, x + xs), j)
            free.remove(j)
        groups.append({place: marks[i] for place, i in group.items()})
    return sorted(groups, key=len, reverse=True)


def _scaling(factor: float, shift: Points) -> Points:
    return np.array([[factor, 0, shift[0]], [0, factor, shift[1]], [0, 0, 1]])


def _solve(plane: Points, pixels: Points, errors: Points, size: tuple[int, int], bend: float | None) -> View:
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


def fit_marks(marks: dict[Place, Mark], size: tuple[int, int], bend: float | None = None) -> View:
    """The view that best explains the marks. Distortion is fitted too, unless a calibrated lens gives it."""
    plane = (plane_points(marks)[:, None] + ARMS).reshape(-1, 2)
    errors = np.outer([mark.error for mark in marks.values()], 1 / _ARM_TRUST).ravel()
    pixels = np.concatenate([mark.pixels for mark in marks.values()])
    return _solve(plane, pixels, errors, size, 0.0 if bend is None and len(marks) < 9 else bend)


def fit_pins(pins: dict[Place, tuple[float, float]], size: tuple[int, int], bend: float | None = None) -> View:
    """The view through room centres that a person has placed."""
    plane, pixels = plane_points(pins), np.array([*pins.values()], float)
    if len(pins) < 4 or any(np.linalg.svd(points - points.mean(0))[1][1] < 0.5 for points in (plane, pixels)):
        raise CalibrationError(Failure.TOO_FEW_PINS)
    return _solve(plane, pixels, np.full(len(pins), 0.03), size, bend or 0.0)


def bend_of(lens: Lens | None, size: tuple[int, int]) -> float | None:
    """A calibrated lens's distortion in a view's terms, or None where there is no lens for this picture."""
    if lens is None or not lens.fits(size):
        return None
    middle = (np.array(size) - 1) / 2
    spots = np.array([(x, y) for x in (-0.8, -0.4, 0.4, 0.8) for y in (-0.8, -0.4, 0.4, 0.8)]) * middle
    ideal = lens.undistort_points(spots + middle, size) - middle
    seen, straight = np.linalg.norm(spots, axis=1), np.linalg.norm(ideal, axis=1)
    squared = seen**2 / (middle @ middle)
    return float(squared @ (seen / straight - 1) / (squared @ squared))
