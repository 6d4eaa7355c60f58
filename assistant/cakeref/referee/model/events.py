"""The events that the referee is given. A game is a log of these, and everything else is derived from it.

Readings are numbered from 0 in the order of their `Seen` events. A correction with `reading` None takes effect where it
stands in the log. With a number it takes effect at that earlier reading, in that reading's cells, and all that follows
is judged again. Each class has a stable `kind`. `cakeref.record` decides how an event is stored.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Protocol, get_args

import msgspec

from cakeref import rules
from cakeref.reading import Reading, RoomReading
from cakeref.rules import Action, Cell, Colour, HouseRules, Phase, Rewards, Rule, Token


@dataclass(frozen=True, slots=True)
class Seen:
    """The camera has something new to report."""

    kind: ClassVar[str] = "seen"
    reading: Reading


class Answer(StrEnum):
    WILL_FIX = "will-fix"
    LET_STAND = "let-stand"
    CHARACTER_ALLOWS = "character-allows"
    CAMERA_WRONG = "camera-wrong"
    FOUL = "foul"
    FAIR = "fair"
    MENDED = "mended"  # The foul was put right, whether or not the camera saw that.


@dataclass(frozen=True, slots=True)
class Answered:
    """The players' answer to the ruling with this id. A later answer replaces an earlier one."""

    kind: ClassVar[str] = "answered"
    ruling: str
    answer: Answer


@dataclass(frozen=True, slots=True)
class NoCardPlayed:
    """The players say that no card was played in the turn that runs from `first_reading` to `last_reading`."""

    kind: ClassVar[str] = "no-card-played"
    first_reading: int
    last_reading: int


@dataclass(frozen=True, slots=True)
class CharacterNamed:
    """The active character, by its name in the house rules. None stands for one with no name.

    Whatever a character that is not described there might allow is only asked about. `reading` is where its card was
    played (`Step.reading`).
    """

    kind: ClassVar[str] = "character-named"
    name: str | None
    reading: int | None = None


@dataclass(frozen=True, slots=True)
class RoomCorrected:
    """What a room really holds. It overrides the camera for as long as the camera makes the same mistake."""

    kind: ClassVar[str] = "room-corrected"
    cell: Cell
    subjects: Mapping[Colour, int] = field(default_factory=dict)
    cakes: Mapping[Colour, int] = field(default_factory=dict)
    tokens: frozenset[Token] = frozenset()
    reading: int | None = None
    present: bool = True  # False removes the tile. True adds one if the camera saw none.


@dataclass(frozen=True, slots=True)
class RewardsCorrected:
    """The rewards that a tile really shows. The correction holds for as long as the tile lies there."""

    kind: ClassVar[str] = "rewards-corrected"
    cell: Cell
    rewards: Rewards
    reading: int | None = None


@dataclass(frozen=True, slots=True)
class PortalsCorrected:
    """Where the portals really are; None for one that is not in the lab."""

    kind: ClassVar[str] = "portals-corrected"
    orange: Cell | None
    blue: Cell | None
    reading: int | None = None


@dataclass(frozen=True, slots=True)
class TurnCorrected:
    """Whose turn it is, or which phase, or both."""

    kind: ClassVar[str] = "turn-corrected"
    player: Colour | None = None
    phase: Phase | None = None
    reading: int | None = None


@dataclass(frozen=True, slots=True)
class CountsCorrected:
    """A player's cards in hand, or burnt cakes, or both."""

    kind: ClassVar[str] = "counts-corrected"
    player: Colour
    cards: int | None = None
    burnt: int | None = None
    reading: int | None = None


@dataclass(frozen=True, slots=True)
class PlayersGiven:
    """The colours in turn order, for the whole game. If it is empty, the order is worked out from the play."""

    kind: ClassVar[str] = "players-given"
    players: tuple[Colour, ...]


@dataclass(frozen=True, slots=True)
class HouseChanged:
    """New house rules. The whole game is judged again by them."""

    kind: ClassVar[str] = "house-changed"
    house: HouseRules


@dataclass(frozen=True, slots=True)
class PositionSet:
    """A position entered by hand, from which play goes on. With no rooms it is the start position."""

    kind: ClassVar[str] = "position-set"
    players: tuple[Colour, ...]
    rooms: tuple[RoomReading, ...] = ()
    time: float = 0.0


