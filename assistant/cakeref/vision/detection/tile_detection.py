"""Examines cells of the lattice with the tile network: is a tile there, exactly where, and with which icons?"""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.rules.parts import Rewards
from cakeref.vision.detection import networks
from cakeref.vision.detection.crops import (
    SQUARE,
    TILE_PATCH_RADIUS,
    TILE_SIDE,
    Pyramid,
    patch_input,
    rectified_patch,
    white_balanced,
)
from cakeref_calibration.lattice import POSE_POINTS, TilePose
from cakeref_calibration.view import Coords, Points, View, plane_points
from cakeref_models.outputs import ICONS, ICONS_PER_FACE, LOG_ERROR_OFFSET, TileOutput

CLEARLY_PRESENT = 0.9  # the chance of a tile
PICTURE_MARGIN = 4  # pixels by which a tile's centre may lie outside the picture
MIN_DEPTH_RATIO = 0.15  # of a patch's nearest corner to its farthest; with less it is almost beside the camera
THUMBNAIL_SIDE = TILE_SIDE // 2

# The expected error of a tile's pose, in tile sides.
POSE_ERROR_FACTOR = 1.5  # the network's own estimate is multiplied by this
UNINFORMATIVE_ERROR = 0.08  # from about this on, the network only repeats where it was told to look
PLACEMENT_ERROR = 0.015  # real tiles lie off the lattice by so much anyway
MIN_PRESENT = 0.1  # the error is divided by the chance of a tile, but by no less than this


@dataclass(frozen=True)
class TileDetection:
    """What the tile network found in one cell, which may be empty."""

    present: float  # the chance of a tile
    mirrored: float  # log odds that the view is a mirror image of the print
    covered: float  # the share under a hand or another thing
    pose: TilePose
    aimed_at: Points  # the pixels at which the view expected the pose
    icons: NDArray[np.float32]  # the chances of ICONS, for each position on the face
    thumbnail: NDArray[np.float32]  # the cell from above, small and white-balanced

    def flipped(self) -> "TileDetection":
        """The same detection, once the view's left and right have been swapped."""
        order = [0, 2, 1, 3, 4]  # swaps the pose's right and left points
        return replace(
            self,
            mirrored=-self.mirrored,
            pose=TilePose(self.pose.pixels[order], self.pose.error),
            aimed_at=self.aimed_at[order],
            icons=self.icons[::-1],
            thumbnail=self.thumbnail[:, ::-1],
        )

    @cached_property
    def rewards(self) -> tuple[Rewards, float]:
        return likeliest_rewards(self.icons)


def likeliest_rewards(icons: NDArray[np.float32]) -> tuple[Rewards, float]:
    """The rewards and their chance, summed over every arrangement of icons that gives them."""
    rewards, indices = _arrangements()
    a, b, c, d = icons
    sums = np.bincount(indices, np.outer(np.outer(a, b), np.outer(c, d)).ravel())
    return rewards[int(sums.argmax())], float(sums.max())


@cache
def _arrangements() -> tuple[list[Rewards], NDArray[np.intp]]:
    """All possible rewards, and for each arrangement of icons the index of the rewards that it gives."""
    faces = [Rewards(**Counter(filter(None, icons))) for icons in itertools.product(ICONS, repeat=ICONS_PER_FACE)]
    indices = {rewards: index for index, rewards in enumerate(dict.fromkeys(faces))}
    return list(indices), np.array([indices[face] for face in faces])


def detect_tiles(
    picture: Pyramid, view: View, cells: Iterable[Coords], white: NDArray[np.float64]
) -> dict[Coords, TileDetection]:
    """Examines those of the cells that are in the picture. `white` is the colour of the light."""
    wanted = sorted(cells)
    centres = plane_points(wanted)
    corners = centres[:, None] + SQUARE * TILE_PATCH_RADIUS
    depths = corners @ view.matrix[2, :2] + view.matrix[2, 2]
    in_front = depths.min(1) > MIN_DEPTH_RATIO * np.abs(depths).max(1)
    shown = np.flatnonzero(in_front & view.shows(centres, PICTURE_MARGIN))
    if not len(shown):
        return {}
    patches = np.array([rectified_patch(picture, at, TILE_SIDE) for at in view.to_pixels(corners[shown])])
    out = networks.run("tile", patch_input(white_balanced(patches, white)))
    offsets = out[:, TileOutput.POSE].reshape(-1, 3, 2) / TileOutput.POSE_GAIN
    found_at = view.to_pixels(centres[shown, None] + offsets[:, :1] + POSE_POINTS @ (np.eye(2) + offsets[:, 1:]))
    aimed_at = view.to_pixels(centres[shown, None] + POSE_POINTS)
    present, covered = networks.sigmoid(out[:, [TileOutput.PRESENT, TileOutput.COVERED]]).T
    errors = POSE_ERROR_FACTOR * np.exp(out[:, TileOutput.LOG_ERROR] - LOG_ERROR_OFFSET) / TileOutput.POSE_GAIN
    errors = errors * (1 + (errors / UNINFORMATIVE_ERROR) ** 2)
    errors = np.hypot(errors, PLACEMENT_ERROR) / np.maximum(present, MIN_PRESENT)
    icons = networks.softmax(out[:, TileOutput.FACE].reshape(len(out), ICONS_PER_FACE, -1))
    return {
        wanted[index]: TileDetection(
            float(present[k]),
            float(out[k, TileOutput.MIRRORED]),
            float(covered[k]),
            TilePose(found_at[k], errors[k]),
            aimed_at[k],
            icons[k],
            cv2.resize(patches[k], (THUMBNAIL_SIDE, THUMBNAIL_SIDE)) * (white.mean() / white).astype(np.float32),
        )
        for k, index in enumerate(shown)
    }
