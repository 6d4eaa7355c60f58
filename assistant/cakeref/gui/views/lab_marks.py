"""Paints what the phase needs on the lab, in its perspective. No mark differs from another by colour alone."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from cakeref.gui import glyphs, theme
from cakeref.gui.views.labels import Part, paint_label
from cakeref.gui.views.projection import Projection
from cakeref.presenters.lab_map import Edge, LabMap, MapRoom
from cakeref.presenters.map_layout import NAME_BELOW, Arrow, arrows, edge_lines, edge_name_places
from cakeref.presenters.payouts import Payout
from cakeref.presenters.remedy import RoomSign, Sign
from cakeref.rules import Cell
from cakeref_calibration.view import HALF_WIDTH

TEXT = 28  # pixels, in a window of the usual size
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


class MarkPainter:
    def __init__(self, painter: QPainter, projection: Projection, box: QRectF, unit: float, look: theme.Theme) -> None:
        self._painter, self._projection, self._box, self._unit, self._look = painter, projection, box, unit, look

    def paint(self, lab: LabMap) -> None:
        look = self._look

        def steps(cell: Cell) -> list[Part]:
            return [glyphs.step_number(number) for number in lab.step_numbers.get(cell, ())]

        for edge in lab.edges:
            self._edge_line(edge)
        for cell, name in lab.places:
            self.outline(cell, look.accent, 4, DASHED, fill=0.25, size=0.88)
            self._label([*steps(cell), name], self._projection.point(cell), self._text_size(cell), look.accent)
        for cell in lab.targets:
            self.outline(cell, look.accent, 4, fill=0.25 * bool(lab.held))
        for cell in lab.flagged:
            self.outline(cell, look.danger, 7)
        for cell in lab.differing:
            self.outline(cell, look.warning, 5)
            top = self._projection.outline(cell).boundingRect()
            self._label(["≠"], QPointF(top.center().x(), top.top()), self._text_size(cell), look.warning)
        for room in lab.rooms:
            if not room.sure:
                self.outline(room.cell, look.warning, 3, DASHED, size=0.84)
        if lab.selected is not None:
            self.outline(lab.selected, look.text, 6)
        for room in lab.rooms:
            self._name(room, steps(room.cell), [source for source, target in lab.step_arrows if target == room.cell])
        for arrow in arrows(lab):
            self._arrow(arrow)
        for sign in lab.signs:
            self._sign(sign)
        for edge in lab.edges:
            self._edge_name(edge, lab)
            for payout in lab.payouts if edge.old else ():
                self._payout(payout, edge.outward)

    def outline(
        self, cell: Cell, ink: QColor, width: float, style: Qt.PenStyle = SOLID, fill: float = 0, size: float = 0.94
    ) -> None:
        painter, shape = self._painter, self._projection.outline(cell, size)
        painter.setBrush(theme.faded(ink, fill))
        painter.setPen(glyphs.pen(theme.faded(self._look.card, 0.9), (width + 4.5) * self._unit))
        painter.drawPolygon(shape)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(glyphs.pen(ink, width * self._unit, style))
        painter.drawPolygon(shape)

    def _text_size(self, cell: Cell) -> float:
        """Small rooms get smaller text, or it would hide them."""
        return min(TEXT * self._unit, 0.48 * self._projection.side(cell))

    def _label(self, parts: Sequence[Part], at: QPointF, size: float, ink: QColor | None = None) -> None:
        paint_label(self._painter, [parts], at, size, self._look, self._box, ink=ink)

    def _name(self, room: MapRoom, steps: list[Part], arrows_from: list[Cell]) -> None:
        """The crown and its owner's shape show the majority, and an equals sign a tie."""
        box, size = self._projection.outline(room.cell, 1).boundingRect(), self._text_size(room.cell)
        size *= 1 if steps else 0.86
        mark: list[Part] = [glyphs.majority(room.majority)] if room.majority else [glyphs.tie] if room.tied else []
        below = NAME_BELOW * box.height() / 2
        if any(self._projection.point(cell).y() > box.center().y() + below for cell in arrows_from):
            below = -below  # The arrow's head would hide the numbers.
        at = box.center() + QPointF(0, below)
        paint_label(self._painter, [[*(steps or mark), room.name]], at, size, self._look, self._box, quiet=not steps)
        if not room.sure:
            corner = box.center() + QPointF(0.34 * box.width(), -0.25 * box.height())
            glyphs.draw(self._painter, glyphs.question_mark, corner, 1.2 * self._text_size(room.cell))

    def _arrow(self, arrow: Arrow) -> None:
        look = self._look
        ink = {"last-move": theme.faded(look.text, 0.9), "put-back": look.danger}.get(arrow.kind, look.accent)
        if arrow.shaft is not None:
            pixels, style = (
                arrow.width * self._projection.side(arrow.target),
                SOLID if arrow.kind in ("put-back", "step") else DOTTED,
            )
            for pen in (glyphs.pen(theme.faded(look.card, 0.7), pixels + 3), glyphs.pen(ink, pixels, style)):
                self._painter.setPen(pen)
                self._painter.drawPolyline(self._projection.shape(arrow.shaft))
        self._fill(self._projection.shape(arrow.head), ink)

    def _fill(self, shape: QPolygonF, ink: QColor) -> None:
        self._painter.setPen(glyphs.pen(self._look.card, 2.5 * self._unit))
        self._painter.setBrush(ink)
        self._painter.drawPolygon(shape)

    def _sign(self, sign: RoomSign) -> None:
        at, size, look = self._projection.point(sign.cell), 1.25 * self._text_size(sign.cell), self._look
        at -= QPointF(0, 0.55 * self._projection.outline(sign.cell, 0.5).boundingRect().height())
        if sign.sign is Sign.RIGHT:
            self._label([glyphs.symbol("tick", look.accent)], at, size)
            return
        pieces = [glyphs.piece(sign.piece, sign.colour)] * sign.count if sign.piece else []
        taking = sign.sign is Sign.TAKE_OUT
        self._label(
            [glyphs.symbol("close" if taking else "plus", look.danger if taking else look.accent), *pieces], at, size
        )

    def _edge_line(self, edge: Edge) -> None:
        self._painter.setPen(
            glyphs.pen(theme.faded(self._look.text, 0.75), 3 * self._unit, SOLID if edge.old else DOTTED)
        )
        for line in edge_lines(edge):
            self._painter.drawPolyline(self._projection.shape(line))

    def _edge_name(self, edge: Edge, lab: LabMap) -> None:
        if not (edge.rooms and edge.name):
            return
        at = QPointF(*max(self._projection.points(edge_name_places(edge)), key=lambda place: place[1]))
        parts: list[Part] = [glyphs.flame, edge.name] if edge.old else [edge.name]
        paint_label(
            self._painter, [parts], at, 0.86 * self._text_size(edge.rooms[0]), self._look, self._box, quiet=True
        )

    def _payout(self, payout: Payout, outward: int) -> None:
        lines: list[list[Part]] = []
        for colour, prizes in payout.gains:
            lines.append([glyphs.badge(colour)])
            for prize, count in prizes:
                lines[-1] += [glyphs.reward(prize), str(count)] if count > 1 else [glyphs.reward(prize)]
        lines = lines or [[]]
        lines[-1] += [payout.word] if payout.word else []
        lines[0] = lines[0] if payout.sure else [glyphs.question_mark, *lines[0]]
        if payout.burnt:
            lines.append([glyphs.flame, *(glyphs.cake(c, str(n) if n > 1 else "") for c, n in payout.burnt)])
        wall = self._projection.point(payout.cell, (outward * HALF_WIDTH, 0))
        away = QLineF(self._projection.point(payout.cell), wall).unitVector()
        size, beside = max(self._text_size(payout.cell), 0.8 * TEXT * self._unit), QPointF(away.dx(), away.dy())
        paint_label(self._painter, lines, wall + beside * 8, size, self._look, self._box, beside=beside)
