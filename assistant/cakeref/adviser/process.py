"""A process of low priority for the adviser. On a thread, its search would hold Python's lock against the referee."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from typing import ParamSpec, TypeVar

from cakeref.errors import CakerefError
from cakeref.message import Message

P = ParamSpec("P")
T = TypeVar("T")
NICENESS = 10
BELOW_NORMAL_PRIORITY = 0x4000  # on Windows

_starting = threading.Lock()


def in_own_process(work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """Waits for the result, so call it from a thread that may wait. One piece of work is done at a time."""
    try:
        with _starting:
            future = _pool().submit(work, *arguments, **named)
        return future.result()
    except BrokenExecutor:
        _pool.cache_clear()
        raise CakerefError(Message("The adviser stopped unexpectedly. Try again.")) from None


def stop_process() -> None:
    """It starts again when it is next needed."""
    with _starting:
        if _pool.cache_info().currsize:
            _pool().shutdown(cancel_futures=True)
            _pool.cache_clear()


@cache
def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches both processes, and is the app's to answer.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(-1), BELOW_NORMAL_PRIORITY)  # -1 stands for this process
    else:
        os.nice(NICENESS)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
