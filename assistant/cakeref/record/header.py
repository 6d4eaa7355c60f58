"""What a record holds beside its log. These structs are the file format."""

from datetime import datetime
from typing import Any, Self

import msgspec
from msgspec import Struct

from cakeref.referee import Verdict
from cakeref.rules import Colour, HouseRules


class Video(Struct, frozen=True):
    """A file that shows the game, or a part of it."""

    name: str  # with no folder, since records are passed around
    start: float = 0.0  # the game's time at its first frame
    filmed: bool = False  # cakeref made it, so it is deleted with the game


class RecordHeader(Struct, frozen=True):
    """How the game was set up."""

    started: datetime
    options: dict[str, Any]  # every house option, so that a later change of a default never changes an old game
    source: str = ""
    camera: str = ""
    by_hand: bool = False
    players: tuple[Colour, ...] = ()
    names: dict[Colour, str] = {}
    videos: tuple[Video, ...] = ()

    @classmethod
    def now(cls, house: HouseRules, **fields: Any) -> Self:
        return cls(datetime.now().astimezone().replace(microsecond=0), msgspec.to_builtins(house), **fields)

    @property
    def house(self) -> HouseRules:
        return msgspec.convert(self.options, HouseRules)


class GameSummary(Struct, frozen=True):
    """How a game stands, in brief. It serves lists of games, and is all that format 1 kept of its verdict."""

    players: tuple[Colour, ...] = ()
    turns: int = 0
    cakes: dict[Colour, int] = {}
    over: bool = False
    winners: tuple[Colour, ...] = ()

    @classmethod
    def of(cls, verdict: Verdict) -> Self:
        return cls(verdict.players, len(verdict.turns), verdict.cakes, verdict.over, verdict.winners)
