"""Cuts out and normalises each network's input. Training uses these same functions, so a change needs new weights."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref_calibration.view import Coords, Points, Size, View, plane_points, wall_points

ROOM_SIDE = 96  # pixels
ROOM_SCALE = 38  # pixels of a room's crop per tile side
TILE_SIDE = 80  # pixels
TILE_PATCH_RADIUS = 1.2  # tile sides from a tile patch's middle to its edge
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
WALL_SIDE = 32  # pixels
# The four panels of each wall that may bear icons, with a margin. The left wall comes first.
WALL_CORNERS = np.array([wall_points(side, SQUARE * 1.4 + (1, 2)) for side in (-1, 1)])
_BARE_WALL = np.concatenate(
    [wall_points(s, [(u, v) for u in (0.5, 1.5, 2.5, 3.4) for v in (2.4, 3, 3.6)]) for s in (-1, 1)]
)

# Choosing a level of the pyramid.
MIN_SHRINK = 0.92  # a level is used only if one pixel of the cut spans at least so many of its own
SUPERSAMPLE_SHRINK = 1.3  # if it spans more than this, the cut is made at twice the size and halved
MIN_LEVEL_SIDE = 8  # pixels

# Estimating the light from a room's walls.
WHITE_RANKS = slice(12, 21)  # of 24 samples from dark to bright, since pieces are darker than walls and glints brighter
CLIPPED_LEVEL = 245  # a wall that is brighter than this in any channel does not show the light's tint
OWN_LIGHT_WEIGHT, LAB_LIGHT_WEIGHT = 0.6, 0.4  # in the geometric mean of a room's brightness and the whole lab's
BALANCE_STRENGTH = 0.8  # so much of a colour cast is removed from a patch; the rest may be the print's own

# Placing a room's crop.
UP_BIAS = (0, -0.02)  # from straight above pieces lean no way, and this makes the picture's top count as up
CROP_LIFT = 0.38  # tile sides above the floor at which the crop is centred

# Normalising inputs, in grey levels unless stated.
ROOM_WHITE = 185
ROOM_MEAN, ROOM_DEVIATION = 115, 58
PATCH_DEVIATION_OFFSET = 8  # keeps the noise of a blank patch from being amplified
FINDER_OFFSET = 14  # the same for dark parts of the finder's input
FINDER_WINDOW = (49, 49)  # pixels over which the local brightness is taken


class Pyramid:
    """A picture with its halved copies, so that a cut at any scale is free of aliasing."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self.size = (image.shape[1], image.shape[0])
        self._levels = [image]

    def level(self, number: int) -> Image:
        while len(self._levels) <= number:
            last = self._levels[-1]
            even = last[: len(last) // 2 * 2, : last.shape[1] // 2 * 2]
            self._levels.append(np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)))
        return self._levels[number]

    def cut(self, to_picture: NDArray[np.float64], size: Size, shrink: float) -> Image:
        """The part that a 3 x 3 matrix maps to, where one pixel of the cut spans `shrink` of the picture."""
        level = int(min(math.log2(max(shrink, 1) / MIN_SHRINK), max(0, math.log2(min(self.size) / MIN_LEVEL_SIDE))))
        supersampling = 2 if shrink / 2**level > SUPERSAMPLE_SHRINK else 1
        matrix = resize_matrix(0.5**level) @ to_picture @ resize_matrix(1 / supersampling)
        flags, larger = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (size[0] * supersampling, size[1] * supersampling)
        if matrix[2, :2].any():
            part = cv2.warpPerspective(self.level(level), matrix, larger, flags=flags)
        else:
            part = cv2.warpAffine(self.level(level), matrix[:2], larger, flags=flags)
        return np.asarray(cv2.resize(part, size, interpolation=cv2.INTER_AREA) if supersampling > 1 else part)


def resize_matrix(factor: float) -> NDArray[np.float64]:
    """The matrix that moves pixel centres as resizing a picture does."""
    return np.array([[factor, 0, (factor - 1) / 2], [0, factor, (factor - 1) / 2], [0, 0, 1]])


