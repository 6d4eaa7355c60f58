"""Learns the owner's pieces from lessons and from corrections, and keeps the result only if it reads them better."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cakeref.message import Message
from cakeref.rules.parts import Colour
from cakeref.taught_pieces import TaughtPieces, TaughtRoom, has_own_figures
from cakeref.vision.detection.colour_classification import classify_colours
from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.picture_reader import Reader
from cakeref.vision.detection.piece_detection import detect_pieces, merge_crops
from cakeref.vision.detection.taught_maps import suits_networks
from cakeref.vision.teaching.contradictions import check_lists, refuse_unusable
from cakeref.vision.teaching.head_fitting import fit_head, for_tokens_only
from cakeref.vision.teaching.lesson_rooms import plain_cuts
from cakeref.vision.teaching.lessons import Lesson, LocatedLesson, locate
from cakeref.vision.teaching.matching import MatchedRoom, match_rooms
from cakeref.vision.teaching.sightings import sight
from cakeref_calibration.palette import Palette, Swatch
from cakeref_calibration.view import hex_norm
from cakeref_models.outputs import COLOURS

Progress = Callable[[float], None]  # takes the fraction done, and may raise to cancel

MAX_KEPT_ROOMS = 150  # beyond this the oldest are dropped, the empty ones first
LOCATED, SIGHTED, FITTED = 0.05, 0.15, 0.85  # fractions of the work


@dataclass(frozen=True)
class TeachingResult:
    """The counts are of the new rooms that were used. Unless `improved`, `palette` and `pieces` are the old ones."""

    palette: Palette
    pieces: TaughtPieces | None
    rooms_right_before: int
    rooms_right: int
    rooms: int
    improved: bool
    warnings: tuple[Message, ...] = ()  # about rooms that were left out


def _ignore(_: float) -> None:
    pass


def teach_pieces(lessons: Sequence[Lesson], reader: Reader, progress: Progress = _ignore) -> TeachingResult:
    """Raises CakerefError for lessons that cannot be right. Earlier rooms are kept only for pieces that these lack."""
    located = _locate(lessons, reader, progress, whole=True)
    refuse_unusable(located)
    shown = {piece for lesson in located for room in lesson.rooms for piece in room.pieces}
    earlier = [room for room in (reader.pieces.rooms if reader.pieces else ()) if {*room.pieces} - shown]
    return _teach(located, earlier, reader, progress, check=True)


def teach_corrections(corrections: Sequence[Lesson], reader: Reader, progress: Progress = _ignore) -> TeachingResult:
    """Adds rooms that the players have corrected to those that the reader was taught from."""
    located = _locate(corrections, reader, progress, whole=False)
    return _teach(located, reader.pieces.rooms if reader.pieces else (), reader, progress, check=False)


def refitted(pieces: TaughtPieces) -> TaughtPieces:
    """The same pieces, fitted again if they were taught with other networks than today's."""
    if suits_networks(pieces.head):
        return pieces
    matched = match_rooms(pieces.rooms, [sight(room) for room in pieces.rooms])
    return TaughtPieces(pieces.rooms, fit_head(matched, _ignore))


def _locate(lessons: Sequence[Lesson], reader: Reader, progress: Progress, whole: bool) -> list[LocatedLesson]:
    located = []
    for number, lesson in enumerate(lessons):
        progress(LOCATED * number / len(lessons))
        located.append(locate(lesson, reader, whole))
    return located


def _teach(
    lessons: Sequence[LocatedLesson], earlier: Sequence[TaughtRoom], reader: Reader, progress: Progress, check: bool
) -> TeachingResult:
    """Corrections are not checked, because they are just the rooms in which the networks disagree with the list."""
    new = [room for lesson in lessons for room in lesson.rooms]
    surplus = sorted(earlier, key=lambda room: bool(room.pieces))[: max(0, len(earlier) + len(new) - MAX_KEPT_ROOMS)]
    earlier = [room for room in earlier if room not in surplus and room not in new]
    sightings = {}
    for number, room in enumerate((*earlier, *new)):
        progress(LOCATED + (SIGHTED - LOCATED) * number / (len(earlier) + len(new)))
        sightings[room] = sight(room)
    left_out = check_lists(lessons, match_rooms(new, [sightings[room] for room in new])) if check else {}
    mistakes = [each for lesson in lessons for each in lesson.mistakes(reader, left_out)]
    count, warnings = sum(room not in left_out for room in new), tuple(left_out.values())
    before = count - len(mistakes)
    unchanged = TeachingResult(reader.palette, reader.pieces, before, before, count, False, warnings)
    if not mistakes:
        return unchanged
    rooms = tuple(room for room in sightings if room not in left_out)
    matched = match_rooms(rooms, [sightings[room] for room in rooms])
    head = fit_head(matched, lambda done: progress(SIGHTED + (FITTED - SIGHTED) * done))
    progress(FITTED)
    taught = Reader(reader.palette.retaught(_swatches(matched)), reader.lens, TaughtPieces(rooms, head))
    if not (reader.pieces or has_own_figures(taught.pieces) or any(p.colour for each in mistakes for p in each)):
        # The box's subjects and cakes were read right, so only the tokens are learnt.
        taught = Reader(reader.palette, reader.lens, TaughtPieces(rooms, for_tokens_only(head)))
    after = count - sum(len(lesson.mistakes(taught, left_out)) for lesson in lessons)
    gain = after - before + sum(_reads_right(taught, room) - _reads_right(reader, room) for room in earlier)
    progress(1.0)
    if after <= before or gain <= 0:
        return unchanged
    return TeachingResult(taught.palette, taught.pieces, before, after, count, True, warnings)


def _swatches(rooms: Sequence[MatchedRoom]) -> list[Swatch]:
    """The clearest pieces come last, because a palette keeps its newest swatches."""
    matches = sorted((match for room in rooms for match in room.matches), key=lambda match: match.likeness)
    return [
        Swatch(str(match.piece.colour), str(match.piece.kind), tuple(match.sighting.candidate.shade.round(4).tolist()))
        for match in matches
        if match.piece and match.piece.colour and match.sighting.candidate.chance > LIKELY
    ]


def _reads_right(reader: Reader, room: TaughtRoom) -> bool:
    """Reads a kept room alone, since the picture that it came from is gone."""
    crops = detect_pieces(room.view, [((0, 0), *cut) for cut in plain_cuts(room)], reader.pieces)
    found = [each for each in merge_crops(crops) if each.chance > LIKELY and hex_norm(each.foot) < 1]
    colours = classify_colours(found, reader.palette, taught=reader.pieces is not None).argmax(1)
    seen = (
        (each.kind, Colour(COLOURS[colour]) if each.kind in ("subject", "cake") else None)
        for each, colour in zip(found, colours, strict=True)
    )
    return Counter(seen) == Counter((str(piece.kind), piece.colour) for piece in room.pieces)
