"""The camera page's routes. The phone posts each picture, and gets its advice in the reply."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from cakeref.i18n import Translator
from cakeref.message import Message
from cakeref.presenters.headline import headline
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.scores import aiming_advice
from cakeref.sources import ConnectionState, Image, PhoneFeed, limits
from cakeref.sources.phone import decode_frame, decode_photograph
from cakeref.vision import Advice
from cakeref.web.responses import Refusal, html, read_body, render, translator
from cakeref.web.shared_game import LatestGame, SharedGame

FRAME_SECONDS, PHOTO_SECONDS = 4, 40  # that sending one may take
READING_SECONDS = 15  # for which the reply waits until the referee has read a photo


class CameraPage:
    def __init__(self, latest: LatestGame, feed: PhoneFeed) -> None:
        self._latest, self._feed = latest, feed
        self._decoding = asyncio.Lock()
        self.phone: str | None = None  # the random name of the page that is the camera
        self.routes = web.get("/", self._page), web.post("/frame", self._frame), web.post("/photo", self._photo)

    async def _page(self, request: web.Request) -> web.Response:
        return html(render("camera.html", translator(request)))

    async def _frame(self, request: web.Request) -> web.Response:
        self._claim(request)
        data = await read_body(request, limits.PHONE_FRAME_MEGABYTES, FRAME_SECONDS)
        if not self._decoding.locked():  # A frame that would have to wait is dropped.
            self._feed.put(await self._decode(decode_frame, data), is_photograph=False)
        return web.json_response(_advice(translator(request), self._latest.game))

    async def _photo(self, request: web.Request) -> web.Response:
        self._claim(request)
        data = await read_body(request, limits.PHONE_PHOTO_MEGABYTES, PHOTO_SECONDS)
        image, read = await self._decode(decode_photograph, data), self._photographs_read()
        self._feed.put(image, is_photograph=True)
        await self._latest.wait_for(lambda: read is None or self._photographs_read() != read, READING_SECONDS)
        return web.json_response(_advice(translator(request), self._latest.game))

    def _photographs_read(self) -> int | None:
        game = self._latest.game
        return game.source_status.photographs if game and game.watched_by_phone else None

    def _claim(self, request: web.Request) -> None:
        phone = request.query.get("phone", "")
        if self.phone not in (None, phone) and "take-over" not in request.query:
            raise Refusal(409, Message("Another phone is the camera."))
        self.phone = phone

    async def _decode(self, decode: Callable[[bytes], Image], data: bytes) -> Image:
        async with self._decoding:
            return await asyncio.to_thread(decode, data)


def _advice(tr: Translator, game: SharedGame | None) -> dict[str, object]:
    """`found` lets the page darken its preview."""
    good = found = False
    if game is None or not game.watched_by_phone:
        advice, news = tr("cakeref is not using this phone. Choose it as the camera on the computer."), ""
    elif (status := game.source_status).connection is not ConnectionState.LIVE:
        advice, news = tr("Looking for the lab…"), ""
    else:
        advice, good = aiming_advice(tr, status)
        found = status.observation is not None and Advice.NO_LAB not in status.advice
        waiting = tr("When you are ready, click “Start refereeing” on the computer.")
        news = headline(game.seen_in(tr), LegalActions()).title if game.judging else waiting
    return {"advice": advice, "news": news, "good": good, "found": found}
