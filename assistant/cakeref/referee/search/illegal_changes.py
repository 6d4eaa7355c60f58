"""Names the rule that was broken when a piece came, went or moved and no action explains it."""

from collections.abc import Iterator
from math import inf

from cakeref.referee.model.hypothesis import Hypothesis, UnexplainedPiece
from cakeref.referee.model.piece_counts import CAKE, SUBJECT, PieceAt, counts_in, with_piece
from cakeref.referee.model.turn_rewards import TurnRewards
from cakeref.referee.model.verdict import NoticeKind, QuestionKind
from cakeref.referee.search.apply_action import add_change, turn_of_change
from cakeref.referee.search.characters import after_card
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.differences import mismatches
from cakeref.referee.search.foul_decision import judge_fouls
from cakeref.referee.search.rewards import lateness_cost
from cakeref.rules import (
    Action,
    Activate,
    CardAction,
    Due,
    Foul,
    Game,
    PlayCake,
    PlayIncinerator,
    Prize,
    Rule,
    TakeBonus,
    TakeReward,
)
from cakeref.rules.turn import one_tile_can_pay


def unearned_piece(hypothesis: Hypothesis, piece: PieceAt, context: Context) -> Iterator[Hypothesis]:
    """Explains a new piece as a bonus or a reward that was not earned, or as a piece kept from the recycled room."""
    (cell, kind, colour), game = piece, _with(hypothesis.game, piece, 1)
    if kind == SUBJECT and game.deadly(cell):
        foul = Foul(Rule.TURRET_SURVIVED, (cell,), colour, kind)
        yield _with_foul(hypothesis, game, foul, context, turn_of_change(hypothesis, context))
        return
    for earned in hypothesis.rewards:
        late = lateness_cost(hypothesis, earned.turn, piece, context)
        if late == inf:
            continue
        early = earned is not hypothesis.rewards[-1] and not lateness_cost(hypothesis, earned.turn - 1, piece, context)
        cost = context.costs.unseen if early else TIE_BREAK * bool(late)
        if earned.activation.cell is not None and counts_in(earned.activation.room).get(piece[1:]):
            yield _kept_from_recycled_room(hypothesis, piece, earned, context)
        if colour is not None and cell not in (*earned.edge, *game.new_edge):
            continue
        yield from _extra_reward(hypothesis, piece, earned, cost, context)
        if (kind, colour) == (CAKE, earned.player) and not context.no_cards:
            yield from _cake_card(hypothesis, piece, earned, context)
        if (kind, colour) == (SUBJECT, earned.player) and earned.bonus.moved:
            foul = Foul(Rule.BONUS_NOT_EARNED, (cell,), colour, kind)
            yield _with_foul(hypothesis, game, foul, context, earned.turn, TakeBonus(cell), cost + TIE_BREAK)


def _cake_card(hypothesis: Hypothesis, piece: PieceAt, earned: TurnRewards, context: Context) -> Iterator[Hypothesis]:
    """Explains a new cake by a cake card. The card's cake was taken for a reward, and the reward was seen later."""
    paid = any(isinstance(s.action, TakeReward) and s.action.prize is Prize.CAKE for s in hypothesis.steps(earned.turn))
    if paid and earned.player in earned.activation.winners and hypothesis.game.player(earned.player).cards:
        game, cost = _with(hypothesis.game, piece, 1).drawing(earned.player, -1), context.costs.card + TIE_BREAK
        played = add_change(hypothesis, context, game, cost, turn=earned.turn, action=PlayCake(piece.cell))
        yield after_card(hypothesis, played, context)


def _extra_reward(
    hypothesis: Hypothesis, piece: PieceAt, earned: TurnRewards, cost: float, context: Context
) -> Iterator[Hypothesis]:
    """Explains a new piece as an unearned reward. Only a player who won the room, or tied for it, would take one."""
    game, costs, activation = _with(hypothesis.game, piece, 1), context.costs, earned.activation
    room, prize = activation.room, Prize(piece.kind)
    taker = piece.colour or next(iter(activation.winners or room.strongest), None)
    if activation.cell is None or taker is None or taker not in room.strongest:
        return
    action = TakeReward(taker, prize, piece.cell)
    foul = Foul(Rule.REWARD_NOT_EARNED, (activation.cell, piece.cell), taker, prize)
    if taker not in activation.winners or activation.face.entered or not _could_be_paid(hypothesis, earned, action):
        unprinted = room.rewards is None or not getattr(room.rewards, prize)
        # If the tile is on both edges, an unseen bonus subject may have broken the tie.
        question = QuestionKind.UNCLEAR_TABLE if activation.cell in earned.edge else None
        yield _with_foul(
            hypothesis, game, foul, context, earned.turn, action, cost + 2 * TIE_BREAK * unprinted, question
        )
    elif not activation.face.sure:
        large_icon = piece.colour is None  # The turret's and the cube's icons are seldom overlooked.
        cost += costs.unread_face * ((room.rewards is not None) + large_icon) + TIE_BREAK
        yield add_change(hypothesis, context, game, cost, turn=earned.turn, action=action)
    # The mover's own extra subject is far more often a bonus that was not earned than a misread face.
    elif (taker, prize) != (earned.player, Prize.SUBJECT) or not earned.bonus.none_earned:
        cost = cost + costs.misread_face + TIE_BREAK
        _, findings = judge_fouls(hypothesis, [foul], context, QuestionKind.UNKNOWN_REWARDS)
        yield add_change(hypothesis, context, game, cost, turn=earned.turn, action=action, findings=findings)


