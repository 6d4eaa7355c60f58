"""The pictures that a phone's browser sends, as a live source. `cakeref.web` receives them."""

import io
import threading
from collections.abc import Generator
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from cakeref.message import Message
from cakeref.sources import limits
from cakeref.sources.folders import UNDATED_STEP_SECONDS
from cakeref.sources.frame import Frame, Image
from cakeref.sources.live import ConnectionState, LiveSource
from cakeref.sources.pictures import load_picture
from cakeref.sources.source import SourceError, SourceKind

PHONE = "phone"  # the name and the identity of this camera, whichever phone it is
SILENT_SECONDS = 3.0
POLL_SECONDS = 0.1  # for which closing the source waits


class PhoneFeed:
    """Holds the newest picture. It lasts as long as the server, while each game has a source of its own."""

    def __init__(self) -> None:
        self._newest: tuple[Image, bool] | None = None
        self._changed = threading.Condition()

    def put(self, image: Image, is_photograph: bool) -> None:
        with self._changed:
            self._newest = image, is_photograph
            self._changed.notify_all()

    def newest(self, after: object = None, timeout: float = 0) -> tuple[Image, bool] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not after, timeout)
            return self._newest


class PhoneSource(LiveSource):
    def __init__(self, feed: PhoneFeed) -> None:
        self._feed, self._last = feed, feed.newest()  # What was sent before shows an earlier table.
        self._time = 0.0
        super().__init__(SourceKind.STREAM, PHONE, PHONE)

    def _connect(self) -> Generator[Frame]:
        came = self._now()
        while not self._closed.is_set():
            picture = self._feed.newest(self._last, POLL_SECONDS)
            if picture and picture is not self._last:
                self._last, came = picture, self._now()
                self._time = max(came, self._time + UNDATED_STEP_SECONDS * picture[1])  # photos, as in a folder
                yield Frame(self._time, picture[0], is_photograph=picture[1])
            elif self._streaming and self._now() - came > SILENT_SECONDS:
                raise SourceError(Message("The phone has stopped sending. It may be locked, or out of Wi-Fi."))

    @property
    def _streaming(self) -> bool:
        """After a photograph the next may take minutes."""
        return self.connection is ConnectionState.LIVE and not (self._last and self._last[1])


def decode_frame(jpeg: bytes) -> Image:
    from PIL.JpegImagePlugin import JpegImageFile

    try:
        width, height = JpegImageFile(io.BytesIO(jpeg)).size
    except (SyntaxError, OSError):
        raise SourceError(Message("{file}: this is not a picture.", file=PHONE)) from None
    if width * height > limits.PHONE_FRAME_MEGAPIXELS * 1e6:
        raise SourceError(limits.too_many_pixels(PHONE, limits.PHONE_FRAME_MEGAPIXELS))
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise SourceError(Message("{file}: the picture is cut off or damaged.", file=PHONE))
    return np.asarray(image, np.uint8)


def decode_photograph(data: bytes) -> Image:
    """It is read like any file, so that its format, its colours and its orientation are understood."""
    with TemporaryDirectory(prefix="cakeref-") as folder:
        path = Path(folder) / PHONE
        path.write_bytes(data)
        try:
            return load_picture(path, limits.PHONE_PHOTO_MEGAPIXELS)
        except SourceError as error:
            message = error.args[0]  # The temporary file's name would mean nothing to the user.
            raise SourceError(Message(message.template, **message.values | {"file": PHONE})) from None
