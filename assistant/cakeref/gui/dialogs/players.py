"""Who plays, by what name, and in which order."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from cakeref.errors import CakerefError
from cakeref.gui import glyphs
from cakeref.gui.dialogs.form import FormDialog
from cakeref.gui.views.start import name_field
from cakeref.gui.widgets import CheckBox, GlyphIcon, button, column, frame, label, row
from cakeref.i18n import Translator
from cakeref.i18n.names import colour_name
from cakeref.message import Message
from cakeref.presenters.scores import letter
from cakeref.rules import Colour
from cakeref.rules.parts import MIN_PLAYERS


class PlayersDialog(FormDialog):
    def __init__(
        self, tr: Translator, parent: QWidget, players: Sequence[Colour], names: Mapping[Colour, str], accept: str
    ) -> None:
        super().__init__(tr, parent, tr("Players"), accept)
        self._order = [*players, *(colour for colour in Colour if colour not in players)]
        self._optional = not players
        self.playing = {colour: CheckBox() for colour in Colour}
        self.fields = {colour: name_field(tr, colour, names.get(colour, "")) for colour in Colour}
        self.earlier = {
            colour: button("", partial(self._move_up, colour), None, glyphs.symbol("up"), tr("Play earlier"))
            for colour in Colour
        }
        self._list = column()
        for colour in self._order:
            self.playing[colour].setChecked(colour in players)
            self.playing[colour].setAccessibleName(colour_name(tr, colour))
            mark = GlyphIcon(glyphs.badge(colour, letter(tr, colour)), 24)
            self._list.addWidget(frame(row(self.playing[colour], mark, self.fields[colour], self.earlier[colour])))
        self.lay_out(
            label(tr("Tick the colours in play, and put them in the order of their turns."), "muted"), self._list
        )
        self.earlier[self._order[0]].setEnabled(False)
        self.setMinimumWidth(440)

    @property
    def players(self) -> tuple[Colour, ...]:
        return tuple(colour for colour in self._order if self.playing[colour].isChecked())

    @property
    def names(self) -> dict[Colour, str]:
        return {colour: field.text() for colour, field in self.fields.items() if field.text().strip()}

    def collect(self) -> None:
        if len(self.players) < MIN_PLAYERS and (self.players or not self._optional):
            raise CakerefError(Message("A game needs at least two players."))

    def _move_up(self, colour: Colour) -> None:
        index = self._order.index(colour)
        self._order.insert(index - 1, self._order.pop(index))
        if (item := self._list.takeAt(index)) and (line := item.widget()):
            self._list.insertWidget(index - 1, line)
        for one, earlier in self.earlier.items():
            earlier.setEnabled(one is not self._order[0])
