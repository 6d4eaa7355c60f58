"""A hypothesis is one account of the game so far: where it stands, how it got there, and how surprising that is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from cakeref.referee.model.evidence import Evidence, Misfit
from cakeref.referee.model.labs import TILE, PieceAt, changes, count_of
from cakeref.referee.results.verdict import News, Query
from cakeref.rules import Action, Activate, Cell, Colour, Due, Foul, Game, Recycle, Room


class Moment(NamedTuple):
    """The checkpoint at which something was inferred, or an entry by hand."""

    name: str
    time: float
    reading: int | None = None
    evidence: Evidence | None = None
    guessed: bool = False  # whole turns, or the end of one, were played unseen before it


class Call(NamedTuple):
    """A foul, or a question about one."""

    foul: Foul | None
    query: Query | None = None
    rooms: tuple[Cell, ...] = ()  # where there is no foul to name them

    @property
    def about(self) -> str:
        """A ruling's id, less its reading."""
        parts = (self.foul.rule, self.foul.colour, self.foul.piece) if self.foul else (Query.UNEXPLAINED,)
        return ":".join(str(part) for part in parts if part)


@dataclass(eq=False, repr=False)
class InferredAction:
    """Something done in a turn, or left undone. Hypotheses share the actions that they agree on."""

    previous: "InferredAction | None"
    moment: Moment
    turn: int
    player: Colour | None  # None where it does not show whose turn it is
    before: Game
    after: Game
    action: Action | None = None
    calls: tuple[Call, ...] = ()
    cancels: "InferredAction | None" = None  # an earlier one that this undoes or makes good
    news: News | None = None

    @cached_property
    def changes(self) -> dict[PieceAt, int]:
        return changes(self.before.lab, self.after.lab)

    @cached_property
    def reading(self) -> int | None:
        """The reading that first showed it, if any did. Where a piece travelled, its arrival counts."""
        evidence, changed = self.moment.evidence, self.changes
        if evidence is None:
            return None
        if isinstance(self.action, Recycle):
            changed = {piece: more for piece, more in changed.items() if piece.kind == TILE}
        for arriving in (True, False):
            pieces = (piece for piece, more in changed.items() if (more > 0) == arriving)
            if found := [n for p in pieces if (n := evidence.since(p, count_of(self.after.lab, p))) is not None]:
                return max(found)
        return evidence.since(PieceAt(self.action.room, TILE), 0) if isinstance(self.action, Activate) else None

    def back(self) -> Iterator["InferredAction"]:
        step: InferredAction | None = self
        while step is not None:
            yield step
            step = step.previous


class Earnings(NamedTuple):
    """What one turn allows to be put on the new edge. Players do it in any order, and some of it late."""

    turn: int
    mover: Colour
    edge: tuple[Cell, ...]  # the new edge before the tile was laid
    moved: bool = False
    no_bonus: bool = False  # the move earned none
    bonuses: tuple[InferredAction, ...] = ()  # taken to be cards, unless a subject turns up after all
    activated: Cell | None = None
    room: Room = Room()  # as it was when it was activated
    paid: tuple[Colour, ...] = ()
    owed: tuple[Due, ...] = ()
    rewarded: bool = False  # some of it has been placed
    face_sure: bool = False
    face_entered: bool = False
    unpaid: InferredAction | None = None  # where what is still owed was weighed


class UnexplainedPiece(NamedTuple):
    """A piece that came (1) or went (-1) against the rules or on the camera's word alone, and may yet go or return."""

    piece: PieceAt
    more: int
    step: InferredAction


class Mistake(NamedTuple):
    """How many more there are than the camera says, and what that has cost. Nothing: the players said so."""

    more: int
    paid: float


@dataclass(eq=False, repr=False)
class Hypothesis:
    """Never changed once it is made."""

    game: Game
    cost: float = 0.0
    last: InferredAction | None = None
    turn: int = 0
    begun: bool = False  # the player on turn has done something
    partly_seen: bool = False  # this turn began before the referee could follow it
    seated: tuple[Colour, ...] = ()  # the turn order as far as it has shown itself
    told: int | None = None  # the turn of which the players have said whose it is
    unnamed: bool = False  # a character is active, and nobody has said which
    earnings: tuple[Earnings, ...] = ()  # of this turn and the last, the latest first
    unexplained: tuple[UnexplainedPiece, ...] = ()
    mistakes: Mapping[PieceAt, Mistake] = field(default_factory=dict)
    card_holders: frozenset[Colour] = frozenset()  # those who may ever have held a card
    # For each player who may have fired the portals unseen, with a card that is still unaccounted for: into where.
    unseen_shots: Mapping[Colour, frozenset[Cell]] = field(default_factory=dict)
    foul_turns: frozenset[int] = frozenset()
    doubted_turns: frozenset[int] = frozenset()  # a hypothesis with no foul there was nearly as likely
    disputed_turns: frozenset[int] = frozenset()  # after which it holds that the camera miscounts a subject or a cake
    laid: tuple[Cell, ...] = ()  # since the last checkpoint
    weighed: tuple[object, list[Misfit]] | None = None  # a cache: in what context, and with what result

    def but(self, **fields: Any) -> "Hypothesis":
        copy = object.__new__(Hypothesis)
        copy.__dict__ = self.__dict__ | fields
        if "game" in fields or "mistakes" in fields:
            copy.weighed = None
        return copy

    def steps(self, turn: int | None = None) -> Iterator[InferredAction]:
        """The latest first: all of them, or those of one turn."""
        for step in self.last.back() if self.last else ():
            if turn is None or step.turn == turn:
                yield step
            elif step.turn < turn and step.player is not None:
                return

    def seen_by(self, kind: type[Action]) -> int | None:
        """The reading by which all that was seen of this turn's actions of one kind had been seen."""
        steps = (step for step in self.steps(self.turn) if isinstance(step.action, kind))
        return max((step.reading for step in steps if step.reading is not None), default=None)

    def position(self) -> tuple[object, ...]:
        """What decides how the game can go on, but for the cards in hand."""
        game = self.game
        owed = tuple(earned.owed for earned in self.earnings if earned.owed)
        return game.lab, game.colours, game.turn, game.done, game.activated, owed, self.seated, self.partly_seen
