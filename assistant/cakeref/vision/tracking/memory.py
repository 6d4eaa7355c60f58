"""What earlier readings add to this one: rewards, pieces that are hidden, and rooms out of view."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cakeref.reading import Piece, RoomReading
from cakeref.rules.parts import Cell
from cakeref.vision.detection.lab_detection import ROOMS, LabFit
from cakeref.vision.detection.occlusion import SILHOUETTES, hides
from cakeref.vision.detection.piece_detection import Detection
from cakeref.vision.detection.room_contents import Contents
from cakeref.vision.sight import Sight, Sighting
from cakeref_calibration.view import HEXAGON, Points, View, plane_point
from cakeref_models.heads import COLOURS

SAME_SPOT = 0.12
STAYED = 5.0  # odds by which a piece on the spot where one stood is likelier


def _standing(before: Sight) -> list[tuple[Sighting, Points]]:
    return [(seen, before.view.to_plane(seen.foot)) for seen in before.sightings if seen.piece.kind in SILHOUETTES]


def encouraged(spots: Sequence[Detection], before: Sight) -> list[Detection]:
    """A faint spot just where a piece of its kind was clearly seen is most likely that piece still."""
    standing = [(seen, at) for seen, at in _standing(before) if seen.chance > 0.85]
    points = np.array([at for _, at in standing]).reshape(-1, 2)
    result = []
    for spot in spots:
        near = [standing[k][0].piece for k in np.flatnonzero(np.linalg.norm(points - spot.at, axis=1) < SAME_SPOT)]
        if same := next((piece for piece in near if piece.kind == spot.kind), None):
            chance = STAYED * spot.chance / (1 + (STAYED - 1) * spot.chance)
            spot = replace(
                spot, chance=chance, colours=spot.colours + np.log(STAYED) * np.equal(COLOURS, str(same.colour))
            )
        result.append(spot)
    return result


def hidden_pieces(spots: Sequence[Detection], before: Sight, view: View) -> dict[Cell, list[Piece]]:
    """Pieces that are no longer seen, but would not be seen if they were still there."""
    solid = [spot for spot in spots if spot.chance > 0.5 and spot.kind in SILHOUETTES]
    hidden = defaultdict(list)
    for seen, at in _standing(before):
        gone = all(np.linalg.norm(spot.at - at) > 0.25 for spot in solid)
        if gone and any(hides(view, spot, at) for spot in solid):
            hidden[seen.cell].append(seen.piece)
    return hidden


def _crowd(room: RoomReading) -> int:
    return sum(room.subjects.values()) + sum(room.cakes.values()) + len(room.tokens)


def _with_rewards(old: RoomReading | None, new: RoomReading) -> RoomReading:
    """A face is believed from when the tile lay empty, or else from when least stood on it."""
    empty = not _crowd(new)
    if old is None or old.rewards is None or (new.rewards_sure and (empty or not old.rewards_sure)):
        return new
    if new.rewards is not None and not old.rewards_sure and (empty or _crowd(new) < _crowd(old)):
        return new
    return replace(new, rewards=old.rewards, rewards_sure=old.rewards_sure)


def remembered(contents: Contents, survey: LabFit, before: Sight, right_to_left: bool) -> tuple[RoomReading, ...]:
    old = {room.cell: room for room in before.reading.rooms}
    rooms = {cell: _with_rewards(old.get(cell), room) for cell, room in contents.rooms.items()}

    def unseen(cell: Cell) -> bool:
        look = survey.looks.get(cell)
        return not survey.view.shows(plane_point(cell) + 0.3 * HEXAGON).all() or bool(look and look.covered > 0.3)

    # From the new edge on: if there are too many, a room out of view on the old edge has been recycled.
    for cell in sorted(filter(unseen, old), key=lambda cell: -cell.x if right_to_left else cell.x):
        if cell in rooms or len(rooms) < ROOMS:
            rooms[cell] = replace(old[cell], in_view=False, sure=False)
    return tuple(rooms[cell] for cell in sorted(rooms))
