"""Labelled pictures on disk: NAME.jpg with NAME.json. The generator writes them, and so does a record's export."""

from pathlib import Path

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from cakeref_calibration.palette import Shade
from cakeref_calibration.view import Points, View, hex_norm

FORMAT = 1
COVER_SHRINK = 4  # A label's cover is this many times smaller than its picture.
_GRID = np.mgrid[-1:1:15j, -1:1:15j].reshape(2, -1).T
_IN_A_TILE = _GRID[hex_norm(_GRID) < 1]


class LabelledPiece(msgspec.Struct, omit_defaults=True):
    kind: str
    colour: str | None
    foot: tuple[float, float]
    row: int | None = None  # None for a piece beside the lab
    x: int | None = None
    shade: Shade | None = None
    hidden: bool = False  # under a hand, or wholly behind something
    fallen: bool = False
    shape: str | None = None  # for renders only


class LabelledRoom(msgspec.Struct, omit_defaults=True):
    row: int
    x: int
    # An export gives the contents that the players agreed on. The generator gives the icons and the share hidden.
    subjects: dict[str, int] | None = None
    cakes: dict[str, int] | None = None
    tokens: list[str] | None = None
    face: tuple[str | None, ...] | None = None
    covered: float = 0.0


class Label(msgspec.Struct):
    view: View
    rooms: list[LabelledRoom]
    pieces: list[LabelledPiece]
    format: int = FORMAT
    zenith: list[float] | None = None  # the true camera's vertical vanishing point; for renders only
    spares: list[list[float]] = []  # centres of spare tiles in the lab's plane
    small_things: list[tuple[float, float]] = []  # the pixels at which dice, coins and the like lie in rooms
    cover: bytes | None = None  # a small PNG, white where something foreign hides the table; for renders only


class _Versioned(msgspec.Struct):
    format: int


def encode_cover(cover: NDArray[np.floating]) -> bytes:
    return cv2.imencode(".png", np.round(255 * cover).astype(np.uint8))[1].tobytes()


def cover_of(label: Label) -> NDArray[np.floating]:
    """A small picture that is 1 where the table is hidden, and 0 where it is not or nobody knows."""
    if label.cover is None:
        return np.zeros([side // COVER_SHRINK for side in label.view.size[::-1]], np.float32)
    return np.asarray(cv2.imdecode(np.frombuffer(label.cover, np.uint8), cv2.IMREAD_GRAYSCALE), np.float32) / 255


def hidden_share(cover: NDArray[np.floating | np.bool_], view: View, centre: Points) -> float:
    """How much of a tile at `centre` is covered. What lies outside the picture is not."""
    x, y = np.floor(view.to_pixels(centre + _IN_A_TILE) * cover.shape[::-1] / view.size).astype(int).T
    inside = (x >= 0) & (x < cover.shape[1]) & (y >= 0) & (y < cover.shape[0])
    return float(cover[y[inside], x[inside]].sum() / len(inside))


def save(path: Path, picture: NDArray[np.uint8], label: Label) -> None:
    options = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    path.write_bytes(cv2.imencode(".jpg", picture, options)[1].tobytes())
    # The label is written last and in one step, because its presence says that the picture is complete.
    path.with_suffix(".part").write_bytes(msgspec.json.encode(label))
    path.with_suffix(".part").replace(path.with_suffix(".json"))


def load(path: Path) -> tuple[NDArray[np.uint8], Label]:
    """The picture and label of NAME.json."""
    try:
        if (version := msgspec.json.decode(path.read_bytes(), type=_Versioned).format) > FORMAT:
            raise ValueError(f"{path} has format {version}, which needs a newer cakeref.")
        label = msgspec.json.decode(path.read_bytes(), type=Label)
    except msgspec.DecodeError as error:
        raise ValueError(f"{path} is not a picture's label: {error}.") from error
    picture = cv2.imdecode(np.fromfile(path.with_suffix(".jpg"), np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ValueError(f"{path.with_suffix('.jpg')} is not a picture.")
    return np.asarray(picture, np.uint8), label
