"""Long work on a thread, with progress and a way to cancel it."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from cakeref.error_messages import explain
from cakeref.gui.widgets import ask, button, column, label, row
from cakeref.i18n import Translator

T = TypeVar("T")
Progress = Callable[[float], None]
ResultHandler = Callable[[T], object]
POLL_MS = 40
QUIET_POLLS = 6  # work that ends sooner shows no dialog


class Cancelled(Exception):
    """Raised inside the work, by its progress function."""


class Job(QDialog):
    def __init__(
        self,
        tr: Translator,
        parent: QWidget,
        title: str,
        work: Callable[[Progress], Any],
        done: ResultHandler[Any],
        discard: ResultHandler[Any] | None,
    ) -> None:
        super().__init__(parent)
        self._tr = tr
        self.setWindowTitle(title)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setMinimumWidth(380)
        self._bar = QProgressBar(textVisible=False, maximum=0)
        cancel = button(tr("Cancel"), self.reject)
        self.setLayout(column(label(title, "heading"), self._bar, row(None, cancel), spacing=14, margin=20))
        self._owner, self._then, self._discard = parent, done, discard
        self._share: float | None = None
        self._result: Any = None
        self._error: str | None = None
        self._cancelled = False
        self._polls = 0
        self._thread = threading.Thread(target=self._work, args=(work,), name="job")
        self._thread.start()
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def reject(self) -> None:
        self._cancelled = True
        super().reject()

    def stop(self) -> None:
        """Cancel, and wait for the thread."""
        self.reject()
        self._thread.join()
        if self._timer.isActive():
            self._error = None
            self._poll()

    def _work(self, work: Callable[[Progress], Any]) -> None:
        try:
            self._result = work(self._progress)
        except Cancelled:
            self._result = None
        except Exception as error:
            self._error = self._tr.say(explain(error))

    def _progress(self, share: float) -> None:
        if self._cancelled:
            raise Cancelled
        self._share = share

    def _poll(self) -> None:
        self._polls += 1
        if self._thread.is_alive():
            if self._share is not None:
                self._bar.setMaximum(1000)
                self._bar.setValue(round(self._share * 1000))
            if self._polls == QUIET_POLLS and not self._cancelled:
                self.show()
            return
        self._timer.stop()
        self.accept()
        self.deleteLater()
        if self._error:
            ask(self._owner, self.windowTitle(), self._error, {self._tr("Close"): None})
        elif not self._cancelled:
            self._then(self._result)
        elif self._discard and self._result is not None:
            self._discard(self._result)


def run_job(
    tr: Translator,
    parent: QWidget,
    title: str,
    work: Callable[[Progress], T],
    done: ResultHandler[T],
    discard: ResultHandler[T] | None = None,
) -> Job:
    """Run `work(progress)` off the UI thread, then `done(result)` on it. A failure is shown as a message.

    `progress` takes the share that is finished, and ends the work once the user has cancelled. A result that comes
    too late goes to `discard`.
    """
    return Job(tr, parent, title, work, done, discard)


def stop_jobs(window: QWidget) -> None:
    for job in window.findChildren(Job):
        job.stop()
