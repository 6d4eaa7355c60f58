# mypy: disable-error-code="misc, untyped-decorator"
"""The generator's inner loops, compiled: a z-buffer, and the shading of pieces and of the ground."""

import numpy as np
from numba import njit

from cakeref_training.scenes.random_draws import Array

compiled = njit(cache=True, fastmath=True)


@compiled
def rasterise(corners: Array, width: int, height: int) -> tuple[Array, Array]:
    """For each pixel, the triangle whose third coordinate is greatest there (or -1), and that coordinate."""
    owner, top = np.full((height, width), -1, np.int32), np.zeros((height, width), np.float32)
    for t in range(len(corners)):
        x0, y0, z0 = corners[t, 0, 0], corners[t, 0, 1], corners[t, 0, 2]
        x1, y1, z1 = corners[t, 1, 0] - x0, corners[t, 1, 1] - y0, corners[t, 1, 2] - z0
        x2, y2, z2 = corners[t, 2, 0] - x0, corners[t, 2, 1] - y0, corners[t, 2, 2] - z0
        area = x1 * y2 - x2 * y1
        if abs(area) < 1e-6:
            continue
        scale = 1 / area
        left, right = max(int(np.ceil(x0 + min(0, x1, x2))), 0), min(int(x0 + max(0, x1, x2)), width - 1)
        for y in range(max(int(np.ceil(y0 + min(0, y1, y2))), 0), min(int(y0 + max(0, y1, y2)), height - 1) + 1):
            for x in range(left, right + 1):
                a, b = ((x - x0) * y2 - (y - y0) * x2) * scale, ((y - y0) * x1 - (x - x0) * y1) * scale
                z = z0 + a * z1 + b * z2
                if a >= -1e-4 and b >= -1e-4 and a + b <= 1.0001 and z > top[y, x]:
                    owner[y, x], top[y, x] = t, z
    return owner, top


@compiled
def _mirrored_light(x: float, y: float, z: float, glows: Array, roughness: float) -> tuple[float, float, float]:
    """Light from windows and lamps in one direction. A glow is direction (3), radius, softness and colour (3)."""
    red = green = blue = 0.0
    for k in range(len(glows)):
        away = np.sqrt(max(2 - 2 * (x * glows[k, 0] + y * glows[k, 1] + z * glows[k, 2]), 0))
        edge = min(max((glows[k, 3] - away) / (glows[k, 4] + roughness) * 0.5 + 0.5, 0), 1)
        share = edge * edge * (3 - 2 * edge) * glows[k, 3] / (glows[k, 3] + roughness)
        red, green, blue = red + share * glows[k, 5], green + share * glows[k, 6], blue + share * glows[k, 7]
    return red, green, blue


