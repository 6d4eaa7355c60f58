"""Every way into a game: the cameras and their preview, files, earlier games, the demo, and no camera at all."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from cakeref.error_messages import explain
from cakeref.errors import CakerefError
from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import present
from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.gui.dialogs.stream import StreamDialog
from cakeref.gui.game_actions import edit_characters, edit_house
from cakeref.gui.game_controller import GameController
from cakeref.gui.jobs import run_job
from cakeref.gui.save_actions import SaveActions
from cakeref.gui.screens import Screens
from cakeref.gui.system.trust_offer import TrustOffer
from cakeref.gui.views.start import StartScreen
from cakeref.message import Message
from cakeref.presenters.library import PastGame, past_games
from cakeref.rules import Colour
from cakeref.session import Session
from cakeref.session.live_loop import FULL_SPEED
from cakeref.session.open_game import DEMO, SAMPLE, OpenedGame, is_file, open_bundled, open_target
from cakeref.sources import Camera, list_cameras, open_source, redact
from cakeref.sources.passwords import without_login

CAMERA_POLL_MS = 2000
DEMO_SPEED = 2.0


class StartController(QObject):
    def __init__(self, context: WindowContext, screens: Screens, saving: SaveActions) -> None:
        super().__init__(context)
        self._context, self._screens, self._saving = context, screens, saving
        self._offered: dict[str, Camera | str] = {}
        self._streams: dict[str, str] = {}  # addresses with their passwords live here alone, until the window closes
        self._previewed = ""
        self._poll = QTimer(self, interval=CAMERA_POLL_MS)
        self._poll.timeout.connect(self._find_cameras)
        self.screen = self._build_screen()
        TrustOffer(context)
        context.game.closing.connect(lambda _: self.screen.show_preview(None))

    def _build_screen(self) -> StartScreen:
        screen = StartScreen(self._context.translator, self._context.settings.names)
        screen.camera_chosen.connect(self._preview)
        screen.stream_wanted.connect(self.ask_for_stream)
        screen.start_wanted.connect(self._start_previewed)
        screen.demo_wanted.connect(self.open_demo)
        screen.file_wanted.connect(self.ask_for_file)
        screen.folder_wanted.connect(self.ask_for_folder)
        screen.by_hand_wanted.connect(self.ask_for_players)
        screen.house_wanted.connect(partial(edit_house, self._context))
        screen.characters_wanted.connect(partial(edit_characters, self._context))
        screen.game_chosen.connect(self._open_past_game)
        return screen

    def rebuild_screen(self) -> None:
        old, self.screen = self.screen, self._build_screen()
        self.screen.show_names(old.names)
        self._screens.drop_screen(old)

    def open_first(self, source: str | None) -> None:
        """With nothing named, no camera and no earlier game, there is only the sample to show."""
        if source is not None and not is_file(source):
            with self._context.banner.showing_errors():
                self._open_camera(source)
        if self._context.game.controller is None:
            self.enter()
        if source is not None and is_file(source):
            self.open_file(source)
        elif source is None and not self._offered and not self._past_games():
            self._start_previewed()

    def enter(self) -> None:
        """Leaves the game, which is in its record, for the start screen."""

        def show() -> None:
            self._context.game.close()
            self._previewed = ""
            self.show_screen()

        self._saving.leave_game(show)

    def show_screen(self) -> None:
        self._screens.show_screen(self.screen)
        self.screen.show_games(self._past_games())
        if controller := self._context.game.controller:
            self.screen.show_preview(controller)
        self._find_cameras()
        self._poll.start()

    def stop_looking_for_cameras(self) -> None:
        self._poll.stop()

    def rematch(self) -> None:
        """A game from a file has no table to play at again, so its players are taken to the start screen."""
        controller = self._context.controller

        def start() -> None:
            controller.rematch()
            self._screens.show_play()

        if controller.source_status.live or controller.snapshot.by_hand:
            self._saving.leave_game(start)
        else:
            self.screen.show_names(controller.snapshot.names)
            self.enter()

    def _play(self, opened: OpenedGame, speed: float = FULL_SPEED) -> GameController:
        controller = self._context.game.open(self._context.translator, opened, speed=speed)
        if opened.warning:
            self._context.banner.warn(opened.warning)
        self.stop_looking_for_cameras()
        self._screens.show_play()
        return controller

    def _remember(self, names: dict[Colour, str]) -> None:
        self._context.change_settings(names={str(colour): name for colour, name in names.items()})

    # Cameras

    def _find_cameras(self) -> None:
        cameras = list_cameras()
        self._offered = {camera.id: camera for camera in cameras} | self._streams
        if self._context.game.controller is None or (self._offered and not self._previewed):
            usual = self._context.settings.camera
            self._preview(usual if usual in self._offered else next(iter(self._offered), ""), remember=False)
        streams = {identity: redact(url) for identity, url in self._streams.items()}
        self.screen.show_cameras({camera.id: camera.name for camera in cameras} | streams, self._previewed)

    def _preview(self, identity: str, remember: bool = True) -> None:
        """Shows a camera, or with none the sample. Cameras open on this thread, where macOS can ask permission."""
        context = self._context
        context.game.close()
        self._previewed = identity
        context.banner.withdraw("no camera")
        try:
            opened = open_target(self._offered[identity], context.usual_house) if identity else open_bundled(SAMPLE)
        except CakerefError as error:
            context.banner.warn(explain(error))
            opened = open_bundled(SAMPLE)
        self.screen.show_preview(context.game.open(context.translator, opened, judging=False))
        if remember:
            context.change_settings(camera=identity)

    def ask_for_stream(self) -> None:
        context = self._context
        dialog = StreamDialog(context.translator, context.dialog_parent, context.settings.stream)

        def connect() -> None:
            context.change_settings(stream=dialog.remembered)
            identity = without_login(dialog.url)
            self._streams[identity] = self._offered[identity] = dialog.url
            self._preview(identity)
            self.show_screen()

        present(dialog, connect)

    def _start_previewed(self) -> None:
        controller, names = self._context.game.controller, self.screen.names
        if controller is None:
            return
        self._remember(names)
        controller.begin(names if controller.source_status.live else {})
        self.stop_looking_for_cameras()
        self._screens.show_play()
        if not controller.source_status.live:
            text = Message("No camera was found, so this is a computer-drawn sample. Click any room.")
            offers = {Message("Watch the demo game"): self.open_demo, Message("Start screen"): self.enter}
            self._context.banner.say(text, offers)

    def _open_camera(self, target: str) -> None:
        opened = open_target(target, self._context.usual_house, self.screen.names)
        if opened.source and opened.source.live and "://" in target:
            self._streams[without_login(target)] = target
        self._play(opened)

    # Files

    def ask_for_file(self) -> None:
        tr, parent = self._context.translator, self._context.dialog_parent
        if path := QFileDialog.getOpenFileName(parent, tr("Open a picture, a video or a record"))[0]:
            self.open_file(path)

    def ask_for_folder(self) -> None:
        tr, parent = self._context.translator, self._context.dialog_parent
        if path := QFileDialog.getExistingDirectory(parent, tr("Open a folder of photographs")):
            self.open_file(path)

    def open_demo(self) -> None:
        self._load(lambda: open_bundled(DEMO), partial(self._play, speed=DEMO_SPEED))

    def open_file(self, name: str | Path) -> None:
        path, controller = Path(name).absolute(), self._context.game.controller
        if controller and controller.snapshot.path == path:
            return

        def show(opened: OpenedGame) -> None:
            controller = self._play(opened)
            if opened.source is None:
                self._saving.list_among_recent(path)
                if controller.snapshot.verdict.over:
                    controller.seek(0)

        self._load(partial(open_target, path, self._context.usual_house, self.screen.names), show)

    def _load(self, opening: Callable[[], OpenedGame], show: Callable[[OpenedGame], object]) -> None:
        tr, parent = self._context.translator, self._context.dialog_parent
        self._saving.leave_game(lambda: run_job(tr, parent, tr("Opening"), lambda _: opening(), show, OpenedGame.close))

    # Earlier games, and games with no camera

    def _past_games(self) -> list[PastGame]:
        return past_games(self._context.translator, self._context.settings.opened)

    def _open_past_game(self, game: PastGame, continuing: bool) -> None:
        entry = game.entry
        camera = self._offered.get(entry.camera) or self._offered.get(self._previewed)
        if not continuing:
            self.open_file(entry.path)
            return
        if camera is None and not entry.by_hand:
            text = Message("Plug in a camera or connect a phone first, to go on with this game.")
            offers = {Message("Use a phone…"): self.ask_for_stream}
            self._context.banner.say(text, offers, warning=True, topic="no camera")
            return

        def go_on(opened: OpenedGame) -> None:
            self._context.game.close()  # the preview holds the camera
            source = open_source(camera) if camera and not entry.by_hand else None
            if source:
                opened.session.feeder.attach(source)
            self._play(OpenedGame(opened.session, source))

        self._load(lambda: OpenedGame(Session.open(entry.path, write=True)), go_on)

    def ask_for_players(self) -> None:
        self._saving.leave_game(self._ask_for_players)

    def _ask_for_players(self) -> None:
        context, tr = self._context, self._context.translator
        players = Colour.RED, Colour.BLUE
        dialog = PlayersDialog(tr, context.dialog_parent, players, self.screen.names, tr("Start the game"))

        def begin() -> None:
            self._remember(dialog.names)
            self._play(OpenedGame(Session.by_hand(dialog.players, house=context.usual_house, names=dialog.names)))

        present(dialog, begin)
