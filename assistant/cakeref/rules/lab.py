"""The rooms on the table and what stands in them. Whose turn it is does not matter here."""

from collections import Counter
from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property, lru_cache
from itertools import starmap
from typing import NamedTuple

from cakeref.errors import ArgumentError
from cakeref.rules.arguments import checked
from cakeref.rules.layout import Shape, touching
from cakeref.rules.parts import COLOURS, Cell, Colour, Rewards, Token

_LARGEST_COUNT = 999  # A misread room may hold more than the box does, so only an absurd count is refused.


class Room(NamedTuple):
    """One tile. `subjects` and `cakes` hold a colour for each piece, sorted; `Room.of` builds them from counts.

    >>> Room.of({Colour.RED: 2, Colour.BLUE: 1}).majority
    <Colour.RED: 'red'>
    """

    subjects: tuple[Colour, ...] = ()
    cakes: tuple[Colour, ...] = ()
    tokens: frozenset[Token] = frozenset()
    rewards: Rewards | None = None  # None where the tile's face is not known

    @classmethod
    def of(
        cls,
        subjects: Mapping[Colour, int] | None = None,
        cakes: Mapping[Colour, int] | None = None,
        tokens: Iterable[Token] = (),
        rewards: Rewards | None = None,
    ) -> "Room":
        return cls(_pieces(subjects or {}), _pieces(cakes or {}), frozenset(tokens), rewards)

    @property
    def subject_counts(self) -> dict[Colour, int]:
        return dict(Counter(self.subjects))

    @property
    def cake_counts(self) -> dict[Colour, int]:
        return dict(Counter(self.cakes))

    @property
    def strongest(self) -> tuple[Colour, ...]:
        """The colours with the most subjects here: several in a tie, none in an empty room."""
        return _commonest(self.subjects)

    @property
    def majority(self) -> Colour | None:
        """The colour with strictly the most subjects."""
        strongest = self.strongest
        return strongest[0] if len(strongest) == 1 else None

    def plus(self, subjects: tuple[Colour, ...] = (), cakes: tuple[Colour, ...] = ()) -> "Room":
        return Room(tuple(sorted(self.subjects + subjects)), tuple(sorted(self.cakes + cakes)), *self[2:])

    def minus(self, subjects: tuple[Colour, ...] = (), cakes: tuple[Colour, ...] = ()) -> "Room":
        return Room(_without(self.subjects, subjects), _without(self.cakes, cakes), *self[2:])

    def holds(self, subjects: tuple[Colour, ...] = (), cakes: tuple[Colour, ...] = ()) -> bool:
        return all(self.subjects.count(c) >= subjects.count(c) for c in subjects) and all(
            self.cakes.count(c) >= cakes.count(c) for c in cakes
        )


@lru_cache(maxsize=1024)
def _commonest(pieces: tuple[Colour, ...]) -> tuple[Colour, ...]:
    most = max(map(pieces.count, pieces), default=0)
    return tuple(colour for colour in COLOURS if most and pieces.count(colour) == most)


def colour_per_piece(colour: Colour, count: int) -> tuple[Colour, ...]:
    if checked("A count of pieces", count, int) > _LARGEST_COUNT:
        raise ArgumentError.of("A count of pieces", f"at most {_LARGEST_COUNT}", count)
    return (checked("A piece's colour", colour, Colour),) * int(count)


def _pieces(counts: Mapping[Colour, int]) -> tuple[Colour, ...]:
    return tuple(sorted(sum(starmap(colour_per_piece, counts.items()), ()))) if counts else ()


def _without(pieces: tuple[Colour, ...], gone: tuple[Colour, ...]) -> tuple[Colour, ...]:
    if not gone:
        return pieces
    left = list(pieces)
    for colour in gone:
        if colour in left:
            left.remove(colour)
    return tuple(left)


def _token_cells(rooms: dict[Cell, Room]) -> dict[Token, Cell]:
    return {token: cell for cell, room in rooms.items() if room.tokens for token in room.tokens}


_EMPTY = Room()


