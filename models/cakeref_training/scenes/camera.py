"""A pinhole camera somewhere above the table."""

from dataclasses import dataclass

import numpy as np

from cakeref_training.scenes.random_draws import Array, Rng, log_uniform, turn


@dataclass(frozen=True)
class PinholeCamera:
    matrix: Array  # 3 x 4, from (x, y, height, 1) to pixels
    position: Array
    size: tuple[int, int]

    @property
    def homography(self) -> Array:
        return self.matrix[:, [0, 1, 3]]

    def project(self, points: Array) -> Array:
        """Pixel x, pixel y and depth of points in space."""
        seen = points.reshape(-1, 3) @ self.matrix[:, :3].T + self.matrix[:, 3]
        seen[:, :2] /= np.maximum(seen[:, 2:], 0.05)
        return np.asarray(seen.reshape(points.shape))

    def pixels(self, plane: Array, height: float = 0) -> Array:
        return self.project(np.c_[plane, np.full(len(plane), height)])[:, :2]

    def scaled(self, factor: float) -> "PinholeCamera":
        zoom = np.array([[factor, 0, (factor - 1) / 2], [0, factor, (factor - 1) / 2], [0, 0, 1]])
        return PinholeCamera(
            zoom @ self.matrix, self.position, (round(self.size[0] * factor), round(self.size[1] * factor))
        )


def _aimed_camera(
    rng: Rng, target: Array, elevation: float, distance: float, focal: float, roll: float
) -> PinholeCamera:
    bearing, tilt = rng.uniform(0, 2 * np.pi), np.radians(elevation)
    back = np.array([np.sin(bearing), np.cos(bearing), 0])
    right = np.array([back[1], -back[0], 0])
    ahead = -back * np.cos(tilt) - (0, 0, np.sin(tilt))
    down = back * np.sin(tilt) - (0, 0, np.cos(tilt))
    axes = np.r_[focal * turn(roll) @ np.array([right, down]), [ahead]]
    position = np.r_[target, 0] - ahead * distance
    return PinholeCamera(np.c_[axes, -axes @ position], position, (0, 0))


def close_up(rng: Rng, centres: Array) -> PinholeCamera:
    """A camera at any angle, cropped to the lab and its surroundings, since training needs no other pixels."""
    while True:
        if rng.random() < 0.2:  # a phone held low and near, where rooms differ several times in size
            elevation, distance = rng.uniform(17, 42), rng.uniform(5.5, 11)
        elif rng.random() < 0.25:  # a laptop at the table's edge
            elevation, distance = rng.uniform(24, 38), rng.uniform(11, 22)
        else:
            elevation, distance = rng.uniform(30, 90), log_uniform(rng, 8, 26)
        scale = rng.uniform(40, 62)
        camera = _aimed_camera(
            rng, centres.mean(0) + rng.normal(0, 0.8, 2), elevation, distance, scale * distance, rng.normal(0, 0.15)
        )
        seen = camera.project(np.c_[centres, np.zeros(len(centres))])
        if seen[:, 2].min() > 2.2:
            break
    margin = np.minimum(scale * distance / seen[:, 2:], 1.5 * scale)
    spare = rng.uniform(1.6, 3.2, (2, 2)) * (1, 0.5 + 0.5 * np.sin(np.radians(elevation)))
    if rng.random() < 0.3:  # the picture's edge cuts through the lab
        spare[rng.integers(2), rng.integers(2)] = rng.uniform(-0.6, 0.9)
    low = np.maximum((seen[:, :2] - margin * spare[0]).min(0), (-520, -400))
    high = np.minimum((seen[:, :2] + margin * spare[1]).max(0), (520, 400))
    width, height = np.maximum((high - low) // 8 * 8, 128).astype(int).tolist()
    return PinholeCamera(
        np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]]) @ camera.matrix, camera.position, (width, height)
    )


def webcam(rng: Rng, centres: Array, elevations: tuple[float, float], size: tuple[int, int]) -> PinholeCamera:
    """A whole frame with all of the lab in it, as someone would set a camera up."""
    focal, elevation, distance = size[0] * rng.uniform(0.7, 1.2), rng.uniform(*elevations), rng.uniform(10, 18)
    middle = np.array([[1, 0, size[0] / 2], [0, 1, size[1] / 2], [0, 0, 1]])
    while True:
        aimed = _aimed_camera(
            rng, centres.mean(0) + rng.normal(0, 0.5, 2), elevation, distance, focal, rng.normal(0, 0.04)
        )
        camera = PinholeCamera(middle @ aimed.matrix, aimed.position, size)
        seen, margin = camera.pixels(centres), 1.4 * focal / distance
        if (seen > margin).all() and (seen < np.array(size) - margin).all():
            return camera
        distance *= 1.03
