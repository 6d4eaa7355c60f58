"""Shows the game nights, and carries out the changes that are asked for there."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from cakeref.error_messages import explain
from cakeref.errors import CakerefError
from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import present
from cakeref.gui.dialogs.players import RenameDialog
from cakeref.gui.jobs import run_job
from cakeref.gui.save_actions import SaveActions
from cakeref.gui.screens import Screens
from cakeref.gui.views.history import HistoryScreen
from cakeref.message import Message
from cakeref.presenters.history import History, history
from cakeref.presenters.history_editor import HistoryEditor
from cakeref.presenters.library import PastGame, past_game, played_games
from cakeref.record.deleted_games import deleted_games

Listing = tuple[History, list[PastGame]]  # the second holds the deleted games


class HistoryController(QObject):
    """The open game stays open behind the screen, so that looking at the history never stops the referee."""

    back_wanted = Signal()
    replay_wanted = Signal(object)  # a PastGame, as are the others
    continue_wanted = Signal(object)
    rematch_wanted = Signal(object)

    def __init__(self, context: WindowContext, screens: Screens, saving: SaveActions) -> None:
        super().__init__(context)
        self._context, self._screens, self._saving = context, screens, saving
        self._editor = HistoryEditor(
            lambda: context.settings.opened, lambda paths: context.change_settings(opened=paths)
        )
        self._busy = False
        self.screen: HistoryScreen | None = None

    @property
    def showing(self) -> bool:
        return self.screen is not None and self._screens.currentWidget() is self.screen

    def show(self) -> None:
        if not self.showing:
            self._editor.forget()
            self._load(self._show_new_screen)

    def _show_new_screen(self, listing: Listing) -> None:
        """A new screen each time, which so has the language and the theme of the moment."""
        old, screen = self.screen, HistoryScreen(self._context.translator)
        screen.back_wanted.connect(self.back_wanted)
        screen.replay_wanted.connect(self.replay_wanted)
        screen.continue_wanted.connect(self.continue_wanted)
        screen.rematch_wanted.connect(self.rematch_wanted)
        screen.rename_wanted.connect(lambda game: self._once_closed(game, partial(self._ask_for_names, game)))
        screen.delete_wanted.connect(lambda game: self._once_closed(game, partial(self._delete, game)))
        screen.restore_wanted.connect(lambda game: self._change(partial(self._editor.restore, game)))
        screen.undo_wanted.connect(self._undo)
        self.screen = screen
        self._screens.show_screen(screen)
        screen.show_history(*listing)
        screen.focus_first()
        if old:
            self._screens.drop_screen(old)

    def _load(self, then: Callable[[Listing], object]) -> None:
        tr, opened = self._context.translator, self._context.settings.opened

        def read(progress: object) -> Listing:
            return history(tr, played_games(opened)), [past_game(tr, entry) for entry in deleted_games()]

        self._busy = True
        job = run_job(tr, self._context.dialog_parent, tr("Reading your games"), read, then)
        job.finished.connect(lambda: setattr(self, "_busy", False))

    def _once_closed(self, game: PastGame, then: Callable[[], object]) -> None:
        """This window's own hold on a record is let go, unless its game is still being played."""
        controller = self._context.game.controller
        if controller is None or controller.snapshot.path not in game.copies:
            then()
        elif controller.in_progress:
            self._say(Message("This game is being played now. To leave it first, go to the start screen."), True)
        else:

            def close() -> None:
                self._context.game.close()
                then()

            self._saving.leave_game(close)

    def _ask_for_names(self, game: PastGame) -> None:
        dialog = RenameDialog(self._context.translator, self._context.dialog_parent, game)

        def rename() -> None:
            if dialog.names != game.names:
                self._change(partial(self._editor.rename, game, dialog.names))

        present(dialog, rename)

    def _delete(self, game: PastGame) -> None:
        self._change(partial(self._editor.delete, game))

    def _undo(self) -> None:
        if self._editor.can_undo:
            self._change(self._editor.undo)

    def _change(self, change: Callable[[], str]) -> None:
        screen = self.screen
        if screen is None or self._busy:  # the cards are out of date until the list has been read again
            return
        screen.pictures.stop()  # Windows cannot move a file that is being read
        try:
            said, failed = change(), False
        except CakerefError as error:
            said, failed = explain(error), True

        def show(listing: Listing) -> None:
            screen.show_history(*listing)
            self._say(said, failed)
            screen.focus_first()

        self._load(show)

    def _say(self, text: str, warning: bool) -> None:
        if self.screen:
            self.screen.say(self._context.translator.say(text), self._editor.can_undo and not warning, warning)
