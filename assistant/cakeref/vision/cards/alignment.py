"""Moves a card's pose until the picture there matches a template, by the inverse compositional method."""

import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import Array, Pose, appearance, correlation, cut_out, sampled
from cakeref_calibration.view import Size

MARGIN = 0.25  # of each side, which is cut out around the card so that the pose has room to move
MAX_STEPS, SETTLED = 10, 0.002
MAX_STEP = 0.06  # of a side
DAMPING = np.array([1, 1, 1, 1, 1, 1, 8, 8]) * 2e-4  # perspective is the least certain, and the least needed
_CENTRED = np.array([(1, 0, -0.5), (0, 1, -0.5), (0, 0, 1)])
_UNCENTRED = np.linalg.inv(_CENTRED)
_WITH_MARGIN = np.array([(1 + 2 * MARGIN, 0, -MARGIN), (0, 1 + 2 * MARGIN, -MARGIN), (0, 0, 1)])


class Template:
    """The grey appearance of a card or of a frame, with what aligning to it needs."""

    def __init__(self, look: Array) -> None:
        self.look = look
        height, width = look.shape
        self.size: Size = width, height
        y, x = np.meshgrid(*((np.arange(n) + 0.5) / n - 0.5 for n in look.shape), indexing="ij")
        down, right = np.gradient(look, 1 / height, 1 / width)
        outward = right * x + down * y
        columns = [right * x, right * y, right, down * x, down * y, down, -outward * x, -outward * y]
        slopes = np.reshape(columns, (8, -1))
        curvature = slopes @ slopes.T
        self._solver = np.linalg.solve(curvature + np.diag(DAMPING * (curvature.trace() + 1)), slopes).astype(
            np.float32
        )

    def aligned(self, grey: Image, pose: Pose) -> tuple[Pose, float]:
        """The better pose, and the correlation there."""
        width, height = (round(side * (1 + 2 * MARGIN)) for side in self.size)
        around = cut_out(grey, pose @ _WITH_MARGIN, (width, height)).astype(np.float32)
        to_around = np.array([(width, 0, -0.5), (0, height, -0.5), (0, 0, 1)]) @ np.linalg.inv(_WITH_MARGIN)
        move, best = np.eye(3), (pose, -1.0)
        for _ in range(MAX_STEPS):
            look = appearance(sampled(around, to_around @ move, self.size))
            if (match := correlation(look, self.look)) <= best[1]:
                break
            best = pose @ move, match
            gain = max(float(np.vdot(look, self.look) / (np.vdot(self.look, self.look) + 1e-6)), 0.2)
            step = self._solver @ (look / gain - self.look).ravel()
            if (size := np.abs(step).max()) < SETTLED:
                break
            change = np.eye(3) + np.append(step * min(1.3, MAX_STEP / size), 0).reshape(3, 3)
            move = move @ _UNCENTRED @ np.linalg.inv(change) @ _CENTRED
        return best
