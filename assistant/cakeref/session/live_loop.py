"""Runs a session on a thread of its own. A second thread keeps a live preview moving while the first one judges."""

import math
import queue
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from cakeref.error_messages import explain
from cakeref.session.camera_pipeline import FrameWatcher
from cakeref.session.session import Session
from cakeref.session.snapshot import Snapshot
from cakeref.sources import ConnectionState, Frame, Image, LiveSource, Source, SourceKind
from cakeref.vision import Advice, Observation

T = TypeVar("T")
FULL_SPEED = math.inf
FRAME_WAIT = 0.02  # seconds for which a command can wait behind a camera that sends nothing
FULL_SPEED_PREVIEW = 0.1  # seconds between the frames shown of a file that is read as fast as it can be
SUSPENDED_AFTER = 30.0  # a step that took so many seconds means that the computer was asleep


@dataclass(frozen=True, slots=True)
class SourceStatus:
    """What the source and the vision are doing between readings."""

    kind: SourceKind | None = None  # None where there is no source of frames
    observation: Observation | None = None
    image: Image | None = field(default=None, compare=False)  # the frame that `observation` was found in
    advice: tuple[Advice, ...] = ()
    connection: ConnectionState | None = None
    connection_error: str | None = None
    progress: float | None = None
    finished: bool = False
    photographs: int = 0  # how many have been read from a live source
    filming: bool = False
    film_error: str | None = None  # why the film has stopped

    @property
    def live(self) -> bool:
        return self.kind in (SourceKind.CAMERA, SourceKind.STREAM)


@dataclass(frozen=True, slots=True)
class LoopCallbacks:
    """They are called on the loop's threads, so a front end must pass the news on to its own."""

    on_snapshot: Callable[[Snapshot], object]
    on_status: Callable[[SourceStatus], object]
    on_error: Callable[[str], object]  # with a message for `Translator.say`
    on_image: Callable[[], object]  # not called again until `take_image` has been


