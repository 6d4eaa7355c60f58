"""The geometry of a map of the lab. Only places are turned and mirrored, so that text and pieces stay upright."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cakeref.i18n.wording import Wording
from cakeref.presenters.map_turn import map_turn
from cakeref.rules import Colour, Game, Room, Token
from cakeref.vision import Observation
from cakeref_calibration.view import HEXAGON, ROW_STEP, plane_point, plane_points

SIDE = 40  # SVG units in a tile's side
PIECES_IN_A_LINE = 3
PIECE_STEP = 21
EDGE_NAME_DISTANCE = 1.6  # tile sides from the outermost room's centre
EDGE_NAME_HALF_SIZE = (24, 16)


class MapPiece(NamedTuple):
    """All the pieces of one kind and colour in a room."""

    kind: str
    colour: Colour | None
    number: int
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class MapRoom:
    name: str
    x: float
    y: float
    majority: Colour | None
    old: bool
    pieces: list[MapPiece]
    description: str


@dataclass(frozen=True, slots=True)
class ReportMap:
    box: str
    hexagon: str
    rooms: list[MapRoom]
    new_edge: tuple[float, float]  # where its name goes
    old_edge: tuple[float, float]


def map_of(game: Game, words: Wording, observation: Observation | None) -> ReportMap:
    """As the lab lies in the observation's picture."""
    angle = math.radians(map_turn(observation))
    mirror = -1 if observation and observation.view.mirrored else 1
    matrix = SIDE * np.array(
        [[mirror * math.cos(angle), mirror * math.sin(angle)], [-math.sin(angle), math.cos(angle)]]
    )
    rooms = []
    for cell, room in sorted(game.lab.items()):
        x, y = (plane_point(cell) @ matrix).round(1)
        old, description = cell in game.old_edge, words.contents(cell, room)
        rooms.append(MapRoom(words.room(cell), x, y, game.majority(cell), old, _pieces(room), description))
    centres = plane_points(game.lab or [(1, 0)])
    ends = centres[:, 0].min() - EDGE_NAME_DISTANCE, centres[:, 0].max() + EDGE_NAME_DISTANCE
    edges = (np.array([(end, ROW_STEP) for end in ends[:: game.forward]]) @ matrix).round(1)
    drawn = np.concatenate([(centres[:, None] + HEXAGON).reshape(-1, 2) @ matrix, edges - EDGE_NAME_HALF_SIZE])
    drawn = np.concatenate([drawn, edges + EDGE_NAME_HALF_SIZE])
    box = " ".join(f"{value:.0f}" for value in (*drawn.min(0), *np.ptp(drawn, axis=0)))
    (new_x, new_y), (old_x, old_y) = edges
    return ReportMap(box, svg_points(0.95 * HEXAGON @ matrix), rooms, (new_x, new_y), (old_x, old_y))


def svg_points(corners: Iterable[Iterable[float]]) -> str:
    return " ".join(",".join(f"{value:.1f}" for value in corner) for corner in corners)


def _pieces(room: Room) -> list[MapPiece]:
    groups: list[tuple[str, Colour | None, int]] = [("subject", *group) for group in room.subject_counts.items()]
    groups += [("cake", *group) for group in room.cake_counts.items()]
    groups += [(token, None, 1) for token in Token if token in room.tokens]
    lines = [groups[at : at + PIECES_IN_A_LINE] for at in range(0, len(groups), PIECES_IN_A_LINE)]
    step = min(PIECE_STEP, 46 / max(1, len(lines)))
    return [
        MapPiece(*group, (across - (len(line) - 1) / 2) * PIECE_STEP, 6 + (down - (len(lines) - 1) / 2) * step)
        for down, line in enumerate(lines)
        for across, group in enumerate(line)
    ]
