"""Start Qt, show the window, and leave cleanly however the program is ended."""

import os
import signal
import sys
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from cakeref.gui import glyphs
from cakeref.gui.error_messages import explain
from cakeref.gui.system.libraries import no_display
from cakeref.gui.window import MainWindow
from cakeref.i18n import tr

INTERRUPTED = 130
SIGNAL_POLL_MS = 250  # Python runs its signal handlers only while Python code runs


def launch(source: str | None) -> int:
    application = _application()
    window = MainWindow()
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        QTimer.singleShot(0, application.exit)  # `quit` would let the window ask about an unsaved game

    def unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        window.banner.warn(explain(error))

    handlers = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    hook, sys.excepthook = sys.excepthook, unexpected
    ticking = QTimer(window, interval=SIGNAL_POLL_MS)
    ticking.timeout.connect(lambda: None)
    ticking.start()
    try:
        window.show()
        window.start_controller.open_first(source)
        status = application.exec()
    finally:
        lost = window.table.snapshot.trouble if window.table and window.table.snapshot.unsaved else None
        window.close_unasked()
        sys.excepthook = hook
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if interrupted:
        print(lost or tr("Interrupted. Every finished turn is in the record."), file=sys.stderr)
    return INTERRUPTED if interrupted else status


def _application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    qInstallMessageHandler(_refuse_politely)
    application = QApplication(["cakeref"])
    qInstallMessageHandler(None)
    application.setApplicationName("cakeref")
    application.setDesktopFileName("cakeref")
    application.setWindowIcon(glyphs.icon(glyphs.logo))
    return application


def _refuse_politely(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts the process when it cannot reach the display, as soon as this returns."""
    if kind is QtMsgType.QtFatalMsg:
        print(no_display(), file=sys.stderr, flush=True)
        os._exit(1)
