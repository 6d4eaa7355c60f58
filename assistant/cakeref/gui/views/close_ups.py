"""Zoomed pictures: before and after a ruling, or of the rooms that a person should check."""

from PySide6.QtWidgets import QWidget

from cakeref.gui.game_controller import GameController
from cakeref.gui.views.picture import PictureView
from cakeref.gui.widgets import row
from cakeref.i18n import Translator
from cakeref.presenters.payouts import payouts
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Cell

MOST_SHOWN = 2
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
        wanted = self._wanted(view_state)[:MOST_SHOWN]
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

    def _wanted(self, view_state: ViewState) -> list[tuple[str, int | None, bool, tuple[Cell, ...]]]:
        tr, ruling = self._tr, view_state.ruling
        if view_state.snapshot.by_hand or view_state.selection.draft:
            return []
        if ruling:
            pair = [(tr("Before"), ruling.before, True, ruling.rooms), (tr("After"), ruling.after, False, ruling.rooms)]
            return pair if ruling.after is not None and not ruling.called else []
        rooms = [view_state.room] if view_state.room and view_state.room in view_state.unsure else []
        if view_state.single_picture and not view_state.room:
            rooms = [*(payout.cell for payout in payouts(view_state) if not payout.sure), *sorted(view_state.unsure)]
        return [(view_state.words.room(cell), view_state.position, False, (cell,)) for cell in dict.fromkeys(rooms)]
