"""Opens video files and streams with FFmpeg, and converts the decoded pictures to frames."""

import struct
import threading
from io import RawIOBase
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorPrimaries, ColorTrc, VideoReformatter

from cakeref.message import Message
from cakeref.sources import limits
from cakeref.sources.frame import Frame, Image, Orientation, make_thumbnail
from cakeref.sources.source import SourceError

MAX_PIXELS = limits.VIDEO_MEGAPIXELS * 1_000_000
# The decoder refuses a larger frame before it allocates one, also while the file is being probed.
DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS)}
# A file's tags need not be UTF-8. PyAV 19 tolerates that by itself, and does not accept this argument.
_TOLERATE_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
_HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


def open_container(
    file: str | BinaryIO | RawIOBase,
    options: dict[str, str],
    timeout: tuple[float, float] | None = None,
    format: str | None = None,
) -> InputContainer:
    return av.open(
        file,
        "r",
        format,
        options=dict(DECODER_OPTIONS),
        container_options=options,
        timeout=timeout,
        **_TOLERATE_ANY_TAGS,
    )


def video_track(container: InputContainer, name: str) -> av.VideoStream:
    """The main video track, ready to decode."""
    tracks = [track for track in container.streams.video if not track.disposition & av.stream.Disposition.attached_pic]
    if not tracks:
        raise SourceError(Message("{file}: it contains no video.", file=name))
    best = container.streams.best("video")
    track = next((track for track in tracks if track is best), tracks[0])
    if track.codec_context is None:
        raise SourceError(Message("{file}: the video is damaged, or its codec is not supported.", file=name))
    if track.codec_context.width * track.codec_context.height > MAX_PIXELS:
        raise SourceError(limits.too_many_pixels(name, limits.VIDEO_MEGAPIXELS))
    track.codec_context.options = dict(DECODER_OPTIONS)
    return track


class FrameConverter:
    """Makes frames of one track's decoded pictures.

    Converting to BGR costs about as much as decoding, so each frame does it only when its image is asked for.
    """

    def __init__(self, track: av.VideoStream) -> None:
        self._pixel_aspect = float(track.sample_aspect_ratio or 1)
        if not 0.25 <= self._pixel_aspect <= 4:
            self._pixel_aspect = 1.0
        self._orientation: Orientation | None = None
        self._reformatter = VideoReformatter()
        self._lock = threading.Lock()  # The preview and the vision may ask for images at the same time.

    def convert(self, time: float, decoded: av.VideoFrame) -> Frame:
        if self._orientation is None:
            self._orientation = _orientation(decoded)
        orientation = self._orientation
        width, height = round(decoded.width * self._pixel_aspect), decoded.height
        planar = decoded.format.name.startswith(("yuv", "gray", "nv")) and not decoded.format.is_big_endian
        return Frame(
            time,
            lambda: orientation.apply(self._to_bgr(decoded, width)),
            (lambda: orientation.apply(_luma_thumbnail(decoded))) if planar else None,
            size=(height, width) if orientation.transpose else (width, height),
        )

    def _to_bgr(self, decoded: av.VideoFrame, width: int) -> Image:
        # The colour matrix and the range come from the frame's own tags.
        options: dict[str, Any] = {"src_color_range": decoded.color_range}
        if decoded.color_trc in _HDR_TRANSFERS:
            options |= {"dst_color_trc": ColorTrc.BT709, "dst_color_primaries": ColorPrimaries.BT709}
        with self._lock:
            converted = self._reformatter.reformat(decoded, width, format="bgr24", threads=1, **options)
        return np.ascontiguousarray(converted.to_ndarray(), np.uint8)


def _luma_thumbnail(decoded: av.VideoFrame) -> Image:
    plane, bits = decoded.planes[0], decoded.format.components[0].bits
    if plane.line_size < 0:  # The rows are stored from the bottom up.
        return make_thumbnail(decoded.to_ndarray(format="gray"))
    rows = np.frombuffer(memoryview(plane), np.uint8 if bits <= 8 else np.uint16).reshape(decoded.height, -1)
    small = make_thumbnail(rows[:, : decoded.width])
    return small if bits <= 8 else (small >> (bits - 8)).astype(np.uint8)


def _orientation(decoded: av.VideoFrame) -> Orientation:
    matrix = decoded.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    # The stored pixel (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    return Orientation(False, a < 0, d < 0) if abs(a) >= abs(b) else Orientation(True, c < 0, b < 0)
