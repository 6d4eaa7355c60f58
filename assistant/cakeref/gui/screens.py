"""Shows the screen that suits the moment: the start screen, the game or its result."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from cakeref.gui.context import WindowContext
from cakeref.gui.views.end import EndScreen
from cakeref.gui.views.play import PlayScreen
from cakeref.session import Snapshot


class Screens(QStackedWidget):
    home_wanted = Signal()
    rematch_wanted = Signal()
    report_wanted = Signal()
    characters_wanted = Signal()
    phones_wanted = Signal()
    share_wanted = Signal()

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self.play: PlayScreen | None = None
        self.end: EndScreen | None = None
        context.game.opened.connect(lambda controller: controller.judged.connect(self._follow_result))
        context.settings_changed.connect(lambda _: self.play and self.play.use_settings(context.settings))
        context.game.closing.connect(self._drop_game_screens)

    @property
    def showing_end(self) -> bool:
        return self.end is not None and self.currentWidget() is self.end

    def show_screen(self, screen: QWidget) -> None:
        if self.indexOf(screen) < 0:
            self.addWidget(screen)
        self.setCurrentWidget(screen)
        if not screen.isAncestorOf(self.window().focusWidget() or self):  # It may have placed the focus itself.
            screen.setFocus()

    def drop_screen(self, screen: QWidget) -> None:
        self.removeWidget(screen)
        screen.deleteLater()

    def show_play(self) -> None:
        context = self._context
        if self.play is None:
            self.play = PlayScreen(context.translator, context.controller, context.settings)
            self.play.settings_wanted.connect(lambda changes: context.change_settings(**changes))
            self.play.share_wanted.connect(self.share_wanted)
            self.play.toolbar.home_wanted.connect(self.home_wanted)
            self.play.toolbar.phones_wanted.connect(self.phones_wanted)
            self.play.toolbar.result_wanted.connect(self.show_end)
            self.play.panel.character.teaching_wanted.connect(self.characters_wanted)
        self.show_screen(self.play)

    def show_end(self) -> None:
        if self.end is None:
            self.end = EndScreen(self._context.translator, self._context.controller)
            self.end.rematch_wanted.connect(self.rematch_wanted)
            self.end.replay_wanted.connect(self.show_play)
            self.end.report_wanted.connect(self.report_wanted)
            self.end.home_wanted.connect(self.home_wanted)
        self.show_screen(self.end)
        self.end.refresh()

    def rebuild_game_screens(self) -> None:
        showing_end = self.showing_end
        self._drop_game_screens()
        self.show_play()
        if showing_end:
            self.show_end()

    def _drop_game_screens(self) -> None:
        for screen in filter(None, (self.play, self.end)):
            self.drop_screen(screen)
        self.play = self.end = None

    def _follow_result(self, before: Snapshot) -> None:
        view_state = self._context.controller.view_state
        if (
            view_state.snapshot.verdict.over
            and (self.showing_end or not before.verdict.over)
            and not view_state.single_picture
        ):
            self.show_end()
        elif self.showing_end:
            self.show_play()
