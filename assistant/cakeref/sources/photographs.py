"""One photograph, or a folder of them, as a source."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from cakeref.message import Message, cannot_read
from cakeref.sources.frame import Frame
from cakeref.sources.pictures import capture_time, is_picture, load_picture
from cakeref.sources.source import Source, SourceError, SourceKind

UNDATED_STEP_SECONDS = 1.0  # A photograph with no capture time is placed this long after the one before it.
PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".mpo", ".png", ".tif", ".tiff", ".webp"}
)
# Raw files, thumbnails and temporary copies look like TIFF or JPEG, but they only repeat a photograph beside them.
_IGNORED_SUFFIXES = frozenset({".arw", ".cr2", ".dng", ".nef", ".pef", ".srw", ".thm", ".bak", ".tmp", ".part"})


class PictureSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(SourceKind.PICTURE, str(path))
        self._image = load_picture(path)

    def __iter__(self) -> Iterator[Frame]:
        if not self._closed.is_set():
            self.progress = 1.0
            yield Frame(0.0, self._image, is_photograph=True)


class FolderSource(Source):
    """The folder's pictures in order of capture time, or else of name. Other files and subfolders are ignored."""

    def __init__(self, folder: Path) -> None:
        super().__init__(SourceKind.FOLDER, str(folder))
        taken = self._find_pictures(folder)
        if not taken:
            raise SourceError(Message("{file}: there are no pictures in this folder.", file=folder))
        self.paths = _sort_by_capture_time(taken)
        self._times = _frame_times([taken[path] for path in self.paths])
        self.duration = self._times[-1]

    def __iter__(self) -> Iterator[Frame]:
        for done, (path, time) in enumerate(zip(self.paths, self._times, strict=True), 1):
            if self._closed.is_set():
                return
            self.progress = done / len(self.paths)
            try:
                yield Frame(time, load_picture(path), is_photograph=True)
            except SourceError as error:
                self._skip(error)

    def _find_pictures(self, folder: Path) -> dict[Path, datetime | None]:
        try:
            paths = sorted(folder.iterdir(), key=_name_order)
        except OSError as error:
            raise SourceError(cannot_read(folder, error)) from None
        taken = {}
        for path in paths:
            suffix = path.suffix.lower()
            if path.name.startswith(".") or suffix in _IGNORED_SUFFIXES or path.is_dir():
                continue
            try:
                if suffix in PICTURE_SUFFIXES or is_picture(path):
                    taken[path] = capture_time(path)
            except SourceError as error:
                if suffix in PICTURE_SUFFIXES:
                    self._skip(error)
        return taken

    def _skip(self, error: SourceError) -> None:
        self._warn(Message("{reason} It was skipped.", reason=error.args[0]))


def _name_order(path: Path) -> tuple[list[str | int], str]:
    """Sorts the numbers in a name by their value, so that IMG_9 comes before IMG_10."""
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _sort_by_capture_time(taken: dict[Path, datetime | None]) -> list[Path]:
    """Takes the pictures in order of name. One with no capture time stays right after the one named before it."""
    moments, last = {}, datetime.min
    for path, moment in taken.items():
        moments[path] = last = moment or last
    return sorted(moments, key=moments.__getitem__)


def _frame_times(moments: list[datetime | None]) -> list[float]:
    """The time of each picture in seconds since the first. Each is later than the one before."""
    times: list[float] = []
    first_dated: tuple[datetime, float] | None = None
    for moment in moments:
        time = times[-1] + UNDATED_STEP_SECONDS if times else 0.0
        if moment and first_dated:
            time = max(first_dated[1] + (moment - first_dated[0]).total_seconds(), times[-1] + 0.001)
        elif moment:
            first_dated = moment, time
        times.append(time)
    return times
