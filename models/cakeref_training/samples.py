"""Draws the samples, the window's demo and the tests' pictures from fixed seeds."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from cakeref_training import taught_sets
from cakeref_training.evaluate import true_pieces
from cakeref_training.evenings import BUSY, TIDY, Evening, simulate
from cakeref_training.evenings.films import FIXED, FilmSetup, write_film
from cakeref_training.evenings.films.answers import rooms_json
from cakeref_training.evenings.films.table import TableRenderer
from cakeref_training.scenes.random_draws import Array
from cakeref_training.validation import validation_scene

JPEG_QUALITY, FILM_QUALITY = 88, 27
DEMO_HABITS = replace(TIDY, players=(3,), turns=9, fouls=0.7, glados=0, cards=0.3)
DEMO_SHOT = replace(FIXED, elevations=(62, 72), strays=0)
# Validation tables that the shipped weights read well. They catch a loss of accuracy, and do not measure it.
TEST_TABLES = {"plain": (0, 1, 2, 5, 7, 8), "hard": (3, 8, 10, 11)}

Rooms = list[dict[str, Any]]  # the right answer for each room


def write_samples(checkout: Path) -> None:
    """The demo's answers go among the tests, because the window does not need them."""
    samples, demo = checkout / "samples", checkout / "assistant/cakeref/demo"
    demo_answers, tables = checkout / "tests/demo", checkout / "tests/vision/tables"
    for folder in (samples, demo, demo_answers, tables):
        folder.mkdir(parents=True, exist_ok=True)

    _write_picture(*_after_turn(simulate(18, BUSY), 11, FIXED), samples / "table.jpg", samples)
    game = _with_look(simulate(2739, replace(TIDY, players=(3,), most_turns=15)), 54)
    _write_picture(*_after_turn(game, 11, DEMO_SHOT), demo / "table.jpg", demo_answers)
    for kind, numbers in TEST_TABLES.items():
        for number in numbers:
            _write_picture(*_validation_table(kind, number), tables / f"{kind}-{number:02}.jpg", tables)
    write_lessons(checkout / "tests/vision/lessons")

    evening = simulate(18, replace(BUSY, players=(4,), turns=3, most_turns=5))
    _write_film(evening, FIXED, samples / "evening.mp4", samples)
    _write_film(_with_look(simulate(736, DEMO_HABITS), 155), DEMO_SHOT, demo / "demo.mp4", demo_answers)


def write_lessons(folder: Path) -> None:
    """Three lessons on a set of miniatures, and a fourth picture to read afterwards."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(taught_sets.LESSONS + 1):
        image, label = taught_sets.scene("miniatures", 0, number)
        rooms = [
            {**room.cell._asdict(), "subjects": room.subjects, "cakes": room.cakes, "tokens": sorted(room.tokens)}
            for room in taught_sets.true_rooms(label)
        ]
        _write_picture(image, rooms, folder / f"{number}.jpg", folder)


def _with_look(evening: Evening, seed: int) -> Evening:
    """The same game on another table. Once a game has been played, its seed decides only how it looks."""
    return replace(evening, seed=seed)


def _after_turn(evening: Evening, turn: int, shot: FilmSetup) -> tuple[Array, Rooms]:
    rng = np.random.default_rng([31, evening.seed])
    camera = shot.camera(rng, evening)
    state = [state for state in evening.states if state.time <= evening.turns[turn - 1].time][-1]
    centres = camera.pixels(state.places(sorted(state.lab))).round(1).tolist()
    rooms = [room | {"centre": centre} for room, centre in zip(rooms_json(state.lab), centres, strict=True)]
    return cv2.GaussianBlur(TableRenderer(rng, evening, camera).picture(state, []), (3, 3), 0.55), rooms


def _validation_table(kind: str, number: int) -> tuple[Array, Rooms]:
    image, label = validation_scene(kind, number)
    rooms = [
        {
            "row": cell.row,
            "x": cell.x,
            "subjects": {colour: count for (what, colour), count in pieces.items() if what == "subject"},
            "cakes": {colour: count for (what, colour), count in pieces.items() if what == "cake"},
            "tokens": [what for what, colour in pieces if colour is None],
            "rewards": Counter(icon for icon in room.face or () if icon),
        }
        for room, (cell, pieces) in zip(label.rooms, true_pieces(label).items(), strict=True)
    ]
    return image, rooms


def _write_picture(image: Array, rooms: Rooms, path: Path, answers_folder: Path) -> None:
    path.write_bytes(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes())
    (answers_folder / f"{path.stem}.json").write_text(json.dumps({"rooms": rooms}))


def _write_film(evening: Evening, shot: FilmSetup, path: Path, answers_folder: Path) -> None:
    path.unlink(missing_ok=True)  # or the film that is there would be kept
    write_film(evening, shot, path, FILM_QUALITY).with_suffix(".json").replace(answers_folder / f"{path.stem}.json")
