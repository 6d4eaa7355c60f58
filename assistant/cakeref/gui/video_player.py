"""Finds a game's video and decodes it on a thread of its own, so that neither the window nor the referee waits."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from cakeref.record.header import Video
from cakeref.session.live_loop import LiveLoop

if TYPE_CHECKING:
    from cakeref.session.footage import Footage


class VideoPlayer(QObject):
    searched = Signal(object, object)  # the places that were searched, and the paths that were found
    decoded = Signal(float, object)  # a time, and its image or None
    # These carry the worker's news to the window's thread, where `close` can still hold back what is on its way.
    _search_ended = Signal(object, object)
    _decoding_ended = Signal(float, object)

    def __init__(self, parent: QObject, loop: LiveLoop) -> None:
        super().__init__(parent)
        self._loop = loop
        self._worker = ThreadPoolExecutor(1, "video")
        self._footage: Footage | None = None  # only for the worker
        self._request: Future[None] | None = None
        self._closed = False
        self._search_ended.connect(self.searched)
        self._decoding_ended.connect(self.decoded)

    def search(self, videos: Sequence[Video], places: Sequence[Path]) -> None:
        self._worker.submit(self._search, videos, places)

    def request(self, time: float) -> None:
        """It takes the place of a request that is still waiting."""
        if self._closed:  # The referee's last snapshot can come after the game is closed.
            return
        if self._request:
            self._request.cancel()
        self._request = self._worker.submit(self._decode, time)

    def close(self) -> None:
        """Call it before the loop is stopped."""
        self._closed = True
        self.blockSignals(True)
        self._worker.shutdown(cancel_futures=True)
        if self._footage:
            self._footage.close()

    def _search(self, videos: Sequence[Video], places: Sequence[Path]) -> None:
        from cakeref.session.footage import find_footage, sample_pictures  # FFmpeg is slow to load

        found = find_footage(videos, places, self._loop.call(sample_pictures).result())
        if found:
            if self._footage:
                self._footage.close()
            self._footage = found
        self._search_ended.emit(places, [*found.paths.values()] if found else [])

    def _decode(self, time: float) -> None:
        self._decoding_ended.emit(time, self._footage.image_at(time) if self._footage else None)
