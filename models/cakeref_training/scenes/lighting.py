"""Lamps, windows and the shadows that they cast."""

from dataclasses import dataclass

import cv2
import numpy as np

from cakeref_training.scenes.camera import PinholeCamera
from cakeref_training.scenes.meshes import Mesh
from cakeref_training.scenes.random_draws import Array, Rng, log_uniform
from cakeref_training.scenes.raster import rasterise

KEY_LAMPS, SKY_LAMPS = 11, 5
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True)
class Lighting:
    lamps: Array  # the direction and colour of each; together they give level ground a brightness of 1
    glows: Array  # what glossy things mirror: the main lamp, and perhaps a window
    bounce: Array
    softness: float  # the main lamp's radius, in radians

    @property
    def shadow_scale(self) -> int:
        """Pixels of shadow map per tile side. A hard shadow is a sharp enough silhouette to be taken for a piece."""
        return 44 if self.softness < 0.06 else 30


def _towards(bearing: float, elevation: float) -> Array:
    return np.array([np.cos(bearing) * np.cos(elevation), np.sin(bearing) * np.cos(elevation), np.sin(elevation)])


def _tint(rng: Rng, spread: float) -> Array:
    return np.exp(rng.normal(0, spread) * np.array([1, 0, -1.2]) + rng.normal(0, spread / 4, 3))


def _mirrored_share(elevation: float) -> float:
    """How much of a light at this elevation the table mirrors."""
    return float(0.04 + 0.96 * (1 - np.sin(elevation)) ** 5)


def _lamp_directions(rng: Rng, way: Array, radius: float) -> Array:
    """Directions spread evenly over a lamp, so that a shadow is sharp at a piece's foot and blurred at its head."""
    across = np.cross(way, rng.normal(size=3))
    across /= np.linalg.norm(across)
    numbers = np.arange(KEY_LAMPS)[:, None]
    rim = np.cos(numbers * GOLDEN_ANGLE) * across + np.sin(numbers * GOLDEN_ANGLE) * np.cross(way, across)
    ways = way + rim * radius * np.sqrt((numbers + 0.5) / KEY_LAMPS)
    ways[:, 2] = np.maximum(ways[:, 2], 0.2)
    return np.asarray(ways / np.linalg.norm(ways, axis=1, keepdims=True))


def random_lighting(rng: Rng, camera: PinholeCamera, centres: Array, glare: bool, bare_bulb: bool) -> Lighting:
    # The direction that some room mirrors into the camera.
    ray = np.r_[centres[rng.integers(len(centres))] - camera.position[:2], camera.position[2]]
    opposite, grazing = np.arctan2(ray[1], ray[0]), np.arcsin(ray[2] / np.linalg.norm(ray))
    bearing, elevation = rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(16, 88))
    if glare and rng.random() < 0.6:
        bearing, elevation = opposite + rng.normal(0, 0.3), max(grazing + rng.normal(0.1, 0.1), 0.3)
    softness, key, tint = log_uniform(rng, 0.04, 0.5), rng.uniform(0.25, 0.95), _tint(rng, 0.08)
    if rng.random() < 0.25 or bare_bulb:  # A bare bulb or a low sun, often behind the pieces.
        softness, key, elevation = log_uniform(rng, 0.008, 0.08), rng.uniform(0.55, 0.95), rng.uniform(0.3, 0.9)
        key = 1 - (1 - key) * (0.5 if bare_bulb else 1)
        bearing = opposite + rng.normal(0, 1.2)
    # A lamp's sheen is broad on printed card, and is missing in that lamp's shadows.
    radius, blur, sheen = max(softness, 0.08), rng.uniform(0.1, 0.45), key * log_uniform(rng, 1.5, 14)
    lamp_glares = glare and rng.random() < 0.6
    if lamp_glares:
        bearing, elevation = opposite + rng.normal(0, 0.25), np.clip(grazing + rng.normal(0, 0.17), 0.3, 1.55)
        softness, radius, blur = log_uniform(rng, 0.02, 0.3), rng.uniform(0.08, 0.35), rng.uniform(0.08, 0.3)
        sheen = log_uniform(rng, 0.3, 2.6) / _mirrored_share(elevation)
    towards = _towards(bearing, elevation)
    lamps = [[*way, *(tint * key / KEY_LAMPS / max(way[2], 0.4))] for way in _lamp_directions(rng, towards, softness)]
    for k in range(SKY_LAMPS):
        way = _towards(bearing + 2 * np.pi * (k + rng.random()) / SKY_LAMPS, rng.uniform(0.55, 1.2))
        lamps.append([*way, *((1 - key) / tint / SKY_LAMPS / way[2])])
    glows = [[*towards, radius, blur, *(tint * sheen)]]
    if glare and not lamp_glares:
        radius = rng.uniform(0.12, 0.6)
        way = _towards(opposite + rng.normal(0, radius * 0.7), grazing - rng.uniform(-0.3, 0.9) * radius)
        strength = log_uniform(rng, 0.2, 1.7) / _mirrored_share(grazing)
        glows.append([*way, radius, rng.uniform(0.03, 0.3), *(_tint(rng, 0.08) * (0.92, 1, 1.05) * strength)])
    bounce = _tint(rng, 0.08) * log_uniform(rng, 0.04, 0.6)
    return Lighting(np.array(lamps, np.float32), np.array(glows, np.float32), bounce.astype(np.float32), softness)


