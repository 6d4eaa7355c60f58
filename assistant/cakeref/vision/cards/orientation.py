"""Guesses which way up a card is."""

import cv2
import numpy as np

from cakeref.sources.frame import Image

SIZE = (180, 252)
RIM = 12


def text_below(card: Image) -> float:
    """From -1 to 1, and positive if most of the small print is in the lower half, where cards have their rule."""
    grey = cv2.cvtColor(cv2.resize(card, SIZE, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
    inner = grey[RIM:-RIM, RIM:-RIM].astype(np.float32)
    strokes = np.abs(cv2.Sobel(inner, -1, 2, 0)).mean(1) ** 2  # a line of letters is a row of upright strokes
    return float(strokes @ np.linspace(-1, 1, len(strokes)) / (strokes.sum() + 1e-6))
