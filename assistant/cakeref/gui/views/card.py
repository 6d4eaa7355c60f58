"""Pictures of character cards: one that fills its widget, and small ones to choose from."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from cakeref.gui import glyphs, theme

CARD_SHAPE = QSizeF(63, 88)
SCROLL_BAR = 16  # pixels


def _paint_card(painter: QPainter, box: QRectF, image: QImage) -> None:
    """A character with no picture gets a blank card."""
    size = (CARD_SHAPE if image.isNull() else QSizeF(image.size())).scaled(
        box.size(), Qt.AspectRatioMode.KeepAspectRatio
    )
    place = QRectF(box.center() - QPointF(size.width(), size.height()) / 2, size)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if image.isNull():
        painter.setPen(glyphs.pen(theme.current().line, 1))
        painter.setBrush(theme.current().raised)
        painter.drawRoundedRect(place.adjusted(1, 1, -1, -1), size.width() / 14, size.width() / 14)
        glyphs.draw(painter, glyphs.card, place.center(), size.width() / 3)
    else:
        pixels = (size * painter.device().devicePixelRatioF()).toSize()
        painter.drawImage(place, image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation))


def card_icon(jpeg: bytes | None) -> QIcon:
    pixmap = QPixmap((CARD_SHAPE * 3).toSize())
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        _paint_card(painter, QRectF(pixmap.rect()), QImage.fromData(jpeg or b""))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
    return icon


class CardView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.jpeg: bytes | None = None
        self._image = QImage()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(50, 70)

    def show_card(self, name: str, jpeg: bytes | None) -> None:
        self.setAccessibleName(name)
        if jpeg != self.jpeg:
            self.jpeg, self._image = jpeg, QImage.fromData(jpeg or b"")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint_card(painter, QRectF(self.rect()), self._image)


class CardGrid(QListWidget):
    """Cards in rows, each with its name under it."""

    def __init__(self, name: str, columns: int) -> None:
        super().__init__()
        self._columns = columns
        self.setAccessibleName(name)
        self.setProperty("role", "cards")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)

    def show_cards(self, cards: Iterable[tuple[str, bytes | None]]) -> None:
        self.clear()
        for name, jpeg in cards:
            self.addItem(QListWidgetItem(card_icon(jpeg), name))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _fit(self) -> None:
        width = (self.width() - SCROLL_BAR) // self._columns
        self.setIconSize(CARD_SHAPE.scaled(width - 8, 10_000, Qt.AspectRatioMode.KeepAspectRatio).toSize())
        self.setGridSize(QSize(width, self.iconSize().height() + 26))
        for at in range(self.count()):
            self.item(at).setSizeHint(self.gridSize())
