"""Opens the right kind of source for a path, an address or a camera."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from cakeref.message import Message
from cakeref.sources.camera import CameraSource
from cakeref.sources.devices import CAMERA_ID_PREFIX, Camera, find_camera, match_camera
from cakeref.sources.folders import media_files, open_folder
from cakeref.sources.phone import PhoneFeed, PhoneSource
from cakeref.sources.pictures import PictureSource, is_picture
from cakeref.sources.source import Source, SourceError

_URL = re.compile(r"\s*[a-z][a-z0-9+]+://", re.IGNORECASE)


def open_source(target: str | Path | Camera | PhoneFeed) -> Source:
    """Opens a picture, a video, a folder, a stream's address, a phone, or a camera by its id, name or number.

    A file that cannot be read raises SourceError at once. Cameras and streams connect in the background. On macOS,
    open a camera from the main thread, where the system can ask for permission.
    """
    if isinstance(target, Camera):
        return CameraSource(target)
    if isinstance(target, PhoneFeed):
        return PhoneSource(target)
    if isinstance(target, str) and target.lower().startswith("file://"):
        return _open_path(_local_path(target))
    if isinstance(target, str) and _URL.match(target):
        from cakeref.sources.stream import StreamSource  # FFmpeg is slow to load, and pictures do not need it.

        return StreamSource(target.strip())
    text = str(target)
    if text.startswith("/dev/video") or not os.path.lexists(text):
        if camera := find_camera(text) if text.startswith(CAMERA_ID_PREFIX) else match_camera(text):
            return CameraSource(camera)
        if text.isdecimal() or text.startswith((CAMERA_ID_PREFIX, "/dev/video")):
            raise SourceError(Message("{name}: no such camera is connected.", name=text.removeprefix(CAMERA_ID_PREFIX)))
    return _open_path(Path(target))


def source_files(target: str | Path) -> list[Path]:
    """The files that a source may read."""
    path = _local_path(target)
    return media_files(path) if os.path.isdir(path) else [path]  # noqa: PTH112


def _local_path(target: str | Path) -> Path:
    if not str(target).lower().startswith("file://"):
        return Path(target)
    from urllib.request import url2pathname

    return Path(url2pathname(urlsplit(str(target)).path))


def _open_path(path: Path) -> Source:
    # Unlike Path.is_dir, this never raises. If the path cannot be read, is_picture says why.
    if os.path.isdir(path):  # noqa: PTH112
        return open_folder(path)
    if is_picture(path):
        return PictureSource(path)
    from cakeref.sources.video import VideoSource

    return VideoSource(path)
