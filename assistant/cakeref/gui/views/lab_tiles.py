"""Paints the map's tiles and what stands on them. On the camera's picture the real ones show instead."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QPainter

from cakeref.gui import glyphs, theme
from cakeref.gui.views.projection import Projection
from cakeref.presenters.lab_map import MapRoom
from cakeref.presenters.map_layout import Item, room_items
from cakeref.presenters.selection import Held
from cakeref.rules import Cell, Colour, Prize, Token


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
    for item, x, y, size in room_items(room):
        glyphs.draw(painter, _glyph(item), centre + QPointF(x, y) * side, size * side)


def paint_gone(painter: QPainter, projection: Projection, cell: Cell) -> None:
    """Hides a tile in the picture that a trial has recycled."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.faded(theme.ON_PICTURE.card, 0.85))
    painter.drawPolygon(projection.outline(cell, 1))


def paint_held(painter: QPainter, held: Held, at: QPointF, side: float) -> None:
    carried = [glyphs.badge(held.colour, str(held.subjects))] * bool(held.subjects) + [*map(glyphs.cake, held.cakes)]
    for number, glyph in enumerate(carried or [glyphs.symbol("plus", theme.current().accent)]):
        glyphs.draw(painter, glyph, at + QPointF(0.5 * number, -0.2 * number) * side, 0.62 * side)


def _glyph(item: Item) -> glyphs.Glyph:
    match item.kind:
        case "subject":
            return glyphs.badge(Colour(item.name), str(item.number))
        case "cake":
            return glyphs.cake(Colour(item.name), str(item.number) if item.number > 1 else "")
        case "token":
            return glyphs.token(Token(item.name))
    return glyphs.reward(Prize(item.name))
