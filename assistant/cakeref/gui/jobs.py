"""Long work on a thread, with progress and a way to cancel it."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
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


class _Work:
    """The thread touches nothing of Qt, whose objects may be gone before it ends. They look here instead."""

    def __init__(self, work: Callable[[Progress], Any], daemon: bool = False) -> None:
        self.share: float | None = None
        self.result: Any = None
        self.error: str | None = None
        self.cancelled = False
        self.thread = threading.Thread(target=self._run, args=(work,), name="job", daemon=daemon)
        self.thread.start()

    def cancel(self) -> None:
        self.cancelled = True

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.result = work(self._progress)
        except Cancelled:
            self.result = None
        except Exception as error:
            self.error = explain(error)

    def _progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class BackgroundWork(QObject):
    """Work that needs no dialog. It is cancelled when the next begins, or when its parent goes."""

    progressed = Signal(float)
    done = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: list[_Work] = []
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)
        self.destroyed.connect(partial(_cancel, self._running))  # A method of its own would be gone by then.

    def start(self, work: Callable[[Progress], Any]) -> None:
        _cancel(self._running)
        self._running.append(_Work(work, daemon=True))  # It writes no file, so nothing need wait for it.
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        for work in self._running:
            work.cancel()
            work.thread.join()

    def _poll(self) -> None:
        if (work := self._running[0]).thread.is_alive():
            self.progressed.emit(work.share or 0)
            return
        self._timer.stop()
        if work.error:
            self.failed.emit(work.error)
        else:
            self.done.emit(work.result)


def _cancel(running: list[_Work], *_: object) -> None:
    while running:
        running.pop().cancel()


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
        self._polls = 0
        self._work = _Work(work)
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def reject(self) -> None:
        self._work.cancel()
        super().reject()

    def stop(self) -> None:
        """Cancel, and wait for the thread."""
        self.reject()
        self._work.thread.join()
        if self._timer.isActive():
            self._work.error = None
            self._poll()

    def _poll(self) -> None:
        self._polls += 1
        if self._work.thread.is_alive():
            if self._work.share is not None:
                self._bar.setMaximum(1000)
                self._bar.setValue(round(self._work.share * 1000))
            if self._polls == QUIET_POLLS and not self._work.cancelled:
                self.show()
            return
        self._timer.stop()
        self.accept()
        self.deleteLater()
        if self._work.error:
            ask(self._owner, self.windowTitle(), self._tr.say(self._work.error), {self._tr("Close"): None})
        elif not self._work.cancelled:
            self._then(self._work.result)
        elif self._discard and self._work.result is not None:
            self._discard(self._work.result)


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
    for work in window.findChildren(BackgroundWork):
        work.stop()
