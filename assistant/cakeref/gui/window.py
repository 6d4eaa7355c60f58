"""The window: one table at a time, and the screen that suits it."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QSize, Qt, QTranslator
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget, QWidget

from cakeref.errors import CakerefError
from cakeref.gui import theme
from cakeref.gui.error_messages import explain
from cakeref.gui.game_controller import GameController
from cakeref.gui.game_runner import FLAT_OUT
from cakeref.gui.jobs import stop_jobs
from cakeref.gui.menu_actions import MenuActions
from cakeref.gui.menus import Menus
from cakeref.gui.notifications import Notifier
from cakeref.gui.open_game import OpenedGame, usual_house
from cakeref.gui.settings import SettingsStore
from cakeref.gui.start_controller import StartController
from cakeref.gui.system.awake import Awake
from cakeref.gui.system.speech import Speaker
from cakeref.gui.views.banner import Banner
from cakeref.gui.views.end import EndScreen
from cakeref.gui.views.play import PlayScreen
from cakeref.gui.widgets import ask, column, frame
from cakeref.i18n import language, set_language, tr
from cakeref.rules import HouseRules
from cakeref.session import Snapshot

SIZE = 1280, 720
SMALLEST = 1180, 620


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.settings = SettingsStore()
        self.table: GameController | None = None
        self.play: PlayScreen | None = None
        self.end: EndScreen | None = None
        self.speaker, self.awake = Speaker(self), Awake()
        self._given_language = language()
        self._translator = QTranslator(self)
        self._dress()
        self.banner, self.screens = Banner(), QStackedWidget()
        self.setCentralWidget(frame(column(self.banner, self.screens, spacing=0)))
        self.house = HouseRules()
        self.attempt(lambda: setattr(self, "house", usual_house()))
        if self.settings.trouble:
            self.banner.warn(self.settings.trouble)
        self.menu_actions = MenuActions(self)
        self.start_controller = StartController(self)
        self.menus = Menus(self)
        self.setWindowTitle("cakeref")
        self.setAcceptDrops(True)
        self.setMinimumSize(*SMALLEST)
        self.resize(QSize(*SIZE).boundedTo(self.screen().availableSize()))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._rebuild)

    def attempt(self, step: Callable[[], object]) -> None:
        try:
            step()
        except CakerefError as error:
            self.banner.warn(explain(error))

    # The table and its screens

    def leave_game(self, then: Callable[[], object]) -> None:
        """Do what ends the game in hand, but ask first if its record could not be written."""
        if not (self.table and self.table.snapshot.unsaved):
            then()
            return
        answers = {
            tr("Save the record as…"): self.menu_actions.save_record,
            tr("Leave it unsaved"): then,
            tr("Cancel"): None,
        }
        ask(self, "cakeref", f"{tr('Some of this game is not saved.')} {self.table.snapshot.trouble}", answers)

    def clear_table(self) -> None:
        """Close the game in hand, with its threads and whatever was open about it."""
        if self.table is None:
            return
        if self.table.judging:
            self.banner.withdraw()
        self.speaker.hush()
        self._drop_game_screens()
        self.start_controller.screen.show_table(None)
        self.table.close()
        self.table = None
        self._follow_table()

    def seat(self, opened: OpenedGame, judging: bool = True, speed: float = FLAT_OUT) -> GameController:
        self.clear_table()
        table = self.table = GameController(self, opened, judging, speed)
        table.failed.connect(self.banner.warn)
        table.judged.connect(self._judged)
        table.changed.connect(self._follow_table)
        table.watch_changed.connect(self._follow_table)
        if opened.warning:
            self.banner.warn(opened.warning)
        Notifier(self, table)
        self._follow_table()
        return table

    def show_screen(self, screen: QWidget) -> None:
        if self.screens.indexOf(screen) < 0:
            self.screens.addWidget(screen)
        self.screens.setCurrentWidget(screen)
        screen.setFocus()

    def show_play(self) -> None:
        assert self.table
        self.start_controller.leave()
        if self.play is None:
            self.play = PlayScreen(self.table, self.settings.now.overlay)
            self.play.header.home_wanted.connect(self.start_controller.enter)
            self.play.header.result_wanted.connect(self.show_end)
        self.show_screen(self.play)
        self._follow_table()

    def show_end(self) -> None:
        assert self.table
        if self.end is None:
            self.end = EndScreen(self.table)
            self.end.rematch_wanted.connect(self.rematch)
            self.end.replay_wanted.connect(self.show_play)
            self.end.report_wanted.connect(self.menu_actions.save_report)
            self.end.home_wanted.connect(self.start_controller.enter)
        self.end.refresh()
        self.show_screen(self.end)

    def rematch(self) -> None:
        """At the same table. A game from a file has none, so its players are taken to the start screen."""
        assert self.table
        if self.table.watch.live or self.table.snapshot.by_hand:
            self.leave_game(self._start_rematch)
        else:
            self.start_controller.screen.show_names(self.table.snapshot.names)
            self.start_controller.enter()

    def _start_rematch(self) -> None:
        assert self.table
        self.table.rematch()
        self.show_play()

    def _drop_game_screens(self) -> None:
        for screen in filter(None, (self.play, self.end)):
            self.screens.removeWidget(screen)
            screen.deleteLater()
        self.play = self.end = None

    def _follow_table(self) -> None:
        table = self.table
        self.menus.refresh()
        in_use = table and table.judging and (table.snapshot.by_hand or (table.source and not table.watch.finished))
        self.awake.hold(bool(in_use and table and not table.snapshot.verdict.over))

    def _judged(self, before: Snapshot) -> None:
        assert self.table
        over, showing_end = self.table.snapshot.verdict.over, self.screens.currentWidget() is self.end
        if over and (showing_end or not before.verdict.over) and not self.table.view_state.still:
            self.show_end()
        elif showing_end:
            self.show_play()

    # Settings

    def change_settings(self, **changes: object) -> None:
        if trouble := self.settings.change(**changes):
            self.banner.warn(trouble)
        if changes.keys() & {"language", "theme", "overlay"}:
            self._rebuild()
        if changes.get("speak") and not self.speaker.say(tr("I will call the game.")):
            self.banner.say(tr("This computer has no voice for this language, so cakeref stays silent."))
        elif changes.get("speak") is False:
            self.speaker.hush()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _dress(self) -> None:
        chosen = self.settings.now.language
        set_language(self._given_language if chosen == "system" else chosen)
        QCoreApplication.removeTranslator(self._translator)
        if self._translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
            QCoreApplication.installTranslator(self._translator)
        theme.apply(self.settings.now.theme)

    def _rebuild(self) -> None:
        """The views hold no state of the game, so a new language or theme simply makes them again."""
        showing_end, old_start = self.screens.currentWidget() is self.end, self.start_controller.screen
        self._dress()
        self.banner.refresh()
        self._drop_game_screens()
        self.start_controller.build_screen().show_names(old_start.names)
        self.screens.removeWidget(old_start)
        old_start.deleteLater()
        self.menus.remove()
        self.menus = Menus(self)
        if self.table and self.table.judging:
            self.show_play()
            if showing_end:
                self.show_end()
        else:
            self.start_controller.refresh()

    # Events

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := next((url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()), None):
            event.acceptProposedAction()
            self.start_controller.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.table and self.table.snapshot.unsaved:
            event.ignore()
            self.leave_game(self.close_unasked)
        else:
            self._shut_down()

    def close_unasked(self) -> None:
        self._shut_down()
        self.close()

    def _shut_down(self) -> None:
        self.start_controller.leave()
        stop_jobs(self)
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.clear_table()
        self.awake.close()
