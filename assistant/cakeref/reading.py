"""What the camera saw, free of pixels and of turn rules: the one type between vision and referee."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from cakeref.rules.parts import Cell, Colour, Rewards, Token


@dataclass(frozen=True, slots=True)
class Piece:
    """A subject or a cake of some colour, or a token. A `colour` of None on a subject or cake means any."""

    kind: Literal["subject", "cake"] | Token
    colour: Colour | None = None


@dataclass(frozen=True, slots=True)
class Doubt:
    """One way in which a room may differ from its reading.

    `seen` alone may not be there, `instead` alone may be there unseen, and both together may have been mistaken.
    """

    seen: Piece | None
    instead: Piece | None
    chance: float


@dataclass(frozen=True, slots=True)
class RoomReading:
    """The likeliest contents of one room. Counts leave out zeros."""

    cell: Cell
    subjects: Mapping[Colour, int] = field(default_factory=dict)
    cakes: Mapping[Colour, int] = field(default_factory=dict)
    tokens: frozenset[Token] = frozenset()
    rewards: Rewards | None = None  # None where the icons have never been seen
    rewards_sure: bool = True
    sure: bool = True
    doubts: tuple[Doubt, ...] = ()
    in_view: bool = True  # False: outside the picture, so the contents are the last that were seen


@dataclass(frozen=True, slots=True)
class Reading:
    """The lab at one moment of rest.

    From a single picture the smallest `x` is 0. From a watcher a room keeps its cell from reading to reading, so `x`
    goes below 0 as the lab crawls.
    """

    rooms: tuple[RoomReading, ...]
    time: float = 0.0  # seconds into the source when the table came to rest
    anchored: bool = True  # False: the lab or camera moved, and the cells were matched by looks alone
    after_gap: bool = False  # the lab was covered or lost for a long time before this reading
