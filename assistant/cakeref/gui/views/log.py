"""What each turn was taken to be."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLayout, QMenu, QPushButton, QWidget

from cakeref.gui import glyphs, theme
from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, clear, column, frame, label, row, scrolling
from cakeref.i18n import Translator
from cakeref.presenters.log import LogEntry, LogRuling


class LogView(QFrame):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr, self._controller = tr, controller
        self.setAccessibleName(tr("The list of turns"))
        self.shown: Sequence[LogEntry] = ()
        self._entries = column(spacing=2)
        self._empty = label(tr("Each turn will be listed here as it is played."), "muted", wrap=True)
        self._empty.setMargin(6)
        self._area = scrolling(column(self._empty, self._entries, None, spacing=0))
        self._follow = True
        bar = self.scroll_bar = self._area.verticalScrollBar()
        self._laid_out = QTimer(self, singleShot=True)  # entries have no place until the event loop has run
        self._laid_out.timeout.connect(self._keep_place)
        bar.rangeChanged.connect(lambda: self._laid_out.start())
        bar.actionTriggered.connect(lambda _: setattr(self, "_follow", bar.sliderPosition() >= bar.maximum()))
        self.setLayout(column(self._area))

    def show_entries(self, entries: Sequence[LogEntry]) -> None:
        """Rebuild only the entries that changed."""
        for index, entry in enumerate(entries):
            if index >= len(self.shown):
                self._entries.addWidget(self._build(entry))
            elif entry != self.shown[index] and (item := self._entries.takeAt(index)) and (old := item.widget()):
                old.hide()
                old.deleteLater()
                self._entries.insertWidget(index, self._build(entry))
        clear(self._entries, keep=len(entries))
        moved = [entry.chosen for entry in entries] != [entry.chosen for entry in self.shown]
        self.shown = entries
        self._empty.setVisible(not entries)
        if moved:
            self._follow = self._follow or not any(entry.chosen for entry in entries)
            self._laid_out.start()

    def _keep_place(self) -> None:
        bar = self.scroll_bar
        chosen = next((index for index, entry in enumerate(self.shown) if entry.chosen), None)
        if chosen is not None and (item := self._entries.itemAt(chosen)):
            bar.setValue(0 if self.shown[chosen].turn == 1 else item.geometry().top())
        elif self._follow:
            bar.setValue(bar.maximum())

    def _build(self, entry: LogEntry) -> QWidget:
        tr, controller, body = self._tr, self._controller, column(spacing=1, margin=6)
        if entry.colour:
            head = row(GlyphIcon(glyphs.badge(entry.colour), 18), ElidedLabel(entry.title, "strong"), None, spacing=6)
            if entry.position is not None:
                head.addWidget(
                    button(entry.time, partial(controller.seek, entry.position), "link", tip=tr("Show this turn"))
                )
            report = partial(controller.ask_for_mistake_report, entry.turn)
            tip = tr("Report a mistake in turn {number}", number=entry.turn)
            head.addWidget(button("", report, "link", glyphs.symbol("flag", theme.current().muted), tip))
            head.addWidget(self._corrections(entry))
            body.addLayout(head)
        role = "warning" if entry.guessed else None if entry.colour else "muted"
        body.addWidget(label(entry.text, role, wrap=True))
        if entry.guessed and entry.can_enter and entry.turn:
            body.addLayout(row(button(tr("Enter the turn…"), partial(controller.enter_turn, entry.turn), "link"), None))
        for flag in entry.flags:
            body.addLayout(self._flag(flag))
        for character in entry.characters:
            naming = partial(controller.open_panel, naming=character.question)
            body.addLayout(row(button(character.text, naming, "link"), None))
        return frame(body, "chosen" if entry.chosen else None)

    def _corrections(self, entry: LogEntry) -> QPushButton:
        tr, controller = self._tr, self._controller

        def show_menu() -> None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(tr("Call a foul in this turn…"), lambda: controller.ask_for_foul(entry.turn))
            if entry.can_enter and (turn := entry.turn):
                menu.addAction(tr("Enter this turn yourselves…"), lambda: controller.enter_turn(turn))
            if no_card := entry.no_card:
                menu.addAction(tr("Judge it again without the card"), lambda: controller.tell(no_card))
            menu.popup(opener.mapToGlobal(opener.rect().bottomLeft()))

        opener = button("", show_menu, "link", glyphs.symbol("down"), tr("Correct {turn}", turn=entry.title))
        return opener

    def _flag(self, flag: LogRuling) -> QLayout:
        text = label(flag.text, "muted" if flag.waived else "danger" if flag.foul else "warning", wrap=True)
        layout = row(GlyphIcon(glyphs.foul if flag.foul else glyphs.question_mark, 18), spacing=6)
        layout.addWidget(text, 1)
        show = button(self._tr("Show"), partial(self._controller.open_ruling, flag.ruling), "link")
        show.setAccessibleName(f"{show.accessibleName()}: {flag.text}")
        layout.addWidget(show)
        return layout
