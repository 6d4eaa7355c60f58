"""A folder of photographs, or of videos, as one game."""

import contextlib
from abc import abstractmethod
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from cakeref.message import Message, cannot_read
from cakeref.sources.file_order import in_order
from cakeref.sources.frame import Frame
from cakeref.sources.pictures import capture_time, is_picture, load_picture
from cakeref.sources.source import Source, SourceError, SourceKind

UNDATED_STEP_SECONDS = 1.0  # A photograph with no capture time is placed this long after the one before it.
LIVE_PHOTO_SECONDS = 5.0  # A phone saves a clip of up to this length beside a photograph.
PICTURE_SUFFIXES = set(".avif .bmp .gif .heic .heif .jfif .jpeg .jpg .mpo .png .tif .tiff .webp".split())  # noqa: SIM905
VIDEO_SUFFIXES = set(".3gp .avi .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .ogv .ts .webm .wmv".split())  # noqa: SIM905
# Raw files, thumbnails and temporary copies look like TIFF or JPEG, but they only repeat a photograph beside them.
_IGNORED_SUFFIXES = frozenset({".arw", ".cr2", ".dng", ".nef", ".pef", ".srw", ".thm", ".bak", ".tmp", ".part"})


def open_folder(folder: Path) -> "FolderSource":
    """The photographs or the videos, whichever there are more of. Other files and subfolders are ignored."""
    files, warnings = media_files(folder), []
    taken: dict[Path, datetime | None] = {}
    filmed: dict[Path, datetime | None] = {}
    lengths: dict[Path, float] = {}
    for path in files:
        try:
            if path.suffix.lower() in VIDEO_SUFFIXES and not is_picture(path):
                from cakeref.sources.video import VideoSource  # FFmpeg is slow to load, and pictures do not need it.

                video = VideoSource(path)
                filmed[path], lengths[path] = video.created, video.duration or 0.0
            else:
                taken[path] = capture_time(path)
        except SourceError as error:
            warnings.append(_skipped(error))
    if taken:
        filmed = {path: time for path, time in filmed.items() if not 0 < lengths[path] <= LIVE_PHOTO_SECONDS}
    if not (taken or filmed):
        nothing = Message("{file}: there are no pictures or videos in this folder.", file=folder)
        raise SourceError(Message("{problem} {reason}", problem=nothing, reason=warnings[0]) if warnings else nothing)
    source: FolderSource
    if len(taken) > len(filmed):
        source = PhotographsSource(folder, in_order(taken))
        unused = Message("{file}: the photographs in this folder were used, and its videos were not.", file=folder)
    else:
        source = VideosSource(folder, {path: lengths[path] for path in in_order(filmed)})
        unused = Message("{file}: the videos in this folder were used, and its photographs were not.", file=folder)
    source.warnings += [*warnings, unused] if taken and filmed else warnings
    return source


def media_files(folder: Path) -> list[Path]:
    try:
        paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".") and not path.is_dir()]
    except OSError as error:
        raise SourceError(cannot_read(folder, error)) from None
    return [path for path in paths if _is_media(path)]


def _is_media(path: Path) -> bool:
    suffix = path.suffix.lower()
    with contextlib.suppress(SourceError):
        return suffix in PICTURE_SUFFIXES | VIDEO_SUFFIXES or (suffix not in _IGNORED_SUFFIXES and is_picture(path))
    return False


def _skipped(error: SourceError) -> Message:
    return Message("{reason} It was skipped.", reason=error.args[0])


class FolderSource(Source):
    """Several files, one after the other. One that cannot be read is skipped with a warning."""

    def __init__(self, kind: SourceKind, folder: Path, paths: list[Path]) -> None:
        super().__init__(kind, str(folder))
        self.paths = paths
        self.starts: dict[Path, float] = {}  # when each file that has been read begins, in seconds into the source

    def __iter__(self) -> Iterator[Frame]:
        self.starts, last = {}, None
        for number, path in enumerate(self.paths):
            try:
                for frame in self._frames(number, last):
                    if self._closed.is_set():
                        return
                    self.starts.setdefault(path, frame.time)
                    yield (last := frame)
            except SourceError as error:
                self._warn(_skipped(error))
        self.progress = 1.0

    @abstractmethod
    def _frames(self, number: int, last: Frame | None) -> Iterator[Frame]:
        """The frames of one file. `last` is the frame before them."""


class PhotographsSource(FolderSource):
    def __init__(self, folder: Path, taken: dict[Path, datetime | None]) -> None:
        super().__init__(SourceKind.FOLDER, folder, list(taken))
        self._times = _frame_times(list(taken.values()))
        self.duration = self._times[-1]

    def _frames(self, number: int, last: Frame | None) -> Iterator[Frame]:
        self.progress = (number + 1) / len(self.paths)
        yield Frame(self._times[number], load_picture(self.paths[number]), is_photograph=True)


class VideosSource(FolderSource):
    """Each video begins where the one before it ended, as when a camera splits a long recording."""

    def __init__(self, folder: Path, lengths: dict[Path, float]) -> None:
        super().__init__(SourceKind.VIDEO, folder, list(lengths))
        self._sizes = [length or 1.0 for length in lengths.values()]
        self.duration = sum(lengths.values()) if all(lengths.values()) else None

    def _frames(self, number: int, last: Frame | None) -> Iterator[Frame]:
        from cakeref.sources.video import VideoSource

        video, before = VideoSource(self.paths[number]), sum(self._sizes[:number])
        start = last.time + video.frame_seconds if last else 0.0
        for frame in video:
            self.progress = (before + (video.progress or 0) * self._sizes[number]) / sum(self._sizes)
            yield frame.with_time(start + frame.time)
        for warning in video.warnings:
            self._warn(warning)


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
