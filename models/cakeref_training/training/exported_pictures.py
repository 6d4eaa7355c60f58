"""Repairs the label of an exported picture where the players' corrections disagree with what was seen."""

from collections import Counter

import msgspec

from cakeref_training.labels import Label, LabelledPiece, LabelledRoom


def _agreed(room: LabelledRoom, seen: list[LabelledPiece]) -> list[LabelledPiece] | None:
    """The room's pieces, with one misread piece renamed. None where it cannot be told which piece stood where."""
    truth: Counter[tuple[str, str | None]] = Counter((token, None) for token in room.tokens or ())
    for kind, counts in (("subject", room.subjects), ("cake", room.cakes)):
        truth.update({(kind, colour): count for colour, count in (counts or {}).items()})
    read = Counter((piece.kind, piece.colour) for piece in seen)
    missed, extra = truth - read, read - truth
    if not missed and not extra:
        return seen
    if len(extra) != 1 or len(missed) > 1:
        return None
    ((wrong, count),) = extra.items()
    if count != read[wrong] or missed.total() not in (0, count):
        return None
    kept = [piece for piece in seen if (piece.kind, piece.colour) != wrong]
    renamed = [piece for piece in seen if (piece.kind, piece.colour) == wrong]
    return kept + [
        msgspec.structs.replace(piece, kind=kind, colour=colour) for kind, colour in missed for piece in renamed
    ]


def reconciled(label: Label) -> Label:
    """The label with only those rooms whose every piece has a known place. A render's label is returned as it is."""
    if label.zenith is not None:
        return label
    rooms, pieces = [], []
    for room in label.rooms:
        agreed = _agreed(room, [piece for piece in label.pieces if (piece.row, piece.x) == (room.row, room.x)])
        if agreed is not None:
            rooms.append(room)
            pieces += agreed
    return msgspec.structs.replace(label, rooms=rooms, pieces=pieces)
