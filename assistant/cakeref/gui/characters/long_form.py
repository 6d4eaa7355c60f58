"""Every modifier of a character's rule. The form is built from the fields of `Character`."""

from collections.abc import Callable
from dataclasses import fields, replace
from enum import StrEnum
from itertools import permutations
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFormLayout, QWidget

from cakeref.errors import CakerefError
from cakeref.gui import glyphs
from cakeref.gui.dialogs.form import FormDialog
from cakeref.gui.widgets import CheckBox, Dropdown, Stepper, frame, label, row, scrolling, set_tip, toggle
from cakeref.i18n import Translator
from cakeref.i18n.house import choice_name, option_help, option_label
from cakeref.message import Message, shortened
from cakeref.rules import Character, Phase, Prize
from cakeref.rules.parts import SUBJECTS_EACH

_AT_LEAST_ONE = ("fewest_movers", "most_movers", "move_distance", "cake_reward_needs")
_ORDERS = [order for order in permutations(Phase) if order.index(Phase.ACTIVATE) < order.index(Phase.RECYCLE)]


class Field(NamedTuple):
    widget: QWidget
    get: Callable[[], Any]
    put: Callable[[Any], object]


def _choice(options: dict[str, Any]) -> Field:
    box, values = Dropdown(), list(options.values())
    box.addItems(list(options))
    return Field(box, lambda: values[box.currentIndex()], lambda value: box.setCurrentIndex(values.index(value)))


def _prizes(tr: Translator, title: str) -> Field:
    chips = {prize: toggle(choice_name(tr, prize), lambda: None, glyph=glyphs.reward(prize)) for prize in Prize}
    for chip in chips.values():
        chip.setAccessibleName(f"{title}: {chip.accessibleName()}")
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
        stepper = Stepper(option_label(tr, name), SUBJECTS_EACH, least=int(name in _AT_LEAST_ONE))
        return Field(stepper, lambda: stepper.value, stepper.show_value)
    if isinstance(example, StrEnum):
        return _choice({choice_name(tr, choice): choice for choice in type(example)})  # type: ignore[arg-type]
    if name == "phase_order":
        return _choice({" → ".join(choice_name(tr, phase) for phase in order): order for order in _ORDERS})
    return _prizes(tr, option_label(tr, name))


class LongFormDialog(FormDialog):
    def __init__(self, tr: Translator, parent: QWidget, character: Character) -> None:
        super().__init__(tr, parent, shortened(character.name, 40), tr("Use this rule"))
        self.character = self._before = character
        names = [field.name for field in fields(character) if field.name not in ("name", "text")]
        self.fields = {name: _field(tr, name, getattr(character, name)) for name in names}
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=2)
        form.setContentsMargins(0, 0, 8, 0)
        for name, field in self.fields.items():
            title = label(option_label(tr, name))
            title.setMinimumHeight(28)
            form.addRow(title, field.widget)
            field.put(getattr(character, name))
            field.widget.setAccessibleName(option_label(tr, name))
            field.widget.setAccessibleDescription(option_help(tr, name))
            for widget in (title, field.widget):
                set_tip(widget, option_help(tr, name))
        how = label(tr("Change what the card changes, and leave the rest alone."), "muted", wrap=True)
        self.lay_out(how, scrolling(form))
        self.resize(760, 660)

    def has_changes(self) -> bool:
        return any(field.get() != getattr(self._before, name) for name, field in self.fields.items())

    def collect(self) -> None:
        values = {name: field.get() for name, field in self.fields.items()}
        if values["fewest_movers"] > values["most_movers"]:
            raise CakerefError(Message("The fewest subjects in a move cannot be more than the most."))
        self.character = replace(self._before, **values)
