"""The first glance: where in a whole picture something like a room lies."""

import cv2
import numpy as np

from cakeref.vision.detection import networks
from cakeref.vision.detection.crops import Pyramid, balanced, finder_input, zoom
from cakeref_calibration.lattice import ARMS, Mark
from cakeref_models.heads import Finder, grid

# The picture's longer side, and whether its tint is taken out. The first serves most views, the last a far lab.
GLANCES = ((320, False), (448, False), (448, True), (768, False))
MOST_MARKS = 48


def find_marks(picture: Pyramid, side: int, untinted: bool) -> list[Mark]:
    shrink = max(picture.size) / side
    width, height = (int(np.ceil(length / shrink / 16)) * 16 for length in picture.size)
    small = picture.cut(zoom(shrink), (width, height), shrink)
    if untinted:
        small = balanced(small, small.mean((0, 1)) + 1)
    out = networks.run("finder", finder_input(small)[None])[0]
    heat = networks.chance(out[..., Finder.CENTRE])
    peaks = (heat > 0.3) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    best = np.argsort(-heat[peaks], kind="stable")[:MOST_MARKS]
    middles = grid(heat.shape[1], heat.shape[0], Finder.STRIDE)
    out, middles, heat = (values[peaks][best] for values in (out, middles, heat))
    centres = middles + out[:, Finder.OFFSET] * Finder.STRIDE
    axes = out[:, Finder.AXES].reshape(-1, 2, 2) * np.exp(out[:, Finder.SCALE, None, None]) * Finder.UNIT
    arms = (centres[:, None] + ARMS @ axes + 0.5) * shrink - 0.5
    return [Mark(arms[k], 0.08 / heat[k]) for k in np.flatnonzero(np.linalg.det(axes) > 4)]
