"""Correct what the camera cannot see of a player: the turn, the phase, cards in hand and burnt cakes."""

from PySide6.QtWidgets import QWidget

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import Dropdown, ElidedLabel, GlyphIcon, Stepper, button, column, label, row
from cakeref.i18n import Translator
from cakeref.i18n.names import phase_name
from cakeref.presenters.phases import phase_now
from cakeref.presenters.scores import describe_score, letter, scores
from cakeref.presenters.view_state import ViewState
from cakeref.referee import CountsCorrected, TurnCorrected
from cakeref.rules import Colour, Phase
from cakeref.rules.parts import CAKES_EACH, CARDS_IN_BOX


class PlayerEditor(QWidget):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr, self._controller = tr, controller
        self._colour = Colour.RED
        self._mark, self._name = GlyphIcon(glyphs.badge(self._colour), 26), ElidedLabel(role="heading")
        self._counts = label(role="muted", wrap=True)
        self.phase = Dropdown(placeholderText=tr("Choose a phase"))
        self.phase.addItems([phase_name(tr, phase) for phase in Phase])
        self.phase.setAccessibleName(tr("Give this player the turn"))
        self.phase.activated.connect(lambda index: self._set_turn(list(Phase)[index]))
        self.cards, self.burnt = Stepper(tr("Cards in hand"), CARDS_IN_BOX), Stepper(tr("Burnt cakes"), CAKES_EACH)
        self._cards_exact = button(tr("Confirm this count"), self._set_cards, "link")
        self._burnt_exact = button(tr("Confirm this count"), self._set_burnt, "link")
        self.cards.changed.connect(self._set_cards)
        self.burnt.changed.connect(self._set_burnt)
        close = button("", controller.close_panel, "link", glyphs.symbol("close"), tr("Close"))
        self.setLayout(
            column(
                row(self._mark, self._name, None, close),
                self._counts,
                column(label(self.phase.accessibleName(), "strong"), self.phase, spacing=2),
                column(label(tr("Cards in hand"), "strong"), row(self.cards, self._cards_exact, None), spacing=2),
                column(label(tr("Burnt cakes"), "strong"), row(self.burnt, self._burnt_exact, None), spacing=2),
                spacing=12,
            )
        )

    def show_player(self, colour: Colour, view_state: ViewState) -> None:
        game = view_state.game
        assert game
        self._colour, player = colour, game.player(colour)
        self._mark.show_glyph(glyphs.badge(colour, letter(self._tr, colour)))
        self._name.setText(view_state.words.player(colour))
        self._counts.setText(
            "".join(describe_score(self._tr, one) for one in scores(view_state) if one.colour is colour)
        )
        on_turn = view_state.turn_known and game.turn is colour
        self.phase.setCurrentIndex(list(Phase).index(phase_now(view_state, game)) if on_turn else -1)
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
