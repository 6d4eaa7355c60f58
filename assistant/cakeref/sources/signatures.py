"""What a file is, and whether it is whole, told from its bytes and never from its extension."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cakeref.message import Message, cannot_read
from cakeref.sources.passwords import redact
from cakeref.sources.source import SourceError

HEAD_BYTES = 64
_PICTURE_STARTS = {
    b"\xff\xd8\xff": "JPEG",
    b"\x89PNG\r\n\x1a\n": "PNG",
    b"II*\x00": "TIFF",
    b"MM\x00*": "TIFF",
    b"GIF87a": "GIF",
    b"GIF89a": "GIF",
}
_HEIF_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}
_FIRST_BOXES = {b"ftyp", b"moov", b"mdat", b"wide", b"free"}


@contextmanager
def opened(path: Path) -> Iterator[tuple[BinaryIO, bytes]]:
    """A file that is not empty, at its start, and its first bytes."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode) and not stat.S_ISDIR(mode):  # opening a pipe would wait for ever
            raise SourceError(Message("{file}: not an ordinary file.", file=path))
        if stat.S_ISDIR(mode):
            raise IsADirectoryError
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
            if not head:
                raise SourceError(Message("{file}: the file is empty.", file=path))
            file.seek(0)
            yield file, head
    except OSError as error:
        raise SourceError(cannot_read(redact(str(path)), error)) from None  # it may be a mistyped stream address


def picture_format(head: bytes) -> str | None:
    if head[4:8] == b"ftyp":
        brands = {head[at : at + 4] for at in range(8, min(len(head), int.from_bytes(head[:4])), 4)}
        return "AVIF" if brands & {b"avif", b"avis"} else "HEIF" if brands & _HEIF_BRANDS else None
    if head[:4] == b"RIFF" and head[8:12] == b"WEBP":
        return "WEBP"
    if head[:2] == b"BM" and head[6:10] == bytes(4):
        return "BMP"
    return next((name for start, name in _PICTURE_STARTS.items() if head.startswith(start)), None)


def video_family(head: bytes) -> str | None:
    if picture_format(head):
        return None
    if head[4:8] in _FIRST_BOXES:
        return "MP4"
    if head[:4] == b"RIFF" and head[8:12] == b"AVI ":
        return "AVI"
    return "Matroska" if head[:4] == b"\x1a\x45\xdf\xa3" else None


def is_cut_off(path: Path) -> bool:
    """Whether the container promises more bytes than the file has. Decoders take that for an ordinary end."""
    with opened(path) as (file, head):
        skip = {"MP4": _skip_box, "AVI": _skip_riff, "Matroska": _skip_element}.get(video_family(head) or "")
        if skip is None:
            return False
        size, position = path.stat().st_size, 0
        while position < size:
            file.seek(position)
            step = skip(file.read(16))
            if not step:
                return False
            position += step
        return position > size


# Each of these gives the distance to the next part of a container, or 0 if there is no telling.


def _skip_box(header: bytes) -> int:
    if len(header) < 8 or not header[4:8].isalnum():
        return 0
    size = int.from_bytes(header[:4])
    return int.from_bytes(header[8:16]) if size == 1 else size


def _skip_riff(header: bytes) -> int:
    return 8 + int.from_bytes(header[4:8], "little") if header[:4] == b"RIFF" else 0


def _skip_element(header: bytes) -> int:
    id_length = 9 - header[0].bit_length()
    if id_length > 4:
        return 0
    if len(header) <= id_length:
        return id_length + 1
    size_length = 9 - header[id_length].bit_length()
    if size_length > 8:
        return 0
    unknown = (1 << 7 * size_length) - 1
    size = int.from_bytes(header[id_length : id_length + size_length]) & unknown
    # A browser leaves the sizes of segments and clusters unknown, so step inside those.
    return id_length + size_length + (0 if size == unknown else size)
