"""Finds the frame of a video at any time, for a replay. Refereeing reads a video from start to end instead."""

from collections.abc import Iterator
from pathlib import Path

import av
from av.container import InputContainer

from cakeref.sources.decoding import FrameConverter, video_track
from cakeref.sources.frame import Frame
from cakeref.sources.source import SourceError
from cakeref.sources.video import open_video

DECODE_AHEAD = 4.0  # seconds; up to this far it is quicker to decode on than to seek
LONGEST_FRAME = 3.0  # seconds after which a frame no longer shows the table, as when a film was paused
ROUNDING = 0.005  # seconds; a record rounds its times


class VideoSeeker:
    """Use it from one thread."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._container: InputContainer | None = None
        self._frames: Iterator[Frame] = iter(())
        self._shown: Frame | None = None
        self._next: Frame | None = None

    def frame_at(self, time: float) -> Frame | None:
        """None where the video has no frame, or cannot be read."""
        time += ROUNDING
        try:
            if not (self._shown and self._next and 0 <= time - self._shown.time < DECODE_AHEAD):
                self._seek(time)
            while self._next and self._next.time <= time:
                self._shown, self._next = self._next, next(self._frames, None)
        except (av.FFmpegError, SourceError):
            self._next = None
        shown = self._shown
        if self._next is None:
            self.close()  # A film that is still being made will be longer when it is opened again.
        return shown if shown and time - shown.time < LONGEST_FRAME else None

    def close(self) -> None:
        if self._container:
            self._container.close()
        self._container, self._frames, self._shown, self._next = None, iter(()), None, None

    def _seek(self, time: float) -> None:
        self._shown = self._next = None
        if self._container is None:
            self._container = open_video(self._path)
            self._track = video_track(self._container, str(self._path))
            self._converter = FrameConverter(self._track)
            self._first = next((_stamp(one) for one in self._container.decode(self._track)), 0)
        unit = float(self._track.time_base or 1)
        # Formats without an index may land past the time that was asked for.
        for earlier in (0, DECODE_AHEAD, 4 * DECODE_AHEAD):
            self._container.seek(self._first + int((time - earlier) / unit), stream=self._track)
            decoded = self._container.decode(self._track)
            self._frames = (self._converter.convert((_stamp(one) - self._first) * unit, one) for one in decoded)
            self._next = next(self._frames, None)
            if self._next and self._next.time <= time:
                return


def _stamp(decoded: av.VideoFrame) -> int:
    return decoded.pts if decoded.pts is not None else decoded.dts or 0
