"""Large things that are not part of the game, and may hide it: hands, mugs, cards and pens."""

import cv2
import numpy as np

from cakeref_training.scenes import tabletops
from cakeref_training.scenes.meshes import Mesh, ball, join, lathe, limb, mosaic, pawn, placed, prism, rectangle, spin
from cakeref_training.scenes.random_draws import Array, Rng, about, any_colour, grey, hsv, near, pick


def skin_colour(rng: Rng) -> Array:
    tone = rng.random()
    return hsv(rng.uniform(6, 34), 0.2 + 0.35 * tone * rng.uniform(0.4, 1.1) + rng.uniform(0, 0.2), 0.95 - 0.7 * tone)


def sleeve_colour(rng: Rng) -> Array:
    return pick(rng, [any_colour(rng), any_colour(rng), grey(rng, 205, 255), grey(rng, 15, 200)])


def _finger(rng: Rng, start: Array, heading: float, length: float, bend: float, skin: Array, nail: Array) -> list[Mesh]:
    parts, joint = [], start
    for k in range(3):
        dip = bend * (k + 0.4)
        tip = joint + length * np.array([np.cos(heading) * np.cos(dip), np.sin(heading) * np.cos(dip), -np.sin(dip)])
        parts.append(limb(joint, tip, (0.31 - 0.025 * k, 0.285 - 0.025 * k), skin * rng.uniform(0.92, 1), 0.4))
        joint = tip
    return [*parts, ball(joint + (0, 0, 0.16), (0.21, 0.16, 0.1), nail, 1.5, 8)]


def hand(rng: Rng) -> Mesh:
    """A hand with its palm at the origin and its arm along -x. It may be flat, pointing or a fist."""
    skin, rise, wrist, curl = skin_colour(rng), rng.uniform(0, 0.35), about(rng, 0.85), rng.uniform(0, 1.1) ** 2
    nail = any_colour(rng) if rng.random() < 0.15 else near(rng, 0.6 * skin + (90, 70, 70), 0.05)
    parts = [
        ball((0, 0, 0), (1.55, about(rng, 1.3, 0.15), 0.5), skin, 0.4, 16),
        limb((-1.3, 0, 0), (-14, 0, 14 * rise), (wrist, wrist * 1.6), skin, 0.4),
    ]
    if rng.random() < 0.6:
        cuff = rng.uniform(2.6, 6)
        radii = np.array([1.4, 2]) * wrist * rng.uniform(0.9, 1.2)
        parts.append(limb((-cuff, 0, (cuff - 1.3) * rise), (-15, 0, 15 * rise), radii, sleeve_colour(rng), 0.1))
    spread, side, pointing = pick(rng, [-0.03, rng.uniform(0, 0.25)]), pick(rng, [-1, 1]), rng.random() < 0.25
    for k in (-1.5, -0.5, 0.5, 1.5):
        bend = (0.1 if k == 1.5 * side else 1.2) if pointing else curl * rng.uniform(0.5, 1)
        parts += _finger(rng, np.array([1, 0.58 * k, 0.05]), spread * k, 0.85 - 0.08 * abs(k), bend, skin, nail)
    parts += _finger(rng, np.array([-0.4, side, -0.1]), side * rng.uniform(0.2, 1), 0.65, 0.4 * curl, skin, nail)
    return placed(join(parts), np.eye(3) * about(rng, 0.9, 0.35))


def mug(rng: Rng) -> tuple[Mesh, float]:
    """A mug, a glass, a can or a bowl, and its radius."""
    colour = pick(rng, [any_colour(rng), any_colour(rng), grey(rng, 190, 250), grey(rng, 20, 190)])
    radius, height = rng.uniform(0.6, 1.4), rng.uniform(0.5, 2.6)
    inner, level = radius * rng.uniform(0.78, 0.95), height * rng.uniform(0.5, 0.98)
    coffee = hsv(rng.uniform(12, 35), rng.uniform(0.4, 0.8), rng.uniform(0.1, 0.7))
    profile = [(radius * rng.uniform(0.7, 1), 0), (radius, height), (inner, height), (inner, level)]
    drink = pick(rng, [coffee, coffee, any_colour(rng), grey(rng, 120, 240)])
    parts = [lathe(profile, colour, 1, 24, True), lathe([(inner, level), (0, level)], drink, 1, 24)]
    if rng.random() < 0.5:
        bends = [(radius, 0, 0.85 * height), (1.45 * radius, 0, 0.8 * height), (1.35 * radius, 0, 0.3 * height)]
        parts += [limb(start, end, 0.13, colour) for start, end in zip(bends, bends[1:], strict=False)]
    return join(parts), radius


def card(rng: Rng) -> tuple[Mesh, float]:
    """A card, a note or a phone, and its radius. It may be a little tilted, as when it lies on pieces."""
    sheet = cv2.resize(tabletops.card(rng), (50, 70), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.25:
        sheet = cv2.addWeighted(sheet, 0.1, np.full_like(sheet, pick(rng, [20, 240])), 0.9, 0)
    length, tilt = rng.uniform(1.8, 3.2), pick(rng, [0, rng.uniform(0, 0.3)])
    return placed(mosaic(sheet, length), spin(tilt, 0), (0, 0, 0.06 + tilt * length / 2)), 0.45 * length


def pen(rng: Rng) -> tuple[Mesh, float]:
    half, thick = rng.uniform(1.4, 2.4), rng.uniform(0.08, 0.16)
    cap = limb((half - 0.9, 0, thick), (half, 0, thick), 1.15 * thick, any_colour(rng))
    return join([limb((-half, 0, thick), (half, 0, thick), thick, sleeve_colour(rng)), cap]), half


def clutter(rng: Rng) -> tuple[Mesh, float]:
    """Something left on the table, and its radius."""
    kind = rng.random()
    if kind < 0.3:
        return mug(rng)
    if kind < 0.6:
        width, depth = rng.uniform(0.25, 1.2, 2)
        return prism(rectangle(width, depth), 0, rng.uniform(0.2, 0.7), any_colour(rng), 1, 0.03), max(
            width, depth
        ) * 0.7
    return (pawn(rng, any_colour(rng)), 0.35) if kind < 0.8 else pen(rng)
