"""The menu bar, which is also the list of keyboard shortcuts."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import ask
from cakeref.i18n import LANGUAGES, tr, trc
from cakeref.i18n.names import answer_name, phase_name
from cakeref.referee import Answer, EndedNow, NotOverYet, Stage
from cakeref.rules import Phase
from cakeref.storage import data_folder

if TYPE_CHECKING:
    from cakeref.gui.window import MainWindow

Condition = Callable[[GameController], object]


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._conditions: dict[QAction, Condition] = {}
        self._menus: list[QMenu] = []
        self._game(self._menu(trc("menu", "&Game")))
        self._referee(self._menu(trc("menu", "&Referee")))
        self._view(self._menu(trc("menu", "&View")))
        self._camera(self._menu(trc("menu", "&Camera")))
        self._settings(self._menu(trc("menu", "&Settings")))
        self.refresh()

    def remove(self) -> None:
        self._window.menuBar().clear()
        for one in (*self._menus, self):
            one.deleteLater()

    def refresh(self) -> None:
        table = self._window.table
        for action, condition in self._conditions.items():
            action.setEnabled(bool(table and condition(table)))

    def _menu(self, title: str) -> QMenu:
        menu = QMenu(title, self._window)
        self._window.menuBar().addMenu(menu)
        self._menus.append(menu)
        return menu

    def _add(
        self, menu: QMenu, text: str, do: Callable[[], object], keys: str = "", when: Condition | None = None
    ) -> QAction:
        action = QAction(text, menu)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.triggered.connect(lambda: do())
        menu.addAction(action)
        if when:
            self._conditions[action] = when
        return action

    def _act(self, menu: QMenu, text: str, do: Callable[[GameController], object], keys: str, when: Condition) -> None:
        """An item for the game in hand. Its key is free for typing while the start screen shows."""
        window = self._window
        self._add(menu, text, lambda: window.table and do(window.table), keys, lambda t: t.judging and when(t))

    def _game(self, menu: QMenu) -> None:
        start_controller, menu_actions = self._window.start_controller, self._window.menu_actions
        self._add(menu, tr("Start screen"), start_controller.enter, "Ctrl+N")
        self._add(menu, tr("Open a file…"), start_controller.ask_for_file, "Ctrl+O")
        self._add(menu, tr("Open a folder…"), start_controller.ask_for_folder, "Ctrl+Shift+O")
        self._add(menu, tr("Watch the demo game"), start_controller.open_demo, "Ctrl+D")
        self._add(menu, tr("Keep score with no camera"), start_controller.ask_for_players)
        menu.addSeparator()
        self._add(menu, tr("Players…"), menu_actions.edit_players, "Ctrl+P", lambda table: table.judging)
        self._add(menu, tr("House rules…"), menu_actions.edit_house, "Ctrl+Shift+H")
        menu.addSeparator()
        self._add(menu, tr("Save a report…"), menu_actions.save_report, "Ctrl+R", _has_game)
        self._add(menu, tr("Save the record as…"), menu_actions.save_record, "Ctrl+S", _has_game)
        self._add(menu, tr("Export labelled pictures…"), menu_actions.export, "", lambda table: table.snapshot.sights)
        menu.addSeparator()
        self._add(menu, tr("Quit"), self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _referee(self, menu: QMenu) -> None:
        self._act(menu, tr("Undo"), GameController.undo, "Ctrl+Z", lambda table: table.snapshot.can_undo)
        self._act(menu, tr("Redo"), GameController.redo, "Ctrl+Shift+Z Ctrl+Y", lambda table: table.snapshot.can_redo)
        self._act(
            menu,
            tr("Add a missing tile"),
            lambda t: t.open_panel(adding_tile=True),
            "T",
            lambda t: t.view_state.editable,
        )
        menu.addSeparator()
        for key, answer in enumerate(Answer, 1):
            self._act(
                menu,
                answer_name(answer),
                partial(GameController.answer, given=answer),
                str(key),
                lambda t: t.view_state.ruling,
            )
        menu.addSeparator()
        self._act(menu, tr("Pause or resume"), GameController.toggle_pause, "P", _can_pause)
        self._act(menu, tr("End now"), lambda table: table.tell(EndedNow()), "Ctrl+E", partial(_at, Stage.PLAYING))
        self._act(menu, tr("Not over yet"), lambda table: table.tell(NotOverYet()), "", partial(_at, Stage.OVER))
        self._act(menu, tr("Judge the game again"), GameController.judge_again, "", lambda t: not t.view_state.still)
        self._act(menu, tr("Rematch"), lambda _: self._window.rematch(), "Ctrl+Shift+N", _has_game)

    def _view(self, menu: QMenu) -> None:
        for key, phase in enumerate(Phase, 1):
            text = tr("Legal actions: {phase}", phase=phase_name(phase))
            self._act(menu, text, partial(GameController.open_panel, phase=phase, endings=False), f"F{key}", _always)
        self._act(menu, tr("Endings"), lambda t: t.open_panel(endings=not t.focus.endings), "E", _always)
        self._act(menu, tr("Close the panel"), GameController.close_panel, "Esc", _always)
        menu.addSeparator()
        self._act(menu, tr("Step back"), lambda t: t.seek(t.view_state.previous_stop), "PgUp ,", _always)
        self._act(menu, tr("Step forward"), lambda t: t.seek(t.view_state.next_stop), "PgDown .", _always)
        self._act(menu, tr("Play the replay"), GameController.toggle_replay, "R", _always)
        self._act(menu, tr("Back to the start"), lambda table: table.seek(0), "Home", _always)
        self._act(menu, tr("Forward to now"), lambda t: t.seek(t.view_state.last_position), "End", _always)
        menu.addSeparator()
        self._switch(menu, tr("Overlay on the picture"), "overlay", "Ctrl+L")
        self._add(menu, tr("Full screen"), self._window.toggle_full_screen, "F11")

    def _camera(self, menu: QMenu) -> None:
        menu_actions = self._window.menu_actions
        self._add(menu, tr("Fit the grid…"), menu_actions.fit_grid, "Ctrl+G", lambda table: table.source)
        self._add(menu, tr("Teach your colours…"), menu_actions.teach_colours, "", lambda table: table.source)
        self._add(menu, tr("Calibrate the lens…"), menu_actions.calibrate_lens, "", lambda table: table.source)
        self._add(
            menu, tr("Forget what was learnt…"), menu_actions.forget_calibration, "", lambda table: table.watch.live
        )

    def _settings(self, menu: QMenu) -> None:
        self._switch(menu, tr("Speak turns, fouls and the result"), "speak", "Ctrl+T")
        system = {"system": tr("As the system")}
        self._choices(menu.addMenu(tr("Language")), "language", system | LANGUAGES)
        self._choices(menu.addMenu(tr("Appearance")), "theme", system | {"light": tr("Light"), "dark": tr("Dark")})
        menu.addSeparator()
        self._add(menu, tr("Add to the system's menu"), self._window.menu_actions.add_to_menu)
        self._add(menu, tr("About cakeref"), self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _switch(self, menu: QMenu, text: str, setting: str, keys: str) -> None:
        action: QAction = self._add(
            menu, text, lambda: self._window.change_settings(**{setting: action.isChecked()}), keys
        )
        action.setCheckable(True)
        action.setChecked(getattr(self._window.settings.now, setting))

    def _choices(self, menu: QMenu, setting: str, choices: Mapping[str, str]) -> None:
        group = QActionGroup(menu)
        for value, text in choices.items():
            action = group.addAction(self._add(menu, text, partial(self._window.change_settings, **{setting: value})))
            action.setCheckable(True)
            action.setChecked(getattr(self._window.settings.now, setting) == value)

    def _about(self) -> None:
        lines = (
            f"cakeref {version('cakeref')}",
            tr("A camera referee for the Portal board game"),
            tr("It is not made or endorsed by the game's publishers, and uses none of their artwork."),
            tr("Your games are kept in {folder}.", folder=data_folder()),
        )
        ask(self._window, tr("About cakeref"), "\n\n".join(lines), {tr("Close"): None})


def _always(table: GameController) -> bool:
    return True


def _has_game(table: GameController) -> bool:
    return table.snapshot.verdict.game is not None


def _at(stage: Stage, table: GameController) -> bool:
    return table.snapshot.verdict.stage is stage and not table.view_state.still


def _can_pause(table: GameController) -> bool:
    return table.snapshot.verdict.paused or (table.source is not None and not table.watch.finished)
