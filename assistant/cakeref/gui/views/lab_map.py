"""The lab as a map, turned as the camera sees it. Its rooms can be chosen by mouse, keyboard or screen reader."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from cakeref.gui import theme
from cakeref.gui.views.lab_marks import MarkPainter
from cakeref.gui.views.lab_tiles import paint_pieces, paint_tile
from cakeref.gui.views.projection import Projection
from cakeref.gui.widgets import set_tip
from cakeref.presenters.lab_map import LabMap
from cakeref.rules.parts import Cell
from cakeref_calibration.view import View

_ARROW_KEYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_CHOOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class MapView(QWidget):
    """Reports a click on a room, or on a free place that the map offers."""

    clicked = Signal(object)  # a Cell, or None for the background

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(300, 170)
        self.setMouseTracking(True)
        self.shown, self.unit = LabMap(), 1.0
        self.projection: Projection | None = None
        self.rooms: dict[Cell, QWidget] = {}  # unpainted; they hold each room's accessible name and the focus
        self._hovered: Cell | None = None
        self._layer: tuple[object, QPixmap] | None = None
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._focus_moved)

    def sizeHint(self) -> QSize:
        return QSize(720, 300)

    def show_map(self, lab: LabMap) -> None:
        if lab != self.shown:
            self.shown = lab
            self._name_rooms()
            self.fit()

    def centre(self, cell: Cell) -> QPointF:
        assert self.projection
        return self.projection.point(cell)

    @property
    def focused(self) -> Cell | None:
        return next((cell for cell, room in self.rooms.items() if room.hasFocus()), None)

    def focus_on(self, cell: Cell | None = None) -> None:
        """With no cell given, the first that the map offers."""
        if self.rooms:
            self._enter_at(cell or self._first_choice()).setFocus()

    def fit(self) -> None:
        self.projection = Projection.fitted(self.shown, self.space, self.unit, self.view) if self.rooms else None
        for cell, room in self.rooms.items():
            assert self.projection
            room.setGeometry(self.projection.outline(cell).boundingRect().toRect())
        self.update()

    @property
    def space(self) -> QRectF:
        """The part of the widget that the lab may fill."""
        return QRectF(self.rect()).adjusted(8, 4, -8, -4)

    @property
    def view(self) -> View | None:
        """None for a map. With a view, the lab is drawn over the picture that has it."""
        return None

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.fit()
        elif event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._cell_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self._cell_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        start, way = self.focused, _ARROW_KEYS.get(Qt.Key(event.key()))
        if start and way:
            self.focus_on(self._next_room(start, complex(*way)))
        elif start and event.key() in _CHOOSING_KEYS:
            self.clicked.emit(start)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_lab(painter)

    def paint_lab(self, painter: QPainter) -> None:
        """Drawn once and kept, since it changes far less often than a camera's frames."""
        sharp, pointed = self.devicePixelRatioF(), (self._hovered, self.focused)
        looks = self.shown, self.projection, self.size(), sharp, pointed, self.view is None
        if self._layer is None or self._layer[0] != looks:
            layer = QPixmap(self.size() * sharp)
            layer.setDevicePixelRatio(sharp)
            layer.fill(Qt.GlobalColor.transparent)
            with QPainter(layer) as onto:
                onto.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_layer(onto)
            self._layer = looks, layer
        painter.drawPixmap(0, 0, self._layer[1])

    def _paint_layer(self, painter: QPainter) -> None:
        lab, projection, look = self.shown, self.projection, theme.ON_PICTURE if self.view else theme.current()
        if projection is None:
            painter.setPen(look.muted)
            painter.setFont(theme.font(24 * self.unit))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, lab.empty)
            return
        for paint in () if self.view else (paint_tile, paint_pieces):
            for room in lab.rooms:
                paint(painter, projection, room)
        marks = MarkPainter(painter, projection, QRectF(self.rect()).adjusted(3, 3, -3, -3), self.unit, look)
        if self._hovered in self.rooms and self._hovered:
            marks.outline(self._hovered, look.text, 1, fill=0.12)
        if focused := self.focused:
            marks.outline(focused, look.text, 5, Qt.PenStyle.DotLine, fill=0.15, size=0.8)
        marks.paint(lab)

    def _name_rooms(self) -> None:
        names = {room.cell: room.description for room in self.shown.rooms} | dict(self.shown.places)
        focused = self.focused
        for cell in names.keys() - self.rooms.keys():
            room = self.rooms[cell] = QWidget(self)
            room.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            room.show()
            self.setTabOrder(self, room)
        gone = [self.rooms.pop(cell) for cell in self.rooms.keys() - names.keys()]
        for cell, name in names.items():
            self.rooms[cell].setAccessibleName(name)
        if self.rooms:
            entry = self._enter_at(focused if focused in self.rooms and focused else self._first_choice())
            if focused:
                entry.setFocus()
        for room in gone:
            room.hide()
            room.deleteLater()

    def _next_room(self, start: Cell, way: complex) -> Cell:
        """The nearest in that direction on the screen. Of two alike, down takes the right one and up the left."""
        offsets = {cell: self.centre(cell) - self.centre(start) for cell in self.rooms}
        turned = {cell: complex(offset.x(), offset.y()) / way for cell, offset in offsets.items()}
        ahead = {
            cell: abs(to) + abs(to.imag) / 2 + to.imag / 100 for cell, to in turned.items() if to.real > 0.4 * abs(to)
        }
        return min(ahead, key=ahead.__getitem__, default=start)

    def _first_choice(self) -> Cell:
        lab = self.shown
        return next(iter((*sorted(lab.targets), *dict(lab.places), *filter(None, [lab.selected]), *sorted(self.rooms))))

    def _enter_at(self, cell: Cell) -> QWidget:
        """The whole map is one stop of the Tab key. The arrow keys move within it."""
        for other, room in self.rooms.items():
            room.setFocusPolicy(Qt.FocusPolicy.TabFocus if other == cell else Qt.FocusPolicy.ClickFocus)
        return self.rooms[cell]

    def _focus_moved(self, *widgets: QWidget | None) -> None:
        if any(room in widgets for room in self.rooms.values()):
            self.update()

    def _cell_at(self, point: QPointF) -> Cell | None:
        if (projection := self.projection) is None:
            return None
        inside = (
            cell for cell in self.rooms if projection.outline(cell, 1).containsPoint(point, Qt.FillRule.OddEvenFill)
        )
        return next(inside, None)

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
            set_tip(self, next((room.description for room in self.shown.rooms if room.cell == cell), ""))
            self.update()
