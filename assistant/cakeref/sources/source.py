"""What every source of frames has in common."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import StrEnum
from typing import Self

from cakeref.errors import CakerefError
from cakeref.sources.frame import Frame

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps")  # A stream's address begins with one of these.


class SourceError(CakerefError):
    """A file, camera or stream that cannot be read. Its text names the source and the cause."""


class SourceKind(StrEnum):
    PICTURE = "picture"
    FOLDER = "folder"
    VIDEO = "video"
    CAMERA = "camera"
    STREAM = "stream"


class Source(ABC):
    """Frames with times. A file is read as fast as its frames are asked for, and every loop starts at its beginning."""

    def __init__(self, kind: SourceKind, name: str, identity: str = "") -> None:
        self.kind = kind
        self.name = name  # It holds no password, so it is safe to show and to record.
        self.identity = identity  # It selects the camera's profile, and is empty for files.
        self.duration: float | None = None
        self.progress: float | None = None if self.live else 0.0
        self.warnings: list[str] = []
        self._closed = threading.Event()

    @property
    def live(self) -> bool:
        return self.kind in (SourceKind.CAMERA, SourceKind.STREAM)

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]: ...

    def close(self) -> None:
        """Ends every loop over this source. Any thread may call it."""
        self._closed.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)
