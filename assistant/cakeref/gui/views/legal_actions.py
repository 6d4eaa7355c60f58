"""The legal actions of a phase or of the chosen room, in words, and what the old edge would pay."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QWidget

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import GlyphIcon, button, clear, column, frame, label, row, toggle
from cakeref.i18n import Translator
from cakeref.i18n.names import card_help, card_name, colour_name
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.payouts import Payout
from cakeref.presenters.scores import letter
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Card, Colour, Phase

CARDS_IN_A_ROW = 3
CHOICES_IN_VIEW = 7


class LegalActionsView(QWidget):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr, self._controller = tr, controller
        self.shown = LegalActions()
        self.endings = toggle(
            tr("Endings"),
            controller.toggle_endings,
            tip=tr("Show which actions would end the game, and who would win. Everybody at the table will see it."),
        )
        self.players = {
            colour: toggle(
                "",
                partial(controller.show_player, colour),
                glyph=glyphs.badge(colour, letter(tr, colour)),
                tip=tr("Show the actions of {player}", player=colour_name(tr, colour)),
            )
            for colour in Colour
        }
        self.cards = {
            card: toggle(card_name(tr, card), partial(self._pick_card, card), tip=card_help(tr, card)) for card in Card
        }
        hand = QGridLayout()
        hand.setContentsMargins(0, 0, 0, 0)
        hand.setSpacing(4)
        for index, one in enumerate(self.cards.values()):
            one.setMinimumWidth(40)
            hand.addWidget(one, *divmod(index, CARDS_IN_A_ROW))
        self._hand, self._room_name = frame(hand), label(role="heading")
        self._close = button("", controller.close_panel, "link", glyphs.symbol("close"), tr("Close"))
        self.text = label(wrap=True)
        self.choices = QListWidget()
        self.choices.setAccessibleName(tr("Actions"))
        self.choices.setProperty("role", "choices")
        self.choices.setSpacing(2)
        self.choices.setWordWrap(True)
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.choices.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.choices.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.choices.itemClicked.connect(self._choose)
        self.choices.itemActivated.connect(self._choose)
        head = row(self._room_name, *self.players.values(), self.endings, None, self._close, spacing=3)
        self.setLayout(column(head, self._hand, self.text, self.choices, spacing=6))

    def show_actions(self, legal: LegalActions, view_state: ViewState) -> None:
        game, selection, room = view_state.game, view_state.selection, view_state.room
        lines = legal.lines if legal.choices or room is None else ()  # A room's own stand under its editor.
        self._room_name.setVisible(room is not None)
        self._room_name.setText(view_state.words.room(room) if room else "")
        self._hand.setVisible(room is None and legal.phase is Phase.CARDS)
        self._close.setVisible(selection != selection.following_the_turn())
        self.endings.setVisible(room is None and not selection.draft)
        self.endings.setChecked(selection.endings)
        for colour, chip in self.players.items():
            chip.setVisible(bool(game and colour in game.colours and room is None))
            chip.setChecked(colour is legal.player)
        for card, chip in self.cards.items():
            chip.setChecked(card is selection.card)
        self.text.setText("\n".join(lines))
        self.text.setVisible(bool(lines))
        self.choices.setVisible(bool(legal.choices))
        if legal.choices != self.shown.choices:
            self.choices.clear()
            self.choices.addItems([text for text, _ in legal.choices])
            self.choices.setCurrentRow(0)
            rows = range(min(len(legal.choices), CHOICES_IN_VIEW))
            self.choices.setFixedHeight(sum(self.choices.sizeHintForRow(at) + 4 for at in rows) + 6)
        self.shown = legal

    def _pick_card(self, card: Card) -> None:
        self._controller.open_panel(card=None if card is self._controller.selection.card else card)

    def _choose(self, item: QListWidgetItem) -> None:
        if self.shown.choices:
            action = self.shown.choices[self.choices.row(item)][1]
            self.shown = LegalActions()  # where one click both clicks and activates, the action is still played once
            self._controller.play(action)


class OldEdgeView(QWidget):
    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self.shown: Sequence[Payout] = ()
        self._rooms = column(spacing=6)
        title = row(GlyphIcon(glyphs.flame, 16), label(tr("If a room is activated"), "strong"), None, spacing=6)
        self.setLayout(column(title, self._rooms, spacing=6))

    def show_payouts(self, payouts: Sequence[Payout]) -> None:
        if payouts == self.shown:
            return
        self.shown = payouts
        clear(self._rooms)
        for payout in payouts:
            name = label(payout.name, "strong")
            name.setMinimumWidth(36)
            line = row(name, spacing=4)
            line.setAlignment(name, Qt.AlignmentFlag.AlignTop)
            role = "warning" if not payout.sure else None if payout.gains or payout.burnt else "muted"
            line.addWidget(label(payout.text, role, wrap=True), 1)
            self._rooms.addLayout(line)
