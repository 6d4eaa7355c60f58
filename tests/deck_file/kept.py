"""The kept deck, whose cards we drew ourselves, and photos of them."""

from pathlib import Path

import cv2
import numpy as np

from cakeref.deck_file import load_deck

KEPT = Path(__file__).with_name("deck-1.cakedeck")
DECK = load_deck(KEPT)


def photo(*pictures):
    """The cards side by side on a plain table."""
    table = np.full((480, 854, 3), (150, 185, 215), np.uint8)
    for at, picture in enumerate(pictures):
        card = cv2.imdecode(np.frombuffer(picture.jpeg, np.uint8), cv2.IMREAD_COLOR)
        table[80:400, 120 + at * 350 : 348 + at * 350] = cv2.resize(card, (228, 320), interpolation=cv2.INTER_AREA)
    return table