def cast_shadows(mesh: Mesh, lighting: Lighting, centres: Array) -> tuple[Array, Array]:
    """For each lamp, the height of whatever shades each spot of ground; and the maps' origin and scale."""
    low, scale = centres.min(0) - 3.5, lighting.shadow_scale
    width, height = ((centres.max(0) + 3.5 - low) * scale).astype(int).tolist()
    points, maps = np.ascontiguousarray(mesh[..., :3]).reshape(-1, 1, 3), []
    for x, y, z in lighting.lamps[:, :3]:
        along = np.array([[1, 0, -x / z, -low[0]], [0, 1, -y / z, -low[1]], [0, 0, 1 / scale, 0]]) * scale
        maps.append(rasterise(cv2.transform(points, along).reshape(-1, 3, 3), width, height)[1])
    return np.array(maps), np.array([*low, scale], np.float32)


def ground_light(lighting: Lighting, shadows: Array, origin: Array, camera: PinholeCamera) -> tuple[Array, Array]:
    """The light on the ground at each pixel, and how much of the main lamp is shaded off there."""
    strengths = lighting.lamps[:, 3:] * lighting.lamps[:, 2:3]
    lit = (shadows < 0.02).astype(np.float32)
    key = cv2.GaussianBlur(lit[:KEY_LAMPS].mean(0), (0, 0), 0.4 + 3.5 * lighting.softness)
    sky = cv2.GaussianBlur(lit[KEY_LAMPS:].mean(0), (0, 0), origin[2] / 11)
    colours = zip(strengths[:KEY_LAMPS].sum(0), strengths[KEY_LAMPS:].sum(0), strict=True)
    light = cv2.merge([*(key * from_key + sky * from_sky for from_key, from_sky in colours), 1 - key])
    to_plane = np.array([[1 / origin[2], 0, origin[0]], [0, 1 / origin[2], origin[1]], [0, 0, 1]])
    unshaded = [*strengths.sum(0).tolist(), 0]
    seen = cv2.warpPerspective(light, camera.homography @ to_plane, camera.size, borderValue=unshaded)
    return np.ascontiguousarray(seen[..., :3]), np.ascontiguousarray(seen[..., 3])


def lamp_falloff(rng: Rng, camera: PinholeCamera, centres: Array) -> Array:
    """How a lamp that hangs low over the table fades with distance, at each pixel."""
    under, height = centres.mean(0) + rng.normal(0, 3, 2), rng.uniform(5, 16)
    coarse = camera.scaled(1 / 8)
    pixels = np.dstack(np.meshgrid(*map(np.arange, coarse.size))).astype(float)
    plane = cv2.perspectiveTransform(pixels, np.linalg.inv(coarse.homography))
    fading = 0.08 + (1 + ((plane - under) ** 2).sum(-1) / height**2) ** -1.5
    return cv2.resize(fading.astype(np.float32), camera.size)[..., None]
