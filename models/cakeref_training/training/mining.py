"""Picks out the rooms that trained weights still misread. Reading a room costs a tenth of learning from it."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from cakeref.vision.detection.crops import room_input
from cakeref.vision.detection.networks import chance, load
from cakeref_models.heads import KINDS, Room
from cakeref_training.scenes.random_draws import Array, Rng
from cakeref_training.training.examples import Example, Shot, room_examples

COUNTED = KINDS.index("glados")  # the first kinds, whose look is known; a mistake among the others does no harm
EASY_SHARE = 0.25  # of the other rooms are kept all the same, so that chances stay believable
HOPELESS = 0.02  # a piece that warms the map no more than this is most likely all but out of sight


def _fault(out: Array, example: Example) -> float:
    """How badly one thing is misread in a room that is otherwise clear. A room full of faults teaches little."""
    heat, true = chance(out[..., Room.KIND][..., :COUNTED]), example["kind"][..., :COUNTED]
    cared, around = example["care"][..., :COUNTED] == 1, np.ones((3, 3), np.uint8)
    ghosts = heat[cared & (cv2.dilate(true, around) == 0)]
    peaks = cv2.dilate(heat, around)[cared & (true > 0)]
    misses = np.maximum(0.8 - peaks[peaks > HOPELESS], 0)
    worst = max(1.5 * ghosts.max(initial=0), misses.max(initial=0))
    return float(worst / max(1, (ghosts.sum() + misses.sum()) / 4))


class Miner:
    def __init__(self, weights: Path) -> None:
        self._network = load(weights.read_bytes(), threads=1)

    def __call__(self, rng: Rng, shot: Shot) -> Iterator[Example]:
        if cut := list(room_examples(rng, shot)):
            outs = self._network(room_input(np.array([each["image"] for each in cut])))
            for out, example in zip(outs, cut, strict=True):
                if rng.random() < EASY_SHARE + 2.5 * _fault(out, example) ** 2:
                    yield example
