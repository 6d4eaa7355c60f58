"""Whether a verdict can be relied on without a person checking it."""

from collections.abc import Sequence

from cakeref.reading import Cause
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.labs import CAKE
from cakeref.referee.results.verdict import Gap, Turn
from cakeref.referee.search.plan import Plan
from cakeref.rules import Game

DISPUTED_SHARE = 0.2  # of the turns; where the camera is overruled more often, some of them are wrong
FEWEST_DISPUTED = 3


def follows_every_turn(best: Hypothesis, turns: Sequence[Turn], gaps: Sequence[Gap], plan: Plan) -> bool:
    def may_hide_turns(gap: Gap) -> bool:
        before_joining = plan.outset.joined and gap.start <= plan.outset.time
        played = any(gap.start < turn.time <= gap.end for turn in turns)
        return gap.ongoing or gap.cause is Cause.UNEXPLAINED or played or before_joining

    left_out = not plan.outset.on_table.issubset(best.game.colours)
    disputed = len(best.misreadings.disputed_turns) >= max(FEWEST_DISPUTED, DISPUTED_SHARE * len(turns))
    return not (left_out or disputed or any(map(may_hide_turns, gaps)) or any(turn.guessed for turn in turns))


def count_is_sure(best: Hypothesis, rivals: Sequence[Hypothesis], turns: Sequence[Turn], costs: Costs) -> bool:
    # A cake that the referee remembers is easily hidden, but one that it never accounted for may well be real.
    cakes = (
        mistake
        for piece, mistake in best.misreadings.miscounts.items()
        if piece.kind == CAKE and piece.colour in best.game.colours
    )
    disputed = any(mistake.cost > (costs.doubt if mistake.missed > 0 else 0) for mistake in cakes)
    asked = (ruling.foul for turn in turns for ruling in turn.questions if ruling.foul and ruling.answer is None)
    strange = any(foul.piece == CAKE for foul in asked)
    return not disputed and not strange and all(_same_result(rival.game, best.game) for rival in rivals)


def _same_result(game: Game, other: Game) -> bool:
    return (game.cakes, game.over) == (other.cakes, other.over)
