"""Turns straightened cards into a deck."""

from itertools import product

import cv2
import numpy as np

from cakeref.deck import CardPicture, Deck
from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import HALF_TURN, shrunk
from cakeref.vision.cards.card_finder import MAX_LENGTH
from cakeref.vision.cards.deck_model import grey_of, model_of, whole_pose
from cakeref.vision.cards.recognition import recognise

JPEG_QUALITY = 88
BORDERS = (0, 0.045, -0.045)  # shares of the width, as one picture of a card may take in its border and another not


def card_picture(name: str, image: Image) -> CardPicture:
    small = shrunk(image, MAX_LENGTH / max(image.shape[:2]))
    return CardPicture(name, cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes())


def same_card(image: Image, deck: Deck) -> str | None:
    """The name of the taught card that a straightened picture shows, either way up."""
    if model := model_of(deck):
        grey = grey_of(image)
        for turn, border in product((np.eye(3), HALF_TURN), BORDERS):
            inset = np.array([(1 - 2 * border, 0, border), (0, 1 - 1.4 * border, 0.7 * border), (0, 0, 1)])
            seen = recognise(model, image, grey, whole_pose(image) @ turn @ inset)
            if seen and seen.name:
                return seen.name
    return None
