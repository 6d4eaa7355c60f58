"""Who may begin a turn. Unless the players gave the turn order, it is learnt from the play."""

from collections.abc import Iterator

from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.search.apply_action import add_step
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.foul_decision import judge_fouls
from cakeref.rules import Colour, Foul, Rule


def turn_starts(hypothesis: Hypothesis, context: Context) -> Iterator[tuple[Hypothesis, bool]]:
    """The hypothesis for each player who might begin the turn, and whether that player is in turn."""
    game = hypothesis.game
    for colour in (game.turn, *(other for other in game.colours if other != game.turn)):
        if _is_in_turn(hypothesis, colour, context):
            yield give_turn_to(hypothesis, colour, context), True
        else:
            cost, findings = judge_fouls(hypothesis, [Foul(Rule.OUT_OF_TURN, colour=game.turn)], context)
            jumped = add_step(hypothesis, context, game.begin_turn(colour), cost, player=colour, findings=findings)
            yield jumped.with_turn(order=(), begun=True), False  # After this, anybody may come next.


def _is_in_turn(hypothesis: Hypothesis, colour: Colour, context: Context) -> bool:
    game, turn = hypothesis.game, hypothesis.turn
    if turn.player_given:
        return colour == game.turn
    if not turn.order or turn.partly_seen:
        return True
    known = context.order_given or len(turn.order) == len(game.players)
    return colour == game.turn if known else colour not in turn.order


def give_turn_to(hypothesis: Hypothesis, colour: Colour, context: Context) -> Hypothesis:
    """Begins the turn with this player, who takes the next place in the order if that is still being learnt."""
    game, order, cost = hypothesis.game, hypothesis.turn.order, hypothesis.cost
    if context.order_given:
        order = game.colours
    elif colour not in order:
        order = (*order, colour)
        at = game.colours.index(order[0])
        rest = [other for other in game.colours[at:] + game.colours[:at] if other not in order]
        game = game.but(players=tuple(map(game.player, (*order, *rest))))
    if colour != game.turn:
        game, cost = game.begin_turn(colour), cost + TIE_BREAK
    return hypothesis.but(game=game, turn=hypothesis.turn._replace(order=order), cost=cost)
