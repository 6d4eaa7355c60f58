"""Takes the cards' pictures with the camera, as they are held up or laid on the table."""

import time
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPolygonF
from PySide6.QtWidgets import QWidget

from cakeref.gui import glyphs
from cakeref.gui.setup.live_dialog import Frames, LiveDialog
from cakeref.gui.views.card import CardGrid
from cakeref.gui.views.picture import BACKDROP, SURE, UNSURE, PictureView
from cakeref.gui.widgets import ask_to_discard, button, label, row
from cakeref.i18n import Translator
from cakeref.message import shortened
from cakeref.presenters.card_capture import CardCapture, SeenCard
from cakeref.sources import Image


class OutlinesView(PictureView):
    """Outlines each card, and ticks it once its picture has been taken."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: list[SeenCard] = []

    def paint_overlay(self, painter: QPainter) -> None:
        for card in self.seen:
            outline = QPolygonF([self.to_widget(corner) for corner in card.corners.tolist()])
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(glyphs.pen(SURE, 4) if card.name else glyphs.pen(UNSURE, 3, Qt.PenStyle.DashLine))
            painter.drawPolygon(outline)
            if card.name:
                middle: QPointF = outline.boundingRect().center()
                painter.setBrush(SURE)
                painter.drawEllipse(middle, 15, 15)
                glyphs.draw(painter, glyphs.symbol("tick", BACKDROP), middle, 28)


class CaptureDialog(LiveDialog):
    """With `only_one`, the first new card closes the dialog."""

    def __init__(self, tr: Translator, frames: Frames, capture: CardCapture, only_one: bool, parent: QWidget) -> None:
        view = OutlinesView()
        title = tr("Show the card") if only_one else tr("Show your cards")
        super().__init__(tr, parent, title, view, tr("Add these cards"), frames)
        self.view, self._capture, self._only_one = view, capture, only_one
        self.taken = CardGrid(tr("New cards"), columns=4)
        self._count = label(role="muted")
        self._remove = button(tr("Remove"), self._remove_chosen, "link")
        if only_one:
            self.lay_out(
                label(tr("Hold the card still in front of the camera, with its character showing."), "lead", True)
            )
            self.use.hide()
        else:
            how = tr(
                "Hold each card still in front of the camera, with its character showing, or lay several on the table."
            )
            hint = tr("Hold it by its edges. The closer it is, the better its picture.")
            self.taken.setMinimumHeight(250)
            self.lay_out(
                label(how, "lead", True), label(hint, "muted", True), row(self._count, None, self._remove), self.taken
            )
        self._show_taken()
        self.start_looking()

    def reject(self) -> None:
        if self._capture.taken:
            ask_to_discard(self._tr, self)
        else:
            super().reject()

    def look_at(self, image: Image) -> None:
        self.run(partial(self._capture.look, image, time.monotonic()), self._show_seen)

    def _show_seen(self, seen: list[SeenCard]) -> None:
        tr, taken = self._tr, self._capture.taken
        self.view.seen = seen
        self.view.update()
        if self._only_one and taken:
            self.accept()
            return
        if len(taken) != self.taken.count():
            self._show_taken()
        if not seen:
            self.tell(tr("Show a whole card to the camera."))
        elif any(card.name is None for card in seen):
            self.tell(tr("Hold it still."))
        elif any(card.name == picture.name for card in seen for picture in taken):
            self.tell(tr("The picture is taken. Show the next card."))
        else:
            self.tell(tr("cakeref has seen this card already: {name}.", name=shortened(seen[0].name or "", 40)))

    def _show_taken(self) -> None:
        taken = self._capture.taken
        self.taken.show_cards((str(number), picture.jpeg) for number, picture in enumerate(taken, 1))
        self.taken.setCurrentRow(len(taken) - 1)
        self._count.setText(self._tr.plural("{n} new card", "{n} new cards", len(taken)))
        self._remove.setEnabled(bool(taken))
        self.use.setEnabled(bool(taken))

    def _remove_chosen(self) -> None:
        self.drop_work()
        self._capture.remove(self.taken.currentRow())
        self._show_taken()
