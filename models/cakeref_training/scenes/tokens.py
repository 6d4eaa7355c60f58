"""The portals and GLaDOS. Their real look is unknown, so they take every form that a publisher might give them."""

import numpy as np

from cakeref_training.scenes.meshes import (
    UPRIGHT,
    Mesh,
    ball,
    join,
    lathe,
    limb,
    pawn,
    placed,
    plate,
    prism,
    rectangle,
)
from cakeref_training.scenes.random_draws import Array, Rng, about, any_colour, circle, grey, hsv, near, pick

EYE = np.array([235, 190, 60])


def _on_base(rng: Rng, mesh: Mesh, colour: Array) -> tuple[Mesh, float]:
    """The mesh on a round base or in a clip, and the radius that it takes up."""
    radius, height = rng.uniform(0.17, 0.38), rng.uniform(0.03, 0.1)
    outline = pick(rng, [circle(16) * radius, circle(16) * radius, rectangle(1.7 * radius, radius)])
    base = prism(outline, 0, height, pick(rng, [grey(rng, 14, 46), grey(rng, 14, 46), grey(rng, 90, 235), colour]))
    return join([placed(mesh, None, (0, 0, height - mesh[..., 2].min() - 0.01)), base]), max(radius + 0.02, 0.25)


def _ring(rng: Rng, colour: Array, thick: float, filled: bool) -> Mesh:
    """A flat ring of radius 1, perhaps with a rim of another colour."""
    inner, gloss = rng.uniform(0.4, 0.85), rng.uniform(0.3, 2.2)
    parts = [lathe([(1, 0), (1, thick), (inner, thick), (inner, 0)], colour, gloss, 18, wrap=True)]
    if filled:
        fill = pick(rng, [colour, colour * 0.3, colour * 0.6, grey(rng, 14, 46), grey(rng, 190, 245), colour / 2 + 127])
        parts.append(prism(circle(18) * inner, 0.1 * thick, 0.9 * thick, fill, gloss))
    if rng.random() < 0.35:
        rim, shade = rng.uniform(1.08, 1.3), pick(rng, [grey(rng, 14, 60), grey(rng, 14, 60), grey(rng, 150, 240)])
        parts.append(lathe([(rim, 0), (rim, thick), (1, thick), (1, 0)], shade, gloss, 18, wrap=True))
        return placed(join(parts), np.diag([1 / rim, 1 / rim, 1]))
    return join(parts)


def portal(rng: Rng, orange: bool) -> tuple[Mesh, float]:
    """A portal and its radius, which is 0 for one so flat that pieces may stand on it."""
    hue = rng.uniform(16, 38) if orange else rng.uniform(188, 222)
    colour = hsv(hue, rng.uniform(0.7, 1) if rng.random() < 0.8 else rng.uniform(0.3, 0.7), rng.uniform(0.7, 1))
    long = rng.uniform(0.2, 0.52)
    oval = np.diag([long * pick(rng, [1, rng.uniform(0.5, 0.85)]), long, 1])
    form = pick(rng, ["flat", "flat", "flat", "flat", "chip", "chip", "card", "ring", "ring", "arch", "pawn"])
    if form == "flat":
        return placed(_ring(rng, colour, rng.uniform(0.015, 0.05), rng.random() < 0.65), oval), 0
    if form == "chip":
        return placed(_ring(rng, colour, rng.uniform(0.05, 0.16), rng.random() < 0.8), oval), long
    if form == "pawn":
        return pawn(rng, colour), 0.27
    thick = rng.uniform(0.03, 0.12)
    face = placed(_ring(rng, colour, thick, rng.random() < 0.45), oval, (0, 0, -thick / 2))
    if form == "card":
        outline = pick(rng, [rectangle(2.2 * oval[0, 0], 2.2 * long, 0.04), circle(6) * 1.2 * long])
        face = join([face, prism(outline, -thick / 3, thick / 3, grey(rng, 14, 240))])
        if rng.random() < 0.5:
            return placed(face, np.diag([1, 1, 0.04 / thick]), (0, 0, 0.02)), 0
    if form == "arch":
        face = placed(face[face[..., 1].mean(1) > -0.4 * long], np.diag([1, rng.uniform(1, 1.6), 1]))
    return _on_base(rng, placed(face, UPRIGHT), colour)


