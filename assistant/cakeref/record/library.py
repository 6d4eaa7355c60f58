"""The games in the user's data folder."""

from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Self

from cakeref.record.file import RecordError, RecordFile
from cakeref.record.record import read_facts
from cakeref.rules import Colour
from cakeref.storage import RECORD_SUFFIX, data_folder, writing


@dataclass(frozen=True, slots=True)
class GameEntry:
    """One line of a list of games."""

    path: Path
    started: datetime
    played: datetime  # when its last step was written
    players: tuple[Colour, ...]
    names: dict[Colour, str]
    turns: int
    cakes: dict[Colour, int]
    over: bool
    winners: tuple[Colour, ...]
    camera: str
    by_hand: bool

    @classmethod
    def of(cls, path: Path) -> Self:
        """Reads only the header, so it is quick however long the game was."""
        with closing(RecordFile.open(path)) as file:
            header, summary = read_facts(file)
        return cls(
            path=path,
            started=header.started,
            played=datetime.fromtimestamp(_modified(path)).astimezone(),
            players=summary.players,
            names=header.names,
            turns=summary.turns,
            cakes=summary.cakes,
            over=summary.over,
            winners=summary.winners,
            camera=header.camera,
            by_hand=header.by_hand,
        )


def games_folder() -> Path:
    return data_folder() / "games"


def recent_games(limit: int = 20) -> list[GameEntry]:
    """The last games played, newest first. Files that cannot be read are passed over."""
    games: list[GameEntry] = []
    for path in sorted(games_folder().glob(f"*{RECORD_SUFFIX}"), key=_modified, reverse=True):
        if len(games) >= limit:
            break
        with suppress(RecordError):
            games.append(GameEntry.of(path))
    return games


def new_game_path(started: datetime) -> Path:
    """A free name in the games folder."""
    folder, stem = games_folder(), f"{started:%Y-%m-%d %H.%M}"
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    names = (f"{stem} ({number}){RECORD_SUFFIX}" if number > 1 else stem + RECORD_SUFFIX for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
