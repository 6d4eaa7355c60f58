"""Tells from the tiles' own icons whether a picture's colours can be believed. A cake is printed on orange."""

from collections.abc import Sequence
from enum import Enum

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.reading import Cause
from cakeref.vision.detection import networks
from cakeref.vision.detection.colourfulness import has_one_tint
from cakeref.vision.detection.crops import (
    WALL_CORNERS,
    WALL_SIDE,
    Pyramid,
    patch_input,
    rectified_patch,
    wall_whites,
    white_balanced,
)
from cakeref_calibration.view import Coords, View, plane_points, wall_points
from cakeref_models.outputs import ICONS

# Warmth is the log of red over blue, less that of the wall, so the lamp's colour drops out. A cake's is about 0.5.
ORANGE_WARMTH = 0.15
FLAT_WARMTH = 0.1  # either way; without colour, hardly any icon goes beyond this
MAX_WARMTH = 0.6  # more is probably a piece's, and counts no more
MIN_ORANGE_ICONS, COUNT_LEAD = 4, 2  # so many orange icons, and so many times more than blue ones, need no closer look
WARMEST_CAKES = 4
MIN_STRENGTH, STRENGTH_LEAD = 0.13, 1.5  # of the cakes in one order of red and blue, and over those in the other
MIN_FLAT_ICONS = 5  # subjects and cakes that must be recognised before the lack of their colour counts
MAX_STRAY_ICONS = 1  # that may have colour in a picture without it
RECOGNISED = 0.5  # the chance of an icon
MIN_PAPER_LIGHT = 0.6  # as a share of the wall's; anything darker is ink or a piece
MIN_PAPER_SAMPLES = 5
LIGHT_STEP = 12  # grey levels; samples within one step share a tint in a sepia picture
DARK_OFFSET = 6  # grey levels added before the log is taken, to calm noise in the dark

_PANEL = np.array([(u, v) for u in np.linspace(0.15, 0.85, 5) for v in np.linspace(0.15, 0.85, 5)])
_ICON_PANELS, _BARE_PANELS = [(0, 1), (1, 1)], [(2, 1), (2, 2), (0, 3), (1, 3), (2, 3), (3, 2)]
_SAMPLES = np.array([[wall_points(side, _PANEL + at) for at in _ICON_PANELS + _BARE_PANELS] for side in (-1, 1)])
_CAKE, _SUBJECT = ICONS.index("cake"), ICONS.index("subject")


class PrintColours(Enum):
    """Each value is the trouble that such colours cause."""

    TRUE = None
    MISSING = Cause.NO_COLOUR  # grey, sepia or any other single tint
    EXCHANGED = Cause.WRONG_COLOURS  # red for blue


def _icon_warmth(picture: Pyramid, view: View, rooms: Sequence[Coords]) -> NDArray[np.float64]:
    """For each wall, the warmth of the paper at its two places for an icon. It is 0 where a piece hides the paper."""
    pixels = view.to_pixels(plane_points(rooms)[:, None, None, None] + _SAMPLES).astype(np.float32)
    samples = cv2.remap(picture.image, pixels.reshape(2 * len(rooms), -1, 2), None, cv2.INTER_LINEAR).astype(float)
    light = samples @ np.full(3, 1 / 3)
    warmth = np.log((samples[..., 2] + DARK_OFFSET) / (samples[..., 0] + DARK_OFFSET))
    icons = len(_ICON_PANELS) * len(_PANEL)
    by_wall = warmth - np.median(warmth[:, icons:], axis=1, keepdims=True)
    # A tint can vary with brightness, as where sepia is clipped. An icon counts only as far as both measures agree.
    steps = (light // LIGHT_STEP).astype(int)
    by_light = warmth - (np.bincount(steps.ravel(), warmth.ravel()) / np.maximum(np.bincount(steps.ravel()), 1))[steps]
    shape = (-1, len(_ICON_PANELS), len(_PANEL))
    paper = (light[:, :icons] > MIN_PAPER_LIGHT * np.median(light[:, icons:], axis=1, keepdims=True)).reshape(shape)
    counts = paper.sum(2)
    one, other = (
        (each[:, :icons].reshape(shape) * paper).sum(2) / np.maximum(counts, 1) for each in (by_wall, by_light)
    )
    return np.where(counts >= MIN_PAPER_SAMPLES, np.median([one, other, np.zeros_like(one)], axis=0), 0)


def _strength(warmths: NDArray[np.float64]) -> float:
    """The mean warmth of the few warmest cakes, with 0 for each that is lacking."""
    return float(np.sort(warmths.clip(0, MAX_WARMTH))[-WARMEST_CAKES:].sum() / WARMEST_CAKES)


def judge_colours(picture: Pyramid, view: View, rooms: Sequence[Coords]) -> PrintColours | None:
    """None if too few icons can be seen to tell."""
    centres = plane_points(rooms)
    rooms = [room for room, shown in zip(rooms, view.shows(centres), strict=True) if shown]
    if not rooms:
        return None
    warmth = _icon_warmth(picture, view, rooms)
    if (warmth > ORANGE_WARMTH).sum() >= max(MIN_ORANGE_ICONS, COUNT_LEAD * (warmth < -ORANGE_WARMTH).sum() + 1):
        return PrintColours.TRUE
    # Pieces and sleeves have colours too, so the wall network must say which of these are icons.
    corners = view.to_pixels(plane_points(rooms)[:, None, None] + WALL_CORNERS).reshape(-1, 4, 2)
    patches = np.array([rectified_patch(picture, at, WALL_SIDE) for at in corners])
    inputs = patch_input(white_balanced(patches, wall_whites(picture, view, rooms)[0]))
    out = networks.run("wall", np.concatenate([inputs, inputs[..., ::-1]]))
    given, exchanged = networks.softmax(out.reshape(2, *warmth.shape, len(ICONS))) > RECOGNISED
    if (abs(warmth) > FLAT_WARMTH).sum() <= MAX_STRAY_ICONS:
        # Glare also bleaches the icons, but leaves the pieces their colours.
        recognised = given[..., [_CAKE, _SUBJECT]].sum() >= MIN_FLAT_ICONS
        return PrintColours.MISSING if recognised and has_one_tint(picture, view, rooms) else None
    # The subject's pale blue can pass for an exchanged cake, but it is never as strong.
    orange, blue = _strength(warmth[given[..., _CAKE]]), _strength(-warmth[exchanged[..., _CAKE]])
    if blue > max(MIN_STRENGTH, STRENGTH_LEAD * orange):
        return PrintColours.EXCHANGED
    return PrintColours.TRUE if orange > max(MIN_STRENGTH, STRENGTH_LEAD * blue) else None
