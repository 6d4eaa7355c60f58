"""The pictures and the report. They are drawn away from the referee's thread, one at a time, and kept for a while."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Annotated

import cv2
import msgspec
import numpy as np
from aiohttp import hdrs, web

from cakeref.deck import jpeg_of
from cakeref.message import Message
from cakeref.presenters.close_ups import part_showing
from cakeref.record import StoredPicture
from cakeref.record.pictures import to_jpeg
from cakeref.report.page import render_report
from cakeref.rules import Cell
from cakeref.session import Snapshot
from cakeref.web.responses import Refusal, decoded, translator
from cakeref.web.shared_game import LatestGame, Same, SharedGame

MOST_KEPT = 12
CLOSE_UP_SIDE = 720
OUTLINE = 71, 59, 255  # blue, green, red
REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"

_Place = Annotated[int, msgspec.Meta(ge=-10_000, le=10_000)]


class _CloseUpQuery(msgspec.Struct, frozen=True):
    game: str
    reading: Annotated[int, msgspec.Meta(ge=0)]
    earlier: bool
    rooms: tuple[tuple[_Place, _Place], ...]


@dataclass(frozen=True, slots=True)
class _Borrowed:
    """Stands in for the session on another thread, and asks it for one picture at a time."""

    game: SharedGame
    server_loop: asyncio.AbstractEventLoop

    def snapshot(self) -> Snapshot:
        return self.game.view_state.snapshot

    def picture(self, reading: int, earlier: bool) -> StoredPicture | None:
        asked = self.game.call(lambda session: session.picture(reading, earlier))
        return asyncio.run_coroutine_threadsafe(asked, self.server_loop).result()


class GameFiles:
    def __init__(self, latest: LatestGame) -> None:
        self._latest = latest
        self._kept: dict[Hashable, asyncio.Task[bytes]] = {}
        self._turns = {"close-up": asyncio.Lock(), "report": asyncio.Lock()}  # A long report must not delay a ruling.
        self.routes = (
            web.get("/close-up", self._close_up),
            web.get("/character", self._character),
            web.get("/report", self._report),
        )

    async def _close_up(self, request: web.Request) -> web.Response:
        query = decoded(request.query.get("of", ""), _CloseUpQuery)
        game = _Borrowed(self._latest.required(query.game), asyncio.get_running_loop())
        jpeg = await self._made("close-up", query, lambda: _draw_close_up(game, query))
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def _character(self, request: web.Request) -> web.Response:
        if jpeg := jpeg_of(self._latest.required().view_state.deck, request.query.get("name", "")):
            return web.Response(body=jpeg, content_type="image/jpeg")
        raise web.HTTPNotFound

    async def _report(self, request: web.Request) -> web.Response:
        tr, game = translator(request), _Borrowed(self._latest.required(), asyncio.get_running_loop())
        snapshot = game.snapshot()
        page = await self._made(
            "report", (tr, Same(snapshot)), lambda: render_report(tr, game, own_process=True).encode()
        )
        headers = {"Content-Security-Policy": REPORT_POLICY}
        if "download" in request.query:
            headers[hdrs.CONTENT_DISPOSITION] = f'attachment; filename="cakeref-{snapshot.started:%Y-%m-%d-%H%M}.html"'
        return web.Response(body=page, content_type="text/html", charset="utf-8", headers=headers)

    async def _made(self, kind: str, key: Hashable, make: Callable[[], bytes]) -> bytes:
        """The work goes on if its phone leaves, so that no second piece of it can begin meanwhile."""
        lock = self._turns[kind]
        if key not in self._kept:
            await lock.acquire()
            if key in self._kept:
                lock.release()
            else:
                self._kept[key] = asyncio.create_task(asyncio.to_thread(make))
                self._kept[key].add_done_callback(lambda _: lock.release())
                if len(self._kept) > MOST_KEPT:
                    del self._kept[next(iter(self._kept))]
        return await asyncio.shield(self._kept[key])


def _draw_close_up(game: _Borrowed, query: _CloseUpQuery) -> bytes:
    known = query.reading < len(game.snapshot().observations)
    if not (stored := known and game.picture(query.reading, query.earlier)):
        raise Refusal(404, Message("No picture was kept."))
    view, rooms, image = stored.observation.view, [Cell(*room) for room in query.rooms], stored.image.copy()
    left, top, right, bottom = map(round, part_showing(view, rooms))
    outlines = [view.outline(cell).round().astype(np.int32) for cell in rooms]
    cv2.polylines(image, outlines, True, OUTLINE, max(2, (right - left) // 150), cv2.LINE_AA)
    return to_jpeg(image[top:bottom, left:right], CLOSE_UP_SIDE)
