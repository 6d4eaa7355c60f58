"""What each output of the networks means. Training and reading both go by this."""

import numpy as np

KINDS = ("subject", "cake", "turret", "cube", "glados", "orange_portal", "blue_portal")
STANDING = 5  # the first kinds, which cannot share a spot; portals may lie under them
COLOURS = ("red", "blue", "yellow", "purple")
ICONS = (None, "subject", "card", "cake", "turret", "cube")


class Finder:
    """A map over the whole picture: room centres, and the lattice's directions at each."""

    STRIDE = 8
    CENTRE = 0  # logit
    OFFSET = slice(1, 3)  # to the centre, in strides
    SCALE = 3  # log of pixels per tile side, over UNIT
    AXES = slice(4, 8)  # the print's x and y in pixels, over the scale; never mirrored
    UNIT = 24
    WIDTH = 8


class Tile:
    """One verdict on a place where a tile may lie."""

    PRESENT = 0  # logit
    MIRRORED = 1  # logit
    COVERED = 2  # logit of the share hidden by anything foreign, whether or not a tile lies there
    POSE = slice(3, 9)  # how far the tile's centre, x axis and y axis are off, in tile sides times POSE_GAIN
    SPREAD = 9  # log of the pose's likely error
    FACE = slice(10, 34)  # logits of ICONS, for four places
    POSE_GAIN = 5
    WIDTH = 34


class Wall:
    """The icons on one wall, seen larger than in a tile's patch."""

    WIDTH = 2 * len(ICONS)  # logits of ICONS, for the place by the corner and the one beyond


class Room:
    """A map over a room's crop: where pieces stand."""

    STRIDE = 4
    KIND = slice(0, 7)  # logits
    OFFSET = slice(7, 9)  # to the foot, in strides
    COLOUR = slice(9, 13)  # logits of the boxed colours
    SHADE = slice(13, 16)  # the paint, whatever it is
    SPREAD = 16  # log of the shade's likely error
    WIDTH = 17


def grid(width: int, height: int, stride: int) -> np.ndarray:
    """The pixel at the middle of each cell of an output map."""
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))) * float(stride) + (stride - 1) / 2
