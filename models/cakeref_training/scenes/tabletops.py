"""Flat things that are not the lab: table tops, cloths, cards and other games' boards."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from cakeref_calibration.view import HEXAGON, plane_point
from cakeref_training.scenes.random_draws import Array, Rng, any_colour, circle, clouds, hsv, log_uniform, near, pick

SIDE = 512
SIZE = (SIDE, SIDE)


@cache
def _photograph(path: Path) -> Array:
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB)
    if picture is None:
        raise ValueError(f"{path} is not a picture.")
    return cv2.resize(picture, (768, 768), interpolation=cv2.INTER_AREA)


def _tinted(shade: Array, colour: Array) -> Array:
    return cv2.merge([cv2.convertScaleAbs(shade, alpha=float(channel)) for channel in colour])


def _wood(rng: Rng) -> Array:
    grain = clouds(rng, SIZE, 4, int(rng.integers(20, 90))) + 0.6 * clouds(rng, SIZE, 16, 256)
    for y in range(0, SIDE, int(rng.integers(60, 700))):
        grain[y : y + 2] -= 3
    colour = hsv(rng.uniform(12, 40), rng.uniform(0.25, 0.7), rng.uniform(0.18, 0.88))
    return _tinted(1 + grain * rng.uniform(0.03, 0.14), colour)


def _plain(rng: Rng) -> Array:
    grey = near(rng, np.full(3, pick(rng, [30, 50, 80, 130, 190, 215, 235])))
    speckle = clouds(rng, SIZE, 200, 200) * rng.uniform(0, 0.06) + clouds(rng, SIZE, 9, 9) * rng.uniform(0, 0.06)
    return _tinted(1 + speckle, pick(rng, [grey, grey, any_colour(rng)]))


def _cloth(rng: Rng) -> Array:
    period = pick(rng, [8, 16, 32, 64])
    band = (np.arange(SIDE) % period < period * pick(rng, [0.5, 0.5, 0.2])).astype(int)
    weave = pick(rng, [band[:, None] + band, 2 * (band[:, None] ^ band), 2 * band[:, None] + 0 * band])
    light, dark = pick(rng, [near(rng, (230, 226, 218)), any_colour(rng)]), any_colour(rng)
    return np.asarray(np.array([light, (light + dark) / 2, dark], np.uint8)[weave])


def scribble(rng: Rng, sheet: Array, marks: int) -> Array:
    """Covers a sheet with blots, strokes and lettering."""
    height, width = sheet.shape[:2]
    inks = [pick(rng, [any_colour(rng), np.full(3, rng.uniform(0, 255))]) for _ in range(int(rng.integers(2, 9)))]
    for _ in range(marks):
        at, ink, size = rng.random(2) * (width, height), near(rng, pick(rng, inks)).tolist(), log_uniform(rng, 3, 60)
        shape = circle(pick(rng, [3, 4, 6, 16])) @ rng.normal(0, size * 0.6, (2, 2)) + at
        kind = rng.random()
        if kind < 0.55:
            cv2.fillPoly(sheet, [shape.astype(np.int32)], ink, cv2.LINE_AA)
        elif kind < 0.75:
            cv2.polylines(sheet, [shape.astype(np.int32)], True, ink, int(rng.integers(1, 4)), cv2.LINE_AA)
        else:
            text = "".join(map(chr, rng.integers(65, 123, 12)))
            cv2.putText(
                sheet, text, (int(at[0]) - 40, int(at[1])), cv2.FONT_HERSHEY_SIMPLEX, rng.uniform(0.3, 1), ink, 1
            )
    return sheet


def tabletop(rng: Rng, photographs: list[Path]) -> Array:
    kind = rng.random()
    if photographs and kind < 0.22:
        gains = np.diag(np.exp(rng.normal(0, 0.2) + rng.normal(0, 0.06, 3)))
        return cv2.transform(_photograph(pick(rng, photographs)), gains)
    if kind > 0.88:
        return scribble(rng, _plain(rng), int(rng.integers(30, 400)))
    return pick(rng, [_wood, _wood, _plain, _plain, _plain, _cloth])(rng)


def card(rng: Rng) -> Array:
    sheet = scribble(rng, np.full((180, 128, 3), any_colour(rng), np.uint8), int(rng.integers(5, 40)))
    return cv2.rectangle(sheet, (0, 0), (127, 179), np.full(3, pick(rng, [20, 240])).tolist(), int(rng.integers(1, 10)))


def other_board(rng: Rng) -> Array:
    """A board of hexagons or squares that must not be taken for a lab."""
    if rng.random() < 0.25:
        return scribble(rng, _cloth(rng), int(rng.integers(0, 40)))
    sheet, side = _plain(rng), rng.uniform(30, 55)
    fields = [pick(rng, [any_colour(rng), np.full(3, rng.uniform(60, 230))]) for _ in range(5)]
    border, disc, width = any_colour(rng).tolist(), rng.uniform(0, 0.45), int(rng.integers(1, 9))
    for row in range(13):
        for x in range(row % 2, 22, 2):
            centre = plane_point((row, x)) * side
            corners = (centre + HEXAGON * side).astype(np.int32)
            cv2.fillPoly(sheet, [corners], near(rng, pick(rng, fields)).tolist(), cv2.LINE_AA)
            cv2.polylines(sheet, [corners], True, border, width, cv2.LINE_AA)
            cv2.fillPoly(sheet, [(centre + circle(14) * side * disc).astype(np.int32)], (225, 215, 190), cv2.LINE_AA)
    mottled = sheet * (1 + clouds(rng, SIZE, 90, 90) * rng.uniform(0, 0.2))[..., None]
    return scribble(rng, cv2.convertScaleAbs(mottled), int(rng.integers(0, 80)))
