"""Where pieces, arrows and names stand on the lab, for the window and the pages alike. Lengths are in tile sides."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from cakeref.presenters.lab_map import Edge, LabMap, MapRoom
from cakeref.rules import Cell, Colour, Token
from cakeref_calibration.view import HEXAGON, Points, plane_point

NAME_BELOW = 0.62  # a room's centre
ArrowKind = Literal["way", "last-move", "put-back", "step"]


class Item(NamedTuple):
    kind: Literal["subject", "cake", "token", "reward"]
    name: str  # the colour, the token or the prize
    number: int = 1


class PlacedItem(NamedTuple):
    """Its place is measured from the room's centre on the screen, so that it stays upright when the lab is turned."""

    item: Item
    x: float
    y: float
    size: float


@dataclass(frozen=True, slots=True)
class Arrow:
    kind: ArrowKind
    target: Cell
    head: Points
    shaft: Points | None = None
    width: float = 0


def room_items(room: MapRoom) -> list[PlacedItem]:
    rewards = [Item("reward", prize) for prize, count in room.rewards for _ in range(count)]
    subjects = [Item("subject", colour, room.subjects[colour]) for colour in Colour if room.subjects.get(colour)]
    others = [Item("cake", colour, count) for colour, count in room.cakes.items()]
    others += [Item("token", token) for token in Token if token in room.tokens]
    placed = _row(rewards, -0.61, 0.26, 0.9)
    if subjects and others:
        return placed + _row(subjects, -0.22, 0.46, 1.52) + _row(others, 0.22, 0.42, 1.5)
    return placed + _row(subjects or others, -0.02, 0.62, 1.52)


def _row(items: list[Item], y: float, largest: float, width: float) -> list[PlacedItem]:
    size = min(largest, width / max(len(items), 1))
    return [PlacedItem(item, (at - (len(items) - 1) / 2) * size * 1.04, y, size) for at, item in enumerate(items)]


def arrows(lab: LabMap) -> Iterator[Arrow]:
    yield from (_way(*ends) for ends in lab.arrows if ends[0] != ends[1])
    yield from (_arrow("last-move", *ends, 0.035, 0.45, aside=0.3) for ends in lab.last_move if ends[0] != ends[1])
    yield from (_arrow("put-back", *ends, 0.16, 0.3) for ends in lab.put_back if ends[0] != ends[1])
    yield from (_arrow("step", *ends, 0.13, 0.3) for ends in lab.step_arrows if ends[0] != ends[1])


def _way(source: Cell, target: Cell) -> Arrow:
    """A small arrow across the wall between two rooms, or a long one through the portals."""
    if math.dist(plane_point(source), plane_point(target)) > 2:
        return _arrow("way", source, target, 0.06, 0.55)
    along, across = _directions(source, target)
    steps = ((1.18, 0.2), (0.8, 0.4), (0.88, 0.2), (0.8, 0))  # to one side, clear of the way back
    return Arrow("way", target, np.array([plane_point(source) + a * along + b * across for a, b in steps]))


def _arrow(kind: ArrowKind, source: Cell, target: Cell, width: float, reach: float, aside: float = 0) -> Arrow:
    """It begins and ends `reach` from the rooms' centres."""
    (along, across), head = _directions(source, target), 0.16 + 1.9 * width
    start = plane_point(source) + reach * along + aside * across
    tip = plane_point(target) - reach * along + aside * across
    base, barb = tip - head * along, 0.6 * head * across
    return Arrow(kind, target, np.array([tip, base + barb, base - barb]), np.array([start, base]), width)


def _directions(source: Cell, target: Cell) -> tuple[Points, Points]:
    way = plane_point(target) - plane_point(source)
    along = way / math.hypot(*way)
    return along, np.array([-along[1], along[0]])


def edge_lines(edge: Edge) -> list[Points]:
    """The outer wall of each of its rooms."""
    return [plane_point(cell) + HEXAGON[1:3] * (edge.outward, 1) * 1.02 for cell in edge.rooms]


def edge_name_places(edge: Edge) -> Points:
    """Beyond its two corners. The name goes to the one that is lower on the screen."""
    corners = (edge.rooms[0], -1.2), (edge.rooms[-1], 1.2)
    return np.array([plane_point(cell) + (edge.outward * 1.2, down) for cell, down in corners])
