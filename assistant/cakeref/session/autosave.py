"""Where a session's record goes, and when."""

from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory

from cakeref.record import SUFFIX, Record, RecordError, Standing
from cakeref.record.library import new_game_path
from cakeref.referee import Verdict
from cakeref_calibration.message import cannot_write


class Keep(Enum):
    LIBRARY = auto()  # in the user's data folder, from the first thing that is worth keeping
    TEMPORARY = auto()  # until the session is closed, for the timeline and the report
    NOTHING = auto()


class Autosave:
    """Commits each step. A failure never stops the game: it is noted, and the next step tries again."""

    def __init__(self, record: Record, keep: Keep | Path, overwrite: bool = False) -> None:
        self.keep = keep
        self.trouble: RecordError | None = None
        self._record = record
        self._overwrite = overwrite
        self._scratch: TemporaryDirectory[str] | None = None

    @property
    def path(self) -> Path | None:
        return None if self.keep is Keep.TEMPORARY else self._record.path

    @property
    def unsaved(self) -> bool:
        return self.trouble is not None and self.keep is not Keep.TEMPORARY

    def commit(self, verdict: Verdict, worth_keeping: bool) -> None:
        record = self._record
        record.note(Standing.of(verdict))
        try:
            if record.path is None and (path := self._place(worth_keeping)):
                record.save_as(path, self._overwrite)
            record.commit()
        except RecordError as error:
            self.trouble = error
        else:
            self.trouble = None

    def save_as(self, path: Path, overwrite: bool) -> None:
        self._record.save_as(path, overwrite)
        self.keep, self.trouble = path, None

    def close(self) -> None:
        self._record.close()
        self.keep = Keep.NOTHING
        if self._scratch:
            self._scratch.cleanup()

    def _place(self, worth_keeping: bool) -> Path | None:
        if self.keep is Keep.NOTHING or not self._record.entries:
            return None
        if self.keep is Keep.LIBRARY:
            return new_game_path(self._record.heading.started) if worth_keeping else None
        if self.keep is Keep.TEMPORARY:
            try:
                self._scratch = self._scratch or TemporaryDirectory(prefix="cakeref-", ignore_cleanup_errors=True)
            except OSError as error:
                raise RecordError(cannot_write(error.filename or "TMP", error)) from None
            return Path(self._scratch.name) / f"game{SUFFIX}"
        return self.keep
