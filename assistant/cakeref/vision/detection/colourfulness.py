"""Tells a picture with colour from a black and white one."""

from collections.abc import Sequence

import cv2
import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.detection.crops import Pyramid
from cakeref_calibration.view import HEXAGON, Coords, View, plane_points

MIN_COLOURFULNESS = 0.02  # below this a picture is black and white
COLOURFUL_SHARE = 0.005  # of the pixels; the colourfulness is that which so many of them reach
BRIGHTNESS_OFFSET = 10  # grey levels added to the brightness, so that noise in a dark picture is not taken for colour
MAX_OFF_TINT = 0.05  # as a share of the brightness, by which pixels of a sepia picture miss their tint
OFF_TINT_PERCENTILE = 99.7
_SMOOTHING = 2.0  # pixels; compression keeps colour more coarsely than brightness, which this evens out
_LAB_SAMPLE_SIDE = 640  # pixels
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


def has_one_tint(picture: Pyramid, view: View, rooms: Sequence[Coords]) -> bool:
    """Whether the colour of each pixel around the lab follows from its brightness alone, as in sepia."""
    corners = view.to_pixels(plane_points(rooms)[:, None] + HEXAGON).reshape(-1, 2)
    x, y, width, height = cv2.boundingRect(np.clip(corners, 0, np.array(picture.size) - 1).astype(np.int32))
    level = max(0, round(np.log2(max(width, height) / _LAB_SAMPLE_SIDE)))
    part = picture.level(level)[y >> level : (y + height >> level) + 1, x >> level : (x + width >> level) + 1]
    smooth = cv2.GaussianBlur(cv2.cvtColor(part, cv2.COLOR_BGR2YCrCb), (0, 0), _SMOOTHING)
    light, *chromas = smooth[::2, ::2].reshape(-1, 3).T.astype(int)
    counts = np.maximum(np.bincount(light), 1)
    off = np.max([abs(chroma - (np.bincount(light, chroma) / counts)[light]) for chroma in chromas], axis=0)
    return bool(np.percentile(off, OFF_TINT_PERCENTILE) < MAX_OFF_TINT * (np.percentile(light, 95) + BRIGHTNESS_OFFSET))
