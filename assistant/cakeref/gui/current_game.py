"""The one game that the window has open, if any."""

from PySide6.QtCore import QObject, Signal

from cakeref.gui.game_controller import GameController
from cakeref.i18n import Translator
from cakeref.session.live_loop import FULL_SPEED
from cakeref.session.open_game import OpenedGame


class CurrentGame(QObject):
    opened = Signal(object)  # its GameController
    closing = Signal(object)
    changed = Signal()  # a game was opened or closed, or something happened in it

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.controller: GameController | None = None

    @property
    def why_unsaved(self) -> str | None:
        """Why the record could not be written, if closing the game now would lose some of it."""
        return self.controller.snapshot.save_error if self.controller and self.controller.snapshot.unsaved else None

    def open(self, tr: Translator, game: OpenedGame, judging: bool = True, speed: float = FULL_SPEED) -> GameController:
        self.close()
        controller = self.controller = GameController(tr, self, game, judging, speed)
        controller.changed.connect(self.changed)
        controller.status_changed.connect(self.changed)
        self.opened.emit(controller)
        self.changed.emit()
        controller.start()
        return controller

    def close(self) -> None:
        if self.controller:
            self.closing.emit(self.controller)
            self.controller.close()
            self.controller = None
            self.changed.emit()
