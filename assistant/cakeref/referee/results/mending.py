"""Whether a foul that the search no longer finds was really put right on the table."""

from collections.abc import Sequence

from cakeref.referee.model.event_log import EventLog
from cakeref.referee.model.piece_counts import TILE, PieceAt, changes, lab_of
from cakeref.referee.model.reading_history import ReadingHistory
from cakeref.referee.model.verdict import Notice, NoticeKind, Ruling
from cakeref.referee.search.game_plan import GamePlan


def noticed_as_put_right(
    notices: Sequence[Notice], ruling: Ruling, plan: GamePlan, log: EventLog
) -> list[Notice] | None:
    """The notices, with one that says that this foul was put right. None if the camera did not see that happen."""
    if ruling.before is None or ruling.after is None:
        return None
    later = [notice for notice in notices if (notice.reading or 0) > ruling.after]
    if any(notice.foul == ruling.foul for notice in later):
        return list(notices)
    until = plan.next_turn_end(ruling.after)
    number = _undone_at(log.history, ruling, ruling.before, ruling.after, until)
    if number is None:
        return None
    # Taking the foul back is how it was put right, so that needs no notice of its own.
    taken_back = next(
        (n for n in later if n.kind is NoticeKind.TAKE_BACK and number <= (n.reading or 0) <= until), None
    )
    put_right = Notice(NoticeKind.PUT_RIGHT, log.history.readings[number].time, number, ruling.foul, ruling.culprit)
    return [*(notice for notice in notices if notice is not taken_back), put_right]


def _undone_at(history: ReadingHistory, ruling: Ruling, before: int, after: int, until: int) -> int | None:
    """The first reading that reverses a change which the foul made. If it made none, any change may have mended it."""
    made = {piece: delta for piece, delta in _changes(history, before, after).items() if piece.cell in ruling.rooms}
    for number in range(after + 1, until + 1):
        for piece, delta in _changes(history, after, number).items():
            recycled = piece.kind != TILE and piece.cell not in history.rooms[number]
            if not made or (made.get(piece, 0) * delta < 0 and not recycled):
                return number
    return None


def _changes(history: ReadingHistory, first: int, last: int) -> dict[PieceAt, int]:
    return changes(lab_of(history.rooms[first].values()), lab_of(history.rooms[last].values()))
