"""The taught cards, laid over each other so that their common frame can be told from what differs."""

from functools import lru_cache

import cv2
import numpy as np

from cakeref.deck import Deck
from cakeref.sources.frame import Image
from cakeref.vision.cards.alignment import Template
from cakeref.vision.cards.appearance import (
    HALF_TURN,
    UNIT_CORNERS,
    Array,
    Pose,
    appearance,
    correlation,
    cut_out,
    pose_of,
    shrunk,
)
from cakeref.vision.cards.comparison import FINE, Distinctive, cells_of, straight_parts

COARSE = (24, 32)  # the size at which a card is first aligned
KEPT_LENGTH = 160
ALIGNING_ROUNDS = 2


class DeckModel:
    def __init__(self, names: list[str], images: list[Image]) -> None:
        self.names = names
        self.aspect = float(np.median([max(image.shape[:2]) / min(image.shape[:2]) for image in images]))
        images = [shrunk(image, KEPT_LENGTH / max(image.shape[:2])) for image in images]
        greys = [grey_of(image) for image in images]
        poses = _laid_together(greys)
        self.greys = [cut_out(grey, pose, FINE) for grey, pose in zip(greys, poses, strict=True)]
        coarse, fine = _looks(greys, poses, COARSE), _looks(greys, poses, FINE)
        self.coarse_frame, self.fine_frame = Template(coarse.mean(0)), Template(fine.mean(0))
        self.templates = [Template(look) for look in fine]
        self.cells = np.array([cells_of(image, pose) for image, pose in zip(images, poses, strict=True)])
        # Of a card that is taught alone, only the straight lines can be taken for the frame.
        alone = len(images) == 1
        self.frame = straight_parts(self.cells[0]) if alone else self.cells.mean(0)
        self.cards = Distinctive(self.cells, self.frame if alone else self.cells.sum(0) - self.cells)


@lru_cache(maxsize=2)
def model_of(deck: Deck) -> DeckModel | None:
    """None for an empty deck. A damaged picture counts as not taught."""
    images = {card.name: image for card in deck if (image := decoded(card.jpeg)) is not None}
    return DeckModel([*images], [*images.values()]) if images else None


def decoded(jpeg: bytes) -> Image | None:
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    return None if image is None else np.asarray(image, np.uint8)


def grey_of(image: Image) -> Image:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.uint8)


def whole_pose(image: Image) -> Pose:
    """Of a card that fills the picture."""
    corners = UNIT_CORNERS * image.shape[1::-1] - 0.5
    return pose_of(np.roll(corners, int(image.shape[1] > image.shape[0]), 0))


def upside_down(greys: list[Image]) -> list[bool]:
    """Which cards to turn, so that all lie as most of them do."""
    looks = _looks(greys, [whole_pose(grey) for grey in greys], COARSE)
    lopsided = (looks - looks[:, ::-1, ::-1]).reshape(len(looks), -1)  # which a half turn negates
    sides = np.linalg.eigh(lopsided @ lopsided.T)[1][:, -1] > 0
    most = sides[0] if 2 * sides.sum() == len(sides) else 2 * sides.sum() > len(sides)
    return [bool(side != most) for side in sides]


def _laid_together(greys: list[Image]) -> list[Pose]:
    """Outlines are found a little differently from card to card, as when a dark border lies on a dark table."""
    turns = upside_down(greys)
    poses = [whole_pose(grey) @ (HALF_TURN if turn else np.eye(3)) for grey, turn in zip(greys, turns, strict=True)]
    for size in (COARSE, *[FINE] * ALIGNING_ROUNDS) if len(greys) > 1 else ():
        looks = _looks(greys, poses, size)
        for index, grey in enumerate(greys):
            others = (looks.sum(0) - looks[index]) / (len(greys) - 1)
            if correlation(others, looks[index]) > 0.1:
                poses[index] = Template(others).aligned(grey, poses[index])[0]
                looks[index] = appearance(cut_out(grey, poses[index], size))
    return poses


def _looks(greys: list[Image], poses: list[Pose], size: tuple[int, int]) -> Array:
    return np.array([appearance(cut_out(grey, pose, size)) for grey, pose in zip(greys, poses, strict=True)])
