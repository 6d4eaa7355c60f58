"""Compares cards square by square, leaving out of each square what the whole deck has there."""

from typing import NamedTuple

import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import Array, Pose, appearance, cut_out

FINE = (56, 80)  # the size at which cards are compared
CELL = 8  # the side of the squares
MIN_ENERGY = 0.1 * CELL**2  # keeps a blank square from correlating by chance
DETAIL_ENERGY = 0.25 * CELL**2  # from which a square shows something
MIN_AGREEMENT = 0.25  # below which two squares that both show something differ
MIN_FRAME_AGREEMENT = 0.3


class Comparison(NamedTuple):
    """One number for each known card."""

    likeness: Array  # about 0 for another card, and up to 1 for the same
    conflict: Array  # the share of the known card where something else is seen. Glare hides, and does not conflict.


class Distinctive:
    """What some known cards have beyond their frame."""

    def __init__(self, cells: Array, frame: Array) -> None:
        self._frame = frame / np.sqrt(_dot(frame, frame) + 1e-6)[..., None]
        self.own = cells - self._frame * _dot(cells, self._frame)[..., None]
        self._energy = _dot(self.own, self.own)
        self._weights = self._energy**2 / ((self._energy**2).sum(-1, keepdims=True) + 1e-6)

    def compare(self, cells: Array) -> Comparison:
        energy = _dot(cells, cells) - _dot(self._frame, cells) ** 2
        agreement = _dot(self.own, cells) / np.sqrt((energy + MIN_ENERGY) * (self._energy + MIN_ENERGY))
        differs = (agreement < MIN_AGREEMENT) * np.minimum(energy / DETAIL_ENERGY, 1)
        return Comparison(_dot(agreement, self._weights), _dot(differs, self._weights))


def cells_of(image: Image, pose: Pose) -> Array:
    """The card's appearance, with one row for each square."""
    look = appearance(cut_out(image, pose, FINE))
    return look.reshape(FINE[1] // CELL, CELL, -1, CELL * 3).swapaxes(1, 2).reshape(-1, CELL * CELL * 3)


def frame_shown(frame: Array, cells: Array) -> float:
    """The share of the frame that is seen in its place. Only brightness counts, as the frame's colour may vary."""
    frame, cells = frame[:, ::3], cells[:, ::3]
    energy = _dot(frame, frame)
    agreement = _dot(frame, cells) / np.sqrt((energy + MIN_ENERGY) * (_dot(cells, cells) + MIN_ENERGY))
    return float(energy @ (agreement > MIN_FRAME_AGREEMENT) / (energy.sum() + 1e-6))


def straight_parts(cells: Array) -> Array:
    """The level and upright lines in each square."""
    squares = cells.reshape(-1, CELL, CELL, 3)
    lines = squares.mean(1, keepdims=True) + squares.mean(2, keepdims=True) - squares.mean((1, 2), keepdims=True)
    return lines.reshape(cells.shape)


def _dot(one: Array, other: Array) -> Array:
    return np.einsum("...i,...i->...", one, other)
