"""From FFmpeg's decoded pictures to Frames, for files and streams alike."""

import struct
import threading
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorPrimaries, ColorTrc, VideoReformatter

from cakeref.message import Message
from cakeref.sources import limits
from cakeref.sources.frame import Frame, Image, Orientation, shrink
from cakeref.sources.source import SourceError

MAX_PIXELS = limits.VIDEO_MEGAPIXELS * 1_000_000
# The decoder refuses a larger frame before it allocates one, also while the file is being probed.
DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS)}
# Tags need not be UTF-8. PyAV 19 bears that by itself and refuses this argument.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


def open_container(
    file: str | BinaryIO, options: dict[str, str], timeout: tuple[float, float] | None = None
) -> InputContainer:
    return av.open(file, "r", options=dict(DECODER_OPTIONS), container_options=options, timeout=timeout, **_ANY_TAGS)


def video_stream(container: InputContainer, name: str) -> av.VideoStream:
    """The main video track, ready to decode."""
    tracks = [track for track in container.streams.video if not track.disposition & av.stream.Disposition.attached_pic]
    if not tracks:
        raise SourceError(Message("{file}: there is no video in it.", file=name))
    best = container.streams.best("video")
    track = next((track for track in tracks if track is best), tracks[0])
    if track.codec_context is None:
        raise SourceError(Message("{file}: the video's codec is not supported.", file=name))
    if track.codec_context.width * track.codec_context.height > MAX_PIXELS:
        raise SourceError(limits.too_many_pixels(name, limits.VIDEO_MEGAPIXELS))
    track.codec_context.options = dict(DECODER_OPTIONS)
    return track


class Framer:
    """Wraps one track's decoded pictures. Converting to colour costs about as much as decoding, so it is put off."""

    def __init__(self, track: av.VideoStream) -> None:
        self._stretch = float(track.sample_aspect_ratio or 1)
        if not 0.25 <= self._stretch <= 4:
            self._stretch = 1.0
        self._orientation: Orientation | None = None
        self._reformatter = VideoReformatter()
        self._lock = threading.Lock()  # the preview and the vision may both ask for colour

    def frame(self, time: float, decoded: av.VideoFrame) -> Frame:
        if self._orientation is None:
            self._orientation = _orientation(decoded)
        turn = self._orientation
        width, height = round(decoded.width * self._stretch), decoded.height
        planar = decoded.format.name.startswith(("yuv", "gray", "nv")) and not decoded.format.is_big_endian
        return Frame(
            time,
            lambda: turn.apply(self._bgr(decoded, width)),
            (lambda: turn.apply(_small_luma(decoded))) if planar else None,
            size=(height, width) if turn.transpose else (width, height),
        )

    def _bgr(self, decoded: av.VideoFrame, width: int) -> Image:
        # The matrix and the range come from the frame's own tags.
        options: dict[str, Any] = {"src_color_range": decoded.color_range}
        if decoded.color_trc in _HDR:
            options |= {"dst_color_trc": ColorTrc.BT709, "dst_color_primaries": ColorPrimaries.BT709}
        with self._lock:
            converted = self._reformatter.reformat(decoded, width, format="bgr24", threads=1, **options)
        return np.ascontiguousarray(converted.to_ndarray(), np.uint8)


def _small_luma(decoded: av.VideoFrame) -> Image:
    plane, bits = decoded.planes[0], decoded.format.components[0].bits
    if plane.line_size < 0:  # stored bottom up
        return shrink(decoded.to_ndarray(format="gray"))
    rows = np.frombuffer(memoryview(plane), np.uint8 if bits <= 8 else np.uint16).reshape(decoded.height, -1)
    small = shrink(rows[:, : decoded.width])
    return small if bits <= 8 else (small >> (bits - 8)).astype(np.uint8)


def _orientation(decoded: av.VideoFrame) -> Orientation:
    matrix = decoded.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))  # shown x, y = a x + c y, b x + d y
    return Orientation(False, a < 0, d < 0) if abs(a) >= abs(b) else Orientation(True, c < 0, b < 0)
