"""The last few games, on the start screen."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from cakeref.gui import glyphs
from cakeref.gui.views.player_list import colour_badge
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, clear, column, frame, label, row, scrolling
from cakeref.i18n import Translator
from cakeref.presenters.library import PastGame


class RecentGames(QWidget):
    replay_wanted = Signal(object)  # a PastGame
    continue_wanted = Signal(object)

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self.games: Sequence[PastGame] = ()
        self.resume: QPushButton | None = None  # for the last game, if that is unfinished
        self._list = column(spacing=2)
        self.setLayout(column(scrolling(column(self._list, None))))

    def show_games(self, games: Sequence[PastGame]) -> None:
        clear(self._list)
        self.games, self.resume = games, None
        if not games:
            empty = self._tr("Every game is recorded as you play, and listed here.")
            self._list.addWidget(label(empty, "muted", wrap=True))
        for game in games:
            self._list.addWidget(self._entry(game))

    def _entry(self, game: PastGame) -> QWidget:
        tr = self._tr
        tip = "\n".join(filter(None, (tr("Replay {game}", game=game.title), game.outcome, game.doubt)))
        replay = button("", partial(self.replay_wanted.emit, game), "entry", tip=tip)
        replay.setAccessibleDescription(game.detail)
        title = row(*(colour_badge(tr, player.colour, 18) for player in game.players), spacing=1)
        title.addSpacing(4)
        title.addWidget(ElidedLabel(game.title, "strong"), 1)
        if game.doubt:
            title.addWidget(GlyphIcon(glyphs.question_mark, 16, game.doubt))
        detail = ElidedLabel(f"{game.when} · {game.outcome}", "small")
        text = frame(column(title, detail, spacing=1))
        text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        replay.setLayout(row(text, margin=6))
        replay.setFixedHeight(52)
        line = row(spacing=4)
        line.addWidget(replay, 1)
        if game.resumable:
            last = game is self.games[0]
            resume = button(tr("Continue"), partial(self.continue_wanted.emit, game), "primary" if last else "chip")
            resume.setAccessibleDescription(f"{game.title}, {game.when}")
            self.resume = resume if last else self.resume
            line.addWidget(resume)
        return frame(line)
