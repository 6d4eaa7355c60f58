"""Where the user's files are kept, and how they are read and written safely."""

import io
import json
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import platformdirs

from cakeref.errors import ArgumentError, CakerefError
from cakeref.message import Message, cannot_read, cannot_write

RECORD_SUFFIX = ".cakeref"
SQLITE_MAGIC = b"SQLite format 3\0"
ZIP_MAGIC = b"PK\3\4"


def data_folder() -> Path:
    return platformdirs.user_data_path("cakeref", appauthor=False)


def as_path(name: str, value: object) -> Path:
    """A path that a program gave as its argument `name`."""
    if not isinstance(value, str | os.PathLike) or "\0" in (path := os.fsdecode(value)) or not path:
        raise ArgumentError.of(name, "the path of a file", value)
    return Path(path)


def is_record(path: str | Path) -> bool:
    """Whether a file is meant as a record, by its name or its content. Opening it may still fail."""
    path = Path(path)
    with suppress(OSError):
        if path.is_file():
            return path.suffix.lower() == RECORD_SUFFIX or first_bytes(path, len(SQLITE_MAGIC)) == SQLITE_MAGIC
    return False


def is_archive(path: str | Path) -> bool:
    """Whether a file is a ZIP archive, as a mistake report is."""
    with suppress(OSError):
        return Path(path).is_file() and first_bytes(Path(path), len(ZIP_MAGIC)) == ZIP_MAGIC
    return False


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    """The name is numbered if it is taken."""
    names = (f"{stem} ({number}){suffix}" if number > 1 else stem + suffix for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def first_bytes(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        return file.read(most)


def read_limited(path: Path, megabytes: int) -> bytes:
    """Refuses a larger file without reading all of it."""
    try:
        data = first_bytes(path, megabytes * 10**6 + 1)
    except OSError as error:
        raise CakerefError(cannot_read(path, error)) from None
    if len(data) > megabytes * 10**6:
        raise CakerefError(too_large(path, megabytes))
    return data


def too_large(path: Path, megabytes: int) -> Message:
    return Message("{file}: the file is too large. The limit is {limit} MB.", file=path, limit=megabytes)


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Decodes UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and ends every line with a line feed.

    A legacy code page is never guessed. Its letters are handled as `errors` says, as in `bytes.decode`.
    """
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors).read().lstrip("\ufeff")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Puts the system's reason for a failed write into words."""
    try:
        yield
    except OSError as error:
        raise CakerefError(cannot_write(path, error)) from None


def check_writable(path: Path, as_record: bool = False) -> None:
    """Refuses a folder, a read-only file, and anything but a record in the place of a record."""
    with writing(path):
        if path.is_dir():
            raise CakerefError(Message("{file}: this is a folder, not a file.", file=path))
        if not as_record and is_record(path):
            raise CakerefError(Message("{file}: this is the record of a game. Choose another name.", file=path))
        if not as_record and path.suffix.lower() == RECORD_SUFFIX:
            raise CakerefError(Message("{file}: only a record's name may end in .cakeref.", file=path))
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise FileNotFoundError
        # The administrator has access to everything, so the file's own mode is asked too.
        read_only = path.is_file() and not path.stat().st_mode & stat.S_IWUSR
        if read_only or not os.access(path if path.exists() else folder, os.W_OK):
            raise PermissionError


@contextmanager
def replacing(path: Path, as_record: bool = False) -> Iterator[Path]:
    """Gives an empty file to fill, which then takes the place and the mode of `path`.

    After a crash, an interruption or a full disk, `path` holds either all that is new or what it held before.
    """
    check_writable(path, as_record)
    real = Path(os.path.realpath(path))
    temporary = real.with_name(f".cakeref-{secrets.token_hex(6)}.part")
    with writing(path):
        try:
            temporary.touch(exist_ok=False)
            with suppress(OSError):  # There is no earlier file, or the disk knows no modes.
                temporary.chmod(stat.S_IMODE(real.stat().st_mode))
            yield temporary
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            temporary.replace(real)
        finally:
            with suppress(OSError):
                temporary.unlink()


def write_atomically(path: Path, data: bytes, make_folder: bool = False) -> None:
    """Every file but a record is written by this. It raises CakerefError with the cause."""
    with writing(path):
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(data)  # It must be written to, not replaced.
            return
    with replacing(path) as temporary:
        temporary.write_bytes(data)