def _could_be_paid(hypothesis: Hypothesis, earned: TurnRewards, reward: TakeReward) -> bool:
    """Whether any face would pay this reward on top of those taken, under the character of that moment."""
    steps = list(hypothesis.steps(earned.turn))
    activated = next((step.before for step in steps if isinstance(step.action, Activate)), None)
    rewards = [*(step.action for step in steps if isinstance(step.action, TakeReward)), reward]
    dues = [Due(one.colour, one.prize) for one in rewards]
    return activated is None or one_tile_can_pay(activated.but(activated=earned.activation.cell), dues)


def _kept_from_recycled_room(
    hypothesis: Hypothesis, piece: PieceAt, earned: TurnRewards, context: Context
) -> Hypothesis:
    activation = earned.activation
    assert activation.cell is not None
    (cell, kind, colour), game = piece, _with(hypothesis.game, piece, 1)
    if game.activated == activation.cell:
        game = _with(game, piece._replace(cell=activation.cell), -1)
    else:
        game = _with_burnt(game, piece, -1)
    rule = Rule.CAKE_NOT_BURNT if kind == CAKE else Rule.PIECE_NOT_RETURNED
    called = _with_foul(hypothesis, game, Foul(rule, (activation.cell, cell), colour, kind), context, earned.turn)
    cakes = (colour,) if colour and kind == CAKE else ()
    activation = activation._replace(room=activation.room.minus(cakes=cakes))
    return called.with_rewards(earned._replace(activation=activation))


def without_cause(hypothesis: Hypothesis, piece: PieceAt, delta: int, context: Context) -> Iterator[Hypothesis]:
    """Explains a difference as a piece that was simply moved, added or removed."""
    (cell, kind, colour), game, turn = piece, _with(hypothesis.game, piece, delta), turn_of_change(hypothesis, context)
    for other in mismatches(hypothesis, context):
        if other.piece[1:] == piece[1:] and (other.seen - other.expected) * delta < 0:
            rooms = (other.piece.cell, cell) if delta > 0 else (cell, other.piece.cell)
            foul = Foul(Rule.PIECE_MOVED, rooms, colour, kind)
            yield _with_foul(hypothesis, _with(game, other.piece, -delta), foul, context, turn)
    if not game.over or hypothesis.game.over:  # These fouls are only questions, so they must not end the game.
        rule = Rule.PIECE_ADDED if delta > 0 else Rule.PIECE_REMOVED
        yield _with_foul(hypothesis, game, Foul(rule, (cell,), colour, kind), context, turn)


def put_right(hypothesis: Hypothesis, earlier: UnexplainedPiece, context: Context) -> Hypothesis:
    """Undoes an earlier change: a foul is put right, or a piece that seemed destroyed was only hidden."""
    step, game = earlier.step, without_change(hypothesis.game, earlier)
    promised = any(finding.key in context.answers for finding in step.findings)
    cost, notice = (
        context.costs.unseen if promised else context.costs.early,
        NoticeKind.PUT_RIGHT if step.findings else None,
    )
    hypothesis = hypothesis.but(fouls=hypothesis.fouls.undoing(step))
    return add_change(hypothesis, context, game, cost, turn=step.turn, cancels=step, notice=notice)


def without_change(game: Game, earlier: UnexplainedPiece) -> Game:
    """The game with all that the piece's step did undone."""
    step = earlier.step
    for piece, delta in step.changes.items():
        game = _with(game, piece, -delta)
    if isinstance(step.action, CardAction) and step.player is not None:
        game = game.drawing(step.player, step.before.player(step.player).cards > 0)
    rules = [finding.foul.rule for finding in step.findings if finding.foul]
    if isinstance(step.action, PlayIncinerator) or Rule.CAKE_NOT_BURNT in rules:
        game = _with_burnt(game, earlier.piece, earlier.delta)
    return game


def _with_foul(
    hypothesis: Hypothesis,
    game: Game,
    foul: Foul,
    context: Context,
    turn: int,
    action: Action | None = None,
    cost: float = 0.0,
    question: QuestionKind | None = None,
) -> Hypothesis:
    penalty, findings = judge_fouls(hypothesis, [foul], context, question)
    return add_change(hypothesis, context, game, cost + penalty, turn=turn, action=action, findings=findings)


def _with(game: Game, piece: PieceAt, delta: int) -> Game:
    return game.but(lab=with_piece(game.lab, piece, delta))


def _with_burnt(game: Game, piece: PieceAt, delta: int) -> Game:
    if piece.kind != CAKE or piece.colour is None:
        return game
    player = game.player(piece.colour)
    return game.with_player(player._replace(burnt=max(0, player.burnt + delta)))
