"""Gives tiles the cells that they had before the lab was slid, lost or photographed again."""

from collections.abc import Mapping, Sequence

import numpy as np

from cakeref.rules.parts import ROWS
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.piece_detection import PieceCandidate
from cakeref.vision.detection.room_contents import REWARDS_SURE
from cakeref.vision.tracking.tracked_tile import TrackedTile
from cakeref_calibration.view import Coords, plane_point

# Log odds that each finding adds to an alignment.
TILE_IN_BOTH, TILE_IN_ONE = 0.3, -1.0
SAME_REWARDS, OTHER_REWARDS = 2.0, -1.5
SAME_PIECE, MAX_FOR_PIECES = 1.5, 3.0  # the second is for all the pieces of one room

UNSURE_REWARDS_WEIGHT = 0.4  # applies once for the old rewards and once for the new, if they are not sure
SAME_PIECE_DISTANCE = 0.15  # tile sides
MAX_COVER = 0.12  # a cell with a larger share hidden says nothing about its rewards, or about being empty
MAX_EMPTY_CHANCE = 0.1  # the chance of a tile below which a cell counts as empty


def _tile_score(known: TrackedTile | None, fit: LabFit, cell: Coords) -> float:
    found = fit.tiles[cell]
    if cell not in fit.rooms:
        return TILE_IN_ONE if known and found.covered < MAX_COVER and found.present < MAX_EMPTY_CHANCE else 0
    if known is None:
        return TILE_IN_ONE * found.present
    if found.covered > MAX_COVER or known.room.rewards is None:
        return TILE_IN_BOTH
    rewards, chance = found.rewards
    weight = UNSURE_REWARDS_WEIGHT ** ((chance <= REWARDS_SURE) + (not known.room.rewards_sure))
    return TILE_IN_BOTH + weight * (SAME_REWARDS if rewards == known.room.rewards else OTHER_REWARDS)


def _pieces_score(known: TrackedTile, candidates: Sequence[PieceCandidate], shift: Coords) -> float:
    count = 0
    for detected, foot in known.pieces:
        expected, kind = complex(*(foot - plane_point(shift))), detected.piece.kind
        count += any(abs(complex(*c.foot) - expected) < SAME_PIECE_DISTANCE and c.kind == kind for c in candidates)
    return min(SAME_PIECE * count, MAX_FOR_PIECES)


def best_shift(
    tiles: Mapping[Coords, TrackedTile], fit: LabFit, candidates: Sequence[PieceCandidate] = ()
) -> tuple[Coords, float]:
    """The row and x to add to the fit's cells, and the log odds by which that beats every other shift, or none."""
    rows = range(-min(row for row, _ in fit.rooms), len(ROWS) - max(row for row, _ in fit.rooms))
    shifts = sorted({(a - row, b - x) for a, b in tiles for row, x in fit.rooms if a - row in rows})
    if not shifts:
        return (rows.start, 0), 0.0
    candidates = [candidate for candidate in candidates if candidate.chance > LIKELY]

    def score(shift: Coords) -> float:
        shape = sum(_tile_score(tiles.get((row + shift[0], x + shift[1])), fit, (row, x)) for row, x in fit.tiles)
        return shape + sum(_pieces_score(tile, candidates, shift) for tile in tiles.values() if candidates)

    scores = np.array([*map(score, shifts)])
    best = int(scores.argmax())
    return shifts[best], float(scores[best] - np.delete(scores, best).max(initial=0))
