"""Who may begin a turn. Unless the players gave the turn order, it is learnt from the play."""

from collections.abc import Iterator

from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.search.advance import record
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.foul_decision import judge_fouls
from cakeref.rules import Colour, Foul, Rule


def openings(hypothesis: Hypothesis, context: Context) -> Iterator[tuple[Hypothesis, bool]]:
    """The hypothesis for each player who might begin the turn, and whether it is their place to."""
    game, seated = hypothesis.game, hypothesis.turn.order
    for colour in (game.turn, *(other for other in game.colours if other != game.turn)):
        known = context.order_given or len(seated) == len(game.players)
        in_order = colour == game.turn if known else colour not in seated
        if (
            colour == game.turn
            if hypothesis.turn.player_given
            else not seated or hypothesis.turn.partly_seen or in_order
        ):
            yield seat(hypothesis, colour, context), True
        else:
            cost, calls = judge_fouls(hypothesis, [Foul(Rule.OUT_OF_TURN, colour=game.turn)], context)
            jumped = record(hypothesis, context, game.begin_turn(colour), cost, player=colour, calls=calls)
            yield jumped.with_turn(order=(), begun=True), False  # who follows is anybody's guess


def seat(hypothesis: Hypothesis, colour: Colour, context: Context) -> Hypothesis:
    """This player begins the turn, and so takes the next place in the order if that is still being learnt."""
    game, seated, cost = hypothesis.game, hypothesis.turn.order, hypothesis.cost
    if context.order_given:
        seated = game.colours
    elif colour not in seated:
        seated = (*seated, colour)
        at = game.colours.index(seated[0])
        rest = [other for other in game.colours[at:] + game.colours[:at] if other not in seated]
        game = game.but(players=tuple(map(game.player, (*seated, *rest))))
    if colour != game.turn:
        game, cost = game.begin_turn(colour), cost + TIE_BREAK
    return hypothesis.but(game=game, turn=hypothesis.turn._replace(order=seated), cost=cost)
