"""Shows the close-ups side by side."""

from PySide6.QtWidgets import QWidget

from cakeref.gui.game_controller import GameController
from cakeref.gui.views.picture import PictureView
from cakeref.gui.widgets import row
from cakeref.i18n import Translator
from cakeref.presenters.close_ups import MOST_SHOWN, close_ups
from cakeref.presenters.view_state import ViewState

HEIGHT = 136


class CloseUps(QWidget):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr, self._controller = tr, controller
        self.pictures = [PictureView() for _ in range(MOST_SHOWN)]
        self.setLayout(row(*self.pictures, spacing=4))
        self.setFixedHeight(HEIGHT)
        for picture in self.pictures:
            picture.corner = 0

    def show_close_ups(self, view_state: ViewState) -> None:
        wanted = close_ups(view_state)
        self.setVisible(bool(wanted))
        for number, view in enumerate(self.pictures):
            view.setVisible(number < len(wanted))
        for view, (caption, reading, earlier, rooms) in zip(self.pictures, wanted, strict=False):
            stored = self._controller.pictures.get(reading, earlier)
            view.show_picture(stored.image if stored else None)
            view.show_observation(stored.observation if stored else None)
            view.overlay = view_state.ruling is None  # For a room to check, it shows what was read.
            view.show_caption(caption)
            view.setAccessibleName(self._tr("A close-up: {what}", what=caption))
            view.mark(rooms if view_state.ruling else (), close_up=rooms)
