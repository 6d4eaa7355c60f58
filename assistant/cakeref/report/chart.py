"""The geometry of a chart of the cakes, or of the chances, over the turns."""

import math
from dataclasses import dataclass

from cakeref.presenters.result import Series
from cakeref.rules import Colour

WIDTH, HEIGHT = 900, 300
LEFT, RIGHT, TOP, BOTTOM = 48, 90, 22, 34
LINE_GAP = 4  # between the lines of players who have the same value, so that none hides another


@dataclass(frozen=True, slots=True)
class Chart:
    lines: dict[Colour, list[tuple[float, float]]]
    marks: dict[Colour, list[tuple[float, float]]]  # where each line bears its player's shape
    levels: dict[str, float]
    turn_ticks: dict[int, float]
    marked: dict[int, float]  # the turns to point at
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = WIDTH - RIGHT
    top: int = TOP
    bottom: int = HEIGHT - BOTTOM


def chart_of(shown: Series) -> Chart:
    series, levels = shown.values, shown.levels
    turns, most = max([1, *(len(values) - 1 for values in series.values())]), max(levels)

    def x(turn: int) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * turn / turns, 1)

    def y(value: float, seat: float = 0) -> float:
        return round(HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * value / most + seat * LINE_GAP, 1)

    middle = (len(series) - 1) / 2
    lines = {
        colour: [(x(turn), y(value, seat - middle)) for turn, value in enumerate(values)]
        for seat, (colour, values) in enumerate(series.items())
    }
    return Chart(
        lines=lines,
        # The players take turns, so that the shapes on lines that run together do not hide each other.
        marks={colour: points[seat : -1 : len(lines)] for seat, (colour, points) in enumerate(lines.items())},
        levels={text: y(level) for level, text in levels.items()},
        turn_ticks={turn: x(turn) for turn in range(0, turns + 1, math.ceil(turns / 24))},
        marked={turn: x(turn) for turn in shown.marked},
    )
