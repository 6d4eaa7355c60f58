"""The end screen: the winners, the final count, how the cakes went, and the review."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.views.chart import TurnChart
from cakeref.gui.views.review import ReviewView
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, clear, column, frame, label, row, scrolling, set_text
from cakeref.i18n import Translator
from cakeref.presenters.result import Placing, result
from cakeref.presenters.review import TurningPoint, can_review
from cakeref.presenters.scores import letter
from cakeref.presenters.selection import Hint, Selection
from cakeref.referee import NotOverYet

SIDES = 100  # pixels of the window that the list of doubts does not fill


class EndScreen(QWidget):
    rematch_wanted = Signal()
    replay_wanted = Signal()
    report_wanted = Signal()
    home_wanted = Signal()

    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr = tr
        self._controller = controller
        self.title, self.detail = label(role="display", wrap=True), label(role="lead")
        self.ending, self.warnings = label(role="prompt", wrap=True), label(role="lead", wrap=True)
        self.answer = button(tr("Answer them"), self._answer_first)
        doubts = self._doubts = scrolling(column(self.warnings, None))
        doubts.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        doubts.setAccessibleName(tr("Check before you rely on this result"))
        heading = row(GlyphIcon(glyphs.question_mark, 32), label(doubts.accessibleName(), "title"), None, self.answer)
        self._warnings = frame(column(heading, doubts, margin=10), "question")
        self.chart = TurnChart(tr, tr("Cakes in the lab, turn by turn"))
        self._placings = column(spacing=8)
        self.rematch = button(tr("Rematch"), self.rematch_wanted.emit, "hero")
        self.replay = button(tr("Look through the game"), self.replay_wanted.emit)
        self.report = button(tr("Save a report…"), self.report_wanted.emit)
        self.go_on = button(tr("Play on"), lambda: controller.tell(NotOverYet()), tip=tr("The game is not over yet"))
        self.home = button(tr("Start screen"), self.home_wanted.emit)
        self.turned = button(tr("Where the game turned"), lambda: self._show_review(not self.review.isVisible()))
        self.review = ReviewView(tr)
        self.review.point_chosen.connect(self._show_turning_point)
        for one in (self.turned, self.replay, self.report, self.go_on, self.home):
            one.setMinimumHeight(44)
        for text in (self.title, self.ending, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = row(spacing=16)
        middle.addLayout(self._placings, 3)
        middle.addWidget(frame(column(label(self.chart.accessibleName(), "heading"), self.chart, margin=16), "card"), 3)
        count = column(column(self.title, self.ending, self.detail, spacing=2), self._warnings, spacing=12)
        count.addLayout(middle, 3)
        self._pages = QStackedWidget()
        self._pages.addWidget(frame(count))
        self._pages.addWidget(self.review)
        buttons = row(
            self.rematch, self.turned, self.review.progress, self.replay, self.report, None, self.go_on, self.home
        )
        layout = column(self._pages, buttons, spacing=12, margin=16)
        self.setLayout(layout)
        self.setFocusProxy(self.rematch)

    def refresh(self) -> None:
        shown = result(self._controller.view_state)
        self.title.setText(shown.title)
        self.ending.setText(shown.ending)
        self.detail.setText(shown.detail)
        self.answer.setVisible(bool(self._controller.snapshot.verdict.open_rulings))
        self.warnings.setText("\n".join(shown.warnings))
        self.warnings.ensurePolished()
        needed = self.warnings.heightForWidth(self.window().width() - SIDES)
        self._doubts.setFixedHeight(min(needed + 4, self.window().height() // 6))
        self._warnings.setVisible(bool(shown.warnings))
        self.chart.show_series(shown.series)
        clear(self._placings)
        for placing in shown.placings:
            self._placings.addWidget(_placing(self._tr, placing), 1)
        self.turned.setVisible(reviewed := can_review(self._controller.snapshot.verdict))
        if reviewed:
            self.review.review_game(self._controller.view_state.words)
        else:
            self._show_review(False)

    def _show_review(self, wanted: bool) -> None:
        self._pages.setCurrentIndex(wanted)
        set_text(self.turned, self._tr("Back to the count") if wanted else self._tr("Where the game turned"))

    def _show_turning_point(self, point: TurningPoint) -> None:
        position = self._controller.view_state.position_before(point.turn)
        self._controller.set_selection(Selection(position, hint=Hint(point.game, position, (point.suggestion,))))
        self.replay_wanted.emit()

    def _answer_first(self) -> None:
        self._controller.open_ruling(self._controller.snapshot.verdict.open_rulings[0].id)
        self.replay_wanted.emit()


def _placing(tr: Translator, placing: Placing) -> QFrame:
    name = row(ElidedLabel(placing.name, "title"), spacing=10)
    if placing.won:
        name.addWidget(GlyphIcon(glyphs.crown, 28, tr("Winner")))
    name.addStretch()
    layout = row(GlyphIcon(glyphs.badge(placing.colour, letter(tr, placing.colour)), 44), spacing=14)
    layout.setContentsMargins(16, 0, 16, 0)
    layout.addLayout(column(None, name, ElidedLabel(placing.detail, "muted"), None, spacing=0), 1)
    layout.addWidget(GlyphIcon(glyphs.cake(placing.colour), 40))
    layout.addWidget(label(str(placing.cakes), "display"))
    return frame(layout, "winner" if placing.won else "card")
