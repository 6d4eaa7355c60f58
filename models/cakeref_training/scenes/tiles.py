"""The outline of a room tile, and what is printed on it."""

import cv2
import numpy as np

from cakeref_calibration.view import HALF_WIDTH, HEXAGON, ROW_STEP, wall_points
from cakeref_training.scenes.icons import icon_set
from cakeref_training.scenes.random_draws import Array, Rng, clouds, near, pick

SCALE = 84  # pixels of print per tile side
TO_PRINT = np.array([[SCALE, 0, SCALE * 0.92], [0, SCALE, SCALE * 1.05], [0, 0, 1]])
PRINT_SIZE = (round(SCALE * 1.84), round(SCALE * 2.25))
PrintedIcons = tuple[
    str | None, ...
]  # the four icon places from left to right; a large icon is named in its inner place


def panel(side: int, u: float, v: float, size: float = 1) -> Array:
    return wall_points(side, [(u, v), (u + size, v), (u + size, v + size), (u, v + size)])


def _tab(side: int, slack: float) -> Array:
    notch = [(1 + slack, 0), (1 + slack, 1 - slack), (2 - slack, 1 - slack), (2 - slack, 0)]
    return wall_points(-side, notch) + (side * HALF_WIDTH, ROW_STEP)


def _outline(slack: float) -> Array:
    notch = [(1, 0), (1, 1), (2, 1), (2, 0)]
    right, left = ([*wall_points(s, notch), *(HEXAGON[1:3] * (s, 1)), *_tab(s, slack)] for s in (1, -1))
    return np.array([HEXAGON[0], *right, HEXAGON[3], *left[::-1]])


def random_face(rng: Rng) -> PrintedIcons:
    """Random icons. Most are laid out as on the known tiles, with subjects on the left, and the rest in any way."""
    small = ["subject", "card", "cake"]
    usual = rng.random() < 0.7
    walls: list[tuple[str | None, str | None]] = []
    for likely in (["subject"] * 4 + ["cake"], ["card", "cake", "cake"]):
        first = pick(rng, likely if usual else small)
        second = pick(rng, [None, first if rng.random() < 0.85 else pick(rng, small)])
        if rng.random() < (0.3 if walls else 0.04):
            first, second = pick(rng, ["turret", "cube"]), None
        walls.append((None, None) if rng.random() < (0.08 if walls else 0.25) else (first, second))
    return (walls[0][1], walls[0][0], *walls[1])


def _pixels(points: Array) -> Array:
    return np.round((points * SCALE + TO_PRINT[:2, 2]) * 16).astype(np.int32)


class TilePrinter:
    """Prints the tiles of one random copy of the game."""

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.icons = icon_set(rng)
        self.outline = _outline(rng.uniform(0, 0.12))
        self.variety = rng.uniform(0.004, 0.03)
        self.blank = self._blank()

    def _blank(self) -> Array:
        rng = self.rng
        left = near(rng, (200, 192, 190), 0.06, 0.015)
        right = near(rng, left * rng.uniform(0.68, 0.96) * (0.97, 0.98, rng.uniform(1.02, 1.12)), 0, 0.012)
        floor = near(rng, (84, 77, 78), 0.22, 0.03)
        sheet: Array = np.full((*PRINT_SIZE[::-1], 3), floor, np.uint8)
        patches = [
            (panel(-1, 0, -1, 5), left),
            (panel(1, 0, -1, 5), right),
            (panel(-1, 0, -0.3, 1.3), floor + (left - floor) * rng.uniform(0, 0.6)),
            (panel(1, 0, -0.3, 1.3), right * rng.uniform(0.8, 1)),
            (_tab(-1, -0.1), pick(rng, [right, right, left])),
        ]
        for points, colour in patches:
            cv2.fillPoly(sheet, [_pixels(points)], colour.tolist(), cv2.LINE_AA, 4)
        ruled = sheet.copy()
        for side in (-1, 1):
            lines = [wall_points(side, ends) for k in range(4) for ends in ([(k, 0), (k, 4)], [(0, k), (4, k)])]
            cv2.polylines(ruled, [_pixels(line) for line in lines], False, (70, 66, 72), 1, cv2.LINE_AA, 4)
            grid = [
                (np.array([(0, 0), HEXAGON[2]]) + t * HEXAGON[4]) * (side, 1)
                for t in np.linspace(0, 1, pick(rng, [5, 9, 13]))
            ]
            cv2.polylines(
                ruled,
                [_pixels(line) for line in grid],
                False,
                (floor * rng.uniform(0.5, 1.8)).tolist(),
                1,
                cv2.LINE_AA,
                4,
            )
        weight = rng.uniform(0.03, 0.45)
        sheet = cv2.addWeighted(sheet, 1 - weight, ruled, weight, 0)
        if rng.random() < 0.5:  # worn or raised edges
            edge = np.full(3, rng.uniform(40, 230)).tolist()
            cv2.polylines(sheet, [_pixels(self.outline)], True, edge, int(rng.integers(1, 3)), cv2.LINE_AA, 4)
        shading = 1 + clouds(rng, PRINT_SIZE, 4, 5) * rng.uniform(0, 0.06)
        return np.asarray(sheet * shading[..., None], np.float32)

    def print(self, face: PrintedIcons) -> Array:
        tint = np.exp(self.rng.normal(0, self.variety, 3) + self.rng.normal(0, self.variety))
        sheet = cv2.convertScaleAbs(cv2.transform(self.blank, np.diag(tint)))
        for place, reward in enumerate(face):
            if reward is None:
                continue
            side, u = (-1, 1 - place) if place < 2 else (1, place - 2)
            lone_card = reward == "card" and u == 0 and face[place + side] is None
            size = 2 if reward in ("turret", "cube") or (lone_card and self.rng.random() < 0.1) else 1
            corners = panel(side, u, 1, size)[[0, 1, 2] if side > 0 else [1, 0, 3]] * SCALE + TO_PRINT[:2, 2]
            icon = cv2.resize(self.icons[reward], (22 * size, 22 * size), interpolation=cv2.INTER_AREA)
            far = len(icon) - 1
            matrix = cv2.getAffineTransform(
                np.array([(0, 0), (far, 0), (far, far)], np.float32), corners.astype(np.float32)
            )
            cv2.warpAffine(icon, matrix, PRINT_SIZE, sheet, borderMode=cv2.BORDER_TRANSPARENT)
        return sheet
