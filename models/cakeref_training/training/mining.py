"""Hard-example mining: picks the rooms that trained weights still misread.

Reading a room takes a tenth of the time that training on it does.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from cakeref.vision.detection.crops import room_input
from cakeref.vision.detection.networks import load, sigmoid
from cakeref_models.outputs import KINDS, RoomOutput
from cakeref_training.scenes.random_draws import Array, Rng
from cakeref_training.training.examples import AugmentedPicture, Example, room_examples

COUNTED = KINDS.index("glados")  # Only mistakes in the kinds before this matter. The look of the rest is unknown.
EASY_SHARE = 0.25  # This share of the other rooms is kept too, so that probabilities stay calibrated.
ALMOST_HIDDEN = 0.02  # A piece that gets no more probability than this is most likely almost hidden.


def _difficulty(out: Array, example: Example) -> float:
    """How badly one thing is misread in a room. A room with many faults scores lower, since it teaches little."""
    heat, true = sigmoid(out[..., RoomOutput.KIND][..., :COUNTED]), example["kind"][..., :COUNTED]
    cared, around = example["care"][..., :COUNTED] == 1, np.ones((3, 3), np.uint8)
    false_positives = heat[cared & (cv2.dilate(true, around) == 0)]
    peaks = cv2.dilate(heat, around)[cared & (true > 0)]
    misses = np.maximum(0.8 - peaks[peaks > ALMOST_HIDDEN], 0)
    worst = max(1.5 * false_positives.max(initial=0), misses.max(initial=0))
    return float(worst / max(1, (false_positives.sum() + misses.sum()) / 4))


class HardExampleMiner:
    def __init__(self, weights: Path) -> None:
        self._network = load(weights.read_bytes(), threads=1)

    def __call__(self, rng: Rng, scene: AugmentedPicture) -> Iterator[Example]:
        if cut := list(room_examples(rng, scene)):
            outs = self._network(room_input(np.array([each["image"] for each in cut])))
            for out, example in zip(outs, cut, strict=True):
                if rng.random() < EASY_SHARE + 2.5 * _difficulty(out, example) ** 2:
                    yield example
