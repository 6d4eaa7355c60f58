"""The players' hands, arms and sleeves as solids, drawn over the table with their shadows."""

import cv2
import numpy as np

from cakeref_training.evenings.arms import Arm, Pose
from cakeref_training.evenings.films.table import TableRenderer, projected
from cakeref_training.evenings.timeline import MIDDLE
from cakeref_training.scenes import props
from cakeref_training.scenes.meshes import Mesh, ball, join, lathe, limb, placed, spin
from cakeref_training.scenes.random_draws import Array, Rng, clouds
from cakeref_training.scenes.raster import shade_solids

# How far each joint of the index finger and of the others is bent, and how high the palm is held.
POSES = {
    Pose.FLAT: (0.08, 0.08, 0.45),
    Pose.FIST: (1.15, 1.15, 0.8),
    Pose.POINT: (0.12, 1.15, 1.0),
    Pose.PINCH: (0.35, 0.5, 1.1),
}
RISE = 0.1  # of an arm toward its shoulder
SHADOW_DEPTH, SHADOW_BLUR = 0.33, 0.011  # the blur is a share of the picture's width
NO_SHADOWS = np.zeros((0, 0, 0), np.float32), np.array([0, 0, 1], np.float32)


def _forearm(rng: Rng, skin: Array) -> Mesh:
    """Along -x from a palm at the origin, with a creased and perhaps striped sleeve."""
    cuff, colour = rng.uniform(2.2, 6), props.sleeve_colour(rng)
    along = np.linspace(cuff, 19, 36)
    radii = 0.78 + 0.03 * along + rng.normal(0, 0.03, len(along))
    sleeve = lathe(np.c_[np.r_[0.4, radii], np.r_[cuff, along]], colour, 0.1, 12)
    stripes = rng.choice([0, 0.6]) * (np.sin(sleeve[..., 2].mean(1) * rng.uniform(2, 5)) > 0)
    sleeve[..., 6:9] *= (1 - stripes)[:, None, None]
    bare = lathe([(0.2, 0), (0.45, 0.7), (0.54, 1.3), (0.62, 2.5), (0.8, 5), (0.82, 6.2)], skin, 0.4, 12)
    return placed(join([bare, sleeve]), spin(RISE - np.pi / 2, 1))


def _hand(skin: Array, index: float, others: float) -> Mesh:
    parts = [ball((0, 0, 0), (1.15, 0.95, 0.4), skin, 0.4, 14)]
    digits = [((0.85, 0.42 * k, 0.05), 0.04 * k, 0.56 - 0.05 * abs(k), others) for k in (-1.5, -0.5, 0.5)]
    for start, heading, length, bend in [
        *digits,
        ((0.85, 0.63, 0.05), 0.03, 0.53, index),
        ((-0.3, 0.7, 0), 0.45, 0.45, 0.2),
    ]:
        joint = np.array(start)
        for k in range(3):
            dip = bend * (k + 0.4)
            tip = joint + length * np.array(
                [np.cos(heading) * np.cos(dip), np.sin(heading) * np.cos(dip), -np.sin(dip)]
            )
            parts.append(limb(joint, tip, (0.24 - 0.02 * k, 0.22 - 0.02 * k), skin * (1 - 0.04 * k), 0.4))
            joint = tip
        parts.append(ball(joint + (0, 0, 0.11), (0.15, 0.12, 0.08), 0.6 * skin + (90, 70, 70), 1.5, 6))
    return join(parts)


def _poses(rng: Rng) -> dict[Pose, Mesh]:
    """One player's arm in each pose, with the fingertips above the origin."""
    skin, size = props.skin_colour(rng), rng.uniform(0.85, 1.0)
    forearm, blotches = _forearm(rng, skin), np.exp(0.12 * clouds(rng, (64, 64), 24, 24))
    meshes = {}
    for pose, (index, others, height) in POSES.items():
        mesh = join([_hand(skin, index, others), forearm])
        x, y = (mesh[..., :2] * 6).astype(int).T % 64
        mesh[..., 6:9] *= blotches[y.T, x.T, None]
        meshes[pose] = placed(mesh, np.eye(3) * size, (-size * mesh[..., 0].max(), 0, height))
    return meshes


class HandPainter:
    """Works at half the picture's size, which is quicker and leaves the hands a little out of focus."""

    def __init__(self, rng: Rng, arms: tuple[Arm, ...], table: TableRenderer) -> None:
        self.arms, self.table = arms, table
        self.poses = [_poses(rng) for _ in arms]

    def painted(self, picture: Array, time: float) -> Array:
        camera, lighting = self.table.camera, self.table.lighting
        mesh = join([self._posed(arm, poses, time) for arm, poses in zip(self.arms, self.poses, strict=True)])
        key, fill = lighting.lamps[0, :3], camera.position - (*MIDDLE, 0)
        lamps = np.array([[*key, 0.5, 0.5, 0.5], [*fill / np.linalg.norm(fill), 0.4, 0.4, 0.4]], np.float32)
        eye, (corners, owner) = camera.position.astype(np.float32), projected(mesh, camera)
        solids = shade_solids(mesh, corners, owner, eye, lamps, *NO_SHADOWS, lighting.glows[:0], lighting.bounce)
        cover = solids[..., 3].copy()
        colour = self.table.exposed(cv2.cvtColor(solids, cv2.COLOR_RGBA2RGB))
        # Exposing has already dimmed the colour at an edge, by this root of the cover.
        through = (1 - cv2.sqrt(cover)) * (1 - SHADOW_DEPTH * self._shadow(mesh, key, cover.shape))
        kept = cv2.cvtColor(cv2.resize(cv2.convertScaleAbs(through, alpha=255), camera.size), cv2.COLOR_GRAY2BGR)
        return cv2.add(cv2.multiply(picture, kept, scale=1 / 255), cv2.resize(colour, camera.size))

    def _shadow(self, mesh: Mesh, towards: Array, shape: tuple[int, ...]) -> Array:
        flat = mesh[..., :3] - mesh[..., 2:3] * towards / max(towards[2], 0.6)
        flat[..., 2] = 0
        small = self.table.camera.scaled(1 / 8)
        mask = (projected(flat, small)[1] >= 0).astype(np.float32)
        return cv2.resize(cv2.GaussianBlur(mask, (0, 0), SHADOW_BLUR * small.size[0]), shape[::-1])

    @staticmethod
    def _posed(arm: Arm, poses: dict[Pose, Mesh], time: float) -> Mesh:
        tip = arm.fingertips(np.array([time]))[0]
        x, y = tip - arm.shoulder
        return placed(poses[arm.pose(time)], spin(np.arctan2(y, x)), (*tip, 0))
