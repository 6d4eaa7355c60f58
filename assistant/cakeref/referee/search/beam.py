"""Chooses the hypotheses that are kept for the next checkpoint."""

from collections.abc import Sequence

from cakeref.referee.model.costs import Costs
from cakeref.referee.model.hypothesis import Hypothesis

BEAM = 8


def prune(hypotheses: Sequence[Hypothesis], costs: Costs) -> list[Hypothesis]:
    """The cheapest hypothesis for each position. One that is dropped can still cast doubt on the fouls of one kept."""
    ranked = sorted(hypotheses, key=lambda hypothesis: hypothesis.cost)
    kept: dict[object, Hypothesis] = {}
    for hypothesis in ranked:
        if hypothesis.cost > ranked[0].cost + costs.beam_margin:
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
    """Marks the hypothesis's fouls as doubted if a rival without them is nearly as likely."""
    doubted = hypothesis.fouls.turns - rival.fouls.turns
    if not doubted or rival.cost > hypothesis.cost + costs.doubt_margin or rival.fouls.turns - hypothesis.fouls.turns:
        return hypothesis
    return hypothesis.but(fouls=hypothesis.fouls.doubting(doubted))


def _with_hands_of(hypothesis: Hypothesis, rival: Hypothesis, costs: Costs) -> Hypothesis:
    """Lets each player hold as many cards as the rival does, if it is nearly as likely and has no further foul."""
    if rival.cost > hypothesis.cost + costs.doubt_margin or rival.fouls.turns - hypothesis.fouls.turns:
        return hypothesis
    game = hypothesis.game
    for player, other in zip(game.players, rival.game.players, strict=True):
        if (most := other.cards + other.maybe_cards) > player.cards + player.maybe_cards:
            game = game.with_player(player._replace(maybe_cards=most - player.cards))
    return hypothesis.but(
        game=game, cards=hypothesis.cards._replace(holders=hypothesis.cards.holders | rival.cards.holders)
    )
