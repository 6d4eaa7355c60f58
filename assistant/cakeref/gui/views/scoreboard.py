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

SCORE_HEIGHT = 76
SCORE_WIDTH = 300  # at that height; the card is drawn to scale at any size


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
        return QSize(200, 40)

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
            edge = glyphs.pen(own, 5) if score.on_turn else glyphs.pen(now.line, 1)
            painter.setPen(glyphs.pen(now.text, 4, Qt.PenStyle.DotLine) if self.hasFocus() else edge)
            painter.setBrush(theme.blend(now.card, own, 0.16 * score.on_turn))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(2.5, 2.5, -2.5, -2.5), 10, 10)
            painter.translate(0, (self.height() - SCORE_HEIGHT * scale) / 2)
            painter.scale(scale, scale)
            _paint_score(painter, score, self.width() / scale)


def _paint_score(painter: QPainter, score: Score, width: float) -> None:
    def write(text: str, box: QRectF, pixels: int, strong: bool) -> None:
        painter.setFont(theme.font(pixels, strong))
        painter.setPen(theme.current().text)
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(box.width()))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)

    cakes, name = width - 100, 52
    glyphs.draw(painter, glyphs.badge(score.colour, score.letter), QPointF(28, 24), 34)
    write(score.name, QRectF(name, 5, cakes - name, 36), 28, True)
    if score.on_turn:
        glyphs.draw(painter, glyphs.symbol("play"), QPointF(28, 56), 26)
    step = min((cakes - name) / 3, 72)
    for index, mark in enumerate((glyphs.subject, glyphs.card, glyphs.flame)):
        glyphs.draw(painter, mark, QPointF(name + index * step + 8, 55), 20)
        write(score.counts[index][1], QRectF(name + index * step + 19, 40, step, 30), 24, False)
    glyphs.draw(painter, glyphs.cake(score.colour), QPointF(cakes + 24, 49 if score.leading else 39), 36)
    if score.leading:
        glyphs.draw(painter, glyphs.crown, QPointF(cakes + 24, 18), 26)
    write(str(score.cakes), QRectF(cakes + 48, 2, 52, 72), 60 if score.cakes < 10 else 32, True)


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
