"""Which stories are worth keeping for the next reading."""

from collections.abc import Sequence

from cakeref.referee.model import costs
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.rules import Colour


def cull(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The cheapest stories, one for each position unless they disagree about the cards in hand.

    A far-fetched story with a card to spare would be revived to explain away the next foul. It goes, and only leaves
    its doubt about that player's hand behind. But one that called a foul where the best spent a card is held in
    reserve: if the player turns out to have that card still, it was a foul after all.
    """
    ranked = sorted(hypotheses, key=lambda hypothesis: hypothesis.cost)
    ranked[0] = ranked[0].but(in_reserve=False)
    kept: list[Hypothesis] = []
    rivals: dict[object, list[int]] = {}
    for hypothesis in ranked:
        if hypothesis.cost > ranked[0].cost + costs.MARGIN or len(kept) == costs.BEAM:
            break
        same = rivals.setdefault((hypothesis.position(), hypothesis.game.colours), [])
        if not all(_richer(hypothesis, kept[rival]) for rival in same):
            continue
        best = kept[same[0]] if same else hypothesis
        if hypothesis.cost > best.cost + costs.TOSS_UP:
            reserve = _in_reserve(hypothesis, best)
            if reserve is None:
                if hypothesis.cost <= best.cost + costs.FAR_FETCHED:
                    kept[same[0]] = best.but(miscounted=best.miscounted | _richer(hypothesis, best))
                continue
            hypothesis = reserve
        same.append(len(kept))
        kept.append(hypothesis)
    return sorted(kept, key=lambda hypothesis: hypothesis.cost)


def _in_reserve(hypothesis: Hypothesis, best: Hypothesis) -> Hypothesis | None:
    if hypothesis.accusations != best.accusations + 1:
        return None
    if not hypothesis.in_reserve:
        hypothesis = hypothesis.but(cost=hypothesis.cost + costs.HINDSIGHT, in_reserve=True)
    return hypothesis if hypothesis.cost <= best.cost + costs.DEAREST_RESERVE else None


def _richer(hypothesis: Hypothesis, other: Hypothesis) -> set[Colour]:
    return {
        player.colour for player in hypothesis.game.players if player.cards > other.game.player(player.colour).cards
    }
