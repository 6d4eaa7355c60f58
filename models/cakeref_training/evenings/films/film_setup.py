"""How an evening is filmed. Its speed is the `pace` of its habits."""

from dataclasses import dataclass

import cv2
import numpy as np

from cakeref_calibration.view import HEXAGON
from cakeref_training.evenings.timeline import MIDDLE, Evening
from cakeref_training.scenes.camera import PinholeCamera, webcam
from cakeref_training.scenes.random_draws import Array, Rng

MOST_ASKEW = np.radians(25)  # people set a camera up facing the rows, where the lab fills the picture best
PILE = MIDDLE + (2.6, -4.2)  # between two players' supplies
SWAY_HERTZ = np.array([0.07, 0.19, 0.45, 1.1, 2.9])
SWAY_SHARES = np.array([0.45, 0.3, 0.15, 0.07, 0.03])


@dataclass(frozen=True)
class FilmSetup:
    elevations: tuple[float, float] = (52, 75)  # degrees above the table
    sway: float = 0.0  # how far the picture may wander, as a share of its width
    strays: float = 0.5  # the chance of a die in a room for a while, and that of a mug on one
    size: tuple[int, int] = (1280, 720)
    rate: int = 10  # frames a second

    def camera(self, rng: Rng, evening: Evening) -> PinholeCamera:
        """One that sees the lab all evening. Its picture has a margin for the sway."""
        centres = np.concatenate([state.places(sorted(state.lab)) for state in evening.states])
        if evening.discards:
            centres = np.r_[centres, PILE + HEXAGON]
        outline = cv2.convexHull((centres[:, None] + HEXAGON * 0.3).reshape(-1, 2).astype(np.float32))[:, 0]
        while True:
            camera = webcam(rng, outline, self.elevations, self.size)
            along, across = np.abs(camera.position[:2] - outline.mean(0))
            if np.arctan2(along, across) < MOST_ASKEW:
                break
        shift = np.array([[1, 0, self.margin], [0, 1, self.margin], [0, 0, 1]])
        width, height = self.size
        return PinholeCamera(
            shift @ camera.matrix, camera.position, (width + 2 * self.margin, height + 2 * self.margin)
        )

    @property
    def margin(self) -> int:
        return 4 * int(np.ceil(self.sway * self.size[0] / 2))

    def swayed(self, image: Array, time: float, phases: Array) -> Array:
        """The picture as the camera turns about three axes and moves nearer and further. `phases` is 4 x 5."""
        if not self.sway:
            return image
        pan, tilt, roll, zoom = self.sway * np.sin(2 * np.pi * SWAY_HERTZ * time + phases) @ SWAY_SHARES
        width, height = self.size
        lens = np.array([[width, 0, width / 2], [0, width, height / 2], [0, 0, 1]])
        turned = cv2.Rodrigues(np.array([tilt * 0.7, pan, roll]))[0] @ np.diag([1, 1, 1 + zoom / 2])
        crop = np.array([[1, 0, -self.margin], [0, 1, -self.margin], [0, 0, 1]])
        matrix = lens @ turned @ np.linalg.inv(lens) @ crop
        return cv2.warpPerspective(image, matrix, self.size, borderMode=cv2.BORDER_REFLECT)


FIXED = FilmSetup()
HAND_HELD = FilmSetup(sway=0.03)
LAPTOP = FilmSetup(elevations=(28, 33), sway=0.002)
