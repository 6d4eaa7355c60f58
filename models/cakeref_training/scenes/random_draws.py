"""Random draws that the whole generator shares."""

import colorsys
from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Rng = np.random.Generator
T = TypeVar("T")


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def about(rng: Rng, value: float, spread: float = 0.25) -> float:
    return value * float(rng.triangular(1 - spread, 1, 1 + spread))


def hsv(hue: float, saturation: float, value: float) -> Array:
    """An sRGB colour from 0 to 255, for a hue in degrees."""
    return 255 * np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value))


def any_colour(rng: Rng) -> Array:
    return hsv(rng.uniform(0, 360), rng.random(), rng.uniform(0.08, 1))


def near(rng: Rng, colour: ArrayLike, light: float = 0.12, tint: float = 0.025) -> Array:
    return np.clip(np.asarray(colour) * np.exp(rng.normal(0, light) + rng.normal(0, tint, 3)), 0, 255)


def grey(rng: Rng, darkest: float, palest: float) -> Array:
    return near(rng, np.full(3, rng.uniform(darkest, palest)), 0)


def linear(colour: ArrayLike) -> Array:
    return (np.asarray(colour, np.float32) / 255) ** 2.2


def turn(angle: float) -> Array:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def circle(count: int) -> Array:
    angles = np.arange(count) * 2 * np.pi / count
    return np.c_[np.cos(angles), np.sin(angles)]


def clouds(rng: Rng, size: tuple[int, int], across: int, down: int) -> Array:
    """Smooth noise with about so many bumps each way."""
    return cv2.resize(rng.standard_normal((down, across), np.float32), size, interpolation=cv2.INTER_CUBIC)
