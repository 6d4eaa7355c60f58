"""A number for each player, turn by turn: their cakes in the lab, or their chance of winning."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from cakeref.gui import glyphs, theme
from cakeref.i18n import Translator
from cakeref.presenters.result import Series
from cakeref.rules.parts import Colour

LINE_GAP = 4  # pixels between lines that would hide each other
LINES = dict(zip(Colour, map(Qt.PenStyle, range(1, 5)), strict=True))  # solid, dashed, dotted, and dashes with dots


class TurnChart(QWidget):
    def __init__(self, tr: Translator, title: str) -> None:
        super().__init__()
        self._tr = tr
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(320, 120)
        self.setAccessibleName(title)
        self.series = Series({}, {})

    def show_series(self, series: Series) -> None:
        self.series = series
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        now, series, levels = theme.current(), self.series.values, self.series.levels
        turns = max([1, *(len(counts) - 1 for counts in series.values())])
        if not levels:
            return
        most = max(levels)
        margin = 22 + 8 * len(levels[most])
        plot = QRectF(self.rect()).adjusted(margin, 16, -20 - 16 * len(series), -50)

        def point(turn: float, value: float) -> QPointF:
            return QPointF(plot.left() + plot.width() * turn / turns, plot.bottom() - plot.height() * value / most)

        with QPainter(self) as painter:

            def write(text: str, at: QPointF) -> None:
                painter.setPen(now.muted)
                painter.drawText(QRectF(at.x() - 60, at.y() - 10, 120, 20), Qt.AlignmentFlag.AlignCenter, text)

            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(13))
            for turn in self.series.marked:
                painter.fillRect(QRectF(point(turn - 1, most), point(turn, 0)), theme.faded(now.warning, 0.25))
            for level, text in levels.items():
                painter.setPen(glyphs.pen(now.raised, 1))
                painter.drawLine(point(0, level), point(turns, level))
                write(text, point(0, level) - QPointF(margin / 2 + 3, 0))
            for turn in range(0, turns + 1, 1 if turns <= 12 else 5 * math.ceil(turns / 60)):
                write(str(turn), point(turn, 0) + QPointF(0, 22))
            write(self._tr("Turn"), point(turns / 2, 0) + QPointF(0, 40))
            finals: list[float] = []
            for index, (colour, counts) in enumerate(series.items()):
                apart = QPointF(0, (index - (len(series) - 1) / 2) * LINE_GAP)
                points = [point(turn, value) + apart for turn, value in enumerate(counts)]
                painter.setPen(glyphs.pen(now.player(colour), 3, LINES[colour]))
                painter.drawPolyline(QPolygonF(points))
                for turn in range(1, len(counts) - 1):
                    if abs(counts[turn] - counts[turn - 1]) >= most / 10:
                        glyphs.draw(painter, glyphs.badge(colour), points[turn], 15)
                beside = QPointF(18 * finals.count(counts[-1]), 0)
                glyphs.draw(painter, glyphs.badge(colour), point(len(counts) - 1, counts[-1]) + beside, 20)
                finals.append(counts[-1])
