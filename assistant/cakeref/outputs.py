"""Decides whether an output may take the name that the user chose, for the command line, the API and the window."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.storage import check_writable, writing


def claim(path: Path, others: Iterable[str | Path | None], as_record: bool = False) -> None:
    """Fails before the work is done if `path` may not be written. Nothing that the user can add overrides this.

    `others` are the inputs and the other outputs of the same piece of work.
    """
    if any(other and _same(path, Path(other)) for other in others):
        raise CakerefError(Message("{file}: cakeref is using that file already. Choose another name.", file=path))
    check_writable(path, as_record)


def refuse_existing(path: Path, made_by_us: Callable[[Path], bool] = lambda _: False) -> None:
    """Without --force, a command replaces only what it can make again, such as an earlier report."""
    with writing(path):
        if path.is_file() and not made_by_us(path):
            raise CakerefError(Message("{file}: already exists. Add --force to overwrite it.", file=path))


def _same(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return os.path.normcase(os.path.realpath(path)) == os.path.normcase(os.path.realpath(other))
