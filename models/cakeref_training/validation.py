"""Our own validation tables: no more pieces than the box holds, from seeds that training never uses."""

from pathlib import Path

import cv2
import msgspec
import numpy as np

from cakeref_training.labels import Label, save
from cakeref_training.scenes.camera import close_up, webcam
from cakeref_training.scenes.layout import add_cover, add_hand, set_table
from cakeref_training.scenes.overlays import obstruct
from cakeref_training.scenes.pieces import Paint, paints
from cakeref_training.scenes.random_draws import Array, Rng, hsv, pick
from cakeref_training.scenes.render import render
from cakeref_training.scenes.sensor import compress_as_video, develop

SETS = {"plain": 120, "hard": 120, "close": 80, "strange": 120, "covered": 100}
OWNERS, TABLES_EACH = 12, 6  # repainted copies of the game, and pictures of each after its start position


def _evening(rng: Rng, covered: bool) -> tuple[Array, Label]:
    """A frame of video, either with things over the lab or with small things and fallen pieces in its rooms."""
    clumsiness, small_things = (0, 0) if covered else (0.1, 3)
    table = set_table(rng, paints(rng, repainted=False), False, True, clumsiness, small_things)
    cover = pick(rng, ["hand", "hand", "thing", "thing", "window"]) if covered else None
    if cover in ("hand", "thing"):
        (add_hand if cover == "hand" else add_cover)(rng, table)
    camera = webcam(rng, table.centres, pick(rng, [(28, 36), (45, 89), (45, 89)]), (1280, 720))
    image, label = render(rng, table, camera, [], glare=rng.random() < 0.35)
    if cover == "window":
        image, label = obstruct(rng, image, label, window=True)
    return compress_as_video(rng, develop(rng, image, camera.size, 0.3)), label


def validation_scene(kind: str, number: int) -> tuple[Array, Label]:
    rng = np.random.default_rng([2 + list(SETS).index(kind), number])
    if kind in ("strange", "covered"):
        return _evening(rng, covered=kind == "covered")
    colours, start = paints(rng, repainted=False), rng.random() < 0.08
    table = set_table(rng, colours, start, natural=True, clumsiness=0.01 if kind == "hard" else 0)
    if kind == "plain":
        camera = webcam(rng, table.centres, (58, 89), (1280, 720))
    elif kind == "hard":
        camera = webcam(rng, table.centres, (35, 60), pick(rng, [(1280, 720), (1280, 720), (640, 480)]))
    else:  # a phone held low and near, as in snapshots
        while (camera := close_up(rng, table.centres)).position[2] > 4.5:
            pass
    image, label = render(rng, table, camera, [], glare=kind != "plain" and rng.random() < 0.5)
    return develop(rng, image, camera.size, 1 if kind == "hard" else 0.4), label


def _repainted(rng: Rng, owner: int) -> list[Paint]:
    """Four paints, named by seat: every other owner's purple is nearly blue, and the rest have hues of their own."""
    boxed = paints(rng, repainted=False)
    if owner % 2:
        return [
            boxed[0],
            Paint("blue", hsv(200, 0.75, 0.8)),
            boxed[2],
            Paint("purple", hsv(rng.uniform(228, 245), 0.75, 0.7)),
        ]
    hues = rng.uniform(0, 360) + 90 * rng.permutation(4) + rng.uniform(-15, 15, 4)
    return [
        Paint(paint.name, hsv(hue, rng.uniform(0.55, 0.95), rng.uniform(0.6, 0.95)))
        for paint, hue in zip(boxed, hues, strict=True)
    ]


def owners_scene(owner: int, number: int) -> tuple[Array, Label]:
    """Picture 0 is the start position. All of one owner's share paints and a coloured lamp beyond training's casts."""
    own, rng = np.random.default_rng([9, owner]), np.random.default_rng([10, owner, number])
    colours, hue = _repainted(own, owner), own.uniform(0, 360)
    table = set_table(rng, colours, start=number == 0, natural=number > 0)
    camera = webcam(rng, table.centres, (60, 89), (1280, 720))
    image, label = render(rng, table, camera, [], glare=False, look=owner)
    lamp = np.diag(hsv(hue, 0.3, 1) / 255)
    return develop(rng, cv2.transform(image, lamp), camera.size, 0.4), label


def write_validation(folder: Path) -> None:
    wanted = [(f"{kind}/{k:03}", validation_scene, kind, k) for kind, count in SETS.items() for k in range(count)]
    owned = [(f"repainted/{o:02}-{k}", owners_scene, o, k) for o in range(OWNERS) for k in range(TABLES_EACH + 1)]
    for name, scene, group, number in [*wanted, *owned]:
        path = folder / f"{name}.jpg"
        if not path.with_suffix(".json").exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            image, label = scene(group, number)  # type: ignore[operator]
            save(path, image, msgspec.structs.replace(label, spares=[]))
