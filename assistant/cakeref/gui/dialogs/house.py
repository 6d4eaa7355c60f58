"""The house options. The characters go with them to and from a file, but are edited in their own dialog."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFileDialog, QGridLayout, QWidget

from cakeref.gui.dialogs.form import FormDialog
from cakeref.gui.widgets import CheckBox, ask, button, column, label, literal, scrolling
from cakeref.house_file import load_house_rules, save_house_rules
from cakeref.i18n import Translator
from cakeref.i18n.house import option_help, option_label, preset_name
from cakeref.rules import HouseRules
from cakeref.rules.house import PRESETS
from cakeref.session.usual_house import options_of


class HouseDialog(FormDialog):
    def __init__(self, tr: Translator, parent: QWidget, house: HouseRules) -> None:
        super().__init__(tr, parent, tr("House rules"), tr("Use these rules"))
        self.house = self._before = house
        names = sorted(options_of(house), key=lambda name: name != "use_characters")
        self.options = {name: CheckBox(literal(option_label(tr, name))) for name in names}
        grid = QGridLayout()
        grid.setSpacing(12)
        grid.setContentsMargins(0, 0, 8, 0)
        for index, (name, box) in enumerate(self.options.items()):
            help_text = label(option_help(tr, name), "small", wrap=True)
            help_text.setIndent(26)
            box.setAccessibleDescription(help_text.text())
            grid.addLayout(column(box, help_text, None, spacing=0), *divmod(index, 2))
        presets = [
            button(preset_name(tr, name), partial(self._take_preset, preset)) for name, preset in PRESETS.items()
        ]
        files = button(tr("Load…"), self._load), button(tr("Save as…"), self._save)
        why = tr(
            "These rules are unconfirmed, or differ from table to table. "
            "If you change one, cakeref judges the whole game again."
        )
        self.lay_out(label(why, "muted", wrap=True), scrolling(grid), extras=(*presets, *files))
        self.resize(980, 620)
        self._show(house)

    def collect(self) -> None:
        ticked: dict[str, Any] = {name: box.isChecked() for name, box in self.options.items()}
        self.house = replace(self.house, **ticked)

    def has_changes(self) -> bool:
        self.collect()
        return self.house != self._before

    def _show(self, house: HouseRules) -> None:
        for name, box in self.options.items():
            box.setChecked(getattr(house, name))

    def _take_preset(self, preset: HouseRules) -> None:
        """The characters, and which way the table plays, are no part of a preset."""
        for name, box in self.options.items():
            if name not in ("use_characters", "right_to_left"):
                box.setChecked(getattr(preset, name))

    def _load(self) -> None:
        if path := QFileDialog.getOpenFileName(self, self.windowTitle(), "", "TOML (*.toml);;*")[0]:
            self.attempt(lambda: self._take_file(load_house_rules(path)))

    def _take_file(self, loaded: HouseRules) -> None:
        tr = self._tr

        def take_characters() -> None:
            self.house = replace(self.house, characters=loaded.characters)

        self._show(loaded)
        if set(self.house.characters) <= {*loaded.characters, *HouseRules().characters}:
            take_characters()
        else:
            question = tr("This file has other characters than the ones that you have described. Which do you want?")
            ask(self, self.windowTitle(), question, {tr("Those in the file"): take_characters, tr("My own"): None})

    def _save(self) -> None:
        if self.attempt(self.collect) and (
            path := QFileDialog.getSaveFileName(self, self.windowTitle(), "house-rules.toml", "TOML (*.toml)")[0]
        ):
            self.attempt(lambda: save_house_rules(self.house, path))
