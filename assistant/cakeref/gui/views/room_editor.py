"""Correct what one room holds. Every change is one click and takes effect at once."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout

from cakeref.gui import glyphs
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, Stepper, button, column, label, row
from cakeref.i18n import Translator
from cakeref.i18n.names import colour_name, prize_name, token_name
from cakeref.presenters.scores import letter
from cakeref.rules import Colour, Prize, Rewards, Room, Token
from cakeref.rules.parts import CAKES_EACH, SUBJECTS_EACH
from cakeref_models.outputs import ICONS_PER_FACE


class RoomEditor(QFrame):
    pieces_changed = Signal(object)  # the Room as it should be
    token_toggled = Signal(object, bool)
    rewards_changed = Signal(object)
    removed = Signal()
    tile_wanted = Signal()

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self._room = Room()
        self.subjects = {
            colour: Stepper(f"{tr('Subjects')}: {colour_name(tr, colour)}", SUBJECTS_EACH) for colour in Colour
        }
        self.cakes = {colour: Stepper(f"{tr('Cakes')}: {colour_name(tr, colour)}", CAKES_EACH) for colour in Colour}
        self.rewards = {prize: Stepper(prize_name(tr, prize), ICONS_PER_FACE) for prize in Prize}
        self.tokens = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(2)
        grid.setVerticalSpacing(5)
        lines = (
            (tr("Subjects"), [(glyphs.badge(c, letter(tr, c)), self.subjects[c]) for c in Colour]),
            (tr("Cakes"), [(glyphs.cake(colour), self.cakes[colour]) for colour in Colour]),
            (tr("Rewards"), [(glyphs.reward(prize), self.rewards[prize]) for prize in Prize]),
        )
        for line, (title, steppers) in enumerate(lines):
            grid.addWidget(label(title, "caption"), line, 0)
            for index, (glyph, stepper) in enumerate(steppers):
                cell = row(GlyphIcon(glyph, 20, stepper.accessibleName()), stepper, spacing=3)
                cell.setContentsMargins(6, 0, 0, 0)
                grid.addLayout(cell, line, index + 1, Qt.AlignmentFlag.AlignLeft)
                stepper.changed.connect(self._rewards_stepped if line == 2 else self._pieces_stepped)
        for token in Token:
            toggle = partial(self._toggle, token)
            self.tokens[token] = button("", toggle, "chip", glyphs.token(token), token_name(tr, token))
            self.tokens[token].setCheckable(True)
        self.remove = button(tr("No tile lies here"), self.removed.emit, "link")
        self.add = button(tr("Add a missing tile"), self.tile_wanted.emit, "link")
        self.confirm = button(tr("It is right"), self._pieces_stepped, "link")
        tokens = row(*self.tokens.values(), None, self.add, self.remove, spacing=4)
        tokens.setContentsMargins(6, 0, 0, 0)
        grid.addWidget(label(tr("Tokens"), "caption"), 3, 0)
        grid.addLayout(tokens, 3, 1, 1, len(Prize))
        self.setProperty("role", "card")
        self._hint = ElidedLabel(role="warning")
        self.setLayout(
            column(row(label(tr("Correct this room"), "strong"), self._hint, self.confirm, None), grid, None, margin=10)
        )

    def show_room(self, room: Room, sure: bool, editable: bool) -> None:
        self._room = room
        self.setEnabled(editable)
        self._hint.setText("" if sure else self._tr("The camera is unsure of it."))
        self.confirm.setVisible(not sure)
        for colour in Colour:
            self.subjects[colour].show_value(room.subjects.count(colour))
            self.cakes[colour].show_value(room.cakes.count(colour))
        for prize, count in zip(Prize, room.rewards or Rewards(), strict=True):
            self.rewards[prize].show_value(count)
        for token, toggle in self.tokens.items():
            toggle.setChecked(token in room.tokens)

    def _pieces_stepped(self) -> None:
        subjects, cakes = ({colour: one.value for colour, one in kind.items()} for kind in (self.subjects, self.cakes))
        self.pieces_changed.emit(Room.of(subjects, cakes, self._room.tokens))

    def _rewards_stepped(self) -> None:
        self.rewards_changed.emit(Rewards(*(stepper.value for stepper in self.rewards.values())))

    def _toggle(self, token: Token) -> None:
        self.token_toggled.emit(token, self.tokens[token].isChecked())
