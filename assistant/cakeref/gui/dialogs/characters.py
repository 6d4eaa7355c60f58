"""Describe the characters on the backs of the cards. The form is built from the fields of `Character`."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from enum import StrEnum
from itertools import count, permutations
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QWidget

from cakeref.gui import glyphs
from cakeref.gui.widgets import (
    CheckBox,
    Dropdown,
    Stepper,
    button,
    column,
    frame,
    label,
    row,
    scrolling,
    set_tip,
    toggle,
)
from cakeref.i18n import Translator
from cakeref.i18n.house import choice_name, option_help, option_label
from cakeref.message import shortened
from cakeref.player_names import LONGEST_NAME
from cakeref.rules import Character, Phase, Prize
from cakeref.rules.parts import SUBJECTS_EACH

Draft = dict[str, Any]
_ORDERS = [order for order in permutations(Phase) if order.index(Phase.ACTIVATE) < order.index(Phase.RECYCLE)]


class Field(NamedTuple):
    widget: QWidget
    get: Callable[[], Any]
    put: Callable[[Any], object]


def _choice(options: dict[str, Any]) -> Field:
    box, values = Dropdown(), list(options.values())
    box.addItems(list(options))
    return Field(box, lambda: values[box.currentIndex()], lambda value: box.setCurrentIndex(values.index(value)))


def _prizes(tr: Translator) -> Field:
    chips = {prize: toggle(choice_name(tr, prize), lambda: None, glyph=glyphs.reward(prize)) for prize in Prize}
    loaded: list[Prize] = []  # a file may add a reward twice, which a chip cannot show but must not lose

    def put(prizes: tuple[Prize, ...]) -> None:
        loaded[:] = prizes
        for prize, chip in chips.items():
            chip.setChecked(prize in prizes)

    def get() -> tuple[Prize, ...]:
        ticked = [prize for prize, chip in chips.items() if chip.isChecked()]
        return (*(prize for prize in loaded if prize in ticked), *(prize for prize in ticked if prize not in loaded))

    return Field(frame(row(*chips.values(), spacing=3)), get, put)


def _field(tr: Translator, name: str, example: object) -> Field:
    if isinstance(example, bool):
        box = CheckBox()
        box.setMinimumHeight(28)
        return Field(box, box.isChecked, box.setChecked)
    if isinstance(example, int):
        stepper = Stepper(option_label(tr, name), SUBJECTS_EACH)
        return Field(stepper, lambda: stepper.value, stepper.show_value)
    if isinstance(example, StrEnum):
        return _choice({choice_name(tr, choice): choice for choice in type(example)})  # type: ignore[arg-type]
    if isinstance(example, str):
        line = QLineEdit()

        def show_text(text: str) -> None:
            line.setMaxLength(max(LONGEST_NAME, len(text)))  # A longer name from a file is kept.
            line.setText(text)

        return Field(line, line.text, show_text)
    if name == "phase_order":
        return _choice({" → ".join(choice_name(tr, phase) for phase in order): order for order in _ORDERS})
    return _prizes(tr)


def _draft(character: Character) -> Draft:
    return {field.name: getattr(character, field.name) for field in fields(character)}


class CharactersPage(QWidget):
    """Holds drafts, which may be invalid while they are being edited."""

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self._drafts: list[Draft] = []
        self._open: Draft | None = None
        self.fields = {name: _field(tr, name, value) for name, value in _draft(Character("example")).items()}
        self.list = QListWidget()
        self.list.setFixedWidth(200)
        self.list.currentRowChanged.connect(self._select)
        self.add, self.remove = button(tr("Add"), self._add), button(tr("Remove"), self._remove)
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=6)
        form.setContentsMargins(0, 0, 8, 0)
        for name, field in self.fields.items():
            title = label(option_label(tr, name))
            title.setMinimumHeight(28)
            form.addRow(title, field.widget)
            field.widget.setAccessibleName(option_label(tr, name))
            for widget in (title, field.widget):
                set_tip(widget, option_help(tr, name))
        name_field = self.fields["name"].widget
        assert isinstance(name_field, QLineEdit)
        name_field.textEdited.connect(lambda text: self.list.currentItem().setText(text))
        self._form = scrolling(form)
        layout = row(column(self.list, row(self.add, self.remove)), self._form, spacing=16)
        layout.setContentsMargins(0, 12, 0, 0)
        self.setLayout(layout)

    def show_characters(self, characters: Sequence[Character]) -> None:
        self._list([_draft(character) for character in characters], 0)

    def characters(self) -> tuple[Character, ...]:
        """Raises CakerefError for one that makes no sense."""
        self._store()
        return tuple(Character(**draft) for draft in self._drafts)

    def _list(self, drafts: list[Draft], chosen: int) -> None:
        self._drafts, self._open = [], None
        self.list.clear()
        self._drafts = drafts
        self.list.addItems([shortened(draft["name"], LONGEST_NAME) for draft in drafts])
        self.list.setCurrentRow(min(chosen, len(drafts) - 1))
        self._form.setEnabled(bool(drafts))
        self.remove.setEnabled(bool(drafts))

    def _store(self) -> None:
        if self._open is not None:
            self._open.update({name: field.get() for name, field in self.fields.items()})

    def _select(self, index: int) -> None:
        self._store()
        self._open = self._drafts[index] if 0 <= index < len(self._drafts) else None
        for name, value in (self._open or {}).items():
            self.fields[name].put(value)

    def _add(self) -> None:
        self._store()
        taken = {draft["name"] for draft in self._drafts}
        name = next(name for number in count(1) if (name := self._tr("Character {number}", number=number)) not in taken)
        self._list([*self._drafts, _draft(Character(name))], len(self._drafts))
        self.fields["name"].widget.setFocus()

    def _remove(self) -> None:
        self._list([draft for draft in self._drafts if draft is not self._open], self.list.currentRow())
