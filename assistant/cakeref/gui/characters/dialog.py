"""The one place for the owner's characters: their pictures, their names and their rules."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QListWidget, QListWidgetItem, QMenu, QPushButton

from cakeref.deck import Deck
from cakeref.deck_file import SUFFIX, DescribedDeck, load_deck, save_deck
from cakeref.gui.characters.capture import CaptureDialog
from cakeref.gui.characters.rule_form import RuleForm
from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import FormDialog, present
from cakeref.gui.jobs import run_job, stop_jobs
from cakeref.gui.save_actions import ask_for_path
from cakeref.gui.views.card import CardView, card_icon
from cakeref.gui.widgets import CheckBox, ask, button, column, frame, label, row, set_tip
from cakeref.i18n.house import described_rule, option_label
from cakeref.i18n.names import listed
from cakeref.message import shortened
from cakeref.outputs import claim
from cakeref.presenters.card_capture import CardCapture
from cakeref.presenters.card_photos import PhotographedCards, card_in_photo, cards_in_photos, turned_round
from cakeref.presenters.deck_draft import DeckDraft, DraftCard, cards_of
from cakeref.rules import Character

MOST_LISTED = 6  # names or problems in one message


class CharactersDialog(FormDialog):
    """`save` is given the deck, and whether to play with it. If it raises CakerefError, the dialog stays open."""

    def __init__(self, context: WindowContext, save: Callable[[DescribedDeck, bool], None]) -> None:
        tr, house = context.translator, context.usual_house
        super().__init__(tr, context.dialog_parent, option_label(tr, "characters"), tr("Save"))
        self._context, self._save = context, save
        self.draft = DeckDraft(DescribedDeck(house.characters, context.usual_deck))
        self._at: int | None = None
        self.list = QListWidget()
        self.list.setAccessibleName(self.windowTitle())
        self.list.setIconSize(QSize(30, 42))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedWidth(270)
        self.list.currentRowChanged.connect(self._choose)
        self.card, self.form = CardView(), RuleForm(tr)
        self.form.name.editingFinished.connect(lambda: self.attempt(self._rename))
        self.form.described.connect(self._describe)
        self.form.next_wanted.connect(self._next)
        self._turn = button(tr("Turn round"), self._turn_round, "chip")
        self._new_picture = self._picture_menu()
        self.in_use = CheckBox(option_label(tr, "use_characters"))
        self.in_use.setChecked(house.use_characters)
        self._status = label(role="muted")
        self._lay_out()
        self.in_use.setHidden(house.use_characters)  # It is in the house rules, and here only as a reminder.
        self.resize(1160, 660)
        self._show_list(0)

    def _lay_out(self) -> None:
        tr = self._tr
        camera = button(tr("Show cards to the camera…"), partial(self._capture, None), "primary")
        camera.setEnabled(self._has_camera)
        set_tip(camera, "" if self._has_camera else tr("Choose a camera on the start screen first."))
        photos = button(tr("Choose photos…"), self._ask_for_photos)
        folder = button(tr("Choose a folder…"), self._ask_for_folder)
        by_name = button(tr("Add one with no picture"), self._add_by_name)
        picture = column(
            self.card, row(None, self._turn, self._new_picture, button(tr("Remove"), self._remove, "chip"), None)
        )
        editor = row(spacing=20)
        editor.addLayout(picture, 4)
        editor.addWidget(self.form, 5)
        self._editor = frame(editor)
        files = button(tr("Import…"), self._ask_to_import), button(tr("Export…"), self._ask_to_export)
        self.lay_out(
            row(camera, photos, folder, by_name, None),
            row(self.list, self._editor, spacing=20),
            extras=(*files, self.in_use, self._status),
        )

    def _picture_menu(self) -> QPushButton:
        tr = self._tr
        made = button(tr("New picture"), lambda: None, "chip")
        menu = QMenu(made)
        menu.addAction(tr("With the camera…"), lambda: self._capture(self._at)).setEnabled(self._has_camera)
        menu.addAction(tr("From a photo…"), self._ask_for_photo)
        made.setMenu(menu)
        return made

    @property
    def _has_camera(self) -> bool:
        controller = self._context.game.controller
        return bool(controller and controller.source_status.live)

    def collect(self) -> None:
        self._rename()
        self._save(self.draft.deck, self.in_use.isChecked())

    def has_changes(self) -> bool:
        """A name that is refused was still typed, and counts."""
        renamed = self.attempt(self._rename)
        return not renamed or self.draft.changed or self.in_use.isChecked() != self._context.usual_house.use_characters

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends a name. It must not close the dialog with nineteen cards to go."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused := self.focusWidget(), QAbstractButton):
            focused.click()
        else:
            self.focusNextChild()

    def done(self, result: int) -> None:
        stop_jobs(self)
        super().done(result)

    # One card

    def _show_list(self, at: int | None) -> None:
        tr, cards = self._tr, self.draft.cards
        with QSignalBlocker(self.list):
            while self.list.count() > len(cards):
                self.list.takeItem(len(cards))
            for index, card in enumerate(cards):
                if index == self.list.count():
                    self.list.addItem(QListWidgetItem())
                self.list.item(index).setIcon(card_icon(card.jpeg))
                self._show_entry(index)
            self._at = min(at or 0, len(cards) - 1) if cards else None
            self.list.setCurrentRow(-1 if self._at is None else self._at)
        taught = len(self.draft.pictures)
        count = tr.plural("cakeref can recognise {n} card.", "cakeref can recognise {n} cards.", taught)
        self._status.setText(count if taught else tr("Once it has seen your cards, cakeref recognises them in play."))
        self._show_card()

    def _show_entry(self, at: int) -> None:
        character = self.draft.cards[at].character
        self.list.item(at).setText(f"{character.name}\n{described_rule(self._tr, character)}")

    def _show_card(self) -> None:
        self._editor.setEnabled(self._at is not None)
        if self._at is None:
            self.card.show_card("", None)
            return
        card = self.draft.cards[self._at]
        self.card.show_card(card.character.name, card.jpeg)
        self.form.show_character(card.character, [one.character.name for one in self.draft.cards if not one.jpeg])
        self.form.next.setEnabled(self._at + 1 < len(self.draft.cards))
        self._turn.setEnabled(card.jpeg is not None)

    def _choose(self, at: int) -> None:
        self._at = at if at >= 0 else None
        self._show_card()

    def _next(self) -> None:
        if self._at is not None and self.attempt(self._rename) and self._at + 1 < len(self.draft.cards):
            self.list.setCurrentRow(self._at + 1)
            self._start_typing()

    def _start_typing(self) -> None:
        self.form.name.setFocus()
        self.form.name.selectAll()

    def _rename(self) -> None:
        if self._at is not None and self.form.name.text() != self.draft.cards[self._at].character.name:
            self._show_list(self.draft.rename(self._at, self.form.name.text()))

    def _describe(self, character: Character) -> None:
        if self._at is not None:
            self.draft.describe(self._at, character)
            self._show_entry(self._at)

    def _set_picture(self, jpeg: bytes) -> None:
        if self._at is not None:
            self.draft.set_picture(self._at, jpeg)
            self._show_list(self._at)

    def _turn_round(self) -> None:
        if self.attempt(self._rename) and (jpeg := self.card.jpeg):
            self.attempt(lambda: self._set_picture(turned_round(jpeg)))

    def _remove(self) -> None:
        tr, at = self._tr, self._at

        def remove() -> None:
            assert at is not None
            del self.draft.cards[at]
            self._show_list(at)

        question = tr("Remove “{name}”, with its picture and its rule?", name=shortened(self.form.name.text(), 60))
        ask(self, self.windowTitle(), question, {tr("Remove"): remove, tr("Cancel"): None})

    # New cards

    def _add(self, cards: Sequence[DraftCard]) -> None:
        if cards and self.attempt(lambda: self._show_list(self.draft.add(cards))):
            self._start_typing()

    def _add_or_ask(self, cards: Sequence[DraftCard]) -> None:
        tr, clashing = self._tr, self.draft.would_replace(cards)
        if not clashing:
            self._add(cards)
            return
        names = [shortened(card.character.name, 40) for card in clashing]
        question = tr.plural(
            "You have this character already: {names}. Replace it?",
            "You have {n} of these characters already: {names}. Replace them?",
            len(names),
            names=listed(tr, names) if len(names) <= MOST_LISTED else f"{', '.join(names[:MOST_LISTED])}…",
        )
        answers = {
            tr("Keep mine"): partial(self._add, [card for card in cards if card not in clashing]),
            tr("Replace"): partial(self._add, cards),
            tr("Cancel"): None,
        }
        ask(self, self.windowTitle(), question, answers)

    def _add_by_name(self) -> None:
        if self.attempt(self._rename):
            self._add([DraftCard(Character(next(self.draft.free_names(self._tr)), judged_by_players=True))])

    def _other_pictures(self, at: int | None) -> Deck:
        name = None if at is None else self.draft.cards[at].character.name
        return tuple(picture for picture in self.draft.pictures if picture.name != name)

    def _capture(self, retaking: int | None) -> None:
        controller = self._context.controller
        capture = CardCapture(self._other_pictures(retaking), self.draft.free_names(self._tr))
        dialog = CaptureDialog(self._tr, lambda: controller.image, capture, retaking is not None, self)
        if controller.pause_for_teaching():
            dialog.finished.connect(controller.resume)
        if retaking is None:
            present(dialog, lambda: self._add([DraftCard.of_picture(picture) for picture in capture.taken]))
        else:
            present(dialog, lambda: self._set_picture(capture.taken[0].jpeg))

    def _ask_for_photo(self) -> None:
        title = self._tr("Choose a photo of the card")
        if path := QFileDialog.getOpenFileName(self, title)[0]:
            run_job(self._tr, self, title, lambda _: card_in_photo(Path(path)), self._set_picture)

    def _ask_for_photos(self) -> None:
        if paths := QFileDialog.getOpenFileNames(self, self._tr("Choose photos of your cards"))[0]:
            self._read_photos(paths)

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self._tr("Choose photos of your cards")):
            self._read_photos([folder])

    def _read_photos(self, paths: Sequence[str]) -> None:
        tr = self._tr

        def add(found: PhotographedCards) -> None:
            adding = partial(self._add_or_ask, [DraftCard.of_picture(picture) for picture in found.pictures])
            if not found.problems:
                adding()
                return
            lines = [tr.say(problem) for problem in found.problems[:MOST_LISTED]]
            if more := len(found.problems) - len(lines):
                lines.append(tr.plural("{n} more", "{n} more", more))
            ask(self, tr("Some photos were skipped"), "\n".join(lines), {tr("Close"): adding})

        work = partial(cards_in_photos, list(map(Path, paths)), self.draft.pictures, self.draft.free_names(tr))
        run_job(tr, self, tr("Finding the cards"), work, add)

    # The deck as a file

    def _ask_to_import(self) -> None:
        if path := QFileDialog.getOpenFileName(self, self._tr("Import a deck"), "", f"*{SUFFIX};;*")[0]:
            self.problem.hide()
            run_job(
                self._tr, self, self._tr("Import a deck"), lambda _: cards_of(load_deck(Path(path))), self._add_or_ask
            )

    def _ask_to_export(self) -> None:
        def export(path: Path) -> None:
            claim(path, self._context.files_in_use())
            save_deck(self.draft.deck, path)
            self._status.setText(self._tr("Saved as {path}.", path=shortened(path.name, 40)))

        if self.attempt(self._rename) and (path := ask_for_path(self, self._tr("Export the deck"), "deck", SUFFIX)):
            self.attempt(partial(export, path))