def wall_whites(picture: Pyramid, view: View, cells: Sequence[Coords]) -> NDArray[np.float64]:
    """The light in each room as BGR, estimated from its walls. All rooms get the same tint."""
    pixels = view.to_pixels(plane_points(cells)[:, None] + _BARE_WALL)
    x, y = np.clip(pixels, 0, np.array(picture.size) - 1).astype(int).transpose(2, 0, 1)
    samples = picture.image[y, x].astype(float) + 2
    order = samples.sum(-1).argsort(1)[:, WHITE_RANKS, None]
    walls = np.take_along_axis(samples, order, 1).mean(1)
    light = walls.mean(1, keepdims=True)
    unclipped = walls.max(1) <= max(CLIPPED_LEVEL, np.median(walls.max(1)))
    tint = np.median((walls / light)[unclipped], axis=0)
    return np.asarray(tint * light**OWN_LIGHT_WEIGHT * np.median(light) ** LAB_LIGHT_WEIGHT)


def room_transforms(view: View, cells: Sequence[Coords], up: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each room, the matrix from its crop to the picture: one size for all, with the pieces standing upright."""
    points = plane_points(cells)
    feet = np.c_[points, np.ones(len(points))] @ view.matrix.T
    scales = np.linalg.svd(view.jacobian(points), compute_uv=False)[:, :1]
    leans = (up[:2] - feet[:, :2] / feet[:, 2:] * up[2]) / feet[:, 2:] / scales
    ups = leans + UP_BIAS
    ups *= scales / np.linalg.norm(ups, axis=1, keepdims=True)
    middles = view.to_pixels(points) + ups * CROP_LIFT * np.minimum(1, np.linalg.norm(leans, axis=1, keepdims=True))
    transforms = np.tile(np.eye(3), (len(points), 1, 1))
    transforms[:, :2, 0], transforms[:, :2, 1] = ups[:, ::-1] * (-1, 1) / ROOM_SCALE, -ups / ROOM_SCALE
    transforms[:, :2, 2] = middles - transforms[:, :2, :2].sum(2) * (ROOM_SIDE - 1) / 2
    return transforms


def room_crop(picture: Pyramid, transform: NDArray[np.float64], white: NDArray[np.float64]) -> Image:
    part = picture.cut(transform, (ROOM_SIDE, ROOM_SIDE), float(np.hypot(*transform[0, :2])))
    return np.asarray(cv2.transform(part, np.diag(ROOM_WHITE / white)))


def rectified_patch(picture: Pyramid, corners: Points, side: int) -> Image:
    """Part of the print as if seen from above, from the pixels of its four corners, in the order of `SQUARE`."""
    matrix = cv2.getPerspectiveTransform((SQUARE + 1) * (side / 2) - 0.5, corners.astype(np.float32))
    shrink = math.sqrt(abs(cv2.contourArea(corners.astype(np.float32)))) / side
    return picture.cut(np.asarray(matrix, float), (side, side), shrink)


def white_balanced(patches: Image, white: NDArray[np.float64]) -> Image:
    """The picture or patches with most of the light's colour taken out."""
    rows = cv2.transform(patches.reshape(-1, patches.shape[-2], 3), np.diag((white.min() / white) ** BALANCE_STRENGTH))
    return np.asarray(rows, np.uint8).reshape(patches.shape)


def room_input(crops: Image) -> NDArray[np.float32]:
    rows = crops.reshape(-1, crops.shape[-1] * crops.shape[-2])
    inputs = cv2.addWeighted(rows, 1 / ROOM_DEVIATION, rows, 0, -ROOM_MEAN / ROOM_DEVIATION, dtype=cv2.CV_32F)
    return np.asarray(inputs, np.float32).reshape(crops.shape)


def patch_input(patches: Image) -> NDArray[np.float32]:
    """Each patch at the same contrast, so that a washed-out tile looks like any other."""
    margin, step = patches.shape[1] // 10, round(patches.shape[1] / 20)
    sample = patches[:, margin:-margin:step, margin:-margin:step].reshape(len(patches), -1).astype(np.float32)
    mean, deviation = sample.mean(1)[:, None, None, None], sample.std(1)[:, None, None, None]
    inputs = patches.astype(np.float32)
    inputs -= mean
    inputs *= 1 / (deviation + PATCH_DEVIATION_OFFSET)
    return inputs


def finder_input(image: Image) -> NDArray[np.float32]:
    """A small picture divided by its local brightness."""
    local = cv2.blur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), FINDER_WINDOW).astype(np.float32) + FINDER_OFFSET
    return np.asarray(cv2.divide(image + np.float32(FINDER_OFFSET), cv2.merge([local] * 3), scale=2) - 2, np.float32)
