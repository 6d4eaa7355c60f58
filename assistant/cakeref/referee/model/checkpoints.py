"""Finds the checkpoints: the readings at which the table is compared with the hypotheses.

There is one at each recycling, one at each input from the players, and one at the latest reading. Only the difference
between two checkpoints is explained. So a piece that is lifted and put back, a move that is taken back and a brief
misreading need no explanation at all.
"""

from collections.abc import Mapping
from typing import NamedTuple

from cakeref.referee.model.reading_history import ReadingHistory
from cakeref.rules import Cell
from cakeref.rules.parts import ROOMS_IN_LAB

LONGEST_IN_HAND = 75.0  # in seconds. Players think with a piece in their hand for up to a minute.
CHANGES_UNDONE = 6  # Lifting or laying a tile can be taken back until this many more such changes are seen.


class Checkpoint(NamedTuple):
    reading: int
    previous: int  # the reading of the previous checkpoint
    turn_start: int  # the reading of the last recycling before this checkpoint
    late_until: int  # the last reading that could show a late part of the same turn
    last_consulted: int  # the last reading that counts as evidence here
    recycled_after: float | None = None  # if it is a recycling, the earliest time at which that can have happened
    recyclings: int = 0  # how many became known at this reading
    # If the turn may still go on, the reading up to which a lifted piece would have been held. Otherwise None.
    waited_until: int | None = None


class Recycling(NamedTuple):
    reading: int  # the first reading by which it is known to have happened
    after: float  # the earliest time at which it can have happened
    leftward: bool | None = None  # which way the tile went, if it was seen both to leave and to be laid


class _TileChange(NamedTuple):
    reading: int
    time: float
    last_unchanged: float
    cell: Cell
    laid: bool


def recyclings(history: ReadingHistory, first: int, last: int) -> list[Recycling]:
    """Pairs each tile that was lifted with one that was laid. Either may be seen long before the other."""
    changes = _without_undone(history, _tile_changes(history, first, last))
    lifts, found = [change for change in changes if not change.laid], []
    lifted, laid = [], []
    for lay in (change for change in changes if change.laid):
        earlier = [lift for lift in lifts if lift.last_unchanged < lay.time]
        if lift := max(earlier, key=lambda lift: lift.last_unchanged, default=None):
            lifts.remove(lift)
            lifted.append(lift)
            laid.append(lay)
        elif len(history.rooms[lay.reading]) > ROOMS_IN_LAB:  # Otherwise the tile was there all along, covered.
            found.append(Recycling(lay.reading, lay.last_unchanged))
    # A hand may hide a change until after those of later turns, so lifts and lays are paired by their likely times.
    for lift, lay in zip(sorted(lifted, key=_likely_time), sorted(laid, key=_likely_time), strict=True):
        seen_in_hand = lay.last_unchanged >= lift.time
        reading = lay.reading if seen_in_hand else min(lay.reading, lift.reading)
        found.append(Recycling(reading, max(lay.last_unchanged, lift.last_unchanged), lay.cell.x <= lift.cell.x))
    latest = max((change.reading for change in changes), default=0)
    found += [Recycling(lift.reading, lift.last_unchanged) for lift in lifts if lift.reading < latest]
    return sorted(found, key=lambda recycling: recycling.reading)


def _likely_time(change: _TileChange) -> float:
    return (change.last_unchanged + change.time) / 2


def _tile_changes(history: ReadingHistory, first: int, last: int) -> list[_TileChange]:
    found = []
    for cell, states in history.states.items():
        tile, since = None, states[0]
        for state in states[max(0, history.index(cell, first)) : history.index(cell, last) + 1]:
            if state.reading > first and state.tile != tile:
                ends = [False] * (tile is not None) + [True] * (state.tile is not None)
                found += [_TileChange(state.reading, state.first_time, since.last_time, cell, laid) for laid in ends]
            tile, since = state.tile, state
    return sorted(found, key=lambda change: (change.reading, change.laid, change.cell))


def _without_undone(history: ReadingHistory, changes: list[_TileChange]) -> list[_TileChange]:
    """Leaves out a tile that is put back where it was, and one that is laid and taken up again."""
    kept: list[_TileChange] = []
    for change in changes:
        recent = kept[-CHANGES_UNDONE:]
        undone = next((c for c in reversed(recent) if c.cell == change.cell), None)
        if undone and _undoes(history, change, undone, [c for c in recent if c.laid and c.reading > undone.reading]):
            kept.remove(undone)
        else:
            kept.append(change)
    return kept


def _undoes(history: ReadingHistory, change: _TileChange, earlier: _TileChange, laid_since: list[_TileChange]) -> bool:
    if change.laid:
        was, now = (history.state(change.cell, number) for number in (earlier.reading - 1, change.reading))
        return was is not None and now is not None and was.tile == now.tile
    alone = sum(cell.row == change.cell.row for cell in history.rooms[earlier.reading]) == 1
    return not alone and all(other.reading >= change.reading for other in laid_since)


def checkpoints(
    history: ReadingHistory, found: list[Recycling], others: Mapping[int, bool], first: int, last: int
) -> list[Checkpoint]:
    """The checkpoints of a game from reading `first` to `last`.

    `others` has the readings that need one besides the recyclings, each with whether the turn may still go on there.
    """
    ends = sorted({recycling.reading for recycling in found})
    by_reading: dict[int, list[Recycling]] = {}
    for recycling in found:
        by_reading.setdefault(recycling.reading, []).append(recycling)
    result, previous, passed = [], first, 0
    for reading in sorted({*ends, *others}):
        here, turn_start = by_reading.get(reading, []), ends[passed - 1] if passed else first
        passed += bool(here)
        coming = ends[passed : passed + 2]
        late_until = coming[0] - 1 if coming else last
        last_consulted = _last_consulted(history, reading, *[*coming, last, last][:2])
        if here:
            after = min(recycling.after for recycling in here)
            result.append(Checkpoint(reading, previous, turn_start, late_until, last_consulted, after, len(here)))
            previous = turn_start = reading
        if reading in others:  # Even at a recycling, since changes left to the next turn must be explained here.
            waited_until = (reading if coming else last) if others[reading] else None
            result.append(
                Checkpoint(reading, previous, turn_start, late_until, last_consulted, waited_until=waited_until)
            )
        previous = reading
    return result


def _last_consulted(history: ReadingHistory, reading: int, soonest: int, latest: int) -> int:
    """The first reading from `soonest` on by which every cell covered now has been seen again, or else `latest`."""
    covered = [cell for cell in history.rooms[reading] if history.hidden(cell, reading)]
    covered += history.readings[reading].hidden
    return next((n for n in range(soonest, latest) if all(history.seen_after(c, reading, n) for c in covered)), latest)
