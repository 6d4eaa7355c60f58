"""One character: its name, its printed text, and the sentences that say what it does."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit, QPlainTextEdit, QWidget

from cakeref.deck_file import LONGEST_TEXT
from cakeref.gui.characters.long_form import LongFormDialog
from cakeref.gui.dialogs.form import present
from cakeref.gui.widgets import CheckBox, button, column, frame, label, literal, row, scrolling
from cakeref.i18n import Translator
from cakeref.i18n.house import described_rule, option_help, option_label
from cakeref.player_names import LONGEST_NAME
from cakeref.presenters.quick_rules import QUICK_RULES, QuickRule, judged_by_players, never_plain
from cakeref.rules import Character
from cakeref.rules.house import PLAIN


class RuleForm(QWidget):
    """The dialog reads the name from `name`, since only it knows the other characters."""

    described = Signal(object)  # the Character as it now is
    next_wanted = Signal()

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self._character = PLAIN
        self.name = QLineEdit()
        self.name.setAccessibleName(option_label(tr, "name"))
        self._suggested = QStringListModel(self)
        self.name.setCompleter(QCompleter(self._suggested, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
        self.text = QPlainTextEdit(placeholderText=tr("Type it if you want the players to see it during the game."))
        self.text.setAccessibleName(option_label(tr, "text"))
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(56)
        self.text.textChanged.connect(self._typed)
        self.sentences = {rule: CheckBox(literal(rule.sentence(tr))) for rule in QUICK_RULES}
        for rule, box in self.sentences.items():
            box.clicked.connect(partial(self._toggle, rule))
        self.summary = label(wrap=True)
        more = button(tr("Something else…"), self._open_long_form, "link")
        judge = button(tr("I will judge this one myself"), self._leave_to_players)
        self.next = button(tr("Next card"), self.next_wanted.emit)
        self.setLayout(
            column(
                row(label(option_label(tr, "name"), "strong"), self.name),
                column(label(option_label(tr, "text"), "strong"), self.text, spacing=3),
                row(label(tr("What does it do?"), "strong"), None, more),
                scrolling(column(*self.sentences.values(), None, spacing=3)),
                frame(column(self.summary, margin=8), "chosen"),
                row(judge, None, self.next),
                spacing=6,
            )
        )

    def show_character(self, character: Character, suggested_names: list[str]) -> None:
        self._suggested.setStringList(suggested_names)
        self.name.setMaxLength(max(LONGEST_NAME, len(character.name)))  # A longer name from a file is kept.
        self.name.setText(character.name)
        if character.text != self.text.toPlainText():
            with QSignalBlocker(self.text):
                self.text.setPlainText(character.text)
        self._show_rule(character)

    def _show_rule(self, character: Character) -> None:
        tr, self._character = self._tr, character
        for rule, box in self.sentences.items():
            box.setChecked(rule.holds_for(character))
        undescribed = character == judged_by_players(character)
        self.summary.setText(option_help(tr, "judged_by_players") if undescribed else described_rule(tr, character))

    def _describe(self, character: Character) -> None:
        self._show_rule(character)
        self.described.emit(character)

    def _typed(self) -> None:
        text = self.text.toPlainText()
        if len(text) > LONGEST_TEXT:
            self.text.setPlainText(text[:LONGEST_TEXT])
        else:
            self._describe(replace(self._character, text=text))

    def _toggle(self, rule: QuickRule, *_: object) -> None:
        self._describe(rule.toggled_in(self._character))

    def _leave_to_players(self) -> None:
        self._describe(judged_by_players(self._character))
        self.next_wanted.emit()

    def _open_long_form(self) -> None:
        """A card that had no rule is about to get one, so it is no longer left to the players."""
        self.name.clearFocus()
        undescribed = self._character == judged_by_players(self._character)
        start = replace(self._character, judged_by_players=False) if undescribed else self._character
        dialog = LongFormDialog(self._tr, self, start)
        present(dialog, lambda: self._describe(never_plain(dialog.character)))
