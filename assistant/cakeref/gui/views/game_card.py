"""One earlier game in the history, with what can be done with it."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QLayout

from cakeref.gui import glyphs
from cakeref.gui.views.game_picture import GamePicture
from cakeref.gui.views.player_list import colour_badge
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, column, label, row
from cakeref.i18n import Translator
from cakeref.presenters.library import PastGame, PastPlayer

Actions = Mapping[str, Callable[[], object]]  # by the text of their buttons


class GameCard(QFrame):
    def __init__(self, tr: Translator, game: PastGame, actions: Actions, edits: Actions) -> None:
        """The buttons for `edits` stand apart from the others."""
        super().__init__()
        self._tr, self.game = tr, game
        self.setProperty("role", "card")
        self.setAccessibleName(f"{game.title}, {game.when}")
        self.picture = GamePicture(tr, game)
        self.buttons = [button(text, action, "chip") for text, action in {**actions, **edits}.items()]
        for one in self.buttons:
            one.setAccessibleDescription(f"{self.accessibleName()}. {game.outcome}. {game.doubt}")
        heading = row(ElidedLabel(game.outcome, "heading"), spacing=12)
        if game.doubt:
            heading.addLayout(row(GlyphIcon(glyphs.question_mark, 18), label(game.doubt, "warning"), spacing=4))
        heading.addStretch()
        players = row(*map(self._player, game.players), None, spacing=16)
        buttons = row(*self.buttons[: len(actions)], None, *self.buttons[len(actions) :], spacing=6)
        layout = row(self.picture, spacing=16, margin=10)
        layout.addLayout(column(heading, ElidedLabel(game.detail, "muted"), players, None, buttons, spacing=4), 1)
        self.setLayout(layout)

    def _player(self, player: PastPlayer) -> QLayout:
        tr = self._tr
        cakes, count = tr.plural("{n} cake", "{n} cakes", player.cakes), label(str(player.cakes), "strong")
        count.setAccessibleName(cakes)
        name = ElidedLabel(player.name, "strong" if player.won else None)
        line = row(
            colour_badge(tr, player.colour, 22),
            name,
            count,
            GlyphIcon(glyphs.cake(player.colour), 16, cakes),
            spacing=5,
        )
        if player.won:
            line.addWidget(GlyphIcon(glyphs.crown, 18, tr("Winner")))
        return line
