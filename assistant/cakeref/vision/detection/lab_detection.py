"""Finds the lab: grows a lattice from a few tiles until every room is accounted for."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cakeref.rules.layout import NEIGHBOUR_STEPS
from cakeref.rules.parts import ROOMS_IN_LAB, ROWS
from cakeref.vision.cells import ROW_NEIGHBOUR_STEPS, largest_group, neighbours
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.tile_detection import CLEARLY_PRESENT, PICTURE_MARGIN, TileDetection, detect_tiles
from cakeref.vision.detection.tile_finder import FINDER_PASSES, find_tile_poses
from cakeref_calibration.lattice import POSE_POINTS, fit_poses, group_poses
from cakeref_calibration.view import HALF_WIDTH, ROW_STEP, Coords, Points, View, plane_point, plane_points

# Growing a lattice.
SEEDS_PER_PASS = 2  # the largest groups of the finder's tiles, from each of which a lattice is grown
RESEED_TILES = 5  # the most exactly located tiles, from which a doubtful lattice is grown again
MIN_TILES_TO_FIT = 2
MAX_ROUNDS = 8
MAX_TILES = 2 * ROOMS_IN_LAB  # a lattice with more is some other pattern, and stops growing
GROW_IF_PRESENT = 0.3  # the neighbours of a cell are examined if the chance of a tile there is above this
GROW_IF_COVERED = 0.5  # or if more than this share of it is hidden
TILES_TO_FIX_ROWS = 12  # with so many tiles in three rows, other rows are not examined
MAX_TILES_IN_PARTS = ROOMS_IN_LAB + 1  # separate groups with more between them are not parts of one lab
MIN_TILES_ALONE = 12  # the largest group is then the lab, if it has so many
MAX_HINT_DISTANCE = 60  # tile sides from the origin
MAX_HINT_ERROR = 0.35  # tile sides from the centre of a cell
SURELY_EMPTY = 0.02  # the chance of a tile
MAX_AIM_ERROR, MAX_EMPTY_AIM_ERROR = 0.08, 0.2  # tile sides by which a cell may move before it is examined again

# Choosing the rooms, in log odds.
MAX_PRESENT = 1 - 1e-4  # the tile network's chance is trusted no further than this, either way
BETWEEN_ROOMS_BONUS = 3  # for a cell that fills a gap in a row
NEIGHBOUR_BONUS = 0.3  # for each room that it touches
ISOLATED_PENALTY = 6  # if it touches none
MIN_ROOM_ODDS = -2.5
MIN_ROOM_ODDS_IF_CUT_OFF = -1  # where a row runs out of the picture, the missing rooms may be out there instead
EXTRA_ROOM_ODDS, EXTRA_ROOM_CHANCE = 7, 0.999  # a sixteenth room needs both, the second from the tile network alone

# Judging a fit by its `score`.
MIN_CLEAR_ROOMS = 5
HALF_SCORE_ERROR = 0.1  # tile sides; a room with this error adds half as much to the score
MIN_SCORE = 2.0
MIN_SCORE_PER_ROOM = 0.6  # for each clear room of an accurate fit
CONVINCING_SCORE = 11.5  # from this on, no other seed is tried
SAME_FIT_DISTANCE = 0.15  # tile sides by which the rooms of two fits may differ

# Telling a mirrored picture, in log odds.
MIRROR_PRIOR = 4.0  # against any change from what was assumed so far
MAX_MIRROR_VOTE = 4  # of one tile
MIRROR_VOTE_WEIGHT = 0.5  # neighbouring tiles share their light, so their votes are not independent


@dataclass(frozen=True)
class LabFit:
    """Where the lab lies in one picture, and which cells hold its rooms."""

    view: View
    rooms: tuple[Coords, ...]
    tiles: Mapping[Coords, TileDetection]  # for the rooms, and for the empty cells around them

    @property
    def clear_rooms(self) -> int:
        return sum(self.tiles[cell].present > CLEARLY_PRESENT for cell in self.rooms if cell in self.tiles)

    @cached_property
    def score(self) -> float:
        """Roughly how many rooms were seen exactly where the lattice puts them. A wrong fit has few."""
        tiles = [self.tiles[cell] for cell in self.rooms]
        offsets = self.view.to_plane([tile.pose.pixels for tile in tiles]) - self.centres[:, None] - POSE_POINTS
        squared_errors = (offsets**2).sum(2).mean(1) + [tile.pose.error**2 for tile in tiles]
        return float(np.array([tile.present for tile in tiles]) @ (1 / (1 + squared_errors / HALF_SCORE_ERROR**2)))

    @cached_property
    def centres(self) -> Points:
        return plane_points(self.rooms)

    @property
    def accurate(self) -> bool:
        return self.score > MIN_SCORE_PER_ROOM * self.clear_rooms

    def moved(self, rows: int, xs: int) -> "LabFit":
        tiles = {(row + rows, x + xs): tile for (row, x), tile in self.tiles.items()}
        return LabFit(self.view.moved(rows, xs), tuple((row + rows, x + xs) for row, x in self.rooms), tiles)

    def normalised(self) -> "LabFit":
        return self.moved(-min(row for row, _ in self.rooms), -min(x for _, x in self.rooms))

    def flipped(self) -> "LabFit":
        view = View.of(self.view.matrix * (-1, 1, 1), self.view.size, self.view.bend)
        tiles = {(row, -x): tile.flipped() for (row, x), tile in self.tiles.items()}
        return LabFit(view, tuple(sorted((row, -x) for row, x in self.rooms)), tiles)


def _lab_rows(tiles: Mapping[Coords, TileDetection]) -> range:
    """The three rows that hold most of the tiles."""
    options = [range(top, top + len(ROWS)) for top in sorted({row for row, _ in tiles}) or [0]]
    return max(options, key=lambda rows: sum(tile.present for (row, _), tile in tiles.items() if row in rows))


def _of_another_lab(cells: set[Coords]) -> set[Coords]:
    """The tiles of a second lab that happens to lie on the same lattice."""
    largest = largest_group(cells) if len(cells) > MAX_TILES_IN_PARTS else cells
    return cells - largest if len(largest) >= MIN_TILES_ALONE else set()


def _choose_rooms(view: View, tiles: Mapping[Coords, TileDetection]) -> tuple[Coords, ...]:
    """Which cells hold rooms. Close calls are decided in favour of fifteen rooms, in rows without gaps."""
    rows = _lab_rows(tiles)
    likely = {cell for cell, tile in tiles.items() if cell[0] in rows and tile.present > LIKELY}

    def log_odds(cell: Coords) -> float:
        row, x = cell
        between = {(row, x + step) for step in ROW_NEIGHBOUR_STEPS} <= likely
        touching = len(neighbours([cell]) & likely)
        present = min(max(tiles[cell].present, 1 - MAX_PRESENT), MAX_PRESENT)
        for_neighbours = NEIGHBOUR_BONUS * touching if touching else -ISOLATED_PENALTY
        return math.log(present / (1 - present)) + BETWEEN_ROOMS_BONUS * between + for_neighbours

    ranked = sorted(((log_odds(cell), cell) for cell in tiles if cell[0] in rows), reverse=True)
    row_neighbours = plane_points((row, x + step) for row, x in likely for step in ROW_NEIGHBOUR_STEPS)
    least = MIN_ROOM_ODDS if view.shows(row_neighbours, PICTURE_MARGIN).all() else MIN_ROOM_ODDS_IF_CUT_OFF
    rooms = [cell for odds, cell in ranked[:ROOMS_IN_LAB] if odds > least]
    extra = [c for odds, c in ranked[ROOMS_IN_LAB:] if odds > EXTRA_ROOM_ODDS and tiles[c].present > EXTRA_ROOM_CHANCE]
    return tuple(sorted(rooms + extra))


def _cells_at(view: View, pixels: Points, known: Coords) -> set[Coords]:
    """The cells whose centres are at these pixels, on the lattice that the `known` cell belongs to."""
    points = view.to_plane(pixels)
    points = points[np.abs(points).max(1) < MAX_HINT_DISTANCE]
    rows = np.round(points[:, 1] / ROW_STEP)
    odd = (rows + sum(known)) % 2
    nearest = np.stack([rows, 2 * np.round((points[:, 0] / HALF_WIDTH - odd) / 2) + odd], 1).astype(int)
    errors = np.linalg.norm(points - plane_points(nearest), axis=1)
    return {(row, x) for row, x in nearest[errors < MAX_HINT_ERROR].tolist()}


def _badly_aimed(view: View, tiles: Mapping[Coords, TileDetection]) -> set[Coords]:
    """The cells whose patches were cut too far from where the improved view puts them."""
    offsets = view.to_plane([tile.aimed_at for tile in tiles.values()]) - plane_points(tiles)[:, None] - POSE_POINTS
    return {
        cell
        for (cell, tile), error in zip(tiles.items(), np.linalg.norm(offsets, axis=2).max(1), strict=True)
        if error > (MAX_AIM_ERROR if tile.present > SURELY_EMPTY else MAX_EMPTY_AIM_ERROR)
    }


def grow_lattice(
    picture: Pyramid,
    view: View,
    seed: Iterable[Coords],
    distortion: float | None,
    hints: Points | None = None,
    fixed: bool = False,
) -> LabFit | None:
    """Examines the `seed` cells and spreads outward, refitting the view unless it is `fixed`.

    `hints` are pixels where there may be other tiles, which lets the lattice cross a gap in a split lab.
    """
    tiles: dict[Coords, TileDetection] = {}
    foreign: set[Coords] = set()
    if not (wanted := set(seed)):
        return None
    white = wall_whites(picture, view, sorted(wanted))[0]
    for _ in range(MAX_ROUNDS):
        tiles = {cell: tile for cell, tile in tiles.items() if cell not in wanted}
        tiles.update(detect_tiles(picture, view, wanted, white))
        rows = _lab_rows(tiles)
        poses = {cell: tile.pose for cell, tile in tiles.items() if tile.present > LIKELY and cell[0] in rows}
        if strays := _of_another_lab({*poses}):
            tiles = {cell: tile for cell, tile in tiles.items() if cell not in strays}
            poses, hints = {cell: pose for cell, pose in poses.items() if cell not in strays}, None
            foreign |= strays
        if len(poses) < MIN_TILES_TO_FIT:
            return None
        view = view if fixed else fit_poses(poses, picture.size, distortion)
        wanted = neighbours(c for c, t in tiles.items() if t.present > GROW_IF_PRESENT or t.covered > GROW_IF_COVERED)
        wanted |= _cells_at(view, hints, min(poses)) if hints is not None else set()
        if len({row for row, _ in poses}) == len(ROWS) and len(poses) >= TILES_TO_FIX_ROWS:
            wanted = {cell for cell in wanted if cell[0] in rows}
        new = {cell for cell in wanted - tiles.keys() - foreign if view.shows(plane_point(cell), PICTURE_MARGIN)}
        wanted = new | _badly_aimed(view, tiles)
        if not wanted or len(poses) > MAX_TILES:
            break
    fit = LabFit(view, _choose_rooms(view, tiles), tiles)
    return fit if fit.clear_rooms >= MIN_CLEAR_ROOMS else None


def _candidate_fits(picture: Pyramid, distortion: float | None, thorough: bool) -> Iterator[LabFit]:
    """Fits from one seed after another, the likeliest first."""
    for side, remove_tint in FINDER_PASSES if thorough else FINDER_PASSES[:1]:
        poses = find_tile_poses(picture, side, remove_tint)
        hints = np.array([pose.pixels[0] for pose in poses])
        for seed in group_poses(poses, NEIGHBOUR_STEPS)[:SEEDS_PER_PASS]:
            if len(seed) < MIN_TILES_TO_FIT:
                continue
            if fit := grow_lattice(picture, fit_poses(seed, picture.size, distortion), seed, distortion, hints):
                yield fit
                most_exact = sorted(fit.rooms, key=lambda cell: fit.tiles[cell].pose.error)[:RESEED_TILES]
                seed = {cell: fit.tiles[cell].pose for cell in most_exact}
                if fit.score < CONVINCING_SCORE and (
                    again := grow_lattice(picture, fit_poses(seed, picture.size, distortion), seed, distortion, hints)
                ):
                    yield again


def _fits_agree(one: LabFit, other: LabFit) -> bool:
    if len(one.rooms) != len(other.rooms):
        return False
    return bool(np.abs(one.view.to_plane(other.view.to_pixels(other.centres)) - one.centres).max() < SAME_FIT_DISTANCE)


def is_mirrored(fit: LabFit, was_mirrored: bool) -> bool:
    """Whether the print shows that the fit's view is a mirror image."""
    votes = np.clip([fit.tiles[cell].mirrored for cell in fit.rooms], -MAX_MIRROR_VOTE, MAX_MIRROR_VOTE)
    return bool(votes.sum() * MIRROR_VOTE_WEIGHT > (-MIRROR_PRIOR if was_mirrored else MIRROR_PRIOR))


def find_lab(
    picture: Pyramid, distortion: float | None, was_mirrored: bool = False, thorough: bool = True
) -> LabFit | None:
    """A search that is not `thorough` expects hands on the lab, and stops at the first accurate fit."""
    best: LabFit | None = None
    for fit in _candidate_fits(picture, distortion, thorough):
        agreed = best is not None and _fits_agree(best, fit)
        best = fit if best is None or fit.score > best.score else best
        confirmed = agreed and len(best.rooms) >= ROOMS_IN_LAB
        if best.score >= CONVINCING_SCORE or confirmed or (best.accurate and not thorough):
            break
    if best is None or best.score < MIN_SCORE:
        return None
    return best.flipped() if is_mirrored(best, was_mirrored) else best
