"""Our own drawings of the pieces, the controls and the app's icon.

A glyph paints itself in the square from -1 to 1. Each colour has a shape too, for colour-blind players.
"""

import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from cakeref.gui import theme
from cakeref.rules.parts import Colour, Token

Glyph = Callable[[QPainter], None]
Corners = Iterable[tuple[float, float]]
PORTAL_COLOURS = {Token.ORANGE_PORTAL: "#f5820d", Token.BLUE_PORTAL: "#18a4f0"}

# Controls and plain symbols, as lines through points. A line that ends where it began is filled.
_STROKES: dict[str, list[list[tuple[float, float]]]] = {
    "play": [[(-0.4, -0.6), (0.6, 0), (-0.4, 0.6), (-0.4, -0.6)]],
    "pause": [[(x, -0.6), (x + 0.2, -0.6), (x + 0.2, 0.6), (x, 0.6), (x, -0.6)] for x in (-0.45, 0.25)],
    "back": [[(0.3, -0.6), (-0.3, 0), (0.3, 0.6)]],
    "forward": [[(-0.3, -0.6), (0.3, 0), (-0.3, 0.6)]],
    "close": [[(-0.5, -0.5), (0.5, 0.5)], [(0.5, -0.5), (-0.5, 0.5)]],
    "plus": [[(-0.6, 0), (0.6, 0)], [(0, -0.6), (0, 0.6)]],
    "minus": [[(-0.6, 0), (0.6, 0)]],
    "compare": [[(x, -0.5), (x + 0.65, -0.5), (x + 0.65, 0.5), (x, 0.5), (x, -0.49)] for x in (-0.85, 0.2)],
    "share": [
        [(0, 0.3), (0, -0.75)],
        [(-0.35, -0.4), (0, -0.75), (0.35, -0.4)],
        [(-0.65, 0), (-0.65, 0.7), (0.65, 0.7), (0.65, 0)],
    ],
    "bulb": [
        [(-0.25, 0.4), *((0.55 * math.sin(k / 3), -0.25 - 0.55 * math.cos(k / 3)) for k in range(-7, 8)), (0.25, 0.4)],
        [(-0.22, 0.75), (0.22, 0.75)],
    ],
    "flag": [[(-0.5, 0.75), (-0.5, -0.7)], [(-0.5, -0.7), (0.65, -0.3), (-0.5, 0.1), (-0.5, -0.7)]],
    "undo": [
        [(-0.3, -0.7), (-0.7, -0.3), (-0.3, 0.1)],
        [
            (-0.7, -0.3),
            *((0.2 + 0.48 * math.sin(k / 3), 0.18 - 0.48 * math.cos(k / 3)) for k in range(10)),
            (-0.2, 0.66),
        ],
    ],
    "home": [[(-0.8, 0), (0, -0.72), (0.8, 0)], [(-0.55, -0.15), (-0.55, 0.7), (0.55, 0.7), (0.55, -0.15)]],
    "phone": [
        [(0, -0.8), (0.5, -0.8), (0.5, 0.8), (-0.5, 0.8), (-0.5, -0.8), (0.1, -0.8)],
        [(-0.1, 0.45), (0.1, 0.45)],
    ],
    "down": [[(-0.6, -0.3), (0, 0.3), (0.6, -0.3)]],
    "tick": [[(-0.55, 0.05), (-0.15, 0.45), (0.55, -0.4)]],
    "up": [[(-0.6, 0.3), (0, -0.3), (0.6, 0.3)]],
    "crown": [[(-0.7, 0.5), (-0.8, -0.4), (-0.35, 0), (0, -0.6), (0.35, 0), (0.8, -0.4), (0.7, 0.5), (-0.7, 0.5)]],
}
_STROKES["redo"] = [[(-x, y) for x, y in line] for line in _STROKES["undo"]]


def polygon(corners: Corners) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in corners])


