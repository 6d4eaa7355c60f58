"""Our own drawings for the rules page. `forward` is the sign of `x` toward the old edge."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from cakeref.gui import glyphs, theme
from cakeref.gui.glyphs import Glyph
from cakeref.i18n import Translator
from cakeref.presenters.rules_text import Figure
from cakeref.rules import Card, Colour, Phase, Token
from cakeref.rules.layout import edge, start_shape
from cakeref.rules.parts import START_SUBJECTS

SMALL, WIDE = QSize(132, 76), QSize(560, 226)
_SIDE = 36  # of a room
_STEP = _SIDE * math.sqrt(3)  # from a room's centre to the next
_RED, _BLUE = glyphs.badge(Colour.RED), glyphs.badge(Colour.BLUE)
_TURRET, _CUBE = glyphs.token(Token.TURRET), glyphs.token(Token.CUBE)


def paint_figure(painter: QPainter, figure: Figure | Phase | Card, forward: int, tr: Translator) -> None:
    """About the origin, within `WIDE` for the lab and `SMALL` for the rest."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if figure is Figure.LAB:
        _lab(painter, forward, tr)
    else:
        _FIGURES[figure](painter, forward)


def _room(painter: QPainter, at: QPointF, outline: QColor | None = None, dashed: bool = False) -> None:
    now, side = theme.current(), _SIDE - 2
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setPen(glyphs.pen(outline or now.muted, 3 if outline else 1.2, style))
    painter.setBrush(now.tile)
    corners = ((side * math.sin(k * math.pi / 3), side * math.cos(k * math.pi / 3)) for k in range(6))
    painter.drawPolygon(glyphs.polygon(corners).translated(at))


def _pieces(painter: QPainter, at: QPointF, pieces: tuple[Glyph, ...], alone: int = 32) -> None:
    places = {0: (), 1: ((0, 0),), 2: ((-12, 0), (12, 0)), 3: ((-12, -9), (12, -9), (0, 13))}[len(pieces)]
    for piece, place in zip(pieces, places, strict=True):
        glyphs.draw(painter, piece, at + QPointF(*place), alone if len(pieces) == 1 else 22)


def _arrow(painter: QPainter, at: QPointF, forward: int) -> None:
    for pen in (glyphs.pen(theme.current().tile, 8), glyphs.pen(theme.current().accent, 3.5)):
        painter.setPen(pen)
        for x, y in ((-9, 0), (3, -6), (3, 6)):
            painter.drawLine(at + QPointF(x * forward, y), at + QPointF(9 * forward, 0))


def _one_room(*pieces: Glyph) -> Callable[[QPainter, int], None]:
    def paint(painter: QPainter, forward: int) -> None:
        _room(painter, QPointF())
        _pieces(painter, QPointF(), pieces)

    return paint


def _two_rooms(source: tuple[Glyph, ...], target: tuple[Glyph, ...] = ()) -> Callable[[QPainter, int], None]:
    def paint(painter: QPainter, forward: int) -> None:
        for side, pieces in ((-forward, source), (forward, target)):
            _room(painter, QPointF(side * _STEP / 2, 0))
            _pieces(painter, QPointF(side * _STEP / 2, 0), pieces, alone=26)
        _arrow(painter, QPointF(0 if target else 8 * forward, 0), forward)

    return paint


def _plain(*pieces: Glyph) -> Callable[[QPainter, int], None]:
    def paint(painter: QPainter, forward: int) -> None:
        for at, piece in enumerate(pieces):
            glyphs.draw(painter, piece, QPointF((at - (len(pieces) - 1) / 2) * 42, 0), 38 if len(pieces) > 1 else 54)

    return paint


def _crossed_out(piece: Glyph) -> Glyph:
    def paint(painter: QPainter) -> None:
        glyphs.draw(painter, piece, QPointF(), 1.8)
        for ink, width in ((theme.current().card, 0.34), (theme.current().danger, 0.16)):
            painter.setPen(glyphs.pen(ink, width))
            painter.drawLine(QPointF(-0.9, 0.9), QPointF(0.9, -0.9))

    return paint


def _funnel(painter: QPainter, forward: int) -> None:
    painter.scale(0.68, 0.68)
    for place in (-1, 0, 1):
        _room(painter, QPointF(place * _STEP, 0))
    for place in (-forward, 0):
        _pieces(painter, QPointF(place * _STEP, 0), (_RED,), alone=26)
        _arrow(painter, QPointF((place + forward / 2) * _STEP, 0), forward)


def _lab(painter: QPainter, forward: int, tr: Translator) -> None:
    now, shape = theme.current(), start_shape(forward)
    new, old = edge(shape, -forward), edge(shape, forward)
    portals = {old[0]: Token.ORANGE_PORTAL, old[-1]: Token.BLUE_PORTAL}
    for cell in shape:
        at = QPointF((cell.x - 4.5) * _STEP / 2, (cell.row - 1) * _SIDE * 1.5 - 16)
        _room(painter, at, now.accent if cell in new else now.warning if cell in old else None, dashed=cell in old)
        if cell in new:
            count = str(START_SUBJECTS[cell.row])
            _pieces(painter, at, (glyphs.badge(Colour.RED, count), glyphs.badge(Colour.BLUE, count)))
        elif cell in portals:
            _pieces(painter, at, (glyphs.token(portals[cell]),))
    painter.setFont(theme.font(18, bold=True))
    for side, ink, name in ((-forward, now.accent, tr("New edge")), (forward, now.warning, tr("Old edge"))):
        painter.setPen(ink)
        painter.drawText(QRectF(side * 2.1 * _STEP - 100, 80, 200, 28), Qt.AlignmentFlag.AlignCenter, name)
    _arrow(painter, QPointF(0, 94), forward)


_FIGURES: dict[Figure | Phase | Card, Callable[[QPainter, int], None]] = {
    Figure.SUBJECT: _plain(glyphs.subject),
    Figure.SCORE: _plain(glyphs.crown, glyphs.cake(Colour.RED)),
    Figure.ENDING: _plain(_crossed_out(glyphs.subject)),
    Figure.CHARACTER: _plain(glyphs.card),
    Phase.CARDS: _plain(glyphs.card, glyphs.card),
    Phase.MOVE: _two_rooms((_RED, glyphs.cake(Colour.BLUE))),
    Phase.ACTIVATE: _one_room(_RED, _RED, glyphs.token(Token.GLADOS)),
    Phase.RECYCLE: _one_room(glyphs.symbol("undo")),
    Card.TURRET: _one_room(_TURRET),
    Card.CAKE: _one_room(glyphs.cake(Colour.RED)),
    Card.FUNNEL: _funnel,
    Card.GEL: _two_rooms((_RED, _BLUE, glyphs.badge(Colour.YELLOW))),
    Card.CUBE: _one_room(_CUBE),
    Card.INCINERATOR: _plain(glyphs.cake(Colour.BLUE), glyphs.flame),
    Card.PLATE: _two_rooms((_BLUE,)),
    Card.REDIRECTION: _one_room(_crossed_out(_BLUE)),
    Card.PORTALS: _plain(glyphs.token(Token.ORANGE_PORTAL), glyphs.token(Token.BLUE_PORTAL)),
}
