"""Spots pieces: reads the room network's maps, and pools several looks at the same spot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref.vision.detection import networks
from cakeref.vision.detection.crops import ROOM_SIDE, Floats, room_input
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import Points, View, plane_points, reach
from cakeref_models.heads import KINDS, STANDING, Room, grid

FAINTEST = 0.03
SPACING = 0.36  # tile sides between the feet of pieces that touch
OVERLAP = 1.3  # how far past its own room a look still counts
_COLD = np.log(FAINTEST / 2)
_GRID = grid(ROOM_SIDE // Room.STRIDE, ROOM_SIDE // Room.STRIDE, Room.STRIDE).reshape(-1, 2)
_COLOUR = 2 + len(KINDS)  # where the colours begin in a row of a spot's traits
# Which kinds are in each layer: everything that stands, and each portal.
_LAYERS = np.vstack([np.arange(len(KINDS)) < STANDING, np.eye(len(KINDS))[STANDING:]]).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Detection:
    """Something that may be a piece."""

    at: Points  # in the lab's plane
    chance: float
    kinds: Points  # shares of KINDS
    colours: Points  # log chances of the boxed colours
    shade: Points
    spread: float  # the shade's likely error

    @property
    def kind(self) -> str:
        return KINDS[int(self.kinds.argmax())]

    @property
    def layer(self) -> int:
        """Only things in one layer get in each other's way."""
        return max(0, int(self.kinds.argmax()) - STANDING + 1)


@dataclass(frozen=True, slots=True)
class RoomCrop:
    """One crop of one room, and what was spotted in and around it."""

    place: Place
    crop: Image
    spots: tuple[Detection, ...]


def _spot(traits: Points, chance: float) -> Detection:
    return Detection(traits[:2], chance, traits[2:_COLOUR], traits[_COLOUR:-4], traits[-4:-1], float(traits[-1]))


def _apart(points: Points) -> Points:
    """The distance between each two points."""
    numbers = points @ (1, 1j)
    return np.asarray(abs(numbers[:, None] - numbers))


def _gather(heat: Floats, groups: NDArray[np.intp], pixels: Points, plane: Points, radii: Points) -> list[list[int]]:
    """Votes of one group that agree on a foot point, hottest first. The votes come sorted by group."""
    clusters = []
    for members in np.split(np.arange(len(heat)), np.flatnonzero(np.diff(groups)) + 1):
        members = members[np.argsort(-heat[members])]
        # From a low camera a pixel spans much of the floor, so near in the picture is near too.
        agree = (_apart(plane[members]) < radii[members[0]]) | (_apart(pixels[members]) < 4.5)
        free = np.ones(len(members), bool)
        for first in range(len(members)):
            if free[first]:
                clusters.append(members[free & agree[first]].tolist())
                free &= ~agree[first]
    return clusters


