"""Where one turn gives way to the next: who may begin, and what the last one still owes."""

from collections.abc import Iterator

from cakeref.referee.model import costs
from cakeref.referee.model.context import Context
from cakeref.referee.model.hypothesis import Hypothesis, InferredAction
from cakeref.referee.results.verdict import Query
from cakeref.referee.search.advance import asking, settled, turned
from cakeref.rules import Colour, Foul, Phase, Prize, Rule, Token
from cakeref.rules.action import skipping


def openings(hypothesis: Hypothesis, context: Context, limit: float) -> Iterator[tuple[Hypothesis, bool]]:
    """The story as it stands for each player who might act next, and whether it is their place to."""
    if hypothesis.begun or hypothesis.game.done:
        yield settled(hypothesis, context), True
        ended = end_turn(hypothesis, context, limit)
        if ended is None:
            return
        hypothesis = ended
    if hypothesis.turns_ended and not context.gap:
        hypothesis = hypothesis.but(cost=hypothesis.cost + costs.TWO_TURNS_IN_ONE_REACH)
    if hypothesis.cost > limit:
        return
    hypothesis, game = call_debts(hypothesis, context), hypothesis.game
    for colour in (game.turn, *(other for other in game.colours if other != game.turn)):
        if may_begin(hypothesis, colour, context.order_given):
            yield seat(hypothesis, colour, context.order_given), True
        elif hypothesis.cost + costs.foul(Rule.OUT_OF_TURN) <= limit:
            yield _out_of_turn(hypothesis, colour, context), False


def end_turn(hypothesis: Hypothesis, context: Context, limit: float) -> Hypothesis | None:
    """The turn given up where it stands, if that costs no more than the limit."""
    game = hypothesis.game
    skipped = [foul for phase in Phase if phase not in game.done for foul in skipping(game, phase)]
    cost, calls = context.weigh(hypothesis, skipped)
    if hypothesis.cost + cost > limit:
        return None
    after = settled(hypothesis, context)
    if after.turn != hypothesis.turn:
        return after
    deed = InferredAction(context.moment, hypothesis.turn, game.turn, None, calls, timed=False)
    game = after.game.but(lab=game.lab.with_token(Token.GLADOS, None)).begin_turn(game.next_colour)
    return turned(after.then(deed, cost, game=game)).but(turns_ended=hypothesis.turns_ended)


def may_begin(hypothesis: Hypothesis, colour: Colour, order_given: bool) -> bool:
    if hypothesis.told:
        return colour == hypothesis.game.turn
    if not hypothesis.seated:
        return True
    if order_given or len(hypothesis.seated) == len(hypothesis.game.players):
        return colour == hypothesis.game.turn
    return colour not in hypothesis.seated


def seat(hypothesis: Hypothesis, colour: Colour, order_given: bool) -> Hypothesis:
    """This player begins the turn, and so takes the next place in the order if that is still being learnt."""
    game, seated = hypothesis.game, hypothesis.seated
    if order_given:
        seated = game.colours
    elif colour not in seated:
        seated = (*seated, colour)
        at = game.colours.index(seated[0])
        rest = [other for other in game.colours[at:] + game.colours[:at] if other not in seated]
        game = game.but(players=tuple(map(game.player, (*seated, *rest))))
    cost = 0 if colour == game.turn else 0.1
    game = game if colour == game.turn else game.begin_turn(colour)
    return hypothesis.then(
        None, cost, game=game, seated=seated, orderly=hypothesis.orderly + 1, turns_begun=hypothesis.turns_begun + 1
    )


def _out_of_turn(hypothesis: Hypothesis, colour: Colour, context: Context) -> Hypothesis:
    game = hypothesis.game
    cost, calls = context.weigh(hypothesis, [Foul(Rule.OUT_OF_TURN, colour=game.turn)])
    if hypothesis.adrift:
        return seat(hypothesis.but(cost=hypothesis.cost + cost, seated=(), told=False), colour, context.order_given)
    if hypothesis.orderly < 0 and not context.order_given:
        calls = asking(calls, Query.UNSEEN_PLAY)
    deed = InferredAction(context.moment, hypothesis.turn, colour, None, calls)
    # Who should follow is anybody's guess, so the order is learnt again and trusted only after two rounds.
    unsure = -2 * len(game.players)
    return hypothesis.then(
        deed, cost, game=game.begin_turn(colour), seated=(), orderly=unsure, fouled=hypothesis.fouled + calls
    )


def call_debts(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Rewards that are still owed when the next turn begins are a foul, until they are placed after all."""
    last_recycle, game = hypothesis.last_recycle, hypothesis.game
    if last_recycle is None or not last_recycle.owed or last_recycle.charge is not None:
        return hypothesis
    # A piece can be placed and lost at once: the cube on the recycled tile, or a subject in the turret's room.
    fatal = game.lab.find(Token.TURRET) in (*last_recycle.edge, *game.new_edge)
    lost = Prize if last_recycle.cell in last_recycle.edge else (Prize.CUBE, Prize.SUBJECT) if fatal else (Prize.CUBE,)
    owed = [due for due in last_recycle.owed if due.prize not in lost]
    missed = filter(game.must_take, dict.fromkeys(owed))
    fouls = [Foul(Rule.REWARD_MISSING, (last_recycle.cell,), *due) for due in missed]
    cost, calls = context.weigh(hypothesis, fouls)
    miscounted = hypothesis.miscounted
    if context.unjudged:
        cost, calls = 0.0, ()
    elif calls and (
        last_recycle.unread
        or (last_recycle.short and len(last_recycle.owed) == 1 and context.may_be_misread(last_recycle.cell))
    ):
        miscounted = miscounted.union(last_recycle.paid)
        cost, calls = costs.UNREAD_REWARD, asking(calls, Query.UNKNOWN_REWARDS)
    cost = min(cost, costs.foul(Rule.REWARD_MISSING) + len(calls) - 1) if calls else 0.0
    deed = InferredAction(context.moment, last_recycle.turn, None, None, calls, timed=False)
    return hypothesis.then(
        deed, cost, last_recycle=last_recycle._replace(owed=tuple(owed), charge=deed), miscounted=miscounted
    )
