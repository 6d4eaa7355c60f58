"""What each tile prints. A tile is judged by its face after it has gone, so faces are remembered."""

from collections.abc import Mapping
from typing import NamedTuple

from assistant.referee.evidence import Evidence
from assistant.referee.story import Story
from assistant.rules import Cell, Rewards


class Face(NamedTuple):
    rewards: Rewards | None
    sure: bool
    disputed: bool = False


Faces = Mapping[Cell, Face]


def remember_faces(faces: Faces, evidence: Evidence, before: Evidence | None) -> Faces:
    """Each tile's rewards and whether they are certain. A face that was read in two ways never is."""
    faces = dict(faces)
    for cell, room in evidence.rooms.items():
        old = faces.get(cell) if before is None or cell in before.rooms or room.rewards is None else None
        if room.rewards is None:
            faces[cell] = old or Face(None, False)
        else:
            disputed = old is not None and (
                old.disputed or (old.sure and room.rewards_sure and old.rewards != room.rewards)
            )
            faces[cell] = Face(room.rewards, room.rewards_sure and not disputed, disputed)
    return faces


def with_faces(story: Story, faces: Faces) -> Story:
    lab = story.game.lab
    known = ((cell, room, faces[cell].rewards) for cell, room in lab.items() if cell in faces)
    changed = {cell: room._replace(rewards=face) for cell, room, face in known if face and face != room.rewards}
    return story.but(game=story.game.but(lab=lab.with_rooms(changed))) if changed else story
