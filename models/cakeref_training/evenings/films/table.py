"""Renders the states of one table. `scenes.render` draws a new table top, print and light for every picture."""

import cv2
import numpy as np

from cakeref.rules import Cell, Prize, Rewards
from cakeref_calibration.view import HEXAGON
from cakeref_training.evenings.films.box import Box
from cakeref_training.evenings.films.film_setup import PILE
from cakeref_training.evenings.films.stray_objects import StrayObject
from cakeref_training.evenings.timeline import MIDDLE, Evening, TableState
from cakeref_training.scenes import props, small_things, tabletops
from cakeref_training.scenes.camera import PinholeCamera
from cakeref_training.scenes.ground import Ground, finishes
from cakeref_training.scenes.lighting import Lighting, cast_shadows, ground_light, random_lighting
from cakeref_training.scenes.meshes import Mesh, join, placed
from cakeref_training.scenes.random_draws import Array, Rng, near, pick, turn
from cakeref_training.scenes.raster import rasterise, shade_ground, shade_solids
from cakeref_training.scenes.tiles import TO_PRINT, PrintedIcons, TilePrinter

NEAREST = 0.7  # to the lens, of what is drawn
LIT_AREA = MIDDLE + np.array([(-5.0, -3.0), (5.0, 3.0)])  # shadows are worked out a little beyond this
CARDS = MIDDLE + np.array([(-2.7, -6.4), (2.7, -6.4), (-2.7, 6.3), (2.7, 6.3)])
SPARE_TILES = MIDDLE + np.array([(-8.6, -3.4), (8.6, 3.4), (8.6, -3.4)])
MUG_RADIUS, CARD_LENGTH = 0.8, 2.6


def projected(mesh: Mesh, camera: PinholeCamera) -> tuple[Array, Array]:
    """The triangles in pixels, and which of them each pixel shows."""
    corners = camera.project(mesh[..., :3]).astype(np.float32)
    corners[corners[..., 2].min(1) < NEAREST] = 1
    corners[..., 2] = 1 / corners[..., 2]
    return corners, rasterise(corners, *camera.size)[0]


def printed(rewards: Rewards) -> PrintedIcons:
    icons = [prize.value for prize, count in zip(Prize, rewards, strict=True) for _ in range(count)]
    left, right = (icons[:-1], icons[-1:]) if rewards.turret or rewards.cube else (icons[:2], icons[2:])
    return (*[*left, None, None][1::-1], *[*right, None, None][:2])


class _TiledGround(Ground):
    """A table top on which each tile keeps its print and its slight misplacement."""

    def __init__(self, rng: Rng, camera: PinholeCamera) -> None:
        super().__init__(rng, camera, [])
        self.press, self.board = TilePrinter(rng), near(rng, (80, 68, 60), 0.25)
        self.tiles: dict[Cell, tuple[Array, Array, int]] = {}
        for at in CARDS[rng.random(len(CARDS)) < 0.7]:
            self.lay(tabletops.card(rng), at + rng.normal(0, 0.3, 2), CARD_LENGTH)
        for at in SPARE_TILES[rng.random(len(SPARE_TILES)) < 0.7]:
            pose = np.r_[np.c_[turn(rng.uniform(0, 2 * np.pi)), at], [(0, 0, 1)]]
            self._lay_tiles([(self.press.print(printed(Rewards(1, 0, 1))), pose, 1)])
        self.bare = self.albedo.copy(), self.material.copy()

    def discard(self, card: Array) -> None:
        self.albedo[:], self.material[:] = self.bare
        self.lay(card, PILE + self.rng.normal(0, 0.15, 2), CARD_LENGTH)
        self.bare = self.albedo.copy(), self.material.copy()

    def lay_lab(self, state: TableState) -> None:
        self.albedo[:], self.material[:] = self.bare
        cells = sorted(state.lab)
        for cell in cells:
            if cell not in self.tiles:
                askew = np.r_[np.c_[turn(self.rng.normal(0, 0.01)) * 0.985, self.rng.normal(0, 0.01, 2)], [(0, 0, 1)]]
                sheet = self.press.print(printed(state.lab[cell].rewards or Rewards()))
                self.tiles[cell] = (sheet, askew, len(self.tiles) % 30 + 2)
        tiles = zip(map(self.tiles.__getitem__, cells), state.places(cells), strict=True)
        self._lay_tiles([(sheet, np.c_[np.eye(3, 2), [*at, 1]] @ askew, n) for (sheet, askew, n), at in tiles])

    def _lay_tiles(self, tiles: list[tuple[Array, Array, int]]) -> None:
        outlines = [self.press.outline @ pose[:2, :2].T + pose[:2, 2] for _, pose, _ in tiles]
        for outline in outlines:
            if (edge := self._polygon(outline, -0.05)) is not None:
                cv2.fillPoly(self.albedo, [edge], self.board.tolist(), cv2.LINE_8, 3)
        for (sheet, pose, material), outline in zip(tiles, outlines, strict=True):
            self._paste(sheet, pose @ np.linalg.inv(TO_PRINT), outline, material)


