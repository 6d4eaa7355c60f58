"""A camera's picture, with what was read from it drawn on top."""

from collections.abc import Collection

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent, QPixmap, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from cakeref.gui import glyphs, theme
from cakeref.presenters.close_ups import part_showing
from cakeref.rules.parts import Cell, Token
from cakeref.sources.frame import Image
from cakeref.vision.observation import DetectedPiece, Observation

BACKDROP = QColor("#0c0e11")
SURE = QColor(70, 235, 220, 190)
COVERED = QColor(235, 238, 242, 150)
UNSURE = QColor("#ffb547")
FLAGGED = QColor("#ff4d57")


class PictureView(QWidget):
    """Shows a BGR picture whole, or closed in on the lab. Coordinates are those of the picture."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(96, 54)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.frames_shown = 0
        self.overlay = True
        self.corner = 10
        self._image: Image | None = None
        self._scaled: tuple[object, QImage] | None = None
        self._painted = True
        self._layer: tuple[object, QPixmap] | None = None
        self._observation: Observation | None = None
        self._flagged: Collection[Cell] = ()
        self._close_up: Collection[Cell] = ()
        self.caption = ""

    def sizeHint(self) -> QSize:
        return QSize(480, 270)

    def show_picture(self, image: Image | None) -> None:
        if image is not self._image:
            self._image, self._scaled, self._painted = image, None, False
            self.update()

    def show_observation(self, observation: Observation | None) -> None:
        self._observation = observation
        self.update()

    def show_caption(self, text: str) -> None:
        """A line over the picture's foot, or in the middle where there is no picture."""
        self.caption = text
        self.update()

    def mark(self, flagged: Collection[Cell], close_up: Collection[Cell] = ()) -> None:
        """Outline the `flagged` rooms, and fill the view with those of `close_up`."""
        self._flagged, self._close_up = flagged, close_up
        self.update()

    def to_widget(self, point: tuple[float, float]) -> QPointF:
        scale, origin = self._placement()
        return origin + QPointF(*point) * scale

    def to_picture(self, point: QPointF) -> tuple[float, float]:
        scale, origin = self._placement()
        return (point.x() - origin.x()) / scale, (point.y() - origin.y()) / scale

    def _placement(self) -> tuple[float, QPointF]:
        """The scale of the picture, and where its top left corner falls."""
        if self._image is None:
            return 1.0, QPointF()
        part = QRectF(0, 0, self._image.shape[1], self._image.shape[0])
        if self._close_up and self._observation:
            corners = np.reshape(part_showing(self._observation.view, self._close_up), (2, 2))
            part = glyphs.polygon(self._in_picture(corners)).boundingRect()
        scale = min(self.width() / part.width(), self.height() / part.height())
        return scale, QRectF(self.rect()).center() - part.center() * scale

    def _in_picture(self, points: np.ndarray) -> np.ndarray:
        """A record's pictures may be smaller than the frames that were read."""
        assert self._observation and self._image is not None
        return points * (self._image.shape[1] / self._observation.view.size[0])

    def _outline(self, cell: Cell) -> QPolygonF:
        assert self._observation
        scale, origin = self._placement()
        return glyphs.polygon(self._in_picture(self._observation.view.outline(cell)) * scale).translated(origin)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKDROP)
            if self._image is not None:
                self._paint_picture(painter, self._image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._image is not None:
                self.paint_overlay(painter)
            if self.caption:
                self._paint_caption(painter)
            cover_corners(painter, self, self.corner)

    def _paint_picture(self, painter: QPainter, image: Image) -> None:
        (scale, origin), sharp = self._placement(), min(self.devicePixelRatioF(), 2.0)
        if self._scaled is None or self._scaled[0] != (scale, origin, self.size()):
            placing = np.diag([sharp, sharp, 1]) @ [[scale, 0, origin.x()], [0, scale, origin.y()], [0, 0, 1]]
            self._scaled = (scale, origin, self.size()), warped(image, placing, self.size() * sharp)
        painter.drawImage(QRectF(self.rect()), self._scaled[1])
        self.frames_shown += not self._painted
        self._painted = True

    def paint_overlay(self, painter: QPainter) -> None:
        """Drawn once and kept, since it changes far less often than the frame beneath it."""
        if not self._observation or self._image is None:
            return
        sharp, marks = self.devicePixelRatioF(), (self.overlay, self._flagged)
        looks = self._observation, marks, self.size(), self._placement(), self._image.shape, sharp
        if self._layer is None or self._layer[0] != looks:
            layer = QPixmap(self.size() * sharp)
            layer.setDevicePixelRatio(sharp)
            layer.fill(Qt.GlobalColor.transparent)
            with QPainter(layer) as onto:
                self._paint_rooms(onto, self._observation)
            self._layer = looks, layer
        painter.drawPixmap(0, 0, self._layer[1])

    def _paint_rooms(self, painter: QPainter, observation: Observation) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.overlay:
            for room in observation.reading.rooms:
                if room.covered:
                    painter.setPen(glyphs.pen(COVERED, 1.3, Qt.PenStyle.DotLine))
                else:
                    painter.setPen(glyphs.pen(SURE, 1.3) if room.sure else glyphs.pen(UNSURE, 2, Qt.PenStyle.DashLine))
                painter.drawPolygon(self._outline(room.cell))
            covered = {room.cell for room in observation.reading.rooms if room.covered}
            for detected in observation.detections:
                if detected.cell not in covered:
                    self._paint_piece(painter, detected)
        painter.setPen(glyphs.pen(FLAGGED, 3))
        for cell in self._flagged:
            painter.drawPolygon(self._outline(cell))

    def _paint_piece(self, painter: QPainter, detected: DetectedPiece) -> None:
        kind, colour = detected.piece.kind, detected.piece.colour
        if isinstance(kind, Token):
            glyph = glyphs.token(kind)
        elif colour is None:
            glyph = glyphs.question_mark
        else:
            glyph = glyphs.cake(colour) if kind == "cake" else glyphs.badge(colour)
        size = min(max(self._outline(detected.cell).boundingRect().width() * 0.17, 8), 18)
        x, y = self._in_picture(np.array(detected.foot))
        at = self.to_widget((x, y)) + QPointF(size * 0.6, size * 0.6)
        painter.save()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.current().card)
        painter.drawEllipse(at, size * 0.68, size * 0.68)
        glyphs.draw(painter, glyph, at, size)
        painter.restore()

    def _paint_caption(self, painter: QPainter) -> None:
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.setFont(theme.font(15 if self.width() > 300 else 12, bold=self._image is not None))
        box = painter.boundingRect(QRectF(self.rect()).adjusted(22, 0, -22, 0), flags, self.caption)
        if self._image is not None:
            box.moveBottom(self.height() - 10)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(BACKDROP, 0.8))
            painter.drawRoundedRect(box.adjusted(-10, -3, 10, 3), 8, 8)
        painter.setPen(QColor("#eef1f5"))
        painter.drawText(box, flags, self.caption)


def cover_corners(painter: QPainter, widget: QWidget, radius: float = 10) -> None:
    """It is far cheaper than clipping every frame to a rounded shape."""
    corners = QPainterPath()
    corners.addRect(QRectF(widget.rect()))
    corners.addRoundedRect(QRectF(widget.rect()), radius, radius)
    painter.fillPath(corners, theme.current().window)


def warped(image: Image, placing: np.ndarray, size: QSize) -> QImage:
    """`placing` is a homography from the picture's pixels to those of the result."""
    # Halving is the one averaging resize that is fast, and bilinear sampling alone would shimmer.
    small: np.ndarray = image
    while abs(np.linalg.det(placing[:2, :2] / placing[2, 2])) <= 0.25 and min(small.shape[:2]) >= 2:
        small, placing = cv2.resize(small, (small.shape[1] // 2, small.shape[0] // 2)), placing @ np.diag([2, 2, 1])
    width, height = max(1, size.width()), max(1, size.height())
    pixels = cv2.warpPerspective(
        small, placing, (width, height), borderValue=(BACKDROP.blue(), BACKDROP.green(), BACKDROP.red())
    )
    pixels = cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)
    return QImage(pixels.data, width, height, pixels.strides[0], QImage.Format.Format_RGB32).copy()
