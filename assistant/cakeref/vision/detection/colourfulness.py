"""Tells a picture with colour from a black and white one."""

import cv2
import numpy as np

from cakeref.sources.frame import Image

# Colourfulness, as a share of the picture's brightness.
GREY = 0.02  # below this a picture is black and white
FADED = 0.075  # and below this if it used to have twice as much, since a compressed video keeps traces of old colour
_SAMPLE = (160, 90)
_TINT_SAMPLE = 97  # every so many pixels give the tint and the brightness
_MOST_COLOURFUL = 0.005  # of the pixels


def colourfulness(image: Image) -> float:
    """How far the most colourful pixels stray from the picture's tint."""
    sample = cv2.cvtColor(cv2.resize(image, _SAMPLE, interpolation=cv2.INTER_NEAREST), cv2.COLOR_BGR2YCrCb)
    few = np.sort(sample.reshape(-1, 3)[::_TINT_SAMPLE], axis=0)
    _, red, blue = cv2.split(cv2.absdiff(sample, tuple(few[len(few) // 2].tolist())))  # type: ignore[call-overload]
    counts = np.bincount(np.maximum(red, blue).ravel())[::-1].cumsum()
    strays = len(counts) - 1 - int(np.searchsorted(counts, _MOST_COLOURFUL * red.size))
    return strays / (float(few[-len(few) // 20, 0]) + 10)