class LiveLoop:
    """Owns the session and the source. Every call on the session is made on its thread, in the order asked."""

    def __init__(
        self,
        session: Session,
        source: Source | None,
        callbacks: LoopCallbacks,
        judging: bool = True,
        speed: float = FULL_SPEED,
    ) -> None:
        self.source = source
        self.speed = speed
        self.held = False
        self._session = session
        self._callbacks = callbacks
        self._judging = judging
        self._stopped = False
        self._commands: queue.SimpleQueue[tuple[Callable[[Session], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._frames: Iterator[Frame] | None = iter(source) if source and not source.live else None
        self._last: Frame | None = None
        self._due = self._previewed = 0.0
        self._photographs = 0
        self._status = SourceStatus(source.kind if source else None)
        self._reported: set[str] = set()
        self._image: Image | None = None
        self._image_taken = True
        self._threads = [threading.Thread(target=self._run, name="referee")]
        if source and source.live:
            self._threads.append(threading.Thread(target=self._preview, args=(source,), name="preview"))

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self, close_session: bool = True) -> None:
        """Finishes the commands that were given, then closes the record and the source."""
        self._stopped = True
        self._commands.put(None)
        self._threads[0].join()
        if close_session:
            self._session.close()
        if self.source:
            self.source.close()
        for thread in self._threads:
            thread.join()

    def take_image(self) -> Image | None:
        self._image_taken = True
        return self._image

    def call(self, command: Callable[[Session], T]) -> "Future[T]":
        future: Future[T] = Future()
        self._commands.put((command, future))
        if self._stopped:
            future.cancel()  # or whoever waits for it would wait for ever
        return future

    def change(self, command: Callable[[Session], object]) -> None:
        """Runs a command that alters the game, and reports the game and any failure."""

        def changing(session: Session) -> None:
            try:
                command(session)
            except Exception as error:
                self._callbacks.on_error(explain(error))
            self._report_snapshot()

        self.call(changing)

    def report(self) -> None:
        """Reports the game, after a change that was made through `call`."""
        self.change(lambda _: None)

    def look_again(self, first: Callable[[Session], object] = lambda _: None) -> None:
        """Reads the table afresh, after `first` has changed how it is seen."""

        def looking(session: Session) -> None:
            first(session)
            session.feeder.watcher.look_again()
            if self.source and self.source.kind is SourceKind.PICTURE:
                self._frames = iter(self.source)
            elif self._by_photograph:
                self._last = None  # so the latest is read again, since no other may come for minutes

        self.change(looking)

    def start_judging(self) -> None:
        """Ends the preview in which the camera is aimed."""
        self.look_again(lambda _: setattr(self, "_judging", True))

    def rematch(self) -> None:
        self.change(lambda session: setattr(self, "_session", session.rematch()))

    def hold(self, held: bool) -> None:
        """Stops a file where it is, or lets it go on. Unlike a pause, this is no part of the game."""
        self.held = held
        self.call(lambda _: None)

    def abandon_file(self) -> None:
        self.call(lambda _: setattr(self, "_frames", None))

    # On the loop's threads

    def _run(self) -> None:
        last_step = time.time()
        while self._run_commands():
            suspended, last_step = time.time() - last_step > SUSPENDED_AFTER, time.time()
            try:
                self._step(suspended)
            except Exception as error:
                self._report_once(explain(error))
                self._frames = None
            self._report_status()

    def _run_commands(self) -> bool:
        """Runs commands until the next frame is due. False once the loop is stopped."""
        while True:
            try:
                order = self._commands.get(timeout=self._until_next_frame())
            except queue.Empty:
                return True
            if order is None:
                return False
            command, future = order
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(command(self._session))
                except Exception as error:
                    future.set_exception(error)
            self._report_status()

    def _until_next_frame(self) -> float | None:
        if isinstance(self.source, LiveSource):
            return 0
        if self._frames is None or self.held or self._session.verdict.paused:
            return None
        return max(0, self._due - time.monotonic())

    def _step(self, suspended: bool) -> None:
        feeder = self._session.feeder
        if isinstance(self.source, LiveSource):
            if suspended and self._judging and not self._session.verdict.paused:
                feeder.pause()  # what happened unseen is then explained or accepted, but never called as a foul
                feeder.resume()
            frame = self.source.newest(self._last, FRAME_WAIT)
            if frame is None and self._judging and not self._by_photograph and feeder.note_no_frame():
                self._report_snapshot()
        elif frame := self._next_of_file():
            self._pace(frame)
        if frame is None:
            return
        self._last = frame
        if not self._judging:
            feeder.watcher.feed(frame)
        elif feeder.feed(frame):
            self._report_snapshot()
        self._photographs += self._by_photograph

    @property
    def _by_photograph(self) -> bool:
        """Whether a live source sends one picture a turn, so that silence is no gap."""
        return isinstance(self.source, LiveSource) and self._last is not None and self._last.is_photograph

    def _next_of_file(self) -> Frame | None:
        frame = next(self._frames or iter(()), None)
        if frame is None:
            if self._judging:
                self._session.feeder.end_source(self.source)
                self._report_snapshot()
            if self._last:
                self._offer(self._last.image)
            self._frames = None
        return frame

    def _pace(self, frame: Frame) -> None:
        now = time.monotonic()
        gap = min(frame.time - self._last.time, 1.0) if self._last else 0.0
        self._due = max(self._due, now - 0.1) + gap / self.speed
        if frame.is_photograph or self.speed != FULL_SPEED or now - self._previewed > FULL_SPEED_PREVIEW:
            self._previewed = now
            self._offer(frame.image)

    def _report_snapshot(self) -> None:
        self._callbacks.on_snapshot(self._session.snapshot())

    def _report_status(self) -> None:
        source, status = self.source, self._status
        if isinstance(source, LiveSource):
            status = replace(status, connection=source.connection, connection_error=source.connection_error)
            filming = self._session.filming
            status = replace(status, photographs=self._photographs, filming=filming.running, film_error=filming.error)
        elif source:
            progress = None if source.progress is None else round(source.progress, 2)
            status = replace(status, progress=progress, finished=self._frames is None)
            for warning in source.warnings:
                self._report_once(warning)
        if watcher := self._watcher():
            status = replace(status, observation=watcher.observation, advice=watcher.advice)
            if status.observation != self._status.observation:
                status = replace(status, image=self._image_to_steady())
        if status != self._status:
            self._status = status
            self._callbacks.on_status(status)

    def _image_to_steady(self) -> Image | None:
        """A file that is read at full speed shows too few of its frames to follow from one to the next."""
        shown = self.source and (self.source.live or self.speed != FULL_SPEED)
        return self._last.image if self._last and shown and not self._last.is_photograph else None

    def _watcher(self) -> FrameWatcher | None:
        try:
            return self._session.feeder.watcher if self._last else None
        except Exception as error:
            self._report_once(explain(error))
            return None

    def _report_once(self, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            self._callbacks.on_error(message)

    def _preview(self, source: Source) -> None:
        for frame in source:
            try:
                self._offer(frame.image)
                self._session.filming.add(frame)  # The referee's thread skips frames while it judges.
            except Exception as error:
                self._report_once(explain(error))

    def _offer(self, image: Image) -> None:
        """Keeps only the newest image, so that a busy front end never has frames queued."""
        self._image = image
        if self._image_taken:
            self._image_taken = False
            self._callbacks.on_image()
