"""Sources that run in real time. Each has a thread that keeps the newest frame, and reconnects after a failure."""

import threading
import time
from abc import abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing
from enum import StrEnum
from typing import TYPE_CHECKING

from cakeref.message import Message
from cakeref.sources.frame import Frame
from cakeref.sources.source import Source, SourceError, SourceKind

if TYPE_CHECKING:
    from cakeref.sources.certificates import Certificate

RETRY_SECONDS = (0.2, 0.5, 1.0, 2.0)
CLOSE_SECONDS = 1.0  # A driver or a network call cannot be interrupted, so closing waits only this long for it.


class ConnectionState(StrEnum):
    """The state of the connection to a camera or a stream."""

    CONNECTING = "connecting"
    LIVE = "live"
    LOST = "lost"
    CLOSED = "closed"


class LiveSource(Source):
    """Any number of threads may loop over it, and each gets the newest frame. A loop waits while it reconnects."""

    def __init__(self, kind: SourceKind, name: str, identity: str) -> None:
        super().__init__(kind, name, identity)
        self.connection = ConnectionState.CONNECTING
        self.connection_error: str | None = None  # Why the connection was lost.
        self.untrusted: Certificate | None = None  # What the user must trust before it can connect.
        self.mode = ""  # The size and encoding that the camera really gives.
        self._frame: Frame | None = None
        self._changed = threading.Condition()
        self._started_at = time.monotonic()
        self._thread = threading.Thread(target=self._run, name=f"cakeref-{kind}", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame]:
        last = None
        while not self._closed.is_set():
            # The wait is short, because on Windows Ctrl-C does not interrupt a long one.
            if frame := self.newest(last, timeout=0.25):
                yield (last := frame)

    def newest(self, after: Frame | None = None, timeout: float = 0.0) -> Frame | None:
        """Waits for a frame other than `after`, and returns it. Returns None if none comes within the timeout."""
        with self._changed:
            self._changed.wait_for(lambda: self._frame is not after or self._closed.is_set(), timeout)
            return None if self._frame is after else self._frame

    def wait(self, timeout: float = 15.0) -> None:
        """Blocks until the first frame has come. Raises SourceError as soon as the first attempt has failed."""
        deadline = time.monotonic() + timeout
        while not self.newest(timeout=0.05):
            if self.connection is not ConnectionState.CONNECTING or time.monotonic() > deadline:
                if self._frame is None:
                    raise SourceError(
                        self.connection_error or Message("{name}: the camera did not answer in time.", name=self.name)
                    )
                return

    def close(self) -> None:
        with self._changed:
            super().close()
            self.connection = ConnectionState.CLOSED
            self._changed.notify_all()
        if self._thread is not threading.current_thread():
            self._thread.join(CLOSE_SECONDS)

    @abstractmethod
    def _connect(self) -> Generator[Frame]:
        """Connects and yields frames. When the connection ends, it raises a SourceError that says why."""

    def _now(self) -> float:
        return time.monotonic() - self._started_at

    def _run(self) -> None:
        failures = 0
        while not self._closed.is_set():
            try:
                with closing(self._connect()) as frames:
                    for frame in frames:
                        if self._closed.is_set():
                            return
                        failures = 0
                        self._set_state(ConnectionState.LIVE, None)
                        with self._changed:
                            self._frame = frame
                            self._changed.notify_all()
            except SourceError as error:
                self._set_state(ConnectionState.LOST, error.args[0])
            except Exception as error:  # Drivers raise errors of all kinds, and the game must go on.
                cause = type(error).__name__  # The error's own text could contain a password.
                self._set_state(
                    ConnectionState.LOST,
                    Message("{name}: the connection failed ({cause}).", name=self.name, cause=cause),
                )
            self._closed.wait(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
            failures += 1

    def _set_state(self, connection: ConnectionState, connection_error: str | None) -> None:
        with self._changed:
            if self._closed.is_set() or (connection, connection_error) == (self.connection, self.connection_error):
                return
            if connection_error and self.connection is ConnectionState.LIVE:
                self._warn(connection_error)
            self.connection_error, self.connection = connection_error, connection
