"""Where the user's files are kept, and how they are read and written safely."""

import codecs
import os
import secrets
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return platformdirs.user_data_path("cakeref", appauthor=False)


def write_atomically(path: Path, data: bytes) -> None:
    """After a crash or on a full disk, `path` holds either all of `data` or what it held before."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe must be written to, not replaced
        return
    draft = path.with_name(f".cakeref-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        if draft.exists():
            draft.unlink()


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Text as editors save it: UTF-8, UTF-16 or UTF-32, with or without a BOM, and with any line endings.

    Anything else is treated as `errors` says, since a legacy code page can only be guessed.
    """
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8"
    return data.decode(encoding, errors).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
