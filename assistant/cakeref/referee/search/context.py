"""All that bears on judging one checkpoint, and what a foul or a misreading costs in that light."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from cakeref.referee.model.costs import Costs
from cakeref.referee.model.events import Answer, CharacterNamed
from cakeref.referee.model.evidence import IMPOSSIBLE, Evidence, Misfit
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.inferred_action import InferredAction, Moment
from cakeref.referee.model.labs import SUBJECT, TILE, PieceAt
from cakeref.rules import Cell, Recycle

TIE_BREAK = 0.1  # between two accounts of the same table, in favour of the commoner
REPEATED = 0.3  # the share of a misreading's cost that is paid again in each turn; twice that if the room changed


@dataclass(frozen=True, slots=True)
class Context:
    moment: Moment
    costs: Costs = field(compare=False)
    order_given: bool = False
    recyclings: int = 0
    open: bool = False
    recent_from: int | None = None  # at an open checkpoint, what changed since this reading may be half done
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by `Call.about`
    misread_at: frozenset[int] = frozenset()  # readings at which the players say that the camera was wrong
    portals_seen: bool = True  # the camera has shown that it can see this set's portals
    gap: bool = False  # some of the play may have gone unseen
    unjudged: bool = False  # nothing here is a foul: the game was paused, or whole turns went unseen
    no_cards: bool = False
    named: CharacterNamed | None = None
    packed_away: bool = False  # the table was cleared after this
    # The mismatches found so far, by the ids of a hypothesis's game and miscounts. Keeping it keeps those ids unique.
    cache: dict[tuple[int, int], tuple[Hypothesis, list[Misfit]]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @property
    def evidence(self) -> Evidence:
        assert self.moment.evidence is not None
        return self.moment.evidence

    def price(self, hypothesis: Hypothesis, piece: PieceAt, count: int, mix_up: bool = True) -> float:
        """What it costs to hold that a room has so many of a piece. A lasting misreading is paid in full only once.

        `mix_up` says that the camera may have taken this piece for another, or another for this.
        """
        evidence, game = self.evidence if mix_up else self.evidence.without_mix_ups, hypothesis.game
        cost = evidence.cost(piece, count)
        if not cost or cost > IMPOSSIBLE / 2:
            return cost
        if piece.colour is not None and piece.colour not in game.colours:
            return 0.0
        more, old = count - self.evidence.seen(piece), hypothesis.misreadings.miscounts.get(piece)
        if old is not None and 0 < more / old.missed <= 1:
            share = REPEATED * (1 + self.evidence.changed(piece.cell)) if self.recyclings else 0.0
            if cost >= self.costs.passing:  # a hand explains it at one checkpoint, but not from one to the next
                cost = max(cost, evidence.cost_all_turn(piece, count))
            cost = old.cost and max(0.0, cost - old.cost) + share * cost
        if self.misread_at and self.excused(piece):
            return min(cost, self.costs.unseen)
        if self.open and piece.kind == TILE and piece.cell == game.activated:
            return 0.0
        if self.open and more < 0 and piece.kind == SUBJECT and piece.cell in game.lab and game.deadly(piece.cell):
            return min(cost, self.costs.unseen / 2)  # the turret's victims, still to be picked up
        return cost

    def excused(self, piece: PieceAt) -> bool:
        """Whether the players have said that the camera is wrong about this."""
        denied = (about for about, answer in self.answers.items() if answer is Answer.CAMERA_WRONG)
        changed = self.evidence.since(piece, self.evidence.seen(piece))
        return changed in self.misread_at or any(about.endswith(f":{piece.colour}:{piece.kind}") for about in denied)

    def is_recent(self, piece: PieceAt) -> bool:
        changed = self.evidence.since(piece, self.evidence.seen(piece))
        return self.recent_from is not None and changed is not None and changed >= self.recent_from

    def steps_here(self, hypothesis: Hypothesis) -> Iterable[InferredAction]:
        return takewhile(lambda step: step.moment is self.moment, hypothesis.steps())

    def tiles_laid(self, hypothesis: Hypothesis) -> list[Cell]:
        """Where the hypothesis has laid tiles since the last checkpoint."""
        laid, step = [], hypothesis.last
        while step is not None and step.moment is self.moment:
            if isinstance(step.action, Recycle):
                laid.append(step.action.target)
            step = step.previous
        return laid
