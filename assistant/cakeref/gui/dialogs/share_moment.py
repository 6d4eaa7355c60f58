"""Copies or saves the moment in view as a picture."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from cakeref.gui import theme
from cakeref.gui.dialogs.form import FormDialog
from cakeref.gui.views.moment import MomentView
from cakeref.gui.widgets import button
from cakeref.i18n import Translator
from cakeref.presenters.moments import Moment
from cakeref.storage import write_atomically
from cakeref.vision import ObservedFrame

SIZE = 1280, 760
PREVIEW_WIDTH = 680
LONGEST_CAPTION = 200


class ShareMomentDialog(FormDialog):
    def __init__(
        self,
        tr: Translator,
        parent: QWidget,
        moment: Moment,
        picture: ObservedFrame | None,
        warning: str,
        ask_for_path: Callable[[], Path | None],
    ) -> None:
        super().__init__(tr, parent, tr("Share this moment"), tr("Copy the picture"))
        self._ask_for_path = ask_for_path
        self.saved: Path | None = None
        self._view = MomentView(tr, "title")
        self._view.setParent(self, Qt.WindowType.Window)  # It is drawn, but never shown.
        self._view.setAutoFillBackground(True)
        self._view.setContentsMargins(16, 12, 16, 16)
        self._view.setStyleSheet(theme.sizes(1))
        self._view.setFixedSize(*SIZE)
        self._view.show_moment(moment, picture, warning)
        self._preview = QLabel()
        self.caption = QLineEdit(moment.caption, maxLength=LONGEST_CAPTION)
        self.caption.setAccessibleName(tr("Caption"))
        self.caption.textChanged.connect(self._draw)
        self.lay_out(self._preview, self.caption, extras=(button(tr("Save it…"), self._save),))
        self._draw()

    def collect(self) -> None:
        if self.saved is None:
            QGuiApplication.clipboard().setPixmap(self.picture)

    def _draw(self) -> None:
        self._view.caption.setText(self.caption.text())
        if layout := self._view.layout():
            layout.activate()
        self.picture: QPixmap = self._view.grab()
        self._preview.setPixmap(self.picture.scaledToWidth(PREVIEW_WIDTH, Qt.TransformationMode.SmoothTransformation))

    def _save(self) -> None:
        if path := self._ask_for_path():
            buffer = QBuffer()
            self.picture.save(buffer, "JPEG" if path.suffix.lower() in (".jpg", ".jpeg") else "PNG")
            if self.attempt(lambda: write_atomically(path, bytes(buffer.data().data()))):
                self.saved = path
                self.accept()
