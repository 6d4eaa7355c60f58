"""What the window tells the players by itself as a game goes on, in the banner, by a chime and aloud."""

from PySide6.QtCore import QObject, QTimer

from cakeref.gui.context import WindowContext
from cakeref.gui.game_controller import GameController
from cakeref.gui.save_actions import SaveActions
from cakeref.gui.screens import Screens
from cakeref.gui.system.chime import Chime
from cakeref.gui.system.speech import Speaker
from cakeref.i18n.names import gap_announcement, ongoing_cause
from cakeref.message import Message
from cakeref.presenters.log import alarms, announcements
from cakeref.presenters.warnings import record_warnings, result_warnings
from cakeref.reading import Cause
from cakeref.referee import EndedNow, Stage, Verdict
from cakeref.session import Snapshot
from cakeref.session.live_loop import FULL_SPEED

CAUGHT_UP_MS = 15_000


class Notifier(QObject):
    """It lives as long as its game's controller."""

    def __init__(
        self,
        context: WindowContext,
        controller: GameController,
        screens: Screens,
        speaker: Speaker,
        saving: SaveActions,
        chime: Chime,
    ) -> None:
        super().__init__(controller)
        self._context, self._banner, self._controller = context, context.banner, controller
        self._screens, self._speaker, self._saving = screens, speaker, saving
        self._chime = chime
        self._chimed = set(alarms(controller.view_state))
        self._said = set(announcements(controller.view_state))
        self._caught_up = QTimer(self, singleShot=True, interval=CAUGHT_UP_MS)
        self._caught_up.timeout.connect(lambda: context.banner.withdraw("gap"))
        self._warned: tuple[str, ...] = ()
        controller.failed.connect(context.banner.warn)
        controller.judged.connect(self._judged)
        controller.file_ended.connect(self._file_ended)
        self._tell_of_warnings()
        self._tell_of_saving()

    def _judged(self, before: Snapshot) -> None:
        now = self._controller.snapshot
        if now.save_error != before.save_error:
            self._tell_of_saving()
        if not now.verdict.paused:
            self._banner.withdraw("paused")
        if now.verdict.over:
            self._banner.withdraw("count")
        self._tell_of_warnings()
        self._sound_alarms()
        self._announce()
        self._tell_of_gap(before.verdict)

    def _tell_of_gap(self, before: Verdict) -> None:
        """The headline shows a gap while it lasts. The message that it has ended goes away by itself."""
        verdict = self._controller.snapshot.verdict
        if verdict.over or self._controller.view_state.single_picture:
            self._banner.withdraw("gap")
        elif self._controller.watching and (
            announcement := gap_announcement(self._context.translator, before, verdict)
        ):
            self._banner.withdraw("gap")
            self._speak(announcement)
            if ongoing_cause(verdict) is None:
                self._banner.say(announcement, topic="gap")
                self._caught_up.start()

    def _tell_of_warnings(self) -> None:
        """Gaps are told as they happen while the game is watched, and summed up once it no longer is."""
        view_state = self._controller.view_state
        warnings = record_warnings if self._controller.watching or view_state.single_picture else result_warnings
        # The end screen shows them itself.
        texts = () if self._screens.showing_end else tuple(warnings(view_state.words, view_state.snapshot))
        if texts != self._warned:
            self._warned = texts
            self._banner.withdraw("warnings")
            if texts:
                self._banner.say("\n".join(texts), warning=True, topic="warnings")

    def _tell_of_saving(self) -> None:
        snapshot = self._controller.snapshot
        self._banner.withdraw("saving")
        if snapshot.unsaved:
            text = Message(
                "{reason} The game goes on, and will be saved as soon as it can be.", reason=snapshot.save_error
            )
            offers = {Message("Save the record as…"): self._saving.save_record}
            self._banner.say(text, offers, warning=True, topic="saving")
        elif snapshot.save_error:
            self._banner.say(snapshot.save_error, warning=True, topic="saving")

    def _file_ended(self) -> None:
        controller = self._controller
        self._banner.withdraw("gap")
        if not controller.view_state.single_picture and controller.snapshot.verdict.stage is Stage.PLAYING:
            offers = {Message("Count the cakes"): lambda: controller.tell(EndedNow())}
            self._banner.say(Message("The recording has ended, but the game was not over."), offers, topic="count")
        self._tell_of_warnings()

    def _announce(self) -> None:
        view_state = self._controller.view_state
        unsaid = {key: text for key, text in announcements(view_state).items() if key not in self._said}
        self._said = {*self._said, *unsaid} if view_state.snapshot.verdict.all_turns else set(unsaid)
        for text in unsaid.values():
            self._speak(text)

    def _sound_alarms(self) -> None:
        view_state = self._controller.view_state
        new = {key: kind for key, kind in alarms(view_state).items() if key not in self._chimed}
        self._chimed = (
            {*self._chimed, *new} if view_state.snapshot.verdict.game else set(new) | self._chimed & set(Cause)
        )
        if new and self._context.settings.chime and self._controller.watching and not self._too_fast:
            self._chime.play(next(iter(new.values())))

    @property
    def _too_fast(self) -> bool:
        controller = self._controller
        return bool(controller.source and not controller.source_status.live and controller.loop.speed == FULL_SPEED)

    def _speak(self, text: str) -> None:
        if self._context.settings.speak and not self._too_fast:
            self._speaker.say(text, self._context.translator.language)
