"""The first glance: where in a whole picture something like a room lies."""

import cv2
import numpy as np

from assistant.vision import networks
from assistant.vision.crops import Picture, finder_input, zoom
from calibration.lattice import ARMS, Mark
from models.heads import Finder, grid

SIDES = (448, 288, 768)  # the picture's longer side: for the usual view, a close-up, and a far lab
MOST_MARKS = 48


def find_marks(picture: Picture, side: int) -> list[Mark]:
    shrink = max(picture.size) / side
    width, height = (int(np.ceil(length / shrink / 16)) * 16 for length in picture.size)
    out = networks.run("finder", finder_input(picture.cut(zoom(shrink), (width, height), shrink))[None])[0]
    heat = networks.chance(out[..., Finder.CENTRE])
    peaks = np.argwhere((heat > 0.3) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    middles, marks = grid(heat.shape[1], heat.shape[0], Finder.STRIDE), []
    for y, x in sorted(peaks.tolist(), key=lambda peak: -heat[peak[0], peak[1]])[:MOST_MARKS]:
        centre = middles[y, x] + out[y, x, Finder.OFFSET] * Finder.STRIDE
        axes = out[y, x, Finder.AXES].reshape(2, 2) * np.exp(out[y, x, Finder.SCALE]) * Finder.UNIT
        if np.linalg.det(axes) > 4:
            marks.append(Mark((centre + ARMS @ axes + 0.5) * shrink - 0.5, 0.08 / heat[y, x]))
    return marks
