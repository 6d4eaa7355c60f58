"""Where the user's files are kept, and how they are read and written safely."""

import io
import json
import os
import secrets
from pathlib import Path

import platformdirs

from cakeref.errors import CakerefError
from cakeref.message import Message, cannot_read


def data_folder() -> Path:
    return platformdirs.user_data_path("cakeref", appauthor=False)


def read_limited(path: Path, most_bytes: int, too_large: Message) -> bytes:
    """Refuses a larger file without reading all of it."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise CakerefError(cannot_read(path, error)) from None
    if len(data) > most_bytes:
        raise CakerefError(too_large)
    return data


def write_atomically(path: Path, data: bytes) -> None:
    """After a crash or on a full disk, `path` holds either all of `data` or what it held before."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A device or a pipe must be written to, not replaced.
        return
    temporary = path.with_name(f".cakeref-{secrets.token_hex(6)}.part")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        if temporary.exists():
            temporary.unlink()


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Decodes UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and ends every line with a line feed.

    A legacy code page is never guessed. Its letters are handled as `errors` says, as in `bytes.decode`.
    """
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors).read().lstrip("\ufeff")
