"""What the window says of its own accord as a game goes on, in the banner and aloud."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from cakeref.gui.game_controller import GameController
from cakeref.gui.game_runner import FLAT_OUT
from cakeref.i18n import mark, tr
from cakeref.i18n.names import gap_news, ongoing_cause
from cakeref.presenters.log import announcements
from cakeref.presenters.result import warnings
from cakeref.referee import EndedNow, Stage, Verdict
from cakeref.session import Session, Snapshot

if TYPE_CHECKING:
    from cakeref.gui.window import MainWindow

CAUGHT_UP_MS = 15_000


class Notifier(QObject):
    """Lives as long as its table."""

    def __init__(self, window: "MainWindow", table: GameController) -> None:
        super().__init__(table)
        self._window, self._table = window, table
        self._said = set(announcements(table.snapshot))
        self._caught_up = QTimer(self, singleShot=True, interval=CAUGHT_UP_MS)
        self._caught_up.timeout.connect(lambda: window.banner.withdraw("gap"))
        self._warned: tuple[str, ...] = ()
        table.judged.connect(self._judged)
        table.file_ended.connect(self._file_ended)
        self._tell_of_warnings()
        self._tell_of_saving()

    def _judged(self, before: Snapshot) -> None:
        now = self._table.snapshot
        if now.trouble != before.trouble:
            self._tell_of_saving()
        if now.awaiting_set_up != before.awaiting_set_up:
            self._tell_of_waiting()
        if now.verdict.may_be_over != before.verdict.may_be_over:
            self._tell_of_ending()
        if now.verdict.over:
            self._window.banner.withdraw("count")
        self._tell_of_warnings()
        self._announce()
        self._ask_about_characters()
        self._tell_of_gap(before.verdict)

    @property
    def _watching(self) -> bool:
        return self._table.source is not None and not self._table.watch.finished

    def _tell_of_gap(self, before: Verdict) -> None:
        """The message stays for as long as the gap lasts, and the one that follows it goes by itself."""
        verdict = self._table.snapshot.verdict
        if verdict.over or self._table.view_state.still:
            self._window.banner.withdraw("gap")
        elif self._watching and (news := gap_news(before, verdict)):
            lost = ongoing_cause(verdict) is not None
            self._window.banner.say(news, trouble=lost, topic="gap")
            self._speak(news)
            if lost:
                self._caught_up.stop()
            else:
                self._caught_up.start()

    def _tell_of_ending(self) -> None:
        banner, table = self._window.banner, self._table
        banner.withdraw("ending")
        if table.snapshot.verdict.may_be_over and not table.view_state.still:
            offers = {mark("Yes, count the cakes"): lambda: table.tell(EndedNow())}
            text = mark("The game seems to be over, unless a piece is still in somebody's hand. Is it over?")
            banner.say(text, offers, topic="ending")

    def _tell_of_warnings(self) -> None:
        """Gaps are told as they happen while the game is watched, and summed up once it no longer is."""
        table = self._table
        texts = table.snapshot.warnings if self._watching or table.view_state.still else warnings(table.snapshot)
        if self._window.screens.currentWidget() is self._window.end:
            texts = ()  # the end screen shows them itself
        if texts != self._warned:
            self._warned = texts
            self._window.banner.withdraw("warnings")
            if texts:
                self._window.banner.say("\n".join(texts), trouble=True, topic="warnings")

    def _tell_of_saving(self) -> None:
        window, snapshot = self._window, self._table.snapshot
        window.banner.withdraw("saving")
        if snapshot.unsaved:
            text = f"{snapshot.trouble} {tr('The game goes on, and will be saved as soon as it can be.')}"
            window.banner.say(text, {mark("Save the record as…"): window.menu_actions.save_record}, True, "saving")
        elif snapshot.trouble:
            window.banner.say(snapshot.trouble, trouble=True, topic="saving")

    def _tell_of_waiting(self) -> None:
        banner, table = self._window.banner, self._table
        banner.withdraw("waiting")
        if table.snapshot.awaiting_set_up:
            offers = {mark("Take the table as it stands"): lambda: table.runner.change(Session.stop_waiting)}
            banner.say(mark("The rematch begins once the start position is laid out."), offers, topic="waiting")

    def _file_ended(self) -> None:
        table = self._table
        self._window.banner.withdraw("gap")
        if not table.view_state.still and table.snapshot.verdict.stage is Stage.PLAYING:
            offers = {mark("Count the cakes"): lambda: table.tell(EndedNow())}
            self._window.banner.say(mark("The pictures ended before the game did."), offers, topic="count")
        self._tell_of_warnings()

    def _announce(self) -> None:
        table = self._table
        news = {key: text for key, text in announcements(table.snapshot).items() if key not in self._said}
        self._said = {*self._said, *news} if table.snapshot.verdict.all_turns else set(news)
        for text in news.values():
            self._speak(text)

    def _speak(self, text: str) -> None:
        table = self._table
        racing = table.source and not table.watch.live and table.runner.speed == FLAT_OUT
        if self._window.settings.now.speak and not racing:
            self._window.speaker.say(text)

    def _ask_about_characters(self) -> None:
        window, table, snapshot = self._window, self._table, self._table.snapshot
        theirs = not table.bundled and (snapshot.by_hand or table.source)  # neither the demo nor a replay
        if window.settings.now.characters_asked or snapshot.house.use_characters or not theirs:
            return
        if any(turn.cards for turn in snapshot.verdict.all_turns):
            window.change_settings(characters_asked=True)
            offers = {
                mark("Yes, we do"): lambda: window.menu_actions.use_house(
                    replace(table.snapshot.house, use_characters=True)
                ),
                mark("No, we do not"): lambda: None,
            }
            window.banner.say(mark("A card was played. Do you use the characters on the backs of the cards?"), offers)
