"""A camera that is plugged in or built in."""

import os
import zlib
from collections.abc import Generator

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
_MJPG = int.from_bytes(b"MJPG", "little")


class CameraSource(LiveSource):
    """Exposure and white balance stay automatic, because few cameras can lock them."""

    def __init__(self, camera: Camera) -> None:
        self._frozen_checksum: int | None = None  # The checksum of the picture on which it last froze.
        # By default, a read from a camera that has stopped blocks for 10 seconds.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # OpenCV would warn at every retry.
        camera_permission.request()
        super().__init__(SourceKind.CAMERA, camera.name, camera.id)

    def _connect(self) -> Generator[Frame]:
        while camera_permission.is_pending():
            if self._closed.wait(0.2):
                return
        camera = find_camera(self.identity)
        if camera is None:
            raise SourceError(self._unplugged_message())
        if refusal := camera_permission.refusal_message(camera):
            raise SourceError(refusal)
        capture = cv2.VideoCapture(camera.index, camera.opencv_api)
        try:
            if not capture.isOpened():
                raise SourceError(camera_permission.cannot_open_message(camera))
            _request_mode(capture, WANTED_SIZE, camera)
            # Without MJPG compression, USB 2 carries 1080p at only 5 frames a second.
            if 0 < capture.get(cv2.CAP_PROP_FPS) < SLOW_RATE:
                _request_mode(capture, FALLBACK_SIZE, camera)
            yield from self._frames(capture, camera)
        except cv2.error:
            raise SourceError(self._stopped_message()) from None
        finally:
            capture.release()

    def _frames(self, capture: cv2.VideoCapture, camera: Camera) -> Generator[Frame]:
        checksum, changed_at = None, self._now()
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
            if checksum is None:
                self.mode = _describe_mode(capture, image)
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


def _describe_mode(capture: cv2.VideoCapture, image: Image) -> str:
    """The size, encoding and rate that the camera gives, which need not be those that were asked for."""
    code = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").strip()
    rate = capture.get(cv2.CAP_PROP_FPS)
    parts = [f"{image.shape[1]}x{image.shape[0]}", code.decode() if code.isalnum() else ""]
    return " ".join(filter(None, [*parts, f"{rate:.0f} fps" if rate > 0 else ""]))
