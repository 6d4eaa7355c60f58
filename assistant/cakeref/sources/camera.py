"""A camera that is plugged in or built in."""

import os
import zlib
from collections.abc import Generator

import cv2
import numpy as np

from cakeref.message import Message
from cakeref.sources import permission
from cakeref.sources.devices import Camera, find_camera
from cakeref.sources.frame import Frame, Image
from cakeref.sources.live import LiveSource
from cakeref.sources.source import Kind, SourceError

WANTED_SIZE, WANTED_RATE = (1920, 1080), 30
FALLBACK_SIZE, SLOW_RATE = (1280, 720), 10
FROZEN_SECONDS = 2.0
SILENT_SECONDS = 1.0
WARM_UP_SECONDS = 4.0
_MJPG = int.from_bytes(b"MJPG", "little")


class CameraSource(LiveSource):
    """Exposure and white balance are left to the camera: few can lock them, so the vision does not rely on it."""

    def __init__(self, camera: Camera) -> None:
        self._stuck_on: int | None = None  # the checksum of the picture on which the camera last froze
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")  # else a dead camera blocks a read for 10 s
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # it would warn at every retry
        permission.ask()
        super().__init__(Kind.CAMERA, camera.name, camera.id)

    def _connect(self) -> Generator[Frame]:
        while permission.is_being_asked():
            if self._closed.wait(0.2):
                return
        camera = find_camera(self.identity)
        if camera is None:
            raise SourceError(self._unplugged())
        if refusal := permission.refusal(camera):
            raise SourceError(refusal)
        capture = cv2.VideoCapture(camera.index, camera.api)
        try:
            if not capture.isOpened():
                raise SourceError(permission.would_not_open(camera))
            _ask_for(capture, WANTED_SIZE, camera)
            # Without MJPG, USB 2 carries 1080p at 5 frames a second.
            if 0 < capture.get(cv2.CAP_PROP_FPS) < SLOW_RATE:
                _ask_for(capture, FALLBACK_SIZE, camera)
            yield from self._frames(capture, camera)
        except cv2.error:
            raise SourceError(self._stopped()) from None
        finally:
            capture.release()

    def _frames(self, capture: cv2.VideoCapture, camera: Camera) -> Generator[Frame]:
        checksum, changed = None, self._now()
        deadline = changed + WARM_UP_SECONDS
        while not self._closed.is_set():
            got, picture = capture.read()
            now = self._now()
            if not got or picture is None or not picture.size:
                if now > deadline:
                    raise SourceError(permission.would_not_open(camera) if checksum is None else self._stopped())
                self._closed.wait(0.05)
                continue
            image = np.asarray(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if picture.ndim == 2 else picture, np.uint8)
            if checksum is None:
                self.mode = _mode(capture, image)
            deadline = now + SILENT_SECONDS
            previous, checksum = checksum, zlib.crc32(image[::16].tobytes())
            if checksum != previous:
                changed = now
            elif now - changed > FROZEN_SECONDS:
                self._check_frozen(checksum)
                changed = now
            yield Frame(now, image)
            if checksum == previous:
                self._closed.wait(1 / WANTED_RATE)  # a dead camera repeats itself as fast as it is asked

    def _check_frozen(self, checksum: int) -> None:
        """A sensor's noise never repeats, so this is a dead handle, unless opening it again gave the same picture."""
        if checksum != self._stuck_on or find_camera(self.identity) is None:
            self._stuck_on = checksum
            raise SourceError(self._stopped())

    def _stopped(self) -> Message:
        if find_camera(self.identity) is None:
            return self._unplugged()
        return Message("{name}: the camera has stopped sending pictures.", name=self.name)

    def _unplugged(self) -> Message:
        return Message("{name}: the camera is not connected.", name=self.name)


def _ask_for(capture: cv2.VideoCapture, size: tuple[int, int], camera: Camera) -> None:
    encoding = [(cv2.CAP_PROP_FOURCC, _MJPG)]
    shape = [(cv2.CAP_PROP_FRAME_WIDTH, size[0]), (cv2.CAP_PROP_FRAME_HEIGHT, size[1])]
    rate = [(cv2.CAP_PROP_FPS, WANTED_RATE)]
    # DirectShow forgets the encoding at any later change, while V4L2 offers sizes and rates by the encoding.
    for setting, value in rate + shape + encoding if camera.backend == "DSHOW" else encoding + shape + rate:
        capture.set(setting, value)


def _mode(capture: cv2.VideoCapture, image: Image) -> str:
    """What the camera gave, which need not be what was asked for."""
    code = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").strip()
    rate = capture.get(cv2.CAP_PROP_FPS)
    parts = [f"{image.shape[1]}x{image.shape[0]}", code.decode() if code.isalnum() else ""]
    return " ".join(filter(None, [*parts, f"{rate:.0f} fps" if rate > 0 else ""]))
