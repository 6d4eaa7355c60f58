"""The real window on a 1080p camera at 30 frames a second: how many frames it shows, and how soon a foul appears.

The camera is the demo game, enlarged, and sent as JPEG frames in real time like a webcam's MJPG. With --busy it is a
simulated evening in which hands never rest, and only the frames are counted. Use an idle machine:

    python -m benchmarks.window [--seconds 100] [--busy]
"""

import argparse
import itertools
import sys
import time
from collections.abc import Generator
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import films
from cakeref.gui.settings import Settings
from cakeref.gui.window import MainWindow
from cakeref.i18n import ENGLISH
from cakeref.profile import Profile
from cakeref.session import Keep, Session
from cakeref.session.open_game import DEMO, OpenedGame
from cakeref.sources import Frame, LiveSource, SourceKind, open_source

SIZE = (1920, 1080)
RATE = 30
LEAST_SHOWN = 0.9
LONGEST_WAIT = 1.0
MOVED = 25  # grey levels by which a pixel must change, and
MOVED_PIXELS = 20  # how many of a thumbnail's must, for a hand to be in the picture


def film(path: Path, seconds: float) -> tuple[list[float], list[np.ndarray], list[float]]:
    """The time and the JPEG of each frame, and the times of those that differ from the one before."""
    times, jpegs, moving, last = [], [], [], None
    with open_source(path) as video:
        for frame in itertools.takewhile(lambda frame: frame.time < seconds, video):
            times.append(frame.time)
            jpegs.append(cv2.imencode(".jpg", cv2.resize(frame.image, SIZE), [cv2.IMWRITE_JPEG_QUALITY, 85])[1])
            if last is not None and np.count_nonzero(cv2.absdiff(frame.thumbnail, last) > MOVED) > MOVED_PIXELS:
                moving.append(frame.time)
            last = frame.thumbnail
    return times, jpegs, moving


class FilmCamera(LiveSource):
    """Frames that fall due while it is still decoding are dropped, and count as not shown."""

    def __init__(self, times: list[float], jpegs: list[np.ndarray]) -> None:
        self._times, self._jpegs = times, jpegs
        self.started = time.monotonic()
        super().__init__(SourceKind.CAMERA, "benchmark", "")

    def _connect(self) -> Generator[Frame]:
        number = -1
        while True:
            number = max(number + 1, int((time.monotonic() - self.started) * RATE))
            time.sleep(max(0, self.started + number / RATE - time.monotonic()))
            jpeg = self._jpegs[int(np.searchsorted(self._times, number / RATE + 1e-6)) - 1]
            yield Frame(number / RATE, np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)))


class FoulClock(QObject):
    """Times each foul, from the last movement before the reading that settled it until it is first painted."""

    def __init__(self, window: MainWindow, camera: FilmCamera, moving: list[float]) -> None:
        super().__init__(window)
        self._window, self._camera, self._moving = window, camera, moving
        self.waits: dict[str, float] = {}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        controller = self._window.context.game.controller
        if (
            event.type() == QEvent.Type.Paint
            and controller
            and (ruling := controller.view_state.ruling)
            and not ruling.question
        ):
            left = max(
                moment for moment in self._moving if moment <= controller.snapshot.observations[-1].reading.time + 0.1
            )
            self.waits.setdefault(ruling.id, time.monotonic() - self._camera.started - left)
        return False


def open_window(film: bool = False) -> MainWindow:
    window = MainWindow(ENGLISH)
    window.context._store.now = Settings(film=film)  # not saved
    window.show()
    return window


def watch(
    window: MainWindow, session: Session, camera: FilmCamera, seconds: float, clock: FoulClock | None = None
) -> float:
    """Returns the share of the camera's frames that were shown, and closes the window."""
    window.context.game.open(ENGLISH, OpenedGame(session, camera))
    window.screens.show_play()
    assert window.screens.play
    if clock:
        window.screens.play.headline.title.installEventFilter(clock)
    waiting = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), waiting.quit)
    waiting.exec()
    shown = window.screens.play.table.frames_shown / int((time.monotonic() - camera.started) * RATE)
    window.close()
    return shown


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=100, help="of the game; the default holds its two fouls")
    parser.add_argument("--busy", action="store_true", help="play three turns of a busy evening instead")
    parser.add_argument("--films", type=Path, default=films.FOLDER, help="the folder for the simulated film")
    arguments = parser.parse_args()
    path = films.three_busy_turns_1080p30(arguments.films) if arguments.busy else DEMO
    times, jpegs, moving = film(path, arguments.seconds)
    application, window = QApplication([]), open_window()
    session, camera = Session.new(keep=Keep.TEMPORARY, profile=Profile()), FilmCamera(times, jpegs)
    clock = FoulClock(window, camera, moving)
    shown = watch(window, session, camera, times[-1], clock)
    waits = list(clock.waits.values())
    print(f"platform: {application.platformName()}, window {window.width()} x {window.height()}")
    print(f"frames shown: {shown:.1%} (at least {LEAST_SHOWN:.0%})")
    if arguments.busy:
        return int(shown < LEAST_SHOWN)
    print(
        f"fouls shown after: {', '.join(f'{wait:.2f} s' for wait in waits) or 'none seen'} (at most {LONGEST_WAIT} s)"
    )
    return 0 if shown >= LEAST_SHOWN and waits and max(waits) <= LONGEST_WAIT else 1


if __name__ == "__main__":
    sys.exit(main())
