"""A story is one account of the game so far: its last note, and a link to all that went before."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cakeref.referee.model.evidence import PieceAt
from cakeref.referee.results.verdict import News, Query
from cakeref.rules import Action, Cell, Colour, Due, Foul, Game, Room


class Moment(NamedTuple):
    """When something happened: at a reading, or at something entered by hand."""

    name: str  # the same however the game is judged, and so a part of each ruling's id
    time: float
    reading: int | None = None
    shift: int = 0  # from the cells that the players see to the referee's own


class Call(NamedTuple):
    """A foul, or a question about one."""

    foul: Foul | None
    query: Query | None = None
    rooms: tuple[Cell, ...] = ()  # where there is no foul to name them

    def id(self, moment: Moment) -> str:
        about = (self.foul.rule, self.foul.colour, self.foul.piece) if self.foul else (Query.UNEXPLAINED,)
        return ":".join(str(part) for part in (moment.name, *about) if part)


@dataclass(frozen=True, slots=True, eq=False)
class InferredAction:
    """Something done in a turn, or left undone."""

    moment: Moment
    turn: int
    player: Colour | None  # None where it does not show whose turn it is
    action: Action | None = None
    calls: tuple[Call, ...] = ()
    timed: bool = True  # False: it came to light later, so the turn's time and lab stay as they were
    majority: Colour | None = None
    strikes: "InferredAction | None" = None  # an earlier deed that this one undoes or makes good


@dataclass(frozen=True, slots=True, eq=False)
class Checkpoint:
    """The story has caught up with a reading or a correction."""

    moment: Moment
    firm: bool = False  # the players said so, and no take-back goes behind it


@dataclass(frozen=True, slots=True, eq=False)
class Aside:
    moment: Moment
    news: News | None
    abandoned: "Hypothesis | None" = None  # what was taken back


class LastRecycle(NamedTuple):
    """What a recycling leaves behind, for rewards that come late and pieces that should have gone with the tile."""

    turn: int
    cell: Cell
    room: Room
    edge: tuple[Cell, ...]  # the new edge before the tile was laid
    owed: tuple[Due, ...]
    paid: tuple[Colour, ...]  # the winners
    unread: bool  # the face was not read for certain
    short: bool  # all but one of several rewards were placed
    charge: InferredAction | None = None  # where what is owed was called as a foul


class PendingBonus(NamedTuple):
    """The mover may still put down a bonus subject, in place of the card that they were taken to have drawn."""

    turn: int
    colour: Colour
    edge: tuple[Cell, ...]
    card: InferredAction | None  # None: no bonus was earned


class UnexplainedPiece(NamedTuple):
    """A piece that came (1) or went (-1) on the camera's word alone or against the rules, and may yet go or return."""

    spot: PieceAt
    sign: int
    deed: InferredAction


class Mistake(NamedTuple):
    """How far the camera is taken to be wrong about a spot, and what has been paid for that. Nothing: it is excused."""

    excess: int
    paid: float


@dataclass(eq=False, repr=False)
class Hypothesis:
    """Never changed once made, so stories share their past."""

    game: Game
    cost: float = 0.0
    note: InferredAction | Checkpoint | Aside | None = None
    past: "Hypothesis | None" = None
    turn: int = 0
    begun: bool = False  # the player on turn has done something
    told: bool = False  # the players have said whose turn it is
    seated: tuple[Colour, ...] = ()  # the turn order as far as it has shown itself
    orderly: int = 0  # turns that have borne that order out
    last_recycle: LastRecycle | None = None
    bonus: PendingBonus | None = None
    loose: tuple[UnexplainedPiece, ...] = ()
    mistakes: Mapping[PieceAt, Mistake] = field(default_factory=dict)
    joined: bool = False
    adrift: bool = False  # how far this turn has got is a guess
    unnamed: bool = False  # a character is active, and nobody has said which
    armed: bool = False  # somebody has held a card, and so may have fired the portals
    stray_portal: Cell | None = None  # where one turned up unfired, so that its twin may be unseen
    miscounted: frozenset[Colour] = frozenset()  # those who might hold a card more than is counted
    accusations: int = 0  # readings at which it has called something
    in_reserve: bool = False  # it calls a foul that a cheaper story excuses with a card
    # Since the last reading:
    turns_ended: int = 0
    turns_begun: int = 0
    fouled: tuple[Call, ...] = ()
    redone: bool = False

    def but(self, **changes: Any) -> "Hypothesis":
        return Hypothesis(**{**vars(self), **changes})

    def then(self, note: InferredAction | Checkpoint | Aside | None, cost: float = 0.0, **changes: Any) -> "Hypothesis":
        return self.but(note=note, past=self, cost=self.cost + cost, **changes)

    def back(self) -> Iterator["Hypothesis"]:
        """This story and each earlier state of it."""
        hypothesis: Hypothesis | None = self
        while hypothesis is not None:
            yield hypothesis
            hypothesis = hypothesis.past

    def position(self) -> tuple[object, ...]:
        """What decides how the story can go on, but for the cards in hand."""
        game, last_recycle = self.game, self.last_recycle
        turn = (game.turn, game.done, game.bonus_due, game.activated, game.owed, self.begun, self.adrift)
        return (
            game.lab,
            turn,
            self.seated,
            last_recycle.owed if last_recycle else (),
            bool(self.bonus and self.bonus.card),
        )