_ACTIONS: dict[str, type[Action]] = {
    action.kind: action
    for action in map(vars(rules).get, rules.__all__)
    if isinstance(action, type) and issubclass(action, Action) and hasattr(action, "kind")
}


@dataclass(frozen=True, slots=True)
class Played:
    """An action entered by hand; build it with `Played.of`. An illegal one is carried out and called as a foul."""

    kind: ClassVar[str] = "played"
    action_kind: str
    details: Mapping[str, Any]
    time: float = 0.0

    @classmethod
    def of(cls, action: Action, time: float = 0.0) -> "Played":
        return cls(str(action.kind), msgspec.json.decode(msgspec.json.encode(action)), time)

    @property
    def action(self) -> Action:
        return msgspec.convert(self.details, _ACTIONS[self.action_kind])


class TurnPlace(NamedTuple):
    """Where a turn lies in the log. Unlike its number, this stays the same when earlier turns are judged again."""

    since: int  # the reading of the last recycling that was seen before it, or of the game's start; -1 with no camera
    order: int = 0  # how many other turns have ended since then

    def following(self, since: int) -> "TurnPlace":
        """The place of the next turn, given the last recycling before that one."""
        return TurnPlace(since, self.order + 1 if since == self.since else 0)


class PlacedTurn(Protocol):
    """What an event needs of a verdict's `Turn`."""

    @property
    def place(self) -> TurnPlace: ...


@dataclass(frozen=True, slots=True)
class FoulCalled:
    """The players call a foul; build it with `FoulCalled.of`."""

    kind: ClassVar[str] = "foul-called"
    turn: TurnPlace | None  # None for the turn that is being played, or is about to be
    culprit: Colour
    rule: Rule
    rooms: tuple[Cell, ...] = ()

    @classmethod
    def of(cls, turn: PlacedTurn | None, culprit: Colour, rule: Rule, rooms: tuple[Cell, ...] = ()) -> "FoulCalled":
        return cls(turn.place if turn else None, culprit, rule, tuple(rooms))


@dataclass(frozen=True, slots=True)
class TurnEntered:
    """All that was done in a turn; build it with `TurnEntered.of`. A later entry replaces an earlier one."""

    kind: ClassVar[str] = "turn-entered"
    turn: TurnPlace
    player: Colour
    played: tuple[Played, ...]

    @classmethod
    def of(cls, turn: PlacedTurn, player: Colour, actions: Sequence[Action]) -> "TurnEntered":
        """The actions are a whole turn, played from `Verdict.game_before(turn).begin_turn(player)`."""
        return cls(turn.place, player, tuple(map(Played.of, actions)))

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(played.action for played in self.played)


@dataclass(frozen=True, slots=True)
class Paused:
    """Readings are not judged until `Resumed`."""

    kind: ClassVar[str] = "paused"


@dataclass(frozen=True, slots=True)
class Resumed:
    """Judging goes on. What changed meanwhile is explained if it is legal, and otherwise taken as it stands."""

    kind: ClassVar[str] = "resumed"


@dataclass(frozen=True, slots=True)
class EndedNow:
    """The players say that the game is over, and that the cakes are to be counted."""

    kind: ClassVar[str] = "ended-now"


@dataclass(frozen=True, slots=True)
class NotOverYet:
    """The game goes on, though it was ended or seemed to be over."""

    kind: ClassVar[str] = "not-over-yet"


@dataclass(frozen=True, slots=True)
class SourceEnded:
    """The video or folder is at its end, so a piece that is missing is no longer in somebody's hand."""

    kind: ClassVar[str] = "source-ended"
    out_of_order: bool = False  # The tiles contradict the order of the folder's files.


Event = (
    Seen
    | Answered
    | NoCardPlayed
    | CharacterNamed
    | RoomCorrected
    | RewardsCorrected
    | PortalsCorrected
    | TurnCorrected
    | CountsCorrected
    | PlayersGiven
    | HouseChanged
    | PositionSet
    | Played
    | FoulCalled
    | TurnEntered
    | Paused
    | Resumed
    | EndedNow
    | NotOverYet
    | SourceEnded
)
EVENT_TYPES: dict[str, type[Event]] = {event.kind: event for event in get_args(Event)}
