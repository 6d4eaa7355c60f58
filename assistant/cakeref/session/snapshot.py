"""A session at one moment, as values that any thread may keep."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cakeref.i18n.wording import Wording
from cakeref.record.chart import cake_history
from cakeref.referee import Verdict
from cakeref.rules import Cell, Colour, Game, HouseRules
from cakeref.vision.sight import Sight


@dataclass(frozen=True, slots=True)
class TimelineEntry:
    """One reading on the timeline."""

    reading: int
    time: float
    game: Game | None  # None while the table was being set up
    turn: int | None  # the number of the last turn that had begun
    unsure: frozenset[Cell]  # the rooms that somebody should check, and nobody has


@dataclass(frozen=True, slots=True)
class Snapshot:
    verdict: Verdict
    house: HouseRules
    names: Mapping[Colour, str]
    words: Wording
    sight: Sight | None  # the last at rest
    as_seen: Game | None  # the last reading as corrected, and not judged
    moments: tuple[TimelineEntry, ...]
    can_undo: bool
    can_redo: bool
    path: Path | None  # of the record, once there is one that will last
    source: str
    started: datetime
    by_hand: bool
    trouble: str | None  # why the record or the profile cannot be saved just now
    unsaved: bool  # closing now would lose some of the game
    awaiting_set_up: bool  # a rematch, whose start position has not been seen yet

    @property
    def unsure(self) -> frozenset[Cell]:
        return self.moments[-1].unsure if self.moments else frozenset()

    @property
    def cake_history(self) -> list[dict[Colour, int]]:
        """The cakes in the lab at the start and after each turn."""
        return cake_history(self.verdict)
