"""Learns the owner's pieces from pictures of the layouts, and says how it went."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cakeref import vision
from cakeref.errors import NoLabError
from cakeref.i18n import Translator
from cakeref.profile import Profile


@dataclass(frozen=True, slots=True)
class LearntPieces:
    result: vision.TeachingResult
    lessons: Sequence[vision.Lesson]
    seen: Sequence[vision.Observation]  # each lesson's picture, as it is read from now on


def learn_pieces(lessons: Sequence[vision.Lesson], profile: Profile, progress: Callable[[float], None]) -> LearntPieces:
    result = vision.teach_pieces(lessons, profile.reader(), progress)
    reader = vision.Reader(result.palette, profile.lens, result.pieces)
    return LearntPieces(result, lessons, [_read(reader, lesson) for lesson in lessons])


def _read(reader: vision.Reader, lesson: vision.Lesson) -> vision.Observation:
    try:
        return reader.read(lesson.image)
    except NoLabError:  # The grid was fitted by hand.
        assert lesson.view
        return reader.read(lesson.image, {room.cell: lesson.view.centre(room.cell) for room in lesson.rooms})


def learnt_text(tr: Translator, result: vision.TeachingResult) -> str:
    counts = {"now": result.rooms_right, "before": result.rooms_right_before, "rooms": result.rooms}
    if result.improved:
        return tr("cakeref now reads {now} of the {rooms} rooms right. Before, it read {before}.", **counts)
    if result.rooms_right_before < result.rooms / 2:
        return tr(
            "cakeref could not learn from these pictures, and nothing was changed. "
            "If the pieces did not stand as the maps showed, go back and take the pictures again."
        )
    return tr(
        "cakeref already read {before} of the {rooms} rooms right, and teaching did no better. Nothing was changed.",
        **counts,
    )
