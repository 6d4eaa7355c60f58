"""One photograph, or a folder of them, as a source."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from cakeref.message import Message, cannot_read
from cakeref.sources.frame import Frame
from cakeref.sources.pictures import capture_time, is_picture, load_picture
from cakeref.sources.source import Kind, Source, SourceError

STEP = 1.0  # seconds between photographs that do not say when they were taken
PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".mpo", ".png", ".tif", ".tiff", ".webp"}
)
# These look like TIFF or JPEG, but hold a thumbnail or a twin of the photograph beside them.
_TWIN_SUFFIXES = frozenset({".arw", ".cr2", ".dng", ".nef", ".pef", ".srw", ".thm", ".bak", ".tmp", ".part"})


class PictureSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(Kind.PICTURE, str(path))
        self._image = load_picture(path)

    def __iter__(self) -> Iterator[Frame]:
        if not self._closed.is_set():
            self.progress = 1.0
            yield Frame(0.0, self._image, alone=True)


class FolderSource(Source):
    """The folder's pictures by capture time, else naturally by name. Other files and subfolders are passed over."""

    def __init__(self, folder: Path) -> None:
        super().__init__(Kind.FOLDER, str(folder))
        taken = self._find_pictures(folder)
        if not taken:
            raise SourceError(Message("{file}: no pictures in this folder.", file=folder))
        self.paths = _in_order(taken)
        self._times = _seconds([taken[path] for path in self.paths])
        self.duration = self._times[-1]

    def __iter__(self) -> Iterator[Frame]:
        for done, (path, time) in enumerate(zip(self.paths, self._times, strict=True), 1):
            if self._closed.is_set():
                return
            self.progress = done / len(self.paths)
            try:
                yield Frame(time, load_picture(path), alone=True)
            except SourceError as error:
                self._skip(error)

    def _find_pictures(self, folder: Path) -> dict[Path, datetime | None]:
        try:
            paths = sorted(folder.iterdir(), key=_natural)
        except OSError as error:
            raise SourceError(cannot_read(folder, error)) from None
        taken = {}
        for path in paths:
            suffix = path.suffix.lower()
            if path.name.startswith(".") or suffix in _TWIN_SUFFIXES or path.is_dir():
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


def _natural(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _in_order(taken: dict[Path, datetime | None]) -> list[Path]:
    """Sorts pictures given in order of name. One with no time, perhaps edited, stays behind its neighbour by name."""
    moments, last = {}, datetime.min
    for path, moment in taken.items():
        moments[path] = last = moment or last
    return sorted(moments, key=moments.__getitem__)


def _seconds(moments: list[datetime | None]) -> list[float]:
    times: list[float] = []
    anchor: tuple[datetime, float] | None = None
    for moment in moments:
        time = times[-1] + STEP if times else 0.0
        if moment and anchor:
            time = max(anchor[1] + (moment - anchor[0]).total_seconds(), times[-1] + 0.001)
        elif moment:
            anchor = moment, time
        times.append(time)
    return times
