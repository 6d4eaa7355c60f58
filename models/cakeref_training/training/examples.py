"""Cuts labelled pictures into examples for each network, with new random variations each time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cakeref.rules.parts import ROWS
from cakeref.vision.cells import neighbours
from cakeref.vision.detection import crops
from cakeref.vision.detection.crops import (
    ROOM_SIDE,
    SQUARE,
    TILE_PATCH_RADIUS,
    TILE_SIDE,
    WALL_CORNERS,
    WALL_SIDE,
    Pyramid,
)
from cakeref_calibration.view import View, hex_norm, plane_point
from cakeref_models.outputs import COLOURS, ICONS, KINDS, SHAPES, STANDING_KINDS, FinderOutput, RoomOutput, grid
from cakeref_training.labels import Label, LabelledRoom, cover_of, hidden_share
from cakeref_training.scenes.overlays import obstruct
from cakeref_training.scenes.random_draws import Array, Rng, log_uniform, pick, turn
from cakeref_training.scenes.sensor import compress_as_video, develop

Example = dict[str, Array]
FINDER_SIDE = 160
WINDOW_SHARE, CUT_OUT_SHARE, VIDEO_SHARE = 0.08, 0.17, 0.25  # the shares of the pictures that get each
LARGEST_OFFSET = 0.48  # A tile must still be found this many tile sides away from where it is sought.
_ROOM_GRID = grid(ROOM_SIDE // RoomOutput.STRIDE, ROOM_SIDE // RoomOutput.STRIDE, RoomOutput.STRIDE)
_FINDER_GRID = grid(FINDER_SIDE // FinderOutput.STRIDE, FINDER_SIDE // FinderOutput.STRIDE, FinderOutput.STRIDE)


@dataclass(frozen=True)
class AugmentedPicture:
    """A labelled picture with random obstructions and camera faults added."""

    picture: Pyramid
    label: Label
    view: View
    zenith: Array
    feet: Array
    cover: Array

    @classmethod
    def of(cls, rng: Rng, image: Array, label: Label) -> "AugmentedPicture":
        if label.cover and label.rooms and (draw := rng.random()) < WINDOW_SHARE + CUT_OUT_SHARE:
            image, label = obstruct(rng, image, label, window=draw < WINDOW_SHARE)
        factor = 1 if rng.random() < 0.55 else rng.uniform(0.42, 1)
        size = (round(image.shape[1] * factor), round(image.shape[0] * factor))
        view = label.view.resized(size)
        resize = view.matrix @ np.linalg.inv(label.view.matrix)
        zenith = view.up_vector if label.zenith is None else resize @ label.zenith
        feet = _apply(resize, np.array([piece.foot for piece in label.pieces]).reshape(-1, 2))
        if rng.random() < VIDEO_SHARE:
            image = compress_as_video(rng, develop(rng, image, size, pick(rng, [0.2, 0.5])))
        else:
            image = develop(rng, image, size, pick(rng, [0.35, 0.7, 1]))
        return cls(Pyramid(image), label, view, zenith, feet, cover_of(label))

    @property
    def rendered(self) -> bool:
        return self.label.zenith is not None


def _apply(matrix: Array, points: Array) -> Array:
    return np.asarray(points @ matrix[:2, :2].T + matrix[:2, 2])


def _about(middle: float, linear: Array, shift: Array) -> Array:
    return np.r_[np.c_[linear, middle - linear.sum(1) * middle + shift], [(0, 0, 1)]]


def _flip(rng: Rng) -> Array:
    return np.diag([pick(rng, [-1.0, 1.0]), 1])


def _room_targets(scene: AugmentedPicture, frame: Array, cell: tuple[int, int]) -> Example:
    within = hex_norm(scene.view.to_plane(_apply(frame, _ROOM_GRID)) - plane_point(cell))
    # An owner's picture has labels for this room alone; a render has them for everything.
    weight = np.where(within < 1.25, 1, 0.3) if scene.rendered else within < 1
    feet = _apply(np.linalg.inv(frame), scene.feet)
    shown = [
        k for k in np.flatnonzero(((feet > -4) & (feet < ROOM_SIDE + 4)).all(1)) if not scene.label.pieces[k].hidden
    ]
    pieces = [scene.label.pieces[k] for k in shown]
    # A last entry, far away, stands for no piece at all.
    channels = np.array([*(KINDS.index(piece.kind) for piece in pieces), 0])
    shades = np.array([*((*piece.shade, 1) if piece.shade else (0, 0, 0, 0) for piece in pieces), (0, 0, 0, 0)])
    colours = np.array([*(COLOURS.index(piece.colour) if piece.colour else -1 for piece in pieces), -1])
    shapes = np.array([*(SHAPES.index(piece.shape) if piece.shape else -1 for piece in pieces), -1])
    feet = np.r_[feet[shown], [(999, 999)]]
    across, down = ((feet[:, axis, None] - _ROOM_GRID[0, :, 0]) / RoomOutput.STRIDE for axis in (0, 1))
    beyond = np.sqrt(across[:, None] ** 2 + down[:, :, None] ** 2) - np.where(channels < 2, 1, 1.35)[:, None, None]
    by_kind = np.full((*weight.shape, len(KINDS)), 9.0)
    for channel in set(channels):
        by_kind[..., channel] = beyond[channels == channel].min(0)
    beyond[channels >= STANDING_KINDS] = 999
    owner, gap = beyond.argmin(0), beyond.min(0)
    importance = weight * np.where(gap < 0, 1, 0.4 * (gap < 0.6))
    return {
        "kind": (by_kind < 0).astype(np.float32),
        "care": (weight[..., None] * ((by_kind < 0) | (by_kind > 0.6))).astype(np.float32),
        "detail": np.dstack([(feet[owner] - _ROOM_GRID) / RoomOutput.STRIDE, importance, shades[owner]]).astype(
            np.float32
        ),
        "colour": colours[owner],
        "shape": shapes[owner],
    }


def room_examples(rng: Rng, scene: AugmentedPicture) -> Iterator[Example]:
    cells = [(room.row, room.x) for room in scene.label.rooms]
    if not cells:
        return
    busy = {(piece.row, piece.x) for piece in scene.label.pieces}
    dropped = scene.label.view.to_plane(np.array(scene.label.small_things).reshape(-1, 2))
    busy |= {cell for cell in cells if (hex_norm(dropped - plane_point(cell)) < 1).any()}
    whites, frames = (
        crops.wall_whites(scene.picture, scene.view, cells),
        crops.room_transforms(scene.view, cells, scene.zenith),
    )
    for room, cell, white, upright in zip(scene.label.rooms, cells, whites, frames, strict=True):
        outside = not scene.view.shows(plane_point(cell), 10)
        if outside or room.covered > 0.8 or (cell not in busy and rng.random() < 0.65):
            continue
        # The upright direction is estimated from the fit, and is sometimes far out.
        angle = rng.normal(0, 0.6 if rng.random() < 0.06 else 0.1)
        linear = turn(angle) @ _flip(rng) @ np.diag(np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.025, 2)))
        frame = upright @ _about((ROOM_SIDE - 1) / 2, linear, rng.normal(0, 2.5, 2))
        image = crops.room_crop(scene.picture, frame, white * np.exp(rng.normal(0, 0.08) + rng.normal(0, 0.02, 3)))
        yield {"image": image, **_room_targets(scene, frame, cell)}


def _tile_example(
    rng: Rng, scene: AugmentedPicture, point: Array, room: LabelledRoom | None, askew: float = 0, steady: bool = False
) -> Example | None:
    slip = 0.04 if steady else pick(rng, [0.025, 0.025, 0.07, 0.14, 0.24])
    flip = _flip(rng)
    linear = turn(askew + rng.normal(0, slip * 0.5)) @ (np.eye(2) + rng.uniform(-1.2, 1.2, (2, 2)) * slip) @ flip
    shift = rng.normal(0, slip, 2)
    middle = point + shift * min(1, LARGEST_OFFSET / np.linalg.norm(shift))
    corners = middle + SQUARE * TILE_PATCH_RADIUS @ linear.T
    if (np.c_[corners, np.ones(4)] @ scene.view.matrix[2]).min() < 0.2 * (scene.view.matrix[2] @ (*point, 1)):
        return None
    if not scene.view.shows(point, 8):
        return None
    inverse = np.linalg.inv(linear)
    pose = np.r_[inverse @ (point - middle), ((inverse @ flip) - np.eye(2)).T.ravel()]
    face = (
        [ICONS.index(icon) for icon in room.face][:: int(flip[0, 0])]
        if room and room.face and room.covered < 0.5 and slip < 0.1
        else [-1] * 4
    )
    covered = hidden_share(scene.cover, scene.view, middle) if scene.label.cover else -1
    mirrored = (flip[0, 0] < 0) != scene.view.mirrored
    return {
        "image": crops.rectified_patch(scene.picture, scene.view.to_pixels(corners), TILE_SIDE),
        "flags": np.array([room is not None and room.covered < 0.75, mirrored, covered], np.float32),
        "pose": pose.astype(np.float32),
        "face": np.array(face),
    }


def tile_examples(rng: Rng, scene: AugmentedPicture) -> Iterator[Example]:
    rooms = {(room.row, room.x): room for room in scene.label.rooms}
    empty = (
        sorted(neighbours(rooms) - rooms.keys())
        if rooms
        else [(row, x + row % 2) for row in ROWS for x in range(-4, 8, 2)]
    )
    made = [_tile_example(rng, scene, plane_point(cell), room) for cell, room in rooms.items() for _ in range(2)]
    wrong = [
        _tile_example(rng, scene, plane_point(cell), None) for cell in empty if rng.random() < (0.6 if rooms else 1)
    ]
    for cell in rooms:
        if rng.random() < 0.2:  # The tiles' pattern, but centred on a corner or turned, must not count as a tile.
            step = pick(rng, [0, 0, 1]) * turn(rng.integers(6) * np.pi / 3) @ (0, 1)
            askew = rng.integers(not step.any(), 6) * np.pi / 3
            wrong.append(_tile_example(rng, scene, plane_point(cell) + step, None, askew))
        if rng.random() < 0.2:  # Nor must a spot between two rooms, or a wrong fit of the lab could be confirmed.
            step = turn(rng.uniform(0, 2 * np.pi)) @ (0, rng.uniform(0.72, 1))
            wrong.append(_tile_example(rng, scene, plane_point(cell) + step, None, steady=True))
    yield from filter(None, made + wrong)


def wall_examples(rng: Rng, scene: AugmentedPicture) -> Iterator[Example]:
    for room in scene.label.rooms:
        point = plane_point((room.row, room.x))
        if not room.face or room.covered > 0.3 or not scene.view.shows(point + WALL_CORNERS).all():
            continue
        for corners, icons in zip(WALL_CORNERS, (room.face[1::-1], room.face[2:]), strict=True):
            slip = pick(rng, [0.01, 0.02, 0.045])
            slipped = point + corners + rng.normal(0, slip, 2) + rng.normal(0, slip / 3, (4, 2))
            yield {
                "image": crops.rectified_patch(scene.picture, scene.view.to_pixels(slipped), WALL_SIDE),
                "icons": np.array([ICONS.index(icon) for icon in icons]),
            }


def finder_examples(rng: Rng, scene: AugmentedPicture) -> Iterator[Example]:
    points = [plane_point((room.row, room.x)) for room in scene.label.rooms]
    centres = scene.view.to_pixels(np.array(points).reshape(-1, 2))
    axes = [scene.view.jacobian(point) for point in points]
    spares = scene.view.to_pixels(np.array(scene.label.spares).reshape(-1, 2))
    usual = np.median([np.linalg.norm(a, 2) for a in axes]) if axes else 40
    for _ in range(8):
        shrink = usual / log_uniform(rng, 14, 52)
        linear = turn(rng.normal(0, 0.1) if rng.random() < 0.85 else rng.uniform(0, 7)) @ _flip(rng) * shrink
        aim = (
            pick(rng, list(centres)) + rng.normal(0, usual, 2)
            if axes and rng.random() < 0.8
            else rng.random(2) * scene.picture.size
        )
        frame = _about(
            (FINDER_SIDE - 1) / 2, linear, np.clip(aim, 40, np.array(scene.picture.size) - 40) - FINDER_SIDE / 2
        )
        image, inverse = scene.picture.cut(frame, (FINDER_SIDE, FINDER_SIDE), shrink), np.linalg.inv(frame)
        target = np.zeros((*_FINDER_GRID.shape[:2], FinderOutput.WIDTH + 2), np.float32)
        target[..., -1] = 1
        for spare in _apply(inverse, spares):
            target[np.linalg.norm(spare - _FINDER_GRID, axis=2) < 14, -1] = 0
        for room, centre, local in zip(scene.label.rooms, _apply(inverse, centres), axes, strict=True):
            offset = (centre - _FINDER_GRID) / FinderOutput.STRIDE
            distance = np.hypot(offset[..., 0], offset[..., 1])
            target[(distance < 1.3) & (target[..., 0] == 0), -1] = 0
            if room.covered < 0.6 and scene.view.shows(plane_point((room.row, room.x))):
                seen = inverse[:2, :2] @ local
                seen[:, 0] *= np.sign(np.linalg.det(seen))
                scale, own = np.linalg.norm(seen, 2), distance < 0.8
                target[own] = (1, 0, 0, np.log(scale / FinderOutput.UNIT), *(seen.T.ravel() / scale), 1, 1)
                target[own, FinderOutput.OFFSET] = offset[own]
        yield {"image": crops.finder_input(image).astype(np.float16), "target": target}
