"""Deleted games wait in a folder of their own, so that neither a slip nor a crash loses one.

Each deletion is one subfolder, named after its time, with all the files of that game.
"""

import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cakeref.record.file import RecordError, RecordFile
from cakeref.record.library import GameEntry, free_path, in_library
from cakeref.storage import RECORD_SUFFIX, data_folder, writing

DAYS_KEPT = 30
_NANOSECONDS_A_DAY = 86_400 * 10**9


def deleted_folder() -> Path:
    return data_folder() / "deleted"


def delete_records(records: Sequence[Path]) -> Path | None:
    """Moves those in the library to a new subfolder, and returns it. The user's own files are left alone."""
    kept = [record for record in records if in_library(record)]
    if not kept:
        return None
    for record in kept:
        file = RecordFile.open(record, write=True)  # refuses one that is in use
        try:
            file.facts("heading")  # plays back the journal that a crash may have left beside it
        finally:
            file.close()
    folder = deleted_folder() / str(time.time_ns())
    with writing(folder):
        folder.mkdir(parents=True)
    for record in kept:
        with writing(record):
            record.rename(folder / record.name)
    return folder


def restore_records(folder: Path) -> None:
    """A newer game may have taken a record's name, and is never replaced."""
    for record in folder.glob(f"*{RECORD_SUFFIX}"):
        with writing(record):
            record.rename(free_path(record.stem))
    with suppress(OSError):
        folder.rmdir()


def deleted_games() -> list[GameEntry]:
    """The last deleted first. The parent of each path is the folder to restore."""
    games = []
    for folder in _deletions():
        with suppress(RecordError):
            copies = [GameEntry.of(record) for record in folder.glob(f"*{RECORD_SUFFIX}")]
            games += sorted(copies, key=lambda entry: entry.played)[-1:]
    return games


def remove_expired() -> None:
    for folder in _deletions():
        if time.time_ns() - int(folder.name) > DAYS_KEPT * _NANOSECONDS_A_DAY:
            shutil.rmtree(folder, ignore_errors=True)


def _deletions() -> list[Path]:
    folders = (folder for folder in deleted_folder().glob("*") if folder.name.isdecimal())
    return sorted(folders, key=lambda folder: int(folder.name), reverse=True)
