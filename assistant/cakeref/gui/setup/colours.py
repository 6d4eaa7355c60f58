"""Teaching the owner's colours from the start position."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from cakeref.gui import glyphs, theme
from cakeref.gui.setup.dialog import SetupDialog
from cakeref.gui.setup.grid import Point
from cakeref.gui.views.picture import PictureView
from cakeref.gui.widgets import button, label, row
from cakeref.i18n import Translator
from cakeref.i18n.names import colour_name
from cakeref.profile import Profile
from cakeref.rules.parts import Colour
from cakeref.sources import Image
from cakeref.vision import DetectedPiece, Observation, teach_start
from cakeref_calibration.palette import Palette

SAME_PIECE = 10  # pixels
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class PointingView(PictureView):
    """Closes in on the subjects, marks each with its colour, and rings those that the user has pointed at."""

    clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.pointed: dict[Colour, Point] = {}
        self._subjects: list[DetectedPiece] = []
        self._chosen = 0  # the subject that the keys point at
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_subjects(self, observation: Observation) -> None:
        subjects = (seen for seen in observation.detections if seen.piece.kind == "subject")
        self._subjects = sorted(subjects, key=lambda seen: (seen.cell, seen.foot))
        self._chosen = min(self._chosen, max(0, len(self._subjects) - 1))
        self.show_observation(observation)
        rooms = {seen.cell for seen in self._subjects}
        self.mark(rooms, close_up=rooms)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self.to_picture(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self._subjects and key in _STEPS:
            self._chosen = (self._chosen + _STEPS[key]) % len(self._subjects)
            self.update()
        elif self._subjects and key == Qt.Key.Key_Space:
            self.clicked.emit(self._subjects[self._chosen].foot)
        else:
            super().keyPressEvent(event)

    def paint_overlay(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for seen in self._subjects:
            at = self.to_widget(seen.foot) + QPointF(9, 9)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(at, 9, 9)
            glyphs.draw(painter, glyphs.badge(seen.piece.colour) if seen.piece.colour else glyphs.question_mark, at, 13)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, point in self.pointed.items():
            for pen in (glyphs.pen(QColor("white"), 5), glyphs.pen(theme.current().player(colour), 2.5)):
                painter.setPen(pen)
                painter.drawEllipse(self.to_widget(point), 12, 12)
        if self._subjects and self.hasFocus():
            for pen in (glyphs.pen(QColor("black"), 5), glyphs.pen(QColor("white"), 3, Qt.PenStyle.DashLine)):
                painter.setPen(pen)
                painter.drawEllipse(self.to_widget(self._subjects[self._chosen].foot), 18, 18)


class ColoursDialog(SetupDialog):
    """Teaches at once, and shows the picture as it then reads. `taught` is the palette to keep."""

    def __init__(self, tr: Translator, image: Image, profile: Profile, parent: QWidget | None = None) -> None:
        view = PointingView()
        super().__init__(tr, parent, tr("Teach your colours"), view, tr("Use these colours"))
        self.view = view
        self.taught = profile.palette
        self._image, self._profile = image, profile
        self._observation: Observation | None = None
        self._naming: Colour | None = None
        view.show_picture(image)
        view.clicked.connect(self.point_at)
        self.chips = {
            colour: button(colour_name(tr, colour), partial(self._choose, colour), glyph=glyphs.badge(colour))
            for colour in Colour
        }
        for chip in self.chips.values():
            chip.setCheckable(True)
            chip.setEnabled(False)
        first, second, third, fourth = self.chips.values()
        self.forget = button(tr("Forget what was taught"), self._forget, "link")
        self.forget.setHidden(not profile.palette.swatches)
        self._unpoint = button(tr("Start again"), self.start_again, "link")
        self._unpoint.hide()
        self.lay_out(
            label(
                tr(
                    "Lay out the start position first. "
                    "Each colour has 1, 2 and 1 subjects in the three rooms of the new edge."
                ),
                "lead",
                True,
            ),
            label(tr("If a colour gets the wrong name, choose it here and click one of its subjects."), "muted", True),
            row(first, second),
            row(third, fourth),
            label(tr("Keys: the arrows go from subject to subject, and Space picks one."), "muted", True),
            row(self._unpoint, None),
            row(self.forget, None),
        )
        self.use.setEnabled(False)
        self.tell(tr("Looking at the pieces…"))
        self.run(partial(self._read, profile.palette), self._first_read)

    def point_at(self, point: Point) -> None:
        if self._naming is not None:
            # A piece that is pointed at again changes its name.
            others = {colour: at for colour, at in self.view.pointed.items() if math.dist(at, point) > SAME_PIECE}
            self.view.pointed = others | {self._naming: point}
            self._choose(None)
            self._teach()

    def start_again(self) -> None:
        self.view.pointed = {}
        self._teach()

    def _choose(self, colour: Colour | None) -> None:
        self._naming = None if colour is self._naming else colour
        for each, chip in self.chips.items():
            chip.setChecked(each is self._naming)
        if self._naming:
            self.view.setFocus()
        self.view.setCursor(Qt.CursorShape.CrossCursor if self._naming else Qt.CursorShape.ArrowCursor)
        self.view.show_caption(self._tr("Click a subject of this colour.") if self._naming else "")

    def _read(self, palette: Palette) -> Observation:
        return replace(self._profile, palette=palette).reader().read(self._image)

    def _first_read(self, observation: Observation) -> None:
        self._observation = observation
        self.view.show_subjects(observation)
        for chip in self.chips.values():
            chip.setEnabled(True)
        self._teach()

    def _teach(self) -> None:
        assert self._observation
        self._unpoint.setVisible(bool(self.view.pointed))
        self.use.setEnabled(False)
        self.run(partial(self._learn, self._observation, dict(self.view.pointed)), self._show)

    def _learn(self, observation: Observation, pointed: dict[Colour, Point]) -> tuple[Palette, Observation]:
        palette = teach_start(observation, self._profile.palette, pointed)
        return palette, self._read(palette)

    def _show(self, result: tuple[Palette, Observation]) -> None:
        self.taught, observation = result
        self.view.show_subjects(observation)
        found = [colour for colour in Colour if any(colour in room.subjects for room in observation.reading.rooms)]
        names = ", ".join(colour_name(self._tr, colour) for colour in found).lower()
        self.tell(self._tr("Learnt: {colours}. Check the marks beside the pieces.", colours=names))
        self.use.setEnabled(True)

    def _forget(self) -> None:
        self.taught = Palette()
        self.accept()
