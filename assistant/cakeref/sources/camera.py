"""A camera that is plugged in or built in."""

import os
import threading
import zlib
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from cakeref.message import Message
from cakeref.sources import camera_permission
from cakeref.sources.devices import Camera, find_camera
from cakeref.sources.frame import Frame, Image
from cakeref.sources.live import LiveSource
from cakeref.sources.source import SourceError, SourceKind

WANTED_SIZE, WANTED_RATE = (1920, 1080), 30
FALLBACK_SIZE, SLOW_RATE = (1280, 720), 10
FROZEN_SECONDS = 2.0  # A camera is frozen when it repeats one picture for this long.
NO_PICTURE_SECONDS = 1.0  # A camera has stopped when it sends nothing for this long.
WARM_UP_SECONDS = 4.0  # The first picture may take this long.
TIMING_SECONDS = 2.5  # After its first picture, a camera has this long to reach its speed.
TIMED_FRAMES = 6
CLEARLY_FASTER = 1.3
BUSY_SECONDS = 10.0  # An earlier source may take this long to release the camera.
_MJPG = int.from_bytes(b"MJPG", "little")
# A closed source's thread can still be inside the driver, and DirectShow cannot bear two threads on one device.
_LOCKS: dict[int, threading.Lock] = {}


class CameraSource(LiveSource):
    """Exposure and white balance stay automatic, because few cameras can lock them."""

    def __init__(self, camera: Camera) -> None:
        self._frozen_checksum: int | None = None  # The checksum of the picture on which it last froze.
        self._size: tuple[int, int] | None = None  # It is chosen once, so that reconnecting is quick.
        self._rate = 0.0  # It is measured, because DirectShow reports whatever rate was asked for.
        # By default, a read from a camera that has stopped blocks for 10 seconds.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # OpenCV would warn at every retry.
        camera_permission.request()
        super().__init__(SourceKind.CAMERA, camera.name, camera.id)

    def _connect(self) -> Generator[Frame]:
        while camera_permission.is_pending():
            if self._closed.wait(0.2):
                return
        with self._locked_camera() as camera:
            if refusal := camera_permission.refusal_message(camera):
                raise SourceError(refusal)
            capture = cv2.VideoCapture(camera.index, camera.opencv_api)
            try:
                if not capture.isOpened():
                    raise SourceError(camera_permission.cannot_open_message(camera))
                _request_mode(capture, self._size or WANTED_SIZE, camera)
                self._size = self._size or self._choose_size(capture, camera)
                yield from self._frames(capture, camera)
            except cv2.error:
                raise SourceError(self._stopped_message()) from None
            finally:
                capture.release()

    @contextmanager
    def _locked_camera(self) -> Iterator[Camera]:
        deadline = self._now() + BUSY_SECONDS
        while camera := find_camera(self.identity):  # Its number may change while we wait.
            lock = _LOCKS.setdefault(camera.index, threading.Lock())
            if lock.acquire(timeout=0.5):
                try:
                    if not self._closed.is_set():
                        yield camera
                        return
                finally:
                    lock.release()
            if self._closed.is_set() or self._now() > deadline:
                raise SourceError(camera_permission.cannot_open_message(camera))
        raise SourceError(self._unplugged_message())

    def _choose_size(self, capture: cv2.VideoCapture, camera: Camera) -> tuple[int, int]:
        """Without MJPG compression, USB 2 carries 1080p at only 5 frames a second, and a smaller picture is faster.

        A camera that is slow because the room is dim gains nothing by that, so it keeps the large picture.
        """
        rate = self._time_frames(capture, camera)
        if rate >= SLOW_RATE or self._closed.is_set() or capture.get(cv2.CAP_PROP_FRAME_HEIGHT) <= FALLBACK_SIZE[1]:
            return WANTED_SIZE
        _request_mode(capture, FALLBACK_SIZE, camera)
        if self._time_frames(capture, camera) > rate * CLEARLY_FASTER:
            return FALLBACK_SIZE
        _request_mode(capture, WANTED_SIZE, camera)
        self._rate = rate
        return WANTED_SIZE

    def _time_frames(self, capture: cv2.VideoCapture, camera: Camera) -> float:
        """Returns as soon as the camera proves fast. The frames are dropped, so the game sees only one size."""
        first, self._rate = None, 0.0
        for frame in self._frames(capture, camera):
            first = first or frame
            if self._rate >= SLOW_RATE or frame.time - first.time > TIMING_SECONDS:
                break
        return self._rate

    def _frames(self, capture: cv2.VideoCapture, camera: Camera) -> Generator[Frame]:
        times: deque[float] = deque(maxlen=TIMED_FRAMES)
        checksum, changed_at, shape = None, self._now(), ""
        deadline = changed_at + WARM_UP_SECONDS
        while not self._closed.is_set():
            success, picture = capture.read()
            now = self._now()
            if not success or picture is None or not picture.size:
                if now > deadline:
                    raise SourceError(
                        camera_permission.cannot_open_message(camera) if checksum is None else self._stopped_message()
                    )
                self._closed.wait(0.05)
                continue
            image = np.asarray(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if picture.ndim == 2 else picture, np.uint8)
            times.append(now)
            if len(times) == TIMED_FRAMES or now - times[0] > TIMING_SECONDS:
                self._rate = (len(times) - 1) / max(now - times[0], 0.001)
            shape = shape or _describe_shape(capture, image)
            self.mode = f"{shape} {self._rate:.0f} fps"
            deadline = now + NO_PICTURE_SECONDS
            previous, checksum = checksum, zlib.crc32(image[::16].tobytes())
            if checksum != previous:
                changed_at = now
            elif now - changed_at > FROZEN_SECONDS:
                self._check_frozen(checksum)
                changed_at = now
            yield Frame(now, image)
            if checksum == previous:
                self._closed.wait(1 / WANTED_RATE)  # A frozen camera repeats its picture as fast as it is asked.

    def _check_frozen(self, checksum: int) -> None:
        """A real sensor's noise never repeats, so a repeated picture means that the camera must be opened again.

        If that has already been tried and gave the same picture, it is a virtual camera that shows a still image.
        """
        if checksum != self._frozen_checksum or find_camera(self.identity) is None:
            self._frozen_checksum = checksum
            raise SourceError(self._stopped_message())

    def _stopped_message(self) -> Message:
        if find_camera(self.identity) is None:
            return self._unplugged_message()
        return Message("{name}: the camera has stopped sending pictures.", name=self.name)

    def _unplugged_message(self) -> Message:
        return Message("{name}: the camera is not connected.", name=self.name)


def _request_mode(capture: cv2.VideoCapture, size: tuple[int, int], camera: Camera) -> None:
    encoding = [(cv2.CAP_PROP_FOURCC, _MJPG)]
    shape = [(cv2.CAP_PROP_FRAME_WIDTH, size[0]), (cv2.CAP_PROP_FRAME_HEIGHT, size[1])]
    rate = [(cv2.CAP_PROP_FPS, WANTED_RATE)]
    # DirectShow needs the encoding last, because any later change resets it. V4L2 needs it first, because the
    # sizes and rates that it offers depend on it.
    for setting, value in rate + shape + encoding if camera.backend == "DSHOW" else encoding + shape + rate:
        capture.set(setting, value)


def _describe_shape(capture: cv2.VideoCapture, image: Image) -> str:
    """The size and encoding that the camera gives, which need not be those that were asked for."""
    code = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").strip()
    return f"{image.shape[1]}x{image.shape[0]} {code.decode() if code.isalnum() else ''}".strip()