class TableRenderer:
    """Pictures of one evening's table with no hands, asked for in the order of time."""

    def __init__(self, rng: Rng, evening: Evening, camera: PinholeCamera) -> None:
        self.rng, self.camera = rng, camera
        self.ground, self.box, self.finishes = _TiledGround(rng, camera), Box(rng, evening), finishes(rng)
        self.strays: dict[StrayObject, tuple[Mesh, Array]] = {}
        self.switch_light()

    def switch_light(self) -> None:
        self.lighting: Lighting = random_lighting(self.rng, self.camera, MIDDLE + HEXAGON, False, False)
        self.gain: float | None = None

    def picture(self, state: TableState, strays: list[StrayObject]) -> Array:
        camera, lighting = self.camera, self.lighting
        self.ground.lay_lab(state)
        self.box.set_out(state)
        mesh = join([*self.box.meshes(state), *(self._stray(stray, state) for stray in strays)])
        shadows, origin = cast_shadows(mesh, lighting, LIT_AREA)
        eye, glows = camera.position.astype(np.float32), lighting.glows
        corners, owner = projected(mesh, camera.scaled(2))
        solids = shade_solids(mesh, corners, owner, eye, lighting.lamps, shadows, origin, glows, lighting.bounce)
        diffuse, shaded = ground_light(lighting, shadows, origin, camera)
        albedo = cv2.resize(self.ground.albedo, camera.size, interpolation=cv2.INTER_AREA)
        material, to_plane = np.ascontiguousarray(self.ground.material[::2, ::2]), np.linalg.inv(camera.homography)
        unblocked = np.zeros_like(shaded)
        light = shade_ground(albedo, diffuse, material, self.finishes, to_plane, eye, glows, shaded, unblocked, solids)
        self.gain = self.gain or self.rng.uniform(0.35, 0.55) / np.percentile(light[material > 1].mean(-1), 65)
        return self.exposed(light)

    def exposed(self, light: Array) -> Array:
        """BGR pixels from linear light, with the highlights rolled off."""
        assert self.gain
        levels = np.linspace(0, 2, 256) ** 2
        curve = 255 * (levels / (1 + levels**4) ** 0.25) ** (1 / 2.2)
        roots = cv2.convertScaleAbs(cv2.sqrt(light), alpha=127.5 * self.gain**0.5)
        return cv2.cvtColor(cv2.LUT(roots, curve.round().astype(np.uint8)), cv2.COLOR_RGB2BGR)

    def _stray(self, stray: StrayObject, state: TableState) -> Mesh:
        if stray not in self.strays and stray.kind == "mug":
            mesh, radius = props.mug(self.rng)
            self.strays[stray] = placed(mesh, np.eye(3) * MUG_RADIUS / radius), np.zeros(2)
        elif stray not in self.strays:
            mesh = small_things.die(self.rng, pick(self.rng, self.box.paints).rgb)
            self.strays[stray] = mesh, self.box.free_spot(self.box.rooms[stray.cell], 0.35)
        mesh, offset = self.strays[stray]
        return placed(mesh, None, (*(state.places([stray.cell])[0] + offset), 0))
