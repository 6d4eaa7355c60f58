"""Paints everything flat, as the camera sees it: the table top, cards, spare tiles and the lab."""

from pathlib import Path

import cv2
import numpy as np

from cakeref_calibration.view import plane_point
from cakeref_training.scenes import tabletops
from cakeref_training.scenes.camera import PinholeCamera
from cakeref_training.scenes.layout import TableLayout
from cakeref_training.scenes.random_draws import Array, Rng, log_uniform, near, pick, turn
from cakeref_training.scenes.tiles import TO_PRINT, PrintedIcons, TilePrinter, random_face


def _pose(at: Array, angle: float, scale: float = 1) -> Array:
    return np.r_[np.c_[turn(angle) * scale, at], [(0, 0, 1)]]


def _moved(pose: Array, points: Array) -> Array:
    return np.asarray(points @ pose[:2, :2].T + pose[:2, 2])


class Ground:
    """The flat things, painted at twice the camera's size against jagged edges. `material` is 0 except on tiles."""

    def __init__(self, rng: Rng, camera: PinholeCamera, photographs: list[Path]) -> None:
        self.rng, self.camera = rng, camera.scaled(2)
        texture = tabletops.tabletop(rng, photographs)
        pose = _pose(rng.uniform(-9, 9, 2), rng.uniform(0, 2 * np.pi), log_uniform(rng, 10, 40) / len(texture))
        top = cv2.warpPerspective(texture, camera.homography @ pose, camera.size, borderMode=cv2.BORDER_REFLECT)
        self.albedo = cv2.resize(top, self.camera.size)
        self.material = np.zeros(self.albedo.shape[:2], np.uint8)
        self.spares: list[Array] = []
        self.cards = np.zeros_like(self.material)  # 1 where a card lies

    def _polygon(self, outline: Array, height: float = 0) -> Array | None:
        seen = self.camera.project(np.c_[outline, np.full(len(outline), height)])
        return np.round(seen[:, :2] * 8).astype(np.int32) if seen[:, 2].min() > 0.6 else None

    def _paste(self, sheet: Array, to_plane: Array, outline: Array, material: int) -> None:
        polygon = self._polygon(outline)
        if polygon is None:
            return
        low, high = np.maximum(polygon.min(0) // 8, 0), np.minimum(polygon.max(0) // 8 + 2, self.camera.size)
        if (high <= low).any():
            return
        window = np.s_[low[1] : high[1], low[0] : high[0]]
        matrix = _pose(-low, 0) @ self.camera.homography @ to_plane
        seen = cv2.warpPerspective(sheet, matrix, (high - low).tolist(), borderMode=cv2.BORDER_REPLICATE)
        mask = cv2.fillPoly(
            np.zeros(seen.shape[:2], np.uint8), [(polygon - low * 8).astype(np.int32)], (1,), cv2.LINE_8, 3
        )
        cv2.copyTo(seen, mask, self.albedo[window])
        self.material[window][mask > 0] = material

    def lay(self, sheet: Array, at: Array, length: float) -> Array:
        """Lays a rectangular sheet at any angle, and gives its outline."""
        height, width = sheet.shape[:2]
        pose = _pose(at, self.rng.uniform(0, 2 * np.pi), length / height) @ _pose(
            np.array([-width / 2, -height / 2]), 0
        )
        outline = _moved(pose, np.array([(0, 0), (width, 0), (width, height), (0, height)]))
        self._paste(sheet, pose, outline, 0)
        return outline

    def lay_surroundings(self, table: TableLayout) -> None:
        rng = self.rng
        if rng.random() < 0.3:  # a playmat, the box, or the floor beyond the table's edge
            self.lay(pick(rng, [tabletops.card(rng), tabletops.tabletop(rng, [])]), table.beside(rng, 5, 2), 9)
        for _ in range(rng.integers(0, 5)):
            outline = self.lay(tabletops.card(rng), table.beside(rng, 1.6, 2), rng.uniform(2, 3))
            if (polygon := self._polygon(outline)) is not None:
                cv2.fillPoly(self.cards, [polygon], (1,), cv2.LINE_8, 3)

    def lay_tiles(self, table: TableLayout) -> None:
        rng, press = self.rng, TilePrinter(self.rng)
        loose, size = rng.uniform(0.002, 0.016), rng.uniform(0.972, 0.998)
        tiles: list[tuple[PrintedIcons, Array]] = []
        for _ in range(pick(rng, [0, 1, 1, 2, 3])):
            self.spares.append(table.beside(rng, 1.25, 2))
            tiles.append((random_face(rng), _pose(self.spares[-1], rng.uniform(0, 2 * np.pi))))
        for cell, face in table.faces.items():
            tiles.append((face, _pose(plane_point(cell) + rng.normal(0, loose, 2), rng.normal(0, loose), size)))
        thickness, board = (
            rng.uniform(0.025, 0.075),
            near(rng, pick(rng, [(45, 38, 36), (80, 68, 60), (150, 140, 125)]), 0.25),
        )
        for depth in (1, 0.66, 0.33):
            for _, pose in tiles:
                if (polygon := self._polygon(_moved(pose, press.outline), -thickness * depth)) is not None:
                    cv2.fillPoly(self.albedo, [polygon], (board * (1.15 - 0.5 * depth)).tolist(), cv2.LINE_8, 3)
        for number, (face, pose) in enumerate(tiles, 1):
            self._paste(press.print(face), pose @ np.linalg.inv(TO_PRINT), _moved(pose, press.outline), number)


def finishes(rng: Rng) -> Array:
    """Gloss, roughness and tilt of each material. Cardboard warps, so each tile catches the glare differently."""
    table = np.tile([rng.uniform(0.5, 1.3), log_uniform(rng, 0.03, 0.3), 0, 0], (32, 1))
    table[:, 2:] = rng.normal(0, rng.uniform(0, 0.012), (32, 2))
    table[0] = (rng.uniform(0, 1) ** 2, rng.uniform(0.05, 0.6), 0, 0)
    return table.astype(np.float32)
