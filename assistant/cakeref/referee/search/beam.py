"""Which hypotheses are worth keeping for the next checkpoint."""

from collections.abc import Sequence

from cakeref.referee.model.costs import Costs
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)

BEAM = 8


def cull(hypotheses: Sequence[Hypothesis], costs: Costs) -> list[Hypothesis]:
    """The cheapest hypothesis for each position. One that is dropped leaves its doubts with the one that beat it."""
    ranked = sorted(hypotheses, key=lambda hypothesis: hypothesis.cost)
    kept: dict[object, Hypothesis] = {}
    for hypothesis in ranked:
        if hypothesis.cost > ranked[0].cost + costs.margin:
            break
        position = hypothesis.position()
        if position in kept:
            kept[position] = _with_hands_of(doubting(kept[position], hypothesis, costs), hypothesis, costs)
        elif len(kept) < BEAM:
            kept[position] = hypothesis
        else:
            best = ranked[0].position()
            kept[best] = doubting(kept[best], hypothesis, costs)
    return list(kept.values())


def doubting(hypothesis: Hypothesis, rival: Hypothesis, costs: Costs) -> Hypothesis:
    """A foul is only a question if a rival without it is nearly as likely."""
    doubted = hypothesis.fouls.turns - rival.fouls.turns
    if not doubted or rival.cost > hypothesis.cost + costs.doubt or rival.fouls.turns - hypothesis.fouls.turns:
        return hypothesis
    return hypothesis.but(fouls=hypothesis.fouls.doubting(doubted))


def _with_hands_of(hypothesis: Hypothesis, rival: Hypothesis, costs: Costs) -> Hypothesis:
    """A hand is a range: it reaches as far as any likely account without a further foul allows."""
    if rival.cost > hypothesis.cost + costs.doubt or rival.fouls.turns - hypothesis.fouls.turns:
        return hypothesis
    game = hypothesis.game
    for player, other in zip(game.players, rival.game.players, strict=True):
        if (most := other.cards + other.maybe_cards) > player.cards + player.maybe_cards:
            game = game.with_player(player._replace(maybe_cards=most - player.cards))
    return hypothesis.but(
        game=game, cards=hypothesis.cards._replace(holders=hypothesis.cards.holders | rival.cards.holders)
    )
