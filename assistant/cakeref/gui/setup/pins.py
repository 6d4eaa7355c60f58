"""Fitting the grid by hand, where the automatic fit is off."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPolygonF
from PySide6.QtWidgets import QWidget

from cakeref.gui import glyphs, theme
from cakeref.gui.setup.dialog import SetupDialog
from cakeref.gui.setup.grid import Grid, Point
from cakeref.gui.views.picture import BACKDROP, UNSURE, PictureView
from cakeref.gui.widgets import button, label, row
from cakeref.i18n import Translator
from cakeref.rules.parts import Cell
from cakeref.sources import Image
from cakeref.vision.observation import Observation
from cakeref_calibration.view import Points, plane_point

GRID = QColor("#46ebdc")
REACH = 20  # how near a click must be, in pixels of the screen
_ARROW = ((-0.16, -0.55), (0, -0.75), (0.16, -0.55))
_NUDGES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class GridView(PictureView):
    changed = Signal()

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid = grid
        self.chosen: Cell | None = None
        self._grip: QPointF | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen = cell = self._cell_at(event.position())
        if cell is not None and (cell not in self.grid.cells or event.button() == Qt.MouseButton.RightButton):
            self.grid.toggle(cell)
        elif cell is not None:
            self._grip = self._handle(cell) - event.position()
        self.changed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and self.chosen is not None:
            self.grid.drag(self.chosen, self.to_picture(event.position() + self._grip))
            self.changed.emit()
        else:
            near = self._cell_at(event.position()) is not None
            self.setCursor(Qt.CursorShape.PointingHandCursor if near else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cells = Qt.Key(event.key()), [*self.grid.pins, *sorted(self.grid.vacancies)]
        chosen = self.chosen if self.chosen in cells else None
        if key == Qt.Key.Key_Space and cells:
            self.chosen = cells[(cells.index(chosen) + 1) % len(cells) if chosen else 0]
        elif chosen and chosen not in self.grid.cells and key in (Qt.Key.Key_Plus, Qt.Key.Key_Insert):
            self.grid.toggle(chosen)
        elif chosen and chosen in self.grid.cells and key in _NUDGES:
            self.grid.drag(chosen, self.to_picture(self._handle(chosen) + QPointF(*_NUDGES[key]) * 2))
        elif chosen and chosen in self.grid.cells and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.grid.toggle(chosen)
        else:
            super().keyPressEvent(event)
        self.changed.emit()

    def paint_overlay(self, painter: QPainter) -> None:
        view = self.grid.view
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for pen in (glyphs.pen(theme.faded(BACKDROP, 0.5), 3.5), glyphs.pen(GRID, 1.6)):
            painter.setPen(pen)
            for cell in self.grid.cells:
                painter.drawPolygon(self._shape(view.outline(cell)))
                painter.drawPolyline(self._shape(view.to_pixels(plane_point(cell) + _ARROW)))
        for cell in self.grid.cells:
            painter.setPen(glyphs.pen(QColor("white") if cell == self.chosen else BACKDROP, 2))
            painter.setBrush(UNSURE if cell in self.grid.dragged else GRID)
            painter.drawEllipse(self._handle(cell), 7, 7)
        painter.setPen(glyphs.pen(QColor(255, 255, 255, 220), 1.6))
        painter.setBrush(theme.faded(BACKDROP, 0.5))
        for at in map(self._handle, self.grid.vacancies):
            painter.drawEllipse(at, 9, 9)
            for arm in (QPointF(4, 0), QPointF(0, 4)):
                painter.drawLine(at - arm, at + arm)
        if self.chosen is not None and self.hasFocus():
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(glyphs.pen(QColor("white"), 3))
            painter.drawEllipse(self._handle(self.chosen), 14, 14)

    def _handle(self, cell: Cell) -> QPointF:
        return self.to_widget(self.grid.centre(cell))

    def _shape(self, pixels: Points) -> QPolygonF:
        return QPolygonF([self.to_widget((x, y)) for x, y in pixels])

    def _cell_at(self, point: QPointF) -> Cell | None:
        away = {cell: QLineF(point, self._handle(cell)).length() for cell in self.grid.cells | self.grid.vacancies}
        nearest = min(away, key=away.__getitem__)
        return nearest if away[nearest] <= REACH else None


class PinsDialog(SetupDialog):
    """Starts from the rooms of `observation`, or from a lab as it is first laid where none was found."""

    def __init__(
        self, tr: Translator, image: Image, observation: Observation | None, parent: QWidget | None = None
    ) -> None:
        self._first = (image.shape[1], image.shape[0]), observation
        view = GridView(Grid(*self._first))
        super().__init__(tr, parent, tr("Fit the grid"), view, tr("Use this grid"))
        self.view = view
        view.show_picture(image)
        view.changed.connect(self._show)
        self.lay_out(
            label(tr("Drag the dots of four corner rooms to those rooms' centres. The rest follow."), "lead", True),
            label(tr("Click a plus to add a missed room. Right-click a dot to remove its room."), "muted", True),
            label(tr("The arrows must point to the top of the tiles' print."), "muted", True),
            row(
                button(tr("Quarter turn"), lambda: self._change(Grid.turn)),
                button(tr("Reverse arrows"), lambda: self._change(lambda grid: grid.flip(rows=True))),
            ),
            row(
                button(tr("Mirrored picture"), lambda: self._change(lambda grid: grid.flip(rows=False))),
                button(tr("Start again"), self.start_again),
            ),
            label(
                tr("Keys: Space chooses a room, the arrows move it, Delete removes it, and + adds it."), "muted", True
            ),
        )
        self._show()

    @property
    def pins(self) -> dict[Cell, Point]:
        return self.view.grid.pins

    def start_again(self) -> None:
        self.view.grid = Grid(*self._first)
        self._show()

    def _change(self, change: Callable[[Grid], None]) -> None:
        change(self.view.grid)
        self.view.chosen = None
        self._show()

    def _show(self) -> None:
        usable = bool(self.view.grid.usable)
        self.use.setEnabled(usable)
        if usable:
            self.tell(self._tr.plural("The grid has {n} room.", "The grid has {n} rooms.", len(self.view.grid.cells)))
        else:
            self.tell(self._tr("At least four rooms must be in the picture, and not all in one line."), "warning")
        self.view.update()
