"""The legal actions of a phase, or of the chosen room, and beside them what the old edge would pay."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QListWidget, QListWidgetItem

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, clear, column, frame, label, row, scrolling, toggle
from cakeref.i18n import Translator
from cakeref.i18n.names import card_name, colour_name, phase_name
from cakeref.presenters.lab_map import describe_room
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.scores import Payout, letter
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Card, Colour, Phase

CARDS_IN_A_ROW = 5


class LegalActionsView(QFrame):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._controller = controller
        self.shown = LegalActions()
        self.phases = {phase: toggle(phase_name(tr, phase), partial(self._pick_phase, phase)) for phase in Phase}
        self.endings = toggle(
            tr("Endings"),
            lambda: controller.open_panel(endings=not controller.selection.endings),
            tip=tr("Show which actions would end the game, and who would win. Everybody at the table will see it."),
        )
        self.players = {
            colour: toggle(
                "",
                partial(controller.select, player=colour),
                glyph=glyphs.badge(colour, letter(tr, colour)),
                tip=tr("Show the actions of {player}", player=colour_name(tr, colour)),
            )
            for colour in Colour
        }
        self._tabs = frame(row(*self.phases.values(), self.endings, None, *self.players.values(), spacing=3))
        self.cards = {card: toggle(card_name(tr, card), partial(self._pick_card, card)) for card in Card}
        hand = QGridLayout()
        hand.setContentsMargins(0, 0, 0, 0)
        hand.setSpacing(4)
        for index, one in enumerate(self.cards.values()):
            hand.addWidget(one, *divmod(index, CARDS_IN_A_ROW))
        self._hand = frame(hand)
        self._room_name, self._room_facts = label(role="heading"), ElidedLabel(role="muted")
        close = button("", controller.open_panel, "link", glyphs.symbol("close"), tr("Close"))
        self._room = frame(row(self._room_name, self._room_facts, None, close))
        self.text = label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._prose = scrolling(column(self.text))
        self._prompt = label(wrap=True)
        self.choices = QListWidget()
        self.choices.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.choices.setSpacing(2)
        self.choices.setProperty("role", "choices")
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.choices.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.choices.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.choices.itemClicked.connect(self._choose)
        self.choices.itemActivated.connect(self._choose)
        parts = self._tabs, self._room, self._hand, self._prose, self._prompt, self.choices
        self.setLayout(column(*parts, spacing=6, margin=10))

    def show_actions(self, legal: LegalActions, view_state: ViewState) -> None:
        game, selection, room = view_state.game, view_state.selection, view_state.room
        self._tabs.setVisible(room is None)
        self._tabs.setEnabled(game is not None)
        self._room.setVisible(room is not None)
        self._hand.setVisible(room is None and legal.phase is Phase.CARDS)
        if room and game:
            self._room_name.setText(view_state.words.room(room))
            self._room_facts.setText(describe_room(view_state, game, room))
        self.endings.setChecked(selection.endings)
        for phase, tab in self.phases.items():
            tab.setChecked(phase is legal.phase and not selection.endings)
        for colour, chip in self.players.items():
            chip.setVisible(bool(game and colour in game.colours))
            chip.setChecked(colour is legal.player)
        for card, chip in self.cards.items():
            chip.setChecked(card is selection.card)
        for text in (self.text, self._prompt):
            text.setText("\n".join(legal.lines))
        self._prose.setVisible(not legal.choices)
        self._prompt.setVisible(bool(legal.choices and legal.lines))
        self.choices.setVisible(bool(legal.choices))
        if legal.choices != self.shown.choices:
            self.choices.clear()
            self.choices.setWordWrap(room is not None)  # beside the room's editor there is one narrow column
            self.choices.setFlow(QListWidget.Flow.TopToBottom if room else QListWidget.Flow.LeftToRight)
            self.choices.setWrapping(room is None)
            self.choices.addItems([text for text, _ in legal.choices])
        self.shown = legal

    def _pick_phase(self, phase: Phase) -> None:
        self._controller.open_panel(phase=phase, endings=False, card=None)

    def _pick_card(self, card: Card) -> None:
        self._controller.open_panel(card=None if card is self._controller.selection.card else card)

    def _choose(self, item: QListWidgetItem) -> None:
        if self.shown.choices:
            action = self.shown.choices[self.choices.row(item)][1]
            self.shown = LegalActions()  # where one click both clicks and activates, the action is still played once
            self._controller.play(action)


class OldEdgeView(QFrame):
    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.shown: Sequence[Payout] = ()
        self._rooms = column(spacing=6)
        title = row(GlyphIcon(glyphs.flame, 16), label(tr("The old edge"), "strong"), None, spacing=6)
        self.setLayout(column(title, scrolling(column(self._rooms, None)), spacing=6, margin=10))

    def show_payouts(self, payouts: Sequence[Payout]) -> None:
        if payouts == self.shown:
            return
        self.shown = payouts
        clear(self._rooms)
        for payout in payouts:
            name = label(payout.name, "strong")
            name.setMinimumWidth(30)
            line = row(name, spacing=4)
            line.setAlignment(name, Qt.AlignmentFlag.AlignTop)
            line.addWidget(label(payout.text, None if payout.matters else "muted", wrap=True), 1)
            self._rooms.addLayout(line)
