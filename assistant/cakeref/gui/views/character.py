"""The active character's card and rule or, where it is not known, the cards to choose it from."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidgetItem, QSizePolicy

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.views.card import CardGrid, CardView
from cakeref.gui.widgets import ElidedLabel, button, column, frame, label, row, set_role
from cakeref.i18n import Translator
from cakeref.presenters.character import CharacterPanel


class CharacterView(QFrame):
    teaching_wanted = Signal()

    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._controller = controller
        self.shown: CharacterPanel | None = None
        self.title, self.card, self.rule = ElidedLabel(role="heading"), CardView(), label(role="lead", wrap=True)
        self.change = button(tr("Change…"), self._name, "link", tip=tr("Choose the character"))
        self.later = button("", controller.leave_character_unnamed, "link", glyphs.symbol("close"), tr("Decide later"))
        self.choices = CardGrid(tr("Which character?"), columns=4)
        self.choices.setSelectionMode(CardGrid.SelectionMode.NoSelection)
        self.choices.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.choices.itemClicked.connect(self._choose)
        self.choices.itemActivated.connect(self._choose)
        self._asking = frame(column(self.choices, button(tr("None of these"), lambda: self._answer(None), "chip")))
        self.card.setFixedSize(72, 100)
        showing = row(self.card)
        showing.addWidget(self.rule, 1)
        self._showing = frame(showing)
        self._teach = button(tr("Teach cakeref your cards…"), self.teaching_wanted.emit, "link")
        head = row(spacing=4)
        head.addWidget(self.title, 1)
        head.addLayout(row(self.change, self.later))
        self.setLayout(column(head, self._showing, self._asking, self._teach, spacing=6, margin=10))
        self.hide()

    def show_panel(self, panel: CharacterPanel | None) -> None:
        before, self.shown = self.shown, panel
        self.setVisible(panel is not None)
        if panel is None or panel == before:
            return
        active, asking = panel.active, panel.choices is not None
        # With no deck taught the question follows every card, so it must not demand attention.
        set_role(self, "question" if asking and panel.deck_taught else "card")
        self.title.setText(panel.title)
        self.card.show_card(self.title.text(), active.jpeg if active else None)
        self.card.setVisible(bool(active and active.jpeg))
        self.rule.setText(panel.text)
        set_role(self.rule, "lead" if active else "muted")
        if panel.choices is not None and (before is None or panel.choices != before.choices):
            self.choices.show_cards((card.name, card.jpeg) for card in panel.choices)
        self._asking.setVisible(asking)
        self.setSizePolicy(
            QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding if asking else QSizePolicy.Policy.Fixed
        )
        self.later.setVisible(asking)
        self._showing.setVisible(not asking)
        self.change.setVisible(not asking and panel.can_name)
        self._teach.setVisible(not panel.deck_taught)

    def _name(self) -> None:
        if self.shown:
            self._controller.open_panel(naming=self.shown.question)

    def _choose(self, item: QListWidgetItem) -> None:
        self._answer(item.text())

    def _answer(self, name: str | None) -> None:
        if self.shown and self.shown.choices is not None:  # Some systems report one click twice.
            self._controller.name_character(self.shown.question, name)
