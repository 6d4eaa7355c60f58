"""Invented character cards, and photographs of them as an owner would take them."""

import textwrap
from collections.abc import Sequence

import cv2
import numpy as np

from cakeref_training.scenes import tabletops
from cakeref_training.scenes.random_draws import Array, Rng, any_colour, grey, near, pick, turn
from cakeref_training.scenes.sensor import develop

WIDTH, HEIGHT = 252, 352
PHOTOGRAPH = (960, 720)
_WORDS = ("each", "move", "room", "subject", "cake", "bonus", "tile", "may", "must", "no", "two", "your", "earns")


def draw_deck(seed: int, names: Sequence[str]) -> dict[str, Array]:
    """RGB cards that share one frame, and differ in their title, picture and text. The seed decides the edition."""
    rng = np.random.default_rng([40, seed])
    rim, inset = int(rng.integers(4, 14)), int(rng.integers(16, 26))
    top, middle = int(rng.integers(48, 66)), int(rng.integers(205, 245))
    dark = rng.random() < 0.6
    body, ink = (near(rng, (55, 60, 62), 0.3), (235, 235, 230)) if dark else (grey(rng, 190, 240), (25, 25, 25))
    frame = np.full((HEIGHT, WIDTH, 3), pick(rng, [grey(rng, 10, 40), grey(rng, 215, 250)]), np.uint8)
    frame[rim:-rim, rim:-rim] = body
    frame[middle + 8 : -inset, inset:-inset] = near(rng, (225, 218, 195) if dark else (150, 175, 200))
    deck = {}
    for name in names:
        card = deck[name] = frame.copy()
        card[top:middle, inset:-inset] = _portrait(rng, WIDTH - 2 * inset, middle - top)
        cv2.putText(card, name.upper()[:14], (inset, top - 12), cv2.FONT_HERSHEY_SIMPLEX, 0.75, ink, 2, cv2.LINE_AA)
        text = " ".join(pick(rng, _WORDS) for _ in range(rng.integers(4, 11)))
        for row, line in enumerate(textwrap.wrap(text, 21)[:3]):
            at = (inset + 6, middle + 32 + 21 * row)
            cv2.putText(card, line, at, cv2.FONT_HERSHEY_SIMPLEX, 0.52, (25, 25, 25), 1, cv2.LINE_AA)
    return deck


def _portrait(rng: Rng, width: int, height: int) -> Array:
    """Every figure stands in the middle of a muted ground, so that cards are alike at a glance."""
    picture = np.full((height, width, 3), 0.25 * any_colour(rng) + 0.75 * grey(rng, 110, 170), np.uint8)
    for _ in range(rng.integers(5, 12)):
        x, y = rng.normal(0.5, 0.13, 2) * (width, height)
        axes = rng.integers(7, 42, 2).tolist()
        cv2.ellipse(picture, (int(x), int(y)), axes, rng.uniform(0, 180), 0, 360, any_colour(rng).tolist(), -1)
    for start, end in (rng.normal(0.5, 0.2, (rng.integers(0, 9), 2, 2)) * (width, height)).astype(int).tolist():
        cv2.line(picture, start, end, (20, 20, 20), 2, cv2.LINE_AA)
    return picture


def lay_card(table: Array, card: Array, centre: Sequence[float], length: float, angle: float = 0) -> Array:
    """The table with the card on it, seen from above. Lengths are in pixels."""
    return _pasted(table, card, _corners(length) @ turn(angle).T + centre)


def photograph(rng: Rng, card: Array) -> Array:
    """A BGR picture of one card on a table, a little askew."""
    table, length = cv2.resize(tabletops.tabletop(rng, []), PHOTOGRAPH), rng.uniform(0.55, 0.8) * PHOTOGRAPH[1]
    corners = _corners(length) @ turn(rng.normal(0, 0.08)).T + rng.normal(0, 0.015 * length, (4, 2))
    picture = _pasted(table, card, corners + np.divide(PHOTOGRAPH, 2) + rng.normal(0, 12, 2))
    return develop(rng, np.ascontiguousarray(picture[..., ::-1]), PHOTOGRAPH, 0.3)


def _corners(length: float) -> Array:
    return np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (WIDTH / HEIGHT, 1) * length / 2


def _pasted(table: Array, card: Array, corners: Array) -> Array:
    shrink = min(1.0, 1.3 * float(np.linalg.norm(corners[2] - corners[1])) / HEIGHT)  # against aliasing
    card = cv2.resize(card, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    own = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * card.shape[1::-1] - 0.5
    matrix = cv2.getPerspectiveTransform(own.astype(np.float32), corners.astype(np.float32))
    return cv2.warpPerspective(card, matrix, table.shape[1::-1], table.copy(), borderMode=cv2.BORDER_TRANSPARENT)
