"""Improves a camera's profile in the background with the rooms that the players correct, if the owner agrees."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from cakeref.error_messages import explain
from cakeref.gui.context import WindowContext
from cakeref.gui.game_controller import GameController
from cakeref.gui.jobs import Cancelled
from cakeref.message import Message
from cakeref.presenters.corrections import Correction, correction_lessons, learn_corrections, usable_corrections
from cakeref.profile import Profile, ProfileStore
from cakeref.session import Snapshot
from cakeref.vision import Lesson

QUIET_MS = 30_000  # after the last correction, by when it has been finished or undone
Change = Callable[[Profile], Profile]


class CorrectionLearner(QObject):
    # These carry the outcome over to the window's thread.
    _learnt = Signal(int, str, object)
    _failed = Signal(object)

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._context = context
        self._used: list[Correction] = []
        self._asked = False
        self._round = 0  # Work that began in an earlier round is cancelled.
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="corrections")
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self._learn)
        self._learnt.connect(self._use)
        self._failed.connect(context.banner.warn)
        context.game.opened.connect(self._watch)
        context.game.closing.connect(self._learn)
        context.profile_replaced.connect(self._cancel)
        context.settings_changed.connect(self._settings_changed)

    def stop(self) -> None:
        self._cancel()
        self._worker.shutdown()

    def _watch(self, controller: GameController) -> None:
        if controller.source_status.live:  # Only a camera has a profile that is saved.
            self._used = usable_corrections(controller.snapshot)
            controller.judged.connect(self._judged)

    def _unused(self) -> list[Correction]:
        controller = self._context.game.controller
        made = usable_corrections(controller.snapshot) if controller and controller.source_status.live else []
        return [correction for correction in made if correction not in self._used]

    def _judged(self, before: Snapshot) -> None:
        now, agreed = self._context.controller.snapshot, self._context.settings.learn_from_corrections
        if now.verdict.over and not before.verdict.over:
            self._learn()
        elif now.corrected != before.corrected and self._unused():
            self._quiet.start()
            if agreed is None and not self._asked:
                self._ask()

    def _ask(self) -> None:
        self._asked = True
        agree = partial(self._context.change_settings, learn_from_corrections=True)
        refuse = partial(self._context.change_settings, learn_from_corrections=False)
        text = Message("May cakeref learn your pieces from the rooms that you correct? Nothing leaves this computer.")
        self._context.banner.say(text, {Message("Yes, learn"): agree, Message("No, thanks"): refuse}, topic="learning")

    def _settings_changed(self, changes: Mapping[str, object]) -> None:
        if "learn_from_corrections" in changes:
            self._context.banner.withdraw("learning")
            self._quiet.start()
            if not changes["learn_from_corrections"]:
                self._cancel()

    def _cancel(self) -> None:
        self._round += 1
        self._used += self._unused()

    def _learn(self) -> None:
        """Learns from all the game's corrections together, in place of any work that is under way."""
        if not self._context.settings.learn_from_corrections or not self._unused():
            return
        self._cancel()
        controller = self._context.controller
        corrections = usable_corrections(controller.snapshot)
        fetched = controller.loop.call(
            lambda session: (correction_lessons(session, corrections), session.feeder.profile)
        )
        self._worker.submit(self._work, self._round, fetched)

    def _work(self, begun_in: int, fetched: "Future[tuple[list[Lesson], Profile]]") -> None:
        def progress(_: float) -> None:
            if self._round != begun_in:
                raise Cancelled

        try:
            lessons, profile = fetched.result()
            if lessons and (change := learn_corrections(lessons, profile, progress)):
                self._learnt.emit(begun_in, profile.camera, change)
        except Cancelled:
            pass
        except Exception as error:
            self._failed.emit(Message("cakeref could not learn from your corrections. {reason}", reason=explain(error)))

    def _use(self, begun_in: int, camera: str, change: Change) -> None:
        controller, store = self._context.game.controller, ProfileStore()
        if begun_in != self._round:
            return
        if controller and controller.source and controller.source.identity == camera:
            controller.loop.look_again(lambda session: session.feeder.set_profile(change(session.feeder.profile)))
        else:
            with self._context.banner.showing_errors():
                store.save(change(store.load(camera)))
