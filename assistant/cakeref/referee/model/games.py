"""Where games begin and end in a log: the start position, a game joined in its middle, and a table that is cleared."""

from collections import Counter
from typing import NamedTuple

from cakeref.reading import Reading
from cakeref.referee.model.checkpoints import LONGEST_IN_HAND
from cakeref.referee.model.history import History
from cakeref.rules import Cell, Colour, layout
from cakeref.rules.parts import ROOMS_IN_LAB, START_SUBJECTS

SUBJECTS_TO_PLAY = 3  # of a colour's four, the camera must see this many at the start
MOST_STRAYS = 2  # a misreading, or a first move made before the table was seen
MOST_TILES_UNSEEN = 3
FEWEST_ROOMS = 9  # with fewer, the lab is being built or packed away
MOST_LOST_IN_A_TURN = 4  # when more pieces vanish, and half of all, the table is being cleared


class StartPosition(NamedTuple):
    shape: layout.Shape
    right_to_left: bool
    colours: frozenset[Colour]  # fewer than two while the players are still setting up


def _being_set_up(reading: Reading) -> StartPosition | None:
    """The tiles as at the start, with next to nothing on them that the start position lacks."""
    rooms = {room.cell: room for room in reading.rooms}
    if not ROOMS_IN_LAB - MOST_TILES_UNSEEN <= len(rooms) <= ROOMS_IN_LAB:
        return None
    left = min(cell.x for cell in rooms)
    shapes = (
        frozenset(Cell(row, x + by) for row, x in layout.start_shape(shift))
        for shift in (1, -1)
        for by in (left, left - 1, left - 2)
    )
    shape = next((shape for shape in shapes if rooms.keys() <= shape <= rooms.keys() | reading.hidden), None)
    subjects = sum((Counter(room.subjects) for room in reading.rooms), Counter[Colour]())
    for right_to_left in (False, True) if shape else ():
        assert shape is not None
        edge = layout.edge(shape, 1 if right_to_left else -1)
        strays = sum(sum(room.cakes.values()) for room in reading.rooms)
        strays += sum(
            max(0, n - START_SUBJECTS[c.row] * (c in edge)) for c in rooms for n in rooms[c].subjects.values()
        )
        if strays <= MOST_STRAYS + (subjects.total() > 3 * sum(START_SUBJECTS)):
            colours = frozenset(colour for colour, n in subjects.items() if n >= SUBJECTS_TO_PLAY)
            return StartPosition(shape, right_to_left, colours)
    return None


def is_start_position(reading: Reading) -> bool:
    position = _being_set_up(reading)
    return position is not None and len(position.colours) > 1


class Beginning(NamedTuple):
    reading: int
    position: StartPosition | None  # None: the game was under way already


class Beginnings:
    """Finds the first reading of each game, one reading at a time."""

    def __init__(self) -> None:
        self.found: list[Beginning] = []
        self._seen = 0
        self._under_way = False  # two tiles have been recycled, so the start position is no take-back

    def update(self, history: History) -> list[Beginning]:
        for number in range(self._seen, len(history.readings)):
            self._see(number, history.readings[number])
        self._seen = len(history.readings)
        return self.found

    def _see(self, number: int, reading: Reading) -> None:
        position, started = _being_set_up(reading), self.found[-1].position if self.found else None
        if position and started and not self._under_way and len(position.shape - started.shape) == 1:
            return  # the first turn can leave the tiles as at another start
        if position and len(position.colours) > 1:
            same = started is not None and position[:2] == started[:2] and not self._under_way
            if not same or (started is not None and position.colours > started.colours):
                self.found[len(self.found) - same :] = [Beginning(number, position)]
                self._under_way = False
        elif started:
            self._under_way |= sum(room.cell not in started.shape for room in reading.rooms) > 1
        elif not self.found and position is None and len(reading.rooms) >= FEWEST_ROOMS:
            colours = {colour for room in reading.rooms for colour in (*room.subjects, *room.cakes)}
            self.found += [Beginning(number, None)] * (len(colours) > 1)


class LastTables(NamedTuple):
    """Readings at which a game may have ended, though no tile was recycled."""

    colour_out: int | None  # from here on, for longer than a piece stays in a hand, a colour has had no subject
    before_clearing: list[int]
    cleared_now: bool


def last_tables(
    history: History, colours: frozenset[Colour], ends: set[int], first: int, last: int, closed: bool
) -> LastTables:
    """`ends` are the readings at which tiles were recycled."""
    before_clearing, totals = [], history.totals
    fullest, out_since, cleared = first, None, False
    for number in range(first, last + 1):
        tiles, pieces, playing = totals[number]
        most = totals[fullest]
        was_cleared = cleared
        cleared = tiles < min(most.tiles, ROOMS_IN_LAB) - MOST_TILES_UNSEEN or pieces < min(
            most.pieces - MOST_LOST_IN_A_TURN, most.pieces / 2
        )
        if cleared:
            before_clearing += [] if was_cleared else [fullest if out_since is None else out_since]
            continue
        if number in ends or (pieces >= totals[number - 1].pieces and tiles >= most.tiles):
            fullest = number
        if colours <= playing:
            out_since = None
        elif out_since is None:
            out_since = number
    away = 0.0 if out_since is None else history.readings[last].time - history.readings[out_since].time
    in_mid_turn = out_since is not None and out_since > max(ends, default=first)
    return LastTables(
        out_since if in_mid_turn and (closed or away >= LONGEST_IN_HAND) else None, before_clearing, cleared
    )
