"""Scores the shipped weights on folders of labelled renders."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from cakeref.errors import CakerefError, NoLabError
from cakeref.rules.parts import Cell, Colour, Rewards
from cakeref.vision import Reader, Sight, teach_start
from cakeref.vision.detection.room_contents import UNSEEN_TOKENS
from cakeref_training.labels import Label, load
from cakeref_training.scenes.random_draws import Array

Tally = defaultdict[str, list[bool]]
Pieces = dict[Cell, Counter[tuple[str, str | None]]]


def true_pieces(label: Label) -> Pieces:
    left = min(room.x for room in label.rooms)
    rooms: Pieces = {Cell(room.row, room.x - left): Counter() for room in label.rooms}
    for piece in label.pieces:
        if piece.row is not None and piece.x is not None and piece.kind not in UNSEEN_TOKENS:
            rooms[Cell(piece.row, piece.x - left)][piece.kind, piece.colour] += 1
    return rooms


def seen_pieces(sight: Sight) -> Pieces:
    rooms: Pieces = {room.cell: Counter() for room in sight.reading.rooms}
    for seen in sight.sightings:
        if seen.piece.kind not in UNSEEN_TOKENS:
            rooms[seen.cell][seen.piece.kind, seen.piece.colour] += 1
    return rooms


def _score(tally: Tally, reader: Reader, image: Array, label: Label) -> None:
    try:
        sight = reader.read(image)
        seen, rooms = seen_pieces(sight), {room.cell: room for room in sight.reading.rooms}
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
        if room.face and (room.row, room.x) not in occupied:
            tally["rewards"].append(
                cell in rooms and rooms[cell].rewards == Rewards(**Counter(filter(None, room.face)))
            )


def _percentages(tally: Tally) -> dict[str, float]:
    return {
        "pictures": len(tally["tables"]),
        **{key: round(100 * float(np.mean(flags)), 1) for key, flags in tally.items()},
    }


def evaluate(folder: Path) -> dict[str, float]:
    tally: Tally = defaultdict(list)
    for path in sorted(folder.glob("*.json")):
        _score(tally, Reader(), *load(path))
    return _percentages(tally)


def evaluate_teaching(folder: Path) -> dict[str, dict[str, float]]:
    """Each owner's tables, before and after a lesson from OWNER-0 in which one subject of each colour is pointed at."""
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
