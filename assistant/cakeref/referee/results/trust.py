"""Whether a verdict can be relied on without a person checking it."""

from collections.abc import Sequence

from cakeref.reading import Cause
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.piece_counts import CAKE
from cakeref.referee.model.verdict import TrackingGap, Turn
from cakeref.referee.search.game_plan import GamePlan
from cakeref.rules import Game

DISPUTED_SHARE = 0.2  # If the camera is overruled in this share of the turns, some of them are probably wrong.
FEWEST_DISPUTED = 3


def follows_every_turn(best: Hypothesis, turns: Sequence[Turn], gaps: Sequence[TrackingGap], plan: GamePlan) -> bool:
    def may_hide_turns(gap: TrackingGap) -> bool:
        before_joining = plan.initial.joined and gap.start <= plan.initial.time
        during = [turn for turn in turns if gap.start < turn.time <= gap.end]
        played = bool(during) and not any(turn.entered for turn in during)  # The guessed ones count below.
        return gap.ongoing or gap.cause is Cause.UNEXPLAINED or played or before_joining

    left_out = not plan.initial.on_table.issubset(best.game.colours)
    disputed = len(best.misreadings.disputed_turns) >= max(FEWEST_DISPUTED, DISPUTED_SHARE * len(turns))
    return not (left_out or disputed or any(map(may_hide_turns, gaps)) or any(map(_is_in_doubt, turns)))


def _is_in_doubt(turn: Turn) -> bool:
    """Whether it was guessed, or the table contradicts what the players entered and they have not said why."""
    return turn.guessed or (turn.entered and any(not one.foul and not one.settled for one in turn.rulings))


def count_is_sure(best: Hypothesis, rivals: Sequence[Hypothesis], turns: Sequence[Turn], costs: Costs) -> bool:
    # A known cake that is not seen is probably hidden, but a cake that is seen and not explained may be real.
    cakes = (
        miscount
        for piece, miscount in best.misreadings.miscounts.items()
        if piece.kind == CAKE and piece.colour in best.game.colours
    )
    disputed = any(miscount.cost > (costs.doubt_margin if miscount.missed > 0 else 0) for miscount in cakes)
    asked = (ruling.foul for turn in turns for ruling in turn.questions if ruling.foul and ruling.answer is None)
    asked_about_cake = any(foul.piece == CAKE for foul in asked)
    return not disputed and not asked_about_cake and all(_same_result(rival.game, best.game) for rival in rivals)


def _same_result(game: Game, other: Game) -> bool:
    return (game.cakes, game.over) == (other.cakes, other.over)
