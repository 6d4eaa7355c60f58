"""Names what is wrong with the camera's view."""

from collections.abc import Sequence

import cv2
import numpy as np

from cakeref.vision.detection.cover import IN_VIEW, shares_in_view
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import ROOMS
from cakeref.vision.sight import Advice
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import HEXAGON, Points, View, plane_points

SMALLEST_SCALE = 28  # pixels per tile side; a cherry is then under three
LOWEST_SINE = 0.48  # of the camera's elevation, just under 30°
DARKEST_WALL = 55
WASHED_OUT = 0.85  # the floor's brightness over the walls'; about 0.45 in print
WIDEST_EDGE = 0.11  # tile sides over which the edge between wall and floor is smeared

# Lines that cross from each wall down to the floor.
_ACROSS = np.linspace(-0.25, 0.25, 21)
_CROSSINGS = np.array(
    [
        t * HEXAGON[corner] + _ACROSS[:, None] * (side * 0.5, 0.866)
        for corner, side in ((2, -1), (4, 1))
        for t in (0.4, 0.55, 0.7)
    ]
)


def _edge_profiles(picture: Pyramid, view: View, centres: Points) -> Points:
    """Brightness along the crossings: rooms, lines, steps."""
    points = centres[:, None, None] + _CROSSINGS
    pixels = view.to_pixels(points).astype(np.float32).reshape(-1, len(_ACROSS), 2)
    samples = cv2.remap(
        picture.image, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray((samples @ np.full(3, 1 / 3)).reshape(points.shape[:3]))


def advise_on_space(view: View, rooms: Sequence[Place], right_to_left: bool = False) -> tuple[Advice, ...]:
    """Whether the lab is in the picture and will be after the next turn, and if not, which way to slide it."""
    step = 2 if right_to_left else -2
    ahead = [place for row, x in rooms if (place := (row, x + step)) not in rooms]
    outside, no_space = (
        [place for place, share in zip(places, shares_in_view(view, places), strict=True) if share <= IN_VIEW]
        for places in (rooms, ahead)
    )
    if not (outside or no_space):
        return ()
    x, y = (view.to_pixels(plane_points(outside or no_space)).mean(0) - view.middle) / view.middle
    if abs(x) > abs(y):
        slide = Advice.SLIDE_LEFT if x > 0 else Advice.SLIDE_RIGHT
    else:
        slide = Advice.SLIDE_UP if y > 0 else Advice.SLIDE_DOWN
    return (Advice.OUT_OF_VIEW, slide) if outside or len(rooms) < ROOMS else (slide,)


def advise_on_picture(picture: Pyramid, view: View, rooms: Sequence[Place]) -> tuple[Advice, ...]:
    """What is wrong with the camera's place, focus or light, judged by rooms that nothing covers."""
    centres = plane_points(rooms)
    long, short = np.median(np.linalg.svd(view.jacobian(centres), compute_uv=False), 0)
    profiles = _edge_profiles(picture, view, centres)
    walls, floors = profiles[..., :4].mean(-1), profiles[..., -4:].mean(-1)
    clean = walls - floors > 0.25 * walls + 5
    steepest = (profiles[..., :-2] - profiles[..., 2:]).max(-1) / (_ACROSS[2] - _ACROSS[0])
    widths = (walls - floors)[clean] / np.maximum(steepest[clean], 1)
    wall, floor = np.median([walls, floors], axis=2)
    washed = (floor > WASHED_OUT * wall) & (floor > 0.9 * np.median(walls))
    far = long < SMALLEST_SCALE
    faults = {
        Advice.TOO_FAR: far,
        Advice.TOO_LOW: short / long < LOWEST_SINE,
        Advice.GLARE: washed.sum() >= 2,
        Advice.DARK: np.percentile(walls, 70) < DARKEST_WALL,
        Advice.BLUR: not far and len(widths) > 9 and np.median(widths) > WIDEST_EDGE,
    }
    return tuple(advice for advice, found in faults.items() if found)


def advise_without_lab(picture: Pyramid) -> tuple[Advice, ...]:
    dark = np.percentile(picture.image[::8, ::8], 95) < DARKEST_WALL
    return (Advice.NO_LAB, Advice.DARK) if dark else (Advice.NO_LAB,)
