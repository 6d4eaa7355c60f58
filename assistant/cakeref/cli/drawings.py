"""The pictures that `read --draw` writes. Each is marked as ours, so that a later run may replace it."""

import io
from pathlib import Path

import PIL.Image
from PIL.ExifTags import Base

from cakeref.sources import Image
from cakeref.storage import write_atomically

DRAWING_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF"}
_DRAWN_BY = "cakeref read"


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
    PIL.Image.fromarray(image[..., ::-1]).save(data, kind, exif=exif, **({"quality": 90} if kind == "JPEG" else {}))
    write_atomically(path, data.getvalue())
