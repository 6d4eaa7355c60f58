"""Our own drawings of the reward icons, different for every random copy of the game."""

import cv2
import numpy as np

from cakeref_training.scenes.random_draws import Array, Rng, about, circle, near, pick, turn

SIDE = 48


def _line(icon: Array, points: Array, ink: Array, width: float) -> None:
    cv2.polylines(
        icon,
        [(points * SIDE * 8).astype(np.int32)],
        False,
        ink.tolist(),
        max(1, round(width * SIDE)),
        cv2.LINE_AA,
        3,
    )


def _fill(icon: Array, points: Array, ink: Array) -> None:
    cv2.fillPoly(icon, [(points * SIDE * 8).astype(np.int32)], ink.tolist(), cv2.LINE_AA, 3)


def _person(rng: Rng, icon: Array, at: tuple[float, float], size: float, lean: float, ink: Array) -> None:
    def pose(points: list[tuple[float, float]]) -> Array:
        return (np.array(points) + rng.normal(0, 0.035, (len(points), 2))) @ turn(lean).T * size + at

    width = rng.uniform(0.07, 0.14) * size
    _fill(icon, circle(10) * about(rng, 0.1) * size + pose([(0.03, -0.38)]), ink)
    _line(icon, pose([(0, -0.22), (0, 0.08)]), ink, width * 1.4)
    _line(icon, pose([(-0.3, -0.02), (-0.2, -0.2), (0, -0.2), (0.17, -0.08), (0.33, -0.2)]), ink, width)
    _line(icon, pose([(-0.33, 0.35), (-0.12, 0.3), (0, 0.08), (0.2, 0.18), (0.18, 0.43)]), ink, width)


def _subject(rng: Rng, icon: Array, ink: Array) -> None:
    _person(rng, icon, (0.5, 0.5), rng.uniform(0.7, 0.95), rng.uniform(0, 0.6), ink)


def _card(rng: Rng, icon: Array, ink: Array) -> None:
    paper, outer = icon[0, 0].copy(), rng.uniform(0.33, 0.45)
    inner = outer * rng.uniform(0.5, 0.72)
    _fill(icon, circle(20) * outer + 0.5, ink)
    _fill(icon, circle(16) * inner + 0.5, paper)
    twist, width = turn(rng.uniform(0, 0.9)), rng.uniform(0.02, 0.06)
    for spoke in circle(int(rng.integers(6, 10))):
        _line(icon, np.array([spoke * inner, twist @ spoke * outer * 1.1]) + 0.5, paper, width)


def _cake(rng: Rng, icon: Array, ink: Array) -> None:
    half, tilt, layers = rng.uniform(0.24, 0.36), rng.uniform(-0.08, 0.08), int(rng.integers(2, 5))
    for y in np.linspace(0.5, 0.8, layers):
        _line(icon, np.array([(0.5 - half, y + tilt), (0.5 + half, y - tilt)]), ink, rng.uniform(0.12, 0.24) / layers)
    top = np.array([(0.5 - half, 0.42 + tilt), (0.5 + half, 0.42 - tilt), (rng.uniform(0.4, 0.75), 0.23)])
    if rng.random() < 0.6:
        _fill(icon, top, ink)
    _line(icon, top[[0, 2, 1]], ink, 0.04)
    _fill(icon, circle(8) * 0.06 + (rng.uniform(0.4, 0.65), 0.17), ink)


def _cube(rng: Rng, icon: Array, ink: Array) -> None:
    grey = near(rng, (118, 135, 132), 0.2, 0.04)
    _fill(icon, circle(12) * about(rng, 0.12) + (about(rng, 0.65, 0.1), 0.27), grey)
    _fill(icon, np.array([(0.55, 0.43), (0.78, 0.43), (0.85, 0.87), (0.5, 0.87)]) + rng.normal(0, 0.03, (4, 2)), grey)
    _fill(icon, circle(6) * about(rng, 0.07) + (0.3, 0.2), pick(rng, [grey, grey, near(rng, (220, 140, 160))]))
    size, sides = rng.uniform(0.04, 0.085), pick(rng, [4, 8])
    for spot in [*circle(pick(rng, [4, 6, 8])) * about(rng, 0.17), np.zeros(2)]:
        _fill(icon, circle(sides) * size + spot + (0.33, 0.62), grey)


def _turret(rng: Rng, icon: Array, ink: Array) -> None:
    _person(rng, icon, (0.33, 0.55), rng.uniform(0.5, 0.75), rng.uniform(-1, 0.5), ink)
    at = np.array([0.75, rng.uniform(0.35, 0.55)])
    _fill(icon, circle(10) * (about(rng, 0.07), about(rng, 0.13)) + at, ink)
    for toe in (-0.1, 0.02, 0.12):
        _line(icon, np.array([at, at + (toe, 0.27)]), ink, 0.02)


DRAWINGS = {
    "subject": (_subject, (205, 222, 232)),
    "card": (_card, (236, 234, 234)),
    "cake": (_cake, (238, 178, 112)),
    "turret": (_turret, (236, 230, 198)),
    "cube": (_cube, (236, 226, 228)),
}


def icon_set(rng: Rng) -> dict[str, Array]:
    icons, light, framed = {}, rng.uniform(0.88, 1.06), rng.random() < 0.7
    ink = near(rng, np.full(3, rng.uniform(15, 60)))
    for reward, (draw, paper) in DRAWINGS.items():
        tinted = near(rng, np.array(paper) * light, 0.02, 0.025)
        icon = np.full((SIDE, SIDE, 3), tinted + (tinted - tinted.max()) * rng.uniform(-0.35, 0.5), np.uint8)
        draw(rng, icon, ink)
        if framed:
            cv2.rectangle(icon, (0, 0), (SIDE - 1, SIDE - 1), (ink + rng.uniform(0, 90)).tolist(), 2)
        icons[reward] = np.ascontiguousarray(icon[:, ::-1]) if rng.random() < 0.3 else icon
    return icons
