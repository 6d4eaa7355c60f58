"""Things of a piece's size that end up in rooms, and must never be counted."""

import numpy as np

from cakeref_training.scenes.meshes import (
    UPRIGHT,
    Mesh,
    ball,
    join,
    lathe,
    pawn,
    placed,
    plate,
    prism,
    rectangle,
    spin,
)
from cakeref_training.scenes.random_draws import Array, Rng, any_colour, circle, grey, hsv, near, pick

METALS = ((190, 190, 195), (200, 165, 80), (170, 105, 65), (110, 105, 100))
# Where the pips of each face lie, from one to six.
_PAIRS = [(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)]
PIPS = [_PAIRS[: count // 2 * 2] + [(0, 0)] * (count % 2) for count in range(1, 7)]


def die(rng: Rng, colour: Array) -> Mesh:
    side, gloss = rng.uniform(0.3, 0.75), rng.uniform(0.3, 2.2)
    parts = [prism(rectangle(1, 1, rng.uniform(0.02, 0.2)), -0.5, 0.5, colour, gloss, rng.uniform(0.01, 0.1))]
    if rng.random() < 0.8:
        ink = grey(rng, 10, 40) if colour.mean() > rng.uniform(130, 200) else grey(rng, 215, 255)
        pip, step = circle(8) * rng.uniform(0.06, 0.11), rng.uniform(0.22, 0.28)
        sides = (np.eye(3), *(spin(k * np.pi / 2) @ UPRIGHT for k in range(4)))
        for facing, face in zip(sides, rng.permutation(6), strict=False):
            parts += [placed(plate(pip + np.multiply(at, step), 0.51, ink), facing) for at in PIPS[face]]
    return placed(join(parts), np.eye(3) * side, (0, 0, side / 2))


def many_sided_die(rng: Rng, colour: Array) -> Mesh:
    radius = rng.uniform(0.25, 0.4)
    body = prism(circle(pick(rng, [3, 5, 6])) * radius, 0, 1.5 * radius, colour, 1.5, 0.5 * radius)
    return join([body, plate(rectangle(0.04, 0.12), 1.51 * radius, grey(rng, 200, 255))])


def sweet(rng: Rng, colour: Array) -> Mesh:
    """A lentil, a bean, a nut or a marble, sometimes in a twisted wrapper."""
    radii = rng.uniform(0.13, 0.3) * np.array([pick(rng, [1, rng.uniform(1, 1.8)]), 1, rng.uniform(0.45, 1)])
    parts = [ball((0, 0, radii[2]), radii, colour, rng.uniform(0.2, 2.5), 12)]
    if rng.random() < 0.3:
        twist = np.array([(0.8 * radii[0], 0), (radii[0] + 0.25, 0.17), (radii[0] + 0.25, -0.17)])
        wrapper = pick(rng, [colour, any_colour(rng), grey(rng, 200, 250)])
        parts += [prism(twist * side, 0.03, radii[2], wrapper, 2) for side in (-1, 1)]
    return join(parts)


def coin(rng: Rng, colour: Array) -> Mesh:
    """A coin, a button, or another game's counter."""
    radius, thick = rng.uniform(0.22, 0.5), rng.uniform(0.03, 0.1)
    colour = colour if rng.random() < 0.35 else near(rng, pick(rng, METALS))
    middle = pick(rng, [colour * rng.uniform(0.7, 1), near(rng, pick(rng, METALS))])
    parts = [
        prism(circle(18) * radius, 0, thick, colour, 2.5),
        plate(circle(16) * 0.75 * radius, thick + 0.002, middle),
    ]
    for _ in range(rng.integers(0, 5)):
        mark = (circle(6) * rng.uniform(0.08, 0.3, 2) + rng.uniform(-0.35, 0.35, 2)) * radius
        parts.append(plate(mark, thick + 0.004, middle * rng.uniform(0.4, 0.9)))
    return join(parts)


def bottle_cap(rng: Rng, colour: Array) -> Mesh:
    radius, height = rng.uniform(0.33, 0.55), rng.uniform(0.15, 0.4)
    skirt = lathe([(radius * rng.uniform(1, 1.15), 0), (radius, height)], colour, 1.5, 20)
    top = pick(rng, [height, height, 0.02])  # It may lie open side up.
    badge = plate(circle(12) * radius * rng.uniform(0.2, 0.8), top + 0.003, pick(rng, [colour, any_colour(rng)]))
    return join([skirt, plate(circle(20) * radius, top, colour), badge])


def crumbs(rng: Rng, _: Array) -> Mesh:
    """Crumbs of biscuits, crisps or popcorn."""
    colour, size = hsv(rng.uniform(20, 50), rng.uniform(0.1, 0.75), rng.uniform(0.3, 0.95)), rng.uniform(0.04, 0.2)
    lumps = [size * rng.uniform(0.5, 1.2, 3) for _ in range(rng.integers(2, 8))]
    return join([ball((*rng.uniform(-0.2, 0.2, 2), lump[2]), lump, near(rng, colour), 0.2, 5) for lump in lumps])


def key(rng: Rng, colour: Array) -> Mesh:
    metal, length = near(rng, pick(rng, METALS)), rng.uniform(0.5, 0.9)
    bow = lathe([(0.25, 0), (0.25, 0.06), (rng.uniform(0.04, 0.18), 0.06)], pick(rng, [metal, colour]), 2, wrap=True)
    blade = prism(rectangle(length, 0.14) + (length / 2 + 0.2, 0), 0, 0.04, metal, 2)
    return placed(join([bow, blade]), None, (-length / 2, 0, 0))


def brick(rng: Rng, colour: Array) -> Mesh:
    """An eraser, a chocolate or a toy brick."""
    width, depth = rng.uniform(0.25, 0.8), rng.uniform(0.2, 0.5)
    return prism(rectangle(width, depth, 0.03), 0, rng.uniform(0.1, 0.35), colour, rng.uniform(0.2, 2), 0.02)


def small_thing(rng: Rng, player_colours: list[Array]) -> tuple[Mesh, float]:
    """A random small thing and its radius. It is often in a player's colour or black, where a mistake is likeliest."""
    own = near(rng, pick(rng, player_colours), 0.08)
    colour = pick(rng, [own, own, own, grey(rng, 12, 45), grey(rng, 205, 250), any_colour(rng), any_colour(rng)])
    make = pick(
        rng, [die, die, die, die, many_sided_die, sweet, sweet, coin, coin, bottle_cap, crumbs, key, brick, pawn]
    )
    mesh = make(rng, colour)
    return mesh, 0.9 * float(np.linalg.norm(mesh[..., :2], axis=-1).max())
