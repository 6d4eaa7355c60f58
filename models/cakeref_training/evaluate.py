"""Scores the shipped weights on folders of labelled renders."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from cakeref.errors import CakerefError, NoLabError
from cakeref.rules.parts import Cell, Colour, Rewards
from cakeref.vision import Observation, Reader, teach_start
from cakeref.vision.cells import neighbours
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.room_contents import OPTIONAL_TOKENS
from cakeref.vision.detection.tile_detection import detect_tiles
from cakeref_calibration.view import plane_point
from cakeref_training.labels import Label, cover_of, hidden_share, load
from cakeref_training.scenes.random_draws import Array

SAME_SPOT = 0.3  # Two pieces this near, in tile sides, are the same piece.
# A place that is truly covered beyond the first share must be estimated as covered beyond the second.
WELL_COVERED, CALLED_COVERED = 0.3, 0.15

Tally = defaultdict[str, list[bool]]
Pieces = dict[Cell, Counter[tuple[str, str | None]]]


def true_pieces(label: Label) -> Pieces:
    left = min(room.x for room in label.rooms)
    rooms: Pieces = {Cell(room.row, room.x - left): Counter() for room in label.rooms}
    for piece in label.pieces:
        if piece.row is not None and piece.x is not None and piece.kind not in OPTIONAL_TOKENS:
            rooms[Cell(piece.row, piece.x - left)][piece.kind, piece.colour] += 1
    return rooms


def seen_pieces(observation: Observation) -> Pieces:
    rooms: Pieces = {room.cell: Counter() for room in observation.reading.rooms}
    for seen in observation.detections:
        if seen.piece.kind not in OPTIONAL_TOKENS:
            rooms[seen.cell][seen.piece.kind, seen.piece.colour] += 1
    return rooms


def _score_unusual_things(tally: Tally, observation: Observation, label: Label) -> None:
    """Scores whether small things, portals or GLaDOS were taken for pieces, and whether fallen pieces were found."""

    def near(one: tuple[float, float], other: tuple[float, float]) -> bool:
        return bool(np.linalg.norm(label.view.to_plane(one) - label.view.to_plane(other)) < SAME_SPOT)

    true = [piece for piece in label.pieces if piece.kind not in OPTIONAL_TOKENS]
    seen = [each for each in observation.detections if each.piece.kind not in OPTIONAL_TOKENS]
    extra = [each.foot for each in seen if not any(near(each.foot, piece.foot) for piece in true)]
    for foot in label.small_things:
        tally["small things counted"].append(any(near(foot, other) for other in extra))
    for piece in label.pieces:
        if piece.row is None or piece.hidden:
            continue
        if piece.kind in OPTIONAL_TOKENS:
            tally["portals and GLaDOS counted"].append(any(near(piece.foot, other) for other in extra))
        elif piece.fallen:
            found = {(each.piece.kind, each.piece.colour) for each in seen if near(each.foot, piece.foot)}
            tally["fallen pieces read"].append((piece.kind, piece.colour) in found)


def _score_cover(tally: Tally, image: Array, label: Label) -> None:
    """Scores the tile network alone, at the true places of the rooms and of the empty places beside them."""
    picture, cover, rooms = Pyramid(image), cover_of(label), [(room.row, room.x) for room in label.rooms]
    white = wall_whites(picture, label.view, rooms)[0]
    for place, look in detect_tiles(picture, label.view, {*rooms, *neighbours(rooms)}, white).items():
        name, share = "rooms" if place in rooms else "empty places", hidden_share(cover, label.view, plane_point(place))
        if share > WELL_COVERED:
            tally[f"covered {name} found"].append(look.covered > CALLED_COVERED)
        elif not share:
            tally[f"clear {name} called covered"].append(look.covered > CALLED_COVERED)
        if place not in rooms:
            tally["tiles seen in empty places"].append(look.present > 0.5)


def _score(tally: Tally, reader: Reader, image: Array, label: Label) -> None:
    try:
        observation = reader.read(image)
        seen, rooms = seen_pieces(observation), {room.cell: room for room in observation.reading.rooms}
        _score_unusual_things(tally, observation, label)
    except NoLabError:
        seen, rooms = {}, {}
    truth, sure = true_pieces(label), bool(rooms) and all(room.sure for room in rooms.values())
    tally["tables"].append(seen == truth)
    tally["layouts"].append(seen.keys() == truth.keys())
    tally["wrong yet sure"].append(seen != truth and sure)
    tally["right yet unsure"].append(seen == truth and not sure)
    occupied = {(piece.row, piece.x) for piece in label.pieces}
    for (cell, pieces), room in zip(truth.items(), label.rooms, strict=True):
        tally["rooms"].append(seen.get(cell) == pieces)
        tally["rooms wrong yet sure"].append(cell in rooms and rooms[cell].sure and seen[cell] != pieces)
        if room.face and (room.row, room.x) not in occupied:
            tally["rewards"].append(
                cell in rooms and rooms[cell].rewards == Rewards(**Counter(filter(None, room.face)))
            )


def _percentages(tally: Tally) -> dict[str, float]:
    return {
        "pictures": len(tally["tables"]),
        **{key: round(100 * float(np.mean(flags)), 2) for key, flags in tally.items()},
    }


def evaluate(folder: Path) -> dict[str, float]:
    tally: Tally = defaultdict(list)
    for path in sorted(folder.glob("*.json")):
        image, label = load(path)
        _score(tally, Reader(), image, label)
        _score_cover(tally, image, label)
    return _percentages(tally)


def evaluate_teaching(folder: Path) -> dict[str, dict[str, float]]:
    """Scores each owner's tables before and after teaching.

    The teaching uses OWNER-0, the start position, with one subject of each colour pointed at.
    """
    before: Tally = defaultdict(list)
    after: Tally = defaultdict(list)
    for start in sorted(folder.glob("*-0.json")):
        image, label = load(start)
        pointed = {Colour(p.colour): p.foot for p in label.pieces if p.colour and p.row == 0}
        try:
            taught = Reader(teach_start(Reader().read(image), pointed=pointed))
        except CakerefError:
            taught = Reader()
        for path in sorted(folder.glob(start.name.replace("-0.", "-[1-9]."))):
            _score(before, Reader(), *load(path))
            _score(after, taught, *load(path))
    return {"before teaching": _percentages(before), "after teaching": _percentages(after)}
