"""A hint for one phone. The hand comes with the request, and is neither kept nor shown to anybody else."""

import asyncio
from typing import Annotated

import msgspec
from aiohttp import web

from cakeref.adviser.search import Suggestion
from cakeref.i18n.hint_wording import estimate_text, percent
from cakeref.message import Message
from cakeref.presenters.hints import doubts_of_hint, find_hint, position_to_advise
from cakeref.presenters.lab_map import bare_map, with_steps
from cakeref.rules import Card, Colour
from cakeref.rules.parts import CARDS_IN_BOX
from cakeref.web.responses import Refusal, decoded, html, parts_of, read_body, translator
from cakeref.web.shared_game import LatestGame

REQUEST_MEGABYTES, REQUEST_SECONDS = 0.01, 10
MOST_WAITING = 3


class _Request(msgspec.Struct, forbid_unknown_fields=True):
    game: str
    colour: Colour | None
    hand: Annotated[tuple[Card, ...], msgspec.Meta(max_length=CARDS_IN_BOX)]


class Hints:
    def __init__(self, latest: LatestGame) -> None:
        self._latest = latest
        self._searches: set[asyncio.Task[tuple[Suggestion, ...]]] = set()
        self.routes = (web.post("/hint", self._hint),)

    async def _hint(self, request: web.Request) -> web.Response:
        tr, asked = translator(request), decoded(await read_body(request, REQUEST_MEGABYTES, REQUEST_SECONDS), _Request)
        view_state = self._latest.required(asked.game).seen_in(tr)
        game, words = position_to_advise(view_state, asked.colour), view_state.words
        if len(self._searches) >= MOST_WAITING:
            raise Refusal(429, Message("Too many requests are coming at once. Try again in a moment."))
        search = asyncio.create_task(asyncio.to_thread(find_hint, game, asked.hand))
        self._searches.add(search)  # It goes on if its phone leaves, and counts until it ends.
        search.add_done_callback(self._searches.discard)
        found = await asyncio.shield(search)
        now = self._latest.required(asked.game).seen_in(tr).game
        if now != view_state.game:
            raise Refusal(409, Message("The table changed meanwhile. Ask again."))
        lab = bare_map(view_state, view_state.snapshot.observation, None)
        ways = [
            {
                "chance": percent(tr, one.chance),
                "reason": words.reason(game.turn, one.reasons),
                "steps": words.steps(one.actions),
                "lab": with_steps(lab, words, game, one.actions),
                "doubts": doubts_of_hint(view_state, game, asked.hand, one.actions),
            }
            for one in found
        ]
        title = tr("Hint for {player}", player=words.player(game.turn))
        return html(parts_of("players_forms.html", tr).hint(title, ways, estimate_text(tr)))