class Lab(Mapping[Cell, Room]):
    """An immutable, hashable mapping from cells to rooms."""

    shape: Shape

    def __init__(self, rooms: Mapping[Cell, Room] | Iterable[tuple[Cell, Room]] = ()) -> None:
        self._rooms: dict[Cell, Room] = dict(rooms)
        self.shape = frozenset(self._rooms)
        self._subjects = tuple([colour for room in self._rooms.values() for colour in room.subjects])
        self._cakes = tuple([colour for room in self._rooms.values() for colour in room.cakes])
        self._tokens = _token_cells(self._rooms)

    def __getitem__(self, cell: Cell) -> Room:
        return self._rooms[cell]

    def __contains__(self, cell: object) -> bool:
        return cell in self._rooms

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._rooms)

    def __len__(self) -> int:
        return len(self._rooms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lab) and self._rooms == other._rooms

    def __hash__(self) -> int:
        return hash(frozenset(self._rooms.items()))

    def __repr__(self) -> str:
        return f"Lab({dict(sorted(self._rooms.items()))})"

    def items(self) -> ItemsView[Cell, Room]:
        return self._rooms.items()

    def values(self) -> ValuesView[Room]:
        return self._rooms.values()

    @cached_property
    def occupied(self) -> list[tuple[Cell, Room]]:
        """The rooms that hold any piece, in reading order."""
        return sorted(
            [(cell, room) for cell, room in self._rooms.items() if room.subjects or room.cakes or room.tokens]
        )

    @property
    def colours(self) -> tuple[Colour, ...]:
        """The colours that have a subject or a cake in the lab."""
        return tuple(colour for colour in Colour if self.subjects(colour) or self.cakes(colour))

    def subjects(self, colour: Colour) -> int:
        return self._subjects.count(colour)

    def cakes(self, colour: Colour) -> int:
        return self._cakes.count(colour)

    def find(self, token: Token) -> Cell | None:
        return self._tokens.get(token)

    def touching(self, cell: Cell) -> tuple[Cell, ...]:
        """The rooms that share a side with this one. `Game.neighbours` adds the way through the portals."""
        return touching(self.shape, cell)

    def with_rooms(self, rooms: Mapping[Cell, Room]) -> "Lab":
        lab = self._copy()
        for cell, room in rooms.items():
            lab._put(cell, room)
        return lab

    def without_room(self, cell: Cell) -> "Lab":
        if cell not in self._rooms:
            return self
        lab = self.with_rooms({cell: _EMPTY})
        del lab._rooms[cell]
        lab.shape -= {cell}
        return lab

    def with_token(self, token: Token, cell: Cell | None) -> "Lab":
        """The lab with the token put in that room, or taken out."""
        lab = self._copy()
        if (old := self.find(token)) is not None:
            subjects, cakes, tokens, rewards = lab._rooms[old]
            lab._put(old, Room(subjects, cakes, tokens - {token}, rewards))
        if cell is not None:
            subjects, cakes, tokens, rewards = lab._rooms[cell]
            lab._put(cell, Room(subjects, cakes, tokens | {token}, rewards))
        return lab

    def moving(self, source: Cell, target: Cell, subjects: tuple[Colour, ...], cakes: tuple[Colour, ...] = ()) -> "Lab":
        lab = self.with_rooms({source: self._rooms[source].minus(subjects, cakes)})
        lab._put(target, lab._rooms[target].plus(subjects, cakes))
        return lab

    def _copy(self) -> "Lab":
        lab = object.__new__(Lab)
        lab.shape, lab._subjects, lab._cakes, lab._tokens = self.shape, self._subjects, self._cakes, self._tokens
        lab._rooms = self._rooms.copy()
        return lab

    def _put(self, cell: Cell, room: Room) -> None:
        """Changes a new copy. Only what differs is counted again, because searches make labs by the million."""
        old = self._rooms.get(cell, _EMPTY)
        self._rooms[cell] = room
        if len(self._rooms) > len(self.shape):
            self.shape |= {cell}
        if room.subjects != old.subjects:
            self._subjects = _without(self._subjects, old.subjects) + room.subjects
        if room.cakes != old.cakes:
            self._cakes = _without(self._cakes, old.cakes) + room.cakes
        if room.tokens != old.tokens:
            self._tokens = _token_cells(self._rooms)

    def shifted(self, by: int) -> "Lab":
        return Lab({Cell(cell.row, cell.x + by): room for cell, room in self._rooms.items()})

    def normalised(self) -> "Lab":
        """The same lab in reading order, with its smallest `x` at 0."""
        return Lab(sorted(self._rooms.items())).shifted(-min((cell.x for cell in self._rooms), default=0))
