"""The main window, which builds the other parts and connects them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QDialog, QMainWindow

from cakeref.adviser.process import stop_process
from cakeref.gui import theme
from cakeref.gui.context import WindowContext
from cakeref.gui.correction_learner import CorrectionLearner
from cakeref.gui.demo_guide import DemoGuide
from cakeref.gui.game_actions import call_foul, edit_characters
from cakeref.gui.game_controller import GameController
from cakeref.gui.house_undo import HouseUndo
from cakeref.gui.jobs import stop_jobs
from cakeref.gui.menus import Menus
from cakeref.gui.notifications import Notifier
from cakeref.gui.phones import Phones
from cakeref.gui.pieces_offer import PiecesOffer
from cakeref.gui.save_actions import SaveActions
from cakeref.gui.screens import Screens
from cakeref.gui.start_controller import StartController
from cakeref.gui.system.chime import Chime
from cakeref.gui.system.qt_texts import QtTexts
from cakeref.gui.system.speech import Speaker
from cakeref.gui.system.wake_lock import WakeLock
from cakeref.gui.videos import Videos
from cakeref.gui.widgets import column, frame
from cakeref.i18n import Translator
from cakeref.message import Message

SIZE = 1366, 768
FRAME = 0, 36  # what the desktop adds for the title bar
SMALLEST = 1180, 620


class MainWindow(QMainWindow):
    def __init__(self, tr: Translator) -> None:
        super().__init__()
        context = self.context = WindowContext(tr, self)
        self.speaker, self.chime, self.wake_lock = Speaker(self), Chime(self), WakeLock()
        self._qt_texts = QtTexts(self)
        self._apply_language_and_theme()
        self.screens = Screens(context)
        self.setCentralWidget(frame(column(context.banner, self.screens, spacing=0)))
        self._saving = SaveActions(context)
        self.phones = Phones(context)
        self._videos = Videos(context)
        self.start_controller = StartController(context, self.screens, self._saving, self.phones)
        self.menus = self._build_menus()
        self.screens.share_wanted.connect(self._share_moment)
        self.screens.home_wanted.connect(self.start_controller.enter)
        self.screens.rematch_wanted.connect(self.start_controller.rematch)
        self.screens.characters_wanted.connect(partial(edit_characters, context))
        self.screens.phones_wanted.connect(self.phones.show_codes)
        self.screens.report_wanted.connect(self._saving.save_report)
        context.settings_changed.connect(self._settings_changed)
        self._learner = CorrectionLearner(context)
        context.game.opened.connect(self._game_opened)
        context.game.closing.connect(self._game_closing)
        context.game.changed.connect(self._game_changed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._rebuild)
        self.setWindowTitle("cakeref")
        self.setAcceptDrops(True)
        self.setMinimumSize(*SMALLEST)
        self.resize(QSize(*SIZE).boundedTo(self.screen().availableSize() - QSize(*FRAME)))

    def _build_menus(self) -> Menus:
        return Menus(self, self.context, self.start_controller, self._saving, self.phones, self.screens, self._videos)

    def _share_moment(self) -> None:
        if play := self.screens.play:
            self._saving.share_moment(
                play.table.picture, play.table.advice if self.context.controller.view_state.past else ""
            )

    def _game_opened(self, controller: GameController) -> None:
        Notifier(self.context, controller, self.screens, self.speaker, self._saving, self.chime)
        PiecesOffer(self.context, controller)
        HouseUndo(self.context, controller)
        controller.foul_wanted.connect(partial(call_foul, self.context))
        controller.mistake_wanted.connect(self._saving.report_mistake)
        if controller.bundled and not controller.view_state.single_picture:
            DemoGuide(self.context, controller)

    def _game_closing(self, controller: GameController) -> None:
        if controller.judging:
            self.context.banner.withdraw_game_messages()
        self.speaker.stop()

    def _game_changed(self) -> None:
        controller = self.context.game.controller
        self.menus.refresh()
        self.wake_lock.hold(controller is not None and controller.in_progress)

    def _settings_changed(self, changes: Mapping[str, object]) -> None:
        tr = self.context.translator
        self.menus.refresh()
        if changes.keys() & {"language", "theme"}:
            self._rebuild()
        if changes.get("speak") and not self.speaker.say(tr("I will announce the turns and the fouls."), tr.language):
            self.context.banner.say(Message("This computer has no voice for this language, so cakeref stays silent."))
        elif changes.get("speak") is False:
            self.speaker.stop()

    def _apply_language_and_theme(self) -> None:
        self._qt_texts.use(self.context.translator)
        theme.apply(self.context.settings.theme)

    def _rebuild(self) -> None:
        """The views hold no state of the game, so a new language or theme simply makes them again."""
        context, controller = self.context, self.context.game.controller
        self._apply_language_and_theme()
        context.banner.set_translator(context.translator)
        if controller:
            controller.set_translator(context.translator)
        self.menus.remove()
        self.menus = self._build_menus()
        self.start_controller.rebuild_screen()
        if controller and controller.judging:
            self.screens.rebuild_game_screens()
        else:
            self.start_controller.show_screen()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The text grows with the window, since players read it from their seats."""
        central, sizes = self.centralWidget(), theme.sizes(theme.unit_for(self.size()))
        if central and central.styleSheet() != sizes:
            central.setStyleSheet(sizes)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := next((url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()), None):
            event.acceptProposedAction()
            self.start_controller.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.context.game.why_unsaved:
            event.ignore()
            self._saving.leave_game(self.close_unasked)
        else:
            self._shut_down()

    def close_unasked(self) -> None:
        self._shut_down()
        self.close()

    def _shut_down(self) -> None:
        self.start_controller.stop_looking_for_cameras()
        stop_jobs(self)
        for dialog in self.findChildren(QDialog):
            dialog.done(QDialog.DialogCode.Rejected)  # `reject` might ask about unsaved work
        self._learner.stop()
        self.phones.stop()
        stop_process()
        self.context.game.close()
        self.wake_lock.close()
        self.chime.stop()
        self._qt_texts.remove()
