"""A clean drawing of the lab, turned as the camera sees it."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from cakeref.gui import glyphs, theme
from cakeref.gui.widgets import set_tip
from cakeref.presenters.lab_map import LabMap, MapRoom
from cakeref.rules.parts import Cell, Colour, Token
from cakeref_calibration.view import HEXAGON, plane_point

LARGEST_SIDE = 110
_ARROW_KEYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class MapView(QWidget):
    """Reports a click on a room, or on a free place that the map offers."""

    clicked = Signal(object)  # a Cell, or None for the background

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(300, 170)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.shown = LabMap()
        self._hovered: Cell | None = None
        self._transform = QTransform()
        self._side = 1.0

    def sizeHint(self) -> QSize:
        return QSize(720, 300)

    def show_map(self, lab: LabMap) -> None:
        if lab != self.shown:
            self.shown = lab
            self._fit()
            self.update()

    def centre(self, cell: Cell) -> QPointF:
        return self._transform.map(QPointF(*plane_point(cell)))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        elif event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._cell_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self._cell_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cells = self._cells()
        if cells and (way := _ARROW_KEYS.get(Qt.Key(event.key()))):
            start = self._hovered or self.shown.selected
            if start is None:
                self._hover(cells[0])
                return
            aim = self.centre(start) + QPointF(way[0] + way[1] * 0.01, way[1]) * self._side * 1.7
            self._hover(min(cells, key=lambda cell: (self.centre(cell) - aim).manhattanLength()))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._hovered:
            self.clicked.emit(self._hovered)
        else:
            super().keyPressEvent(event)

    def _cells(self) -> list[Cell]:
        return [*(room.cell for room in self.shown.rooms), *self.shown.places]

    def _cell_at(self, point: QPointF) -> Cell | None:
        inside = (
            cell for cell in self._cells() if self._outline(cell, 1).containsPoint(point, Qt.FillRule.OddEvenFill)
        )
        return next(inside, None)

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
            set_tip(self, next((room.description for room in self.shown.rooms if room.cell == cell), ""))
            self.update()

    def _fit(self) -> None:
        if not (cells := self._cells()):
            return
        turned = QTransform().rotate(self.shown.turned).scale(-1 if self.shown.mirrored else 1, 1)
        points = [plane_point(cell) + HEXAGON for cell in cells]
        points += [plane_point(room.cell) + [(1.35 * self.shown.old_side, 0)] for room in self.shown.rooms if room.old]
        box = turned.map(glyphs.polygon(np.concatenate(points))).boundingRect()
        side = self._side = min((self.width() - 16) / box.width(), (self.height() - 8) / box.height(), LARGEST_SIDE)
        shift = QRectF(self.rect()).center() - box.center() * side
        self._transform = turned * QTransform(side, 0, 0, side, shift.x(), shift.y())

    def _outline(self, cell: Cell, size: float = 0.94) -> QPolygonF:
        return self._transform.map(glyphs.polygon(plane_point(cell) + HEXAGON * size))

    def paintEvent(self, event: QPaintEvent) -> None:
        now, lab = theme.current(), self.shown
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not lab.rooms:
                painter.setPen(now.muted)
                painter.setFont(theme.font(16))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, lab.empty)
            for cell in lab.places:
                painter.setPen(glyphs.pen(now.accent, 2, Qt.PenStyle.DashLine))
                painter.setBrush(theme.faded(now.accent, 0.22 if cell == self._hovered else 0.08))
                painter.drawPolygon(self._outline(cell, 0.9))
                self._write(painter, "+", self.centre(cell), 0.5, now.accent)
            for room in lab.rooms:
                self._paint_tile(painter, room)
            for source, target in lab.arrows:
                self._paint_arrow(painter, source, target)
            for room in lab.rooms:
                self._paint_contents(painter, room)

    def _paint_tile(self, painter: QPainter, room: MapRoom) -> None:
        now, lab = theme.current(), self.shown
        fill = theme.blend(now.tile, now.player(room.majority), 0.26) if room.majority else now.tile
        edge = glyphs.pen(now.line, 1)
        if room.cell == lab.selected:
            edge = glyphs.pen(now.text, 3.5)
        elif room.cell in lab.targets:
            edge = glyphs.pen(now.accent, 3.5)
        elif room.cell in lab.flagged:
            edge = glyphs.pen(now.danger, 3.5)
        elif not room.sure:
            edge = glyphs.pen(now.warning, 2, Qt.PenStyle.DashLine)
        if room.cell == self._hovered:
            fill = theme.blend(fill, now.text, 0.09)
        painter.setPen(edge)
        painter.setBrush(fill)
        painter.drawPolygon(self._outline(room.cell))
        if room.covered:
            painter.setBrush(QBrush(theme.faded(now.muted, 0.35), Qt.BrushStyle.BDiagPattern))
            painter.drawPolygon(self._outline(room.cell))
        if room.old:
            beyond = self._transform.map(QPointF(*plane_point(room.cell) + (1.1 * lab.old_side, 0)))
            glyphs.draw(painter, glyphs.flame, beyond, self._side * 0.34)

    def _paint_contents(self, painter: QPainter, room: MapRoom) -> None:
        centre, side = self.centre(room.cell), self._side
        subjects = [colour for colour in Colour if room.subjects.get(colour)]
        others = [glyphs.cake(colour, str(count) if count > 1 else "") for colour, count in room.cakes.items()]
        others += [glyphs.token(token) for token in Token if token in room.tokens]
        both = bool(subjects and others)
        printed = [glyphs.reward(name) for name, count in room.rewards for _ in range(count)]
        self._paint_row(painter, printed, centre + QPointF(0, -0.56 * side), 0.23, 0.95)
        badges = [glyphs.badge(colour, str(room.subjects[colour])) for colour in subjects]
        middle = centre + QPointF(0, (-0.16 if both else 0.04) * side)
        spots = self._paint_row(painter, badges, middle, 0.46 if both else 0.6, 1.52)
        if room.majority in subjects and len(subjects) > 1:
            at, size = spots[subjects.index(room.majority)]
            glyphs.draw(painter, glyphs.symbol("crown"), at + QPointF(0.38, -0.44) * size, size * 0.46)
        self._paint_row(
            painter, others, centre + QPointF(0, (0.31 if both else 0.02) * side), 0.42 if both else 0.56, 1.4
        )
        self._write(painter, room.name, centre + QPointF(0, 0.68 * side), 0.2, theme.current().muted)
        if not room.sure:
            glyphs.draw(painter, glyphs.question_mark, centre + QPointF(0.62, -0.55) * side, side * 0.34)

    def _paint_row(
        self, painter: QPainter, row: list[glyphs.Glyph], centre: QPointF, largest: float, width: float
    ) -> list[tuple[QPointF, float]]:
        """Glyphs side by side, shrunk to fit. Sizes are in tile sides. Returns each one's place and size."""
        size = min(largest, width / max(len(row), 1)) * self._side
        spots = [(centre + QPointF((index - (len(row) - 1) / 2) * size * 1.04, 0), size) for index in range(len(row))]
        for glyph, (at, _) in zip(row, spots, strict=True):
            glyphs.draw(painter, glyph, at, size)
        return spots

    def _paint_arrow(self, painter: QPainter, source: Cell, target: Cell) -> None:
        start, way = self.centre(source), self.centre(target) - self.centre(source)
        length = math.hypot(way.x(), way.y())
        if not length:
            return
        along = way / length * self._side
        across = QPointF(-along.y(), along.x())
        tip, colour = start + way - along * 0.72, theme.current().accent
        far = length > 2 * self._side  # through the portals
        painter.setPen(glyphs.pen(colour, self._side * 0.06, Qt.PenStyle.DotLine if far else Qt.PenStyle.SolidLine))
        painter.drawLine(start + along * 0.76, tip - along * 0.15)
        painter.setPen(glyphs.pen(colour, 2))
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([tip, tip - along * 0.17 + across * 0.11, tip - along * 0.17 - across * 0.11]))

    def _write(self, painter: QPainter, text: str, at: QPointF, size: float, colour: QColor) -> None:
        painter.setFont(theme.font(max(9, size * self._side), bold=True))
        painter.setPen(colour)
        painter.drawText(QRectF(at.x() - 60, at.y() - 40, 120, 80), Qt.AlignmentFlag.AlignCenter, text)
