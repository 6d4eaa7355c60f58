"""Game nights: the earlier games, and the wins and cakes of each name."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal, SignalInstance
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from cakeref.gui import glyphs
from cakeref.gui.views.game_card import Actions, GameCard
from cakeref.gui.views.game_picture import PictureLoader
from cakeref.gui.widgets import ElidedLabel, button, clear, column, frame, label, row, scrolling, set_role, toggle
from cakeref.i18n import Translator
from cakeref.presenters.history import History
from cakeref.presenters.library import PastGame
from cakeref.record.deleted_games import DAYS_KEPT
from cakeref.record.library import in_library

PAGE = 20  # games; a card for each of hundreds would take seconds to build
MOST_PEOPLE = 100


class HistoryScreen(QWidget):
    back_wanted = Signal()
    undo_wanted = Signal()
    replay_wanted = Signal(object)  # a PastGame, as are the others
    continue_wanted = Signal(object)
    rematch_wanted = Signal(object)
    rename_wanted = Signal(object)
    delete_wanted = Signal(object)
    restore_wanted = Signal(object)

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self.pictures = PictureLoader(self)
        self.cards: list[GameCard] = []
        self._games: Sequence[PastGame] = ()
        self._deleted: Sequence[PastGame] = ()
        self.back = button(tr("Go back"), self.back_wanted.emit, glyph=glyphs.symbol("back"))
        self.deleted = toggle(tr("Show deleted games"), self._switch_list, None)
        self.said = label(wrap=True)
        self.undo = button(tr.within("history", "Undo"), self.undo_wanted.emit, "chip", glyphs.symbol("undo"))
        notice = row(margin=6)
        notice.addSpacing(6)
        notice.addWidget(self.said, 1)
        notice.addWidget(self.undo)
        self._notice = frame(notice, "notice")
        self._list = column()
        self._scroll = scrolling(column(self._list, None))
        self._people = QGridLayout()
        self._people.setSpacing(10)
        self._note = label(role="muted", wrap=True)
        self._lay_out()
        self.say("")

    def _lay_out(self) -> None:
        tr = self._tr
        table = scrolling(column(self._people, self._note, None, spacing=14))
        people = frame(column(label(tr("Wins and cakes"), "heading"), table, margin=14), "card")
        people.setFixedWidth(300)
        body = row(column(self._notice, self._scroll), people, spacing=14)
        layout = column(row(self.back, label(tr("Game nights"), "title"), None, self.deleted, spacing=16), spacing=12)
        layout.addLayout(body, 1)
        layout.setContentsMargins(20, 8, 20, 16)
        self.setLayout(layout)

    def show_history(self, history: History, deleted: Sequence[PastGame]) -> None:
        self._games, self._deleted = history.games, deleted
        self.deleted.setVisible(bool(deleted))
        self.deleted.setChecked(self.deleted.isChecked() and bool(deleted))
        self._show_people(history)
        self._show_games(max(len(self.cards), PAGE))

    def say(self, text: str, can_undo: bool = False, warning: bool = False) -> None:
        self.said.setText(text)
        self.undo.setVisible(can_undo)
        self.undo.setAccessibleDescription(text)
        self._notice.setVisible(bool(text))
        set_role(self._notice, "trouble" if warning else "notice")

    def focus_first(self) -> None:
        first = self.cards[0].buttons[0] if self.cards else self.back
        (self.undo if self.undo.isVisible() else first).setFocus()

    def _switch_list(self) -> None:
        self._show_games(PAGE)
        self._scroll.verticalScrollBar().setValue(0)

    def _show_games(self, count: int) -> None:
        tr, deleted = self._tr, self.deleted.isChecked()
        games = self._deleted if deleted else self._games
        self.pictures.stop()
        if self._scroll.isAncestorOf(self.focusWidget() or self):
            self.back.setFocus()  # or it would pass from card to card as they go, and scroll the list to its end
        clear(self._list)
        if deleted:
            text = tr("These games are deleted. Each is gone for good {days} days after its deletion.", days=DAYS_KEPT)
            self._list.addWidget(label(text, "lead", wrap=True))
        elif not games:
            self._list.addWidget(label(tr("No games yet. Each game is listed here from its first turn."), "lead"))
        self.cards = []
        self._add_cards(games, count)

    def _add_cards(self, games: Sequence[PastGame], count: int) -> None:
        for game in games[len(self.cards) :][:count]:
            self.cards.append(card := self._card(game))
            self._list.addWidget(card)
            card.show()  # at once, so that the list keeps its length and the view stays where it was
            self.pictures.load(card.picture)
        if left := len(games) - len(self.cards):

            def show_more() -> None:
                first_new = len(self.cards)
                self._add_cards(games, PAGE)
                self.cards[first_new].buttons[0].setFocus()
                more.hide()
                more.deleteLater()

            more = button(self._tr("Show older games ({n} more)", n=left), show_more)
            self._list.addWidget(more)
            more.show()

    def _card(self, game: PastGame) -> GameCard:
        tr = self._tr

        def actions(signals: dict[str, SignalInstance]) -> Actions:
            return {text: partial(signal.emit, game) for text, signal in signals.items()}

        if self.deleted.isChecked():
            return GameCard(tr, game, actions({tr("Restore"): self.restore_wanted}), {})
        playing = {tr("Continue"): self.continue_wanted} if game.resumable else {}
        playing |= {tr("Watch the replay"): self.replay_wanted, tr("Start a rematch"): self.rematch_wanted}
        removing = tr("Delete") if in_library(game.entry.path) else tr("Take off the list")
        edits = {tr("Rename…"): self.rename_wanted, removing: self.delete_wanted}
        return GameCard(tr, game, actions(playing), actions(edits))

    def _show_people(self, history: History) -> None:
        tr = self._tr
        clear(self._people)
        self._note.setText(history.note)
        self._people.setColumnStretch(0, 1)
        titles = tr("Wins"), tr("Cakes"), tr("Games")
        for place, title in enumerate(titles if history.people else (), 1):
            self._people.addWidget(label(title, "caption"), 0, place, Qt.AlignmentFlag.AlignRight)
        for line, person in enumerate(history.people[:MOST_PEOPLE], 1):
            self._people.addWidget(ElidedLabel(person.name, "lead"), line, 0)
            counts = person.wins, person.cakes, person.games
            for place, (title, count) in enumerate(zip(titles, counts, strict=True), 1):
                number = label(str(count), "heading" if place == 1 else "lead")
                number.setAccessibleName(f"{person.name}, {title}: {count}")
                self._people.addWidget(number, line, place, Qt.AlignmentFlag.AlignRight)

    def event(self, event: QEvent) -> bool:
        """A game may be going on behind this screen, and its keys must not reach it unseen."""
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            undoing = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
            if undoing or (plain and event.key() != Qt.Key.Key_F11):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.back_wanted.emit()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.undo_wanted.emit()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() or not self.window().isMinimized():
            self.pictures.stop()
