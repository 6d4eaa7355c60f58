"""The pieces of one random copy of the game. Sizes are in tile sides, and the real ones are known only to 20%."""

from dataclasses import dataclass

import numpy as np

from cakeref.rules import Colour
from cakeref_training.scenes.meshes import (
    UPRIGHT,
    Mesh,
    ball,
    join,
    lathe,
    limb,
    painted,
    placed,
    plate,
    prism,
    rectangle,
    spin,
)
from cakeref_training.scenes.random_draws import Array, Rng, about, circle, hsv, near, pick, turn
from cakeref_training.scenes.tokens import glados, portal

# Hue, saturation and value ranges of the boxed colours. Purple has never been seen, so its range is the widest.
BOXED = {
    "red": ((-10, 9), (0.72, 0.97), (0.5, 0.95)),
    "blue": ((192, 222), (0.55, 0.95), (0.58, 0.92)),
    "yellow": ((44, 62), (0.62, 0.97), (0.72, 1.0)),
    "purple": ((262, 305), (0.45, 0.9), (0.38, 0.82)),
}


@dataclass(frozen=True)
class Paint:
    name: str | None  # None for a repainted piece
    rgb: Array


@dataclass(frozen=True)
class Mould:
    """A piece standing at the origin."""

    mesh: Mesh
    radius: float
    shape: str | None = None  # one of SHAPES, for a subject or a cake


def paints(rng: Rng, repainted: bool) -> list[Paint]:
    if repainted:
        return [Paint(None, hsv(rng.uniform(0, 360), rng.random() ** 0.35, rng.uniform(0.45, 1))) for _ in Colour]
    return [Paint(name, hsv(*(rng.uniform(*span) for span in spans))) for name, spans in BOXED.items()]


def _black(rng: Rng) -> Array:
    return near(rng, np.full(3, rng.uniform(14, 46)), 0, 0.06)


def _base(rng: Rng, radius: float, height: float, colour: Array, gloss: float) -> Mesh:
    edge = height * rng.uniform(0.1, 0.6)
    profile = [(radius, 0), (radius, height - edge), (radius - edge, height), (0, height)]
    return lathe(profile, colour, gloss, 16, wrap=True)


def _bar(start: tuple[float, float], angle: float, length: float, width: float) -> Array:
    return (rectangle(width, length + width, width * 0.45)[::2] + (0, length / 2)) @ turn(angle).T + start


def figure(rng: Rng, colour: Array, gloss: float) -> Mesh:
    """A flat person one unit high, lying in the plane."""
    head, chest, hip, leg = about(rng, 0.135), about(rng, 0.3), about(rng, 0.33), about(rng, 0.105)
    neck = 1 - 1.85 * head
    outlines = [
        circle(10) * head + (0, 1 - head),
        rectangle(chest, neck - hip, 0.04)[::2] + (0, (neck + hip) / 2),
        _bar((chest / 2, neck - 0.07), -rng.uniform(0.4, 1.3), about(rng, 0.27), about(rng, 0.09)),
        *(rectangle(leg, hip + 0.05) + (side * about(rng, 0.08, 0.1), hip / 2) for side in (-1, 1)),
    ]
    if rng.random() < 0.85:
        outlines.append(_bar((-chest / 2, neck - 0.08), rng.uniform(2.7, 3.1), about(rng, 0.27), about(rng, 0.09)))
    half, bevel = rng.uniform(0.04, 0.085), pick(rng, [0, 0.02, 0.025])
    return join([prism(o, -half, half, colour, gloss, bevel if k < 2 else 0) for k, o in enumerate(outlines)])


def subjects(rng: Rng, colours: list[Paint]) -> tuple[list[Mesh], float]:
    """A subject of each colour, and the radius of its base."""
    black, gloss = _black(rng), rng.uniform(0.3, 2.2)
    radius, foot = about(rng, 0.225, 0.18), about(rng, 0.068, 0.35)
    person = placed(figure(rng, black, gloss), UPRIGHT * about(rng, 0.66), (0, 0, foot))
    body = join([_base(rng, radius, foot, black, gloss), person])
    disc = plate(circle(16) * radius * about(rng, 0.63, 0.2), foot + 0.004, black, rng.uniform(0.3, 2.2))
    return [join([body, painted(disc, paint.rgb)]) for paint in colours], radius


def cakes(rng: Rng, colours: list[Paint]) -> tuple[list[Mesh], float]:
    length, height, half = about(rng, 0.44), about(rng, 0.34, 0.28), rng.uniform(0.3, 0.55)
    brown, gloss = hsv(rng.uniform(8, 35), rng.uniform(0.25, 0.65), rng.uniform(0.15, 0.34)), rng.uniform(0.3, 2.2)
    angles = np.linspace(-half, half, pick(rng, [2, 5, 5]))
    wedge = np.r_[[(0, 0)], length * np.c_[np.cos(angles), np.sin(angles)]] - (0.62 * length, 0)
    berry, dab, at = about(rng, 0.053, 0.3), rng.uniform(1.15, 1.8), rng.uniform(-0.02, 0.09)
    body = join(
        [
            prism(wedge, 0, height, brown, gloss, pick(rng, [0, 0.01, 0.02])),
            ball((at, 0, height + 0.008), (berry * dab, berry * dab, 0.032), near(rng, (228, 225, 218), 0.06)),
        ]
    )
    cherry = ball((at, 0, height + 0.02 + berry * rng.uniform(0.5, 0.95)), berry, brown)
    band, margin = rng.uniform(0.09, 0.22) * height, rng.uniform(0, 0.03)
    step = rng.uniform(0.24, 0.3) * height
    strips = [
        plate(rectangle(length - margin, band) + (length / 2, 0.47 * height + k * step), 0, brown, gloss)
        for k in (-1, 0, 1)
    ]
    face = placed(join(strips), UPRIGHT)
    stripes = join([placed(face, spin(side * half), (-0.62 * length - 0.012, 0, 0)) for side in (-1, 1)])
    strength, made = rng.uniform(0.55, 1), []
    for paint in colours:
        # Thin paint over brown plastic: red stripes can look nearly black.
        cover = strength * (rng.uniform(0.3, 1) if paint.name in ("red", "purple", None) else 1)
        made.append(
            join([body, painted(cherry, paint.rgb), painted(stripes, paint.rgb * cover + brown * 0.3 * (1 - cover))])
        )
    return made, 0.43 * length


