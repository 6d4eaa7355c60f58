"""The threads behind a table: one watches and judges, and one keeps a live preview moving meanwhile."""

import math
import queue
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from cakeref.gui.error_messages import explain
from cakeref.i18n import say
from cakeref.presenters.view_state import Watch
from cakeref.session import Session
from cakeref.session.camera_pipeline import Watching
from cakeref.sources import Frame, Image, Kind, LiveSource, Source

T = TypeVar("T")
FLAT_OUT = math.inf
GLANCE = 0.02  # seconds for which a command can wait behind a camera that sends nothing
FLAT_OUT_PREVIEW = 0.1  # seconds between the frames shown of a file that is read as fast as it can be
ASLEEP = 30.0  # a loop that took so many seconds was stopped by a closed lid


class GameRunner(QObject):
    """Owns the session and the source. Every call on the session is made on its thread, in the order asked."""

    judged = Signal(object)  # a Snapshot
    watched = Signal(object)  # a Watch
    failed = Signal(str)
    image_waiting = Signal()

    def __init__(self, parent: QObject, session: Session, source: Source | None, judging: bool, speed: float) -> None:
        super().__init__(parent)
        self.source = source
        self.speed = speed
        self._session = session
        self._judging = judging
        self._stopped = False
        self._commands: queue.SimpleQueue[tuple[Callable[[Session], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._frames: Iterator[Frame] | None = iter(source) if source and not source.live else None
        self._last: Frame | None = None
        self._due = self._previewed = 0.0
        self._watch = Watch(source.kind if source else None)
        self._told: set[str] = set()
        self._image: Image | None = None
        self._image_taken = True
        self._threads = [threading.Thread(target=self._work, name="referee")]
        if source and source.live:
            self._threads.append(threading.Thread(target=self._preview, args=(source,), name="preview"))

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Finish the commands that were given, then close the record and the source."""
        self._stopped = True
        self._commands.put(None)
        self._threads[0].join()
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
        """Run a command that alters the game, and report the game or the failure."""

        def changing(session: Session) -> None:
            try:
                command(session)
            except Exception as error:
                self.failed.emit(explain(error))
            self.judged.emit(self._session.snapshot())

        self.call(changing)

    def look_again(self, first: Callable[[Session], object] = lambda _: None) -> None:
        """Read the table afresh, after `first` has changed how it is seen."""

        def looking(session: Session) -> None:
            first(session)
            session.watcher.look_again()
            if self.source and self.source.kind is Kind.PICTURE:
                self._frames = iter(self.source)

        self.change(looking)

    def begin(self) -> None:
        """Stop aiming, and judge from now on."""
        self.look_again(lambda _: setattr(self, "_judging", True))

    def rematch(self) -> None:
        self.change(lambda session: setattr(self, "_session", session.rematch()))

    def abandon_file(self) -> None:
        self.call(lambda _: self._finish())

    # On the referee's thread

    def _work(self) -> None:
        awake = time.time()
        try:
            while self._obey():
                slept, awake = time.time() - awake > ASLEEP, time.time()
                try:
                    self._step(slept)
                except Exception as error:
                    self._tell(explain(error))
                    self._finish()
                self._report()
        finally:
            self._session.close()

    def _obey(self) -> bool:
        """Run commands until the next frame is due. False once stopped."""
        while True:
            try:
                order = self._commands.get(timeout=self._patience())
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
            self._report()

    def _patience(self) -> float | None:
        if isinstance(self.source, LiveSource):
            return 0
        if self._frames is None or self._session.verdict.paused:
            return None
        return max(0, self._due - time.monotonic())

    def _step(self, slept: bool) -> None:
        session = self._session
        if isinstance(self.source, LiveSource):
            if slept and self._judging and not session.verdict.paused:
                session.pause()  # what happened unseen is then explained or accepted, but never called as a foul
                session.resume()
            frame = self.source.newest(self._last, GLANCE)
            if frame is None and self._judging and session.wait_for_frame():
                self.judged.emit(session.snapshot())
        elif frame := self._next_of_file():
            self._pace(frame)
        if frame is None:
            return
        self._last = frame
        if not self._judging:
            session.watcher.feed(frame)
        elif session.feed(frame):
            self.judged.emit(session.snapshot())

    def _next_of_file(self) -> Frame | None:
        frame = next(self._frames or iter(()), None)
        if frame is None:
            if self._judging:
                self._session.end_source()
                self.judged.emit(self._session.snapshot())
            if self._last:
                self._offer(self._last.image)
            self._finish()
        return frame

    def _pace(self, frame: Frame) -> None:
        now = time.monotonic()
        gap = min(frame.time - self._last.time, 1.0) if self._last else 0.0
        self._due = max(self._due, now - 0.1) + gap / self.speed
        if frame.alone or self.speed != FLAT_OUT or now - self._previewed > FLAT_OUT_PREVIEW:
            self._previewed = now
            self._offer(frame.image)

    def _finish(self) -> None:
        self._frames = None

    def _report(self) -> None:
        source, watch = self.source, self._watch
        if isinstance(source, LiveSource):
            watch = replace(watch, link=source.link, link_trouble=source.trouble)
        elif source:
            progress = None if source.progress is None else round(source.progress, 2)
            watch = replace(watch, progress=progress, finished=self._frames is None)
            for warning in source.warnings:
                self._tell(say(warning))
        if watcher := self._watcher():
            watch = replace(watch, sight=watcher.sight, advice=watcher.advice)
        if watch != self._watch:
            self._watch = watch
            self.watched.emit(watch)

    def _watcher(self) -> Watching | None:
        try:
            return self._session.watcher if self._last else None
        except Exception as error:
            self._tell(explain(error))
            return None

    def _tell(self, trouble: str) -> None:
        if trouble not in self._told:
            self._told.add(trouble)
            self.failed.emit(trouble)

    def _preview(self, source: Source) -> None:
        for frame in source:
            try:
                self._offer(frame.image)
            except Exception as error:
                self._tell(explain(error))

    def _offer(self, image: Image) -> None:
        """Keep only the newest, so that a busy window never has frames queued."""
        self._image = image
        if self._image_taken:
            self._image_taken = False
            self.image_waiting.emit()
