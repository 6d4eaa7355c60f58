"""What the parts of the window share: the settings, the language, the banner and the open game."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from cakeref.deck import Deck
from cakeref.errors import CakerefError
from cakeref.gui.current_game import CurrentGame
from cakeref.gui.game_controller import GameController
from cakeref.gui.jobs import Progress, run_job
from cakeref.gui.settings import Settings, SettingsStore
from cakeref.gui.views.banner import Banner
from cakeref.i18n import LANGUAGES, Translator
from cakeref.message import Message
from cakeref.profile import ProfileStore
from cakeref.rules import HouseRules
from cakeref.session import Session
from cakeref.session.usual_deck import load_usual_deck
from cakeref.session.usual_house import FIRST_HOUSE, load_usual_house, save_usual_house, usual_house_path
from cakeref.sources import source_files

T = TypeVar("T")


class WindowContext(QObject):
    settings_changed = Signal(object)  # a dict of the changes
    usual_house_changed = Signal()
    profile_replaced = Signal()  # by the user, for the open camera

    def __init__(self, tr: Translator, dialog_parent: QWidget) -> None:
        """`tr` serves unless the settings choose a language."""
        super().__init__(dialog_parent)
        self.dialog_parent = dialog_parent
        self._store = SettingsStore()
        self._default_translator = tr
        self.banner = Banner(self.translator)
        self.game = CurrentGame(self)
        self.usual_house = FIRST_HOUSE
        try:
            self.usual_house = load_usual_house()
        except CakerefError as error:
            self.banner.warn_until_closed(Message("{reason} The default rules are used.", reason=error.args[0]))
        self.usual_deck: Deck = ()
        try:
            self.usual_deck = load_usual_deck()
        except CakerefError as error:
            self.banner.warn_until_closed(Message("{reason} Your cards are not recognised.", reason=error.args[0]))
        self.game.opened.connect(lambda controller: controller.bundled or controller.set_deck(self.usual_deck))
        if self._store.error:
            self.banner.warn_until_closed(self._store.error)

    @property
    def settings(self) -> Settings:
        return self._store.now

    @property
    def translator(self) -> Translator:
        chosen = self.settings.language
        return Translator(chosen) if chosen in LANGUAGES else self._default_translator

    @property
    def controller(self) -> GameController:
        """For what is offered only while a game is open."""
        assert self.game.controller
        return self.game.controller

    def files_in_use(self) -> list[Path]:
        """What the window reads, and so must not save over."""
        source = self.game.controller and self.game.controller.source
        opened = source_files(source.name) if source and not source.live else []
        return [*opened, self._store.path, usual_house_path(), *ProfileStore().folder.glob("*.json")]

    def change_settings(self, **changes: object) -> None:
        if error := self._store.change(**changes):
            self.banner.warn(error)
        self.settings_changed.emit(changes)

    def set_usual_house(self, house: HouseRules) -> None:
        """If the file cannot be written, the banner says so, and the rules last until the window is closed."""
        self.usual_house = house
        with self.banner.showing_errors():
            save_usual_house(house)
        self.usual_house_changed.emit()

    def run_on_session(self, title: str, work: Callable[[Session, Progress], T], done: Callable[[T], object]) -> None:
        """Does long work with the open game on its own thread, with a progress dialog."""
        loop = self.controller.loop

        def wait_for_work(progress: Progress) -> T:
            return loop.call(lambda session: work(session, progress)).result()

        run_job(self.translator, self.dialog_parent, title, wait_for_work, done)
