"""The lab as a map, turned as the camera sees it. Its rooms can be chosen by mouse, keyboard or screen reader."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from cakeref.gui import theme
from cakeref.gui.views.lab_marks import MarkPainter
from cakeref.gui.views.lab_tiles import paint_gone, paint_held, paint_pieces, paint_tile
from cakeref.gui.views.projection import Projection
from cakeref.gui.widgets import set_tip
from cakeref.presenters.lab_map import LabMap
from cakeref.presenters.map_layout import room_items
from cakeref.reading import Piece
from cakeref.rules.parts import Cell, Colour
from cakeref_calibration.view import View

LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP = 0.5, 4.0, 1.25
GRASP = 0.25  # tile sides from a piece
_ARROW_KEYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_CHOOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class MapView(QWidget):
    """Reports a click or a drag on a room, or on a free place that the map offers. Any other drag moves the view."""

    clicked = Signal(object)  # a Cell, or None for the background
    picked_up = Signal(object, object, bool)  # a Cell, the nearest Piece or None, and whether Shift is down
    dropped = Signal(object)  # as `clicked`

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(300, 170)
        self.setMouseTracking(True)
        self.shown, self.unit = LabMap(), 1.0
        self.projection: Projection | None = None
        self.rooms: dict[Cell, QWidget] = {}  # unpainted; they hold each room's accessible name and the focus
        self.zoom, self._pan = 1.0, QPointF()  # The pan is measured in the widget's size, so it survives a resize.
        self._hovered: Cell | None = None
        self._pressed_at: QPointF | None = None
        self._dragged_to: QPointF | None = None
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
        fitted = Projection.fitted(self.shown, self.space, self.unit, self.view) if self.rooms else None
        shift = QRectF(self.rect()).center() * (1 - self.zoom) + self._pan * self.width()
        self.projection = fitted and fitted.zoomed(self.zoom, shift)
        for cell, room in self.rooms.items():
            assert self.projection
            room.setGeometry(self.projection.outline(cell).boundingRect().toRect())
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        zoom = min(max(self.zoom * factor, LEAST_ZOOM), MOST_ZOOM)
        held = (about - QRectF(self.rect()).center()) / self.width() if about else QPointF()
        pan, self.zoom = held + (self._pan - held) * zoom / self.zoom, zoom
        self._pan_to(pan)

    def reset_zoom(self) -> None:
        self.zoom = 1.0
        self._pan_to(QPointF())

    def pieces(self) -> Iterator[tuple[QPointF, Cell, Piece]]:
        """Where each subject and cake is shown."""
        assert self.projection
        for room in self.shown.rooms:
            centre, side = self.projection.point(room.cell), self.projection.side(room.cell)
            for item, x, y, _ in room_items(room):
                if item.kind == "subject" or item.kind == "cake":
                    yield centre + QPointF(x, y) * side, room.cell, Piece(item.kind, Colour(item.name))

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
        at, start, last = event.position(), self._pressed_at, self._dragged_to
        self._hover(self._cell_at(at))
        if start is None or (last is None and (at - start).manhattanLength() < QApplication.startDragDistance()):
            return
        self._dragged_to = at
        if last is None:
            self._pick_up(start, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif not self.shown.held:
            self._pan_to(self._pan + (at - last) / self.width())
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, dragged, self._pressed_at, self._dragged_to = self._pressed_at, self._dragged_to, None, None
        if start is None:
            return
        # A shaky click is still a click.
        cell, held = self._cell_at(event.position()), self.shown.held
        if held:
            self.dropped.emit(cell)
        if dragged is None or (cell == self._cell_at(start) and cell and (held or self.zoom <= 1)):
            self.clicked.emit(cell)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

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
        if self.shown.held and self.projection and self._dragged_to:
            paint_held(painter, self.shown.held, self._dragged_to, self.projection.side(self.shown.held.source))

    def _paint_layer(self, painter: QPainter) -> None:
        lab, projection, look = self.shown, self.projection, theme.ON_PICTURE if self.view else theme.current()
        if projection is None:
            painter.setPen(look.muted)
            painter.setFont(theme.font(24 * self.unit))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, lab.empty)
            return
        for cell in lab.unlike_picture - {room.cell for room in lab.rooms} if self.view else ():
            paint_gone(painter, projection, cell)
        for paint in (paint_tile, paint_pieces):
            for room in lab.rooms:
                if not self.view or room.cell in lab.unlike_picture:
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

    def _pick_up(self, point: QPointF, whole_group: bool) -> None:
        """On a picture, a figure at the back of its room stands in front of the next one."""
        if (projection := self.projection) is None:
            return
        room, piece = self._cell_at(point), None
        for at, cell, one in sorted(self.pieces(), key=lambda found: QLineF(found[0], point).length()):
            if cell == room or QLineF(at, point).length() < GRASP * projection.side(cell):
                room, piece = cell, one
                break
        if room:
            self.picked_up.emit(room, piece, whole_group)

    def _pan_to(self, pan: QPointF) -> None:
        most = max(0, self.zoom - 1) / 2
        upright = most * self.height() / self.width()
        self._pan = QPointF(min(max(pan.x(), -most), most), min(max(pan.y(), -upright), upright))
        self.fit()

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
            set_tip(self, next((room.description for room in self.shown.rooms if room.cell == cell), ""))
            self.update()
