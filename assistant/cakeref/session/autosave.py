"""Where a session's record goes, when, and with which pictures."""

from collections import deque
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory

from cakeref.record import SUFFIX, Record, RecordError
from cakeref.record.library import new_game_path
from cakeref.record.pictures import frame_to_jpeg, to_jpeg
from cakeref.referee import Verdict
from cakeref.session.timeline import shown_readings
from cakeref.sources import Image
from cakeref.vision.sight import Sight
from cakeref_calibration.message import cannot_write

RECENT_PICTURES = 60  # all of these are kept, since the referee may still revise the last few turns
SPARE_PICTURE_EVERY = 30  # readings, so that one is near whatever a later correction points at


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
        self._recent: deque[int] = deque()  # readings whose pictures may yet be dropped
        self._scratch: TemporaryDirectory[str] | None = None

    @property
    def path(self) -> Path | None:
        return None if self.keep is Keep.TEMPORARY else self._record.path

    @property
    def unsaved(self) -> bool:
        return self.trouble is not None and self.keep is not Keep.TEMPORARY

    def add_reading(self, sight: Sight, image: Image | None, photograph: bool) -> None:
        if image is None or self.keep is Keep.NOTHING:
            self._record.append(sight)
        elif photograph:
            self._record.append(sight, to_jpeg(image))
        else:
            self._recent.append(len(self._record.sights))
            self._record.append(sight, frame_to_jpeg(image))

    def take_verdict(self, verdict: Verdict) -> None:
        """Stores it, and drops the older pictures that it has no use for."""
        self._record.set_verdict(verdict)
        if len(self._recent) > RECENT_PICTURES:
            shown = shown_readings(self._record, verdict)
            while len(self._recent) > RECENT_PICTURES:
                if (reading := self._recent.popleft()) not in shown and reading % SPARE_PICTURE_EVERY:
                    self._record.drop_picture(reading)

    def commit(self, worth_keeping: bool) -> None:
        record = self._record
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
