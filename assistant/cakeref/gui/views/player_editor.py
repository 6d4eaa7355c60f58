"""Correct what the camera cannot see of a player: the turn, the phase, cards in hand and burnt cakes."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QFrame

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, Stepper, button, column, label, row, toggle
from cakeref.i18n import Translator
from cakeref.i18n.names import phase_name
from cakeref.presenters.scores import headline, letter
from cakeref.presenters.view_state import ViewState
from cakeref.referee import CountsCorrected, TurnCorrected
from cakeref.rules import Colour, Phase
from cakeref.rules.parts import CAKES_EACH, CARDS_IN_BOX


class PlayerEditor(QFrame):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr = tr
        self.setProperty("role", "card")
        self._controller = controller
        self._colour = Colour.RED
        self._mark, self._name = GlyphIcon(glyphs.badge(self._colour), 22), ElidedLabel(role="heading")
        self.phases = {phase: toggle(phase_name(tr, phase), partial(self._set_turn, phase)) for phase in Phase}
        self.cards, self.burnt = Stepper(tr("Cards in hand"), CARDS_IN_BOX), Stepper(tr("Burnt cakes"), CAKES_EACH)
        self._cards_exact = button(tr("Not known. Confirm this count"), self._set_cards, "link")
        self._burnt_exact = button(tr("Not known. Confirm this count"), self._set_burnt, "link")
        self.cards.changed.connect(self._set_cards)
        self.burnt.changed.connect(self._set_burnt)
        form = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
        form.addRow(label(tr("It is this player's turn, in the phase")), row(*self.phases.values(), None, spacing=4))
        form.addRow(label(tr("Cards in hand")), row(self.cards, self._cards_exact, None))
        form.addRow(label(tr("Burnt cakes")), row(self.burnt, self._burnt_exact, None))
        close = button("", controller.open_panel, "link", glyphs.symbol("close"), tr("Close"))
        self.setLayout(column(row(self._mark, self._name, None, close), form, None, spacing=10, margin=12))

    def show_player(self, colour: Colour, view_state: ViewState) -> None:
        assert view_state.game
        self._colour, player, now = colour, view_state.game.player(colour), headline(view_state)
        self._mark.show_glyph(glyphs.badge(colour, letter(self._tr, colour)))
        self._name.setText(view_state.words.player(colour))
        for phase, chip in self.phases.items():
            chip.setChecked(now.player is colour and now.phase is phase)
        self.cards.show_value(player.cards)
        self.burnt.show_value(player.burnt)
        self._cards_exact.setVisible(player.maybe_cards > 0)
        self._burnt_exact.setVisible(not player.burnt_known)

    def _set_turn(self, phase: Phase) -> None:
        self._controller.tell(TurnCorrected(self._colour, phase, self._controller.view_state.reading))

    def _set_cards(self) -> None:
        self._controller.tell(
            CountsCorrected(self._colour, cards=self.cards.value, reading=self._controller.view_state.reading)
        )

    def _set_burnt(self) -> None:
        self._controller.tell(
            CountsCorrected(self._colour, burnt=self.burnt.value, reading=self._controller.view_state.reading)
        )
