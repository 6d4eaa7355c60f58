"""The small picture of an earlier game, and the thread that reads it."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from cakeref.gui import glyphs, theme
from cakeref.i18n import Translator
from cakeref.presenters.library import PastGame
from cakeref.presenters.scores import letter
from cakeref.record.game_picture import game_picture
from cakeref.rules import layout
from cakeref_calibration.view import HEXAGON, plane_point, plane_points

WIDTH, HEIGHT = 192, 108
SHARPNESS = 2  # pixels kept for each one shown, for dense screens
POLL_MS = 50


class GamePicture(QWidget):
    """It shows a drawn lab until it is given a picture, and so for good in a game with no camera."""

    def __init__(self, tr: Translator, game: PastGame) -> None:
        super().__init__()
        self.game = game
        self.image: QImage | None = None
        self._badges = [glyphs.badge(player.colour, letter(tr, player.colour)) for player in game.players]
        self.setFixedSize(WIDTH, HEIGHT)
        self.setAccessibleName(tr("A picture of the game"))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            outline = QPainterPath()
            outline.addRoundedRect(QRectF(self.rect()), 8, 8)
            painter.setClipPath(outline)
            painter.fillRect(self.rect(), theme.current().raised)
            if self.image is None:
                self._paint_lab(painter)
            else:
                shown = QRectF(QPointF(), self.image.size().toSizeF() / SHARPNESS)
                shown.moveCenter(QRectF(self.rect()).center())
                painter.drawImage(shown, self.image)

    def _paint_lab(self, painter: QPainter) -> None:
        cells, side = sorted(layout.start_shape()), 17
        shift = (WIDTH / 2, HEIGHT / 2) - side * plane_points(cells).mean(0)
        painter.setPen(glyphs.pen(theme.current().line, 1))
        painter.setBrush(theme.current().card)
        for cell in cells:
            painter.drawPolygon(glyphs.polygon((plane_point(cell) + 0.93 * HEXAGON) * side + shift))
        for cell, badge in zip((cell for cell in cells if cell.row == 1), self._badges, strict=False):
            glyphs.draw(painter, badge, QPointF(*plane_point(cell) * side + shift), 21)


class PictureLoader(QObject):
    """Reads one record at a time, and remembers each picture for as long as its file is unchanged."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool: ThreadPoolExecutor | None = None
        self._loads: dict[object, Future[QImage | None]] = {}
        self._waiting: dict[GamePicture, Future[QImage | None]] = {}
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._deliver)

    def load(self, picture: GamePicture) -> None:
        entry = picture.game.entry
        if entry.by_hand:
            return
        key = entry.path, entry.played
        if key not in self._loads or self._loads[key].cancelled():
            self._pool = self._pool or ThreadPoolExecutor(1, "game pictures")
            self._loads[key] = self._pool.submit(_read, entry.path)
        self._waiting[picture] = self._loads[key]
        self._timer.start()
        self._deliver()

    def stop(self) -> None:
        """Afterwards no record is open, and no widget is held."""
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None
        self._waiting.clear()
        self._timer.stop()

    def _deliver(self) -> None:
        for picture in [picture for picture, load in self._waiting.items() if load.done()]:
            picture.image = self._waiting.pop(picture).result()
            picture.update()
        if not self._waiting:
            self.stop()


def _read(path: Path) -> QImage | None:
    if (image := game_picture(path, WIDTH / HEIGHT)) is None:
        return None
    height, width = image.shape[:2]
    pixels = image.tobytes()
    whole = QImage(pixels, width, height, 3 * width, QImage.Format.Format_BGR888)
    how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    return whole.scaled(WIDTH * SHARPNESS, HEIGHT * SHARPNESS, *how).copy()
