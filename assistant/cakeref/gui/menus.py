"""The menu bar, which is also the list of keyboard shortcuts."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QBuffer, QObject, Qt, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from cakeref.gui import camera_actions, game_actions, glyphs
from cakeref.gui.context import WindowContext
from cakeref.gui.game_controller import GameController
from cakeref.gui.help.legend_page import LegendDialog
from cakeref.gui.help.rules_page import show_rules
from cakeref.gui.jobs import run_job
from cakeref.gui.phones import Phones
from cakeref.gui.save_actions import SaveActions
from cakeref.gui.screens import Screens
from cakeref.gui.start_controller import StartController
from cakeref.gui.system.menu_entry import add_to_menu
from cakeref.gui.videos import Videos
from cakeref.gui.views.lab_map import ZOOM_STEP, MapView
from cakeref.gui.widgets import ask, literal
from cakeref.i18n import LANGUAGES
from cakeref.i18n.names import phase_name
from cakeref.message import Message
from cakeref.presenters.headline import open_ruling
from cakeref.presenters.hints import can_hint
from cakeref.presenters.offers import MOST_OFFERS
from cakeref.presenters.timeline import Mark
from cakeref.record import games_folder
from cakeref.referee import EndedNow, NotOverYet, Stage
from cakeref.rules import Phase
from cakeref.storage import data_folder
from cakeref.version import __version__

Condition = Callable[[GameController], object]
ICON_SIDE = 256


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        context: WindowContext,
        starting: StartController,
        saving: SaveActions,
        phones: Phones,
        screens: Screens,
        videos: Videos,
    ) -> None:
        super().__init__(window)
        self._window, self._context, self._starting, self._saving = window, context, starting, saving
        self._phones, self._screens, self._videos = phones, screens, videos
        self._tr = tr = context.translator
        self._conditions: dict[QAction, Condition] = {}
        self._switches: dict[str, QAction] = {}
        self._offers: list[QAction] = []
        self._menus: list[QMenu] = []
        self._game(self._menu(tr.within("menu", "&Game")))
        self._referee(self._menu(tr.within("menu", "&Referee")))
        self._view(self._menu(tr.within("menu", "&View")))
        self._replay(self._menu(tr.within("menu", "Re&play")))
        self._camera(self._menu(tr.within("menu", "&Camera")))
        self._settings(self._menu(tr.within("menu", "&Settings")))
        self._help(self._menu(tr.within("menu", "&Help")))
        self.refresh()

    def remove(self) -> None:
        self._window.menuBar().clear()
        for one in (*self._menus, self):
            one.deleteLater()

    def refresh(self) -> None:
        controller = self._context.game.controller
        for action, condition in self._conditions.items():
            action.setEnabled(bool(controller and condition(controller)))
        offers = controller.offers if controller and controller.judging else ()
        for index, action in enumerate(self._offers):
            action.setVisible(index < len(offers))
            action.setText(literal(offers[index].text) if index < len(offers) else "")
        for setting, action in self._switches.items():
            action.setChecked(bool(getattr(self._context.settings, setting)))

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

    def _act(
        self, menu: QMenu, text: str, do: Callable[[GameController], object], keys: str, when: Condition
    ) -> QAction:
        """An item for the open game. Its key is free for typing while the start screen shows."""
        return self._add(menu, text, lambda: do(self._context.controller), keys, lambda t: t.judging and when(t))

    def _game(self, menu: QMenu) -> None:
        tr = self._tr
        starting, saving = self._starting, self._saving
        self._add(menu, tr("Start screen"), starting.enter, "Ctrl+N")
        self._add(menu, tr("Game nights"), starting.show_history, "Ctrl+Shift+G")
        self._add(menu, tr("Open a file…"), starting.ask_for_file, "Ctrl+O")
        self._add(menu, tr("Open a folder…"), starting.ask_for_folder, "Ctrl+Shift+O")
        self._add(menu, tr("Watch the demo game"), starting.open_demo, "Ctrl+D")
        self._add(menu, tr("Keep score with no camera"), starting.ask_for_players)
        menu.addSeparator()
        self._add(
            menu,
            tr("Players…"),
            partial(game_actions.edit_players, self._context),
            "Ctrl+P",
            lambda controller: controller.judging,
        )
        self._add(menu, tr("House rules…"), partial(game_actions.edit_house, self._context), "Ctrl+Shift+H")
        self._add(menu, tr("Characters…"), partial(game_actions.edit_characters, self._context), "Ctrl+K")
        self._add(menu, tr("Show on phones…"), self._phones.show_codes, "Ctrl+Shift+P")
        menu.addSeparator()
        self._add(menu, tr("Save a report…"), saving.save_report, "Ctrl+R", _has_game)
        self._add(menu, tr("Save the record as…"), saving.save_record, "Ctrl+S", _has_game)
        self._act(menu, tr("Share this moment…"), lambda _: self._screens.share_wanted.emit(), "Ctrl+Shift+C", _has_lab)
        self._act(menu, tr("Report a mistake…"), GameController.ask_for_mistake_report, "", _always)
        self._add(
            menu,
            tr("Export labelled pictures…"),
            saving.export,
            "",
            lambda controller: controller.snapshot.observations,
        )
        menu.addSeparator()
        self._add(menu, tr("Quit"), self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _referee(self, menu: QMenu) -> None:
        tr = self._tr
        self._act(menu, tr("Undo"), GameController.undo, "Ctrl+Z", lambda controller: controller.view_state.can_undo)
        self._act(
            menu,
            tr("Redo"),
            GameController.redo,
            "Ctrl+Shift+Z Ctrl+Y",
            lambda controller: controller.view_state.can_redo,
        )
        self._act(
            menu,
            tr("Add a missing tile"),
            lambda t: t.open_panel(adding_tile=True),
            "T",
            lambda t: t.view_state.editable,
        )
        menu.addSeparator()
        for index in range(MOST_OFFERS):
            take = partial(GameController.take_offer, index=index)
            self._offers.append(self._act(menu, "", take, str(index + 1), _always))
        self._act(menu, tr("Call a foul…"), GameController.ask_for_foul, "F", _is_game)
        self._act(menu, tr("Show an open ruling"), _show_open_ruling, "O", lambda t: open_ruling(t.view_state))
        menu.addSeparator()
        self._act(menu, tr("Pause or resume"), GameController.toggle_pause, "P", _can_pause)
        self._act(
            menu, tr("End now"), lambda controller: controller.tell(EndedNow()), "Ctrl+E", partial(_at, Stage.PLAYING)
        )
        self._act(menu, tr("Play on"), lambda controller: controller.tell(NotOverYet()), "", partial(_at, Stage.OVER))
        self._act(
            menu, tr("Judge the game again"), GameController.judge_again, "", lambda t: not t.view_state.single_picture
        )
        self._act(menu, tr("Rematch"), lambda _: self._starting.rematch(), "Ctrl+Shift+N", _has_game)

    def _view(self, menu: QMenu) -> None:
        tr = self._tr
        for key, phase in enumerate(Phase, 1):
            text = tr("Legal actions: {phase}", phase=phase_name(tr, phase))
            self._act(menu, text, partial(GameController.show_phase, phase=phase), f"F{key}", _always)
        self._act(menu, tr("Endings"), GameController.toggle_endings, "E", _always)
        self._act(menu, tr("Hint"), lambda _: game_actions.ask_for_hint(self._context), "H", _can_hint)
        self._act(menu, tr("Try a move"), GameController.toggle_trial, "M", lambda t: t.view_state.can_try)
        self._act(menu, tr("Go back"), GameController.close_panel, "Esc", _always)
        menu.addSeparator()
        self._on_table(menu, tr("Zoom in"), lambda table: table.zoom_by(ZOOM_STEP), "Ctrl++ Ctrl+=")
        self._on_table(menu, tr("Zoom out"), lambda table: table.zoom_by(1 / ZOOM_STEP), "Ctrl+-")
        self._on_table(menu, tr("Fit the lab"), MapView.reset_zoom, "Ctrl+0")
        menu.addSeparator()
        self._switch(menu, tr("Show the map in place of the picture"), "show_map", "Ctrl+M")
        self._switch(menu, tr("Draw on the picture"), "overlay", "Ctrl+L")
        self._switch(menu, tr("Keep the side panel open"), "details", "Ctrl+B")
        self._add(menu, tr("Full screen"), self._toggle_full_screen, "F11")

    def _replay(self, menu: QMenu) -> None:
        tr = self._tr
        self._act(menu, tr("Play the replay"), GameController.toggle_replay, "R", _always)
        self._act(menu, tr("Back to the start"), lambda controller: controller.seek(0), "Home", _always)
        self._act(menu, tr("Forward to now"), lambda t: t.seek(t.view_state.last_position), "End", _always)
        for mark, ahead, ahead_keys, back, back_keys in (
            (Mark.ACTION, tr("Step forward"), "PgDown .", tr("Step back"), "PgUp ,"),
            (Mark.TURN, tr("Next turn"), "N", tr("Previous turn"), "Shift+N"),
            (Mark.FOUL, tr("Next foul or question"), "X", tr("Previous foul or question"), "Shift+X"),
            (Mark.GAP, tr("Next gap"), "G", tr("Previous gap"), "Shift+G"),
        ):
            menu.addSeparator()
            self._act(menu, ahead, partial(GameController.jump, mark=mark), ahead_keys, _always)
            self._act(menu, back, partial(GameController.jump, mark=mark, backwards=True), back_keys, _always)
        menu.addSeparator()
        self._act(menu, tr("Compare with another moment"), GameController.toggle_comparison, "C", _has_timeline)
        self._act(menu, tr("Find the video…"), lambda _: self._videos.ask_for_video(), "", _has_video)
        games = QUrl.fromLocalFile(games_folder())
        self._add(menu, tr("Open the folder of games and films"), lambda: QDesktopServices.openUrl(games))

    def _on_table(self, menu: QMenu, text: str, do: Callable[[MapView], object], keys: str) -> None:
        self._act(menu, text, lambda _: self._screens.play and do(self._screens.play.table), keys, _always)

    def _camera(self, menu: QMenu) -> None:
        tr = self._tr
        self._switch(menu, tr("Film live games"), "film")
        menu.addSeparator()
        self._add(menu, tr("Fit the grid…"), partial(camera_actions.fit_grid, self._context), "Ctrl+G", _has_source)
        self._add(
            menu, tr("Teach your colours…"), partial(camera_actions.teach_colours, self._context), "", _has_source
        )
        self._add(menu, tr("Teach your pieces…"), partial(camera_actions.teach_pieces, self._context), "", _is_live)
        self._switch(menu, tr("Learn from corrections"), "learn_from_corrections")
        self._add(
            menu, tr("Calibrate the lens…"), partial(camera_actions.calibrate_lens, self._context), "", _has_source
        )
        self._add(
            menu,
            tr("Forget what was learnt…"),
            partial(camera_actions.forget_calibration, self._context),
            "",
            _is_live,
        )

    def _settings(self, menu: QMenu) -> None:
        tr = self._tr
        self._switch(menu, tr("Speak turns, fouls and the result"), "speak", "Ctrl+T")
        self._switch(menu, tr("Chime at a foul"), "chime")
        self._switch(menu, tr("Warn learners when the game could end"), "warn_of_endings")
        self._switch(menu, tr("Give hints"), "hints")
        system = {"system": tr("As the system")}
        self._choices(menu.addMenu(tr("Language")), "language", system | LANGUAGES)
        self._choices(menu.addMenu(tr("Appearance")), "theme", system | {"light": tr("Light"), "dark": tr("Dark")})
        menu.addSeparator()
        self._add(menu, tr("Add to the system's menu"), self._add_to_system_menu)

    def _help(self, menu: QMenu) -> None:
        tr = self._tr
        self._add(menu, tr("How to play"), partial(show_rules, self._context), "Shift+F1")
        self._add(menu, tr("What the marks mean"), lambda: LegendDialog(tr, self._window).show(), "Shift+F2")
        self._add(menu, tr("About cakeref"), self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _switch(self, menu: QMenu, text: str, setting: str, keys: str = "") -> None:
        action: QAction = self._add(
            menu, text, lambda: self._context.change_settings(**{setting: action.isChecked()}), keys
        )
        action.setCheckable(True)
        self._switches[setting] = action

    def _choices(self, menu: QMenu, setting: str, choices: Mapping[str, str]) -> None:
        group = QActionGroup(menu)
        for value, text in choices.items():
            action = group.addAction(self._add(menu, text, partial(self._context.change_settings, **{setting: value})))
            action.setCheckable(True)
            action.setChecked(getattr(self._context.settings, setting) == value)

    def _toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _add_to_system_menu(self) -> None:
        icon, banner = logo_png(), self._context.banner
        added = Message("cakeref is now in your menu of applications.")
        run_job(
            self._tr,
            self._window,
            self._tr("Add to the system's menu"),
            lambda _: add_to_menu(self._tr, icon),
            lambda _: banner.say(added),
        )

    def _about(self) -> None:
        tr = self._tr
        lines = (
            f"cakeref {__version__}",
            tr("A camera referee for the Portal board game"),
            tr("It is not made or endorsed by the game's publishers, and uses none of their artwork."),
            tr("Your games are kept in {folder}.", folder=data_folder()),
        )
        ask(self._window, tr("About cakeref"), "\n\n".join(lines), {tr("Close"): None})


def logo_png() -> bytes:
    buffer = QBuffer()
    glyphs.pixmap(glyphs.logo, ICON_SIDE).save(buffer, "PNG")
    return bytes(buffer.data().data())


def _always(controller: GameController) -> bool:
    return True


def _has_game(controller: GameController) -> bool:
    return controller.snapshot.verdict.game is not None


def _is_game(controller: GameController) -> bool:
    return _has_timeline(controller) and not controller.view_state.trial


def _has_timeline(controller: GameController) -> bool:
    return _has_game(controller) and not controller.view_state.single_picture


def _has_lab(controller: GameController) -> bool:
    return controller.view_state.game is not None


def _can_hint(controller: GameController) -> bool:
    return can_hint(controller.view_state)


def _has_video(controller: GameController) -> bool:
    return bool(controller.snapshot.videos)


def _show_open_ruling(controller: GameController) -> None:
    if waiting := open_ruling(controller.view_state):
        controller.open_ruling(waiting.ruling)


def _has_source(controller: GameController) -> bool:
    return controller.source is not None


def _is_live(controller: GameController) -> bool:
    return controller.source_status.live


def _at(stage: Stage, controller: GameController) -> bool:
    return controller.snapshot.verdict.stage is stage and _is_game(controller)


def _can_pause(controller: GameController) -> bool:
    return controller.snapshot.verdict.paused or controller.watching
