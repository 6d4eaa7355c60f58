"""The shape of the lab, apart from what stands in it: edges, neighbours and where a tile may go."""

from functools import lru_cache

from cakeref.rules.parts import ROOMS_IN_START_ROW, ROWS, Cell

Shape = frozenset[Cell]
NEIGHBOUR_STEPS = ((-1, -1), (-1, 1), (0, -2), (0, 2), (1, -1), (1, 1))  # in `row` and `x`, to each adjacent hexagon


@lru_cache(maxsize=1024)
def around(cell: Cell) -> tuple[Cell, ...]:
    """The places that touch a cell, whether or not a room lies there."""
    return tuple(Cell(cell.row + down, cell.x + right) for down, right in NEIGHBOUR_STEPS if cell.row + down in ROWS)


@lru_cache(maxsize=1024)
def touching(shape: Shape, cell: Cell) -> tuple[Cell, ...]:
    return tuple(filter(shape.__contains__, around(cell)))


@lru_cache(maxsize=1024)
def edge(shape: Shape, outward: int, outermost: bool = False) -> tuple[Cell, ...]:
    """The last room of each row to the right (`outward` 1) or to the left (-1), from the top row down."""
    last = {cell.row: cell for cell in sorted(shape, reverse=outward < 0)}
    ends = [last[row] for row in ROWS if row in last]
    if outermost:
        return tuple(end for end in ends if not any(c in shape and (c.x - end.x) * outward > 0 for c in around(end)))
    return tuple(ends)


def places(shape: Shape, outward: int, outermost: bool = False) -> tuple[Cell, ...]:
    """Where a tile may be laid: beyond its row's rooms, touching a room of that edge."""
    return _beyond(edge(shape, outward, False), edge(shape, outward, outermost), outward)


@lru_cache(maxsize=1024)
def _beyond(row_ends: tuple[Cell, ...], edge_rooms: tuple[Cell, ...], outward: int) -> tuple[Cell, ...]:
    ends = {end.row: end.x for end in row_ends}
    near = {cell for room in edge_rooms for cell in around(room)}
    return tuple(sorted(c for c in near if c.row not in ends or (c.x - ends[c.row]) * outward > 0))


def whole(shape: Shape) -> bool:
    """Whether the lab is in one piece, with no gap in a row and no empty row."""
    for row in ROWS:
        xs = [cell.x for cell in shape if cell.row == row]
        if not xs or max(xs) - min(xs) != 2 * (len(xs) - 1):
            return False
    return all(
        any(near in shape and near.row == 1 for c in shape if c.row == row for near in around(c)) for row in (0, 2)
    )


def start_shape(middle_shift: int = 1) -> Shape:
    """Three rows of five, the middle one half a tile to the right (1) or to the left (-1)."""
    indents = (0, 1, 0) if middle_shift > 0 else (1, 0, 1)
    return frozenset(Cell(row, indents[row] + 2 * place) for row in ROWS for place in range(ROOMS_IN_START_ROW))
