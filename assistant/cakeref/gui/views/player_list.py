"""The four colours with their players' names and, where it is chosen, who plays in which order."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QLineEdit, QWidget

from cakeref.errors import CakerefError
from cakeref.gui import glyphs
from cakeref.gui.widgets import CheckBox, GlyphIcon, button, column, frame, label, row, set_role
from cakeref.i18n import Translator
from cakeref.i18n.names import colour_name
from cakeref.message import Message
from cakeref.player_names import LONGEST_NAME
from cakeref.presenters.scores import letter
from cakeref.rules import Colour
from cakeref.rules.parts import MIN_PLAYERS


def colour_badge(tr: Translator, colour: Colour, side: int) -> GlyphIcon:
    return GlyphIcon(glyphs.badge(colour, letter(tr, colour)), side, colour_name(tr, colour))


def name_field(tr: Translator, colour: Colour, name: str) -> QLineEdit:
    hint = tr("The name of {player}", player=colour_name(tr, colour))
    field = QLineEdit(name, placeholderText=colour_name(tr, colour), maxLength=LONGEST_NAME)
    field.setAccessibleName(hint)
    field.setCursorPosition(0)
    return field


def typed_names(fields: Mapping[Colour, QLineEdit]) -> dict[Colour, str]:
    return {colour: field.text().strip() for colour, field in fields.items() if field.text().strip()}


def check_enough(players: Sequence[Colour]) -> None:
    if len(players) < MIN_PLAYERS:
        raise CakerefError(Message("A game needs at least two players."))


class PlayerList(QWidget):
    def __init__(self, tr: Translator, players: Sequence[Colour], names: Mapping[Colour, str]) -> None:
        super().__init__()
        self._order = list(Colour)
        self.playing = {colour: CheckBox() for colour in Colour}
        self.fields = {colour: name_field(tr, colour, names.get(colour, "")) for colour in Colour}
        self.earlier = {}
        self._places = {colour: label(role="strong") for colour in Colour}
        self._lines = {}
        self._list = column(spacing=6)
        for colour in Colour:
            name = colour_name(tr, colour)
            tip = tr("Move {player} up in the turn order", player=name)
            self.earlier[colour] = button("", partial(self._move_up, colour), "step", glyphs.symbol("up"), tip)
            self.earlier[colour].setFixedSize(30, 30)
            self.playing[colour].setAccessibleName(tr("{player} plays", player=name))
            self.playing[colour].toggled.connect(self._number)
            self._places[colour].setFixedWidth(16)
            parts = self.playing[colour], self._places[colour], colour_badge(tr, colour, 26), self.fields[colour]
            self._lines[colour] = frame(row(*parts, self.earlier[colour], spacing=4))
            self._list.addWidget(self._lines[colour])
        self.setLayout(self._list)
        self.show_players(players)

    @property
    def players(self) -> tuple[Colour, ...]:
        return tuple(colour for colour in self._order if self.playing[colour].isChecked())

    @property
    def names(self) -> dict[Colour, str]:
        return typed_names(self.fields)

    def show_names(self, names: Mapping[Colour, str]) -> None:
        for colour, field in self.fields.items():
            field.setText(names.get(colour, ""))

    def show_players(self, players: Sequence[Colour]) -> None:
        for colour, box in self.playing.items():
            box.setChecked(colour in players)
        self._arrange([*players, *(colour for colour in Colour if colour not in players)])

    def offer_order(self, offered: bool) -> None:
        """Without the order, only the names show."""
        for part in (*self.playing.values(), *self._places.values(), *self.earlier.values()):
            part.setVisible(offered)

    def _move_up(self, colour: Colour) -> None:
        order, index = self._order.copy(), self._order.index(colour)
        order.insert(index - 1, order.pop(index))
        if index == 1 and self.earlier[colour].hasFocus():  # its button is about to be disabled
            self.playing[colour].setFocus()
        self._arrange(order)

    def _arrange(self, order: list[Colour]) -> None:
        stops = self._tab_stops()
        self._order = order
        for index, colour in enumerate(order):
            self._list.insertWidget(index, self._lines[colour])
            self.earlier[colour].setEnabled(index > 0)
        # Starting from the old first stop keeps the list at its place among the screen's other controls.
        for first, second in pairwise([stops[0], *self._tab_stops()]):
            QWidget.setTabOrder(first, second)
        self._number()

    def _tab_stops(self) -> list[QWidget]:
        return [stops[colour] for colour in self._order for stops in (self.playing, self.fields, self.earlier)]

    def _number(self) -> None:
        players = self.players
        for colour, place in self._places.items():
            place.setText(f"{players.index(colour) + 1}." if colour in players else "–")
            set_role(place, "strong" if colour in players else "muted")
