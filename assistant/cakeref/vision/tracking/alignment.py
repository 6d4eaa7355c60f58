"""Gives tiles the cells that they had before the lab was slid, lost or photographed again."""

from collections.abc import Mapping, Sequence

import numpy as np

from cakeref.vision.detection.lab_detection import ROWS, LabFit
from cakeref.vision.detection.piece_detection import Detection
from cakeref.vision.detection.room_contents import REWARDS_SURE
from cakeref.vision.tracking.tiles import Tile
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import plane_point

# Log odds that each finding adds to an alignment.
BOTH_TILES, ONE_TILE = 0.3, -1.0
SAME_FACE, OTHER_FACE = 2.0, -1.5
SAME_PIECE, MOST_FOR_PIECES = 1.5, 3.0
UNSURE_FACE = 0.4  # of that, for each of two faces that is not sure
SAME_SPOT = 0.15  # tile sides
CERTAIN = 5.0  # the lead over every other alignment, and over none, that leaves no doubt
HIDDEN = 0.12  # the share of a place under a hand, from which it says nothing


def _likeness(tile: Tile | None, fit: LabFit, place: Place) -> float:
    look = fit.looks[place]
    if place not in fit.rooms:
        return ONE_TILE if tile and look.covered < HIDDEN and look.present < 0.1 else 0
    if tile is None:
        return ONE_TILE * look.present
    if look.covered > HIDDEN or tile.room.rewards is None:
        return BOTH_TILES
    rewards, chance = look.rewards
    worth = (1 if chance > REWARDS_SURE else UNSURE_FACE) * (1 if tile.room.rewards_sure else UNSURE_FACE)
    return BOTH_TILES + worth * (SAME_FACE if rewards == tile.room.rewards else OTHER_FACE)


def _same_pieces(tile: Tile, spots: Sequence[Detection], shift: Place) -> float:
    count = 0
    for seen, foot in tile.standing:
        was = complex(*(foot - plane_point(shift)))
        count += any(abs(complex(*spot.at) - was) < SAME_SPOT and spot.kind == seen.piece.kind for spot in spots)
    return min(SAME_PIECE * count, MOST_FOR_PIECES)


def best_shift(tiles: Mapping[Place, Tile], fit: LabFit, spots: Sequence[Detection] = ()) -> tuple[Place, float]:
    """The rows and xs to add to the fit's places, and by what log odds that leads."""
    rows = range(-min(row for row, _ in fit.rooms), ROWS - max(row for row, _ in fit.rooms))
    shifts = sorted({(a - row, b - x) for a, b in tiles for row, x in fit.rooms if a - row in rows})
    spots = [spot for spot in spots if spot.chance > 0.5]

    def score(shift: Place) -> float:
        shape = sum(_likeness(tiles.get((row + shift[0], x + shift[1])), fit, (row, x)) for row, x in fit.looks)
        return shape + sum(_same_pieces(tile, spots, shift) for tile in tiles.values() if spots)

    scores = np.array([*map(score, shifts)])
    if not shifts:
        return (rows.start, 0), 0.0
    best = int(scores.argmax())
    return shifts[best], float(scores[best] - np.delete(scores, best).max(initial=0))
