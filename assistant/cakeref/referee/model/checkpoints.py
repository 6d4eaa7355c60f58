"""The moments at which hypotheses are weighed: when a tile is recycled, when the players step in, and now.

Only the difference between two checkpoints is explained. So a piece that is lifted and put back, a move that is taken
back and a misreading that passes need no explanation at all.
"""

from collections.abc import Mapping
from typing import NamedTuple

from cakeref.referee.model.history import History
from cakeref.rules import Cell
from cakeref.rules.parts import ROOMS_IN_LAB

LONGEST_IN_HAND = 75.0  # seconds; players think with a piece in the hand for up to a minute
CHANGES_UNDONE = 6  # how far back the lifting or laying of a tile can be taken back


class Checkpoint(NamedTuple):
    reading: int
    previous: int  # the reading of the checkpoint before
    turn_start: int  # that of the last recycling before it
    late_until: int  # the last reading that could show a late part of the same turn
    horizon: int  # the last reading that is consulted at all
    recycled_after: float | None = None  # for a recycling, the time before which it had not happened
    recyclings: int = 0
    waited_until: int | None = None  # where the turn goes on: the reading by which a lifted piece has been held


class Recycling(NamedTuple):
    reading: int  # the first at which it is known to have happened
    after: float
    leftward: bool | None = None  # which way the tile went, if it was seen both to leave and to be laid


class _TileChange(NamedTuple):
    reading: int
    time: float
    last_unchanged: float
    cell: Cell
    laid: bool


def recyclings(history: History, first: int, last: int) -> list[Recycling]:
    """Each turn ends with a tile going from one edge to the other. Either end may be seen long before the other."""
    changes = _lasting(history, _tile_changes(history, first, last))
    lifts, found = [change for change in changes if not change.laid], []
    lifted, laid = [], []
    for lay in (change for change in changes if change.laid):
        earlier = [lift for lift in lifts if lift.last_unchanged < lay.time]
        if lift := max(earlier, key=lambda lift: lift.last_unchanged, default=None):
            lifts.remove(lift)
            lifted.append(lift)
            laid.append(lay)
        elif len(history.rooms[lay.reading]) > ROOMS_IN_LAB:  # otherwise it was only covered until now
            found.append(Recycling(lay.reading, lay.last_unchanged))
    # A place that a hand rests on shows its change after those of later turns, so they are paired by likely time.
    for lift, lay in zip(sorted(lifted, key=_likely_time), sorted(laid, key=_likely_time), strict=True):
        seen_in_hand = lay.last_unchanged >= lift.time
        reading = lay.reading if seen_in_hand else min(lay.reading, lift.reading)
        found.append(Recycling(reading, max(lay.last_unchanged, lift.last_unchanged), lay.cell.x <= lift.cell.x))
    latest = max((change.reading for change in changes), default=0)
    found += [Recycling(lift.reading, lift.last_unchanged) for lift in lifts if lift.reading < latest]
    return sorted(found, key=lambda recycling: recycling.reading)


def _likely_time(change: _TileChange) -> float:
    return (change.last_unchanged + change.time) / 2


def _tile_changes(history: History, first: int, last: int) -> list[_TileChange]:
    found = []
    for cell, states in history.states.items():
        tile, since = None, states[0]
        for state in states[max(0, history.index(cell, first)) : history.index(cell, last) + 1]:
            if state.reading > first and state.tile != tile:
                ends = [False] * (tile is not None) + [True] * (state.tile is not None)
                found += [_TileChange(state.reading, state.first, since.last, cell, laid) for laid in ends]
            tile, since = state.tile, state
    return sorted(found, key=lambda change: (change.reading, change.laid, change.cell))


def _lasting(history: History, changes: list[_TileChange]) -> list[_TileChange]:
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


def _undoes(history: History, change: _TileChange, earlier: _TileChange, laid_since: list[_TileChange]) -> bool:
    if change.laid:
        was, now = (history.state(change.cell, number) for number in (earlier.reading - 1, change.reading))
        return was is not None and now is not None and was.tile == now.tile
    alone = sum(cell.row == change.cell.row for cell in history.rooms[earlier.reading]) == 1
    return not alone and all(other.reading >= change.reading for other in laid_since)


def checkpoints(
    history: History, found: list[Recycling], others: Mapping[int, bool], first: int, last: int
) -> list[Checkpoint]:
    """Those of a game from reading `first` to `last`. `others` says of each further one whether it may be open."""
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
        horizon = _horizon(history, reading, *[*coming, last, last][:2])
        if here:
            after = min(recycling.after for recycling in here)
            result.append(Checkpoint(reading, previous, turn_start, late_until, horizon, after, len(here)))
            previous = turn_start = reading
        if reading in others:  # after a recycling too: what was put off there must be explained all the same
            waited_until = (reading if coming else last) if others[reading] else None
            result.append(Checkpoint(reading, previous, turn_start, late_until, horizon, waited_until=waited_until))
        previous = reading
    return result


def _horizon(history: History, reading: int, soonest: int, latest: int) -> int:
    """The next recycling or, until the one after, the reading by which every room covered now has been seen again."""
    covered = [cell for cell in history.rooms[reading] if history.hidden(cell, reading)]
    covered += history.readings[reading].hidden
    return next((n for n in range(soonest, latest) if all(history.seen_after(c, reading, n) for c in covered)), latest)
