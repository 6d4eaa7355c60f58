"""Gives rooms the cells that they had before the lab was slid or the camera bumped."""

from collections.abc import Mapping

from cakeref.reading import RoomReading
from cakeref.rules.parts import Cell

STAYING_PUT = 2.5  # what it is worth that the lattice has not moved in the picture


def _likeness(old: RoomReading, new: RoomReading) -> float:
    score = 1.0
    if old.rewards is not None and new.rewards is not None:
        score += (1 if old.rewards == new.rewards else -1) * (1.5 if old.rewards_sure and new.rewards_sure else 0.4)
    if (old.subjects, old.cakes) == (new.subjects, new.cakes) and (old.subjects or old.cakes):
        score += 1
    return score


def best_shift(old: Mapping[Cell, RoomReading], new: Mapping[Cell, RoomReading], anchored: bool) -> tuple[int, int]:
    """The rows and xs to add to the new cells. A slide by a whole tile looks anchored, so that is only a hint."""
    rows = range(-min(cell.row for cell in new), 3 - max(cell.row for cell in new))
    shifts = {(a.row - b.row, a.x - b.x) for a in old for b in new if a.row - b.row in rows}

    def score(shift: tuple[int, int]) -> float:
        pairs = ((old.get(Cell(cell.row + shift[0], cell.x + shift[1])), room) for cell, room in new.items())
        return sum(_likeness(was, now) for was, now in pairs if was) + STAYING_PUT * (anchored and shift == (0, 0))

    return max(sorted(shifts), key=score, default=(rows.start, 0))
