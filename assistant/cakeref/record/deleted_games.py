"""Deleted games wait in a folder of their own, so that neither a slip nor a crash loses one.

Each deletion is one subfolder, named after its time, with all the files of that game.
"""

import shutil
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from cakeref.record.file import RecordError, RecordFile
from cakeref.record.library import GameEntry, free_game_path, games_folder, in_library
from cakeref.record.record import read_facts
from cakeref.storage import RECORD_SUFFIX, data_folder, writing

DAYS_KEPT = 30
_NANOSECONDS_A_DAY = 86_400 * 10**9


def deleted_folder() -> Path:
    return data_folder() / "deleted"


def delete_records(records: Sequence[Path]) -> Path | None:
    """Moves those in the library to a new subfolder with their films, and returns it. The user's own files stay."""
    kept = [record for record in records if in_library(record)]
    if not kept:
        return None
    films: set[str] = set()
    for record in kept:
        # Opening refuses one that is in use, and reading plays back the journal that a crash may have left.
        with closing(RecordFile.open(record, write=True)) as file:
            films.update(video.name for video in read_facts(file)[0].videos if video.filmed)
    folder = deleted_folder() / str(time.time_ns())
    with writing(folder):
        folder.mkdir(parents=True)
    # The films go first, since another program may be playing one, and then the game must stay on the list.
    for path in (*(film for film in games_folder().glob("*.mp4") if film.name in films), *kept):
        with writing(path):
            path.rename(folder / path.name)
    return folder


def restore_records(folder: Path) -> None:
    """A newer game may have taken a record's name, and is never replaced."""
    for path in folder.glob("*"):
        with writing(path):
            path.rename(free_game_path(path.stem, path.suffix))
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
