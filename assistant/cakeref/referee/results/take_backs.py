"""Finds moves and turns that were taken back. They leave no difference, so the search does not see them."""

from cakeref.referee.model.piece_counts import TILE, changes, lab_of
from cakeref.referee.model.reading_history import ReadingHistory
from cakeref.referee.model.verdict import Notice, NoticeKind
from cakeref.rules import Lab

READINGS_KEPT = 24


class TakeBackFinder:
    def __init__(self) -> None:
        self.found: list[Notice] = []
        self._seen = 0
        self._tables: list[Lab] = []

    def update(self, history: ReadingHistory) -> list[Notice]:
        for number in range(self._seen, len(history.readings)):
            rooms = history.rooms[number].values()
            table = Lab({cell: room._replace(rewards=None, tokens=frozenset()) for cell, room in lab_of(rooms).items()})
            if table not in self._tables:
                self._tables = [*self._tables[-READINGS_KEPT:], table]
                continue
            at = self._tables.index(table)
            if any(_shows_a_move(table, other) for other in self._tables[at + 1 :]):
                self.found.append(Notice(NoticeKind.TAKE_BACK, history.readings[number].time, number))
            del self._tables[at + 1 :]
        self._seen = len(history.readings)
        return self.found


def _shows_a_move(before: Lab, after: Lab) -> bool:
    """Whether a piece or a tile went from one cell to another, and so was not merely lifted or misread."""
    changed = changes(before, after)
    left = {piece[1:] for piece, delta in changed.items() if delta < 0}
    return any(
        delta > 0 and piece[1:] in left and (piece.colour or piece.kind == TILE) for piece, delta in changed.items()
    )
