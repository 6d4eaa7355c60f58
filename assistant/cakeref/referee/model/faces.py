"""What each tile prints. A tile is judged by its face after it has gone, so faces are remembered."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from cakeref.referee.model.evidence import Evidence
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.rules import Cell, Rewards

MOST_WAVERS = 1  # a face that the camera has doubted more often than this, or read in two ways, is never certain


class Face(NamedTuple):
    rewards: Rewards | None
    sure: bool
    wavers: int = 0
    vouched: bool = False  # a player has entered it


Faces = Mapping[Cell, Face]


def remember_faces(faces: Faces, evidence: Evidence, before: Evidence | None, vouched: Container[Cell]) -> Faces:
    faces = dict(faces)
    for cell, room in evidence.rooms.items():
        old = faces.get(cell, Face(None, False))
        if room.rewards is None:
            faces[cell] = old
            continue
        same_tile = old.rewards is not None and cell not in evidence.lone and (before is None or cell in before.rooms)
        wavers = (not room.rewards_sure) + same_tile * (old.wavers + (MOST_WAVERS + 1) * (old.rewards != room.rewards))
        faces[cell] = Face(room.rewards, room.rewards_sure and wavers <= MOST_WAVERS, wavers, cell in vouched)
    return faces


def with_faces(hypothesis: Hypothesis, faces: Faces, evidence: Evidence) -> Hypothesis:
    """The story with the faces as now read, but for a lone tile that may have been turned where it lay."""
    lab = hypothesis.game.lab
    known = (
        (cell, room, faces[cell].rewards)
        for cell, room in lab.items()
        if cell in faces and not (room.rewards and cell in evidence.lone)
    )
    changed = {cell: room._replace(rewards=face) for cell, room, face in known if face and face != room.rewards}
    return hypothesis.but(game=hypothesis.game.but(lab=lab.with_rooms(changed))) if changed else hypothesis
