"""Writes a live source's frames to an MP4 file that stays playable whenever the writing stops."""

import errno
import os
import queue
import shutil
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
import cv2
from av.video.reformatter import Colorspace

from cakeref.message import cannot_write
from cakeref.sources.frame import Frame

RATE = 10  # frames a second at most, which is twice what the vision looks at
LONGEST_SIDE = 1280
KEPT_FREE = 300 * 10**6  # bytes of the disk that are left for the record
MOST_WAITING = 5  # frames; if the encoder falls further behind, frames are left out
_MILLISECOND = Fraction(1, 1000)
# 950 kbit/s are 428 MB an hour. A key frame every two seconds keeps seeking quick.
_ENCODING = {
    "preset": "superfast",
    "tune": "zerolatency",
    "crf": "20",
    "maxrate": "950k",
    "bufsize": "1900k",
    "g": "20",
}
# Each second is written as a fragment with an index of its own. Closing turns the file into a plain MP4.
_MUXING = {"movflags": "hybrid_fragmented", "frag_duration": "1000000", "flush_packets": "1"}


class FilmWriter:
    """It encodes on a thread of its own. A failure ends the film, and `error` then says why."""

    def __init__(self, path: Path, first: Frame) -> None:
        self.path, self.size = path, first.size
        self.held = False  # Frames are left out, and the film's clock runs on.
        self.error: str | None = None
        self._start, self._last_slot = first.time, -1
        self._lock = threading.Lock()
        self._waiting: queue.SimpleQueue[Frame | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="film", daemon=True)
        self._thread.start()
        self.add(first)

    def add(self, frame: Frame) -> None:
        """Any thread may call it with any frame, and it never waits."""
        slot = int((frame.time - self._start) * RATE + 0.01)
        if self.held or frame.is_photograph or frame.size != self.size:
            return
        with self._lock:
            if slot > self._last_slot and self._waiting.qsize() < MOST_WAITING:
                self._last_slot = slot
                self._waiting.put(frame)

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join()

    def _run(self) -> None:
        try:
            self._check_space()
            with self.path.open("xb", buffering=0) as file:
                self._encode(file, iter(self._waiting.get, None))
        except (OSError, av.FFmpegError) as error:
            self.error = cannot_write(self.path, OSError(error.errno, error.strerror))

    def _encode(self, file: BinaryIO, frames: Iterator[Frame]) -> None:
        scale = min(1, LONGEST_SIDE / max(self.size))
        width, height = (max(2, 2 * round(side * scale / 2)) for side in self.size)
        with av.open(file, "w", "mp4", container_options=_MUXING) as film:
            film.metadata["creation_time"] = datetime.now(UTC).isoformat()
            track = film.add_stream("libx264", RATE, dict(_ENCODING), width=width, height=height)
            assert isinstance(track, av.VideoStream)
            track.time_base = track.codec_context.time_base = _MILLISECOND
            # OpenCV converts by BT.601, and players assume another matrix unless they are told.
            track.codec_context.thread_count, track.codec_context.colorspace = 1, Colorspace.ITU601
            for number, frame in enumerate(frames, 1):
                planes = cv2.cvtColor(cv2.resize(frame.image, (width, height)), cv2.COLOR_BGR2YUV_I420)
                picture = av.VideoFrame.from_ndarray(planes.astype("uint8", copy=False), "yuv420p")
                picture.pts, picture.time_base = round((frame.time - self._start) / _MILLISECOND), _MILLISECOND
                film.mux(track.encode(picture))
                if number % (5 * RATE) == 0:
                    os.fsync(file.fileno())
                    self._check_space()
            film.mux(track.encode())

    def _check_space(self) -> None:
        if shutil.disk_usage(self.path.parent).free < KEPT_FREE:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
