"""What the set-up dialogs share: a picture with a side panel, and one piece of work at a time off the UI thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QWidget

from cakeref.error_messages import explain
from cakeref.gui.dialogs.form import let_enter_press_buttons
from cakeref.gui.views.picture import PictureView
from cakeref.gui.widgets import Item, button, column, frame, label, row, set_role
from cakeref.i18n import Translator

T = TypeVar("T")
POLL_MS = 30
PANEL_WIDTH = 330


class SetupDialog(QDialog):
    def __init__(self, tr: Translator, parent: QWidget | None, title: str, picture: PictureView, accept: str) -> None:
        super().__init__(parent)
        self._tr = tr
        self.setWindowTitle(title)
        self.resize(1120, 600)
        self.picture = picture
        picture.setAccessibleName(tr("The camera's picture"))
        self.status = label(wrap=True)
        self.use = button(accept, self.accept, "primary")
        self.use.setDefault(True)
        self._work: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._poller = QTimer(self, interval=POLL_MS)
        self._poller.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._work is not None

    def lay_out(self, *items: Item, main: Item = None) -> None:
        """`main` takes the place of the picture, and should hold it."""
        heading = label(self.windowTitle(), "title", wrap=True)
        ending = row(None, button(self._tr("Cancel"), self.reject), self.use)
        panel = frame(column(heading, *items, None, self.status, ending, spacing=12))
        panel.setFixedWidth(PANEL_WIDTH)
        self.setLayout(row(main or self.picture, panel, spacing=20, margin=20))
        let_enter_press_buttons(self)

    def tell(self, text: str, role: str | None = "strong") -> None:
        self.status.setText(text)
        set_role(self.status, role)

    def run(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Replaces any work in progress, whose result is then dropped. A failure is shown as the status."""
        self.drop_work()
        worker = ThreadPoolExecutor(1, thread_name_prefix="setup")
        self._work = worker.submit(work), then
        worker.shutdown(wait=False)
        self._poller.start()

    def drop_work(self) -> None:
        if self._work:
            wait([self._work[0]])
        self._work = None
        self._poller.stop()

    def done(self, result: int) -> None:
        self.drop_work()
        super().done(result)

    def _poll(self) -> None:
        if not self._work or not self._work[0].done():
            return
        future, then = self._work
        self.drop_work()
        if error := future.exception():
            self.tell(self._tr.say(explain(error)), "warning")
        else:
            then(future.result())
