"""The game that the phones see, and their way to its session."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref.message import Message
from cakeref.presenters.selection import Selection
from cakeref.presenters.view_state import ViewState
from cakeref.session import Session
from cakeref.session.live_loop import LiveLoop, SourceStatus
from cakeref.sources.phone import PhoneSource

T = TypeVar("T")
OTHER_GAME = Message("That game is no longer open on the computer.")


@dataclass(frozen=True, slots=True)
class SharedGame:
    loop: LiveLoop
    view_state: ViewState  # its language and its selection are the computer's, and no phone uses them
    source_status: SourceStatus
    judging: bool = True  # False while the camera is being aimed

    @property
    def id(self) -> str:
        """Requests carry it, since two games may have a ruling or a reading with the same number."""
        return self.view_state.snapshot.started.isoformat()

    @property
    def watched_by_phone(self) -> bool:
        return isinstance(self.loop.source, PhoneSource)

    @property
    def news(self) -> object:
        """No page changes unless this does. The rest of the source's status changes with nearly every frame."""
        view_state, status = self.view_state, self.source_status
        game = Same(view_state.snapshot), Same(view_state.deck), view_state.watching
        camera = status.connection, status.connection_error, status.advice[:1], status.photographs
        return self.judging, game, camera, view_state.warn_of_endings, view_state.hints

    def seen_in(self, tr: Translator, ruling: str | None = None) -> ViewState:
        return replace(self.view_state, tr=tr, selection=Selection(ruling=ruling))

    async def call(self, command: Callable[[Session], T]) -> T:
        """Runs it on the referee's thread, between two frames."""

        def checked(session: Session) -> T:
            if session.started != self.view_state.snapshot.started:  # a rematch has begun
                raise CakerefError(OTHER_GAME)
            return command(session)

        future = self.loop.call(checked)
        if future.cancelled():
            raise CakerefError(OTHER_GAME)
        return await asyncio.wrap_future(future)


@dataclass(frozen=True, eq=False)
class Same:
    """Compares by identity, which is much quicker than comparing two whole games."""

    value: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


class LatestGame:
    """Any thread may set `game`. The rest is for the server's thread."""

    def __init__(self) -> None:
        self.game: SharedGame | None = None
        self._changed = asyncio.Event()

    @property
    def news(self) -> object:
        return (game := self.game) and game.news

    @property
    def rulings(self) -> list[str]:
        return [one.id for one in game.view_state.snapshot.verdict.open_rulings] if (game := self.game) else []

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait_for(self, condition: Callable[[], bool], seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()

    def required(self, wanted: str | None = None) -> SharedGame:
        if (game := self.game) is None or not game.judging or wanted not in (None, game.id):
            raise CakerefError(OTHER_GAME)
        return game
