"""A close look at places of the lattice: is a tile there, exactly where, and what does it print?"""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from assistant.rules.parts import Rewards
from assistant.vision import networks
from assistant.vision.crops import SQUARE, TILE_REACH, Floats, Picture, tile_input, tile_patch
from calibration.lattice import ARMS, Mark, Place
from calibration.view import Points, View, plane_point
from models.heads import ICONS, Tile

LOOSE_FIT = 0.015  # tile sides by which tiles lie off the lattice anyway


@dataclass(frozen=True, slots=True)
class TileLook:
    present: float
    mirrored: float  # log odds that the view used was mirrored against the print
    covered: float  # the share under a hand
    mark: Mark
    aimed_at: Points  # the pixel that was taken for the centre
    icons: Floats  # chances of ICONS in each of the four places

    def rewards(self) -> tuple[Rewards, float]:
        """The likeliest rewards and their chance, summed over every arrangement of icons that gives them."""
        totals, groups = _arrangements()
        a, b, c, d = self.icons
        sums = np.bincount(groups, np.einsum("a,b,c,d->abcd", a, b, c, d).ravel())
        return totals[int(sums.argmax())], float(sums.max())


@cache
def _arrangements() -> tuple[list[Rewards], NDArray[np.intp]]:
    faces = [Rewards(**Counter(filter(None, icons))) for icons in itertools.product(ICONS, repeat=4)]
    numbers = {rewards: number for number, rewards in enumerate(dict.fromkeys(faces))}
    return list(numbers), np.array([numbers[face] for face in faces])


def look_at_tiles(picture: Picture, view: View, places: Iterable[Place]) -> dict[Place, TileLook]:
    """Looks at those of the places that are in the picture."""
    shown, cuts = [], []
    for place in sorted(places):
        corners = plane_point(place) + SQUARE * TILE_REACH
        depths = np.c_[corners, np.ones(4)] @ view.matrix[2]
        if depths.min() > 0.15 * depths.max() > 0 and picture.holds(np.array(view.centre(place)), -4):
            shown.append(place)
            cuts.append(tile_patch(picture, view.to_pixels(corners)))
    if not shown:
        return {}
    looks = {}
    for place, out in zip(shown, networks.run("tile", tile_input(np.array(cuts))), strict=True):
        pose = out[Tile.POSE].reshape(3, 2) / Tile.POSE_GAIN
        pixels = view.to_pixels(plane_point(place) + pose[0] + ARMS @ (np.eye(2) + pose[1:]))
        error = 1.5 * float(np.exp(out[Tile.SPREAD] - 2)) / Tile.POSE_GAIN
        present, covered = networks.chance(out[[Tile.PRESENT, Tile.COVERED]]).tolist()
        icons = networks.chances(out[Tile.FACE].reshape(4, -1))
        mark = Mark(pixels, float(np.hypot(error, LOOSE_FIT)) / max(present, 0.1))
        looks[place] = TileLook(present, float(out[Tile.MIRRORED]), covered, mark, np.array(view.centre(place)), icons)
    return looks
