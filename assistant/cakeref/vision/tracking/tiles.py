"""What is known of one tile of the lab."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from cakeref.reading import Piece, RoomReading
from cakeref.rules.parts import Rewards
from cakeref.vision.detection.crops import Floats
from cakeref.vision.detection.networks import chances
from cakeref.vision.detection.piece_detection import Detection, RoomCrop
from cakeref.vision.detection.room_contents import REWARDS_READ, REWARDS_SURE, REWARDS_SURE_UNDER_PIECES
from cakeref.vision.detection.tile_detection import likeliest_rewards
from cakeref.vision.sight import Sighting
from cakeref_calibration.view import Points

LOOKS_KEPT = 6
TOSS_UP = 0.2  # the chance of a doubt from which a second look may as well fall the other way
UNDER_PIECES = 0.1  # what a look at icons is worth while something may stand on them


def contents_of(room: RoomReading) -> object:
    return room.subjects, room.cakes, room.tokens


def _pieces(room: RoomReading) -> Counter[Piece]:
    subjects = {Piece("subject", colour): count for colour, count in room.subjects.items()}
    cakes = {Piece("cake", colour): count for colour, count in room.cakes.items()}
    return Counter(subjects | cakes | dict.fromkeys(map(Piece, room.tokens), 1))


def is_a_toss_up(old: RoomReading, new: RoomReading) -> bool:
    """Whether the new reading differs from the old, but only in ways that it much doubts itself."""
    doubts = [doubt for doubt in new.doubts if doubt.chance > TOSS_UP]
    came, went = _pieces(new) - _pieces(old), _pieces(old) - _pieces(new)
    unseen = {doubt.instead for doubt in doubts}
    named = all(piece in unseen or Piece(piece.kind) in unseen for piece in went)
    return bool(came or went) and named and came.keys() <= {doubt.seen for doubt in doubts}


@dataclass
class Face:
    """The icons of a tile, from the best looks at them."""

    looks: list[tuple[float, Floats]] = field(default_factory=list)  # each one's worth, and its chances of ICONS
    recorded: Rewards | None = None  # from before the game was resumed

    def add(self, icons: Floats, in_the_way: int) -> None:
        worth = UNDER_PIECES / in_the_way if in_the_way else 1.0
        if self.looks and not in_the_way:
            (new, new_chance), (old, old_chance) = likeliest_rewards(icons), likeliest_rewards(self.icons)
            if new != old and min(new_chance, old_chance) > REWARDS_SURE_UNDER_PIECES:  # the tile was turned over
                self.looks = []
        self.looks = sorted([(worth, icons), *self.looks], key=lambda look: -look[0])[:LOOKS_KEPT]

    @property
    def icons(self) -> Floats:
        worths, icons = zip(*self.looks, strict=True)
        return chances(np.average(np.log(np.array(icons) + 1e-5), 0, worths))

    def agrees_with(self, rewards: Rewards) -> bool:
        """Whether these are the face's rewards, beyond what another look could add."""
        known, chance = likeliest_rewards(self.icons) if self.looks else (None, 0.0)
        return known == rewards and chance > REWARDS_SURE_UNDER_PIECES and self.looks[0][0] == 1

    def onto(self, room: RoomReading) -> RoomReading:
        if not self.looks:
            return room
        rewards, chance = likeliest_rewards(self.icons)
        sure = chance > (REWARDS_SURE if self.looks[0][0] == 1 else REWARDS_SURE_UNDER_PIECES)
        if self.recorded and not sure:
            return replace(room, rewards=self.recorded, rewards_sure=True)
        return replace(room, rewards=rewards if chance > REWARDS_READ else None, rewards_sure=sure)


@dataclass
class Tile:
    room: RoomReading  # as it was last read
    seen: float | None = None
    read: float = -math.inf
    face: Face = field(default_factory=Face)
    crops: list[RoomCrop] = field(default_factory=list)
    spots: list[Detection] = field(default_factory=list)
    standing: list[tuple[Sighting, Points]] = field(default_factory=list)  # each piece, and its foot in the plane

    @classmethod
    def recorded(cls, room: RoomReading) -> "Tile":
        face = Face(recorded=room.rewards if room.rewards_sure else None)
        return cls(replace(room, covered=False, in_view=True), face=face)

    @property
    def has_pieces(self) -> bool:
        return any(seen.piece.colour and seen.chance > 0.7 for seen, _ in self.standing)
