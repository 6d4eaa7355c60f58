"""Finds the things that stand in a lesson's room, whatever they are, and describes how each looks."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cakeref.taught_pieces import TaughtRoom
from cakeref.vision.detection.crops import ROOM_SIDE
from cakeref.vision.detection.networks import sigmoid, softmax
from cakeref.vision.detection.piece_detection import PieceCandidate, decode_crops, merge_crops
from cakeref.vision.detection.taught_maps import Maps
from cakeref.vision.teaching.lesson_rooms import Cut, plain_cuts
from cakeref_calibration.view import Points, View, hex_norm
from cakeref_models.outputs import CustomOutput, RoomOutput, grid

MAX_EXTENT = 1.1  # from the room's centre, with its outline at 1
SAME_THING = 0.25  # tile sides between a portal and a standing piece that are two guesses at one thing
CLEAR_CHANCE = 0.8
MAP_PIXELS = grid(ROOM_SIDE // RoomOutput.STRIDE, ROOM_SIDE // RoomOutput.STRIDE, RoomOutput.STRIDE)


@dataclass(frozen=True)
class Sighting:
    candidate: PieceCandidate  # as the custom network sees it
    look: NDArray[np.float64]  # a unit vector that describes its shape but not its paint: SHAPES, then the tokens
    ordinary: NDArray[np.float64]  # the room network's chance of each of KINDS there


def foot_distances(view: View, matrix: NDArray[np.float64], feet: Points) -> NDArray[np.float64]:
    """For each foot, how many strides each entry of a crop's map is from it."""
    inverse = np.linalg.inv(matrix)
    pixels = view.to_pixels(feet) @ inverse[:2, :2].T + inverse[:2, 2]
    return np.asarray(np.linalg.norm(MAP_PIXELS - pixels[:, None, None], axis=-1) / RoomOutput.STRIDE)


def _distinct(candidates: list[PieceCandidate]) -> list[PieceCandidate]:
    """A blue disc may be a cake or a portal. Such guesses become one candidate, with the sum of their chances."""
    kept: list[PieceCandidate] = []
    for new in sorted(candidates, key=lambda candidate: -candidate.chance):
        for k, old in enumerate(kept):
            if (
                old.layer != new.layer
                and np.linalg.norm(old.foot - new.foot) < SAME_THING
                and new.chance < CLEAR_CHANCE
            ):
                kept[k] = replace(
                    new if old.layer and not new.layer and new.chance > 0.2 else old,
                    chance=min(1, old.chance + new.chance),
                )
                break
        else:
            kept.append(new)
    return kept


def _described(view: View, cuts: list[Cut], maps: Maps, candidate: PieceCandidate) -> Sighting:
    near = np.array([foot_distances(view, matrix, candidate.foot[None])[0] < 1 for matrix, _ in cuts])
    entries = maps.at(near)
    kinds = sigmoid(entries.custom[:, RoomOutput.KIND])
    shapes = softmax(entries.custom[:, CustomOutput.SHAPE]) * kinds[:, :2].sum(1, keepdims=True)
    look = np.c_[shapes, kinds[:, 2:]].sum(0) + 1e-9
    ordinary = sigmoid(entries.room[:, RoomOutput.KIND]).sum(0) / max(len(kinds), 1)
    return Sighting(candidate, np.sqrt(look / look.sum()), ordinary)


def sight(room: TaughtRoom) -> list[Sighting]:
    cuts = plain_cuts(room)
    maps = Maps.of(np.array([crop for _, crop in cuts]))
    found = maps.custom[..., : RoomOutput.WIDTH].copy()
    candidates = merge_crops(decode_crops(room.view, [((0, 0), *cut) for cut in cuts], found))
    inside = [candidate for candidate in candidates if hex_norm(candidate.foot) < MAX_EXTENT]
    return [_described(room.view, cuts, maps, candidate) for candidate in _distinct(inside)]
