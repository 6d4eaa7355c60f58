"""Paints a label of words and glyphs on a plate, so that it can be read on any table."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from cakeref.gui import glyphs, theme

Part = str | glyphs.Glyph


def paint_label(
    painter: QPainter,
    lines: Sequence[Sequence[Part]],
    at: QPointF,
    size: float,
    look: theme.Theme,
    within: QRectF,
    *,
    ink: QColor | None = None,
    quiet: bool = False,
    beside: QPointF | None = None,
) -> None:
    """It is centred on `at`, or lies next to it in the direction `beside`. It is moved to stay `within`."""
    painter.setFont(theme.font(size, bold=not quiet))
    gap, height = 0.08 * size, 1.17 * size
    widths = [
        [painter.fontMetrics().horizontalAdvance(part) if isinstance(part, str) else 1.05 * size for part in line]
        for line in lines
    ]
    pad = (0.15 if quiet else 0.28) * size
    box = QRectF(0, 0, max(sum(line) + gap * (len(line) - 1) for line in widths) + 2 * pad, height * len(lines))
    box.setHeight(box.height() + (0 if quiet else pad))
    box.moveCenter(at + (QPointF(beside.x() * box.width(), beside.y() * box.height()) / 2 if beside else QPointF()))
    box.moveLeft(max(within.left(), min(box.left(), within.right() - box.width())))
    box.moveTop(max(within.top(), min(box.top(), within.bottom() - box.height())))
    painter.setPen(Qt.PenStyle.NoPen if quiet else glyphs.pen(look.line, 1))
    painter.setBrush(theme.faded(look.card, 0.55 if quiet else 0.94))
    painter.drawRoundedRect(box, 0.28 * size, 0.28 * size)
    with theme.using(look):
        for number, (line, spans) in enumerate(zip(lines, widths, strict=True)):
            x, y = box.left() + pad, box.center().y() + (number - (len(lines) - 1) / 2) * height
            for part, width in zip(line, spans, strict=True):
                if isinstance(part, str):
                    painter.setPen(ink or look.text)
                    painter.drawText(QRectF(x, y - height, width + 2, 2 * height), Qt.AlignmentFlag.AlignVCenter, part)
                else:
                    glyphs.draw(painter, part, QPointF(x + width / 2, y), size)
                x += width + gap
