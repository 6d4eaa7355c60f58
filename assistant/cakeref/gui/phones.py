"""The window's side of the phones' server. Nothing listens until the players ask for it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import present
from cakeref.gui.widgets import ask
from cakeref.presenters.phone_help import firewall_prompt
from cakeref.sources import PHONE, PhoneFeed
from cakeref.web.addresses import local_addresses

if TYPE_CHECKING:
    from cakeref.web.server import PhoneServer


class Phones(QObject):
    _failed = Signal(object)  # carries a message over from the server's thread

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._context = context
        self.feed = PhoneFeed()
        self.server: PhoneServer | None = None
        self.used_as_camera = False  # since the server was started
        self._failed.connect(context.banner.warn)
        context.game.changed.connect(self._share)

    def show_codes(self) -> None:
        controller = self._context.game.controller
        camera = bool(controller and controller.source and controller.source.identity == PHONE)
        self.used_as_camera |= camera
        self._once_listening(lambda: self._open_dialog(camera))

    def use_as_camera(self, use: Callable[[PhoneFeed], object], use_app: Callable[[], object] | None = None) -> None:
        """`use_app` is offered as the other way, with an IP camera app."""

        def show() -> None:
            self.used_as_camera = True
            use(self.feed)
            if use_app or not (self.server and self.server.visitors.camera):
                self._open_dialog(camera=True, use_app=use_app)

        self._once_listening(show)

    def stop(self) -> None:
        self.used_as_camera = False
        self._close_server()

    def _close_server(self) -> None:
        if self.server:
            self.server.close()
            self.server = None

    def _once_listening(self, then: Callable[[], object]) -> None:
        def start() -> None:
            addresses, usual = [one.number for one in local_addresses()], self._context.settings.address
            if self._listen(usual if usual in addresses else addresses[0]):
                then()

        tr = self._context.translator
        if self.server and self.server.address in (one.number for one in local_addresses()):
            then()
        elif prompt := firewall_prompt(tr):
            ask(self._context.dialog_parent, "cakeref", prompt, {tr("Show the codes"): start, tr("Cancel"): None})
        else:
            start()

    def _listen(self, address: str) -> bool:
        from cakeref.web.server import PhoneServer  # aiohttp is slow to load

        self._close_server()
        with self._context.banner.showing_errors():
            self.server = PhoneServer(address, self.feed, self._failed.emit)
            self._share()
        return self.server is not None

    def _open_dialog(self, camera: bool, use_app: Callable[[], object] | None = None) -> None:
        from cakeref.gui.dialogs.phones import PhonesDialog  # segno is slow to load

        context = self._context
        assert self.server
        dialog = PhonesDialog(
            context.translator, context.dialog_parent, self.server, local_addresses(), camera, use_app
        )

        def move_to(address: str) -> None:
            if self._listen(address) and self.server:
                context.change_settings(address=address)
                dialog.show_server(self.server)
            else:
                dialog.reject()

        dialog.address_chosen.connect(move_to)
        dialog.stop_wanted.connect(self.stop)
        present(dialog, lambda: None)

    def _share(self) -> None:
        if self.server:
            from cakeref.web.shared_game import SharedGame

            one = self._context.game.controller
            self.server.show(SharedGame(one.loop, one.view_state, one.source_status, one.judging) if one else None)
