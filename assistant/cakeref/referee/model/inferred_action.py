"""One step of a hypothesis: an action, when it was inferred, and the fouls found in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cakeref.referee.model.character_knowledge import CharacterKnowledge
from cakeref.referee.model.evidence import Evidence
from cakeref.referee.model.piece_counts import TILE, PieceAt, changes, count_of
from cakeref.referee.model.verdict import NoticeKind, QuestionKind
from cakeref.rules import Action, Activate, Cell, Colour, Foul, Game, Recycle


class InferencePoint(NamedTuple):
    """The checkpoint at which a step was inferred, or the entry by hand that made it."""

    name: str  # begins the id of a ruling that no reading showed
    time: float
    reading: int | None = None
    evidence: Evidence | None = None
    guessed: bool = False  # True if whole turns, or the end of one, were played unseen before it


class Finding(NamedTuple):
    """A foul or a question found in one step. Those of the best hypothesis become the verdict's rulings."""

    foul: Foul | None
    question: QuestionKind | None = None
    rooms: tuple[Cell, ...] = ()  # the rooms concerned, if there is no foul to name them
    admitted: bool = False  # True if the players confirmed it or promised to fix it

    @property
    def key(self) -> str:
        """The id of its ruling, without the reading at the front."""
        parts = (self.foul.rule, self.foul.colour, self.foul.piece) if self.foul else (QuestionKind.UNEXPLAINED,)
        return ":".join(str(part) for part in parts if part)


@dataclass(eq=False, repr=False)
class InferredAction:
    """One step of a hypothesis: an action, an omission or a correction. Hypotheses share their common steps."""

    previous: "InferredAction | None"
    point: InferencePoint
    turn: int
    player: Colour | None  # None if the step does not show whose turn it is
    before: Game
    after: Game
    character: CharacterKnowledge  # what is known of the one that is active after it
    action: Action | None = None
    findings: tuple[Finding, ...] = ()
    cancels: "InferredAction | None" = None  # an earlier step that this one undoes or puts right
    notice: NoticeKind | None = None

    @cached_property
    def changes(self) -> dict[PieceAt, int]:
        return changes(self.before.lab, self.after.lab)

    @cached_property
    def reading(self) -> int | None:
        """The reading that first showed the step, if any did. For a piece that moved, its arrival counts."""
        evidence, changed = self.point.evidence, self.changes
        if evidence is None:
            return None
        if isinstance(self.action, Recycle):
            changed = {piece: delta for piece, delta in changed.items() if piece.kind == TILE}
        for arriving in (True, False):
            pieces = (piece for piece, delta in changed.items() if (delta > 0) == arriving)
            if found := [n for p in pieces if (n := evidence.changed_at(p, count_of(self.after.lab, p))) is not None]:
                return max(found)
        return evidence.changed_at(PieceAt(self.action.room, TILE), 0) if isinstance(self.action, Activate) else None

    def and_earlier(self) -> Iterator["InferredAction"]:
        step: InferredAction | None = self
        while step is not None:
            yield step
            step = step.previous