def _printed_card(rng: Rng, outline: Array) -> Mesh:
    """A flat card with blots on both sides. They often suggest a pale machine and a yellow eye, but may be anything."""
    ground = pick(rng, [grey(rng, 14, 46), grey(rng, 30, 90), grey(rng, 170, 240), any_colour(rng)])
    half, size = rng.uniform(0.012, 0.05), np.ptp(outline, axis=0)
    parts = [prism(outline, -half, half, ground, rng.uniform(0.3, 2))]
    for layer in range(int(rng.integers(1, 8))):
        blot = circle(pick(rng, [4, 10, 10])) * rng.uniform(0.1, 0.32, 2) * size.min() / (1 + layer / 5)
        blot += rng.uniform(-0.2, 0.2, 2) * size
        ink = near(rng, pick(rng, [grey(rng, 190, 235), grey(rng, 190, 235), grey(rng, 20, 40), EYE, any_colour(rng)]))
        parts += [plate(blot, side * (half + 0.002 * (layer + 1)), ink) for side in (-1, 1)]
    return join(parts)


def _machine(rng: Rng) -> Mesh:
    """A bent chain of pale and dark lumps that ends in a head with one eye."""
    pale, dark, joint, parts = grey(rng, 150, 240), grey(rng, 14, 80), np.zeros(3), []
    for _ in range(rng.integers(2, 5)):
        end = joint + (*rng.normal(0, 0.11, 2), rng.uniform(0.15, 0.38))
        parts.append(limb(joint, end, rng.uniform(0.04, 0.16, 2), pick(rng, [pale, dark])))
        joint = end
    head = rng.uniform(0.11, 0.25, 3)
    eye = ball(joint + (0.85 * head[0], 0, 0.3 * head[2]), about(rng, 0.06, 0.4), near(rng, EYE))
    return join([*parts, ball(joint, head, pale), eye])


def glados_chip(rng: Rng) -> tuple[Mesh, float]:
    radius = rng.uniform(0.22, 0.45)
    chip = _printed_card(rng, circle(pick(rng, [4, 6, 16, 16])) * radius)
    chip = placed(chip, np.diag([1, 1, rng.uniform(1, 2)]))
    return placed(chip, None, (0, 0, -chip[..., 2].min())), radius


def glados(rng: Rng) -> tuple[Mesh, float]:
    form = pick(rng, ["standee", "standee", "standee", "standee", "chip", "pawn", "machine", "block"])
    colour = pick(rng, [grey(rng, 150, 240), grey(rng, 150, 240), grey(rng, 20, 150), any_colour(rng)])
    if form == "pawn":
        return placed(pawn(rng, colour), np.eye(3) * 1.25), 0.33
    if form == "machine":
        return _on_base(rng, _machine(rng), colour)
    if form == "chip":
        return glados_chip(rng)
    width, height = rng.uniform(0.35, 1), rng.uniform(0.6, 1.55)
    outlines = [rectangle(width, height), rectangle(width, height, rng.uniform(0.01, 0.45) * min(width, height))]
    cut_to_shape = circle(12) * rng.uniform(0.7, 1.1, (12, 1)) * (width / 2, height / 2)
    card = placed(_printed_card(rng, pick(rng, [*outlines, cut_to_shape])), UPRIGHT)
    if form == "block":
        thickened = np.diag([1, rng.uniform(0.06, 0.17) / card[..., 1].max(), 1])
        return placed(card, thickened, (0, 0, -card[..., 2].min())), max(0.25, width / 2)
    return _on_base(rng, card, colour)
