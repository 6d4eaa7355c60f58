"""Opens a file for reading, or says why it cannot be read."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cakeref.message import Message, cannot_read
from cakeref.sources.passwords import redact
from cakeref.sources.source import SourceError


@contextmanager
def open_file(path: Path) -> Iterator[BinaryIO]:
    """Raises SourceError unless the path is an ordinary, readable file with something in it."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise IsADirectoryError
        if not stat.S_ISREG(mode):  # Opening a pipe would wait for ever.
            raise SourceError(Message("{file}: this is a device or a pipe, not a file.", file=path))
        with path.open("rb") as file:
            if not file.peek(1):
                raise SourceError(Message("{file}: the file is empty.", file=path))
            yield file
    except OSError as error:
        # The path may be a mistyped stream address, with a password in it.
        raise SourceError(cannot_read(redact(str(path)), error)) from None
