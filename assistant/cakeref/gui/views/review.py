"""The review on the end screen: the chart of the chances, and the turning points beside it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLayout, QProgressBar, QWidget

from cakeref.gui import glyphs
from cakeref.gui.jobs import BackgroundWork
from cakeref.gui.views.chart import TurnChart
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, clear, column, frame, label, row, scrolling
from cakeref.i18n import Translator
from cakeref.i18n.hint_wording import numbered
from cakeref.i18n.wording import Wording
from cakeref.presenters.result import Series
from cakeref.presenters.review import Play, Review, TurningPoint, review
from cakeref.presenters.scores import letter


class ReviewView(QWidget):
    point_chosen = Signal(object)

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self.shown: Review | None = None
        self._words: Wording | None = None
        self.progress = QProgressBar(textVisible=False, maximum=100)  # The end screen places it.
        self.progress.setFixedWidth(90)
        self.progress.hide()
        self.progress.setAccessibleName(tr("Reviewing the game"))
        self.chart = TurnChart(tr, tr("Chances of winning, turn by turn"))
        self.notes = label(role="muted", wrap=True)
        self._points = column(spacing=8)
        self._work = BackgroundWork(self)
        self._work.progressed.connect(lambda share: self.progress.setValue(round(100 * share)))
        self._work.done.connect(self._show_review)
        self._work.failed.connect(self._show_failure)
        chart = column(label(self.chart.accessibleName(), "heading"), self.chart, self.notes, margin=16)
        layout = row(spacing=16)
        layout.addWidget(frame(chart, "card"), 2)
        layout.addWidget(scrolling(column(self._points, None)), 3)
        self.setLayout(layout)

    def review_game(self, words: Wording) -> None:
        def reviewed(one: Wording) -> object:
            return one.names, one.verdict.turns, one.verdict.game, one.verdict.trusted

        if self._words is None or reviewed(self._words) != reviewed(words):
            self._words, self.shown = words, None
            self.chart.show_series(Series({}, {}))
            self.notes.setText(self._tr("Reviewing the game") + "…")
            clear(self._points)
            self.progress.show()
            self._work.start(lambda progress: review(words, progress, own_process=True))

    def _show_review(self, shown: Review) -> None:
        self.shown = shown
        self.progress.hide()
        self.chart.show_series(shown.series)
        self.notes.setText(" ".join(shown.notes))
        for point in shown.turning_points:
            self._points.addWidget(self._card(point))

    def _show_failure(self, message: str) -> None:
        self._words = None
        self.progress.hide()
        self.notes.setText(self._tr.say(message))

    def _card(self, point: TurningPoint) -> QFrame:
        badge = GlyphIcon(glyphs.badge(point.turn.player, letter(self._tr, point.turn.player)), 28)
        show = button(self._tr("Show it on the table"), partial(self.point_chosen.emit, point))
        plays = row(spacing=16)
        for play in (point.played, point.better):
            plays.addLayout(_play(play), 1)
        return frame(column(row(badge, ElidedLabel(point.title, "heading"), None, show), plays, margin=12), "card")


def _play(play: Play) -> QLayout:
    steps = "\n".join(numbered(play.steps))
    reason = [label(play.reason, "strong", wrap=True)] if play.reason else []
    return column(label(play.title, "strong"), label(steps, wrap=True), *reason, None, spacing=2)
