"""Names what is wrong with the camera's view."""

import cv2
import numpy as np

from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import ROOMS, LabFit
from cakeref.vision.sight import Advice
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import HEXAGON, Points, plane_points

SMALLEST_SCALE = 28  # pixels per tile side; a cherry is then under three
LOWEST_SINE = 0.48  # of the camera's elevation, just under 30°
DARKEST_WALL = 55
WASHED_OUT = 0.85  # the floor's brightness over the walls'; about 0.45 in print
WIDEST_EDGE = 0.11  # tile sides over which the edge between wall and floor is smeared
HAND = 0.12  # the share of a room that a hand must cover to matter

# Lines that cross from each wall down to the floor.
_ACROSS = np.linspace(-0.25, 0.25, 21)
_CROSSINGS = np.array(
    [
        t * HEXAGON[corner] + _ACROSS[:, None] * (side * 0.5, 0.866)
        for corner, side in ((2, -1), (4, 1))
        for t in (0.4, 0.55, 0.7)
    ]
)


def _edge_profiles(picture: Pyramid, survey: LabFit) -> Points:
    """Brightness along the crossings: rooms, lines, steps."""
    points = survey.centres[:, None, None] + _CROSSINGS
    pixels = survey.view.to_pixels(points).astype(np.float32).reshape(-1, len(_ACROSS), 2)
    samples = cv2.remap(
        picture.image, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray((samples @ np.full(3, 1 / 3)).reshape(points.shape[:3]))


def covered_places(survey: LabFit) -> set[Place]:
    """The rooms that a hand is over, and any place under one where a missing room may be."""
    beside = 0.3 if len(survey.rooms) < ROOMS else 1
    return {place for place, look in survey.looks.items() if look.covered > (HAND if place in survey.rooms else beside)}


def may_go_on_outside(survey: LabFit) -> bool:
    """Whether rooms are missing, and a row runs up to the picture's edge."""
    ends = plane_points((row, x + step) for row, x in survey.rooms for step in (-2, 2))
    return len(survey.rooms) < ROOMS and not survey.view.shows(ends).all()


def advise(picture: Pyramid, survey: LabFit, right_to_left: bool = False) -> tuple[Advice, ...]:
    view, rooms = survey.view, survey.rooms

    rows = {row: [x for r, x in rooms if r == row] for row, _ in rooms}
    ahead = [(row, max(xs) + 2 if right_to_left else min(xs) - 2) for row, xs in rows.items()]
    long, short = np.median(np.linalg.svd(view.jacobian(survey.centres), compute_uv=False), 0)
    profiles = _edge_profiles(picture, survey)
    walls, floors = profiles[..., :4].mean(-1), profiles[..., -4:].mean(-1)
    clean = walls - floors > 0.25 * walls + 5
    steepest = (profiles[..., :-2] - profiles[..., 2:]).max(-1) / (_ACROSS[2] - _ACROSS[0])
    widths = (walls - floors)[clean] / np.maximum(steepest[clean], 1)
    wall, floor = np.median([walls, floors], axis=2)
    washed = (floor > WASHED_OUT * wall) & (floor > 0.9 * np.median(walls))
    cut_off = bool(survey.cut_off) or may_go_on_outside(survey)
    far, covered = long < SMALLEST_SCALE, bool(covered_places(survey))
    faults = {
        Advice.COVERED: covered,
        Advice.OUT_OF_VIEW: cut_off,
        Advice.NO_SPACE: not cut_off and not view.shows(plane_points(ahead)[:, None] + 0.8 * HEXAGON).all(),
        Advice.TOO_FAR: far,
        Advice.TOO_LOW: short / long < LOWEST_SINE,
        Advice.GLARE: not covered and washed.sum() >= 2,
        Advice.DARK: np.percentile(walls, 70) < DARKEST_WALL,
        Advice.BLUR: not far and len(widths) > 9 and np.median(widths) > WIDEST_EDGE,
    }
    return tuple(advice for advice, found in faults.items() if found)


def advise_without_lab(picture: Pyramid) -> tuple[Advice, ...]:
    dark = np.percentile(picture.image[::8, ::8], 95) < DARKEST_WALL
    return (Advice.NO_LAB, Advice.DARK) if dark else (Advice.NO_LAB,)
