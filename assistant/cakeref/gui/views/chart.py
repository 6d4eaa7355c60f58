"""Each player's cakes in the lab, turn by turn."""

import math
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from cakeref.gui import glyphs, theme
from cakeref.i18n import Translator
from cakeref.rules.parts import Colour

LINE_GAP = 4  # pixels between lines that would hide each other
LINES = dict(zip(Colour, map(Qt.PenStyle, range(1, 5)), strict=True))  # solid, dashed, dotted, and dashes with dots


class CakeChart(QWidget):
    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(320, 120)
        self.setAccessibleName(tr("Cakes in the lab, turn by turn"))
        self.series: Mapping[Colour, Sequence[int]] = {}

    def show_series(self, series: Mapping[Colour, Sequence[int]]) -> None:
        """Counts for each colour: at the start, then after each turn."""
        self.series = series
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        now = theme.current()
        turns = max([1, *(len(counts) - 1 for counts in self.series.values())])
        most = max([2, *(count for counts in self.series.values() for count in counts)])
        plot = QRectF(self.rect()).adjusted(30, 16, -20 - 16 * len(self.series), -50)

        def point(turn: float, cakes: float) -> QPointF:
            return QPointF(plot.left() + plot.width() * turn / turns, plot.bottom() - plot.height() * cakes / most)

        with QPainter(self) as painter:

            def write(text: str, at: QPointF) -> None:
                painter.setPen(now.muted)
                painter.drawText(QRectF(at.x() - 60, at.y() - 10, 120, 20), Qt.AlignmentFlag.AlignCenter, text)

            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(13))
            for cakes in range(most + 1):
                painter.setPen(glyphs.pen(now.raised, 1))
                painter.drawLine(point(0, cakes), point(turns, cakes))
                write(str(cakes), point(0, cakes) - QPointF(18, 0))
            for turn in range(0, turns + 1, 1 if turns <= 12 else 5 * math.ceil(turns / 60)):
                write(str(turn), point(turn, 0) + QPointF(0, 22))
            write(self._tr("Turn"), point(turns / 2, 0) + QPointF(0, 40))
            finals: list[int] = []
            for index, (colour, counts) in enumerate(self.series.items()):
                apart = QPointF(0, (index - (len(self.series) - 1) / 2) * LINE_GAP)
                points = [point(turn, cakes) + apart for turn, cakes in enumerate(counts)]
                painter.setPen(glyphs.pen(now.player(colour), 3, LINES[colour]))
                painter.drawPolyline(QPolygonF(points))
                for turn in range(1, len(counts) - 1):
                    if counts[turn] != counts[turn - 1]:
                        glyphs.draw(painter, glyphs.badge(colour), points[turn], 15)
                beside = QPointF(18 * finals.count(counts[-1]), 0)
                glyphs.draw(painter, glyphs.badge(colour), point(len(counts) - 1, counts[-1]) + beside, 20)
                finals.append(counts[-1])
