"""How the players' answers and corrections are stored. These structs are the file format.

Each mirrors one of the referee's events and refuses any field that it does not know. So a change to an event fails
loudly here, and never changes the files by accident. House options and actions are stored under their public names.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from cakeref.record.stored_readings import Count, StoredCell, StoredRewards, StoredRoom, load_rewards, store_rewards
from cakeref.referee import EVENT_TYPES, Event, Played, PositionSet, RewardsCorrected, TurnEntered
from cakeref.rules import Colour, Rule, Token
from cakeref.rules.parts import MAX_PLAYERS

ReadingNumber = Annotated[int, Meta(ge=0)]
StoredTurnPlace = tuple[Annotated[int, Meta(ge=-1)], ReadingNumber]  # since, order
Players = Annotated[list[Colour], Meta(max_length=MAX_PLAYERS)]


class _Input(Struct, forbid_unknown_fields=True, tag_field="type", kw_only=True, omit_defaults=True):
    same_edit: bool = False  # it was made together with the entry before it, and is undone with it


class _Answered(_Input, tag="answered"):
    ruling: str
    answer: Literal["will-fix", "let-stand", "character-allows", "camera-wrong", "foul", "fair", "mended"]


class _NoCardPlayed(_Input, tag="no-card-played"):
    first_reading: ReadingNumber
    last_reading: ReadingNumber


class _CharacterNamed(_Input, tag="character-named"):
    name: str | None
    reading: ReadingNumber | None


class _RoomCorrected(_Input, tag="room-corrected"):
    cell: StoredCell
    subjects: dict[Colour, Count]
    cakes: dict[Colour, Count]
    tokens: list[Token]
    reading: ReadingNumber | None
    present: bool


class _RewardsCorrected(_Input, tag="rewards-corrected"):
    cell: StoredCell
    rewards: StoredRewards
    reading: ReadingNumber | None


class _PortalsCorrected(_Input, tag="portals-corrected"):
    orange: StoredCell | None
    blue: StoredCell | None
    reading: ReadingNumber | None


class _TurnCorrected(_Input, tag="turn-corrected"):
    player: Colour | None
    phase: Literal["cards", "move", "activate", "recycle"] | None
    reading: ReadingNumber | None


class _CountsCorrected(_Input, tag="counts-corrected"):
    player: Colour
    cards: Count | None
    burnt: Count | None
    reading: ReadingNumber | None


class _PlayersGiven(_Input, tag="players-given"):
    players: Players


class _HouseChanged(_Input, tag="house-changed"):
    house: dict[str, Any]


class _PositionSet(_Input, tag="position-set"):
    players: Players
    rooms: list[StoredRoom]
    time: float


class _Played(_Input, tag="played"):
    action_kind: str
    details: dict[str, Any]
    time: float


class _FoulCalled(_Input, tag="foul-called"):
    turn: StoredTurnPlace | None
    culprit: Colour
    rule: Rule
    rooms: list[StoredCell]


class _EnteredAction(Struct, forbid_unknown_fields=True):
    action_kind: str
    details: dict[str, Any]
    time: float


class _TurnEntered(_Input, tag="turn-entered"):
    turn: StoredTurnPlace
    player: Colour
    played: list[_EnteredAction]


class _Paused(_Input, tag="paused"):
    pass


class _Resumed(_Input, tag="resumed"):
    pass


class _EndedNow(_Input, tag="ended-now"):
    pass


class _NotOverYet(_Input, tag="not-over-yet"):
    pass


class _SourceEnded(_Input, tag="source-ended"):
    out_of_order: bool = False


StoredInput = (
    _Answered
    | _NoCardPlayed
    | _CharacterNamed
    | _RoomCorrected
    | _RewardsCorrected
    | _PortalsCorrected
    | _TurnCorrected
    | _CountsCorrected
    | _PlayersGiven
    | _HouseChanged
    | _PositionSet
    | _Played
    | _FoulCalled
    | _TurnEntered
    | _Paused
    | _Resumed
    | _EndedNow
    | _NotOverYet
    | _SourceEnded
)


def store_input(event: Event, same_edit: bool = False) -> StoredInput:
    if isinstance(event, PositionSet):
        rooms = [StoredRoom.of(room) for room in event.rooms]
        return _PositionSet(list(event.players), rooms, event.time, same_edit=same_edit)
    fields = msgspec.to_builtins(event) | {"type": event.kind, "same_edit": same_edit}
    if isinstance(event, RewardsCorrected):
        fields["rewards"] = store_rewards(event.rewards)
    return msgspec.convert(fields, StoredInput)


def load_input(stored: StoredInput) -> Event:
    """Raises ValueError, KeyError or CakerefError for one that makes no sense."""
    if isinstance(stored, _PositionSet):
        return PositionSet(tuple(stored.players), tuple(room.load() for room in stored.rooms), stored.time)
    fields = msgspec.to_builtins(stored)
    if isinstance(stored, _RewardsCorrected):
        fields["rewards"] = load_rewards(stored.rewards)
    event = msgspec.convert(fields, EVENT_TYPES[fields["type"]])
    if isinstance(event, Played):
        return Played.of(event.action, event.time)
    if isinstance(event, TurnEntered):
        return TurnEntered(event.turn, event.player, tuple(map(Played.of, event.actions)))
    return event
