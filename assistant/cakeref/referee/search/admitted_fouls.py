"""Tries putting right the fouls that the players have admitted, before the search looks for anything else.

Otherwise a piece that goes back after its turn has ended would be taken for an action of the next player.
"""

from collections.abc import Iterator
from dataclasses import replace

from cakeref.referee.model.hypothesis import Hypothesis, UnexplainedPiece
from cakeref.referee.model.verdict import NoticeKind
from cakeref.referee.search.apply_action import add_change
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import misread_cost
from cakeref.referee.search.illegal_changes import without_change
from cakeref.rules import Game, Move


def with_admitted_fouls_put_right(hypothesis: Hypothesis, context: Context) -> list[Hypothesis]:
    """The hypothesis itself, and one more for each admitted foul whose putting right fits the table better."""
    found = [hypothesis]
    for earlier in {piece.step: piece for piece in hypothesis.fouls.unexplained}.values():
        if any(finding.admitted for finding in earlier.step.findings):
            ways = [found[-1], *_ways_to_put_right(found[-1], earlier, context)]
            if (best := min(ways, key=lambda way: way.cost + misread_cost(way, context))) is not found[-1]:
                found.append(best)
    return found


def _ways_to_put_right(hypothesis: Hypothesis, earlier: UnexplainedPiece, context: Context) -> Iterator[Hypothesis]:
    step, game = earlier.step, without_change(hypothesis.game, earlier)
    # Just after the foul, its piece is not lifted only to be put back. Later, that may be the start of a move.
    cost = context.costs.in_hand / 2 if hypothesis.turn.number <= step.turn + 1 else context.costs.early
    undone = hypothesis.but(fouls=hypothesis.fouls.undoing(step))
    for move in (None, *_moves_instead(earlier, game)):
        after = game.but(lab=move.effect(game.begin_turn(step.before.turn)).lab) if move else game
        yield add_change(
            undone, context, after, cost, turn=step.turn, action=move, cancels=step, notice=NoticeKind.PUT_RIGHT
        )


def _moves_instead(earlier: UnexplainedPiece, undone: Game) -> list[Move]:
    """The legal moves of the same pieces, if the foul was a move."""
    move, before = earlier.step.action, earlier.step.before
    if not isinstance(move, Move):
        return []
    others = (replace(move, target=target) for target in before.reach(move.source))
    return [other for other in others if undone.lab.shape.issuperset(other.rooms) and not other.fouls(before)]
