"""Small builders for views. Whatever text they are given is shown as plain text."""

import html
from collections.abc import Callable, Mapping

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from cakeref.gui import glyphs, theme
from cakeref.gui.glyphs import Glyph
from cakeref.i18n import Translator

Item = QWidget | QLayout | None  # None is a stretch


def literal(text: str) -> str:
    """`text` for a button or a menu, where a lone ampersand would become a shortcut."""
    return text.replace("&", "&&")


def set_tip(widget: QWidget, text: str) -> None:
    """Qt guesses whether a tool tip is HTML, so always give it HTML, escaped."""
    widget.setToolTip(f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else "")


def set_role(widget: QWidget, role: str | None) -> None:
    """Choose the widget's look in the theme's style sheet."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str | None = None, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def button(
    text: str, on_click: Callable[[], object], role: str | None = None, glyph: Glyph | None = None, tip: str = ""
) -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAccessibleName(text or tip)
    set_tip(made, tip)
    if glyph:
        made.setIcon(glyphs.icon(glyph))
        made.setIconSize(QSize(18, 18))
    made.clicked.connect(lambda: on_click())
    return made


def set_text(widget: QPushButton, text: str) -> None:
    widget.setText(literal(text))
    widget.setAccessibleName(text)


def toggle(
    text: str, on_click: Callable[[], object], role: str | None = "chip", glyph: Glyph | None = None, tip: str = ""
) -> QPushButton:
    """A button that shows a state. Its view sets the state on every refresh."""
    made = button(text, on_click, role, glyph, tip)
    made.setCheckable(True)
    return made


def _fill(layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margin: int) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, spacing, margin)
    return layout


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, spacing, margin)
    return layout


def frame(layout: QLayout, role: str | None = None) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(layout))
    return area


def clear(layout: QLayout, keep: int = 0) -> None:
    """Remove all but the first `keep` items."""
    while (item := layout.takeAt(keep)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)


def ask(parent: QWidget, title: str, text: str, answers: Mapping[str, Callable[[], object] | None]) -> QMessageBox:
    """Put a question without blocking. The first answer is the default, and Escape gives the last."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    made = [button(answer, then or (lambda: None)) for answer, then in answers.items()]
    set_role(made[0], "primary")
    for one in made:
        one.setAutoDefault(True)  # so that Enter presses the one that has the focus
        one.setParent(box)  # addButton alone leaves it to Python, which would delete it
        box.addButton(one, QMessageBox.ButtonRole.ActionRole)
    box.setDefaultButton(made[0])
    box.setEscapeButton(made[-1])
    box.open()
    return box


def ask_to_discard(tr: Translator, dialog: QDialog) -> None:
    """For a dialog that is being closed with work in it."""
    answers = {
        tr("Keep them"): dialog.accept,
        tr("Discard them"): lambda: dialog.done(QDialog.DialogCode.Rejected),
        tr("Go back"): None,
    }
    ask(dialog, dialog.windowTitle(), tr("Do you want to keep your changes?"), answers)


class GlyphIcon(QWidget):
    """A glyph as a widget."""

    def __init__(self, glyph: Glyph, side: int, tip: str = "") -> None:
        super().__init__()
        self._glyph = glyph
        self.setFixedSize(side, side)
        self.setAccessibleName(tip)
        set_tip(self, tip)

    def show_glyph(self, glyph: Glyph) -> None:
        self._glyph = glyph
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            glyphs.draw(painter, self._glyph, QPointF(self.width() / 2, self.height() / 2), self.width())


class ElidedLabel(QLabel):
    """One line of plain text that is cut short rather than widen the window."""

    def __init__(self, text: str = "", role: str | None = None) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(QRectF(self.rect()), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Dropdown(QComboBox):
    """A style sheet can draw an arrow or a tick only from a file, so this and `CheckBox` paint their own."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            arrow = glyphs.symbol("down", theme.current().muted)
            glyphs.draw(painter, arrow, QPointF(self.width() - 16, self.height() / 2), 15)


class CheckBox(QCheckBox):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isChecked():
            with QPainter(self) as painter:
                tick = glyphs.symbol("tick", theme.current().on_accent)
                glyphs.draw(painter, tick, QPointF(9, self.height() / 2), 17)


class Stepper(QWidget):
    """A count between a minus and a plus, so that changing it takes one click."""

    changed = Signal(int)

    def __init__(self, name: str, most: int, least: int = 0) -> None:
        super().__init__()
        self.value = 0
        self._least, self._most = least, most
        self._count = label()
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._count.setFixedWidth(20)
        self.minus = button("−", lambda: self._step(-1), "step", tip=f"{name} −1")
        self.plus = button("+", lambda: self._step(1), "step", tip=f"{name} +1")
        for one in (self.minus, self.plus):
            one.setFixedSize(26, 26)
        self.setAccessibleName(name)
        self.setLayout(row(self.minus, self._count, self.plus, spacing=0))
        self.setFixedSize(72, 26)
        self.show_value(0)

    def show_value(self, value: int) -> None:
        self.value = value
        self._count.setNum(value)
        set_role(self._count, "strong" if value else "muted")
        self.minus.setEnabled(value > self._least)
        self.plus.setEnabled(value < self._most)

    def _step(self, by: int) -> None:
        self.show_value(self.value + by)
        self.changed.emit(self.value)
