"""Tells a picture with colour from a black and white one."""

import cv2
import numpy as np

from cakeref.sources.frame import Image

MIN_COLOURFULNESS = 0.02  # below this a picture is black and white
COLOURFUL_SHARE = 0.005  # of the pixels; the colourfulness is that which so many of them reach
BRIGHTNESS_OFFSET = 10  # grey levels added to the brightness, so that noise in a dark picture is not taken for colour
_SAMPLE_SIZE = (160, 90)
_TINT_STEP = 97  # every so many pixels are used to find the tint and the brightness


def colourfulness(image: Image) -> float:
    """How far the most colourful pixels are from the picture's tint, as a share of its brightness."""
    sample = cv2.cvtColor(cv2.resize(image, _SAMPLE_SIZE, interpolation=cv2.INTER_NEAREST), cv2.COLOR_BGR2YCrCb)
    few = np.sort(sample.reshape(-1, 3)[::_TINT_STEP], axis=0)
    median, brightness = tuple(few[len(few) // 2].tolist()), float(few[-len(few) // 20, 0])  # the 95th percentile
    _, red, blue = cv2.split(cv2.absdiff(sample, median))  # type: ignore[call-overload]
    counts = np.bincount(np.maximum(red, blue).ravel())[::-1].cumsum()
    chroma = len(counts) - 1 - int(np.searchsorted(counts, COLOURFUL_SHARE * red.size))
    return chroma / (brightness + BRIGHTNESS_OFFSET)
