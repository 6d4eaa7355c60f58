"""Works out what is wrong with the camera's view."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.rules.parts import ROOMS_IN_LAB
from cakeref.vision.cells import ROW_NEIGHBOUR_STEPS
from cakeref.vision.detection.cover_detection import MIN_IN_VIEW, shares_in_view
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.observation import Advice
from cakeref_calibration.view import HEXAGON, Coords, Points, View, plane_points

MIN_TILE_SIDE = 28  # pixels; below this a cake's cherry is under three pixels wide
MIN_ELEVATION_SINE = 0.48  # the camera is then just under 30° above the table
MIN_BRIGHTNESS = 55  # grey levels
WALL_PERCENTILE = 70  # of the walls' brightness, which is compared with MIN_BRIGHTNESS
PICTURE_PERCENTILE = 95  # of the whole picture's, which is compared instead if there is no lab
GLARE_OVER_OWN_WALL = 0.85  # a floor's brightness over its wall's, which is about 0.45 without glare
GLARE_OVER_ALL_WALLS = 0.9  # the same over the median of all walls, so that a shaded wall is not taken for glare
MIN_GLARE_ROOMS = 2
MAX_EDGE_WIDTH = 0.11  # tile sides over which the edge between wall and floor may be smeared
MIN_EDGE_CONTRAST, EDGE_NOISE = 0.25, 5  # an edge is measured if it drops by this share, plus so many grey levels
MIN_EDGES = 10  # that must be measured to judge the focus

# Lines that cross from each wall down to the floor.
_ACROSS = np.linspace(-0.25, 0.25, 21)
_CROSSINGS = np.array(
    [
        t * HEXAGON[corner] + _ACROSS[:, None] * (side * 0.5, 0.866)
        for corner, side in ((2, -1), (4, 1))
        for t in (0.4, 0.55, 0.7)
    ]
)
_END_SAMPLES = 4  # at each end of a line, which give the wall's and the floor's brightness


def _edge_profiles(picture: Pyramid, view: View, centres: Points) -> NDArray[np.float64]:
    """The brightness along the crossings, indexed by room, line and sample."""
    points = centres[:, None, None] + _CROSSINGS
    pixels = view.to_pixels(points).astype(np.float32).reshape(-1, len(_ACROSS), 2)
    samples = cv2.remap(
        picture.image, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray((samples @ np.full(3, 1 / 3)).reshape(points.shape[:3]))


def advise_on_space(view: View, rooms: Sequence[Coords], right_to_left: bool = False) -> tuple[Advice, ...]:
    """Whether the lab is in the picture and will be after the next turn, and if not, which way to slide it."""
    left, right = ROW_NEIGHBOUR_STEPS
    ahead = [cell for row, x in rooms if (cell := (row, x + (right if right_to_left else left))) not in rooms]
    outside, no_space = (
        [cell for cell, share in zip(cells, shares_in_view(view, cells), strict=True) if share <= MIN_IN_VIEW]
        for cells in (rooms, ahead)
    )
    if not (outside or no_space):
        return ()
    x, y = (view.to_pixels(plane_points(outside or no_space)).mean(0) - view.middle) / view.middle
    if abs(x) > abs(y):
        slide = Advice.SLIDE_LEFT if x > 0 else Advice.SLIDE_RIGHT
    else:
        slide = Advice.SLIDE_UP if y > 0 else Advice.SLIDE_DOWN
    return (Advice.OUT_OF_VIEW, slide) if outside or len(rooms) < ROOMS_IN_LAB else (slide,)


def advise_on_picture(picture: Pyramid, view: View, rooms: Sequence[Coords]) -> tuple[Advice, ...]:
    """What is wrong with the camera's position, focus or light, judged by rooms that nothing covers."""
    centres = plane_points(rooms)
    long, short = np.median(np.linalg.svd(view.jacobian(centres), compute_uv=False), 0)
    profiles = _edge_profiles(picture, view, centres)
    walls, floors = profiles[..., :_END_SAMPLES].mean(-1), profiles[..., -_END_SAMPLES:].mean(-1)
    measurable = walls - floors > MIN_EDGE_CONTRAST * walls + EDGE_NOISE
    steepest = (profiles[..., :-2] - profiles[..., 2:]).max(-1) / (_ACROSS[2] - _ACROSS[0])
    edge_widths = (walls - floors)[measurable] / np.maximum(steepest[measurable], 1)
    wall, floor = np.median([walls, floors], axis=2)
    washed_out = (floor > GLARE_OVER_OWN_WALL * wall) & (floor > GLARE_OVER_ALL_WALLS * np.median(walls))
    far = long < MIN_TILE_SIDE
    faults = {
        Advice.TOO_FAR: far,
        Advice.TOO_LOW: short / long < MIN_ELEVATION_SINE,
        Advice.GLARE: washed_out.sum() >= MIN_GLARE_ROOMS,
        Advice.DARK: np.percentile(walls, WALL_PERCENTILE) < MIN_BRIGHTNESS,
        Advice.BLUR: not far and len(edge_widths) >= MIN_EDGES and np.median(edge_widths) > MAX_EDGE_WIDTH,
    }
    return tuple(advice for advice, found in faults.items() if found)


def advise_without_lab(picture: Pyramid) -> tuple[Advice, ...]:
    dark = np.percentile(picture.image[::8, ::8], PICTURE_PERCENTILE) < MIN_BRIGHTNESS
    return (Advice.NO_LAB, Advice.DARK) if dark else (Advice.NO_LAB,)
