"""Keep the computer and its screen on while nobody touches it."""

import threading

from wakepy import keep


class WakeLock:
    """Holds the system's wake lock on a thread of its own, since asking a desktop for it can take seconds."""

    def __init__(self) -> None:
        self._release = threading.Event()
        self._threads: list[threading.Thread] = []
        self.held = False

    def hold(self, wanted: bool) -> None:
        if wanted == self.held:
            return
        self.held = wanted
        if wanted:
            self._release = threading.Event()
            thread = threading.Thread(target=_hold_until, args=(self._release,), name="awake")
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()
        else:
            self._release.set()

    def close(self) -> None:
        self.hold(False)
        for thread in self._threads:
            thread.join()


def _hold_until(release: threading.Event) -> None:
    with keep.presenting(on_fail="pass"):  # a desktop that refuses is no reason to stop the game
        release.wait()
