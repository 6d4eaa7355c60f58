"""Start Qt, show the window, and leave cleanly however the program is ended."""

import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from cakeref.error_messages import explain
from cakeref.errors import CakerefError
from cakeref.gui import glyphs
from cakeref.gui.menus import logo_png
from cakeref.gui.system import menu_entry
from cakeref.gui.system.libraries import no_display
from cakeref.gui.window import MainWindow
from cakeref.i18n import Translator

INTERRUPTED = 130
SIGNAL_POLL_MS = 250  # Python runs its signal handlers only while Python code runs


def launch(tr: Translator, source: str | None) -> int:
    application = _application(tr)
    window = MainWindow(tr)
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        QTimer.singleShot(0, application.exit)  # `quit` would let the window ask about an unsaved game

    def unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        window.context.banner.warn(explain(error))

    handlers = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    hook, sys.excepthook = sys.excepthook, unexpected
    ticking = QTimer(window, interval=SIGNAL_POLL_MS)
    ticking.timeout.connect(lambda: None)
    ticking.start()
    try:
        window.show()
        _renew_menu_entry(window.context.translator)
        window.start_controller.open_first(source)
        status = application.exec()
    finally:
        tr, lost = window.context.translator, window.context.game.why_unsaved
        window.close_unasked()
        sys.excepthook = hook
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if interrupted:
        print(tr.say(lost) if lost else tr("Interrupted. Every finished turn is in the record."), file=sys.stderr)
    return INTERRUPTED if interrupted else status


def _renew_menu_entry(tr: Translator) -> None:
    def rewrite(icon: bytes) -> None:
        with suppress(CakerefError):  # Nobody asked for it, and the next launch tries again.
            menu_entry.add_to_menu(tr, icon)

    if menu_entry.is_outdated():
        threading.Thread(target=rewrite, args=(logo_png(),), name="menu entry").start()  # PowerShell takes seconds


def _application(tr: Translator) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    qInstallMessageHandler(partial(_exit_with_message, tr))
    application = QApplication(["cakeref"])
    qInstallMessageHandler(None)
    application.setApplicationName("cakeref")
    application.setDesktopFileName("cakeref")
    application.setWindowIcon(glyphs.icon(glyphs.logo))
    return application


def _exit_with_message(tr: Translator, kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts the process when it cannot reach the display, as soon as this returns."""
    if kind is QtMsgType.QtFatalMsg:
        print(tr.say(no_display()), file=sys.stderr, flush=True)
        os._exit(1)
