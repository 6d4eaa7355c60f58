"""A picture with the contents of its rooms, and the checks that those can be what it shows."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from cakeref.errors import CakerefError, NoLabError
from cakeref.message import Message
from cakeref.reading import Piece, RoomReading
from cakeref.rules.parts import CAKES_EACH, SUBJECTS_EACH
from cakeref.sources.frame import Image
from cakeref.taught_pieces import TaughtRoom
from cakeref.vision.detection.colourfulness import MIN_COLOURFULNESS, colourfulness
from cakeref.vision.detection.cover_detection import MIN_IN_VIEW, shares_in_view
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.picture_reader import Reader
from cakeref.vision.detection.picture_shape import restore_shape
from cakeref.vision.detection.room_crops import detect_in_rooms
from cakeref.vision.detection.tile_detection import detect_tiles
from cakeref.vision.teaching.lesson_rooms import cut_rooms, pieces_of
from cakeref_calibration.view import View

MAX_HIDDEN = 0.5  # the share of a room; the tile network takes a crowd of strange pieces for some cover


@dataclass(frozen=True)
class Lesson:
    """`rooms` have their cells as `Reader.read` gives them, or else as in `view`. `name` is for messages."""

    name: str
    image: Image
    rooms: tuple[RoomReading, ...]
    view: View | None = None


@dataclass(frozen=True)
class LocatedLesson:
    """A lesson whose lab was found. `listed` and `rooms` are the same rooms: those that can be seen."""

    name: str
    picture: Pyramid
    fit: LabFit
    listed: tuple[RoomReading, ...]
    rooms: list[TaughtRoom]

    def mistakes(self, reader: Reader, left_out: Container[TaughtRoom]) -> list[set[Piece]]:
        """For each room that is misread, the pieces whose counts are wrong."""
        if not self.rooms:
            return []
        crops = detect_in_rooms(self.picture, self.fit, self.fit.rooms, reader.pieces)
        read = reader.read_contents(self.picture, self.fit, crops)[2].rooms
        pairs = zip(self.listed, self.rooms, strict=True)
        counts = ((Counter(pieces_of(read[a.cell])), Counter(b.pieces)) for a, b in pairs if b not in left_out)
        return [{*(seen - true), *(true - seen)} for seen, true in counts if seen != true]


def locate(lesson: Lesson, reader: Reader, whole: bool) -> LocatedLesson:
    """A `whole` lesson lists every room of the lab."""
    try:
        if whole:
            _check_counts(lesson.rooms)
        picture, fit = _fit(lesson, reader)
        _check_layout(lesson.rooms, fit, whole)
    except NoLabError:
        raise NoLabError(Message("{file}: no lab in this picture.", file=lesson.name)) from None
    except CakerefError as error:
        raise CakerefError(Message("{file}: {problem}", file=lesson.name, problem=error.args[0])) from None
    shares = shares_in_view(fit.view, [room.cell for room in lesson.rooms])
    listed = tuple(
        room
        for room, share in zip(lesson.rooms, shares, strict=True)
        if share > MIN_IN_VIEW and fit.tiles[room.cell].covered < MAX_HIDDEN and not room.covered
    )
    return LocatedLesson(lesson.name, picture, fit, listed, cut_rooms(picture, fit, listed) if listed else [])


def _fit(lesson: Lesson, reader: Reader) -> tuple[Pyramid, LabFit]:
    picture = Pyramid(lesson.image)
    if lesson.view:
        view, cells = lesson.view.resized(picture.size), tuple(sorted({room.cell for room in lesson.rooms}))
        tiles = detect_tiles(picture, view, cells, wall_whites(picture, view, cells)[0]) if cells else {}
        return picture, LabFit(view, cells, tiles)
    if (fit := reader.fit_lab(picture)) is None:
        raise NoLabError
    if colourfulness(lesson.image) < MIN_COLOURFULNESS:
        raise CakerefError(Message("the picture has no colour, so it cannot show whose pieces are whose."))
    picture, fit = restore_shape(picture, fit, reader.fit_lab) or (picture, fit)
    return picture, fit.normalised()


def _check_counts(rooms: tuple[RoomReading, ...]) -> None:
    for (row, x), count in Counter(room.cell for room in rooms).items():
        if count > 1:
            raise CakerefError(Message("the room at row {row}, x {x} is listed twice.", row=row, x=x))
    for piece, count in Counter(piece for room in rooms for piece in pieces_of(room)).items():
        most = SUBJECTS_EACH if piece.kind == "subject" else CAKES_EACH if piece.kind == "cake" else 1
        if count > most:
            raise CakerefError(
                Message(
                    "{piece} is listed {count} times, but the game has only {most}.",
                    piece=piece_id(piece),
                    count=count,
                    most=most,
                )
            )


def _check_layout(rooms: tuple[RoomReading, ...], fit: LabFit, whole: bool) -> None:
    listed = {room.cell for room in rooms}
    for row, x in sorted(listed - {*fit.rooms})[:1]:
        raise CakerefError(
            Message(
                "the lab in the picture has no room at row {row}, x {x}. `cakeref read --draw` shows its rooms.",
                row=row,
                x=x,
            )
        )
    for row, x in sorted({*fit.rooms} - listed)[:1] if whole else ():
        raise CakerefError(
            Message("the room at row {row}, x {x} is not listed. List the empty rooms too.", row=row, x=x)
        )


def piece_id(piece: Piece) -> str:
    """The piece in the words of a lesson's file."""
    return f"{piece.kind}s/{piece.colour}" if piece.colour else str(piece.kind)
