"""Results to standard output and messages to standard error, on any console."""

import codecs
import io
import json
import os
import signal
import sys
import threading
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref_calibration.errors import CalibrationError

EXPECTED = (CakerefError, CalibrationError)
INTERRUPTED = 130
PIPE_CLOSED = 141


def prepare_streams() -> None:
    codecs.register_error("cakeref", _nearest_letters)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # started without a console
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cakeref")


def _nearest_letters(error: UnicodeError) -> tuple[str, int]:
    """A console that lacks "ů" gets "u"."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    letters = (unicodedata.normalize("NFKD", letter)[0] for letter in error.object[error.start : error.end])
    return "".join(letter if letter.isascii() else "?" for letter in letters), error.end


def plain(text: str) -> str:
    """One line, in which no name or path can steer the terminal."""
    return "".join(" " if unicodedata.category(letter) in ("Cc", "Zl", "Zp") else letter for letter in text)


def show(text: str = "") -> None:
    print(plain(text))


def show_json(value: object) -> None:
    """In ASCII, which is the same in every console's encoding."""
    print(json.dumps(value), flush=True)


def tell(text: str) -> None:
    with suppress(OSError):
        print(plain(text), file=sys.stderr, flush=True)


@contextmanager
def stopping_as_ctrl_c() -> Iterator[None]:
    """A shutdown, `kill` or a closed terminal ends the work in good order. What nohup ignores stays ignored."""
    names = ("SIGTERM", "SIGHUP", "SIGBREAK") if threading.current_thread() is threading.main_thread() else ()
    numbers = [one for one in signal.Signals if one.name in names and signal.getsignal(one) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def report(tr: Translator, error: BaseException) -> int:
    """Says in one line why the command stopped, and returns the exit status."""
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again on its way out, and print a traceback
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    match error:
        case BrokenPipeError():
            return PIPE_CLOSED
        case KeyboardInterrupt():
            tell(" ".join((tr("Interrupted."), *getattr(error, "__notes__", ()))))
            return INTERRUPTED
        case MemoryError():
            tell(tr("There is not enough memory for that."))
        case OSError():
            tell(f"{error.filename or 'cakeref'}: {error.strerror or error}")
        case _:
            from cakeref.error_messages import explain  # slow to load

            tell(tr.say(explain(error)))
    return 1


@contextmanager
def progress_bar(label: str, lasting: bool = True) -> Iterator[Callable[[float | None], None]]:
    """Takes the fraction done, or None where it is not known. A log file gets only a finished, `lasting` bar."""
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False, table_column=Column(max_width=40, no_wrap=True)),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    live = console.is_interactive
    with progress.Progress(*columns, console=console, refresh_per_second=4, transient=True, disable=not live) as bar:
        task = bar.add_task(plain(label), total=None)
        shown = None

        def advance(fraction: float | None) -> None:
            nonlocal shown
            if fraction is not None and (percent := int(fraction * 100)) != shown:
                shown = percent
                bar.update(task, total=100, completed=percent)

        yield advance
        if shown is not None:
            advance(1.0)
    if shown is not None and lasting:
        with suppress(OSError):
            console.print(bar.get_renderable())
