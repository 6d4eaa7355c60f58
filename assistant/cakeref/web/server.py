"""Starts and stops the two pages. Any thread may call it, and no call waits for a phone."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, NamedTuple, Self

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.sources import PhoneFeed
from cakeref.web.camera_page import CameraPage
from cakeref.web.certificate import tls_context
from cakeref.web.players_page import PlayersPage
from cakeref.web.shared_game import LatestGame, SharedGame
from cakeref.web.site import Site

CAMERA_PORT, PLAYERS_PORT = 27443, 27080


class Links(NamedTuple):
    camera: str
    players: str


class Visitors(NamedTuple):
    camera: bool  # whether the camera page has been opened with the present code
    players: int  # how many players' pages are open now
    anybody: bool


class PhoneServer:
    def __init__(self, address: str, feed: PhoneFeed, on_error: Callable[[str], object]) -> None:
        """It listens once it is made. `on_error` is called on its thread."""
        self.address = address
        self._latest = LatestGame()
        self._camera_site, self._players_site = (
            Site(address, tls_context(address), on_error),
            Site(address, None, on_error),
        )
        self._camera, self._players = CameraPage(self._latest, feed), PlayersPage(self._latest, self._players_site)
        self._open_sites: list[Site] = []
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # Only broken connections reach it, and they are normal.
        self._thread = threading.Thread(target=self._loop.run_forever, name="phones", daemon=True)
        self._thread.start()
        try:
            self._run(self._open())
        except OSError:
            self.close()
            text = Message("cakeref cannot listen at {address}. Is that an address of this computer?", address=address)
            raise CakerefError(text) from None

    @property
    def links(self) -> Links:
        return Links(self._camera_site.link, self._players_site.link)

    @property
    def visitors(self) -> Visitors:
        camera = self._camera_site.visited
        return Visitors(camera, self._players.open_pages, camera or self._players_site.visited)

    def show(self, game: SharedGame | None) -> None:
        before, self._latest.game = self._latest.news, game
        if self._latest.news != before:
            with suppress(RuntimeError):  # It has been closed.
                self._loop.call_soon_threadsafe(self._latest.wake)

    def new_codes(self) -> None:
        """Shuts out every phone that has the old ones."""
        self._run(self._change_keys())

    def close(self) -> None:
        if not self._loop.is_closed():
            self._run(self._close())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _open(self) -> None:
        for site, port, routes in (
            (self._camera_site, CAMERA_PORT, self._camera.routes),
            (self._players_site, PLAYERS_PORT, self._players.routes),
        ):
            await site.open(port, routes)
            self._open_sites.append(site)

    async def _change_keys(self) -> None:
        for site in self._open_sites:
            site.new_key()
        self._camera.phone = None
        self._latest.wake()

    async def _close(self) -> None:
        await self._change_keys()  # which ends the event streams
        await asyncio.gather(*(site.close() for site in self._open_sites))
        await self._loop.shutdown_default_executor()
