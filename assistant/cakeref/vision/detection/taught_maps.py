"""The room network's maps as the owner has taught them: with the custom network's pieces and the head's changes."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref.taught_pieces import Head
from cakeref.vision.detection import networks
from cakeref.vision.detection.crops import room_input
from cakeref_models.outputs import KINDS, STANDING_KINDS, CustomOutput, RoomOutput

Floats = NDArray[np.float32]

MIN_LOGIT = -7.0  # an entry of a map where both networks are below this is bare print, and the head leaves it alone
MAX_LOGIT = 5.0  # the networks are trusted no further than these two, so that a few examples can overrule them
MAX_COLOUR_LOGIT = 3.0  # the same for a colour, below the likeliest
MAX_LEAD = 3.0  # of the room network over the custom one, because it takes strange pieces for cakes or GLaDOS
FEATURE_COUNT = CustomOutput.FEATURES.stop - CustomOutput.FEATURES.start
CORRECTED = [*range(RoomOutput.WIDTH)[RoomOutput.KIND], *range(RoomOutput.WIDTH)[RoomOutput.COLOUR]]  # by the head


@dataclass(frozen=True)
class Maps:
    """What both networks make of some crops."""

    room: Floats
    custom: Floats

    @classmethod
    def of(cls, crops: Image) -> "Maps":
        inputs = room_input(crops)
        return cls(networks.run("room", inputs), networks.run("custom", inputs))

    def active(self) -> NDArray[np.bool_]:
        """The entries where there may be something."""
        return np.asarray(
            np.maximum(self.room[..., RoomOutput.KIND], self.custom[..., RoomOutput.KIND]).max(-1) > MIN_LOGIT
        )

    def at(self, entries: NDArray[np.bool_]) -> "Maps":
        return Maps(self.room[entries], self.custom[entries])

    def combined(self, custom_kinds: Collection[str]) -> Floats:
        """The room network's map, with the custom network's for these kinds. The head's corrections are added to it."""
        is_custom = np.array([kind in custom_kinds for kind in KINDS])
        ordinary, custom = self.room[..., RoomOutput.KIND], self.custom[..., RoomOutput.KIND]
        if is_custom[:STANDING_KINDS].any():
            ordinary = np.minimum(ordinary, custom + MAX_LEAD)
        kinds = np.where(is_custom, custom.clip(MIN_LOGIT, MAX_LOGIT), ordinary.clip(MIN_LOGIT, 2 * MAX_LOGIT))
        known = ordinary[..., :STANDING_KINDS][..., ~is_custom[:STANDING_KINDS]].max(-1, initial=-np.inf) > 0
        by_room = known | ~is_custom[:STANDING_KINDS].any()
        maps = np.where(by_room[..., None], self.room, self.custom[..., : RoomOutput.WIDTH])
        colours = maps[..., RoomOutput.COLOUR]
        maps[..., RoomOutput.COLOUR] = np.maximum(colours - colours.max(-1, keepdims=True), -MAX_COLOUR_LOGIT)
        maps[..., RoomOutput.KIND] = kinds
        return maps


def similarities(features: Floats, centres: Floats) -> Floats:
    """From 1 for equal rows down to 0."""
    squared = (features**2).sum(1, keepdims=True) + (centres**2).sum(1) - 2 * features @ centres.T
    return np.asarray(np.exp(-squared), np.float32)


def suits_networks(head: Head) -> bool:
    sizes = (head.centres.columns, head.weights.columns)
    return head.networks == networks.digest() and sizes == (FEATURE_COUNT, len(CORRECTED))


def taught_maps(crops: Image, head: Head) -> Floats:
    both = Maps.of(crops)
    active, maps = both.active(), both.room.copy()
    entries = both.at(active)
    taught = entries.combined(head.custom_kinds)
    features = entries.custom[:, CustomOutput.FEATURES] * head.scales.values
    taught[:, CORRECTED] += similarities(features, head.centres.values) @ head.weights.values
    maps[active] = taught
    return maps
