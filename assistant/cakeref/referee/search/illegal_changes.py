"""Names the rule that is broken by a piece which came, went or moved by no action."""

from collections.abc import Iterator
from math import inf

from cakeref.referee.model.hypothesis import (
    Hypothesis,
    UnexplainedPiece,
)
from cakeref.referee.model.labs import CAKE, SUBJECT, PieceAt, counts_in, with_piece
from cakeref.referee.model.turn_rewards import TurnRewards
from cakeref.referee.results.verdict import News, Query
from cakeref.referee.search.advance import latest_turn, record_change
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.differences import misfits
from cakeref.referee.search.foul_decision import judge_fouls
from cakeref.referee.search.rewards import lateness
from cakeref.rules import Action, CardAction, Foul, Game, PlayCake, PlayIncinerator, Prize, Rule, TakeBonus, TakeReward


def unearned(hypothesis: Hypothesis, piece: PieceAt, context: Context) -> Iterator[Hypothesis]:
    """A new piece, as a bonus or a reward that was not earned, or as one kept from the recycled room."""
    (cell, kind, colour), game = piece, _with(hypothesis.game, piece, 1)
    if kind == SUBJECT and game.deadly(cell):
        foul = Foul(Rule.TURRET_SURVIVED, (cell,), colour, kind)
        yield _called(hypothesis, game, foul, context, latest_turn(hypothesis, context))
        return
    for earned in hypothesis.rewards:
        late = lateness(hypothesis, earned.turn, piece, context)
        if late == inf:
            continue
        early = earned is not hypothesis.rewards[-1] and not lateness(hypothesis, earned.turn - 1, piece, context)
        cost = context.costs.unseen if early else TIE_BREAK * bool(late)
        if earned.activation.cell is not None and counts_in(earned.activation.room).get(piece[1:]):
            yield _kept(hypothesis, piece, earned, context)
        if colour is not None and cell not in (*earned.edge, *game.new_edge):
            continue
        yield from _extra_reward(hypothesis, piece, earned, cost, context)
        if (kind, colour) == (CAKE, earned.player) and not context.no_cards:
            yield from _cake_card(hypothesis, piece, earned, context)
        if (kind, colour) == (SUBJECT, earned.player) and earned.bonus.earned is not None:
            foul = Foul(Rule.BONUS_NOT_EARNED, (cell,), colour, kind)
            yield _called(hypothesis, game, foul, context, earned.turn, TakeBonus(cell), cost + TIE_BREAK)


def _cake_card(hypothesis: Hypothesis, piece: PieceAt, earned: TurnRewards, context: Context) -> Iterator[Hypothesis]:
    """A card's cake may have been taken for a reward, if the reward itself came to light only after the tile."""
    paid = any(isinstance(s.action, TakeReward) and s.action.prize is Prize.CAKE for s in hypothesis.steps(earned.turn))
    if paid and earned.player in earned.activation.winners and hypothesis.game.player(earned.player).cards:
        game, cost = _with(hypothesis.game, piece, 1).drawing(earned.player, -1), context.costs.card + TIE_BREAK
        yield record_change(hypothesis, context, game, cost, turn=earned.turn, action=PlayCake(piece.cell))


def _extra_reward(
    hypothesis: Hypothesis, piece: PieceAt, earned: TurnRewards, cost: float, context: Context
) -> Iterator[Hypothesis]:
    """Those who take a reward that is not theirs have won the room, or tied for it."""
    game, costs, room, prize = (
        _with(hypothesis.game, piece, 1),
        context.costs,
        earned.activation.room,
        Prize(piece.kind),
    )
    taker = piece.colour or next(iter(earned.activation.winners or room.strongest), None)
    if earned.activation.cell is None or taker is None or taker not in room.strongest:
        return
    action = TakeReward(taker, prize, piece.cell)
    foul = Foul(Rule.REWARD_NOT_EARNED, (earned.activation.cell, piece.cell), taker, prize)
    if taker not in earned.activation.winners or earned.activation.face.entered:
        unprinted = room.rewards is None or not getattr(room.rewards, prize)
        # On a tile that is on both edges, a bonus can break the tie unseen.
        query = Query.UNCLEAR_TABLE if earned.activation.cell in earned.edge else None
        yield _called(hypothesis, game, foul, context, earned.turn, action, cost + 2 * TIE_BREAK * unprinted, query)
    elif not earned.activation.face.sure:
        large_icon = piece.colour is None  # the turret's and the cube's are seldom overlooked
        cost += costs.unread_face * ((room.rewards is not None) + large_icon) + TIE_BREAK
        yield record_change(hypothesis, context, game, cost, turn=earned.turn, action=action)
    elif (taker, prize) != (
        earned.player,
        Prize.SUBJECT,
    ) or earned.bonus.earned is not False:  # that is far more often a bonus
        cost, calls = (
            cost + costs.misread_face + TIE_BREAK,
            judge_fouls(hypothesis, [foul], context, Query.UNKNOWN_REWARDS)[1],
        )
        yield record_change(hypothesis, context, game, cost, turn=earned.turn, action=action, calls=calls)


