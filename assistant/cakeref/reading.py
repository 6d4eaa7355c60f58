"""What the camera saw, without pixels or turn rules. These are the only types that vision and referee share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from cakeref.rules.parts import Cell, Colour, Rewards, Token


class Cause(StrEnum):
    """Why a game cannot be followed. These ids are public."""

    NO_PICTURE = "no-picture"  # a live camera has stopped sending frames
    NO_LAB = "no-lab"
    NO_COLOUR = "no-colour"
    WRONG_COLOURS = "wrong-colours"  # red and blue are exchanged
    COVERED = "covered"
    OUT_OF_VIEW = "out-of-view"
    FROZEN = "frozen"  # the picture sticks, or repeats itself
    TOO_QUICK = "too-quick"
    UNEXPLAINED = "unexplained"


StoredPiece = tuple[str, Colour | None]  # msgspec cannot decode the union in `Piece.kind`


@dataclass(frozen=True, slots=True)
class Piece:
    """A subject or a cake of some colour, or a token. A `colour` of None on a subject or cake means any."""

    kind: Literal["subject", "cake"] | Token
    colour: Colour | None = None

    def stored(self) -> StoredPiece:
        return str(self.kind), self.colour

    @classmethod
    def load(cls, stored: StoredPiece) -> "Piece":
        kind, colour = stored
        return cls("subject" if kind == "subject" else "cake" if kind == "cake" else Token(kind), colour)


@dataclass(frozen=True, slots=True)
class Doubt:
    """One way in which a room may differ from its reading.

    With only `seen`, that piece may not be there. With only `instead`, that piece may be there unseen. With both, the
    piece that was read as `seen` may really be `instead`.
    """

    seen: Piece | None
    instead: Piece | None
    chance: float


@dataclass(frozen=True, slots=True)
class RoomReading:
    """The likeliest contents of one room, and in `doubts` how likely the others are. Counts leave out zeros.

    The contents of a covered room are not current. They are those from when it was last `seen` or, if it was never
    seen, whatever can be made out.
    """

    cell: Cell
    subjects: Mapping[Colour, int] = field(default_factory=dict)
    cakes: Mapping[Colour, int] = field(default_factory=dict)
    tokens: frozenset[Token] = frozenset()
    rewards: Rewards | None = None  # None if the icons have never been seen
    rewards_sure: bool = True
    sure: bool = True
    doubts: tuple[Doubt, ...] = ()
    in_view: bool = True  # a room outside the picture also counts as covered
    covered: bool = False  # something hides it or moves in it
    seen: float | None = None  # when it was last seen clear and still, which a single picture leaves as None


@dataclass(frozen=True, slots=True)
class TopCard:
    """The top card of the discard pile, as it was last seen. Times are seconds into the source."""

    name: str | None  # None for a card that is not in the taught deck, or not yet told apart from the others
    likeliest: tuple[str, ...]  # best first
    laid_after: float  # when the card before it, or the bare table, was last seen in its place
    since: float  # when it was first seen. This stays the same for as long as it is the same card.
    seen: float  # when it was last seen


@dataclass(frozen=True, slots=True)
class Reading:
    """The lab at one moment, as far as it can be seen. `rooms` has every tile that was not seen to leave.

    From a single picture the smallest `x` is 0. From a watcher a room keeps its cell from reading to reading, so `x`
    goes below 0 as recycling moves the lab along the table.
    """

    rooms: tuple[RoomReading, ...]
    time: float = 0.0  # seconds into the source
    after_gap: bool = False  # the source was interrupted before this reading, so play may have gone on unseen
    hidden: frozenset[Cell] = frozenset()  # empty places beside the lab where a new tile would not be seen just now
    trouble: Cause | None = None  # why the game cannot be followed just now; the rooms concerned are covered or unsure
    pile: TopCard | None = None  # None until a character card has been seen, which needs a taught deck
