"""The top of the play screen: whose turn and which phase it is, and the game's controls."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import ElidedLabel, GlyphIcon, button, clear, column, row, toggle
from cakeref.i18n import Translator
from cakeref.i18n.names import phase_name
from cakeref.presenters.scores import headline, letter
from cakeref.presenters.view_state import ViewState
from cakeref.referee import EndedNow, NotOverYet, Stage
from cakeref.rules import Phase


class Header(QWidget):
    home_wanted = Signal()
    result_wanted = Signal()

    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._tr = tr
        self._controller = controller
        self._order: tuple[Phase, ...] = ()
        self._mark = GlyphIcon(glyphs.logo, 40)
        self.title, self.detail = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.phases: dict[Phase, QPushButton] = {}
        self._phases = row(spacing=2)
        self.undo = button("", controller.undo, None, glyphs.symbol("undo"), tr("Undo"))
        self.redo = button("", controller.redo, None, glyphs.symbol("redo"), tr("Redo"))
        self.pause = button(tr("Pause"), controller.toggle_pause)
        self.resume = button(tr("Resume"), controller.toggle_pause, "primary")
        self.end = button(tr("End now"), lambda: controller.tell(EndedNow()))
        self.go_on = button(tr("Not over yet"), lambda: controller.tell(NotOverYet()))
        self.result = button(tr("Result"), self.result_wanted.emit, "primary")
        self.home = button("", self.home_wanted.emit, None, glyphs.symbol("home"), tr("Start screen"))
        layout = row(self._mark, spacing=6)
        layout.addSpacing(4)
        layout.addLayout(column(self.title, self.detail, spacing=0), 1)
        layout.addLayout(self._phases)
        layout.addSpacing(20)
        for one in (self.undo, self.redo, self.pause, self.resume, self.end, self.go_on, self.result, self.home):
            one.setFixedHeight(36)
            layout.addWidget(one)
        self.setLayout(layout)

    def show_state(self, view_state: ViewState) -> None:
        shown, snapshot = headline(view_state, self._controller.source_status.finished), view_state.snapshot
        verdict = snapshot.verdict
        self._mark.show_glyph(
            glyphs.badge(shown.player, letter(self._tr, shown.player)) if shown.player else glyphs.logo
        )
        self.title.setText(shown.title)
        self.detail.setText(shown.detail)
        if shown.phases != self._order:
            self._order = shown.phases
            clear(self._phases)
            tip = self._tr("Click to correct the turn, cards or burnt cakes.")
            self.phases = {
                phase: toggle(phase_name(self._tr, phase), self._correct, "phase", tip=tip) for phase in shown.phases
            }
            for one in self.phases.values():
                self._phases.addWidget(one)
        for phase, one in self.phases.items():
            one.setChecked(phase is shown.phase)
        self.undo.setEnabled(snapshot.can_undo)
        self.redo.setEnabled(snapshot.can_redo)
        watching = self._controller.watching and not view_state.single_picture
        self.pause.setVisible(watching and not verdict.paused and not verdict.over)
        self.resume.setVisible(verdict.paused)
        self.end.setVisible(verdict.stage is Stage.PLAYING and not view_state.single_picture)
        self.go_on.setVisible(verdict.over and not view_state.single_picture and not view_state.past)
        self.result.setVisible(verdict.over and not view_state.single_picture)

    def _correct(self) -> None:
        self._controller.open_panel(correcting=headline(self._controller.view_state).player)
