"""Plays a game's past: from its video where that is at hand, and otherwise from one stored picture to the next."""

from bisect import bisect_right

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from cakeref.gui.video_player import VideoPlayer
from cakeref.presenters.moments import picture_of
from cakeref.presenters.view_state import ViewState
from cakeref.session.live_loop import LiveLoop
from cakeref.sources import Image
from cakeref.vision import Observation, ObservedFrame

SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
TICK_MS = 40
STEP_SECONDS = 1.2  # for which a stored picture is shown


class Replay(QObject):
    reached = Signal(int)  # a position
    frame_changed = Signal()

    def __init__(self, parent: QObject, loop: LiveLoop, view_state: ViewState) -> None:
        super().__init__(parent)
        self.speed = 1.0
        self.frame: ObservedFrame | None = None  # the video's, while it shows the position in view
        self.time = 0.0  # on the game's clock
        self.video = VideoPlayer(self, loop)
        self._view_state = view_state
        self._position: int | None = None  # the one that `time` belongs to
        self._jumped_to = 0.0  # Frames from before the last jump may still arrive.
        self._waited: float | None = None  # seconds at a position that the video does not show
        self._seen: tuple[object, Observation] | None = None
        self._elapsed = QElapsedTimer()
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self.video.decoded.connect(self._take_image)
        self.video.searched.connect(self._ask_again)

    def follow(self, view_state: ViewState) -> None:
        """Keeps in step with the selection. Call it before the views hear of a change."""
        self._view_state, observations = view_state, view_state.snapshot.observations
        if not view_state.selection.replaying:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
            self._elapsed.start()
        position = view_state.position if view_state.past else None
        if position != self._position:
            self._position, self.frame, self._waited = position, None, None if observations else 0.0
            if position is not None and observations:
                self.time = self._jumped_to = observations[picture_of(view_state, position) or position].reading.time
                self.video.request(self.time)

    def close(self) -> None:
        self._timer.stop()
        self.video.close()

    def _ask_again(self) -> None:
        if self._position is not None:
            self.video.request(self.time)

    def _tick(self) -> None:
        seconds = self._elapsed.restart() / 1000 * self.speed
        if self.frame:
            self.time += seconds
            self.video.request(self.time)
        elif self._waited is not None:
            self._waited += seconds
            if self._waited >= STEP_SECONDS:
                self.reached.emit(self._view_state.next_stop)

    def _take_image(self, time: float, image: Image | None) -> None:
        """The position follows the frames that are shown, so the drawing is never ahead of the video."""
        view_state, observations = self._view_state, self._view_state.snapshot.observations
        if self._position is None or not self._jumped_to <= time <= self.time:
            return
        if image is None:
            self.frame, self._waited = None, self._waited or 0.0
        else:
            reading = max(bisect_right(observations, time, key=lambda one: one.reading.time) - 1, 0)
            size = image.shape[1], image.shape[0]
            if self._seen is None or self._seen[0] != (reading, size):
                self._seen = (reading, size), observations[reading].resized(size)
            self.frame, stop = ObservedFrame(self._seen[1], image), view_state.stops[view_state.stop_at(reading)]
            if view_state.selection.replaying and stop > self._position:
                self._position = stop
                self.reached.emit(stop)
        self.frame_changed.emit()
