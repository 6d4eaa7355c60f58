"""Labelled pictures on disk: NAME.jpg with NAME.json. The generator writes them, and so does a record's export."""

from pathlib import Path

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from cakeref_calibration.palette import Shade
from cakeref_calibration.view import View

FORMAT = 1


class LabelledPiece(msgspec.Struct, omit_defaults=True):
    kind: str
    colour: str | None
    foot: tuple[float, float]
    row: int | None = None  # None beside the lab
    x: int | None = None
    shade: Shade | None = None
    hidden: bool = False  # under a hand, or wholly behind something


class LabelledRoom(msgspec.Struct, omit_defaults=True):
    row: int
    x: int
    # An export gives the contents that the players agreed on; the generator gives the print and how much a hand hides.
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
    zenith: list[float] | None = None  # the true camera's, so given for renders only
    spares: list[list[float]] = []  # centres of spare tiles in the lab's plane


class _Versioned(msgspec.Struct):
    format: int


def save(path: Path, picture: NDArray[np.uint8], label: Label) -> None:
    options = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    path.write_bytes(cv2.imencode(".jpg", picture, options)[1].tobytes())
    # The label goes last and whole, because its presence says that the picture is complete.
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
