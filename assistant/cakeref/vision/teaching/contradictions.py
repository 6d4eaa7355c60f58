"""Finds rooms whose list of pieces disagrees with their picture, or with the other rooms."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.reading import Piece
from cakeref.rules.parts import Cell
from cakeref.taught_pieces import TaughtRoom
from cakeref.vision.teaching.lesson_rooms import pieces_of
from cakeref.vision.teaching.lessons import LocatedLesson
from cakeref.vision.teaching.matching import Match, MatchedRoom
from cakeref.vision.teaching.sightings import CLEAR_CHANCE
from cakeref_calibration.palette import shade_distances
from cakeref_calibration.view import hex_norm

MIN_WRONG_ROOMS, MIN_WRONG_SHARE = 3, 1 / 3  # of a picture's occupied rooms; with fewer, only those are left out
UNSEEN_WEIGHT = 0.5
PIECES_PER_HIDDEN = 4  # among so many pieces, one may be out of sight
FAINT = 0.15  # a thing whose chance and likeness are both lower is not the piece that it was matched to
ALIKE = 0.3  # a thing with more likeness to the listed pieces is one of them
WELL_INSIDE = 0.9  # from the room's centre, with its outline at 1
OTHER_PAINT, OTHER_PAINT_RATIO = 0.25, 2.5  # the distance from a piece's own shade, and its ratio to the nearest
MIN_OF_KIND = 3
SWAPPED_CONTRAST = -0.03  # lists that agree give a positive product

_FEWER = Message("fewer pieces can be seen than are listed")
_MORE = Message("more pieces can be seen than are listed")
_OTHER_COLOUR = Message("a piece has the paint that is listed as another colour elsewhere")

Shades = Mapping[Piece, NDArray[np.float64]]


class DoubtfulRoom(NamedTuple):
    room: TaughtRoom
    cell: Cell
    cause: Message


def refuse_unusable(lessons: Sequence[LocatedLesson]) -> None:
    for lesson in lessons:
        if not lesson.rooms:
            raise CakerefError(Message("{file}: none of the rooms can be seen clearly.", file=lesson.name))
    for one, other in itertools.combinations(lessons, 2):
        if _lists(one) != _lists(other) and np.array_equal(one.picture.image, other.picture.image):
            problem = Message(
                "{file}: the same picture as {other}, but with other pieces listed.", file=other.name, other=one.name
            )
            raise CakerefError(problem)
    if not any(room.pieces for lesson in lessons for room in lesson.rooms):
        raise CakerefError(Message("{file}: no pieces are listed, so there is nothing to learn.", file=_names(lessons)))


def _lists(lesson: LocatedLesson) -> dict[Cell, tuple[Piece, ...]]:
    return {room.cell: pieces_of(room) for room in lesson.listed}


def check_lists(lessons: Sequence[LocatedLesson], rooms: Sequence[MatchedRoom]) -> dict[TaughtRoom, Message]:
    """The rooms to leave out, each with a warning. Raises CakerefError for a picture that has many of them."""
    shades, matched = _usual_shades(rooms), {each.room: each for each in rooms}
    doubtful = [
        [
            DoubtfulRoom(room, listed.cell, cause)
            for room, listed in zip(lesson.rooms, lesson.listed, strict=True)
            if (cause := _disagreement(matched[room], shades))
        ]
        for lesson in lessons
    ]
    worst, found = max(zip(lessons, doubtful, strict=True), key=lambda pair: _wrong_share(*pair))
    if _wrong_share(worst, found) >= MIN_WRONG_SHARE:
        raise CakerefError(_refusal(worst, found, lessons))
    _refuse_swapped_kinds(lessons, matched)
    return {
        room: Message(
            "{file}: the room at row {row}, x {x} was left out, because {cause}.",
            file=lesson.name,
            row=row,
            x=x,
            cause=cause,
        )
        for lesson, found in zip(lessons, doubtful, strict=True)
        for room, (row, x), cause in found
    }


def _wrong_share(lesson: LocatedLesson, found: Sequence[DoubtfulRoom]) -> float:
    """A piece that was not found counts for less, because the list may be right and the piece hard to see."""
    occupied = {room for room in lesson.rooms if any(piece.colour for piece in room.pieces)}
    if not found or (occupied and len(found) < MIN_WRONG_ROOMS):
        return 0
    weight = sum(UNSEEN_WEIGHT if each.cause == _FEWER else 1 for each in found)
    return weight / len(occupied | {each.room for each in found})


def _refusal(lesson: LocatedLesson, found: Sequence[DoubtfulRoom], lessons: Sequence[LocatedLesson]) -> Message:
    counts = Counter(each.cause for each in found)
    _, (row, x), cause = max(found, key=lambda each: counts[each.cause])
    if cause == _OTHER_COLOUR and len(lessons) > 1:  # nothing shows which of the lists has the true names
        return Message(
            "{file}: its list disagrees with {others} about the colours, as at row {row}, x {x}. "
            "Check that two colours are not swapped in one of the lists.",
            file=lesson.name,
            others=_names(other for other in lessons if other is not lesson),
            row=row,
            x=x,
        )
    return Message(
        "{file}: the list of pieces disagrees with the picture. At row {row}, x {x}, {cause}. "
        "Check that the list belongs to this picture.",
        file=lesson.name,
        row=row,
        x=x,
        cause=cause,
    )


def _names(lessons: Iterable[LocatedLesson]) -> str:
    return ", ".join(lesson.name for lesson in lessons)


def _refuse_swapped_kinds(lessons: Sequence[LocatedLesson], matched: Mapping[TaughtRoom, MatchedRoom]) -> None:
    """Compares what tells the subjects from the cakes in each picture that has several of both."""
    contrasts = []
    for lesson in lessons:
        matches = [match for room in lesson.rooms for match in matched[room].matches]
        subjects, cakes = (
            [match.sighting.look for match in matches if match.piece and match.piece.kind == kind]
            for kind in ("subject", "cake")
        )
        if min(len(subjects), len(cakes)) >= MIN_OF_KIND:
            contrasts.append((lesson.name, np.mean(subjects, 0) - np.mean(cakes, 0)))
    for (other, expected), (name, contrast) in itertools.combinations(contrasts, 2):
        if contrast @ expected < SWAPPED_CONTRAST:
            raise CakerefError(
                Message(
                    "{file}: its subjects look like the cakes in {other}. Check both lists.", file=name, other=other
                )
            )


def _usual_shades(rooms: Sequence[MatchedRoom]) -> Shades:
    shades = defaultdict(list)
    for match in (match for room in rooms for match in room.matches):
        if match.piece and match.piece.colour and match.sighting.candidate.chance > CLEAR_CHANCE:
            shades[match.piece].append(match.sighting.candidate.shade)
    return {piece: np.median(each, 0) for piece, each in shades.items()}


def _disagreement(room: MatchedRoom, shades: Shades) -> Message | None:
    """Tokens are not judged. Their looks are unknown, and a lesson seldom shows one twice."""
    listed = sum(piece.colour is not None for piece in room.room.pieces)
    found = [m for m in room.matches if m.piece and m.piece.colour]
    found = [m for m in found if max(m.sighting.candidate.chance, m.likeness) > FAINT]
    if listed - len(found) > len(room.room.pieces) // PIECES_PER_HIDDEN:
        return _FEWER
    if any(map(_is_unlisted, room.matches)):
        return _MORE
    if any(_has_other_paint(match, shades) for match in found):
        return _OTHER_COLOUR
    return None


def _is_unlisted(match: Match) -> bool:
    thing = match.sighting.candidate
    clear = thing.chance > CLEAR_CHANCE and hex_norm(thing.foot) < WELL_INSIDE and thing.kind in ("subject", "cake")
    return bool(clear and not match.piece and match.best_likeness > ALIKE)


def _has_other_paint(match: Match, shades: Shades) -> bool:
    thing = match.sighting.candidate
    if not match.piece or match.piece not in shades or thing.chance < CLEAR_CHANCE:
        return False
    own = shade_distances(shades[match.piece], thing.shade)
    return bool(own > max(OTHER_PAINT, OTHER_PAINT_RATIO * shade_distances([*shades.values()], thing.shade).min()))
