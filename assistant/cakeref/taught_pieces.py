"""What a profile keeps of the owner's pieces: the rooms that were shown, and what was fitted to them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.reading import Piece, StoredPiece
from cakeref.sources.frame import Image
from cakeref_calibration.view import View
from cakeref_models.outputs import KINDS

PICTURE_SIDE = 176  # pixels
PICTURE_ZOOM = 1.5  # pixels of a kept picture to one of a room's crop, so that cutting it again loses no sharpness


@dataclass(frozen=True)
class TaughtRoom:
    """One room of a lesson, white-balanced and with its pieces upright. `view` has the room at cell (0, 0)."""

    jpeg: bytes
    view: View
    listed: tuple[StoredPiece, ...]

    def __post_init__(self) -> None:
        if any((piece.kind in ("subject", "cake")) != (piece.colour is not None) for piece in self.pieces):
            raise ValueError("subjects and cakes need a colour, and tokens have none")
        if len(self.view.homography) != 9 or not abs(np.linalg.det(self.view.matrix)) > 0:
            raise ValueError("a room's view needs an invertible homography")
        if not self.jpeg or np.shape(self.image) != (PICTURE_SIDE, PICTURE_SIDE, 3):
            raise ValueError("a room's picture cannot be read")

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(map(Piece.load, self.listed))

    @cached_property
    def image(self) -> Image:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


@dataclass(frozen=True)
class Matrix:
    """Rows of little-endian 16-bit floats."""

    columns: int
    data: bytes

    def __post_init__(self) -> None:
        if self.columns < 1 or len(self.data) % (2 * self.columns) or not np.isfinite(self.values).all():
            raise ValueError("a matrix is incomplete")

    @classmethod
    def of(cls, values: NDArray[np.floating]) -> "Matrix":
        return cls(values.shape[1], values.astype("<f2").tobytes())

    @cached_property
    def values(self) -> NDArray[np.float32]:
        return np.frombuffer(self.data, "<f2").reshape(-1, self.columns).astype(np.float32)


@dataclass(frozen=True)
class Head:
    """Corrects the networks' logits wherever their features are like one of `centres`. It suits only those networks."""

    networks: str  # their digest
    custom_kinds: tuple[str, ...]  # the kinds that look unlike the box's, and which the custom network finds
    scales: Matrix  # one row, by which the features are multiplied
    centres: Matrix
    weights: Matrix  # a row for each centre

    def __post_init__(self) -> None:
        rows, columns = self.centres.values.shape
        if self.scales.values.shape != (1, columns) or len(self.weights.values) != rows:
            raise ValueError("the head's matrices do not fit each other")
        if not {*self.custom_kinds} <= {*KINDS}:
            raise ValueError("the head names an unknown kind of piece")


@dataclass(frozen=True)
class TaughtPieces:
    rooms: tuple[TaughtRoom, ...]  # oldest first
    head: Head

    def __post_init__(self) -> None:
        if not self.rooms:
            raise ValueError("the taught pieces have no rooms")


def has_own_figures(taught: TaughtPieces | None) -> bool:
    """Whether the subjects or the cakes look unlike the box's."""
    return taught is not None and not {"subject", "cake"}.isdisjoint(taught.head.custom_kinds)
