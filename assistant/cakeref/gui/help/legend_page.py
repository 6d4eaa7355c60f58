"""The page that explains the marks on the lab, the scores and the keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from cakeref.gui import glyphs
from cakeref.gui.views.lab_map import MapView
from cakeref.gui.widgets import GlyphIcon, button, column, label, row, scrolling
from cakeref.i18n import Translator
from cakeref.presenters.legend import legend
from cakeref.rules import Colour


class LegendDialog(QDialog):
    def __init__(self, tr: Translator, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("What the marks mean"))
        entries: list[tuple[QWidget, str]] = []
        for lab, text in legend(tr):
            example = MapView()
            example.setFixedSize(250, 132)
            example.setEnabled(False)
            example.show_map(lab)
            entries.append((example, text))
        marks = glyphs.subject, glyphs.card, glyphs.flame, glyphs.cake(Colour.RED), glyphs.crown
        scores = QWidget()
        scores.setLayout(row(*(GlyphIcon(mark, 30) for mark in marks)))
        counts = tr(
            "A player's score shows subjects in the lab, cards in hand, burnt cakes and, in large, cakes in the lab. "
            "The leader has a gold crown. A question mark or a plus means that cakeref cannot know the whole count."
        )
        keys = tr(
            "The arrow keys move between rooms, Enter chooses and Esc goes back. The keys 1 to 4 press the buttons "
            "under the headline. The menus show the other keys."
        )
        grid = QGridLayout()
        grid.setSpacing(14)
        for line, (picture, text) in enumerate((*entries, (scores, counts), (label(tr("Keys"), "heading"), keys))):
            grid.addWidget(picture, line, 0, Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(label(text, "lead", wrap=True), line, 1)
        grid.setColumnStretch(1, 1)
        page = scrolling(grid)
        page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        page.setAccessibleName(self.windowTitle())
        self.setLayout(
            column(label(self.windowTitle(), "title"), page, row(None, button(tr("Close"), self.accept)), margin=20)
        )
        self.resize(820, 640)
