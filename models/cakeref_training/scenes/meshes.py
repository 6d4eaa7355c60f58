"""Simple solids as triangles. A corner is position (3), normal (3), linear colour (3) and gloss; z is height."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from cakeref_training.scenes.random_draws import Array, Rng, circle, linear

Mesh = Array


def _mesh(corners: Array, normals: Array, colour: ArrayLike, gloss: float) -> Mesh:
    mesh = np.empty((len(corners), 3, 10), np.float32)
    mesh[..., :3], mesh[..., 3:6], mesh[..., 6:9], mesh[..., 9] = corners, normals, linear(colour), gloss
    return mesh


def _skin(rings: Array) -> Array:
    """Triangles between successive closed rings of points."""
    a, c = rings[:-1], rings[1:]
    b, d = np.roll(a, -1, 1), np.roll(c, -1, 1)
    return np.concatenate([np.stack([a, b, c], 2), np.stack([b, d, c], 2)]).reshape(-1, 3, 3)


def _flat(corners: Array, colour: ArrayLike, gloss: float) -> Mesh:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return _mesh(corners, normals[:, None], colour, gloss)


def join(parts: Sequence[Mesh]) -> Mesh:
    return np.concatenate(parts)


def plate(outline: Array, height: float, colour: ArrayLike, gloss: float = 1) -> Mesh:
    """A level polygon, every corner of which can be seen from its middle."""
    ring = np.c_[outline, np.full(len(outline), height)]
    middle = np.broadcast_to(ring.mean(0), ring.shape)
    return _flat(np.stack([middle, ring, np.roll(ring, -1, 0)], 1), colour, gloss)


def prism(outline: Array, low: float, high: float, colour: ArrayLike, gloss: float = 1, bevel: float = 0) -> Mesh:
    """An outline raised from `low` to `high`, both ends drawn in by `bevel`."""
    out = outline - outline.mean(0)
    inner = outline - out * np.minimum(bevel / np.linalg.norm(out, axis=1, keepdims=True), 0.5)
    levels = [(inner, low), (outline, low + bevel), (outline, high - bevel), (inner, high)]
    rings = np.array([np.c_[o, np.full(len(o), z)] for o, z in (levels if bevel else levels[1:3])])
    return join([_flat(_skin(rings), colour, gloss), *(plate(inner, z, colour, gloss) for z in (low, high))])


def lathe(profile: ArrayLike, colour: ArrayLike, gloss: float = 1, sides: int = 14, wrap: bool = False) -> Mesh:
    """A smooth solid turned from (radius, height) points. With `wrap` each band keeps its own slope."""
    shape = np.asarray(profile, float)
    if wrap:
        return join([lathe(shape[k : k + 2], colour, gloss, sides) for k in range(len(shape) - 1)])
    slope, around = np.gradient(shape, axis=0), circle(sides)

    def rings(radii: Array, heights: Array) -> Array:
        return np.dstack([radii[:, None, None] * around, np.repeat(heights[:, None], sides, 1)])

    return _mesh(_skin(rings(shape[:, 0], shape[:, 1])), _skin(rings(slope[:, 1], -slope[:, 0])), colour, gloss)


def ball(centre: ArrayLike, radii: ArrayLike, colour: ArrayLike, gloss: float = 1, sides: int = 10) -> Mesh:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    unit = lathe(np.c_[np.sin(angles), -np.cos(angles)], colour, gloss, sides)
    return placed(unit, np.diag(np.broadcast_to(radii, 3)), centre)


def limb(start: ArrayLike, end: ArrayLike, radii: ArrayLike, colour: ArrayLike, gloss: float = 1) -> Mesh:
    """A rod with rounded ends."""
    first, last = np.broadcast_to(radii, 2)
    along = np.subtract(end, start, dtype=float)
    length = float(np.linalg.norm(along))
    side = np.cross(along, (0.13, 0.21, 1))
    side /= np.linalg.norm(side)
    profile = [(0, -first), (0.7 * first, -0.7 * first), (first, 0), (last, length)]
    rod = lathe(
        [*profile, (0.7 * last, length + 0.7 * last), (0, length + last)], colour, gloss, 12 if first > 0.1 else 6
    )
    return placed(rod, np.c_[side, np.cross(along / length, side), along / length], start)


def pawn(rng: Rng, colour: ArrayLike) -> Mesh:
    """A turned playing piece: a cone with a head, or any other profile."""
    height, foot = rng.uniform(0.5, 1.1), rng.uniform(0.17, 0.27)
    if rng.random() < 0.4:
        return lathe(np.c_[np.r_[foot, rng.uniform(0.08, foot, 5), 0], np.linspace(0, height, 7)], colour)
    head = rng.uniform(0.1, 0.18)
    body = lathe([(foot, 0), (foot, 0.06), (rng.uniform(0.05, 0.13), height - head)], colour, wrap=True)
    return join([body, ball((0, 0, height - head), head, colour)])


def mosaic(picture: Array, length: float) -> Mesh:
    """A level sheet with a square for each pixel of an RGB picture."""
    height, width = picture.shape[:2]
    corners = np.array([[(0, 0), (1, 0), (0, 1)], [(1, 0), (1, 1), (0, 1)]])
    pixels = np.dstack(np.meshgrid(np.arange(width) - width / 2, np.arange(height) - height / 2))
    flat = (pixels.reshape(-1, 1, 1, 2) + corners).reshape(-1, 3, 2) * length / height
    return _flat(np.pad(flat, ((0, 0), (0, 0), (0, 1))), np.repeat(picture.reshape(-1, 1, 3), 2, 0), 1)


def rectangle(width: float, depth: float, corner: float = 0) -> Array:
    signs = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    if not corner:
        return signs * (width / 2, depth / 2)
    arcs = np.radians(np.arange(4)[:, None] * 90 + (0, 45, 90))
    rounded = signs[:, None] * (width / 2 - corner, depth / 2 - corner) + corner * np.dstack(
        [np.cos(arcs), np.sin(arcs)]
    )
    return np.asarray(rounded.reshape(-1, 2))


def spin(angle: float, axis: int = 2) -> Array:
    matrix, a, b = np.eye(3), (axis + 1) % 3, (axis + 2) % 3
    matrix[a, a] = matrix[b, b] = np.cos(angle)
    matrix[b, a], matrix[a, b] = np.sin(angle), -np.sin(angle)
    return matrix


UPRIGHT = spin(np.pi / 2, 0)  # stands a flat drawing up, its y becoming height


def placed(mesh: Mesh, matrix: Array | None = None, at: ArrayLike = (0, 0, 0)) -> Mesh:
    moved = mesh.copy()
    if matrix is not None:
        corners = moved.reshape(-1, 10)
        corners[:, :3] = corners[:, :3] @ matrix.T
        corners[:, 3:6] = corners[:, 3:6] @ np.linalg.inv(matrix)
    moved[..., :3] += np.asarray(at, np.float32)
    return moved


def painted(mesh: Mesh, colour: ArrayLike) -> Mesh:
    coat = mesh.copy()
    coat[..., 6:9] = linear(colour)
    return coat
