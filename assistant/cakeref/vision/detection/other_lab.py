"""Notices a second lab in the picture, and says where the one that was taken lies."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cakeref.rules.layout import NEIGHBOUR_STEPS
from cakeref.rules.parts import ROOMS_IN_LAB
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import SEEDS_PER_PASS, LabFit, grow_lattice, is_mirrored
from cakeref.vision.detection.tile_detection import CLEARLY_PRESENT
from cakeref.vision.detection.tile_finder import FINDER_PASSES, find_tile_poses
from cakeref.vision.observation import Advice
from cakeref_calibration.lattice import fit_poses, group_poses
from cakeref_calibration.view import Coords, Points, View, plane_points

MIN_OTHER_ROOMS = 7
MIN_ROOMS_IN_BOTH = ROOMS_IN_LAB + 6  # fewer may be one lab that has fallen in two, and its spare tiles
MIN_SEED_TILES = 3  # that the finder must see together outside the lab, before a lattice is grown from them
MIN_DISTANCE = 1.3  # tile sides from every room's centre; a tile that is nearer is one of the lab's own
MAX_OFF_CENTRE = 0.11  # of the picture's width or height

# In pixels of the finder's input.
SMALL_TILE_SIDE = 11
FINE_TILE_SIDE = 22  # the finder then also sees tiles that are half as large
MAX_FINDER_SIDE = 1024


def _outside(view: View, centres: Points, pixels: Points) -> NDArray[np.bool_]:
    return np.asarray(np.linalg.norm(view.to_plane(pixels)[:, None] - centres, axis=2).min(1) > MIN_DISTANCE)


def _which_was_taken(taken: Points, other: Points) -> Advice:
    x, y = taken.mean(0) - other.mean(0)
    if abs(x) > abs(y):
        return Advice.TOOK_RIGHT_LAB if x > 0 else Advice.TOOK_LEFT_LAB
    return Advice.TOOK_LOWER_LAB if y > 0 else Advice.TOOK_UPPER_LAB


def _finder_sides(view: View, centres: Points) -> Iterator[int]:
    """The usual pass, and a finer one if the lab is small or off centre, and so leaves space for a smaller lab."""
    yield (usual := FINDER_PASSES[0][0])
    share = np.median(np.linalg.norm(view.jacobian(centres), 2, axis=(1, 2))) / max(view.size)
    off_centre = (abs(view.to_pixels(centres).mean(0) - view.middle) / view.size).max() > MAX_OFF_CENTRE
    if (off_centre or share * usual < SMALL_TILE_SIDE) and share * usual < FINE_TILE_SIDE:
        yield min(round(FINE_TILE_SIDE / share), MAX_FINDER_SIDE)


def _other_labs(picture: Pyramid, view: View, centres: Points) -> Iterator[LabFit]:
    for side in _finder_sides(view, centres):
        poses = [pose for pose in find_tile_poses(picture, side, False) if _outside(view, centres, pose.pixels[:1])[0]]
        for seed in group_poses(poses, NEIGHBOUR_STEPS)[:SEEDS_PER_PASS]:
            if len(seed) >= MIN_SEED_TILES and (fit := grow_lattice(picture, fit_poses(seed, view.size), seed, None)):
                yield fit


def advise_on_other_lab(picture: Pyramid, view: View, rooms: Sequence[Coords]) -> tuple[Advice, ...]:
    centres = plane_points(rooms)
    for other in _other_labs(picture, view, centres):
        pixels = other.view.to_pixels(plane_points(c for c in other.rooms if other.tiles[c].present > CLEARLY_PRESENT))
        pixels = pixels[_outside(view, centres, pixels)]
        reflection = is_mirrored(other, view.mirrored) != view.mirrored
        if len(pixels) >= max(MIN_OTHER_ROOMS, MIN_ROOMS_IN_BOTH - len(rooms)) and other.accurate and not reflection:
            return (_which_was_taken(view.to_pixels(centres), pixels),)
    return ()
