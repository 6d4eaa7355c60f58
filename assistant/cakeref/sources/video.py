"""Video files. They are decoded from start to end without seeking, and the times come from the frames."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

import av
from av.container import InputContainer

from cakeref.message import Message
from cakeref.sources.decoding import FrameConverter, open_container, video_track
from cakeref.sources.frame import Frame
from cakeref.sources.source import Source, SourceError, SourceKind
from cakeref.sources.video_formats import MP4_FORMATS, VIDEO_FORMATS, is_video
from cakeref.sources.video_length import LengthCheck

_DECODER_THREADS = min(4, os.cpu_count() or 1)  # Each thread keeps frames in memory, so more would cost too much.
# A variable-rate video may store a still table as one long frame. Such a frame is repeated, because the vision
# reads a table only after it has stayed the same for several frames.
LONG_FRAME_SECONDS, REPEAT_SECONDS, MAX_REPEATS = 0.55, 0.1, 30


class VideoSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(SourceKind.VIDEO, str(path))
        self._path = path
        with self._open() as container:
            track = video_track(container, self.name)
            if track.duration and track.time_base:
                self.duration = float(track.duration * track.time_base)
            elif container.duration:
                self.duration = container.duration / av.time_base
            self.frame_seconds = _usual_frame_seconds(track)
            self.created = _creation_time(container)
            has_size = bool(track.codec_context.width)
        if not has_size:  # The decoder clears a size that is over the limit, so read it again without a decoder.
            with self._open(codec_whitelist="none") as container:
                video_track(container, self.name)

    def __iter__(self) -> Iterator[Frame]:
        self.progress = 0.0
        last: Frame | None = None
        with self._open() as container:
            track = video_track(container, self.name)
            track.codec_context.thread_type, track.codec_context.thread_count = "AUTO", _DECODER_THREADS
            converter = FrameConverter(track)
            clock = _FrameClock(track, use_decoding_time=container.format.name == "avi")
            damaged_at: list[float] = []
            length = LengthCheck(container, track)
            with closing(self._decode(container, track, length)) as pictures:
                for decoded in pictures:
                    if decoded is None:
                        damaged_at = damaged_at or [last.time if last else 0.0]
                        continue
                    frame = converter.convert(clock.time(decoded), decoded)
                    for shown in (*_repeats(last, frame.time), frame):
                        if self._closed.is_set():
                            return
                        yield shown
                    last = frame
            cut_off = length.is_cut_off()
        if last is None:
            raise SourceError(self._unreadable_message())
        if cut_off:
            self._warn(
                Message(
                    "{file}: the video is cut off at {time}. It was read up to that point.",
                    file=self.name,
                    time=_format_time(last.time),
                )
            )
        elif damaged_at:
            self._warn(
                Message(
                    "{file}: the video is damaged at {time}. The damaged frames were skipped.",
                    file=self.name,
                    time=_format_time(damaged_at[0]),
                )
            )
        self.progress = 1.0

    def _open(self, **options: str) -> InputContainer:
        try:
            return open_video(self._path, **options)
        except av.FFmpegError:
            if is_video(self._path, MP4_FORMATS):  # Cameras write an MP4's index last, so it is the first thing lost.
                raise SourceError(
                    Message(
                        "{file}: the video is cut off or damaged. Its index is missing, so none of it can be played.",
                        file=self.name,
                    )
                ) from None
            raise SourceError(self._unreadable_message()) from None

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
                    yield from _decode_packet(track, packet)
        except av.FFmpegError:
            yield None
        yield from _decode_packet(track, None)

    def _unreadable_message(self) -> Message:
        if not is_video(self._path):
            return Message("{file}: this is not a picture or a video.", file=self.name)
        return Message("{file}: the video is cut off or damaged, and has no frame that can be read.", file=self.name)


def open_video(path: Path, **options: str) -> InputContainer:
    # Without "file:", a colon in the name would be taken for the end of a protocol's name.
    return open_container(f"file:{path}", {"format_whitelist": VIDEO_FORMATS, **options})


def _usual_frame_seconds(track: av.VideoStream) -> float:
    return 1 / float(track.average_rate or track.guessed_rate or 25)


def _creation_time(container: InputContainer) -> datetime | None:
    """An iPhone's own tag comes first, because copying a video from the phone resets the usual one."""
    for tag in ("com.apple.quicktime.creationdate", "creation_time"):
        with suppress(KeyError, ValueError):
            return datetime.fromisoformat(container.metadata[tag])
    return None


def _decode_packet(track: av.VideoStream, packet: av.Packet | None) -> Iterator[av.VideoFrame | None]:
    try:
        pictures = track.decode(packet)
    except av.FFmpegError:
        yield None
        return
    for picture in pictures:
        yield None if picture.is_corrupt else picture


class _FrameClock:
    """Gives each frame's time in seconds since the first. It never goes back, even where recordings were joined."""

    def __init__(self, track: av.VideoStream, use_decoding_time: bool) -> None:
        self._unit = float(track.time_base or 0)
        self._step = _usual_frame_seconds(track)
        self._use_decoding_time = use_decoding_time  # AVI stores no presentation times.
        self._offset: float | None = None
        self._last = -self._step

    def time(self, decoded: av.VideoFrame) -> float:
        stamp = decoded.dts if self._use_decoding_time else decoded.pts
        time = self._last + self._step
        if stamp is not None:
            seconds = stamp * self._unit
            if self._offset is None or seconds + self._offset < self._last - 1:  # A recording starts here.
                self._offset = time - seconds
            time = max(seconds + self._offset, self._last)
        self._last = time
        return time


def _repeats(frame: Frame | None, until: float) -> list[Frame]:
    """Copies of a long frame, to fill the time until the next one."""
    if frame is None or until - frame.time <= LONG_FRAME_SECONDS:
        return []
    repeats = min(MAX_REPEATS, round((until - frame.time) / REPEAT_SECONDS) - 1)
    return [frame.with_time(frame.time + REPEAT_SECONDS * repeat) for repeat in range(1, repeats + 1)]


def _format_time(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
