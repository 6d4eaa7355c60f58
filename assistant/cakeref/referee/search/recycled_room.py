"""How well a hypothesis agrees with what was seen on a tile before it was lifted."""

from cakeref.referee.model.evidence import Evidence
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.piece_counts import PieceAt, counts_in
from cakeref.rules import Cell, Move, TakeBonus, TakeReward


def recycled_piece_cost(
    hypothesis: Hypothesis, evidence: Evidence, piece: PieceAt, count: int, paid_by: int | None = None
) -> float:
    return min(
        evidence.cost_when_recycled(piece, n, paid_by) for n in hypothesis.misreadings.possible_readings(piece, count)
    )


def recycled_room_cost(hypothesis: Hypothesis, evidence: Evidence, cell: Cell) -> float:
    """The cost of assuming that the room held what the hypothesis says, both when it was activated and now."""
    place = evidence.cells.get(cell)
    if place is None or place.lifted is None:
        return 0.0
    now = counts_in(hypothesis.game.lab[cell])
    then = counts_in(hypothesis.rewards[0].activation.room) if hypothesis.rewards else now
    paid_by = _paid_by(hypothesis)
    moved_by = min(filter(None, (hypothesis.seen_by(Move), paid_by)), default=hypothesis.seen_by(TakeBonus))
    total = 0.0
    for kind in dict.fromkeys(
        [*now, *(kind for observation in place.lifted.observations for kind in observation.counts)]
    ):
        piece = PieceAt(cell, *kind)
        count_cost = recycled_piece_cost(
            hypothesis, evidence, piece, now.get(kind, 0), paid_by if kind in then else None
        )
        if moved_by is not None:
            counts = hypothesis.misreadings.possible_readings(piece, max(then.get(kind, 0), now.get(kind, 0)))
            count_cost = max(count_cost, min(evidence.cost_when_activated(piece, n, moved_by) for n in counts))
        total += count_cost
    return total


def _paid_by(hypothesis: Hypothesis) -> int | None:
    """The reading that showed this turn's rewards, or None if they may be late pieces from the last turn."""
    for last in hypothesis.rewards[1:]:
        if last.payment.owed or (last.bonus.cards and last.player in hypothesis.rewards[0].activation.winners):
            return None
    return hypothesis.seen_by(TakeReward)
