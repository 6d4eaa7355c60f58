"""Films a live game beside its record, if the players want that."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from cakeref.message import Message
from cakeref.record.header import Video
from cakeref.session.recorded_game import RecordedGame
from cakeref.sources import Frame
from cakeref.storage import free_path

if TYPE_CHECKING:
    from cakeref.sources.film_writer import FilmWriter

AFTER_THE_END = 10.0  # seconds that are still filmed, so that the last position can be read from the film


def film_stopped(reason: str) -> Message:
    return Message("{reason} The film has stopped, and the game goes on.", reason=reason)


class Filming:
    """Only `add` may be called from other threads than the session's."""

    def __init__(self, game: RecordedGame) -> None:
        self._game = game
        self._writer: FilmWriter | None = None
        self._made: list[Path] = []
        self._playing_at = 0.0
        self.wanted = False

    @property
    def running(self) -> bool:
        return self.wanted and self._writer is not None and not (self._writer.error or self._writer.held)

    @property
    def error(self) -> str | None:
        return self._writer.error if self._writer else None

    def switch(self, wanted: bool) -> None:
        """Switching it off and on begins a new film, which is also the way to go on after a failure."""
        self.wanted = wanted
        if not wanted:
            self._stop()

    def follow(self, frame: Frame, game_time: float) -> None:
        """Begins, holds or goes on with the film as the game requires."""
        game = self._game
        if not self.wanted or frame.is_photograph or not game.record.observations:
            return
        if not game.last_verdict.over:
            self._playing_at = game_time
        held = game.last_verdict.paused or game_time > self._playing_at + AFTER_THE_END
        if not (held or self.error) and (self._writer is None or self._writer.size != frame.size):
            self._begin(frame, game_time)
        if self._writer:
            self._writer.held = held
        self.add(frame)

    def add(self, frame: Frame) -> None:
        if writer := self._writer:
            writer.add(frame)

    def close(self) -> None:
        """Call it after the record is closed. A film goes with a game that was not worth keeping."""
        self._stop()
        for path in self._made if self._game.autosave.path is None and not self._game.autosave.error else ():
            with suppress(OSError):
                path.unlink()

    def _begin(self, frame: Frame, game_time: float) -> None:
        from cakeref.sources.film_writer import FilmWriter  # FFmpeg is slow to load

        self._stop()
        if (folder := self._game.autosave.folder) is None:
            return
        with suppress(OSError):  # The writer reports it.
            folder.mkdir(parents=True, exist_ok=True)
        path = free_path(folder, f"{datetime.now():%Y-%m-%d %H.%M.%S}", ".mp4")
        self._writer = FilmWriter(path, frame)
        self._made.append(path)
        record = self._game.record
        record.amend(videos=(*record.header.videos, Video(path.name, round(game_time, 3), filmed=True)))
        self._game.save()

    def _stop(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()
