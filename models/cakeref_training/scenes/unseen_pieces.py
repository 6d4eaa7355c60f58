"""Shapes that no network is trained on, so that measuring how pieces are taught is fair."""

import numpy as np

from cakeref_training.scenes.meshes import UPRIGHT, Mesh, ball, join, lathe, limb, placed, prism, rectangle
from cakeref_training.scenes.random_draws import Array, Rng, circle


def horse(_: Rng, paint: Array) -> Mesh:
    legs = [limb((x, y, 0.02), (x, y, 0.3), 0.035, paint) for x in (-0.14, 0.14) for y in (-0.06, 0.06)]
    body = [limb((-0.15, 0, 0.33), (0.12, 0, 0.33), 0.09, paint), limb((0.14, 0, 0.35), (0.18, 0, 0.58), 0.05, paint)]
    return join([*legs, *body, ball((0.21, 0, 0.6), (0.09, 0.045, 0.05), paint)])


def astronaut(_: Rng, paint: Array) -> Mesh:
    """Every player's is orange, and only its helmet and base are painted."""
    suit = np.array([230, 120, 30])
    arms = [limb((0, 0, 0.45), (side * 0.19, 0, 0.25), 0.04, suit) for side in (-1, 1)]
    base = prism(rectangle(0.36, 0.36), 0, 0.05, paint)
    return join([base, limb((0, 0, 0.1), (0, 0, 0.42), 0.09, suit), *arms, ball((0, 0, 0.6), 0.11, paint)])


def house(_: Rng, paint: Array) -> Mesh:
    gable = np.array([(-0.14, 0), (0.14, 0), (0.14, 0.2), (0, 0.36), (-0.14, 0.2)])
    return placed(prism(gable, -0.18, 0.18, paint), UPRIGHT)


def doughnut(_: Rng, paint: Array) -> Mesh:
    return lathe(np.r_[circle(8), [(1, 0)]] * 0.075 + (0.15, 0.075), paint)


def star(_: Rng, paint: Array) -> Mesh:
    return prism(circle(10) * np.tile([0.26, 0.13], 5)[:, None], 0, 0.13, paint)


def muffin(_: Rng, paint: Array) -> Mesh:
    """A cream top in a painted case, with a painted candle."""
    case = lathe([(0.16, 0), (0.22, 0.2), (0, 0.2)], paint, wrap=True)
    return join(
        [case, ball((0, 0, 0.2), (0.15, 0.15, 0.1), (240, 225, 190)), limb((0, 0, 0.3), (0, 0, 0.45), 0.03, paint)]
    )
