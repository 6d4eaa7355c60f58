"""Where the owner puts the pieces to teach them, and when teaching them is worth offering."""

import random
from collections import Counter
from collections.abc import Collection, Sequence

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.reading import Cause, RoomReading
from cakeref.referee import lab_of, reading_of
from cakeref.rules import Cell, Colour, Lab, Room, Token, layout
from cakeref.rules.parts import PORTALS, ROOMS_IN_LAB, ROWS, START_SUBJECTS
from cakeref.vision import Observation

SCATTERED_LAYOUTS = 2
SUBJECTS = sum(START_SUBJECTS)  # of each colour in a scattered layout, so that no more need be fetched
CAKES = 3
EMPTY_ROOMS = 3  # They show what is not a piece.
MOST_START_MISTAKES = 2  # A crowded room may hide a piece or two, however well they are known.
_NO_VIEW = (Cause.NO_LAB, Cause.NO_PICTURE, Cause.NO_COLOUR, Cause.WRONG_COLOURS)


def whole_lab(observation: Observation | None) -> Lab:
    """The bare tiles that the camera sees. Raises CakerefError unless it sees a whole lab."""
    rooms = observation.reading.rooms if observation and observation.reading.trouble not in _NO_VIEW else ()
    if len(rooms) != ROOMS_IN_LAB or not all(room.in_view for room in rooms):
        raise CakerefError(Message("Lay out all 15 tiles, with every one of them in the picture."))
    return Lab({room.cell: Room(rewards=room.rewards) for room in rooms})


def layouts(tiles: Lab, colours: Sequence[Colour], tokens: Collection[Token], forward: int) -> tuple[Lab, ...]:
    """The start position, and then scattered pieces. The same arguments give the same layouts."""
    edge = layout.edge(tiles.shape, -forward)
    start = tiles.with_rooms({cell: tiles[cell].plus(tuple(colours) * START_SUBJECTS[cell.row]) for cell in edge})
    chance = random.Random(0)
    cells = chance.sample(sorted(tiles), len(tiles))
    # Each layout leaves other rooms empty, so that every tile is seen both bare and with a piece.
    used = ([*cells[: n * EMPTY_ROOMS], *cells[(n + 1) * EMPTY_ROOMS :]] for n in range(SCATTERED_LAYOUTS))
    return (start, *(_scattered(tiles, rooms, colours, tokens, chance) for rooms in used))


def _scattered(
    lab: Lab, cells: list[Cell], colours: Sequence[Colour], tokens: Collection[Token], chance: random.Random
) -> Lab:
    """Deals the tokens and then the pieces round the rooms, so that none is crowded."""
    cells = chance.sample(cells, len(cells))
    for token, cell in zip(sorted(tokens), cells, strict=False):
        lab = lab.with_token(token, cell)
    pieces = [Room(subjects=(colour,)) for colour in colours] * SUBJECTS
    pieces += [Room(cakes=(colour,)) for colour in colours] * CAKES
    for at, piece in enumerate(chance.sample(pieces, len(pieces)), len(tokens)):
        cell = cells[at % len(cells)]
        lab = lab.with_rooms({cell: lab[cell].plus(piece.subjects, piece.cakes)})
    return lab


def rooms_to_teach(wanted: Lab, observation: Observation | None) -> tuple[RoomReading, ...]:
    """The layout in the cells of the observation, which change if the lab was lost and found again."""
    tiles = whole_lab(observation)
    if tiles.normalised().shape != wanted.normalised().shape:
        raise CakerefError(Message("The tiles no longer lie as on the map. Put them back, or start again."))
    return reading_of(wanted.normalised().shifted(min(cell.x for cell in tiles))).rooms


def misread_rooms(taught: Sequence[RoomReading], observation: Observation) -> tuple[Cell, ...]:
    """The rooms of the observation that do not hold what was taught."""
    wanted, seen = lab_of(taught), lab_of(observation.reading.rooms)
    wanted = wanted.normalised().shifted(min((cell.x for cell in seen), default=0))
    bare = {cell: room._replace(rewards=None) for cell, room in wanted.items()}
    return tuple(cell for cell, room in seen.items() if room._replace(rewards=None) != bare.get(cell))


def start_reads_badly(observation: Observation | None) -> bool:
    """Whether something stands in the three rooms at one end, but does not read as a start.

    The portals may start anywhere, and the owner's may be taken for pieces.
    """
    try:
        shape = whole_lab(observation).shape
    except CakerefError:
        return False
    assert observation
    rooms = {room.cell: room for room in observation.reading.rooms}
    occupied = {cell for cell, room in rooms.items() if room.subjects or room.cakes or room.covered or not room.sure}
    for outward in (-1, 1):
        edge = layout.edge(shape, outward)
        if len(occupied.intersection(edge)) >= len(ROWS) - 1 and len(occupied.difference(edge)) <= len(PORTALS):
            return _start_mistakes([rooms[cell] for cell in edge]) > MOST_START_MISTAKES
    return False


def _start_mistakes(edge: Sequence[RoomReading]) -> int:
    colours = {colour for room in edge for colour in room.subjects}
    mistakes = 0
    for room in edge:
        wanted, seen = Counter(dict.fromkeys(colours, START_SUBJECTS[room.cell.row])), Counter(room.subjects)
        mistakes += max((wanted - seen).total(), (seen - wanted).total() + sum(room.cakes.values()))
        mistakes += room.covered or not room.subjects
    return mistakes
