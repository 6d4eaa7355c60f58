"""Video files. They are only ever decoded forwards, and time is taken from the frames."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path

import av
from av.container import InputContainer

from cakeref.message import Message
from cakeref.sources.decoding import Framer, open_container, video_stream
from cakeref.sources.frame import Frame
from cakeref.sources.source import Kind, Source, SourceError
from cakeref.sources.video_formats import MP4_FORMATS, VIDEO_FORMATS, is_video
from cakeref.sources.video_length import LengthCheck

_DECODER_THREADS = min(4, os.cpu_count() or 1)  # each holds frames of its own
# A variable-rate video may show a still table as one long frame. It is repeated, so that the rest can be seen.
HOLD_AFTER, HOLD_STEP, HOLD_REPEATS = 0.55, 0.1, 30


class VideoSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(Kind.VIDEO, str(path))
        self._path = path
        with self._open() as container:
            track = video_stream(container, self.name)
            if track.duration and track.time_base:
                self.duration = float(track.duration * track.time_base)
            elif container.duration:
                self.duration = container.duration / av.time_base
            sized = bool(track.codec_context.width)
        if not sized:  # the decoder forgets a size that it refuses, so ask the header alone
            with self._open(codec_whitelist="none") as container:
                video_stream(container, self.name)

    def __iter__(self) -> Iterator[Frame]:
        self.progress = 0.0
        last: Frame | None = None
        with self._open() as container:
            track = video_stream(container, self.name)
            track.codec_context.thread_type, track.codec_context.thread_count = "AUTO", _DECODER_THREADS
            framer, clock = Framer(track), _Clock(track, by_decoding=container.format.name == "avi")
            damage: list[float] = []
            length = LengthCheck(container, track)
            with closing(self._decode(container, track, length)) as pictures:
                for decoded in pictures:
                    if decoded is None:
                        damage = damage or [last.time if last else 0.0]
                        continue
                    frame = framer.frame(clock.time(decoded), decoded)
                    for shown in (*_held(last, frame.time), frame):
                        if self._closed.is_set():
                            return
                        yield shown
                    last = frame
            cut_off = length.is_cut_off()
        if last is None:
            raise SourceError(self._unreadable())
        if cut_off:
            self._warn(
                Message(
                    "{file}: the video is cut off at {time}. What is there was read.",
                    file=self.name,
                    time=_minutes(last.time),
                )
            )
        elif damage:
            self._warn(
                Message(
                    "{file}: the video is damaged at {time}. What could be decoded was read.",
                    file=self.name,
                    time=_minutes(damage[0]),
                )
            )
        self.progress = 1.0

    def _open(self, **options: str) -> InputContainer:
        try:
            # Without "file:", a colon in the name would be taken for a protocol's.
            return open_container(f"file:{self._path}", {"format_whitelist": VIDEO_FORMATS, **options})
        except av.FFmpegError:
            if is_video(self._path, MP4_FORMATS):  # Cameras write an MP4's index last, so it is the first thing lost.
                raise SourceError(
                    Message(
                        "{file}: the video is cut off or damaged. Its index is missing, so none of it can be played.",
                        file=self.name,
                    )
                ) from None
            raise SourceError(self._unreadable()) from None

    def _decode(
        self, container: InputContainer, track: av.VideoStream, length: LengthCheck
    ) -> Generator[av.VideoFrame | None]:
        """Every picture that can be decoded, with None wherever some were lost."""
        size = container.size or 1
        try:
            for packet in container.demux():
                if packet.size:
                    length.add(packet)
                if packet.stream_index != track.index:
                    continue
                if packet.pos is not None:
                    self.progress = min(1.0, max(self.progress or 0.0, packet.pos / size))
                if packet.is_corrupt:
                    yield None
                elif packet.size:
                    yield from _pictures(track, packet)
        except av.FFmpegError:
            yield None
        yield from _pictures(track, None)

    def _unreadable(self) -> Message:
        if not is_video(self._path):
            return Message("{file}: not a picture or a video.", file=self.name)
        return Message("{file}: the video is cut off or damaged, and has no frame that can be read.", file=self.name)


def _pictures(track: av.VideoStream, packet: av.Packet | None) -> Iterator[av.VideoFrame | None]:
    try:
        pictures = track.decode(packet)
    except av.FFmpegError:
        yield None
        return
    for picture in pictures:
        yield None if picture.is_corrupt else picture


class _Clock:
    """Seconds since the first frame. It never goes back, whatever the time stamps do."""

    def __init__(self, track: av.VideoStream, by_decoding: bool) -> None:
        self._unit = float(track.time_base or 0)
        self._step = 1 / float(track.average_rate or track.guessed_rate or 25)
        self._by_decoding = by_decoding  # AVI stores no time of showing
        self._offset: float | None = None
        self._last = -self._step

    def time(self, decoded: av.VideoFrame) -> float:
        stamp = decoded.dts if self._by_decoding else decoded.pts
        time = self._last + self._step
        if stamp is not None:
            seconds = stamp * self._unit
            if self._offset is None or seconds + self._offset < self._last - 1:  # the start, or a joined recording
                self._offset = time - seconds
            time = max(seconds + self._offset, self._last)
        self._last = time
        return time


def _held(frame: Frame | None, until: float) -> list[Frame]:
    if frame is None or until - frame.time <= HOLD_AFTER:
        return []
    repeats = min(HOLD_REPEATS, round((until - frame.time) / HOLD_STEP) - 1)
    return [frame.at(frame.time + HOLD_STEP * repeat) for repeat in range(1, repeats + 1)]


def _minutes(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
