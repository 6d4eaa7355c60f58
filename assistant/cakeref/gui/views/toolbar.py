"""The game's controls, in one line under the table."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import button, label, row, toggle
from cakeref.i18n import Translator
from cakeref.presenters.view_state import ViewState
from cakeref.referee import EndedNow, NotOverYet, Stage


class Toolbar(QWidget):
    home_wanted = Signal()
    result_wanted = Signal()
    phones_wanted = Signal()
    map_toggled = Signal()
    details_toggled = Signal()

    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self.undo = button("", controller.undo, "tool", glyphs.symbol("undo"), tr("Undo"))
        self.redo = button("", controller.redo, "tool", glyphs.symbol("redo"), tr("Redo"))
        self.call = button(tr("Call a foul…"), controller.ask_for_foul, "tool")
        self.pause = button(tr("Pause"), controller.toggle_pause, "tool")
        self.end = button(tr("End now"), lambda: controller.tell(EndedNow()), "tool")
        self.go_on = button(
            tr("Play on"), lambda: controller.tell(NotOverYet()), "tool", tip=tr("The game is not over yet")
        )
        self.result = button(tr("Result"), self.result_wanted.emit, "tool")
        self.trial = toggle(
            tr("Try a move"),
            controller.toggle_trial,
            "tool",
            tip=tr("Or just drag a subject. The game stays as it is."),
        )
        self.filming = label(f"● {tr('Filming')}", "danger")
        self.filming.hide()
        self.map = toggle(tr("Map"), self.map_toggled.emit, "tool", tip=tr("Show the map in place of the picture"))
        self.details = toggle(tr("Details"), self.details_toggled.emit, "tool", tip=tr("Open or shut the side panel"))
        self.phones = button("", self.phones_wanted.emit, "tool", glyphs.symbol("phone"), tr("Show on phones…"))
        self.home = button("", self.home_wanted.emit, "tool", glyphs.symbol("home"), tr("Start screen"))
        game = self.filming, self.undo, self.redo, self.trial, self.call, self.pause, self.end, self.go_on, self.result
        self.setLayout(row(*game, self.map, self.details, self.phones, self.home, spacing=4))

    def show_state(self, view_state: ViewState, as_map: bool, details: bool) -> None:
        snapshot, verdict = view_state.snapshot, view_state.snapshot.verdict
        game = not (view_state.single_picture or view_state.trial)
        self.undo.setEnabled(view_state.can_undo)
        self.redo.setEnabled(view_state.can_redo)
        self.trial.setVisible(view_state.can_try)
        self.trial.setChecked(view_state.trial is not None)
        self.call.setVisible(game and verdict.game is not None)
        self.pause.setVisible(game and view_state.watching and not verdict.paused and not verdict.over)
        self.end.setVisible(game and verdict.stage is Stage.PLAYING and not view_state.past)
        self.go_on.setVisible(game and verdict.over and not view_state.past)
        self.result.setVisible(game and verdict.over)
        self.map.setVisible(not snapshot.by_hand)
        self.map.setChecked(as_map)
        self.details.setChecked(details)
