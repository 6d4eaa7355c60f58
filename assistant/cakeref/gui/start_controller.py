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
from cakeref.gui.history_controller import HistoryController
from cakeref.gui.jobs import run_job
from cakeref.gui.own_camera import NO_CAMERA, OwnCamera, Target, Use, camera_name
from cakeref.gui.phones import Phones
from cakeref.gui.save_actions import SaveActions
from cakeref.gui.screens import Screens
from cakeref.gui.system.trust_offer import TrustOffer
from cakeref.gui.views.start import USUAL_PLAYERS, StartScreen
from cakeref.message import Message
from cakeref.presenters.library import PastGame, past_games
from cakeref.record.deleted_games import remove_expired
from cakeref.referee import PlayersGiven
from cakeref.rules import Colour
from cakeref.session import Session
from cakeref.session.live_loop import FULL_SPEED
from cakeref.session.open_game import DEMO, SAMPLE, OpenedGame, is_file, open_bundled, open_target, open_to_continue
from cakeref.sources import PHONE, list_cameras, open_source
from cakeref.sources.passwords import without_login

CAMERA_POLL_MS = 2000
DEMO_SPEED = 1.0


class StartController(QObject):
    def __init__(self, context: WindowContext, screens: Screens, saving: SaveActions, phones: Phones) -> None:
        super().__init__(context)
        self._context, self._screens, self._saving, self._phones = context, screens, saving, phones
        self._offered: dict[str, Target] = {}
        self._streams: dict[str, str] = {}  # addresses with their passwords live here alone, until the window closes
        self._previewed = ""
        self._poll = QTimer(self, interval=CAMERA_POLL_MS)
        self._poll.timeout.connect(self._find_cameras)
        self._own_camera = OwnCamera(context, phones, self._cameras_now, self._ask_for_stream)
        self.screen = self._build_screen()
        self.history = HistoryController(context, screens, saving)
        self.history.back_wanted.connect(self._leave_history)
        self.history.replay_wanted.connect(self._replay)
        self.history.continue_wanted.connect(self._continue)
        self.history.rematch_wanted.connect(self._rematch_of)
        TrustOffer(context)
        context.settings_changed.connect(lambda _: self.screen.film.setChecked(context.settings.film))
        context.game.closing.connect(lambda _: self.screen.show_preview(None))

    def _build_screen(self) -> StartScreen:
        screen = StartScreen(self._context.translator, self._context.settings.names)
        screen.film.setChecked(self._context.settings.film)
        screen.film.clicked.connect(lambda wanted: self._context.change_settings(film=wanted))
        screen.camera_chosen.connect(self._preview)
        screen.phone_wanted.connect(self._use_phone)
        screen.start_wanted.connect(self._start_previewed)
        screen.demo_wanted.connect(self.open_demo)
        screen.file_wanted.connect(self.ask_for_file)
        screen.folder_wanted.connect(self.ask_for_folder)
        screen.by_hand_wanted.connect(self.ask_for_players)
        screen.house_wanted.connect(partial(edit_house, self._context))
        screen.characters_wanted.connect(partial(edit_characters, self._context))
        screen.history_wanted.connect(self.show_history)
        screen.recent.replay_wanted.connect(self._replay)
        screen.recent.continue_wanted.connect(self._continue)
        return screen

    def rebuild_screen(self) -> None:
        old, self.screen = self.screen, self._build_screen()
        self.screen.show_players(old.names, old.order)
        if self.history.showing:
            QTimer.singleShot(0, self, self.show_history)  # after the window has shown its own choice of screen
        self._screens.drop_screen(old)

    def open_first(self, source: str | None) -> None:
        remove_expired()
        if source is not None and not is_file(source):
            with self._context.banner.showing_errors():
                self._open_camera(source)
        if self._context.game.controller is None:
            self.enter()
        if source is not None and is_file(source):
            self.open_file(source)

    def enter(self) -> None:
        """Leaves the game, which is in its record, for the start screen."""

        def show() -> None:
            self._context.game.close()
            self._previewed = ""
            self.show_screen()

        self._saving.leave_game(show)

    def show_screen(self) -> None:
        self._screens.show_screen(self.screen)
        self.screen.recent.show_games(past_games(self._context.translator, self._context.settings.opened))
        if controller := self._context.game.controller:
            self.screen.show_preview(controller)
        self._find_cameras()
        self._poll.start()
        self.screen.focus_first()

    def show_history(self) -> None:
        self.history.show()

    def _leave_history(self) -> None:
        controller = self._context.game.controller
        if controller is None or not controller.judging:
            self.show_screen()
        elif controller.snapshot.verdict.over and self._screens.end and not controller.view_state.past:
            self._screens.show_end()
        else:
            self._screens.show_play()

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
            self.screen.show_players(controller.snapshot.names, controller.snapshot.verdict.players)
            self.enter()

    def _play(self, opened: OpenedGame, speed: float = FULL_SPEED, judging: bool = True) -> GameController:
        self._context.banner.withdraw(NO_CAMERA)
        controller = self._context.game.open(self._context.translator, opened, judging, speed)
        if opened.warning:
            self._context.banner.warn(opened.warning)
        self.stop_looking_for_cameras()
        self._screens.show_play()
        return controller

    def _remember(self, names: dict[Colour, str]) -> None:
        self._context.change_settings(names={str(colour): name for colour, name in names.items()})

    # Cameras

    def _find_cameras(self) -> None:
        tr, self._offered = self._context.translator, self._cameras()
        stopped = self._previewed == PHONE and PHONE not in self._offered
        if self._context.game.controller is None or stopped or (self._offered and not self._previewed):
            usual = self._context.settings.camera
            self._preview(usual if usual in self._offered else next(iter(self._offered), ""), remember=False)
        names = {identity: camera_name(tr, one) for identity, one in self._offered.items()}
        self.screen.show_cameras(names, self._previewed)

    def _cameras(self) -> dict[str, Target]:
        phone = {PHONE: self._phones.feed} if self._phones.used_as_camera else {}
        return {**{camera.id: camera for camera in list_cameras()}, **self._streams, **phone}

    def _cameras_now(self) -> dict[str, Target]:
        """The previewed one first."""
        return dict(sorted(self._cameras().items(), key=lambda item: item[0] != self._previewed))

    def _preview(self, identity: str, remember: bool = True) -> None:
        """Shows a camera, or with none the sample. Cameras open on this thread, where macOS can ask permission."""
        context = self._context
        context.game.close()
        self._previewed = identity
        context.banner.withdraw(NO_CAMERA)
        try:
            opened = open_target(self._offered[identity], context.usual_house) if identity else open_bundled(SAMPLE)
        except CakerefError as error:
            context.banner.warn(explain(error))
            opened = open_bundled(SAMPLE)
        self.screen.show_preview(context.game.open(context.translator, opened, judging=False))
        if remember:
            context.change_settings(camera=identity)

    def _use_phone(self) -> None:
        def preview(camera: Target) -> None:
            self._offered = self._cameras()
            self._preview(without_login(camera) if isinstance(camera, str) else PHONE)
            self.show_screen()

        self._own_camera.ask_for_phone(preview)

    def _ask_for_stream(self, address: str, why: str, use: Use) -> None:
        context = self._context
        dialog = StreamDialog(context.translator, context.dialog_parent, address, why)

        def connect() -> None:
            context.change_settings(stream=dialog.remembered)
            identity = without_login(dialog.url)
            self._streams[identity] = self._offered[identity] = dialog.url
            use(dialog.url)

        present(dialog, connect)

    def _start_previewed(self) -> None:
        controller, names = self._context.game.controller, self.screen.names
        if controller is None:
            return
        live = controller.source_status.live
        self._remember(names)
        if live and self.screen.order:
            controller.tell(PlayersGiven(self.screen.order))
        controller.begin(names if live else {})
        self.stop_looking_for_cameras()
        self._screens.show_play()
        if not live:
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
            self._screens.show_play()
            return

        def show(opened: OpenedGame) -> None:
            controller = self._play(opened)
            if opened.source is None:
                if controller.snapshot.path:
                    self._saving.list_among_recent(path)
                if controller.snapshot.verdict.over:
                    controller.seek(0)

        self._load(partial(open_target, path, self._context.usual_house, self.screen.names), show)

    def _load(self, opening: Callable[[], OpenedGame], show: Callable[[OpenedGame], object]) -> None:
        tr, parent = self._context.translator, self._context.dialog_parent
        self._saving.leave_game(lambda: run_job(tr, parent, tr("Opening"), lambda _: opening(), show, OpenedGame.close))

    # Earlier games, and games with no camera

    def _replay(self, game: PastGame) -> None:
        self.open_file(game.entry.path)

    def _continue(self, game: PastGame) -> None:
        controller, path = self._context.game.controller, game.entry.path
        if controller and controller.snapshot.path == path and controller.in_progress:
            self._screens.show_play()
        elif game.entry.by_hand:
            self._load(partial(open_to_continue, path), self._play)
        else:
            self._own_camera.find(game.entry, partial(self._continue_on, path))

    def _continue_on(self, path: Path, camera: Target) -> None:
        def go_on(opened: OpenedGame) -> None:
            self._watch(opened.session, camera, partial(self._continue_on, path))

        def reopen() -> None:
            self._context.game.close()
            self.show_screen()
            self._continue_on(path, camera)

        controller = self._context.game.controller
        if controller and controller.snapshot.path == path:  # this window holds the record's lock
            self._saving.leave_game(reopen)
        else:
            self._load(partial(open_to_continue, path), go_on)

    def _rematch_of(self, game: PastGame) -> None:
        order, names = game.entry.players, game.names

        def watch(camera: Target) -> None:
            session = Session.new(house=self._context.usual_house, players=order, names=names)
            if controller := self._watch(session, camera, use, judging=False):
                # The table may still show the last game.
                controller.loop.change(lambda _: setattr(session.feeder, "awaiting_set_up", True))
                controller.begin(names)

        def use(camera: Target) -> None:
            self._saving.leave_game(partial(watch, camera))

        if game.entry.camera:
            self._own_camera.find(game.entry, use)
        else:
            self._saving.leave_game(partial(self._play_by_hand, order, names))

    def _watch(self, session: Session, camera: Target, retry: Use, judging: bool = True) -> GameController | None:
        """None if the camera cannot be opened. `retry` starts afresh with another, should it not answer."""
        self._context.game.close()  # the preview may hold the camera
        try:
            source = open_source(camera)
        except CakerefError as error:
            session.close()
            self.show_screen()
            self._context.banner.warn(explain(error))
            return None
        if isinstance(camera, str):
            self._streams[source.identity] = camera
        session.feeder.attach(source)
        controller = self._play(OpenedGame(session, source), judging=judging)
        self._own_camera.offer_others_while_lost(controller, retry)
        return controller

    def ask_for_players(self) -> None:
        self._saving.leave_game(self._ask_for_players)

    def _ask_for_players(self) -> None:
        context, tr = self._context, self._context.translator
        players = self.screen.order or USUAL_PLAYERS
        dialog = PlayersDialog(tr, context.dialog_parent, players, self.screen.names, tr("Start the game"))

        def begin() -> None:
            self._remember(dialog.names)
            self._play_by_hand(dialog.players, dialog.names)

        present(dialog, begin)

    def _play_by_hand(self, players: tuple[Colour, ...], names: dict[Colour, str]) -> None:
        self._play(OpenedGame(Session.by_hand(players, house=self._context.usual_house, names=names)))
