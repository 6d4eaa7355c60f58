"""Turns a set table into a clean picture and its label."""

from pathlib import Path

import cv2
import numpy as np

from cakeref_calibration.palette import shade_of
from cakeref_calibration.view import HEXAGON, View, plane_point
from cakeref_training.labels import COVER_SHRINK, Label, LabelledPiece, LabelledRoom, encode_cover, hidden_share
from cakeref_training.scenes import tabletops
from cakeref_training.scenes.camera import PinholeCamera
from cakeref_training.scenes.ground import Ground, finishes
from cakeref_training.scenes.layout import FOREIGN, TableLayout, TableObject
from cakeref_training.scenes.lighting import cast_shadows, ground_light, lamp_falloff, random_lighting
from cakeref_training.scenes.meshes import Mesh, join
from cakeref_training.scenes.overlays import mottling
from cakeref_training.scenes.random_draws import Array, Rng, log_uniform
from cakeref_training.scenes.raster import rasterise, shade_ground, shade_solids

# A piece counts as hidden if it fills less than this share of the square around its base. Labelling it as visible would
# teach the network to guess.
LEAST_VISIBLE = 0.04


def _seen(mesh: Mesh, camera: PinholeCamera) -> tuple[Array, Array]:
    """The triangles in pixels, and which of them each pixel shows."""
    corners = camera.project(mesh[..., :3]).astype(np.float32)
    corners[corners[..., 2].min(1) < 0.7] = 1  # too near the lens to draw
    corners[..., 2] = 1 / corners[..., 2]
    return corners, rasterise(corners, *camera.size)[0]


def _reflections(rng: Rng, mesh: Mesh, camera: PinholeCamera) -> Array:
    """How much of the mirrored light the pieces block at each pixel."""
    _, owner = _seen(mesh * np.array([1, 1, -1, *[1] * 7], np.float32), camera)
    fade = np.r_[np.exp(-np.abs(mesh[..., 2].mean(1)) / log_uniform(rng, 0.4, 4)), 0].astype(np.float32)
    blur = log_uniform(rng, 0.6, 4)
    return cv2.GaussianBlur(fade[owner], (0, 0), blur, sigmaY=blur * 1.5) * np.float32(rng.uniform(0.6, 1))


def _expose(rng: Rng, light: Array, lab: Array) -> Array:
    """Sets the exposure from the lab as a camera would, then clips the highlights, hard or softly."""
    sample = light[::4, ::4][lab[::4, ::4] > 0] if lab[::4, ::4].any() else light[::4, ::4]
    metered = np.percentile(sample.mean(-1), 65)
    gain = rng.uniform(0.28, 0.9) / max(metered**0.75 * 0.5**0.25, 0.02)
    steps, knee = np.linspace(0, 2, 256), log_uniform(rng, 2.5, 24)
    curve = 255 * (steps**2 / (1 + steps ** (2 * knee)) ** (1 / knee)) ** (1 / 2.2)
    return cv2.LUT(cv2.convertScaleAbs(cv2.sqrt(light), alpha=127.5 * gain**0.5), curve.round().astype(np.uint8))


def _share(mask: Array, polygon: Array) -> float:
    """How much of a polygon, sampled from its middle outward, lies on the mask."""
    points = np.concatenate([polygon.mean(0) + (polygon - polygon.mean(0)) * t for t in (0.15, 0.45, 0.7, 0.9)])
    x, y = np.clip(points, 0, (mask.shape[1] - 1, mask.shape[0] - 1)).astype(int).T
    return float(mask[y, x].mean())


def _pixels_of(table: TableLayout, kinds: tuple[str, ...], shown: Array) -> Array:
    return np.asarray(np.array([*(thing.kind in kinds for thing in table.objects), False])[shown])


