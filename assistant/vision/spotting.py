"""Spots pieces: reads the room network's maps, and pools several looks at the same spot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from assistant.sources.frame import Image
from assistant.vision import networks
from assistant.vision.crops import ROOM_SIDE, Floats, room_input
from calibration.lattice import Place
from calibration.view import Points, View, plane_point, plane_points, reach
from models.heads import KINDS, STANDING, Room, grid

FAINTEST = 0.03
SPACING = 0.36  # tile sides between the feet of pieces that touch
OVERLAP = 1.3  # how far past its own room a look still counts
_COLD = np.log(FAINTEST / 2)
_GRID = grid(ROOM_SIDE // Room.STRIDE, ROOM_SIDE // Room.STRIDE, Room.STRIDE)


@dataclass(frozen=True, slots=True)
class Spot:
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
        """Only things in one layer get in each other's way: everything that stands, and each portal."""
        return max(0, int(self.kinds.argmax()) - STANDING + 1)


@dataclass(frozen=True, slots=True)
class Look:
    """One crop of one room, and what was spotted in and around it."""

    place: Place
    crop: Image
    spots: tuple[Spot, ...]


def _cluster(heat: Floats, shares: Floats, out: Floats, pixels: Points, plane: Points, radius: float) -> list[Spot]:
    """Each warm cell of the map votes for a foot point; votes that agree are one spot."""
    spots, free = [], np.ones(len(heat), bool)
    for first in np.argsort(-heat):
        if not free[first]:
            continue
        # From a low camera a pixel spans much of the floor, so near in the picture is near too.
        apart = np.minimum(np.hypot(*(plane - plane[first]).T) / radius, np.hypot(*(pixels - pixels[first]).T) / 4.5)
        voters = np.flatnonzero(free & (apart < 1))
        free[voters] = False
        weights = heat[voters] ** 2 / (heat[voters] ** 2).sum()
        mean, strongest = weights @ out[voters], np.sort(heat[voters])[::-1]
        colours = np.log(networks.chances(mean[Room.COLOUR]) + 1e-6)
        # A true piece warms about three cells, so one alone counts for less.
        chance = float(min(1, 0.6 * strongest[0] + 0.4 * strongest[1:2].sum()))
        spread = float(np.exp(mean[Room.SPREAD] - 2))
        spots.append(Spot(weights @ plane[voters], chance, weights @ shares[voters], colours, mean[Room.SHADE], spread))
    return spots


def _decode(out: Floats, frame: Points, view: View, place: Place) -> tuple[Spot, ...]:
    # Most of a map is cold, so the rest of the work is done on its few warm cells.
    cells = np.flatnonzero(out[..., Room.KIND].ravel() > _COLD) // len(KINDS)
    if not len(cells):
        return ()
    cells = np.unique(cells)
    out, middles = out.reshape(-1, Room.WIDTH)[cells], _GRID.reshape(-1, 2)[cells]
    heats, spots = networks.chance(out[:, Room.KIND]), []
    for layer in (slice(0, STANDING), *(slice(k, k + 1) for k in range(STANDING, len(KINDS)))):
        heat, standing = heats[..., layer].sum(-1), layer.start == 0
        warm = heat > FAINTEST
        if warm.any():
            pixels = middles[warm] + standing * out[warm][:, Room.OFFSET] * Room.STRIDE
            plane = view.to_plane(pixels @ frame[:2, :2].T + frame[:2, 2])
            near = reach(plane - plane_point(place)) < OVERLAP + 0.1
            shares = np.zeros((len(pixels), len(KINDS)), np.float32)
            shares[:, layer] = heats[warm][:, layer] / heat[warm][:, None]
            spots += _cluster(
                heat[warm][near], shares[near], out[warm][near], pixels[near], plane[near], 0.22 if standing else 0.6
            )
    return tuple(spot for spot in spots if spot.chance > FAINTEST)


def look_at_rooms(view: View, cuts: Sequence[tuple[Place, Points, Image]]) -> list[Look]:
    """Each cut is a room, the matrix from its crop to the picture, and the crop."""
    if not cuts:
        return []
    outs = networks.run("room", room_input(np.array([crop for _, _, crop in cuts])))
    return [
        Look(place, crop, _decode(out, frame, view, place))
        for (place, frame, crop), out in zip(cuts, outs, strict=True)
    ]


def pool(looks: Sequence[Look]) -> list[Spot]:
    """One spot for each thing. Every look that had it in view gets a say, also those that saw nothing there."""
    seen = sorted(((spot, k) for k, look in enumerate(looks) for spot in look.spots), key=lambda pair: -pair[0].chance)
    if not seen:
        return []
    centres = plane_points(look.place for look in looks)
    points, layers = np.array([spot.at for spot, _ in seen]), np.array([spot.layer for spot, _ in seen])
    says = np.clip((OVERLAP - reach(points[:, None] - centres)) / 0.45, 0, 1) ** 2
    apart = np.linalg.norm(points[:, None] - points, axis=2) + 9 * (layers[:, None] != layers)
    pooled, free = [], np.ones(len(seen), bool)
    for first in range(len(seen)):
        if not free[first]:
            continue
        members: dict[int, Spot] = {}
        for other in sorted(
            np.flatnonzero(free & (apart[first] < (0.6 if layers[first] else 0.27))), key=lambda k: apart[first, k]
        ):
            if seen[other][1] not in members:
                members[seen[other][1]], free[other] = seen[other][0], False
        weights = np.array([says[first, k] * spot.chance for k, spot in members.items()])
        if weights.sum() > 1e-4:
            chance = float(weights.sum() / says[first].sum())
            pooled.append(_mean(list(members.values()), weights / weights.sum(), chance))
    return _elbowed(pooled)


def _elbowed(spots: list[Spot]) -> list[Spot]:
    """Pieces are solid, so a spot very near a likelier one is probably that piece seen twice."""
    spots = sorted(spots, key=lambda spot: -spot.chance)
    solid: list[Points] = []
    for index, spot in enumerate(spots):
        if spot.layer:
            continue
        gap = float(np.linalg.norm(np.array(solid) - spot.at, axis=1).min()) if solid else SPACING
        if gap < SPACING:
            odds = spot.chance / (1.001 - spot.chance) * max(0.03, 2 * gap / SPACING - 1) ** 2
            spot = spots[index] = replace(spot, chance=odds / (1 + odds))
        if spot.chance > 0.5:
            solid.append(spot.at)
    return spots


def _mean(spots: list[Spot], weights: Points, chance: float) -> Spot:
    rows = np.array([np.concatenate([s.at, s.kinds, s.colours, s.shade, [s.spread]]) for s in spots])
    at, kinds, colours, shade, spread = np.split(weights @ rows, [2, 2 + len(KINDS), -4, -1])
    return Spot(at, chance, kinds, colours, shade, float(spread[0]))
