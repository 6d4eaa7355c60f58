"""Fetches a record's pictures on the referee's thread, and keeps the last few."""

from concurrent.futures import Future

from PySide6.QtCore import QObject, Signal

from cakeref.session import StoredPicture
from cakeref.session.live_loop import LiveLoop

PICTURES_KEPT = 6
PictureKey = tuple[int, bool]  # the arguments of `Session.picture`


class PictureCache(QObject):
    arrived = Signal()
    _fetched = Signal(object, object)

    def __init__(self, parent: QObject, loop: LiveLoop) -> None:
        super().__init__(parent)
        self._loop = loop
        self._pictures: dict[PictureKey, StoredPicture | None] = {}
        self._fetching: dict[PictureKey, Future[None]] = {}
        self._fetched.connect(self._take)

    def get(self, reading: int | None, earlier: bool = False) -> StoredPicture | None:
        """If the picture is not to hand it is fetched, and `arrived` follows."""
        if reading is None:
            return None
        while len(self._fetching) > PICTURES_KEPT:  # scrubbed past before their turn came
            self._fetching.pop(next(iter(self._fetching))).cancel()
        key = reading, earlier
        if key in self._pictures:
            self._pictures[key] = self._pictures.pop(key)  # now the last to be dropped
        elif key not in self._fetching:
            self._fetching[key] = self._loop.call(lambda session: self._fetched.emit(key, session.picture(*key)))
        return self._pictures.get(key)

    def clear(self) -> None:
        self._pictures.clear()

    def _take(self, key: PictureKey, picture: StoredPicture | None) -> None:
        self._fetching.pop(key, None)
        self._pictures[key] = picture
        if len(self._pictures) > PICTURES_KEPT:
            del self._pictures[next(iter(self._pictures))]
        self.arrived.emit()