def _label(table: TableLayout, camera: PinholeCamera, shown: Array, ground: Ground, has_lab: bool) -> Label:
    """The picture's label. `shown` has the index of the object at each pixel, and one past the last for the ground."""
    foreign = _pixels_of(table, FOREIGN, shown)
    bare_cards = (ground.cards[::2, ::2] > 0) & (ground.material[::2, ::2] == 0)
    shrunk = [side // COVER_SHRINK for side in camera.size]
    cover = cv2.resize((foreign | bare_cards).astype(np.float32), shrunk, interpolation=cv2.INTER_AREA)
    view = View.of(camera.homography, camera.size)
    areas = np.bincount(shown.ravel(), minlength=len(table.objects))

    def piece(thing: TableObject, area: int) -> LabelledPiece:
        foot = camera.pixels(thing.at[None])[0]
        row, x = thing.cell or (None, None)
        name, shade = (thing.paint.name, shade_of(thing.paint.rgb)) if thing.paint else (None, None)
        outline = camera.pixels(thing.at + HEXAGON * 0.25, 0.15)
        hidden = _share(foreign, outline) > 0.7 or bool(area < LEAST_VISIBLE * np.ptp(outline, axis=0).max() ** 2)
        pixel = (float(foot[0]), float(foot[1]))
        return LabelledPiece(thing.kind, name, pixel, row, x, shade, hidden, thing.fallen, thing.shape)

    rooms = [
        LabelledRoom(row, x, face=face, covered=hidden_share(cover, view, plane_point((row, x))))
        for (row, x), face in table.faces.items()
    ]
    ahead = [k for k, thing in enumerate(table.objects) if camera.project(np.r_[thing.at, 0.0])[2] > 1]
    dropped = [thing.at for thing in table.objects if thing.kind == "clutter" and thing.cell]
    return Label(
        view=view,
        rooms=rooms if has_lab else [],
        pieces=[piece(table.objects[k], areas[k]) for k in ahead if table.objects[k].kind not in FOREIGN],
        zenith=camera.matrix[:, 2].tolist(),
        spares=[spare.tolist() for spare in ground.spares],
        small_things=[(x, y) for x, y in camera.pixels(np.array(dropped).reshape(-1, 2)).tolist()],
        cover=encode_cover(cover),
    )


def render(
    rng: Rng,
    table: TableLayout,
    camera: PinholeCamera,
    photographs: list[Path],
    glare: bool,
    has_lab: bool = True,
    look: int | None = None,
    bare_bulb: bool = False,
) -> tuple[Array, Label]:
    """A BGR picture with none of a camera's faults. Pictures with the same `look` share tiles, table top and light."""
    # Each part draws from a stream of its own, so that another lab on the same table leaves the rest as it was.
    lamps, printing, gloss, exposure = (rng if look is None else np.random.default_rng(look)).spawn(4)
    lighting = random_lighting(lamps, camera, table.centres, glare, bare_bulb)
    ground = Ground(printing, camera, photographs)
    ground.lay_surroundings(table)
    if has_lab:
        ground.lay_tiles(table)
    elif rng.random() < 0.75:
        ground.lay(tabletops.other_board(rng), table.centres.mean(0), rng.uniform(8, 15))

    mesh = join([thing.mesh for thing in table.objects])
    shadows, origin = cast_shadows(mesh, lighting, table.centres)
    corners, owner = _seen(mesh, camera.scaled(2))
    eye = camera.position.astype(np.float32)
    solids = shade_solids(mesh, corners, owner, eye, lighting.lamps, shadows, origin, lighting.glows, lighting.bounce)
    material = np.ascontiguousarray(ground.material[::2, ::2])
    diffuse, shaded = ground_light(lighting, shadows, origin, camera)
    light = shade_ground(
        cv2.resize(ground.albedo, camera.size, interpolation=cv2.INTER_AREA),
        diffuse,
        material,
        finishes(gloss),
        np.linalg.inv(camera.homography),
        eye,
        lighting.glows,
        shaded,
        _reflections(gloss, mesh, camera),
        solids,
    )
    if lamps.random() < 0.35:
        fading = lamp_falloff(lamps, camera, table.centres)
        light *= fading / np.percentile(fading, 70)
    numbers = np.repeat(np.arange(len(table.objects) + 1), [*(len(thing.mesh) for thing in table.objects), 1])
    shown = numbers[owner[::2, ::2]]
    if (hands := _pixels_of(table, ("hand",), shown)).any():
        light[hands] *= mottling(gloss, camera.size)[hands, None] ** 2
    picture = cv2.cvtColor(_expose(exposure, light, material), cv2.COLOR_RGB2BGR)
    return picture, _label(table, camera, shown, ground, has_lab)
