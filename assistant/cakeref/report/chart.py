"""The geometry of the chart of cakes over the turns."""

import math
from dataclasses import dataclass

from cakeref.presenters.result import cake_history
from cakeref.referee import Verdict
from cakeref.rules import Colour

WIDTH, HEIGHT = 900, 300
LEFT, RIGHT, TOP, BOTTOM = 36, 90, 22, 34
LINE_GAP = 4  # between the lines of players who have as many cakes, so that none hides another


@dataclass(frozen=True, slots=True)
class Chart:
    lines: dict[Colour, list[tuple[float, float]]]
    marks: dict[Colour, list[tuple[float, float]]]  # where each line bears its player's shape
    cake_ticks: dict[int, float]
    turn_ticks: dict[int, float]
    fouls: dict[int, float]  # the turns that had one
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = WIDTH - RIGHT
    top: int = TOP
    bottom: int = HEIGHT - BOTTOM


def chart_of(verdict: Verdict) -> Chart:
    history = cake_history(verdict)
    turns = max(1, len(history) - 1)
    most = max([3, *(count for cakes in history for count in cakes.values())])

    def x(turn: int) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * turn / turns, 1)

    def y(cakes: int, seat: float = 0) -> float:
        return round(HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * cakes / most + seat * LINE_GAP, 1)

    middle = (len(verdict.players) - 1) / 2
    lines = {
        colour: [(x(turn), y(cakes[colour], seat - middle)) for turn, cakes in enumerate(history)]
        for seat, colour in enumerate(verdict.players)
    }
    return Chart(
        lines=lines,
        # The players take turns, so that the shapes on lines that run together do not hide each other.
        marks={colour: points[seat : -1 : len(lines)] for seat, (colour, points) in enumerate(lines.items())},
        cake_ticks={cakes: y(cakes) for cakes in range(most + 1)},
        turn_ticks={turn: x(turn) for turn in range(0, turns + 1, math.ceil(turns / 24))},
        fouls={turn.number: x(turn.number) for turn in verdict.turns if turn.fouls},
    )
