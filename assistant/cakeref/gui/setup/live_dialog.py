"""A set-up dialog that shows the camera, and examines a new picture whenever it is free."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from cakeref.gui.setup.dialog import SetupDialog
from cakeref.gui.views.picture import PictureView
from cakeref.i18n import Translator
from cakeref.sources import Image

Frames = Callable[[], Image | None]  # gives the camera's newest picture

TICK_MS = 66


class LiveDialog(SetupDialog):
    def __init__(
        self, tr: Translator, parent: QWidget | None, title: str, picture: PictureView, accept: str, frames: Frames
    ) -> None:
        super().__init__(tr, parent, title, picture, accept)
        self._frames = frames
        self._looked_at: Image | None = None
        self._ticker = QTimer(self, interval=TICK_MS)
        self._ticker.timeout.connect(self._tick)

    def look_at(self, image: Image) -> None:
        """Starts the work on one picture, with `run`."""
        raise NotImplementedError

    def start_looking(self) -> None:
        self._looked_at = None
        self.tell(self._tr("Waiting for the camera…"))
        self._ticker.start()

    def stop_looking(self) -> None:
        self._ticker.stop()

    def done(self, result: int) -> None:
        self.stop_looking()
        super().done(result)

    def _tick(self) -> None:
        image = self._frames()
        self.picture.show_picture(image)
        if image is not None and image is not self._looked_at and not self.busy:
            self._looked_at = image
            self.look_at(image)