@compiled
def shade_solids(
    mesh: Array,
    corners: Array,
    owner: Array,
    eye: Array,
    lamps: Array,
    shadows: Array,
    origin: Array,
    glows: Array,
    bounce: Array,
) -> Array:
    """Colour and coverage of the solids, at half the size of `owner`. A lamp is direction (3) and colour (3)."""
    out = np.zeros((owner.shape[0] // 2, owner.shape[1] // 2, 4), np.float32)
    p, light = np.empty(10, np.float32), np.empty(3, np.float32)
    for y in range(owner.shape[0]):
        for x in range(owner.shape[1]):
            t = owner[y, x]
            if t < 0:
                continue
            x0, y0 = corners[t, 0, 0], corners[t, 0, 1]
            x1, y1, x2, y2 = corners[t, 1, 0] - x0, corners[t, 1, 1] - y0, corners[t, 2, 0] - x0, corners[t, 2, 1] - y0
            area = x1 * y2 - x2 * y1
            a, b = ((x - x0) * y2 - (y - y0) * x2) / area, ((y - y0) * x1 - (x - x0) * y1) / area
            for k in range(10):
                p[k] = mesh[t, 0, k] * (1 - a - b) + mesh[t, 1, k] * a + mesh[t, 2, k] * b
            vx, vy, vz = eye[0] - p[0], eye[1] - p[1], eye[2] - p[2]
            far = np.sqrt(vx * vx + vy * vy + vz * vz)
            vx, vy, vz = vx / far, vy / far, vz / far
            length = np.sqrt(p[3] ** 2 + p[4] ** 2 + p[5] ** 2) + 1e-12
            facing = (p[3] * vx + p[4] * vy + p[5] * vz) / length
            if facing < 0:
                length, facing = -length, -facing
            nx, ny, nz = p[3] / length, p[4] / length, p[5] / length
            for c in range(3):
                light[c] = bounce[c] * (0.62 - 0.38 * nz)
            for k in range(len(lamps)):
                slant = nx * lamps[k, 0] + ny * lamps[k, 1] + nz * lamps[k, 2]
                if slant <= 0:
                    continue
                # Step off the surface, or the coarse shadow map would let it shade itself.
                lift = p[2] + 0.04 * nz
                u = int((p[0] + 0.04 * nx - lift * lamps[k, 0] / lamps[k, 2] - origin[0]) * origin[2] + 0.5)
                v = int((p[1] + 0.04 * ny - lift * lamps[k, 1] / lamps[k, 2] - origin[1]) * origin[2] + 0.5)
                if 0 <= u < shadows.shape[2] and 0 <= v < shadows.shape[1] and shadows[k, v, u] > lift + 0.04:
                    continue
                for c in range(3):
                    light[c] += slant * lamps[k, 3 + c]
            glow = _mirrored_light(2 * facing * nx - vx, 2 * facing * ny - vy, 2 * facing * nz - vz, glows, 0.3)
            fresnel = p[9] * (0.025 + 0.2 * (1 - min(facing, 1)) ** 5)
            for c in range(3):
                out[y // 2, x // 2, c] += 0.25 * (p[6 + c] * light[c] + fresnel * (0.6 * glow[c] + 0.6 * light[c]))
            out[y // 2, x // 2, 3] += 0.25
    return out


@compiled
def shade_ground(
    albedo: Array,
    light: Array,
    material: Array,
    finishes: Array,
    to_plane: Array,
    eye: Array,
    glows: Array,
    shaded: Array,
    blocked: Array,
    solids: Array,
) -> Array:
    """The finished linear picture. A finish is gloss, roughness and the surface's slight tilt (2).

    The first glow is the main lamp's, and is missing where that is `shaded`. The rest are `blocked` by reflections.
    """
    out = np.empty(light.shape, np.float32)
    decode, main, others = (np.arange(256) / 255) ** 2.2, glows[:1], glows[1:]
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            m = material[y, x]
            w = max(to_plane[2, 0] * x + to_plane[2, 1] * y + to_plane[2, 2], 1e-4)
            dx = (to_plane[0, 0] * x + to_plane[0, 1] * y + to_plane[0, 2]) / w - eye[0]
            dy = (to_plane[1, 0] * x + to_plane[1, 1] * y + to_plane[1, 2]) / w - eye[1]
            near = 1 / np.sqrt(dx * dx + dy * dy + eye[2] * eye[2])
            rise = eye[2] * near
            rx, ry = dx * near + finishes[m, 2], dy * near + finishes[m, 3]
            lamp = _mirrored_light(rx, ry, rise, main, finishes[m, 1])
            window = _mirrored_light(rx, ry, rise, others, finishes[m, 1])
            fresnel = finishes[m, 0] * (0.04 + 0.96 * (1 - rise) ** 5)
            lit, clear = 1 - shaded[y, x], 1 - blocked[y, x] * (1 if m else 0.4)
            for c in range(3):
                gloss = fresnel * (lamp[c] * lit + (window[c] + 0.4) * clear)
                ground = decode[albedo[y, x, c]] * light[y, x, c] + gloss
                out[y, x, c] = ground * (1 - solids[y, x, 3]) + solids[y, x, c]
    return out
