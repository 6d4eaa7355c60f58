"""Measures `cakeref calibrate pieces`: teaches three pictures of a set, and reads other pictures of it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from cakeref.errors import NoLabError
from cakeref.reading import RoomReading
from cakeref.rules import Cell, Colour, Token
from cakeref.vision import Lesson, Reader, teach_pieces
from cakeref.vision.detection.room_contents import OPTIONAL_TOKENS
from cakeref_calibration.view import plane_point
from cakeref_training.labels import Label, load, save
from cakeref_training.scenes import pieces, unseen_pieces
from cakeref_training.scenes.camera import webcam
from cakeref_training.scenes.custom_pieces import MAKERS, Shape, moulds
from cakeref_training.scenes.layout import PiecePlacer, TableLayout, lab_shape
from cakeref_training.scenes.pieces import Mould, Paint
from cakeref_training.scenes.random_draws import Array, Rng, hsv, pick
from cakeref_training.scenes.render import render
from cakeref_training.scenes.sensor import compress_as_video, develop
from cakeref_training.scenes.tiles import random_face

LESSONS, TESTS = 3, 8  # pictures of each copy of a set
_SUBJECTS, _CAKES = MAKERS["subject"], MAKERS["cake"]


@dataclass(frozen=True)
class PieceSet:
    shapes: dict[str, Shape] = field(default_factory=dict)  # by kind; the others are the box's
    repainted: bool = False  # in colours that have nothing to do with their names


SETS = {
    "boxed": PieceSet(),
    "miniatures": PieceSet({"subject": _SUBJECTS["miniature"], "cake": _CAKES["wedge"]}),
    "pawns": PieceSet({"subject": _SUBJECTS["pawn"], "cake": _CAKES["block"]}, repainted=True),
    "meeples": PieceSet({"subject": _SUBJECTS["meeple"], "cake": _CAKES["disc"]}),
    "cubes": PieceSet({"subject": _CAKES["block"], "cake": _CAKES["disc"]}),
    "horses": PieceSet({"subject": unseen_pieces.horse, "cake": unseen_pieces.doughnut}),
    "astronauts": PieceSet({"subject": unseen_pieces.astronaut, "cake": unseen_pieces.star}),
    "houses": PieceSet({"subject": unseen_pieces.house, "cake": unseen_pieces.muffin}, repainted=True),
    "tokens": PieceSet(
        {
            "turret": unseen_pieces.horse,
            "cube": unseen_pieces.house,
            "orange_portal": unseen_pieces.star,
            "blue_portal": unseen_pieces.muffin,
        }
    ),
}


def _placer(name: str, copy: int, table: TableLayout) -> PiecePlacer:
    """The pieces of one copy of a set."""
    own, chosen = np.random.default_rng([12, list(SETS).index(name), copy]), SETS[name]
    colours = pieces.paints(own, repainted=False)
    if chosen.repainted:
        hues = own.uniform(0, 360) + 90 * own.permutation(4)
        colours = [Paint(p.name, hsv(hue, own.uniform(0.55, 0.95), 0.8)) for p, hue in zip(colours, hues, strict=True)]

    def make(rng: Rng, kind: str, colours: list[Paint]) -> list[Mould]:
        shape = chosen.shapes.get(kind)
        return moulds(int(rng.integers(2**32)), shape, colours) if shape else pieces.boxed(rng, kind, colours)

    placer = PiecePlacer(own, table, colours, 0, make)
    for token in Token:
        paint = [Paint(None, hsv(own.uniform(90, 170), 0.7, 0.7))]
        placer.tokens[token] = (
            make(own, token, paint)[0] if token in chosen.shapes else Mould(*pieces.token(own, token))
        )
    return placer


def scene(name: str, copy: int, number: int) -> tuple[Array, Label]:
    """Picture 0 is the start position. The tests are frames of video, and the second half have another light."""
    look = 100 * list(SETS).index(name) + copy
    own, rng = np.random.default_rng([13, look]), np.random.default_rng([14, look, number])
    table = TableLayout({cell: random_face(rng) for cell in lab_shape(rng, int(rng.integers(8)) if number else 0)})
    placer, cells = _placer(name, copy, table), list(table.faces)
    placer.rng, players = rng, own.permutation(len(Colour))[: 2 + copy % 3].tolist()
    if number:
        crowding = rng.dirichlet(np.full(len(cells), 2))
        for colour in players:
            for kind in ["subject"] * int(rng.integers(3, 7)) + ["cake"] * int(rng.integers(2, 5)):
                cell = cells[rng.choice(len(cells), p=crowding)]
                placer.put(kind, colour, plane_point(cell), cell)
    else:
        placer.start(players)
    for token in Token:
        if number and (token in SETS[name].shapes or rng.random() < 0.35):
            placer.put(token, None, plane_point(cell := pick(rng, cells)), cell)
    camera = webcam(own, table.centres, (50, 85), (1280, 720))
    image, label = render(rng, table, camera, [], False, look=look + 50 * (number >= LESSONS + TESTS // 2))
    image = develop(rng, image, camera.size, 0.3)
    return (image if number < LESSONS else compress_as_video(rng, image)), label


def true_rooms(label: Label) -> tuple[RoomReading, ...]:
    left, rooms = min(room.x for room in label.rooms), []
    for room in label.rooms:
        here = [piece for piece in label.pieces if (piece.row, piece.x) == (room.row, room.x)]
        subjects, cakes = (
            Counter(Colour(str(p.colour)) for p in here if p.kind == kind) for kind in ("subject", "cake")
        )
        tokens = frozenset(Token(piece.kind) for piece in here if not piece.colour)
        rooms.append(RoomReading(Cell(room.row, room.x - left), dict(subjects), dict(cakes), tokens))
    return tuple(rooms)


def _pictures(folder: Path, name: str, copy: int) -> list[Lesson]:
    folder.mkdir(parents=True, exist_ok=True)
    lessons = []
    for number in range(LESSONS + TESTS):
        if not (path := folder / f"{name}-{copy}-{number}.json").exists():
            save(path.with_suffix(".jpg"), *scene(name, copy, number))
        image, label = load(path)
        lessons.append(Lesson(path.stem, image, true_rooms(label)))
    return lessons


def _score(reader: Reader, tests: list[Lesson], ignored: set[Token]) -> Counter[str]:
    total: Counter[str] = Counter()
    for test in tests:
        try:
            read = {room.cell: room for room in reader.read(test.image).reading.rooms}
        except NoLabError:
            read = {}
        for true in test.rooms:
            seen = read.get(true.cell, RoomReading(true.cell, sure=False, covered=True))
            right = (seen.subjects, seen.cakes, seen.tokens - ignored) == (
                true.subjects,
                true.cakes,
                true.tokens - ignored,
            )
            total.update(rooms=1, right=right and not seen.covered, covered=seen.covered, unsure=not seen.sure)
            total.update(wrong_yet_sure=not right and seen.sure and not seen.covered)
    return total


def score_set(folder: Path, name: str, copy: int) -> tuple[Counter[str], Counter[str]]:
    """Counts of the test pictures' rooms, before and after teaching. Portals and GLaDOS count only if replaced."""
    pictures, ignored = (
        _pictures(folder, name, copy),
        {token for token in OPTIONAL_TOKENS if token not in SETS[name].shapes},
    )
    result = teach_pieces(pictures[:LESSONS], Reader())
    before, after = (
        _score(reader, pictures[LESSONS:], ignored)
        for reader in (Reader(), Reader(result.palette, None, result.pieces))
    )
    return before, after
