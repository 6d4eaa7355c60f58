"""How an observation is stored. These structs are the file format: they change only together with `FORMAT`."""

import math
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field

from cakeref.reading import Cause, Doubt, Piece, Reading, RoomReading, StoredPiece, TopCard
from cakeref.rules.parts import Cell, Colour, Rewards, Token
from cakeref.vision.observation import Advice, DetectedPiece, Observation
from cakeref_calibration.view import View

Count = Annotated[int, Meta(ge=0, le=999)]
Side = Annotated[int, Meta(ge=1, le=1_000_000)]
StoredCell = tuple[Annotated[int, Meta(ge=-99, le=99)], Annotated[int, Meta(ge=-99_999, le=99_999)]]
StoredRewards = dict[Literal["subject", "card", "cake", "turret", "cube"], Count]
StoredDoubt = tuple[StoredPiece | None, StoredPiece | None, float]


def store_cell(cell: Cell) -> StoredCell:
    return int(cell.row), int(cell.x)


def store_counts(counts: Mapping[Colour, int]) -> dict[Colour, int]:
    return {Colour(colour): int(n) for colour, n in counts.items() if n}


def store_rewards(rewards: Rewards | None) -> StoredRewards | None:
    if rewards is None:
        return None
    printed: StoredRewards = {
        "subject": rewards.subject,
        "card": rewards.card,
        "cake": rewards.cake,
        "turret": rewards.turret,
        "cube": rewards.cube,
    }
    return {name: int(n) for name, n in printed.items() if n}


def load_rewards(stored: StoredRewards | None) -> Rewards | None:
    return None if stored is None else Rewards(**{str(name): n for name, n in stored.items()})


def _store_doubt(doubt: Doubt) -> StoredDoubt:
    seen, instead = (piece.stored() if piece else None for piece in (doubt.seen, doubt.instead))
    return seen, instead, _number(doubt.chance)


def _number(value: float) -> float:
    """JSON has no NaN, and one stray estimate must not make a record unreadable."""
    return float(value) if math.isfinite(value) else 0.0


class StoredRoom(Struct, omit_defaults=True):
    cell: StoredCell
    subjects: dict[Colour, Count] = {}
    cakes: dict[Colour, Count] = {}
    tokens: list[Token] = []
    rewards: StoredRewards | None = None
    rewards_sure: bool = True
    sure: bool = True
    doubts: list[StoredDoubt] = []
    in_view: bool = True
    covered: bool = False
    seen: float | None = None

    @classmethod
    def of(cls, room: RoomReading) -> Self:
        return cls(
            cell=store_cell(room.cell),
            subjects=store_counts(room.subjects),
            cakes=store_counts(room.cakes),
            tokens=sorted(room.tokens),
            rewards=store_rewards(room.rewards),
            rewards_sure=bool(room.rewards_sure),
            sure=bool(room.sure),
            doubts=[_store_doubt(doubt) for doubt in room.doubts],
            in_view=bool(room.in_view),
            covered=bool(room.covered),
            seen=None if room.seen is None else _number(room.seen),
        )

    def load(self) -> RoomReading:
        return RoomReading(
            cell=Cell(*self.cell),
            subjects=self.subjects,
            cakes=self.cakes,
            tokens=frozenset(self.tokens),
            rewards=load_rewards(self.rewards),
            rewards_sure=self.rewards_sure,
            sure=self.sure,
            doubts=tuple(
                Doubt(Piece.load(seen) if seen else None, Piece.load(instead) if instead else None, chance)
                for seen, instead, chance in self.doubts
            ),
            in_view=self.in_view,
            covered=self.covered or not self.in_view,  # format 1 has only `in_view`
            seen=self.seen,
        )


class StoredDetectedPiece(Struct, array_like=True):
    piece: StoredPiece
    cell: StoredCell
    foot: tuple[float, float]
    chance: float
    shade: tuple[float, float, float]

    @classmethod
    def of(cls, detected: DetectedPiece) -> Self:
        (x, y), (light, green_red, blue_yellow) = map(_number, detected.foot), map(_number, detected.shade)
        piece, cell = detected.piece.stored(), store_cell(detected.cell)
        return cls(piece, cell, (x, y), _number(detected.chance), (light, green_red, blue_yellow))

    def load(self) -> DetectedPiece:
        return DetectedPiece(Piece.load(self.piece), Cell(*self.cell), self.foot, self.chance, self.shade)


class StoredTopCard(Struct, array_like=True):
    name: str | None
    likeliest: tuple[str, ...]
    laid_after: float
    since: float
    seen: float

    @classmethod
    def of(cls, top: TopCard) -> Self:
        return cls(top.name, top.likeliest, _number(top.laid_after), _number(top.since), _number(top.seen))

    def load(self) -> TopCard:
        return TopCard(self.name, self.likeliest, self.laid_after, self.since, self.seen)


class StoredObservation(Struct, omit_defaults=True, tag="reading"):
    time: Annotated[float, Meta(ge=-1e9, le=1e10)]
    rooms: Annotated[list[StoredRoom], Meta(max_length=200)]
    homography: Annotated[list[float], Meta(min_length=9, max_length=9)]
    size: tuple[Side, Side]
    bend: float = 0.0
    after_gap: bool = False
    detections: list[StoredDetectedPiece] = field(default_factory=list, name="sightings")
    advice: list[str] = []
    hidden: list[StoredCell] = []
    trouble: Cause | None = None
    pile: StoredTopCard | None = None

    @classmethod
    def of(cls, observation: Observation) -> Self:
        reading, view = observation.reading, observation.view
        return cls(
            time=float(reading.time),
            rooms=[StoredRoom.of(room) for room in reading.rooms],
            homography=[_number(number) for number in view.homography],
            size=(int(view.size[0]), int(view.size[1])),
            bend=_number(view.bend),
            after_gap=bool(reading.after_gap),
            detections=[StoredDetectedPiece.of(detected) for detected in observation.detections],
            advice=[str(advice) for advice in observation.advice],
            hidden=sorted(map(store_cell, reading.hidden)),
            trouble=reading.trouble,
            pile=StoredTopCard.of(reading.pile) if reading.pile else None,
        )

    def load(self) -> Observation:
        return Observation(
            Reading(
                rooms=tuple(room.load() for room in self.rooms),
                time=self.time,
                after_gap=self.after_gap,
                hidden=frozenset(Cell(*cell) for cell in self.hidden),
                trouble=self.trouble,
                pile=self.pile.load() if self.pile else None,
            ),
            View(tuple(self.homography), self.size, self.bend),
            tuple(detected.load() for detected in self.detections),
            tuple(advice for name in self.advice for advice in Advice if advice == name),
        )
