"""Searches a whole picture with the finder network, for the rough positions of tiles."""

from weakref import WeakKeyDictionary

import cv2
import numpy as np

from cakeref.vision.detection import networks
from cakeref.vision.detection.crops import Pyramid, finder_input, resize_matrix, white_balanced
from cakeref_calibration.lattice import POSE_POINTS, TilePose
from cakeref_models.outputs import FinderOutput, grid

# The picture's longer side in pixels, and whether its tint is removed. The first suits most views, the last a far lab.
FINDER_PASSES = ((320, False), (448, False), (448, True), (768, False))
SIZE_MULTIPLE = 16  # the network's input must be a multiple of this in width and height
MIN_PEAK_CHANCE = 0.3
MAX_PEAKS = 48
MIN_AXES_AREA = 4  # square pixels of the network's input, spanned by a tile's two axes
POSE_ERROR = 0.08  # tile sides, for a peak with a chance of 1

_found = WeakKeyDictionary[Pyramid, dict[tuple[int, bool], list[TilePose]]]()


def find_tile_poses(picture: Pyramid, side: int, remove_tint: bool) -> list[TilePose]:
    """Each pass is run once for a picture, since the search for a second lab needs it again."""
    passes = _found.setdefault(picture, {})
    if (side, remove_tint) not in passes:
        passes[side, remove_tint] = _run_pass(picture, side, remove_tint)
    return passes[side, remove_tint]


def _run_pass(picture: Pyramid, side: int, remove_tint: bool) -> list[TilePose]:
    shrink = max(picture.size) / side
    width, height = (int(np.ceil(length / shrink / SIZE_MULTIPLE)) * SIZE_MULTIPLE for length in picture.size)
    small = picture.cut(resize_matrix(shrink), (width, height), shrink)
    if remove_tint:
        small = white_balanced(small, small.mean((0, 1)) + 1)
    out = networks.run("finder", finder_input(small)[None])[0]
    chances = networks.sigmoid(out[..., FinderOutput.CENTRE])
    peaks = (chances > MIN_PEAK_CHANCE) & (chances >= cv2.dilate(chances, np.ones((3, 3), np.uint8)))
    best = np.argsort(-chances[peaks], kind="stable")[:MAX_PEAKS]
    middles = grid(chances.shape[1], chances.shape[0], FinderOutput.STRIDE)
    out, middles, chances = (values[peaks][best] for values in (out, middles, chances))
    centres = middles + out[:, FinderOutput.OFFSET] * FinderOutput.STRIDE
    axes = (
        out[:, FinderOutput.AXES].reshape(-1, 2, 2) * np.exp(out[:, FinderOutput.SCALE, None, None]) * FinderOutput.UNIT
    )
    pixels = (centres[:, None] + POSE_POINTS @ axes + 0.5) * shrink - 0.5
    return [TilePose(pixels[k], POSE_ERROR / chances[k]) for k in np.flatnonzero(np.linalg.det(axes) > MIN_AXES_AREA)]
