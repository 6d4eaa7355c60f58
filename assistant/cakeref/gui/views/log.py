"""What each turn was taken to be."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from cakeref.gui import glyphs
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, clear, column, frame, label, row, scrolling
from cakeref.i18n import Translator
from cakeref.presenters.log import LogEntry, LogRuling


class LogView(QFrame):
    seek_wanted = Signal(int)
    ruling_opened = Signal(str)
    event_chosen = Signal(object)
    naming_wanted = Signal(object)  # a CharacterQuestion

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self.setProperty("role", "card")
        self.shown: Sequence[LogEntry] = ()
        self._entries = column(spacing=2)
        self._empty = label(tr("Each turn will be listed here as it is played."), "muted", wrap=True)
        self._empty.setMargin(6)
        self._area = scrolling(column(self._empty, self._entries, None, spacing=0))
        self._follow = True
        bar = self._area.verticalScrollBar()
        self._laid_out = QTimer(self, singleShot=True)  # entries have no place until the event loop has run
        self._laid_out.timeout.connect(self._keep_place)
        bar.rangeChanged.connect(lambda: self._laid_out.start())
        bar.actionTriggered.connect(lambda _: setattr(self, "_follow", bar.sliderPosition() >= bar.maximum()))
        self.setLayout(column(self._area, margin=6))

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
        bar = self._area.verticalScrollBar()
        chosen = next((index for index, entry in enumerate(self.shown) if entry.chosen), None)
        if chosen is not None and (item := self._entries.itemAt(chosen)):
            bar.setValue(item.geometry().top())
        elif self._follow:
            bar.setValue(bar.maximum())

    def _build(self, entry: LogEntry) -> QWidget:
        body = column(spacing=1, margin=6)
        if entry.colour:
            head = row(GlyphIcon(glyphs.badge(entry.colour), 14), ElidedLabel(entry.title, "strong"), None, spacing=6)
            if no_card := entry.no_card:
                head.addWidget(button(self._tr("No card was played"), lambda: self.event_chosen.emit(no_card), "link"))
            if (position := entry.position) is not None:
                head.addWidget(
                    button(entry.time, lambda: self.seek_wanted.emit(position), "link", tip=self._tr("Show this turn"))
                )
            body.addLayout(head)
        role = "warning" if entry.doubtful else None if entry.colour else "muted"
        body.addWidget(label(entry.text, role, wrap=True))
        for flag in entry.flags:
            body.addLayout(self._flag(flag))
        for character in entry.characters:
            naming = partial(self.naming_wanted.emit, character.question)
            body.addLayout(row(button(character.text, naming, "link"), None))
        return frame(body, "chosen" if entry.chosen else None)

    def _flag(self, flag: LogRuling) -> QLayout:
        text = label(flag.text, "muted" if flag.waived else "danger" if flag.foul else "warning", wrap=True)
        layout = row(GlyphIcon(glyphs.foul if flag.foul else glyphs.question_mark, 14), spacing=6)
        layout.addWidget(text, 1)
        layout.addWidget(button(self._tr("Ruling"), lambda: self.ruling_opened.emit(flag.ruling), "link"))
        return layout
