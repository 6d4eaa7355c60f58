"""Checks the order of a folder's files against the tiles. Each turn moves one tile, and always the same way."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

from cakeref.message import Message
from cakeref.reading import Reading
from cakeref.referee import is_start_position
from cakeref.rules.parts import ROOMS_IN_LAB

FEWEST_SHARED_TILES = 11  # Fewer could match by chance, among all the pairs of a long game.


def wrong_order(starts: Mapping[Path, float], readings: Sequence[Reading]) -> Message | None:
    """A warning if a later file shows an earlier table. `starts` says when each file begins."""
    paths, times = list(starts), list(starts.values())
    whole = [one for one in readings if len(one.rooms) == ROOMS_IN_LAB and not one.trouble]
    last = {paths[bisect_right(times, reading.time) - 1]: reading for reading in whole}
    first = {paths[bisect_right(times, reading.time) - 1]: reading for reading in reversed(whole)}
    moves = {(a, b): moved for a, b in combinations(last, 2) if (moved := _moved(last[a], first[b]))}
    set_up = {path for path, reading in first.items() if is_start_position(reading)}
    from_start = [moved if a in set_up else -moved for (a, b), moved in moves.items() if {a, b} & set_up]
    forward = sum(from_start or moves.values())
    backward = [pair for pair, moved in moves.items() if (moved > 0) != (forward > 0)]
    if not backward:
        return None
    later, earlier = min(backward, key=lambda pair: abs(moves[pair]))
    return Message(
        "The files seem to be out of order: the tiles show that {earlier} was taken before {later}. "
        "Correct their times or their names, and open the folder again.",
        earlier=earlier.name,
        later=later.name,
    )


def _moved(before: Reading, after: Reading) -> int:
    """How far the tiles have moved along the table in all. It is 0 if the two labs have too few tiles in common."""
    shifts = Counter(
        new.cell.x - old.cell.x
        for old in before.rooms
        for new in after.rooms
        if old.cell.row == new.cell.row and old.rewards and old.rewards == new.rewards
    )
    shift, shared = max(shifts.items(), key=lambda item: item[1], default=(0, 0))
    moved = sum(room.cell.x - shift for room in after.rooms) - sum(room.cell.x for room in before.rooms)
    return moved if shared >= FEWEST_SHARED_TILES else 0
