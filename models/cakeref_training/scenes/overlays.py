"""Things drawn over a finished picture. They cost little, so training adds new ones each time that it uses a scene."""

import cv2
import msgspec
import numpy as np

from cakeref_calibration.view import plane_point
from cakeref_training.labels import Label, cover_of, encode_cover, hidden_share
from cakeref_training.scenes import props, tabletops
from cakeref_training.scenes.meshes import rectangle
from cakeref_training.scenes.random_draws import Array, Rng, circle, clouds, grey, log_uniform, near, pick, turn

# How opaque a mirrored window is where it begins to hide pieces, where it counts in full, and where they are gone.
GLARE_BEGINS, GLARE_COVERS, GLARE_HIDES = 0.42, 0.62, 0.82


def mottling(rng: Rng, size: tuple[int, int]) -> Array:
    """Gains around 1, like blotches, veins and creases on skin or folds in cloth."""
    width, height = size
    field = np.zeros((height, width), np.float32)
    for bump, most in ((45, 0.13), (14, 0.09), (4, 0.06)):
        across, down = (max(2, round(side / bump / log_uniform(rng, 0.5, 2.5))) for side in size)
        field += clouds(rng, size, across, down) * rng.uniform(0, most)
    creases = np.abs(clouds(rng, size, width // 22 + 2, height // 22 + 2)) < rng.uniform(0, 0.12)
    return np.asarray(1 + field - cv2.blur(creases.astype(np.float32), (3, 3)) * rng.uniform(0, 0.35), np.float32)


def _filled(shapes: list[Array], size: tuple[int, int], blur: float) -> Array:
    mask = np.zeros(size[::-1], np.uint8)
    for shape in shapes:
        cv2.fillPoly(mask, [np.round(shape).astype(np.int32)], (255,))
    return cv2.GaussianBlur(mask, (0, 0), blur).astype(np.float32) / 255


def _window(rng: Rng, size: tuple[int, int], at: Array, scale: float) -> tuple[Array, Array]:
    """The colours and the opacity of a window's panes, mirrored in something glossy."""
    pane, axes = rng.uniform(1.2, 4.5, 2), turn(rng.normal(0, 0.3)) @ (np.eye(2) + rng.normal(0, 0.08, (2, 2))) * scale
    counts, bar = rng.integers(1, 3, 2), rng.uniform(0.1, 0.4)
    panes = [rectangle(*(pane - bar)) + (np.array(k) - (counts - 1) / 2) * pane for k in np.ndindex(*counts)]
    opacity = _filled([each @ axes.T + at for each in panes], size, log_uniform(rng, 1, 7)) * rng.uniform(0.25, 0.95)
    return np.full((*size[::-1], 3), grey(rng, 170, 255), np.uint8), opacity


def _cut_out(rng: Rng, size: tuple[int, int], at: Array, scale: float) -> tuple[Array, Array]:
    """The colours and the opacity of something opaque, of a kind that the meshes may lack."""
    if rng.random() < 0.55:
        width, curl = rng.uniform(1.1, 1.5), pick(rng, [0.3, 1, 1])
        shapes = [circle(14) * (1.5, width), rectangle(9, 1.5 * width) - (5, 0)]
        for k in (-2.6, -1.5, -0.5, 0.5, 1.5):
            finger = rectangle(curl * rng.uniform(2, 3) + 0.6, 0.52, 0.25) + (1.1 * curl, 0)
            shapes.append(finger @ turn(k * rng.uniform(0, 0.2)).T + (-0.6 if k < -2 else 1.1, 0.42 * width * k))
        colour = props.skin_colour(rng) if rng.random() < 0.8 else props.sleeve_colour(rng)
        sheet: Array = np.full((*size[::-1], 3), colour[::-1], np.uint8)
    else:
        outline = pick(rng, [circle(24), circle(24), rectangle(1.5, 2.1), circle(9) * rng.uniform(0.6, 1.2, (9, 1))])
        shapes = [outline * rng.uniform(0.6, 1.3)]
        plain = np.full((8, 8, 3), props.sleeve_colour(rng), np.uint8)
        sheet = cv2.resize(pick(rng, [np.tile(tabletops.card(rng), (3, 5, 1)), plain]), size)
    axes = turn(rng.uniform(0, 2 * np.pi)) * scale * rng.uniform(0.8, 1.2)
    shapes = [shape @ axes.T + at for shape in shapes]
    opacity = _filled(shapes, size, log_uniform(rng, 0.6, 2.5))
    if len(shapes) == 1 and rng.random() < 0.6:
        middle = at + (shapes[0] - at) * rng.uniform(0.6, 0.92)
        cv2.fillPoly(sheet, [middle.astype(np.int32)], near(rng, props.sleeve_colour(rng)).tolist(), cv2.LINE_AA)
    rounded = 1 - rng.uniform(0, 1) * (1 - cv2.blur(opacity, (int(scale * 0.4) + 1,) * 2))
    shading = rounded * (mottling(rng, size) if len(shapes) > 1 or rng.random() < 0.5 else 1)
    return cv2.multiply(sheet, cv2.merge([shading] * 3), dtype=cv2.CV_8U), opacity


def obstruct(rng: Rng, image: Array, label: Label, window: bool) -> tuple[Array, Label]:
    """A render of a lab with a mirrored window or a cut-out over part of it, and the label to match."""
    room, size = pick(rng, label.rooms), label.view.size
    point = plane_point((room.row, room.x))
    at, scale = label.view.to_pixels(point + rng.normal(0, 0.5, 2)), np.linalg.norm(label.view.jacobian(point), 2)
    colours, opacity = (_window if window else _cut_out)(rng, size, at, float(scale))
    picture = cv2.blendLinear(colours, image, opacity, 1 - opacity)
    cover = cover_of(label)
    coarse = cv2.resize(opacity, cover.shape[::-1])
    hiding = np.clip((coarse - GLARE_BEGINS) / (GLARE_COVERS - GLARE_BEGINS), 0, 1)

    def hidden(foot: tuple[float, float]) -> bool:
        left, top = (max(0, round(value - 0.2 * scale)) for value in foot)
        around = opacity[top : top + round(0.4 * scale), left : left + round(0.4 * scale)]
        return bool(around.size and (around > GLARE_HIDES).mean() > 0.7)

    replace, opaque = msgspec.structs.replace, coarse > GLARE_HIDES
    rooms = [
        replace(
            each, covered=min(1.0, each.covered + hidden_share(opaque, label.view, plane_point((each.row, each.x))))
        )
        for each in label.rooms
    ]
    pieces = [replace(piece, hidden=piece.hidden or hidden(piece.foot)) for piece in label.pieces]
    return picture, replace(label, rooms=rooms, pieces=pieces, cover=encode_cover(np.maximum(cover, hiding)))
