"""Correct what one room holds. Every change is one click and takes effect at once."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from cakeref.gui import glyphs
from cakeref.gui.widgets import GlyphIcon, Stepper, button, column, label, row, toggle
from cakeref.i18n import Translator
from cakeref.i18n.names import colour_name, prize_name, token_name
from cakeref.presenters.scores import letter
from cakeref.rules import Colour, Prize, Rewards, Room, Token
from cakeref.rules.parts import CAKES_EACH, SUBJECTS_EACH
from cakeref_models.outputs import ICONS_PER_FACE


class RoomEditor(QWidget):
    pieces_changed = Signal(object)  # the Room as it should be
    token_toggled = Signal(object, bool)
    rewards_changed = Signal(object)
    removed = Signal()
    tile_wanted = Signal()

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._room = Room()
        self.subjects = {
            colour: Stepper(f"{tr('Subjects')}: {colour_name(tr, colour)}", SUBJECTS_EACH) for colour in Colour
        }
        self.cakes = {colour: Stepper(f"{tr('Cakes')}: {colour_name(tr, colour)}", CAKES_EACH) for colour in Colour}
        self.rewards = {prize: Stepper(prize_name(tr, prize), ICONS_PER_FACE) for prize in Prize}
        self.tokens = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(4)
        columns = (
            (tr("Subjects"), [(glyphs.badge(c, letter(tr, c)), self.subjects[c]) for c in Colour]),
            (tr("Cakes"), [(glyphs.cake(colour), self.cakes[colour]) for colour in Colour]),
            (tr("Rewards"), [(glyphs.reward(prize), self.rewards[prize]) for prize in Prize]),
        )
        for across, (title, steppers) in enumerate(columns):
            grid.addWidget(label(title, "caption"), 0, across)
            for down, (glyph, stepper) in enumerate(steppers, 1):
                grid.addLayout(
                    row(GlyphIcon(glyph, 22, stepper.accessibleName()), stepper, None, spacing=4), down, across
                )
                stepper.changed.connect(self._rewards_stepped if across == 2 else self._pieces_stepped)
        for token in Token:
            self.tokens[token] = toggle(
                "", partial(self._toggle, token), "chip", glyphs.token(token), token_name(tr, token)
            )
        grid.addLayout(row(*self.tokens.values(), None, spacing=4), len(Prize), 0, 1, 2)
        self.remove = button(tr("Remove this tile"), self.removed.emit, "link")
        self.add = button(tr("Add a missing tile"), self.tile_wanted.emit, "link")
        self.confirm = button(tr("Confirm it as it is"), self._pieces_stepped, "chip")
        heading = row(label(tr("Correct this room"), "strong"), None, self.confirm)
        self.setLayout(column(heading, grid, row(self.add, None, self.remove, spacing=0), spacing=4))

    def show_room(self, room: Room, sure: bool, editable: bool) -> None:
        self._room = room
        self.setEnabled(editable)
        self.confirm.setVisible(not sure)
        for colour in Colour:
            self.subjects[colour].show_value(room.subjects.count(colour))
            self.cakes[colour].show_value(room.cakes.count(colour))
        for prize, count in zip(Prize, room.rewards or Rewards(), strict=True):
            self.rewards[prize].show_value(count)
        for token, chip in self.tokens.items():
            chip.setChecked(token in room.tokens)

    def _pieces_stepped(self) -> None:
        subjects, cakes = ({colour: one.value for colour, one in kind.items()} for kind in (self.subjects, self.cakes))
        self.pieces_changed.emit(Room.of(subjects, cakes, self._room.tokens))

    def _rewards_stepped(self) -> None:
        self.rewards_changed.emit(Rewards(*(stepper.value for stepper in self.rewards.values())))

    def _toggle(self, token: Token) -> None:
        self.token_toggled.emit(token, self.tokens[token].isChecked())
