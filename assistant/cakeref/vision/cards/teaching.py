"""Turns straightened cards into a deck."""

import cv2
import numpy as np

from cakeref.deck import CardPicture, Deck
from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import HALF_TURN, shrunk
from cakeref.vision.cards.card_finder import MAX_LENGTH
from cakeref.vision.cards.deck_model import grey_of, model_of, whole_pose
from cakeref.vision.cards.recognition import recognise

JPEG_QUALITY = 88


def card_picture(name: str, image: Image) -> CardPicture:
    small = shrunk(image, MAX_LENGTH / max(image.shape[:2]))
    return CardPicture(name, cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes())


def same_card(image: Image, deck: Deck) -> str | None:
    """The name of the taught card that a straightened picture shows, either way up."""
    if model := model_of(deck):
        for turn in (np.eye(3), HALF_TURN):
            seen = recognise(model, image, grey_of(image), whole_pose(image) @ turn)
            if seen and seen.name:
                return seen.name
    return None
