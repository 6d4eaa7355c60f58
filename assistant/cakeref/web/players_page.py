"""The players' page's routes: the page, its stream of events, its forms, and what the players send."""

import asyncio
import json
from dataclasses import replace
from typing import Literal

import msgspec
from aiohttp import hdrs, web

from cakeref.adviser.hidden import DECK
from cakeref.message import Message
from cakeref.presenters import clicks
from cakeref.presenters.headline import headline
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.offers import callable_rules
from cakeref.presenters.selection import Preview, Selection
from cakeref.rules import Cell, Colour, Prize, Token
from cakeref.rules.parts import CAKES_EACH, SUBJECTS_EACH
from cakeref.web.game_files import GameFiles
from cakeref.web.hints import Hints
from cakeref.web.player_inputs import MOVED_ON, PlayerInput, ruling_called
from cakeref.web.players_view import Choice, PlayersViews
from cakeref.web.responses import Refusal, decoded, html, parts_of, read_body, render, translator
from cakeref.web.shared_game import LatestGame
from cakeref.web.site import Site
from cakeref_models.outputs import ICONS_PER_FACE

MOST_PAGES = 16
HEARTBEAT_SECONDS = 4
PAUSE_SECONDS = 0.5  # between two states, so that a burst of readings is drawn once; a ruling does not wait
SLOW_SECONDS = 10  # after which a phone that takes no more of its stream is cut off
INPUT_MEGABYTES = 0.01
ROOM_FORM = {
    "Colour": Colour,
    "tokens": [token for token in Token if token is not Token.GLADOS],  # The referee places her itself.
    "Prize": Prize,
    "most": {"subjects": SUBJECTS_EACH, "cakes": CAKES_EACH, "rewards": ICONS_PER_FACE},
}


class _FormQuery(msgspec.Struct):
    game: str
    form: Literal["room", "camera-wrong", "foul", "hand"]
    ruling: str = ""
    room: Cell | None = None


class PlayersPage:
    def __init__(self, latest: LatestGame, site: Site) -> None:
        self._latest, self._site, self._views = latest, site, PlayersViews()
        self._judging = asyncio.Lock()  # so that at most one phone's work waits before the referee's next frame
        self.open_pages = 0
        self.routes = (
            web.get("/", self._page),
            web.get("/events", self._events),
            web.get("/vacancy", self._vacancy),
            web.get("/form", self._form),
            web.post("/input", self._input),
            *GameFiles(latest).routes,
            *Hints(latest).routes,
        )

    async def _page(self, request: web.Request) -> web.Response:
        return html(render("players.html", translator(request)))

    async def _vacancy(self, _: web.Request) -> web.Response:
        """A browser does not say why a stream was refused, so the page asks here."""
        if self.open_pages >= MOST_PAGES:
            raise Refusal(503, Message("Too many players' pages are open. The limit is {limit}.", limit=MOST_PAGES))
        return web.Response(status=204)

    async def _events(self, request: web.Request) -> web.StreamResponse:
        """Each event holds the whole state."""
        await self._vacancy(request)
        choice = decoded(request.query.get("choice", "{}"), Choice)
        stream = web.StreamResponse(headers={hdrs.CONTENT_TYPE: "text/event-stream"})
        self.open_pages += 1
        try:
            await stream.prepare(request)
            await self._send_states(request, stream, choice)
        except TimeoutError:
            if request.transport:
                request.transport.abort()
        finally:
            self.open_pages -= 1
        return stream

    async def _send_states(self, request: web.Request, stream: web.StreamResponse, choice: Choice) -> None:
        latest, tr, key, sent = self._latest, translator(request), request.match_info["key"], None

        def outdated() -> bool:
            return latest.news != shown or key != self._site.key

        def ruled() -> bool:
            return latest.rulings != rulings

        while key == self._site.key:
            shown, rulings, state = (
                latest.news,
                latest.rulings,
                self._views.state(latest.game, tr, choice),
            )
            event = "event: heartbeat\ndata:" if state == sent else f"data: {json.dumps(state)}"
            async with asyncio.timeout(SLOW_SECONDS):
                await stream.write(f"{event}\n\n".encode())
            sent = state
            await latest.wait_for(ruled, PAUSE_SECONDS)
            await latest.wait_for(outdated, HEARTBEAT_SECONDS)

    async def _form(self, request: web.Request) -> web.Response:
        tr, query = translator(request), decoded(request.query.get("of", ""), _FormQuery)
        game = self._latest.required(query.game)
        forms, view_state = parts_of("players_forms.html", tr, game=game.id, **ROOM_FORM), game.seen_in(tr)
        if query.form == "hand":
            return html(forms.hand(DECK))
        if query.form == "room":
            chosen = Selection(room=query.room)
            if query.ruling:
                chosen = clicks.correction_of(view_state, ruling_called(view_state, query.ruling))
            view_state = replace(view_state, selection=chosen)
            if not (view_state.game and (cell := view_state.room)):
                raise Refusal(409, MOVED_ON)
            return html(forms.room(view_state.words.room(cell), cell, view_state.game.lab[cell], view_state.reading))
        ruling = ruling_called(view_state, query.ruling)
        if query.form == "foul":
            players = [(one, view_state.words.player(one)) for one in view_state.snapshot.verdict.players]
            return html(forms.foul(ruling, players, callable_rules(tr).items()))
        async with self._judging:
            preview = await game.call(lambda session: Preview.of(session, ruling.id))
        shown = headline(replace(view_state, selection=Selection(preview=preview)), LegalActions())
        return html(forms.camera_wrong(ruling, shown))

    async def _input(self, request: web.Request) -> web.Response:
        given: PlayerInput = decoded(await read_body(request, INPUT_MEGABYTES, SLOW_SECONDS), PlayerInput)
        async with self._judging:
            game = self._latest.required(given.game)
            view_state = game.seen_in(translator(request))
            try:
                await game.call(lambda session: given.apply(session, replace(view_state, snapshot=session.snapshot())))
            finally:
                game.loop.report()
        return web.Response(status=204)
