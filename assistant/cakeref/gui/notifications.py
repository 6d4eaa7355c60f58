"""What the window says of its own accord as a game goes on, in the banner and aloud."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from cakeref.gui.game_controller import GameController
from cakeref.gui.game_runner import FLAT_OUT
from cakeref.i18n import mark, tr
from cakeref.presenters.log import announcements
from cakeref.referee import EndedNow, Stage
from cakeref.session import Session, Snapshot

if TYPE_CHECKING:
    from cakeref.gui.window import MainWindow


class Notifier(QObject):
    """Lives as long as its table."""

    def __init__(self, window: "MainWindow", table: GameController) -> None:
        super().__init__(table)
        self._window, self._table = window, table
        self._said = set(announcements(table.snapshot))
        table.judged.connect(self._judged)
        table.file_ended.connect(self._file_ended)
        self._tell_of_saving()

    def _judged(self, before: Snapshot) -> None:
        now = self._table.snapshot
        if now.trouble != before.trouble:
            self._tell_of_saving()
        if now.awaiting_set_up != before.awaiting_set_up:
            self._tell_of_waiting()
        self._announce()
        self._ask_about_characters()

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
        if not table.view_state.still and table.snapshot.verdict.stage is Stage.PLAYING:
            offers = {mark("Count the cakes"): lambda: table.tell(EndedNow())}
            self._window.banner.say(mark("The pictures ended before the game did."), offers)

    def _announce(self) -> None:
        table = self._table
        news = {key: text for key, text in announcements(table.snapshot).items() if key not in self._said}
        self._said = {*self._said, *news} if table.snapshot.verdict.all_turns else set(news)
        racing = table.source and not table.watch.live and table.runner.speed == FLAT_OUT
        if self._window.settings.now.speak and not racing:
            for text in news.values():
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
