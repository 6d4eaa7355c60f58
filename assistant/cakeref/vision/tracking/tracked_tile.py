"""What is remembered of one tile of the lab from frame to frame."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from cakeref.reading import Piece, RoomReading
from cakeref.rules.parts import Rewards
from cakeref.vision.detection.networks import softmax
from cakeref.vision.detection.piece_detection import PieceCandidate, RoomCrop
from cakeref.vision.detection.room_contents import REWARDS_READ, REWARDS_SURE, REWARDS_SURE_UNDER_PIECES
from cakeref.vision.detection.tile_detection import likeliest_rewards
from cakeref.vision.observation import DetectedPiece
from cakeref_calibration.view import Points

MAX_ICON_READINGS = 6
OBSTRUCTED_WEIGHT = 0.1  # of a reading of icons with one piece in front of them; a clear one has 1
MIN_ICON_CHANCE = 1e-5  # added to every chance, so that no single reading rules an icon out
CLOSE_CALL_DOUBT = 0.2  # with a doubt of this chance, the next frame may well be read the other way
CLEAR_PIECE_CHANCE = 0.7


def contents_of(room: RoomReading) -> object:
    return room.subjects, room.cakes, room.tokens


def _piece_counts(room: RoomReading) -> Counter[Piece]:
    subjects = {Piece("subject", colour): count for colour, count in room.subjects.items()}
    cakes = {Piece("cake", colour): count for colour, count in room.cakes.items()}
    return Counter(subjects | cakes | dict.fromkeys(map(Piece, room.tokens), 1))


def differs_only_by_doubts(old: RoomReading, new: RoomReading) -> bool:
    """Whether the new reading differs from the old, but only in ways that it strongly doubts itself."""
    doubts = [doubt for doubt in new.doubts if doubt.chance > CLOSE_CALL_DOUBT]
    added, removed = _piece_counts(new) - _piece_counts(old), _piece_counts(old) - _piece_counts(new)
    unseen = {doubt.instead for doubt in doubts}
    removals_doubted = all(piece in unseen or Piece(piece.kind) in unseen for piece in removed)
    return bool(added or removed) and removals_doubted and added.keys() <= {doubt.seen for doubt in doubts}


@dataclass
class IconHistory:
    """The best readings of a tile's icons, which together give its rewards."""

    readings: list[tuple[float, NDArray[np.float32]]] = field(default_factory=list)  # weights and chances, best first
    recorded: Rewards | None = None  # from before the game was resumed

    def add(self, icons: NDArray[np.float32], pieces_in_front: int) -> None:
        weight = OBSTRUCTED_WEIGHT / pieces_in_front if pieces_in_front else 1.0
        if self.readings and not pieces_in_front:
            (new, new_chance), (old, old_chance) = likeliest_rewards(icons), self._likeliest()
            if new != old and min(new_chance, old_chance) > REWARDS_SURE_UNDER_PIECES:  # the tile was turned over
                self.readings = []
        self.readings = sorted([(weight, icons), *self.readings], key=lambda reading: -reading[0])[:MAX_ICON_READINGS]

    def is_sure_of(self, rewards: Rewards) -> bool:
        """Whether these are the tile's rewards so surely that another reading would add nothing."""
        known, chance = self._likeliest() if self.readings else (None, 0.0)
        return known == rewards and chance > REWARDS_SURE_UNDER_PIECES and self._seen_clear

    def with_rewards(self, room: RoomReading) -> RoomReading:
        if not self.readings:
            return room
        rewards, chance = self._likeliest()
        sure = chance > (REWARDS_SURE if self._seen_clear else REWARDS_SURE_UNDER_PIECES)
        if self.recorded and not sure:
            return replace(room, rewards=self.recorded, rewards_sure=True)
        return replace(room, rewards=rewards if chance > REWARDS_READ else None, rewards_sure=sure)

    @property
    def _seen_clear(self) -> bool:
        return self.readings[0][0] == 1

    def _likeliest(self) -> tuple[Rewards, float]:
        weights, icons = zip(*self.readings, strict=True)
        return likeliest_rewards(softmax(np.average(np.log(np.array(icons) + MIN_ICON_CHANCE), 0, weights)))


@dataclass
class TrackedTile:
    room: RoomReading  # as it was last read
    seen_at: float | None = None
    read_at: float = -math.inf
    icon_history: IconHistory = field(default_factory=IconHistory)
    crops: list[RoomCrop] = field(default_factory=list)
    candidates: list[PieceCandidate] = field(default_factory=list)
    pieces: list[tuple[DetectedPiece, Points]] = field(default_factory=list)  # each with its foot in the lab's plane

    @classmethod
    def recorded(cls, room: RoomReading) -> "TrackedTile":
        history = IconHistory(recorded=room.rewards if room.rewards_sure else None)
        return cls(replace(room, covered=False, in_view=True), icon_history=history)

    @property
    def has_player_pieces(self) -> bool:
        return any(detected.piece.colour and detected.chance > CLEAR_PIECE_CHANCE for detected, _ in self.pieces)
