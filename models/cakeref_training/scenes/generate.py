"""Writes a folder of labelled scenes. Each depends on its number alone, so a run that was stopped can resume."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from cakeref_training.labels import Label, save
from cakeref_training.scenes.camera import close_up
from cakeref_training.scenes.custom_pieces import assorted
from cakeref_training.scenes.layout import add_clutter, add_cover, add_hand, set_table
from cakeref_training.scenes.pieces import Paint, paints
from cakeref_training.scenes.random_draws import Array, grey, pick
from cakeref_training.scenes.render import render


def training_scene(number: int, photographs: list[Path]) -> tuple[Array, Label]:
    rng = np.random.default_rng([1, number])
    colours = paints(rng, repainted=rng.random() < 0.22)
    start, clumsiness, small_things = rng.random() < 0.06, pick(rng, [0, 0.05, 0.12, 0.3]), pick(rng, [0, 2, 4, 7])
    table = set_table(rng, colours, start, natural=False, clumsiness=clumsiness, small_things=small_things)
    has_lab = rng.random() > 0.04
    if not has_lab:
        table.objects = table.objects[: rng.integers(1, 20)]
        for _ in range(rng.integers(0, 25)):
            add_clutter(rng, table, anywhere=True)
    camera = close_up(rng, table.centres)
    low = camera.position[2] < 6
    if has_lab and rng.random() < 0.25:
        add_cover(rng, table)
    for _ in range(rng.binomial(3, 0.1 if low else 0.22)):
        add_hand(rng, table)
    if number % 5 == 4:  # A deep, sharp shadow across an icon is what most resembles a piece.
        return render(rng, table, camera, photographs, False, has_lab, bare_bulb=True)
    return render(rng, table, camera, photographs, rng.random() < (0.7 if low else 0.5), has_lab)


def custom_scene(number: int, photographs: list[Path]) -> tuple[Array, Label]:
    """A table with pieces of other shapes. It has no dice or sweets, since an owner may use those as pieces."""
    rng = np.random.default_rng([11, number])
    colours = [
        Paint(None, pick(rng, [grey(rng, 14, 60), grey(rng, 200, 250)])) if rng.random() < 0.06 else paint
        for paint in paints(rng, repainted=rng.random() < 0.45)
    ]
    table = set_table(rng, colours, rng.random() < 0.06, False, pick(rng, [0, 0, 0.05]), moulds=assorted)
    camera = close_up(rng, table.centres)
    while camera.position[2] < 5:  # pieces of unknown shape cannot be counted from so low
        camera = close_up(rng, table.centres)
    for _ in range(rng.binomial(2, 0.25)):
        add_hand(rng, table)
    return render(rng, table, camera, photographs, rng.random() < 0.3, bare_bulb=number % 8 == 7)


def generate(
    folder: Path,
    numbers: range,
    photographs: list[Path],
    scene: Callable[[int, list[Path]], tuple[Array, Label]] = training_scene,
) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        path = folder / f"{number:06}.jpg"
        if not path.with_suffix(".json").exists():
            save(path, *scene(number, photographs))
