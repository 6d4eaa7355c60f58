"""Turns the rooms that the players have corrected into lessons for the vision."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from cakeref import vision
from cakeref.profile import Profile
from cakeref.reading import RoomReading
from cakeref.referee import RoomCorrected
from cakeref.rules import Cell
from cakeref.session import Session, Snapshot

Correction = tuple[int, RoomCorrected]  # with the reading that it concerns


def usable_corrections(snapshot: Snapshot) -> list[Correction]:
    """A room is put right click by click, so only the last word on what the camera read there counts."""
    last: dict[tuple[Cell, str], Correction] = {}
    for reading, made in sorted(snapshot.corrected.items()):
        rooms = {room.cell: room for room in snapshot.observations[reading].reading.rooms}
        for correction in made:
            if (room := rooms.get(correction.cell)) and not room.covered:
                last[room.cell, repr((sorted(room.subjects.items()), sorted(room.cakes.items())))] = reading, correction
    return [(reading, correction) for reading, correction in last.values() if correction.present]


def correction_lessons(session: Session, corrections: Collection[Correction]) -> list[vision.Lesson]:
    lessons, observations = [], session.snapshot().observations
    for reading in sorted({reading for reading, _ in corrections}):
        stored, wanted = session.picture(reading), observations[reading].reading
        if stored and stored.observation.reading == wanted:  # Otherwise the record has only a neighbour's picture.
            rooms = (
                RoomReading(one.cell, one.subjects, one.cakes, one.tokens) for at, one in corrections if at == reading
            )
            lessons.append(vision.Lesson(str(reading), stored.image, tuple(rooms), stored.observation.view))
    return lessons


def learn_corrections(
    lessons: Sequence[vision.Lesson], profile: Profile, progress: Callable[[float], None]
) -> Callable[[Profile], Profile] | None:
    """Returns what to do to the camera's profile as it is by then, or None if it would be no better."""
    result = vision.teach_corrections(lessons, profile.reader(), progress)

    def improve(now: Profile) -> Profile:
        palette = result.palette if now.palette == profile.palette else now.palette  # keeps what was taught meanwhile
        return replace(now, palette=palette, pieces=result.pieces)

    return improve if result.improved else None
