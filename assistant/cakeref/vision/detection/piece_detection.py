"""Finds pieces: decodes the room network's maps, and merges what overlapping crops show of the same piece."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref.taught_pieces import TaughtPieces
from cakeref.vision.detection import networks
from cakeref.vision.detection.crops import ROOM_SIDE, room_input
from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.taught_maps import taught_maps
from cakeref_calibration.view import Coords, Points, View, hex_norm, plane_points
from cakeref_models.outputs import COLOURS, KINDS, LOG_ERROR_OFFSET, STANDING_KINDS, RoomOutput, grid

Cuts = Sequence[tuple[Coords, NDArray[np.float64], Image]]  # a cell, the matrix from its crop to the picture, the crop

MIN_CHANCE = 0.03  # fainter votes and candidates are dropped

# Distances from a room's centre, with its outline at 1.
CROP_EXTENT = 1.3  # a crop's weight falls to nothing here
CROP_FADE = 0.45  # over this distance
MAX_VOTE_EXTENT = CROP_EXTENT + 0.1

# Distances at which two feet belong to the same thing, in tile sides.
VOTE_RADIUS = 0.22  # between votes in one crop
MERGE_RADIUS = 0.27  # between candidates of different crops
PORTAL_MERGE_RADIUS = 0.6  # in both cases, for a portal
VOTE_RADIUS_IN_PIXELS = 4.5  # also counts, because from a low camera one pixel spans much of the floor

BEST_VOTE_WEIGHT, SECOND_VOTE_WEIGHT = 0.6, 0.4  # a true piece gets about three votes, so one alone counts for less
MIN_MERGED_WEIGHT = 1e-4
PIECE_SPACING = 0.36  # tile sides between the feet of pieces that touch
MIN_OVERLAP_FACTOR = 0.03  # the odds of a candidate on top of a likelier one are multiplied by the square of this

_MIN_LOGIT = np.log(MIN_CHANCE / 2)
_GRID = grid(ROOM_SIDE // RoomOutput.STRIDE, ROOM_SIDE // RoomOutput.STRIDE, RoomOutput.STRIDE).reshape(-1, 2)
# Which kinds are in each layer: everything that stands, and each portal.
_LAYERS = np.vstack([np.arange(len(KINDS)) < STANDING_KINDS, np.eye(len(KINDS))[STANDING_KINDS:]]).astype(np.float32)
# Candidates are averaged as rows of features, which have these columns.
_FOOT, _KINDS = slice(0, 2), slice(2, 2 + len(KINDS))
_COLOURS = slice(_KINDS.stop, _KINDS.stop + len(COLOURS))
_SHADE, _SHADE_ERROR = slice(_COLOURS.stop, -1), -1


@dataclass(frozen=True, slots=True)
class PieceCandidate:
    """Something that may be a piece."""

    foot: Points  # in the lab's plane
    chance: float
    kinds: NDArray[np.float64]  # the chance of each of KINDS, if it is a piece
    colours: NDArray[np.float64]  # the log chance of each of COLOURS
    shade: NDArray[np.float64]
    shade_error: float

    @property
    def kind(self) -> str:
        return KINDS[int(self.kinds.argmax())]

    @property
    def layer(self) -> int:
        """0 for everything that stands, and a number of its own for each portal. Different layers may overlap."""
        return max(0, int(self.kinds.argmax()) - STANDING_KINDS + 1)


@dataclass(frozen=True, slots=True)
class RoomCrop:
    """One crop of one room, and the possible pieces in and around it."""

    cell: Coords
    image: Image
    candidates: tuple[PieceCandidate, ...]


def _candidate(row: NDArray[np.float64], chance: float) -> PieceCandidate:
    return PieceCandidate(row[_FOOT], chance, row[_KINDS], row[_COLOURS], row[_SHADE], float(row[_SHADE_ERROR]))


def _pairwise_distances(points: Points) -> NDArray[np.float64]:
    numbers = points @ (1, 1j)
    return np.asarray(abs(numbers[:, None] - numbers))


def _cluster_votes(
    strengths: NDArray[np.float32], groups: NDArray[np.intp], pixels: Points, feet: Points, radii: NDArray[np.float64]
) -> list[list[int]]:
    """Clusters the votes of each group by their feet, the strongest vote first. The votes must be sorted by group."""
    clusters = []
    for members in np.split(np.arange(len(strengths)), np.flatnonzero(np.diff(groups)) + 1):
        members = members[np.argsort(-strengths[members])]
        agree = _pairwise_distances(feet[members]) < radii[members[0]]
        agree |= _pairwise_distances(pixels[members]) < VOTE_RADIUS_IN_PIXELS
        free = np.ones(len(members), bool)
        for first in range(len(members)):
            if free[first]:
                clusters.append(members[free & agree[first]].tolist())
                free &= ~agree[first]
    return clusters


def _decode(
    maps: NDArray[np.float32], transforms: NDArray[np.float64], centres: Points, view: View
) -> list[list[PieceCandidate]]:
    """The candidates in each crop's map. Each active entry votes for a foot, and votes that agree are one candidate."""
    # Few entries of a map are active, so the work is done on those alone, for all crops at once.
    entries = np.unique(np.flatnonzero(maps[..., RoomOutput.KIND] > _MIN_LOGIT) // len(KINDS))
    crops, middles = entries // len(_GRID), _GRID[entries % len(_GRID)]
    out = maps.reshape(-1, RoomOutput.WIDTH)[entries]
    kinds = networks.sigmoid(out[:, RoomOutput.KIND])
    active, layers = np.nonzero(kinds @ _LAYERS.T > MIN_CHANCE)
    crops, out, kinds, standing = crops[active], out[active], kinds[active] * _LAYERS[layers], layers == 0
    pixels = middles[active] + standing[:, None] * out[:, RoomOutput.OFFSET] * RoomOutput.STRIDE
    feet = view.to_plane(np.einsum("nij,nj->ni", transforms[crops, :2, :2], pixels) + transforms[crops, :2, 2])
    strengths, groups = kinds.sum(1), crops * len(_LAYERS) + layers
    votes = np.flatnonzero(hex_norm(feet - centres[crops]) < MAX_VOTE_EXTENT)
    votes = votes[np.argsort(groups[votes], kind="stable")]
    candidates: list[list[PieceCandidate]] = [[] for _ in maps]
    if not len(votes):
        return candidates
    radii = np.where(standing[votes], VOTE_RADIUS, PORTAL_MERGE_RADIUS)
    clusters = _cluster_votes(strengths[votes], groups[votes], pixels[votes], feet[votes], radii)
    voters, sizes = votes[np.concatenate(clusters)], np.array([len(cluster) for cluster in clusters])
    firsts, weights = sizes.cumsum() - sizes, strengths[voters, None] ** 2
    features = np.hstack([feet, kinds / strengths[:, None], out[:, RoomOutput.COLOUR.start :]])[voters]
    means = np.add.reduceat(features * weights, firsts) / np.add.reduceat(weights, firsts)
    means[:, _COLOURS] = np.log(networks.softmax(means[:, _COLOURS]) + 1e-6)
    means[:, _SHADE_ERROR] = np.exp(means[:, _SHADE_ERROR] - LOG_ERROR_OFFSET)
    best, second = strengths[voters[firsts]], strengths[voters[firsts + (sizes > 1)]]
    chances = np.minimum(1, BEST_VOTE_WEIGHT * best + SECOND_VOTE_WEIGHT * (sizes > 1) * second)
    for crop, mean, chance in zip(crops[voters[firsts]].tolist(), means, chances.tolist(), strict=True):
        if chance > MIN_CHANCE:
            candidates[crop].append(_candidate(mean, chance))
    return candidates


def detect_pieces(view: View, cuts: Cuts, taught: TaughtPieces | None) -> list[RoomCrop]:
    if not cuts:
        return []
    crops = np.array([crop for _, _, crop in cuts])
    maps = taught_maps(crops, taught.head) if taught else networks.run("room", room_input(crops))
    return decode_crops(view, cuts, maps)


def decode_crops(view: View, cuts: Cuts, maps: NDArray[np.float32]) -> list[RoomCrop]:
    cells, transforms, images = zip(*cuts, strict=True)
    decoded = _decode(maps, np.array(transforms), plane_points(cells), view)
    return [RoomCrop(cell, image, tuple(found)) for cell, image, found in zip(cells, images, decoded, strict=True)]


def merge_crops(crops: Sequence[RoomCrop]) -> list[PieceCandidate]:
    """One candidate for each thing. Its chance is averaged over every crop that shows its foot, even if unnoticed."""
    found = [(candidate, index) for index, crop in enumerate(crops) for candidate in crop.candidates]
    if not found:
        return []
    found.sort(key=lambda pair: -pair[0].chance)
    features = np.array([np.concatenate([c.foot, c.kinds, c.colours, c.shade, [c.shade_error]]) for c, _ in found])
    feet, layers = features[:, _FOOT], np.array([candidate.layer for candidate, _ in found])
    extents = hex_norm(feet[:, None] - plane_points(crop.cell for crop in crops))
    crop_weights = np.clip((CROP_EXTENT - extents) / CROP_FADE, 0, 1) ** 2
    distances = np.where(layers[:, None] == layers, _pairwise_distances(feet), np.inf)
    near_counts = (distances < np.where(layers, PORTAL_MERGE_RADIUS, MERGE_RADIUS)[:, None]).sum(1)
    nearest = distances.argsort(1, kind="stable")
    weights, taken = np.zeros_like(distances), set[int]()
    for first in range(len(found)):
        crops_used: set[int] = set()
        for other in () if first in taken else nearest[first, : near_counts[first]].tolist():
            candidate, crop = found[other]
            if other not in taken and crop not in crops_used:
                weights[first, other] = crop_weights[first, crop] * candidate.chance
                taken.add(other)
                crops_used.add(crop)
    totals = weights.sum(1)
    kept = totals > MIN_MERGED_WEIGHT
    means, chances = weights[kept] @ features / totals[kept, None], totals[kept] / crop_weights[kept].sum(1)
    return _suppress_overlaps([_candidate(mean, chance) for mean, chance in zip(means, chances.tolist(), strict=True)])


def _suppress_overlaps(candidates: list[PieceCandidate]) -> list[PieceCandidate]:
    """Lowers the chance of a candidate that is very near a likelier one, as it is probably that piece seen twice."""
    candidates = sorted(candidates, key=lambda candidate: -candidate.chance)
    occupied: list[complex] = []
    for index, candidate in enumerate(candidates):
        if candidate.layer:
            continue
        foot = complex(*candidate.foot)
        distance = min((abs(other - foot) for other in occupied), default=PIECE_SPACING)
        if distance < PIECE_SPACING:
            factor = max(MIN_OVERLAP_FACTOR, 2 * distance / PIECE_SPACING - 1)
            odds = candidate.chance / (1.001 - candidate.chance) * factor**2  # finite even for a chance of 1
            candidate = candidates[index] = replace(candidate, chance=odds / (1 + odds))
        if candidate.chance > LIKELY:
            occupied.append(foot)
    return candidates
