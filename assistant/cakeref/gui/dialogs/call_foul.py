"""The players call a foul that cakeref did not see."""

from PySide6.QtWidgets import QFormLayout, QWidget

from cakeref.gui import glyphs
from cakeref.gui.dialogs.form import FormDialog
from cakeref.gui.widgets import Dropdown, label
from cakeref.presenters.offers import callable_rules
from cakeref.presenters.scores import letter
from cakeref.presenters.view_state import ViewState
from cakeref.referee import FoulCalled, Turn


class CallFoulDialog(FormDialog):
    def __init__(self, parent: QWidget, view_state: ViewState, turn: Turn | None) -> None:
        """`turn` is the one that is offered first. None stands for the latest."""
        tr, words, verdict = view_state.tr, view_state.words, view_state.snapshot.verdict
        super().__init__(tr, parent, tr("Call a foul"), tr("Call the foul"))
        assert verdict.game
        self._players, self._on_turn = verdict.players, verdict.game.turn
        self._turns: list[Turn | None] = [*reversed(verdict.all_turns)]
        self._turns[:0] = [] if verdict.current or (verdict.over and verdict.turns) else [None]
        self._rules = callable_rules(tr)
        self.turn, self.player, self.rule = Dropdown(), Dropdown(), Dropdown(placeholderText=tr("Choose a rule"))
        self.turn.addItems([words.turn_title(one) if one else tr("The turn that is beginning") for one in self._turns])
        for colour in self._players:
            self.player.addItem(glyphs.icon(glyphs.badge(colour, letter(tr, colour))), words.player(colour))
        self.rule.addItems([*self._rules.values()])
        self.rule.setMaxVisibleItems(16)
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        for name, box in ((tr("Which rule?"), self.rule), (tr("Who broke it?"), self.player), (tr("When?"), self.turn)):
            box.setAccessibleName(name)
            form.addRow(label(name), box)
        self.lay_out(label(tr("The foul goes into the record. No piece on the map changes."), "muted", wrap=True), form)
        self.rule.currentIndexChanged.connect(lambda index: self.ok.setEnabled(index >= 0))
        self.ok.setEnabled(False)
        self.turn.currentIndexChanged.connect(self._blame_its_player)
        self.turn.setCurrentIndex(self._turns.index(turn or next(filter(None, self._turns), None)))
        self._blame_its_player()
        self.setMinimumWidth(480)

    @property
    def called(self) -> FoulCalled:
        turn, player = self._turns[self.turn.currentIndex()], self._players[self.player.currentIndex()]
        return FoulCalled.of(turn, player, [*self._rules][self.rule.currentIndex()])

    def _blame_its_player(self) -> None:
        turn = self._turns[self.turn.currentIndex()]
        self.player.setCurrentIndex(self._players.index(turn.player if turn else self._on_turn))
