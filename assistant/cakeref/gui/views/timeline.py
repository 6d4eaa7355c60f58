"""The game from its first reading to its last: step, play and scrub."""

from PySide6.QtCore import QLocale, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QWidget

from cakeref.gui import glyphs, theme
from cakeref.gui.replay import SPEEDS, Replay
from cakeref.gui.widgets import Dropdown, button, label, row
from cakeref.i18n import Translator
from cakeref.presenters.timeline import Timeline

END_GAP = 10


class TimelineSlider(QAbstractSlider):
    """A slider with each turn in its player's colour and shape, and with fouls, questions and gaps marked."""

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(30)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Timeline"))
        self.shown = Timeline()

    def show_timeline(self, timeline: Timeline) -> None:
        self.shown = timeline
        self.blockSignals(True)
        self.setRange(0, max(len(timeline.stops) - 1, 0))
        self.setValue(timeline.position)
        self.blockSignals(False)
        self.update()

    def x_of(self, step: float) -> float:
        return END_GAP + (self.width() - 2 * END_GAP) * (step / self.maximum() if self.maximum() else 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setValue(round((event.position().x() - END_GAP) / (self.width() - 2 * END_GAP) * self.maximum()))

    def paintEvent(self, event: QPaintEvent) -> None:
        now, middle = theme.current(), 20.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(glyphs.pen(now.line, 2))
            painter.drawLine(QPointF(END_GAP, middle), QPointF(self.width() - END_GAP, middle))
            for colour, first, last in self.shown.turns:
                left, right = self.x_of(first) + 1, self.x_of(last) - 1
                painter.fillRect(QRectF(left, middle - 2, right - left, 4), now.player(colour))
                glyphs.draw(
                    painter, glyphs.badge(colour), QPointF((left + right) / 2, middle), min(15, right - left + 2)
                )
            painter.setPen(glyphs.pen(now.warning, 3, Qt.PenStyle.DotLine))
            for start, end in self.shown.gaps:
                painter.drawLine(QPointF(self.x_of(start) - 4, middle + 8), QPointF(self.x_of(end) + 4, middle + 8))
            for step in self.shown.questions:
                glyphs.draw(painter, glyphs.question_mark, QPointF(self.x_of(step), 7), 13)
            for step in self.shown.fouls:
                glyphs.draw(painter, glyphs.foul, QPointF(self.x_of(step), 7), 14)
            painter.setPen(glyphs.pen(now.text, 5 if self.hasFocus() else 2))
            painter.setBrush(now.card)
            painter.drawEllipse(QPointF(self.x_of(self.value()), middle), 7, 7)


class TimelineBar(QWidget):
    seek_wanted = Signal(int)
    play_toggled = Signal()

    def __init__(self, tr: Translator, replay: Replay) -> None:
        super().__init__()
        self.track = TimelineSlider(tr)
        self.track.valueChanged.connect(self._seek)
        self.back = button("", lambda: self.step(-1), "tool", glyphs.symbol("back"), tr("Step back"))
        self.play = button("", self.play_toggled.emit, "tool", glyphs.symbol("play"), tr("Play the replay"))
        self.forward = button("", lambda: self.step(1), "tool", glyphs.symbol("forward"), tr("Step forward"))
        self.speed = Dropdown()
        self.speed.setAccessibleName(tr("Speed of the replay"))
        self.speed.addItems([f"{QLocale(tr.language).toString(speed)}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(replay.speed))
        self.speed.currentIndexChanged.connect(lambda index: setattr(replay, "speed", SPEEDS[index]))
        self.caption = label(role="caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(self.back, self.play, self.forward, self.speed, self.track, self.caption, spacing=4))

    def _seek(self, stop: int) -> None:
        self.seek_wanted.emit(self.track.shown.stops[stop])

    def step(self, by: int) -> None:
        self.track.setValue(self.track.value() + by)

    def show_timeline(self, timeline: Timeline) -> None:
        if timeline.playing != self.track.shown.playing:
            self.play.setIcon(glyphs.icon(glyphs.symbol("pause" if timeline.playing else "play")))
        self.track.show_timeline(timeline)
        behind = timeline.position < self.track.maximum()
        self.back.setEnabled(timeline.position > 0)
        self.play.setEnabled(self.track.maximum() > 0)
        self.forward.setEnabled(behind)
