"""One step of a hypothesis: an action, when it was inferred, and the fouls found in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cakeref.referee.model.evidence import Evidence
from cakeref.referee.model.labs import TILE, PieceAt, changes, count_of
from cakeref.referee.results.verdict import News, Query
from cakeref.rules import Action, Activate, Cell, Colour, Foul, Game, Recycle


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
