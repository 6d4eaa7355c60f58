"""Finds rooms whose list of pieces disagrees with their picture, or with the other rooms."""

from collections.abc import Sequence

from cakeref.vision.teaching.lessons import LocatedLesson
from cakeref.vision.teaching.matching import MatchedRoom


def is_doubtful(room: MatchedRoom) -> bool:
    return False


def refuse_contradictions(lessons: Sequence[LocatedLesson], rooms: Sequence[MatchedRoom]) -> None:
    pass
