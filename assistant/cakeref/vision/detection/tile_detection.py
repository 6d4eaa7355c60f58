"""A close look at places of the lattice: is a tile there, exactly where, and what does it print?"""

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
    TILE_REACH,
    TILE_SIDE,
    Floats,
    Pyramid,
    balanced,
    flat_input,
    flat_patch,
)
from cakeref_calibration.lattice import ARMS, Mark, Place
from cakeref_calibration.view import Points, View, plane_points
from cakeref_models.heads import ICONS, Tile

EDGE = 4  # pixels by which a tile's centre may lie outside the picture
GUESSWORK = 0.08  # an error at which the network only repeats where it was told to look
PRINT_SIDE = TILE_SIDE // 2
LOOSE_FIT = 0.015  # tile sides by which tiles lie off the lattice anyway


@dataclass(frozen=True)
class TileDetection:
    present: float
    mirrored: float  # log odds that the view used was mirrored against the print
    covered: float  # the share under a hand
    mark: Mark
    aimed_at: Points  # the pixels at which the view expected the mark
    icons: Floats  # chances of ICONS in each of the four places
    print: Floats  # the place from above, small, with the light's colour taken out

    def flipped(self) -> "TileDetection":
        """The same look, once the view's left and right have been swapped."""
        arms = [0, 2, 1, 3, 4]
        mark = Mark(self.mark.pixels[arms], self.mark.error)
        turned = replace(self, mirrored=-self.mirrored, mark=mark, aimed_at=self.aimed_at[arms])
        return replace(turned, icons=self.icons[::-1], print=self.print[:, ::-1])

    @cached_property
    def rewards(self) -> tuple[Rewards, float]:
        return likeliest_rewards(self.icons)


def likeliest_rewards(icons: Floats) -> tuple[Rewards, float]:
    """The rewards and their chance, summed over every arrangement of icons that gives them."""
    totals, groups = _arrangements()
    a, b, c, d = icons
    sums = np.bincount(groups, np.outer(np.outer(a, b), np.outer(c, d)).ravel())
    return totals[int(sums.argmax())], float(sums.max())


@cache
def _arrangements() -> tuple[list[Rewards], NDArray[np.intp]]:
    faces = [Rewards(**Counter(filter(None, icons))) for icons in itertools.product(ICONS, repeat=4)]
    numbers = {rewards: number for number, rewards in enumerate(dict.fromkeys(faces))}
    return list(numbers), np.array([numbers[face] for face in faces])


def look_at_tiles(picture: Pyramid, view: View, places: Iterable[Place], white: Points) -> dict[Place, TileDetection]:
    """Looks at those of the places that are in the picture. `white` is the colour of the light."""
    wanted = sorted(places)
    points = plane_points(wanted)
    corners = points[:, None] + SQUARE * TILE_REACH
    depths = corners @ view.matrix[2, :2] + view.matrix[2, 2]
    shown = np.flatnonzero((depths.min(1) > 0.15 * np.abs(depths).max(1)) & view.shows(points, EDGE))
    if not len(shown):
        return {}
    patches = np.array([flat_patch(picture, at, TILE_SIDE) for at in view.to_pixels(corners[shown])])
    out = networks.run("tile", flat_input(balanced(patches, white)))
    poses = out[:, Tile.POSE].reshape(-1, 3, 2) / Tile.POSE_GAIN
    arms = view.to_pixels(points[shown, None] + poses[:, :1] + ARMS @ (np.eye(2) + poses[:, 1:]))
    present, covered = networks.chance(out[:, [Tile.PRESENT, Tile.COVERED]]).T
    errors = 1.5 * np.exp(out[:, Tile.SPREAD] - 2) / Tile.POSE_GAIN
    errors = np.hypot(errors * (1 + (errors / GUESSWORK) ** 2), LOOSE_FIT) / np.maximum(present, 0.1)
    icons, aims = (
        networks.chances(out[:, Tile.FACE].reshape(len(out), 4, -1)),
        view.to_pixels(points[shown, None] + ARMS),
    )
    return {
        wanted[index]: TileDetection(
            float(present[k]),
            float(out[k, Tile.MIRRORED]),
            float(covered[k]),
            Mark(arms[k], errors[k]),
            aims[k],
            icons[k],
            cv2.resize(patches[k], (PRINT_SIDE, PRINT_SIDE)) * (white.mean() / white).astype(np.float32),
        )
        for k, index in enumerate(shown)
    }
