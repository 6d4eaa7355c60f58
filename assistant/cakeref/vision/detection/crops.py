"""Cuts out what each network looks at. Training cuts with these same functions."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref_calibration.view import Points, View, plane_points, wall

Floats = NDArray[np.float32]

ROOM_SIDE = 96
ROOM_SCALE = 38  # pixels of a room's crop per tile side
TILE_SIDE = 80
TILE_REACH = 1.2  # tile sides from a tile patch's middle to its edge
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
BALANCE = 0.8  # of a colour cast is taken out of a patch; the rest may be the print's own
WALL_SIDE = 32
# The four panels of each wall that may bear icons, with a margin. The left wall comes first.
WALL_CORNERS = np.array([wall(side, SQUARE * 1.4 + (1, 2)) for side in (-1, 1)])
_BARE_WALL = np.concatenate([wall(s, [(u, v) for u in (0.5, 1.5, 2.5, 3.4) for v in (2.4, 3, 3.6)]) for s in (-1, 1)])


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

    def cut(self, to_picture: Points, size: tuple[int, int], shrink: float) -> Image:
        """The part that a 3 x 3 matrix maps to, where one pixel of the cut spans `shrink` of the picture."""
        level = int(min(math.log2(max(shrink, 1) / 0.92), max(0, math.log2(min(self.size)) - 3)))
        fine = 2 if shrink / 2**level > 1.3 else 1
        matrix = zoom(0.5**level) @ to_picture @ zoom(1 / fine)
        flags, larger = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (size[0] * fine, size[1] * fine)
        if matrix[2, :2].any():
            part = cv2.warpPerspective(self.level(level), matrix, larger, flags=flags)
        else:
            part = cv2.warpAffine(self.level(level), matrix[:2], larger, flags=flags)
        return np.asarray(cv2.resize(part, size, interpolation=cv2.INTER_AREA) if fine > 1 else part)


def zoom(factor: float) -> Points:
    """Where pixel centres go when a picture is resized."""
    return np.array([[factor, 0, (factor - 1) / 2], [0, factor, (factor - 1) / 2], [0, 0, 1]])


def wall_whites(picture: Pyramid, view: View, cells: Sequence[tuple[int, int]]) -> Points:
    """The BGR of each room's walls, which stands for the light there. The tint is the whole lab's."""
    pixels = view.to_pixels(plane_points(cells)[:, None] + _BARE_WALL)
    x, y = np.clip(pixels, 0, np.array(picture.size) - 1).astype(int).transpose(2, 0, 1)
    samples = picture.image[y, x].astype(float) + 2
    # The brighter half, short of the very brightest: pieces are darker than walls, and glints brighter.
    order = samples.sum(-1).argsort(1)[:, 12:21, None]
    walls = np.take_along_axis(samples, order, 1).mean(1)
    light = walls.mean(1, keepdims=True)
    unclipped = walls.max(1) <= max(245, np.median(walls.max(1)))
    return np.asarray(np.median((walls / light)[unclipped], axis=0) * light**0.6 * np.median(light) ** 0.4)


def room_frames(view: View, cells: Sequence[tuple[int, int]], zenith: Points) -> Points:
    """For each room, the matrix from its crop to the picture: one size for all, with the pieces standing upright."""
    points = plane_points(cells)
    feet = np.c_[points, np.ones(len(points))] @ view.matrix.T
    scales = np.linalg.svd(view.jacobian(points), compute_uv=False)[:, :1]
    leans = (zenith[:2] - feet[:, :2] / feet[:, 2:] * zenith[2]) / feet[:, 2:] / scales
    ups = leans + (0, -0.02)  # from straight above, any direction will do
    ups *= scales / np.linalg.norm(ups, axis=1, keepdims=True)
    middles = view.to_pixels(points) + ups * 0.38 * np.minimum(1, np.linalg.norm(leans, axis=1, keepdims=True))
    frames = np.tile(np.eye(3), (len(points), 1, 1))
    frames[:, :2, 0], frames[:, :2, 1] = ups[:, ::-1] * (-1, 1) / ROOM_SCALE, -ups / ROOM_SCALE
    frames[:, :2, 2] = middles - frames[:, :2, :2].sum(2) * (ROOM_SIDE - 1) / 2
    return frames


def room_crop(picture: Pyramid, frame: Points, white: Points) -> Image:
    part = picture.cut(frame, (ROOM_SIDE, ROOM_SIDE), float(np.hypot(*frame[0, :2])))
    return np.asarray(cv2.transform(part, np.diag(185 / white)))


def flat_patch(picture: Pyramid, corners: Points, side: int) -> Image:
    """Part of the print as if seen from above, from the pixels of its four corners, in the order of `SQUARE`."""
    matrix = cv2.getPerspectiveTransform((SQUARE + 1) * (side / 2) - 0.5, corners.astype(np.float32))
    shrink = math.sqrt(abs(cv2.contourArea(corners.astype(np.float32)))) / side
    return picture.cut(np.asarray(matrix, float), (side, side), shrink)


def balanced(patches: Image, white: Points) -> Image:
    """The picture or patches with most of the light's colour taken out."""
    rows = cv2.transform(patches.reshape(-1, patches.shape[-2], 3), np.diag((white.min() / white) ** BALANCE))
    return np.asarray(rows, np.uint8).reshape(patches.shape)


def room_input(crops: Image) -> Floats:
    rows = crops.reshape(-1, crops.shape[-1] * crops.shape[-2])
    return np.asarray(cv2.addWeighted(rows, 1 / 58, rows, 0, -115 / 58, dtype=cv2.CV_32F), "f").reshape(crops.shape)


def flat_input(patches: Image) -> Floats:
    """Each patch at the same contrast, so that a washed-out tile looks like any other."""
    margin, step = patches.shape[1] // 10, round(patches.shape[1] / 20)
    sample = patches[:, margin:-margin:step, margin:-margin:step].reshape(len(patches), -1).astype(np.float32)
    mean, spread = sample.mean(1)[:, None, None, None], sample.std(1)[:, None, None, None]
    inputs = patches.astype(np.float32)
    inputs -= mean
    inputs *= 1 / (spread + 8)
    return inputs


def finder_input(image: Image) -> Floats:
    """A small picture divided by its local brightness."""
    local = cv2.blur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (49, 49)).astype(np.float32) + 14
    return np.asarray(cv2.divide(image + np.float32(14), cv2.merge([local] * 3), scale=2) - 2, np.float32)
