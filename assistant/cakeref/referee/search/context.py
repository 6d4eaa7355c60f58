"""All that is known at one checkpoint, and what it costs there to assume that the camera is wrong."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from cakeref.referee.model.costs import Costs
from cakeref.referee.model.discards import Discard
from cakeref.referee.model.events import Answer, CharacterNamed, TurnEntered
from cakeref.referee.model.evidence import IMPOSSIBLE, Evidence, Mismatch
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import InferencePoint, InferredAction
from cakeref.referee.model.piece_counts import SUBJECT, TILE, PieceAt
from cakeref.rules import Cell, Recycle

TIE_BREAK = 0.1  # A small cost that favours the commoner of two accounts of the same table.
REPEATED_SHARE = 0.3  # A lasting misreading costs this share again in each turn, or twice that if the room changed.


@dataclass(frozen=True, slots=True)
class Context:
    """One checkpoint, or one entry by hand, with all that the players have said about it."""

    point: InferencePoint
    costs: Costs = field(compare=False)
    order_given: bool = False  # True if the players gave the turn order
    recyclings: int = 0  # how many were seen since the last checkpoint
    in_progress: bool = False  # True if the turn may still go on
    recent_from: int | None = None  # If the turn is `in_progress`, a change since this reading may be half done.
    answers: Mapping[str, Answer] = field(default_factory=dict)  # the players' answers, by `Finding.key`
    camera_wrong_at: frozenset[int] = frozenset()  # readings at which the players say that the camera was wrong
    denied: frozenset[str] = frozenset()  # the findings of this very turn that they said it of, by `Finding.key`
    entered: tuple[TurnEntered, ...] = ()  # the turns that the players entered and that may end here, in order
    portals_seen: bool = True  # True once the camera has shown that it can see this set's portals
    after_gap: bool = False  # True if some of the play may have gone unseen
    no_fouls: bool = False  # True if the game was paused, or whole turns went unseen
    no_cards: bool = False  # True if the players say that no card was played
    character_named: CharacterNamed | None = None
    discards: tuple[Discard, ...] = ()  # the bare table, and then the cards that may have been played by now
    table_cleared: bool = False  # True if the table was cleared after this checkpoint
    # The mismatches found so far, by the ids of a hypothesis's game and miscounts. The hypothesis is kept with them so
    # that those ids are not used again.
    cache: dict[tuple[int, int], tuple[Hypothesis, list[Mismatch]]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @property
    def evidence(self) -> Evidence:
        assert self.point.evidence is not None
        return self.point.evidence

    def count_cost(self, hypothesis: Hypothesis, piece: PieceAt, count: int, mix_up: bool = True) -> float:
        """The cost of assuming this count of a piece. A lasting misreading is charged in full only once.

        `mix_up` says that the camera may have taken this piece for another, or another for this.
        """
        evidence, game = self.evidence if mix_up else self.evidence.without_mix_ups, hypothesis.game
        cost = evidence.cost(piece, count)
        if not cost or cost > IMPOSSIBLE / 2:
            return cost
        if piece.colour is not None and piece.colour not in game.colours:
            return 0.0
        delta, old = count - self.evidence.seen(piece), hypothesis.misreadings.miscounts.get(piece)
        if old is not None and 0 < delta / old.missed <= 1:
            share = REPEATED_SHARE * (1 + self.evidence.changed(piece.cell)) if self.recyclings else 0.0
            # A hand over the room explains it at one checkpoint, but not from one to the next.
            if cost >= self.costs.brief_misreading:
                cost = max(cost, evidence.cost_throughout_turn(piece, count))
            cost = old.cost and max(0.0, cost - old.cost) + share * cost
        if self.camera_wrong_at and self.excused(piece):
            return min(cost, self.costs.unseen)
        if self.in_progress and piece.kind == TILE and piece.cell == game.activated:
            return 0.0
        if (
            self.in_progress
            and delta < 0
            and piece.kind == SUBJECT
            and piece.cell in game.lab
            and game.deadly(piece.cell)
        ):
            return min(cost, self.costs.unseen / 2)  # The turret's victims may not have been picked up yet.
        return cost

    def excused(self, piece: PieceAt) -> bool:
        """Whether the players have said that the camera is wrong about this piece."""
        changed = self.evidence.changed_at(piece, self.evidence.seen(piece))
        return changed in self.camera_wrong_at or any(
            key.endswith(f":{piece.colour}:{piece.kind}") for key in self.denied
        )

    def is_recent(self, piece: PieceAt) -> bool:
        changed = self.evidence.changed_at(piece, self.evidence.seen(piece))
        return self.recent_from is not None and changed is not None and changed >= self.recent_from

    def steps_here(self, hypothesis: Hypothesis) -> Iterable[InferredAction]:
        """The steps inferred at this checkpoint, the latest first."""
        return takewhile(lambda step: step.point is self.point, hypothesis.steps())

    def tiles_laid(self, hypothesis: Hypothesis) -> list[Cell]:
        """Where the hypothesis has laid tiles since the last checkpoint."""
        laid, step = [], hypothesis.last
        while step is not None and step.point is self.point:
            if isinstance(step.action, Recycle):
                laid.append(step.action.target)
            step = step.previous
        return laid
