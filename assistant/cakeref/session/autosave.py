"""Where a session's record goes, when, and with which pictures."""

from bisect import bisect_right
from collections import deque
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory

from cakeref.errors import CakerefError
from cakeref.record import Record
from cakeref.record.library import games_folder, new_game_path
from cakeref.record.pictures import LARGE, frame_to_jpeg, to_jpeg
from cakeref.referee import Verdict
from cakeref.session.timeline import corrected_rooms, main_readings, pictured_reading, stops
from cakeref.sources import Image
from cakeref.storage import RECORD_SUFFIX, writing
from cakeref.vision.observation import Observation

RECENT_PICTURES = 60  # all of these are kept, since the referee may still revise the last few turns
SORTED_TOGETHER = 5  # pictures, since finding those that are needed looks through the whole game
SPARE_PICTURE_EVERY = 30  # readings, so that one is near whatever a later correction points at


class Keep(Enum):
    LIBRARY = auto()  # in the user's data folder, from the first thing that is worth keeping
    TEMPORARY = auto()  # until the session is closed, for the timeline and the report
    NOTHING = auto()


class Autosave:
    """Commits each step. A failure never stops the game: it is noted, and the next step tries again."""

    def __init__(self, record: Record, keep: Keep | Path, overwrite: bool = False) -> None:
        self.keep = keep
        self.error: CakerefError | None = None
        self._record = record
        self._overwrite = overwrite
        self._recent: deque[int] = deque()  # readings whose pictures may yet be dropped
        self._scratch: TemporaryDirectory[str] | None = None

    @property
    def path(self) -> Path | None:
        return None if self.keep is Keep.TEMPORARY else self._record.path

    @property
    def folder(self) -> Path | None:
        """Where the record is or will be, if it is to last."""
        if isinstance(self.keep, Path):
            return self.keep.parent
        return games_folder() if self.keep is Keep.LIBRARY else None

    @property
    def unsaved(self) -> bool:
        return self.error is not None and self.keep is not Keep.TEMPORARY

    def add_reading(self, observation: Observation, image: Image | None, photograph: bool) -> None:
        if image is None or self.keep is Keep.NOTHING:
            self._record.append(observation)
        elif photograph:
            self._record.append(observation, to_jpeg(image))
        else:
            self._recent.append(len(self._record.observations))
            self._record.append(observation, frame_to_jpeg(image, LARGE))

    def take_verdict(self, verdict: Verdict) -> None:
        """Stores it. Of the older pictures, those that only the timeline shows are shrunk, and the unused dropped."""
        record = self._record
        record.set_verdict(verdict)
        if len(self._recent) < RECENT_PICTURES + SORTED_TOGETHER:
            return
        corrected = corrected_rooms(record)
        main, on_timeline = main_readings(record, verdict, corrected), stops(record.observations, verdict, corrected)
        for reading in {self._recent.popleft() for _ in range(len(self._recent) - RECENT_PICTURES)} - main:
            stop = on_timeline[max(0, bisect_right(on_timeline, reading) - 1)]
            shown = pictured_reading(stop, on_timeline, record.observations, record.pictured)
            if reading == shown or reading % SPARE_PICTURE_EVERY == 0:
                record.shrink_picture(reading)
            else:
                record.drop_picture(reading)

    def commit(self, worth_keeping: bool) -> None:
        record = self._record
        try:
            if record.path is None and (path := self._place(worth_keeping)):
                record.save_as(path, self._overwrite)
            record.commit()
        except CakerefError as error:
            self.error = error
        else:
            self.error = None

    def save_as(self, path: Path, overwrite: bool) -> None:
        self._record.save_as(path, overwrite)
        self.keep, self.error = path, None

    def close(self) -> None:
        self._record.close()
        self.keep = Keep.NOTHING
        if self._scratch:
            self._scratch.cleanup()

    def _place(self, worth_keeping: bool) -> Path | None:
        if self.keep is Keep.NOTHING or not self._record.entries:
            return None
        if self.keep is Keep.LIBRARY:
            return new_game_path(self._record.header.started) if worth_keeping else None
        if self.keep is Keep.TEMPORARY:
            with writing(Path("TMP")):
                self._scratch = self._scratch or TemporaryDirectory(prefix="cakeref-", ignore_cleanup_errors=True)
            return Path(self._scratch.name) / f"game{RECORD_SUFFIX}"
        return self.keep