def pen(colour: QColor, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(colour, width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def draw(painter: QPainter, glyph: Glyph, centre: QPointF, size: float) -> None:
    """Paint `glyph` in a square of side `size`."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.scale(size / 2, size / 2)
    painter.setPen(Qt.PenStyle.NoPen)
    glyph(painter)
    painter.restore()


def _solid(painter: QPainter, corners: Corners, colour: QColor, rounding: float = 0.2) -> None:
    painter.setPen(pen(colour, rounding))
    painter.setBrush(colour)
    painter.drawPolygon(polygon(corners))


def _write(painter: QPainter, text: str, colour: QColor, height: float, x: float = 0, y: float = 0) -> None:
    path = QPainterPath()
    path.addText(0, 0, theme.font(40, bold=True), text)
    painter.save()
    painter.translate(x, y)
    painter.scale(height / 40, height / 40)
    painter.fillPath(path.translated(-path.boundingRect().center().x(), 14.3), colour)
    painter.restore()


def badge(colour: Colour, text: str = "") -> Glyph:
    """A colour's shape, with a letter or a count in it."""

    def paint(painter: QPainter) -> None:
        fill = theme.current().player(colour)
        painter.setBrush(fill)
        painter.setPen(Qt.PenStyle.NoPen)
        if colour is Colour.RED:
            painter.drawEllipse(QPointF(), 0.92, 0.92)
        elif colour is Colour.BLUE:
            painter.drawRoundedRect(QRectF(-0.83, -0.83, 1.66, 1.66), 0.2, 0.2)
        elif colour is Colour.YELLOW:
            _solid(painter, [(0, -0.82), (0.86, 0.74), (-0.86, 0.74)], fill, 0.28)
        else:
            _solid(painter, [(0, -0.88), (0.88, 0), (0, 0.88), (-0.88, 0)], fill, 0.24)
        low = colour is Colour.YELLOW
        _write(painter, text, theme.current().on_player(colour), 1.1 if low else 1.2, y=0.22 if low else 0)

    return paint


def cake(colour: Colour | None = None, text: str = "") -> Glyph:
    """A slice of cake, iced in its owner's colour and with their shape on it."""

    def paint(painter: QPainter) -> None:
        now = theme.current()
        sponge, icing = (QColor("#7a4a2e"), now.player(colour)) if colour else (now.muted, now.muted)
        _solid(painter, [(-0.92, 0.1), (0.92, 0.1), (0.92, 0.86), (-0.92, 0.86)], sponge, 0.14)
        _solid(painter, [(-0.92, -0.02), (0.5, -0.62), (0.82, -0.42), (0.92, -0.02)], icing, 0.14)
        painter.setPen(pen(QColor("#ffeccf") if colour else now.card, 0.13))
        if not colour:
            painter.drawLine(QPointF(-1, 0.1), QPointF(1, 0.1))
        if text:
            _write(painter, text, QColor("white"), 1.0, 0, 0.5)
        else:
            painter.drawLine(QPointF(-0.9, 0.52), QPointF(0.9, 0.52))
        if colour:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(now.card)
            painter.drawEllipse(QPointF(-0.42, -0.44), 0.62, 0.62)
            draw(painter, badge(colour), QPointF(-0.42, -0.47 if colour is Colour.YELLOW else -0.44), 1.06)

    return paint


def subject(painter: QPainter) -> None:
    ink = theme.current().muted
    _solid(painter, [(-0.5, 0.8), (-0.22, 0), (0.22, 0), (0.5, 0.8)], ink)
    painter.drawEllipse(QPointF(0, -0.55), 0.27, 0.27)


def card(painter: QPainter) -> None:
    painter.setPen(pen(theme.current().muted, 0.2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(-0.58, -0.82, 1.16, 1.64), 0.2, 0.2)
    _solid(painter, [(0, -0.28), (0.2, 0), (0, 0.28), (-0.2, 0)], theme.current().muted, 0.1)


def flame(painter: QPainter) -> None:
    path = QPainterPath(QPointF(0.05, -0.95))
    path.cubicTo(0.2, -0.3, 0.72, -0.15, 0.68, 0.35)
    path.cubicTo(0.6, 1.1, -0.6, 1.1, -0.68, 0.35)
    path.quadTo(-0.7, 0, -0.42, -0.32)
    path.lineTo(-0.25, 0)
    path.quadTo(-0.35, -0.6, 0.05, -0.95)
    painter.fillPath(path, theme.current().muted)


def token(which: Token, faint: bool = False) -> Glyph:
    def paint(painter: QPainter) -> None:
        now = theme.current()
        ink = now.muted if faint else now.text
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if which in PORTAL_COLOURS:
            painter.setPen(pen(QColor(PORTAL_COLOURS[which]), 0.3))
            painter.drawEllipse(QPointF(), *((0.52, 0.82) if which is Token.ORANGE_PORTAL else (0.82, 0.52)))
        elif which is Token.CUBE:
            painter.setPen(pen(ink, 0.2))
            painter.drawPolygon(
                polygon((0.88 * math.sin(k * math.pi / 3), 0.88 * math.cos(k * math.pi / 3)) for k in range(6))
            )
            for corner in ((0, 0.88), (0.76, -0.44), (-0.76, -0.44)):
                painter.drawLine(QPointF(), QPointF(*corner))
        elif which is Token.TURRET:
            painter.setPen(pen(ink, 0.17))
            for foot in (-0.65, 0, 0.65):
                painter.drawLine(QPointF(0, 0.1), QPointF(foot, 0.88))
            painter.drawLine(QPointF(0, -0.4), QPointF(0.88, -0.4))
            _solid(painter, [(-0.45, -0.75), (0.3, -0.75), (0.3, 0), (-0.45, 0)], ink)
        else:
            painter.setBrush(ink)
            painter.drawEllipse(QPointF(), 0.85, 0.85)
            _write(painter, "G", now.card, 1.25)

    return paint


def reward(name: str) -> Glyph:
    """The symbol for one field of `Rewards`."""
    plain: dict[str, Glyph] = {"subject": subject, "card": card, "cake": cake()}
    return plain.get(name) or token(Token(name), faint=True)


def piece(kind: str, colour: Colour | None) -> Glyph:
    """A subject, a cake, a card or a token."""
    if colour and kind in ("subject", "cake"):
        return cake(colour) if kind == "cake" else badge(colour)
    return token(Token(kind)) if kind in tuple(Token) else reward(kind)


def majority(colour: Colour) -> Glyph:
    def paint(painter: QPainter) -> None:
        badge(colour)(painter)
        low = colour is Colour.YELLOW
        draw(painter, symbol("crown", theme.current().on_player(colour)), QPointF(0, 0.28 * low), 0.85 if low else 1.05)

    return paint


def step_number(number: int) -> Glyph:
    def paint(painter: QPainter) -> None:
        painter.setBrush(theme.current().accent)
        painter.drawEllipse(QPointF(), 1, 1)
        _write(painter, str(number), theme.current().on_accent, 1.7 if number < 10 else 1.2)

    return paint


def tie(painter: QPainter) -> None:
    _write(painter, "=", theme.current().text, 2.2, y=-0.15)


def symbol(name: str, ink: QColor | None = None) -> Glyph:
    def paint(painter: QPainter) -> None:
        colour = ink or theme.current().text
        for line in _STROKES[name]:
            if line[0] == line[-1]:
                _solid(painter, line, colour)
            else:
                painter.setPen(pen(colour, 0.22))
                painter.drawPolyline(polygon(line))

    return paint


def crown(painter: QPainter) -> None:
    symbol("crown", QColor("#e3a008"))(painter)


def question_mark(painter: QPainter) -> None:
    """The mark of a room that a person should check."""
    painter.setPen(pen(QColor("#201a00"), 0.1))
    painter.setBrush(QColor("#ffb547"))
    painter.drawEllipse(QPointF(), 0.94, 0.94)
    _write(painter, "?", QColor("#201a00"), 1.6)


def foul(painter: QPainter) -> None:
    """It has eight sides, since a red circle is the red player's."""
    painter.setPen(pen(QColor("white"), 0.12))
    painter.setBrush(QColor("#c4262e"))
    painter.drawPolygon(polygon((math.sin(k * math.pi / 8), math.cos(k * math.pi / 8)) for k in range(1, 16, 2)))
    _write(painter, "!", QColor("white"), 1.5)


def unseen(painter: QPainter) -> None:
    """A crossed-out eye."""
    eye = QPainterPath(QPointF(-0.92, 0))
    eye.quadTo(0, -1.05, 0.92, 0)
    eye.quadTo(0, 1.05, -0.92, 0)
    painter.setPen(pen(QColor("#201a00"), 0.14))
    painter.setBrush(QColor("white"))
    painter.drawPath(eye)
    painter.drawLine(QPointF(-0.75, 0.75), QPointF(0.75, -0.75))
    painter.setBrush(QColor("#201a00"))
    painter.drawEllipse(QPointF(), 0.22, 0.22)


def logo(painter: QPainter) -> None:
    """A slice of cake in a room."""
    corners = [(0.86 * math.sin(k * math.pi / 3), 0.86 * math.cos(k * math.pi / 3)) for k in range(6)]
    _solid(painter, corners, QColor("#0b7a75"), 0.26)
    _solid(painter, [(-0.46, 0.4), (-0.46, 0.02), (0.46, -0.2), (0.46, 0.4)], QColor("#fff6e5"), 0.1)
    painter.setPen(pen(QColor("#0b7a75"), 0.07))
    painter.drawLine(QPointF(-0.52, 0.22), QPointF(0.52, 0.12))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor("#ff6b6b"))
    painter.drawEllipse(QPointF(0, -0.35), 0.16, 0.16)


def pixmap(glyph: Glyph, side: int, opacity: float = 1.0) -> QPixmap:
    made = QPixmap(side, side)
    made.fill(Qt.GlobalColor.transparent)
    with QPainter(made) as painter:
        painter.setOpacity(opacity)
        draw(painter, glyph, QPointF(side / 2, side / 2), side)
    return made


def icon(glyph: Glyph) -> QIcon:
    """An icon in the present theme's colours, sharp on any screen."""
    made = QIcon()
    for side in (32, 96):
        made.addPixmap(pixmap(glyph, side))
        made.addPixmap(pixmap(glyph, side, 0.3), QIcon.Mode.Disabled)
    return made
