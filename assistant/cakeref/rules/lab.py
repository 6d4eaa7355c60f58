"""The rooms on the table and what stands in them. Whose turn it is does not matter here."""

from collections import Counter
from collections.abc import ItemsView, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from cakeref.errors import ArgumentError
from cakeref.rules.arguments import checked
from cakeref.rules.layout import Shape, around
from cakeref.rules.parts import Cell, Colour, Rewards, Token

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
        return cls(_colour_per_piece(subjects or {}), _colour_per_piece(cakes or {}), frozenset(tokens), rewards)

    @property
    def subject_counts(self) -> dict[Colour, int]:
        return dict(Counter(self.subjects))

    @property
    def cake_counts(self) -> dict[Colour, int]:
        return dict(Counter(self.cakes))

    @property
    def strongest(self) -> tuple[Colour, ...]:
        """The colours with the most subjects here: several in a tie, none in an empty room."""
        most = max(map(self.subjects.count, self.subjects), default=0)
        return tuple(colour for colour in Colour if most and self.subjects.count(colour) == most)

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


def _colour_per_piece(counts: Mapping[Colour, int]) -> tuple[Colour, ...]:
    pieces: list[Colour] = []
    for colour, count in counts.items():
        if checked("A count of pieces", count, int) > _LARGEST_COUNT:
            raise ArgumentError.of("A count of pieces", f"at most {_LARGEST_COUNT}", count)
        pieces += [checked("A piece's colour", colour, Colour)] * int(count)
    return tuple(sorted(pieces))


def _without(pieces: tuple[Colour, ...], gone: tuple[Colour, ...]) -> tuple[Colour, ...]:
    left = list(pieces)
    for colour in gone:
        if colour in left:
            left.remove(colour)
    return tuple(left)


class Lab(Mapping[Cell, Room]):
    """An immutable, hashable mapping from cells to rooms."""

    def __init__(self, rooms: Mapping[Cell, Room] | Iterable[tuple[Cell, Room]] = ()) -> None:
        self._rooms: dict[Cell, Room] = dict(rooms)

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

    @cached_property
    def shape(self) -> Shape:
        return frozenset(self._rooms)

    @cached_property
    def _subjects(self) -> list[Colour]:
        return [colour for room in self._rooms.values() for colour in room.subjects]

    @cached_property
    def _tokens(self) -> dict[Token, Cell]:
        return {token: cell for cell, room in self._rooms.items() for token in room.tokens}

    @property
    def colours(self) -> tuple[Colour, ...]:
        """The colours that have a subject or a cake in the lab."""
        return tuple(colour for colour in Colour if self.subjects(colour) or self.cakes(colour))

    def subjects(self, colour: Colour) -> int:
        return self._subjects.count(colour)

    def cakes(self, colour: Colour) -> int:
        return sum([room.cakes.count(colour) for room in self._rooms.values()])

    def find(self, token: Token) -> Cell | None:
        return self._tokens.get(token)

    def touching(self, cell: Cell) -> tuple[Cell, ...]:
        """The rooms that share a side with this one. `Game.neighbours` adds the way through the portals."""
        return tuple([near for near in around(cell) if near in self._rooms])

    def with_rooms(self, rooms: Mapping[Cell, Room]) -> "Lab":
        return Lab({**self._rooms, **rooms})

    def without_room(self, cell: Cell) -> "Lab":
        return Lab({at: room for at, room in self._rooms.items() if at != cell})

    def with_token(self, token: Token, cell: Cell | None) -> "Lab":
        """The lab with the token put in that room, or taken out."""
        rooms = dict(self._rooms)
        if (old := self.find(token)) is not None:
            rooms[old] = rooms[old]._replace(tokens=rooms[old].tokens - {token})
        if cell is not None:
            rooms[cell] = rooms[cell]._replace(tokens=rooms[cell].tokens | {token})
        return Lab(rooms)

    def moving(self, source: Cell, target: Cell, subjects: tuple[Colour, ...], cakes: tuple[Colour, ...] = ()) -> "Lab":
        rooms = {**self._rooms, source: self._rooms[source].minus(subjects, cakes)}
        rooms[target] = rooms[target].plus(subjects, cakes)
        return Lab(rooms)

    def shifted(self, by: int) -> "Lab":
        return Lab({Cell(cell.row, cell.x + by): room for cell, room in self._rooms.items()})

    def normalised(self) -> "Lab":
        """The same lab in reading order, with its smallest `x` at 0."""
        return Lab(sorted(self._rooms.items())).shifted(-min((cell.x for cell in self._rooms), default=0))