def _decode(outs: Floats, frames: Points, centres: Points, view: View) -> list[list[Detection]]:
    """The spots of each crop's map. Each warm cell votes for a foot point, and votes that agree are one spot."""
    # Most of a map is cold, so the rest of the work is done on its few warm cells, of all crops at once.
    cells = np.unique(np.flatnonzero(outs[..., Room.KIND] > _COLD) // len(KINDS))
    crops, middles = cells // len(_GRID), _GRID[cells % len(_GRID)]
    out = outs.reshape(-1, Room.WIDTH)[cells]
    kinds = networks.chance(out[:, Room.KIND])
    warm, layers = np.nonzero(kinds @ _LAYERS.T > FAINTEST)
    crops, out, kinds, standing = crops[warm], out[warm], kinds[warm] * _LAYERS[layers], layers == 0
    pixels = middles[warm] + standing[:, None] * out[:, Room.OFFSET] * Room.STRIDE
    plane = view.to_plane(np.einsum("nij,nj->ni", frames[crops, :2, :2], pixels) + frames[crops, :2, 2])
    heat, groups = kinds.sum(1), crops * len(_LAYERS) + layers
    votes = np.flatnonzero(reach(plane - centres[crops]) < OVERLAP + 0.1)
    votes = votes[np.argsort(groups[votes], kind="stable")]
    spots: list[list[Detection]] = [[] for _ in outs]
    if not len(votes):
        return spots
    clusters = _gather(heat[votes], groups[votes], pixels[votes], plane[votes], np.where(standing[votes], 0.22, 0.6))
    voters, sizes = votes[np.concatenate(clusters)], np.array([len(cluster) for cluster in clusters])
    firsts, weights = sizes.cumsum() - sizes, heat[voters, None] ** 2
    traits = np.hstack([plane, kinds / heat[:, None], out[:, Room.COLOUR.start :]])[voters]
    means = np.add.reduceat(traits * weights, firsts) / np.add.reduceat(weights, firsts)
    means[:, _COLOUR:-4] = np.log(networks.chances(means[:, _COLOUR:-4]) + 1e-6)
    means[:, -1] = np.exp(means[:, -1] - 2)
    # A true piece warms about three cells, so one alone counts for less.
    chances = np.minimum(1, 0.6 * heat[voters[firsts]] + 0.4 * (sizes > 1) * heat[voters[firsts + (sizes > 1)]])
    for crop, mean, chance in zip(crops[voters[firsts]].tolist(), means, chances.tolist(), strict=True):
        if chance > FAINTEST:
            spots[crop].append(_spot(mean, chance))
    return spots


def look_at_rooms(view: View, cuts: Sequence[tuple[Place, Points, Image]]) -> list[RoomCrop]:
    """Each cut is a room, the matrix from its crop to the picture, and the crop."""
    if not cuts:
        return []
    places, frames, crops = zip(*cuts, strict=True)
    outs = networks.run("room", room_input(np.array(crops)))
    spotted = _decode(outs, np.array(frames), plane_points(places), view)
    return [RoomCrop(place, crop, tuple(spots)) for place, crop, spots in zip(places, crops, spotted, strict=True)]


def pool(looks: Sequence[RoomCrop]) -> list[Detection]:
    """One spot for each thing. Every look that had it in view gets a say, also those that saw nothing there."""
    seen = sorted(((spot, k) for k, look in enumerate(looks) for spot in look.spots), key=lambda pair: -pair[0].chance)
    if not seen:
        return []
    traits = np.array([np.concatenate([s.at, s.kinds, s.colours, s.shade, [s.spread]]) for s, _ in seen])
    points, layers = traits[:, :2], np.array([spot.layer for spot, _ in seen])
    says = np.clip((OVERLAP - reach(points[:, None] - plane_points(look.place for look in looks))) / 0.45, 0, 1) ** 2
    apart = _apart(points) + 9 * (layers[:, None] != layers)
    within, nearest = (apart < np.where(layers, 0.6, 0.27)[:, None]).sum(1), apart.argsort(1, kind="stable")
    weights, taken = np.zeros_like(apart), set[int]()
    for first in range(len(seen)):
        heard: set[int] = set()
        for other in () if first in taken else nearest[first, : within[first]].tolist():
            spot, look = seen[other]
            if other not in taken and look not in heard:
                weights[first, other] = says[first, look] * spot.chance
                taken.add(other)
                heard.add(look)
    totals = weights.sum(1)
    kept = totals > 1e-4
    means, chances = weights[kept] @ traits / totals[kept, None], totals[kept] / says[kept].sum(1)
    return _elbowed([_spot(mean, chance) for mean, chance in zip(means, chances.tolist(), strict=True)])


def _elbowed(spots: list[Detection]) -> list[Detection]:
    """Pieces are solid, so a spot very near a likelier one is probably that piece seen twice."""
    spots = sorted(spots, key=lambda spot: -spot.chance)
    solid: list[complex] = []
    for index, spot in enumerate(spots):
        if spot.layer:
            continue
        foot = complex(*spot.at)
        gap = min((abs(other - foot) for other in solid), default=SPACING)
        if gap < SPACING:
            odds = spot.chance / (1.001 - spot.chance) * max(0.03, 2 * gap / SPACING - 1) ** 2
            spot = spots[index] = replace(spot, chance=odds / (1 + odds))
        if spot.chance > 0.5:
            solid.append(foot)
    return spots
