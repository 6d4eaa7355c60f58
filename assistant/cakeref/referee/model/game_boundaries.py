"""Finds where games begin and end in a log: a start position, a game joined in the middle, or a cleared table."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from cakeref.reading import Reading
from cakeref.referee.model.checkpoints import LONGEST_IN_HAND
from cakeref.referee.model.reading_history import ReadingHistory
from cakeref.rules import Cell, Colour, layout
from cakeref.rules.parts import ROOMS_IN_LAB, START_SUBJECTS

SUBJECTS_TO_PLAY = 3  # A colour is playing if the camera sees this many of its subjects at the start.
MOST_MISPLACED = 2  # These may be a misreading, or a first move made before the table was seen.
MOST_TILES_UNSEEN = 3
FEWEST_ROOMS = 9  # With fewer, the lab is being built or packed away.
MOST_LOST_IN_A_TURN = 4  # If more pieces than this vanish, and over half of all, the table is being cleared.


class StartPosition(NamedTuple):
    shape: layout.Shape
    right_to_left: bool
    colours: frozenset[Colour]  # fewer than two while the players are still setting up


@lru_cache(maxsize=64)
def _start_shapes(left: int) -> tuple[layout.Shape, ...]:
    """The shapes that the lab could have at the start, if the leftmost tile seen has this `x`."""
    return tuple(
        frozenset(Cell(row, x + by) for row, x in layout.start_shape(shift))
        for shift in (1, -1)
        for by in (left, left - 1, left - 2)
    )


def _start_position(reading: Reading) -> StartPosition | None:
    """The start position that a reading shows, if any. Pieces may still be missing, and a few may be misplaced."""
    rooms = {room.cell: room for room in reading.rooms}
    if not ROOMS_IN_LAB - MOST_TILES_UNSEEN <= len(rooms) <= ROOMS_IN_LAB:
        return None
    shapes = _start_shapes(min(cell.x for cell in rooms))
    shape = next((shape for shape in shapes if rooms.keys() <= shape <= rooms.keys() | reading.hidden), None)
    subjects = sum((Counter(room.subjects) for room in reading.rooms), Counter[Colour]())
    for right_to_left in (False, True) if shape else ():
        assert shape is not None
        edge = layout.edge(shape, 1 if right_to_left else -1)
        misplaced = sum(sum(room.cakes.values()) for room in reading.rooms)
        misplaced += sum(
            max(0, n - START_SUBJECTS[c.row] * (c in edge)) for c in rooms for n in rooms[c].subjects.values()
        )
        if misplaced <= MOST_MISPLACED + (subjects.total() > (len(Colour) - 1) * sum(START_SUBJECTS)):
            colours = frozenset(colour for colour, n in subjects.items() if n >= SUBJECTS_TO_PLAY)
            return StartPosition(shape, right_to_left, colours)
    return None


def is_start_position(reading: Reading) -> bool:
    position = _start_position(reading)
    return position is not None and len(position.colours) > 1


class GameStart(NamedTuple):
    reading: int
    position: StartPosition | None  # None if the game was already under way


class GameStartFinder:
    """Finds the first reading of each game, one reading at a time."""

    def __init__(self) -> None:
        self.found: list[GameStart] = []
        self._seen = 0
        self._under_way = False  # True after two recyclings, when a start position can only be a new game

    def update(self, history: ReadingHistory) -> list[GameStart]:
        for number in range(self._seen, len(history.readings)):
            self._see(number, history.readings[number])
        self._seen = len(history.readings)
        return self.found

    def _see(self, number: int, reading: Reading) -> None:
        position, started = _start_position(reading), self.found[-1].position if self.found else None
        if position and started and not self._under_way and len(position.shape - started.shape) == 1:
            return  # The first turn can leave the tiles in the shape of another start position.
        if position and len(position.colours) > 1:
            same = started is not None and position[:2] == started[:2] and not self._under_way
            if not same or (started is not None and position.colours > started.colours):
                self.found[len(self.found) - same :] = [GameStart(number, position)]
                self._under_way = False
        elif started:
            self._under_way |= sum(room.cell not in started.shape for room in reading.rooms) > 1
        elif not self.found and position is None and len(reading.rooms) >= FEWEST_ROOMS:
            colours = {colour for room in reading.rooms for colour in (*room.subjects, *room.cakes)}
            self.found += [GameStart(number, None)] * (len(colours) > 1)


class PossibleEndings(NamedTuple):
    """Readings at which a game may have ended, though no tile was recycled."""

    # The reading since which one colour has had no subject, for too long to be explained by a piece in a hand.
    colour_out: int | None
    before_clearing: list[int]  # for each time that the table was cleared, the last reading of the game
    cleared_now: bool


def possible_endings(
    history: ReadingHistory, colours: frozenset[Colour], ends: set[int], first: int, last: int, closed: bool
) -> PossibleEndings:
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
    return PossibleEndings(
        out_since if in_mid_turn and (closed or away >= LONGEST_IN_HAND) else None, before_clearing, cleared
    )
