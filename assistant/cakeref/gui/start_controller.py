"""Every way into a game: the cameras and their preview, files, earlier games, the demo, and no camera at all."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from cakeref.errors import CakerefError
from cakeref.gui.dialogs.form import present
from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.gui.dialogs.stream import StreamDialog
from cakeref.gui.error_messages import explain
from cakeref.gui.jobs import run_job
from cakeref.gui.open_game import DEMO, SAMPLE, OpenedGame, is_file, open_bundled, open_target
from cakeref.gui.views.start import StartScreen
from cakeref.i18n import mark, tr
from cakeref.presenters.library import MOST_LISTED, PastGame, past_games
from cakeref.rules import Colour
from cakeref.session import Session
from cakeref.sources import Camera, list_cameras, open_source, redact
from cakeref.sources.passwords import without_login

if TYPE_CHECKING:
    from cakeref.gui.window import MainWindow

CAMERA_POLL_MS = 2000
DEMO_SPEED = 2.0


class StartController(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._offered: dict[str, Camera | str] = {}
        self._streams: dict[str, str] = {}  # addresses with their passwords live here alone, until the window closes
        self._aimed = ""
        self._poll = QTimer(self, interval=CAMERA_POLL_MS)
        self._poll.timeout.connect(self._find_cameras)
        self.screen = self.build_screen()

    def build_screen(self) -> StartScreen:
        screen = self.screen = StartScreen(self._window.settings.now.names)
        screen.camera_chosen.connect(self.aim)
        screen.stream_wanted.connect(self.ask_for_stream)
        screen.start_wanted.connect(self.start)
        screen.demo_wanted.connect(self.open_demo)
        screen.file_wanted.connect(self.ask_for_file)
        screen.folder_wanted.connect(self.ask_for_folder)
        screen.by_hand_wanted.connect(self.ask_for_players)
        screen.house_wanted.connect(self._window.menu_actions.edit_house)
        screen.game_chosen.connect(self.open_game)
        return screen

    def open_first(self, source: str | None) -> None:
        """With nothing named, no camera and no earlier game, there is only the sample to show."""
        if source is not None and not is_file(source):
            self._window.attempt(lambda: self._watch(source))
        if self._window.table is None:
            self.enter()
        if source is not None and is_file(source):
            self.open_file(source)
        elif source is None and not self._offered and not past_games(self._window.settings.now.opened):
            self.start()

    def enter(self) -> None:
        """Leave the game, which is in its record, for the start screen."""

        def show() -> None:
            self._window.clear_table()
            self._aimed = ""
            self.refresh()

        self._window.leave_game(show)

    def refresh(self) -> None:
        self._window.show_screen(self.screen)
        self.screen.show_games(past_games(self._window.settings.now.opened))
        if self._window.table:
            self.screen.show_table(self._window.table)
        self._find_cameras()
        self._poll.start()

    def leave(self) -> None:
        self._poll.stop()

    # Cameras

    def _find_cameras(self) -> None:
        cameras = list_cameras()
        self._offered = {camera.id: camera for camera in cameras} | self._streams
        if self._window.table is None or (self._offered and not self._aimed):
            usual = self._window.settings.now.camera
            self.aim(usual if usual in self._offered else next(iter(self._offered), ""), remember=False)
        names = {camera.id: camera.name for camera in cameras} | {
            key: redact(url) for key, url in self._streams.items()
        }
        self.screen.show_cameras(names, self._aimed)

    def aim(self, identity: str, remember: bool = True) -> None:
        """Preview a camera, or with none the sample. Cameras open on this thread, where macOS can ask permission."""
        window = self._window
        window.clear_table()
        self._aimed = identity
        window.banner.withdraw("no camera")
        try:
            opened = open_target(self._offered[identity], window.house) if identity else open_bundled(SAMPLE)
        except CakerefError as error:
            window.banner.warn(explain(error))
            opened = open_bundled(SAMPLE)
        self.screen.show_table(window.seat(opened, judging=False))
        if remember:
            window.change_settings(camera=identity)

    def ask_for_stream(self) -> None:
        dialog = StreamDialog(self._window, self._window.settings.now.stream)

        def connect() -> None:
            self._window.change_settings(stream=dialog.remembered)
            identity = without_login(dialog.url)
            self._streams[identity] = self._offered[identity] = dialog.url
            self.aim(identity)
            self.refresh()

        present(dialog, connect)

    def start(self) -> None:
        window, names = self._window, self.screen.names
        if window.table is None:
            return
        self._remember(names)
        window.table.begin(names if window.table.watch.live else {})
        window.show_play()
        if not window.table.watch.live:
            offers = {mark("Watch the demo game"): self.open_demo, mark("Start screen"): self.enter}
            window.banner.say(mark("No camera was found, so this is a rendered sample. Click any room."), offers)

    def _watch(self, target: str) -> None:
        opened = open_target(target, self._window.house, self.screen.names)
        if opened.source and opened.source.live and "://" in target:
            self._streams[without_login(target)] = target
        self._window.seat(opened)
        self._window.show_play()

    def _remember(self, names: dict[Colour, str]) -> None:
        self._window.change_settings(names={str(colour): name for colour, name in names.items()})

    # Files

    def ask_for_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, tr("Open a picture, a video or a record"))[0]:
            self.open_file(path)

    def ask_for_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self._window, tr("Open a folder of photographs")):
            self.open_file(path)

    def open_demo(self) -> None:
        def show(opened: OpenedGame) -> None:
            self._window.seat(opened, speed=DEMO_SPEED)
            self._window.show_play()

        self._load(lambda: open_bundled(DEMO), show)

    def open_file(self, path: str | Path) -> None:
        window = self._window
        if window.table and window.table.snapshot.path == Path(path).absolute():
            return
        house, names = window.house, self.screen.names

        def show(opened: OpenedGame) -> None:
            table = window.seat(opened)
            if opened.source is None:
                self.note_record(Path(path).absolute())
                if table.snapshot.verdict.over:
                    table.seek(0)
            window.show_play()

        self._load(lambda: open_target(Path(path).absolute(), house, names), show)

    def note_record(self, path: Path) -> None:
        """List a record among the recent games, wherever it lies."""
        others = [other for other in self._window.settings.now.opened if other != str(path)]
        if str(path).encode(errors="ignore").decode() == str(path):  # JSON cannot hold every file name
            self._window.change_settings(opened=[str(path), *others][:MOST_LISTED])

    def _load(self, opening: Callable[[], OpenedGame], show: Callable[[OpenedGame], None]) -> None:
        window = self._window
        window.leave_game(lambda: run_job(window, tr("Opening"), lambda _: opening(), show, discard=OpenedGame.close))

    # Earlier games

    def open_game(self, game: PastGame, going_on: bool) -> None:
        window, entry = self._window, game.entry
        camera = self._offered.get(entry.camera) or self._offered.get(self._aimed)
        if not going_on:
            self.open_file(entry.path)
            return
        if camera is None and not entry.by_hand:
            text = mark("Plug in a camera or connect a phone first, to go on with this game.")
            window.banner.say(text, {mark("Use a phone…"): self.ask_for_stream}, trouble=True, topic="no camera")
            return

        def go_on(opened: OpenedGame) -> None:
            window.clear_table()
            source = open_source(camera) if camera and not entry.by_hand else None
            if source:
                opened.session.attach(source)
            window.seat(OpenedGame(opened.session, source))
            window.show_play()

        self._load(lambda: OpenedGame(Session.open(entry.path, write=True)), go_on)

    def ask_for_players(self) -> None:
        self._window.leave_game(self._ask_for_players)

    def _ask_for_players(self) -> None:
        window = self._window
        dialog = PlayersDialog(window, (Colour.RED, Colour.BLUE), self.screen.names, tr("Start the game"))

        def begin() -> None:
            self._remember(dialog.names)
            window.seat(OpenedGame(Session.by_hand(dialog.players, house=window.house, names=dialog.names)))
            window.show_play()

        present(dialog, begin)
