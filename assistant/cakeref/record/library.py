"""The games in the user's data folder."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

import msgspec

from cakeref.record.file import RecordError, RecordFile, damaged
from cakeref.record.record import read_facts
from cakeref.rules import Colour
from cakeref.storage import RECORD_SUFFIX, data_folder, free_path, writing


class _VerdictInBrief(msgspec.Struct):
    """The part of the fact "verdict" that a list of games needs. Format 1 has no such fact."""

    trusted: bool = True
    start: object = None
    current: object = None


@dataclass(frozen=True, slots=True)
class GameEntry:
    """One line of a list of games."""

    path: Path
    started: datetime
    played: datetime  # when its last step was written
    players: tuple[Colour, ...]
    names: dict[Colour, str]
    turns: int  # the finished ones
    in_turn: bool  # another has begun
    cakes: dict[Colour, int]
    over: bool
    winners: tuple[Colour, ...]
    trusted: bool
    source: str
    camera: str
    by_hand: bool
    start: bytes  # the first position, which is only for comparing

    @classmethod
    def of(cls, path: Path) -> Self:
        """Reads none of the log, so it is quick however long the game was."""
        with closing(RecordFile.open(path)) as file:
            header, summary = read_facts(file)
            try:
                verdict = msgspec.json.decode(file.facts("verdict").get("verdict", b"{}"), type=_VerdictInBrief)
            except (msgspec.DecodeError, RecursionError):
                raise damaged(path) from None
        return cls(
            path=path,
            started=header.started.astimezone(),
            played=datetime.fromtimestamp(_modified(path)).astimezone(),
            players=summary.players,
            names=header.names,
            turns=summary.turns,
            in_turn=verdict.current is not None,
            cakes=summary.cakes,
            over=summary.over,
            winners=summary.winners,
            trusted=verdict.trusted,
            source=header.source,
            camera=header.camera,
            by_hand=header.by_hand,
            start=msgspec.json.encode(verdict.start),
        )


def games_folder() -> Path:
    return data_folder() / "games"


def in_library(path: Path) -> bool:
    """Whether a record is one that cakeref keeps. Any other is the user's own file."""
    return os.path.realpath(path.parent) == os.path.realpath(games_folder())


def read_games(elsewhere: Iterable[Path] = ()) -> Iterator[GameEntry]:
    """The kept records and those `elsewhere`, the last played first. Files that cannot be read are passed over."""
    paths = {*games_folder().glob(f"*{RECORD_SUFFIX}"), *(path for path in elsewhere if not in_library(path))}
    for path in sorted(paths, key=lambda path: (_modified(path), path), reverse=True):
        with suppress(RecordError, OverflowError, ValueError):  # the last two come from a date that is out of range
            yield GameEntry.of(path)


def new_game_path(started: datetime) -> Path:
    return free_game_path(f"{started:%Y-%m-%d %H.%M}")


def free_game_path(stem: str, suffix: str = RECORD_SUFFIX) -> Path:
    folder = games_folder()
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return free_path(folder, stem, suffix)


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
