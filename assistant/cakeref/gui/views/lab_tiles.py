"""Paints the map's tiles and what stands on them. On the camera's picture the real ones show instead."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QPainter

from cakeref.gui import glyphs, theme
from cakeref.gui.views.projection import Projection
from cakeref.presenters.lab_map import MapRoom
from cakeref.rules import Colour, Token


def paint_tile(painter: QPainter, projection: Projection, room: MapRoom) -> None:
    now, outline = theme.current(), projection.outline(room.cell, 0.96)
    painter.setPen(glyphs.pen(theme.blend(now.line, now.muted, 0.3), 1.5))
    painter.setBrush(theme.blend(now.tile, now.player(room.majority), 0.22) if room.majority else now.tile)
    painter.drawPolygon(outline)
    if room.covered:
        painter.setBrush(QBrush(theme.faded(now.muted, 0.35), Qt.BrushStyle.BDiagPattern))
        painter.drawPolygon(outline)


def paint_pieces(painter: QPainter, projection: Projection, room: MapRoom) -> None:
    centre, side = projection.point(room.cell), projection.side(room.cell)

    def paint_row(row: list[glyphs.Glyph], down: float, largest: float, width: float) -> None:
        """Side by side, shrunk to fit. Sizes are in tile sides."""
        size = min(largest, width / max(len(row), 1)) * side
        for index, glyph in enumerate(row):
            glyphs.draw(painter, glyph, centre + QPointF((index - (len(row) - 1) / 2) * size * 1.04, down * side), size)

    subjects = [glyphs.badge(colour, str(room.subjects[colour])) for colour in Colour if room.subjects.get(colour)]
    others = [glyphs.cake(colour, str(count) if count > 1 else "") for colour, count in room.cakes.items()]
    others += [glyphs.token(token) for token in Token if token in room.tokens]
    paint_row([glyphs.reward(name) for name, count in room.rewards for _ in range(count)], -0.61, 0.26, 0.9)
    if subjects and others:
        paint_row(subjects, -0.22, 0.46, 1.52)
        paint_row(others, 0.22, 0.42, 1.5)
    else:
        paint_row(subjects or others, -0.02, 0.62, 1.52)
