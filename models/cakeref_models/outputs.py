"""What each output of the networks means. Training and reading both use these definitions."""

import numpy as np

KINDS = ("subject", "cake", "turret", "cube", "glados", "orange_portal", "blue_portal")
STANDING_KINDS = 5  # so many of the first KINDS stand up and cannot overlap; the portals may lie under them
COLOURS = ("red", "blue", "yellow", "purple")
SHAPES = (  # of the subjects and cakes that the custom network was trained on
    *("boxed_subject", "miniature", "flat_figure", "pawn", "meeple", "peg", "creature"),
    *("boxed_cake", "wedge", "block", "disc", "dome"),
)
ICONS = (None, "subject", "card", "cake", "turret", "cube")
ICONS_PER_FACE = 4  # positions for an icon: two on each wall
LOG_ERROR_OFFSET = 2  # a network outputs the log of an expected error plus this


class FinderOutput:
    """The finder network's map of the whole picture: room centres, and the lattice's directions at each."""

    STRIDE = 8
    CENTRE = 0  # logit
    OFFSET = slice(1, 3)  # to the centre, in strides
    SCALE = 3  # log of pixels per tile side, over UNIT
    AXES = slice(4, 8)  # the print's x and y in pixels, over the scale; never mirrored
    UNIT = 24
    WIDTH = 8


class TileOutput:
    """The tile network's output for one cell of the lattice."""

    PRESENT = 0  # logit
    MIRRORED = 1  # logit
    COVERED = 2  # logit of the share hidden by anything foreign, whether or not a tile lies there
    POSE = slice(3, 9)  # how far the tile's centre, x axis and y axis are off, in tile sides times POSE_GAIN
    LOG_ERROR = 9  # log of the pose's expected error
    FACE = slice(10, 34)  # logits of ICONS, for each position on the face
    POSE_GAIN = 5
    WIDTH = 34


class WallOutput:
    """The wall network's output: the icons on one wall, which it sees larger than the tile network does."""

    WIDTH = 2 * len(ICONS)  # logits of ICONS, for the position by the corner and then the outer one


class RoomOutput:
    """The room network's map of one room's crop: where pieces stand, and what they are."""

    STRIDE = 4
    KIND = slice(0, 7)  # logits of KINDS
    OFFSET = slice(7, 9)  # to the foot, in strides
    COLOUR = slice(9, 13)  # logits of COLOURS, as the game is sold
    SHADE = slice(13, 16)  # the paint in CIELAB / 100, which also serves repainted pieces
    LOG_ERROR = 16  # log of the shade's expected error
    WIDTH = 17


class CustomOutput:
    """The custom network's map. It begins like RoomOutput, for pieces of any shape. Teaching uses the rest."""

    SHAPE = slice(17, 29)  # logits of SHAPES, which are trained so that the features tell shapes apart
    FEATURES = slice(29, 157)  # the input and the output of the last hidden layer
    WIDTH = 157


def grid(width: int, height: int, stride: int) -> np.ndarray:
    """The pixel at the middle of each cell of an output map."""
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))) * float(stride) + (stride - 1) / 2
