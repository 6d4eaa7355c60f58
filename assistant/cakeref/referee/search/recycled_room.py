"""How well a hypothesis agrees with what was seen on a tile before it left."""

from cakeref.referee.model.evidence import Evidence
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.labs import PieceAt, counts_in
from cakeref.rules import Cell, Move, TakeBonus, TakeReward


def price_of_piece(
    hypothesis: Hypothesis, evidence: Evidence, piece: PieceAt, count: int, paid_by: int | None = None
) -> float:
    return min(
        evidence.cost_when_recycled(piece, n, paid_by) for n in hypothesis.misreadings.possible_readings(piece, count)
    )


def price_of_room(hypothesis: Hypothesis, evidence: Evidence, cell: Cell) -> float:
    """What it costs to hold that the room was as the hypothesis has it, both when it was activated and now."""
    place = evidence.places.get(cell)
    if place is None or place.gone is None:
        return 0.0
    now = counts_in(hypothesis.game.lab[cell])
    then = counts_in(hypothesis.rewards[0].activation.room) if hypothesis.rewards else now
    paid_by = _paid_by(hypothesis)
    moved_by = min(filter(None, (hypothesis.seen_by(Move), paid_by)), default=hypothesis.seen_by(TakeBonus))
    total = 0.0
    for kind in dict.fromkeys([*now, *(kind for sighting in place.gone.sightings for kind in sighting.counts)]):
        piece = PieceAt(cell, *kind)
        price = price_of_piece(hypothesis, evidence, piece, now.get(kind, 0), paid_by if kind in then else None)
        if moved_by is not None:
            counts = hypothesis.misreadings.possible_readings(piece, max(then.get(kind, 0), now.get(kind, 0)))
            price = max(price, min(evidence.cost_when_activated(piece, n, moved_by) for n in counts))
        total += price
    return total


def _paid_by(hypothesis: Hypothesis) -> int | None:
    """The reading that showed this turn's rewards, unless they may be late pieces of the last turn."""
    for last in hypothesis.rewards[1:]:
        if last.payment.owed or (last.bonus.cards and last.player in hypothesis.rewards[0].activation.winners):
            return None
    return hypothesis.seen_by(TakeReward)
