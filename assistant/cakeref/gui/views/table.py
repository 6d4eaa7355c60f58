"""The table view: the camera's picture, cropped to the lab and steadied, with the map's marks drawn on it."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPen

from cakeref.gui import glyphs, theme
from cakeref.gui.views.lab_map import MapView
from cakeref.gui.views.lab_marks import TEXT
from cakeref.gui.views.picture import BACKDROP, cover_corners, warped
from cakeref.reading import Piece
from cakeref.rules import Cell
from cakeref.sources import Image
from cakeref.vision import Observation, ObservedFrame
from cakeref.vision.tracking.steadying import Steadier
from cakeref_calibration.view import View

CAPTION_HEIGHT = 44


class TableView(MapView):
    """With no picture, or with `as_map`, it is the map. With no lab found, it shows the whole picture."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.frames_shown = 0
        self.caption, self.advice = "", ""
        self._as_map, self._overlay = False, True
        self._steadier = Steadier()
        self._observation: Observation | None = None
        self._image: Image | None = None
        self._shown_image: QImage | None = None
        self._counted = True

    @property
    def view(self) -> View | None:
        return self._steadier.reference if self._observation and self.showing_picture else None

    @property
    def showing_picture(self) -> bool:
        return self._image is not None and not self._as_map

    @property
    def space(self) -> QRectF:
        return QRectF(self.rect()).adjusted(8, CAPTION_HEIGHT / 2 * self.unit, -8, -16 * self.unit)

    @property
    def picture(self) -> ObservedFrame | None:
        """The one that is shown, unless that is the map or has no lab."""
        if self._observation and self._image is not None and self.showing_picture:
            return ObservedFrame(self._observation, self._image)
        return None

    def pieces(self) -> Iterator[tuple[QPointF, Cell, Piece]]:
        if not (self.view and self.projection and self._observation):
            yield from super().pieces()
            return
        pictured = self.rooms.keys() - self.shown.unlike_picture
        seen = [one for one in self._observation.detections if one.piece.colour and one.cell in pictured]
        for one in seen:
            yield QPointF(*self.projection.points(self._observation.view.to_plane(one.foot))), one.cell, one.piece
        yield from (found for found in super().pieces() if all(one.cell != found[1] for one in seen))

    def choose_look(self, as_map: bool, overlay: bool) -> None:
        if (as_map, overlay) != (self._as_map, self._overlay):
            self._as_map, self._overlay = as_map, overlay
            self.fit()

    def show_picture(self, image: Image | None) -> None:
        if image is not self._image:
            before, self._image, self._shown_image, self._counted = self.view, image, None, False
            if self.view != before:
                self.fit()
            elif not self._as_map:
                self.update()

    def show_observation(self, observation: Observation | None, seen_in: Image | None = None) -> None:
        """Where the lab lies in the picture. `seen_in` is the live frame in which it was found there."""
        observation = observation if observation and observation.reading.rooms else None
        if observation is not self._observation:
            before, self._observation, self._shown_image = self.view, observation, None
            if observation:
                self._steadier.take_view(observation.view, [room.cell for room in observation.reading.rooms], seen_in)
            if self.view != before:
                self.fit()

    def show_captions(self, caption: str, advice: str) -> None:
        """`caption` is for the players, and stands large at the top. `advice` is about the camera."""
        if (caption, advice) != (self.caption, self.advice):
            self.caption, self.advice = caption, advice
            self.setAccessibleDescription(f"{caption} {advice}".strip())
            self.update()

    def fit(self) -> None:
        self._shown_image = None
        super().fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._image is not None and self.showing_picture:
                self._paint_picture(painter, self._image)
            else:
                painter.fillRect(self.rect(), theme.current().card)
            if not self.showing_picture or (self.view and (self._overlay or self.shown.trial or self.shown.held)):
                self.paint_lab(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.shown.trial:
                self._paint_trial_frame(painter)
            if text := self.caption or self.advice:
                self._paint_caption(painter, text)
            cover_corners(painter, self)

    def _paint_picture(self, painter: QPainter, image: Image) -> None:
        sharp = min(self.devicePixelRatioF(), 2.0)
        if self._shown_image is None:
            placing = np.diag([sharp, sharp, 1]) @ self._placing(image)
            self._shown_image = warped(image, placing, self.size() * sharp)
        painter.drawImage(QRectF(self.rect()), self._shown_image)
        self.frames_shown += not self._counted
        self._counted = True

    def _placing(self, image: Image) -> np.ndarray:
        """From the picture's pixels to the widget's."""
        height, width = image.shape[:2]
        if self.view and self.projection and self._observation:
            # A record's pictures, and a camera that has just been changed, may differ in size from the frame read.
            resizing = np.diag([*np.divide(self._observation.view.size, (width, height)), 1])
            return np.asarray(self.projection.matrix @ self._steadier.to_reference(image) @ resizing)
        scale = min(self.width() / width, self.height() / height)
        left, top = (self.width() - scale * width) / 2, (self.height() - scale * height) / 2
        return np.array([[scale, 0, left], [0, scale, top], [0, 0, 1]])

    def _paint_trial_frame(self, painter: QPainter) -> None:
        width = 9 * self.unit
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for ink, style in ((theme.TRIAL, Qt.PenStyle.SolidLine), (theme.ON_PICTURE.text, Qt.PenStyle.DashLine)):
            painter.setPen(QPen(ink, width, style, Qt.PenCapStyle.FlatCap))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2), 6, 6)

    def _paint_caption(self, painter: QPainter, text: str) -> None:
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        space = QRectF(self.rect()).adjusted(20, 8 * self.unit, -20, 0)
        for size in (TEXT, 0.86 * TEXT):  # The smaller size may save a second line, which would hide rooms.
            painter.setFont(theme.font(size * self.unit))
            if (box := painter.boundingRect(space, flags, text)).height() < CAPTION_HEIGHT * self.unit:
                break
        painter.setPen(glyphs.pen(theme.ON_PICTURE.line, 1))
        painter.setBrush(theme.faded(BACKDROP, 0.88))
        painter.drawRoundedRect(box.adjusted(-14, -3, 14, 3), 9, 9)
        painter.setPen(theme.ON_PICTURE.text if self.caption else theme.ON_PICTURE.warning)
        painter.drawText(box, flags, text)
