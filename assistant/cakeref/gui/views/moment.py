"""One moment with its caption and its score."""

from PySide6.QtWidgets import QFrame

from cakeref.gui.views.scoreboard import SCORE_HEIGHT, Scoreboard
from cakeref.gui.views.table import TableView
from cakeref.gui.widgets import column, label
from cakeref.i18n import Translator
from cakeref.presenters.moments import Moment
from cakeref.vision import ObservedFrame


class MomentView(QFrame):
    def __init__(self, tr: Translator, role: str = "heading") -> None:
        super().__init__()
        self.caption, self.table, self.scoreboard = label(role=role, wrap=True), TableView(), Scoreboard(tr)
        self.scoreboard.setFixedHeight(SCORE_HEIGHT)
        self.scoreboard.setEnabled(False)
        for card in self.scoreboard.cards:
            card.setMinimumWidth(40)
        layout = column(self.caption, spacing=6)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.scoreboard)
        self.setLayout(layout)

    def show_moment(self, moment: Moment, picture: ObservedFrame | None, warning: str = "") -> None:
        self.caption.setText(moment.caption)
        self.table.show_picture(picture.image if picture else None)
        self.table.show_observation(picture.observation if picture else None)
        self.table.show_map(moment.lab)
        self.table.show_captions("", warning)
        self.scoreboard.show_scores(moment.scores)
