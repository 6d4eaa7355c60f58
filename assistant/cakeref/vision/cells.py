"""Neighbours on the lab's lattice, for cells whose row numbers are not known yet and may lie outside 0 to 2."""

from collections.abc import Iterable

from cakeref.rules.layout import NEIGHBOUR_STEPS
from cakeref_calibration.view import Coords

ROW_NEIGHBOUR_STEPS = tuple(x for row, x in NEIGHBOUR_STEPS if row == 0)  # in x, to the left and to the right


def neighbours(cells: Iterable[Coords]) -> set[Coords]:
    """Every cell that touches one of these."""
    return {(row + down, x + right) for row, x in cells for down, right in NEIGHBOUR_STEPS}


def largest_group(cells: Iterable[Coords]) -> set[Coords]:
    """The most cells among these that are joined to each other."""
    free, largest = set(cells), set[Coords]()
    while len(free) > len(largest):
        group = {min(free)}
        while joined := neighbours(group) & free - group:
            group |= joined
        free, largest = free - group, max(largest, group, key=len)
    return largest
