"""Puts the photographs or videos of one game in the order in which they were taken."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from statistics import median

from cakeref.sources.name_times import time_in_name

HOUR = timedelta(hours=1)
ZONE_STEP = timedelta(minutes=30)  # Time zones differ by multiples of this.
LARGEST_ZONE_DIFFERENCE = timedelta(hours=26)
LONGEST_TURN = timedelta(minutes=15)
_GOPRO_NAME = re.compile(r"^g[hxp](\d\d)(\d{4})$")  # The chapter comes before the recording's number.

Times = dict[Path, datetime]


def in_order(stated: Mapping[Path, datetime | None]) -> dict[Path, datetime | None]:
    """The files in order, each with its instant. `stated` has the time that a file holds, and names give the rest.

    A file with no time at all stays right after the one named before it.
    """
    paths = sorted(stated, key=_name_order)
    readings = (
        _instants({path: time for path in paths if (time := stated[path] or time_in_name(path.stem, month_first))})
        for month_first in (False, True)
    )
    instants = min(readings, key=lambda times: max(times.values()) - min(times.values()) if times else timedelta())
    places, last = {}, datetime.min.replace(tzinfo=UTC)
    for path in paths:
        places[path] = last = instants.get(path, last)
    return {path: instants.get(path) for path in sorted(paths, key=places.__getitem__)}


def _name_order(path: Path) -> tuple[list[str | int], str]:
    """Sorts the numbers in a name by their value, so that IMG_9 comes before IMG_10."""
    parts = re.split(r"(\d+)", _GOPRO_NAME.sub(r"gopr\2-\1", path.stem.casefold()))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _instants(times: Times) -> Times:
    """Gives a time zone to the times that state none. They come in order of name."""
    zoned = {path: time for path, time in times.items() if time.tzinfo}
    local = _through_clock_change({path: time for path, time in times.items() if not time.tzinfo})
    if not (zoned and local):
        return zoned | {path: time.replace(tzinfo=UTC) for path, time in local.items()}
    zones, near = {time.tzinfo for time in zoned.values()}, next(iter(zoned.values()))
    guessed = {}
    for path in times:  # Files with neighbouring names are the likeliest to come from one phone.
        near = zoned.get(path, near)
        if path in local:
            guessed[path] = min((abs((time := local[path].replace(tzinfo=zone)) - near), time) for zone in zones)[1]
    error = _zone_error(guessed, zoned)
    return zoned | {path: time - error for path, time in guessed.items()}


def _through_clock_change(local: Times) -> Times:
    """Where one camera's next picture is dated nearly an hour earlier, the clocks went back."""
    ahead, times = timedelta(), dict(local)
    for (earlier, before), (path, time) in pairwise(local.items()):
        if not _numbered_next(earlier, path):
            continue
        if timedelta() <= time + HOUR - before < LONGEST_TURN:
            ahead += HOUR
        times[path] = time + ahead
    return times


def _numbered_next(one: Path, other: Path) -> bool:
    """Whether two names differ only by a counter, which may have skipped a few deleted pictures."""
    first, second = _name_order(one)[0], _name_order(other)[0]
    different = [(a, b) for a, b in zip(first, second, strict=False) if a != b]
    return len(different) == 1 and all(isinstance(a, int) and isinstance(b, int) and b - a < 10 for a, b in different)


def _zone_error(guessed: Times, zoned: Times) -> timedelta:
    """One game is played at one time, so pictures that lie far outside the others' span were dated in another zone."""
    apart = max(min(guessed.values()) - max(zoned.values()), min(zoned.values()) - max(guessed.values()))
    if not ZONE_STEP < apart < LARGEST_ZONE_DIFFERENCE:
        return timedelta()
    middle, zoned_middle = (median(time.timestamp() for time in times.values()) for times in (guessed, zoned))
    return ZONE_STEP * round(timedelta(seconds=middle - zoned_middle) / ZONE_STEP)