def boxed(rng: Rng, kind: str, colours: list[Paint]) -> list[Mould]:
    """The game's own subject or cake in each colour."""
    meshes, radius = subjects(rng, colours) if kind == "subject" else cakes(rng, colours)
    return [Mould(mesh, radius, f"boxed_{kind}") for mesh in meshes]


def turret(rng: Rng) -> tuple[Mesh, float]:
    black, white = _black(rng), near(rng, (212, 207, 198), 0.1)
    radius, top, long, wide = about(rng, 0.34, 0.2), about(rng, 0.95, 0.2), about(rng, 0.26), about(rng, 0.135, 0.3)
    ahead, hip = rng.uniform(0, 0.15), top - 1.7 * long
    parts = [
        _base(rng, radius, about(rng, 0.07), black, 1),
        ball((ahead, 0, top - long), (wide, about(rng, wide), long), white, 1, 12),
    ]
    if rng.random() < 0.8:
        parts.append(ball((ahead, 0, top - long), (wide * 1.04, about(rng, 0.016, 0.5), long * 1.02), black))
        parts.append(ball((ahead + wide * 0.9, 0, top - long), 0.035, pick(rng, [black, np.array([190, 20, 20])])))
    thick, shields = rng.uniform(0.013, 0.03), rng.random() < 0.6
    for angle, reach in ((np.pi, 0.85), (0.9, 0.8), (-0.9, 0.8)):
        toe = np.array([np.cos(angle), np.sin(angle), 0]) * radius * reach
        knee = toe * rng.uniform(0.6, 0.95) + (0, 0, hip * rng.uniform(0.75, 1.15))
        parts += [limb((ahead, 0, hip), knee, thick, black), limb(knee, toe + (0, 0, 0.05), thick, black)]
        if shields:
            parts.append(limb(knee, (knee + (ahead, 0, hip)) / 2, thick * 1.5, white))
    return join(parts), radius


def cube(rng: Rng) -> tuple[Mesh, float]:
    side, pale = about(rng, 0.5, 0.22), near(rng, (192, 194, 190), 0.12)
    dark, pink = (
        near(rng, pale * rng.uniform(0.3, 0.75) * (0.96, 1.02, 0.98), 0, 0.04),
        near(rng, (225, 140, 170), 0.08, 0.08),
    )
    corner, middle, bevel = rng.uniform(0.24, 0.35), rng.uniform(0.12, 0.29), rng.uniform(0.01, 0.06)
    core = rng.uniform(0.41, 0.47)
    parts = [prism(rectangle(2 * core, 2 * core), -core, core, dark)]
    block = prism(
        rectangle(corner, corner, 0.04)[::2] if bevel > 0.04 else rectangle(corner, corner),
        -corner / 2,
        corner / 2,
        pale,
        1,
        bevel,
    )
    parts += [placed(block, None, (np.array(signs) - 0.5) * (1 - corner)) for signs in np.ndindex(2, 2, 2)]
    t = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    heart = np.c_[np.sin(t) ** 3, 0.8 * np.cos(t) - 0.3 * np.cos(2 * t) - 0.12 * np.cos(3 * t)] * rng.uniform(
        0.08, 0.14
    )
    face = [plate(circle(12) * rng.uniform(0.15, 0.22), core + 0.02, pale), plate(heart, core + 0.03, pink)]
    depth = rng.uniform(0.12, 0.28)
    tab = prism(rectangle(middle, depth) + (0, 0.48 - depth / 2), core - 0.1, 0.48, pale)
    whole = join(face + [placed(tab, spin(k * np.pi / 2)) for k in range(4)])
    parts += [placed(whole, m) for m in (np.eye(3), *(spin(k * np.pi / 2) @ UPRIGHT for k in range(4)))]
    return placed(join(parts), np.eye(3) * side, (0, 0, side / 2)), side * 0.6


def token(rng: Rng, kind: str) -> tuple[Mesh, float]:
    solid = {"turret": turret, "cube": cube, "glados": glados}.get(kind)
    return solid(rng) if solid else portal(rng, kind == "orange_portal")


def toppled(rng: Rng, mesh: Mesh) -> Mesh:
    """The piece lying on its side, centred on its own middle."""
    lying = placed(mesh, spin(rng.uniform(1.45, 1.85), 0) @ spin(pick(rng, [0, np.pi]) + rng.normal(0, 0.6)))
    low, high = lying[..., :3].min((0, 1)), lying[..., :3].max((0, 1))
    return placed(lying, None, (-(low[0] + high[0]) / 2, -(low[1] + high[1]) / 2, -low[2]))
