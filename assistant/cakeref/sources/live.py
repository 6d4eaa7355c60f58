"""Sources that run in real time. A thread of their own keeps only the newest frame, and reconnects."""

import threading
import time
from abc import abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing
from enum import StrEnum

from cakeref.message import Message
from cakeref.sources.frame import Frame
from cakeref.sources.source import Kind, Source, SourceError

RETRY_SECONDS = (0.2, 0.5, 1.0, 2.0)
CLOSE_SECONDS = 1.0  # a driver or a network call cannot be interrupted; past this it is left to time out


class Link(StrEnum):
    CONNECTING = "connecting"
    LIVE = "live"
    LOST = "lost"
    CLOSED = "closed"


class LiveSource(Source):
    """Any number of threads may loop over it, and each gets the newest frame. Loops wait through an outage."""

    def __init__(self, kind: Kind, name: str, identity: str) -> None:
        super().__init__(kind, name, identity)
        self.link = Link.CONNECTING
        self.trouble: str | None = None  # why the link is lost
        self.mode = ""  # what the camera really gives
        self._frame: Frame | None = None
        self._news = threading.Condition()
        self._epoch = time.monotonic()
        self._thread = threading.Thread(target=self._run, name=f"cakeref-{kind}", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame]:
        last = None
        while not self._closed.is_set():
            # Short waits, because on Windows Ctrl-C does not break a long one.
            if frame := self.newest(last, timeout=0.25):
                yield (last := frame)

    def newest(self, after: Frame | None = None, timeout: float = 0.0) -> Frame | None:
        """The newest frame, unless it is still `after` when the time is up."""
        with self._news:
            self._news.wait_for(lambda: self._frame is not after or self._closed.is_set(), timeout)
            return None if self._frame is after else self._frame

    def wait(self, timeout: float = 15.0) -> None:
        """Blocks until the first frame has come. Raises SourceError as soon as the first attempt has failed."""
        deadline = time.monotonic() + timeout
        while not self.newest(timeout=0.05):
            if self.link is not Link.CONNECTING or time.monotonic() > deadline:
                if self._frame is None:
                    raise SourceError(self.trouble or Message("{name}: no answer in time.", name=self.name))
                return

    def close(self) -> None:
        with self._news:
            super().close()
            self.link = Link.CLOSED
            self._news.notify_all()
        if self._thread is not threading.current_thread():
            self._thread.join(CLOSE_SECONDS)

    @abstractmethod
    def _connect(self) -> Generator[Frame]:
        """The frames of one connection, which ends with a SourceError that says why."""

    def _now(self) -> float:
        return time.monotonic() - self._epoch

    def _run(self) -> None:
        failures = 0
        while not self._closed.is_set():
            try:
                with closing(self._connect()) as frames:
                    for frame in frames:
                        if self._closed.is_set():
                            return
                        failures = 0
                        self._report(Link.LIVE, None)
                        with self._news:
                            self._frame = frame
                            self._news.notify_all()
            except SourceError as error:
                self._report(Link.LOST, error.args[0])
            except Exception as error:  # drivers raise all sorts, and the game must go on
                cause = type(error).__name__  # its text could quote a password
                self._report(
                    Link.LOST, Message("{name}: the connection failed ({cause}).", name=self.name, cause=cause)
                )
            self._closed.wait(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
            failures += 1

    def _report(self, link: Link, trouble: str | None) -> None:
        with self._news:
            if self._closed.is_set() or (link, trouble) == (self.link, self.trouble):
                return
            if trouble and self.link is Link.LIVE:
                self._warn(trouble)
            self.trouble, self.link = trouble, link
