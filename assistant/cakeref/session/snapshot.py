"""A session at one moment, as values that any thread may keep."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cakeref.record import GameSummary
from cakeref.record.header import Video
from cakeref.referee import Verdict
from cakeref.rules import Cell, Colour, Game, HouseRules
from cakeref.session.timeline import Corrected, was_checked
from cakeref.vision.observation import Observation


@dataclass(frozen=True, slots=True)
class Snapshot:
    verdict: Verdict
    house: HouseRules
    names: Mapping[Colour, str]
    observations: tuple[Observation, ...]  # one for each reading
    stops: tuple[int, ...]  # the readings at which something happened
    pictured: frozenset[int]  # the readings that have a picture
    corrected: Corrected
    as_seen: Game | None  # the last reading as corrected, and not judged
    earlier: GameSummary | None  # the result before the game was judged again
    can_undo: bool
    can_redo: bool
    path: Path | None  # of the record, once there is one that will last
    source: str
    videos: tuple[Video, ...]
    started: datetime
    by_hand: bool
    save_error: str | None  # why the record or the profile cannot be saved just now
    unsaved: bool  # closing now would lose some of the game
    awaiting_set_up: bool  # a rematch, whose start position has not been seen yet

    @property
    def observation(self) -> Observation | None:
        return self.observations[-1] if self.observations else None

    def unsure(self, reading: int) -> frozenset[Cell]:
        """The rooms that somebody should check, and nobody has. A covered room is unknown, and needs no check."""
        rooms = (room for room in self.observations[reading].reading.rooms if not room.sure and not room.covered)
        return frozenset(
            room.cell for room in rooms if not was_checked(room, reading, self.observations, self.corrected)
        )
