"""A large card for each player."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from cakeref.gui import glyphs, theme
from cakeref.gui.widgets import row, set_tip
from cakeref.i18n import Translator
from cakeref.presenters.scores import Score, describe_score
from cakeref.rules import Colour

SCORE_HEIGHT = 84
SCORE_WIDTH = 290  # at that height; the card is drawn to scale at any size


class ScoreCard(QAbstractButton):
    chosen = Signal(object)

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self.score: Score | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: self.chosen.emit(self.score.colour) if self.score else None)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, SCORE_HEIGHT)

    def show_score(self, score: Score | None) -> None:
        self.setVisible(score is not None)
        if score and score != self.score:
            self.setAccessibleName(describe_score(self._tr, score))
            set_tip(
                self,
                describe_score(self._tr, score) + "\n" + self._tr("Click to correct the turn, cards or burnt cakes."),
            )
            self.update()
        self.score = score

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (score := self.score):
            return
        now, own = theme.current(), theme.current().player(score.colour)
        scale = min(self.height() / SCORE_HEIGHT, self.width() / SCORE_WIDTH)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge = now.accent if self.hasFocus() else own if score.on_turn else now.line
            painter.setPen(glyphs.pen(edge, 2.5 if score.on_turn else 1))
            painter.setBrush(theme.blend(now.card, own, 0.1 * score.on_turn))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 10, 10)
            painter.translate(0, (self.height() - SCORE_HEIGHT * scale) / 2)
            painter.scale(scale, scale)
            _paint_score(self._tr, painter, score, self.width() / scale)


def _paint_score(tr: Translator, painter: QPainter, score: Score, width: float) -> None:
    now = theme.current()

    def write(text: str, box: QRectF, pixels: int, strong: bool, left: bool = False) -> float:
        painter.setFont(theme.font(pixels, strong))
        painter.setPen(now.text if strong else now.muted)
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(box.width()))
        across = Qt.AlignmentFlag.AlignLeft if left else Qt.AlignmentFlag.AlignHCenter
        painter.drawText(box, across | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
        return painter.fontMetrics().horizontalAdvance(text)

    left = width - 78
    glyphs.draw(painter, glyphs.badge(score.colour, score.letter), QPointF(25, 23), 25)
    used = write(score.name, QRectF(44, 8, left - 50 - 24 * score.leading, 30), 18, True, left=True)
    if score.leading:
        glyphs.draw(painter, glyphs.crown, QPointF(44 + used + 15, 23), 20)
    step = min((left - 8) / len(score.counts), 84)
    marks = glyphs.subject, glyphs.card, glyphs.cake(), glyphs.flame
    for index, ((caption, count), mark) in enumerate(zip(score.counts, marks, strict=True)):
        middle = 6 + (index + 0.5) * step
        glyphs.draw(painter, mark, QPointF(middle - 9, 50), 13)
        write(count, QRectF(middle + 1, 39, step / 2 + 6, 22), 18, True, left=True)
        write(caption, QRectF(2 + index * step, 60, step + 8, 16), 11, False)
    painter.setPen(glyphs.pen(now.line, 1))
    painter.drawLine(QPointF(left, 14), QPointF(left, SCORE_HEIGHT - 14))
    glyphs.draw(painter, glyphs.cake(score.colour), QPointF(left + 21, 35), 24)
    write(str(score.cakes), QRectF(left + 30, 6, 42, 56), 48 if score.cakes < 10 else 32, True)
    write(tr("in the lab"), QRectF(left + 2, 60, 73, 16), 11, False)


class Scoreboard(QWidget):
    chosen = Signal(object)  # a Colour

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self.cards = [ScoreCard(tr) for _ in Colour]
        self.setLayout(row(*self.cards))
        for card in self.cards:
            card.chosen.connect(self.chosen)

    def show_scores(self, scores: Sequence[Score]) -> None:
        self.setVisible(bool(scores))
        for index, card in enumerate(self.cards):
            card.show_score(scores[index] if index < len(scores) else None)
