"""The top of the play screen: one big sentence, a line under it, and then the phases or the answers."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import (
    ElidedLabel,
    GlyphIcon,
    button,
    clear,
    column,
    frame,
    label,
    row,
    set_role,
    set_text,
    set_tip,
    toggle,
)
from cakeref.i18n import Translator
from cakeref.i18n.names import phase_name
from cakeref.presenters.character import CharacterCard
from cakeref.presenters.headline import Headline, OpenRuling, Tone
from cakeref.presenters.offers import MOST_OFFERS
from cakeref.presenters.scores import letter
from cakeref.rules import Phase

MARK_SIDE = 64
_MARKS = {Tone.FOUL: glyphs.foul, Tone.QUESTION: glyphs.question_mark, Tone.LOST: glyphs.unseen}


class HeadlineView(QFrame):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr, self._controller = tr, controller
        self.shown = Headline("")
        self._open: OpenRuling | None = None
        self.mark = GlyphIcon(glyphs.logo, MARK_SIDE)
        self.title, self.detail = label(role="headline", wrap=True), label(role="prompt", wrap=True)
        self.offers = [toggle("", partial(controller.take_offer, key), "offer") for key in range(MOST_OFFERS)]
        self.phases: dict[Phase, QPushButton] = {}
        self._phases = row(spacing=2)
        self._phase_row = frame(self._phases)
        self.character = ElidedLabel(role="character")
        self.character.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.open_ruling = button("", self._show_open_ruling, "open-foul")
        self.open_ruling.setIconSize(QSize(28, 28))
        self.later = button("", controller.close_panel, "offer", glyphs.symbol("close"), tr("Decide later"))
        for shrinking in (self.title, self.detail):
            shrinking.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for shrinking_button in (self.open_ruling, *self.offers):
            shrinking_button.setMinimumWidth(40)
        words = row(self.mark, spacing=16)
        words.addLayout(column(self.title, self.detail, spacing=0), 1)
        words.addWidget(self.later, alignment=Qt.AlignmentFlag.AlignTop)
        buttons = row(self._phase_row, *self.offers, spacing=8)
        buttons.addWidget(self.character, 1)
        buttons.addWidget(self.open_ruling)
        self.buttons = frame(buttons)
        layout = column(words, self.buttons, spacing=4)
        layout.setContentsMargins(14, 4, 10, 8)
        self.setLayout(layout)

    def show_headline(self, shown: Headline, can_close: bool) -> None:
        news, self.shown = shown.title != self.shown.title, shown
        if self.property("tone") != shown.tone:
            self.setProperty("tone", str(shown.tone))
            for widget in (self, self.title, self.detail, self.character, *self.phases.values()):
                widget.style().unpolish(widget)
                widget.style().polish(widget)
        own = glyphs.badge(shown.player, letter(self._tr, shown.player)) if shown.player else glyphs.logo
        self.mark.show_glyph(_MARKS.get(shown.tone, own))
        self.title.setText(shown.title)
        self.detail.setText(shown.detail)
        self.later.setVisible(can_close)
        for key, one in enumerate(self.offers, 1):
            one.setVisible(key <= len(shown.offers))
            if key <= len(shown.offers):
                set_text(one, shown.offers[key - 1].text)
                set_tip(one, self._tr("Key {key}", key=key))
                one.setChecked(shown.offers[key - 1].chosen)
        if news:
            QAccessible.updateAccessibility(QAccessibleEvent(self.title, QAccessible.Event.Alert))

    def show_phases(self, order: tuple[Phase, ...], lit: Phase | None) -> None:
        """With no `order` the row is hidden."""
        self._phase_row.setVisible(bool(order))
        if order and order != tuple(self.phases):
            clear(self._phases)
            tip = self._tr("Show what may be done in this phase")
            self.phases = {
                phase: toggle(
                    phase_name(self._tr, phase), partial(self._controller.show_phase, phase), "phase", tip=tip
                )
                for phase in order
            }
            for one in self.phases.values():
                self._phases.addWidget(one)
        for phase, one in self.phases.items():
            one.setChecked(phase is lit)

    def show_others(self, character: CharacterCard | None, waiting: OpenRuling | None) -> None:
        """What shares the last line with the phases. Beside answers there is space only for a count."""
        self._open, crowded = waiting, len(self.shown.offers) > (0 if self._phase_row.isVisibleTo(self) else 2)
        self.character.setText(f"{character.name}: {character.rule}" if character and not self.shown.offers else "")
        self.open_ruling.setVisible(waiting is not None)
        if waiting:
            more = f" (+{waiting.more})" if waiting.more else ""
            set_text(self.open_ruling, f"+{waiting.more + 1}" if crowded else waiting.text + more)
            self.open_ruling.setAccessibleName(waiting.text + more)
            set_tip(self.open_ruling, waiting.text)
            set_role(self.open_ruling, "open-foul" if waiting.foul else "open-question")
            self.open_ruling.setIcon(glyphs.icon(glyphs.foul if waiting.foul else glyphs.question_mark))

    def _show_open_ruling(self) -> None:
        if self._open:
            self._controller.open_ruling(self._open.ruling)
