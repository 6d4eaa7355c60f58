"""Files that commands write. Without --force they replace only what can be made again: an earlier report or drawing."""

import io
import os
from collections.abc import Callable, Iterable
from pathlib import Path

import PIL.Image
from PIL.ExifTags import Base

from cakeref.errors import CakerefError
from cakeref.message import Message, cannot_write
from cakeref.sources import Image
from cakeref.storage import write_atomically

DRAWING_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF"}
_DRAWN_BY = "cakeref read"
_REPORT_MARK = b'<meta name="generator" content="cakeref">'


def claim(
    path: Path, force: bool, others: Iterable[str | Path] = (), replaceable: Callable[[Path], bool] = lambda _: False
) -> None:
    """Fails before the work is done if `path` may not be written. `others` are the command's other files."""
    try:
        if any(_same(path, Path(other)) for other in others):
            raise CakerefError(Message("{file}: this command uses that file already. Name another.", file=path))
        if path.is_dir():
            raise CakerefError(Message("{file}: this is a folder, not a file.", file=path))
        if path.is_file() and not force and not replaceable(path):
            raise CakerefError(Message("{file}: already exists. Add --force to overwrite it.", file=path))
        folder = path.resolve().parent
        if not folder.is_dir():
            raise FileNotFoundError
        if not path.exists() and not os.access(folder, os.W_OK):
            raise PermissionError
    except OSError as error:
        raise CakerefError(cannot_write(path, error)) from None


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(300)
    return not head or _REPORT_MARK in head


def is_drawing(path: Path) -> bool:
    try:
        with PIL.Image.open(path, formats=tuple(DRAWING_FORMATS.values())) as picture:
            return picture.getexif().get(Base.Software) == _DRAWN_BY
    except (OSError, PIL.Image.DecompressionBombError):
        return not path.stat().st_size


def save_drawing(path: Path, image: Image) -> None:
    exif, data = PIL.Image.Exif(), io.BytesIO()
    exif[Base.Software] = _DRAWN_BY
    kind = DRAWING_FORMATS[path.suffix.lower()]
    try:
        PIL.Image.fromarray(image[..., ::-1]).save(data, kind, exif=exif, **({"quality": 90} if kind == "JPEG" else {}))
        write_atomically(path, data.getvalue())
    except OSError as error:
        raise CakerefError(cannot_write(path, error)) from None


def _same(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return os.path.realpath(path) == os.path.realpath(other)