def _kept(hypothesis: Hypothesis, piece: PieceAt, earned: TurnRewards, context: Context) -> Hypothesis:
    assert earned.activation.cell is not None
    (cell, kind, colour), game = piece, _with(hypothesis.game, piece, 1)
    if game.activated == earned.activation.cell:
        game = _with(game, piece._replace(cell=earned.activation.cell), -1)
    else:
        game = _burnt(game, piece, -1)
    rule = Rule.CAKE_NOT_BURNT if kind == CAKE else Rule.PIECE_NOT_RETURNED
    called = _called(hypothesis, game, Foul(rule, (earned.activation.cell, cell), colour, kind), context, earned.turn)
    cakes = (colour,) if colour and kind == CAKE else ()
    activation = earned.activation._replace(room=earned.activation.room.minus(cakes=cakes))
    return called.with_rewards(earned._replace(activation=activation))


def without_cause(hypothesis: Hypothesis, piece: PieceAt, more: int, context: Context) -> Iterator[Hypothesis]:
    (cell, kind, colour), game, turn = piece, _with(hypothesis.game, piece, more), latest_turn(hypothesis, context)
    for other in misfits(hypothesis, context):
        if other.piece[1:] == piece[1:] and (other.seen - other.held) * more < 0:
            rooms = (other.piece.cell, cell) if more > 0 else (cell, other.piece.cell)
            foul = Foul(Rule.PIECE_MOVED, rooms, colour, kind)
            yield _called(hypothesis, _with(game, other.piece, -more), foul, context, turn)
    if not game.over or hypothesis.game.over:  # no game ends on a question
        rule = Rule.PIECE_ADDED if more > 0 else Rule.PIECE_REMOVED
        yield _called(hypothesis, game, Foul(rule, (cell,), colour, kind), context, turn)


def put_right(hypothesis: Hypothesis, earlier: UnexplainedPiece, context: Context) -> Hypothesis:
    """An earlier change undone: a foul is mended, or a piece that was taken for destroyed was only hidden."""
    step, game = earlier.step, hypothesis.game
    for piece, more in step.changes.items():
        game = _with(game, piece, -more)
    if isinstance(step.action, CardAction) and step.player is not None:
        game = game.drawing(step.player, step.before.player(step.player).cards > 0)
    rules = [call.foul.rule for call in step.calls if call.foul]
    if isinstance(step.action, PlayIncinerator) or Rule.CAKE_NOT_BURNT in rules:
        game = _burnt(game, earlier.piece, earlier.more)
    promised = any(call.about in context.answers for call in step.calls)
    cost, news = context.costs.unseen if promised else context.costs.early, News.PUT_RIGHT if step.calls else None
    hypothesis = hypothesis.but(fouls=hypothesis.fouls.undoing(step))
    return record_change(hypothesis, context, game, cost, turn=step.turn, cancels=step, news=news)


def _called(
    hypothesis: Hypothesis,
    game: Game,
    foul: Foul,
    context: Context,
    turn: int,
    action: Action | None = None,
    cost: float = 0.0,
    query: Query | None = None,
) -> Hypothesis:
    penalty, calls = judge_fouls(hypothesis, [foul], context, query)
    return record_change(hypothesis, context, game, cost + penalty, turn=turn, action=action, calls=calls)


def _with(game: Game, piece: PieceAt, more: int) -> Game:
    return game.but(lab=with_piece(game.lab, piece, more))


def _burnt(game: Game, piece: PieceAt, more: int) -> Game:
    if piece.kind != CAKE or piece.colour is None:
        return game
    player = game.player(piece.colour)
    return game.with_player(player._replace(burnt=max(0, player.burnt + more)))
