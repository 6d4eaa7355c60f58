"""Solid things that are not part of the game: hands, mugs, dice and other games' pieces."""

import numpy as np

from cakeref_training.scenes.meshes import Mesh, ball, join, lathe, limb, placed, prism, rectangle
from cakeref_training.scenes.random_draws import Rng, about, any_colour, hsv, pick


def hand(rng: Rng) -> Mesh:
    """A hand with its palm at the origin and its arm along -x."""
    tone = rng.random()
    skin = hsv(rng.uniform(8, 30), 0.22 + 0.35 * tone * rng.uniform(0.6, 1.1), 0.95 - 0.68 * tone)
    rise, wrist, curl = rng.uniform(0, 0.35), about(rng, 0.8), rng.uniform(0, 1.05) ** 2
    parts = [
        ball((0, 0, 0), (1.55, about(rng, 1.3, 0.15), 0.5), skin, 0.4, 16),
        limb((-1.3, 0, 0), (-14, 0, 14 * rise), (wrist, wrist * 1.6), skin, 0.4),
    ]
    if rng.random() < 0.6:
        cuff = rng.uniform(2.8, 7)
        parts.append(
            limb((-cuff, 0, (cuff - 1.3) * rise), (-15, 0, 15 * rise), (wrist * 1.4, wrist * 2), any_colour(rng), 0.1)
        )
    spread, side = rng.uniform(0, 0.25), pick(rng, [-1, 1])
    fingers = [((1.0, 0.58 * k, 0.05), spread * k, 0.85 - 0.08 * abs(k)) for k in (-1.5, -0.5, 0.5, 1.5)]
    for start, heading, length in [*fingers, ((-0.4, side, -0.1), side * rng.uniform(0.3, 1), 0.65)]:
        joint, bend = np.array(start), curl * rng.uniform(0.3, 1)
        for k in range(3):
            dip = bend * (k + 0.4)
            tip = joint + length * np.array(
                [np.cos(heading) * np.cos(dip), np.sin(heading) * np.cos(dip), -np.sin(dip)]
            )
            parts.append(limb(joint, tip, (0.31 - 0.025 * k, 0.285 - 0.025 * k), skin * rng.uniform(0.94, 1), 0.4))
            joint = tip
    return placed(join(parts), np.eye(3) * about(rng, 0.9, 0.35))


def clutter(rng: Rng) -> tuple[Mesh, float]:
    """Something left on the table, and its radius."""
    colour, kind = any_colour(rng), rng.random()
    if kind < 0.3:
        radius, height = rng.uniform(0.8, 1.4), rng.uniform(0.6, 2.6)
        wall = lathe(
            [(radius, 0), (radius, height), (radius * 0.9, height), (radius * 0.9, height * 0.8)], colour, 1, 20, True
        )
        return join(
            [wall, lathe([(radius * 0.9, height * 0.8), (0, height * 0.8)], any_colour(rng) * 0.4, 1, 20)]
        ), radius
    if kind < 0.6:
        width, depth = rng.uniform(0.25, 1.2, 2)
        return prism(rectangle(width, depth), 0, rng.uniform(0.2, 0.7), colour, 1, 0.03), max(width, depth) * 0.7
    if kind < 0.8:
        return lathe(
            np.c_[np.r_[rng.uniform(0.08, 0.35, 6), 0], np.linspace(0, rng.uniform(0.5, 1.5), 7)], colour
        ), 0.35
    return limb((-1.5, 0, 0.12), (1.5, 0, 0.12), 0.12, colour), 1.5
