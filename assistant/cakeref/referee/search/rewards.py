"""Bonuses and rewards. Players place them in any order, before the tile is laid or after."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from cakeref.referee.model.evidence import Misfit
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.inferred_action import Call, InferredAction
from cakeref.referee.model.labs import SUBJECT, PieceAt, count_of, with_piece
from cakeref.referee.model.turn_rewards import TurnRewards
from cakeref.referee.results.verdict import News, Query
from cakeref.referee.search.advance import play, record, record_change, with_bonus_as_card
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import misfits, misread_cost
from cakeref.referee.search.foul_decision import judge_fouls
from cakeref.rules import Cell, Due, Foul, Prize, Rule, TakeBonus, TakeReward, Token
from cakeref.rules.action import placing

BRANCHES = 4  # ways of placing a turn's rewards that are followed
_TOKENS = (Prize.TURRET, Prize.CUBE)


class _Claim(NamedTuple):
    turn: int
    due: Due
    bonus: InferredAction | None = None  # the card that was drawn, unless the subject was taken


def cheapest(hypotheses: list[Hypothesis], context: Context) -> list[Hypothesis]:
    if len(hypotheses) < 2:
        return hypotheses
    ranked = sorted((h.cost + misread_cost(h, context), at) for at, h in enumerate(hypotheses))
    return [hypotheses[at] for cost, at in ranked[:BRANCHES] if cost <= ranked[0][0] + context.costs.margin]


def take_bonus(hypothesis: Hypothesis, activated: Cell, context: Context) -> Hypothesis:
    """A subject where more have turned up than the room about to be activated will pay, and otherwise a card."""
    game = hypothesis.game
    if game.bonus_due:
        new = _new_subjects(hypothesis, context)
        if sum(m.seen - m.held for m in new) > game.payout(activated).count(Due(game.turn, Prize.SUBJECT)):
            since, doubted = context.evidence.since, context.costs.passing
            for misfit in sorted(new, key=lambda m: (m.cost < doubted, since(m.piece, m.held + 1) or 0)):
                if not TakeBonus(misfit.piece.cell).fouls(game):
                    return play(hypothesis, TakeBonus(misfit.piece.cell), context)
    return with_bonus_as_card(hypothesis, context)


def pay_what_shows(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Places the rewards that plainly stand on the table, before their tile is recycled."""
    for claim in _claims(hypothesis):
        if claim.turn == hypothesis.turn.number and claim.bonus is None and claim.due.prize not in _TOKENS:
            ways = [
                (cost, cell) for cost, cell in _targets(hypothesis, claim, context) if cell in hypothesis.game.new_edge
            ]
            if ways and min(ways)[0] < -context.costs.late:
                hypothesis = _placed(hypothesis, claim, min(ways)[1], context)
    return hypothesis


def pay(hypothesis: Hypothesis, context: Context) -> list[Hypothesis]:
    """The likeliest ways to place what is still due, or to leave it."""
    game = hypothesis.game
    if game.bonus_due and not game.over and _new_subjects(hypothesis, context):
        hypothesis = with_bonus_as_card(hypothesis, context)
    branches = [hypothesis]
    for claim in _claims(hypothesis):
        grown = []
        for branch in branches:
            earned = branch.rewards_of(claim.turn)
            weighed = claim.bonus or earned.payment.shortfall or _goes_on(branch, earned)
            unpaid = 0.0 if weighed else _unpaid_cost(branch, earned, claim.due, context)
            ways = [(unpaid, None), *_targets(branch, claim, context)]
            for cost, cell in sorted(ways, key=lambda way: way[0])[: BRANCHES - 1]:
                if cell is None:
                    grown.append(branch.but(cost=branch.cost + unpaid))
                elif cost < unpaid + context.costs.unseen * bool(unpaid):
                    grown.append(_placed(branch, claim, cell, context))
        branches = cheapest(grown, context)
    return [_with_unpaid_called(branch, context) for branch in branches]


def lateness(hypothesis: Hypothesis, turn: int, piece: PieceAt, context: Context) -> float:
    """What it costs to hold that a new piece was there before the player after that turn did anything."""
    begun = [step.reading for step in hypothesis.steps(turn + 1) if step.reading is not None and step.player]
    came = context.evidence.arrival(piece, count_of(hypothesis.game.lab, piece) + 1) if begun else None
    if came is None or came[1] < min(begun):
        return 0.0
    return context.costs.unseen if came[0] + 1 < min(begun) else inf


def _new_subjects(hypothesis: Hypothesis, context: Context) -> list[Misfit]:
    own = (SUBJECT, hypothesis.game.turn)
    return [misfit for misfit in misfits(hypothesis, context) if misfit.piece[1:] == own and misfit.seen > misfit.held]


def _claims(hypothesis: Hypothesis) -> list[_Claim]:
    """Tokens come last, since the turret also destroys the new subjects."""
    claims = []
    for earned in hypothesis.rewards:
        claims += [_Claim(earned.turn, due) for due in earned.payment.owed]
        claims += [_Claim(earned.turn, Due(earned.player, Prize.SUBJECT), card) for card in earned.bonus.cards]
    return sorted(claims, key=lambda claim: (claim.due.prize in _TOKENS, claim.turn))


def _goes_on(hypothesis: Hypothesis, earned: TurnRewards) -> bool:
    return earned.turn == hypothesis.turn.number and hypothesis.game.activated is not None


def _piece(due: Due, cell: Cell) -> PieceAt:
    return PieceAt(cell, due.prize.value, None if due.prize in _TOKENS else due.colour)


def _targets(hypothesis: Hypothesis, claim: _Claim, context: Context) -> Iterator[tuple[float, Cell]]:
    """Where it could have been put, and what that would add to the cost."""
    game, earned, due = hypothesis.game, hypothesis.rewards_of(claim.turn), claim.due
    wanted = [m for m in misfits(hypothesis, context) if m.piece[1:] == _piece(due, Cell(0, 0))[1:]]
    come = [misfit.piece.cell for misfit in wanted if misfit.seen > misfit.held]
    if due.prize in _TOKENS:
        went_with_tile = [earned.activation.cell] if wanted and not come and earned.activation.cell else []
        before = hypothesis.cost + misread_cost(hypothesis, context)
        for cell in (*come, *went_with_tile):
            after = _placed(hypothesis, claim, cell, context)
            yield after.cost + misread_cost(after, context) - before, cell
        return
    for cell in dict.fromkeys((*earned.edge, *game.new_edge, *come)):
        piece = _piece(due, cell)
        if cell in game.lab and not (due.prize is Prize.SUBJECT and game.deadly(cell)):
            count = count_of(game.lab, piece)
            short = max(1, context.evidence.seen(piece) - count)
            cost = (context.price(hypothesis, piece, count + short) - context.price(hypothesis, piece, count)) / short
            if cost < context.costs.missed_piece:
                if count >= context.evidence.seen(piece):  # it is not seen, but may have been taken for another piece
                    before = misread_cost(hypothesis, context)
                    placed = hypothesis.but(game=game.but(lab=with_piece(game.lab, piece, 1)))
                    cost = misread_cost(placed, context) - before
                yield cost + _surprise(hypothesis, claim, cell, context)[0], cell


def _surprise(hypothesis: Hypothesis, claim: _Claim, cell: Cell, context: Context) -> tuple[float, tuple[Call, ...]]:
    game, earned, due, costs = hypothesis.game, hypothesis.rewards_of(claim.turn), claim.due, context.costs
    fouls = list(placing(game, *due, cell)) if cell in game.lab else []
    if fouls and (cell in earned.edge or cell in context.tiles_laid(hypothesis) or due.prize is Prize.TURRET):
        # The edge has moved since, and a way for the turret may have gone with the tile.
        fouls = [
            foul
            for foul in fouls
            if foul.rule is Rule.SUPPLY_EMPTY or (due.prize is Prize.TURRET and _goes_on(hypothesis, earned))
        ]
    cost, calls = judge_fouls(hypothesis, fouls, context) if fouls else (0.0, ())
    # A bonus that late is dearer than the foul that looks the same.
    cost += min(
        lateness(hypothesis, claim.turn, _piece(due, cell), context), costs.rare_foul if claim.bonus else costs.late
    )
    return cost, calls


def _placed(hypothesis: Hypothesis, claim: _Claim, cell: Cell, context: Context) -> Hypothesis:
    game, earned, due = hypothesis.game, hypothesis.rewards_of(claim.turn), claim.due
    cost, calls = _surprise(hypothesis, claim, cell, context)
    action: TakeBonus | TakeReward = TakeReward(*due, cell)
    if cell in game.lab:
        lab = action.force(game.but(done=frozenset())).lab
    else:
        lab = game.lab.with_token(Token(due.prize), None)
    after, cancels = game.but(lab=lab), claim.bonus
    if claim.bonus:
        action, after = TakeBonus(cell), after.drawing(due.colour, -min(1, game.player(due.colour).cards))
        earned = earned.with_bonus_cards(tuple(card for card in earned.bonus.cards if card is not claim.bonus))
    else:
        earned = earned._replace(payment=earned.payment.after_placing(due))
        after = after.but(owed=earned.payment.owed) if _goes_on(hypothesis, earned) else after
        cancels = None if earned.payment.owed else earned.payment.shortfall
    news = News.PUT_RIGHT if cancels and cancels.calls else None
    hypothesis = hypothesis.with_rewards(earned)
    step = {"turn": claim.turn, "action": action, "calls": calls, "cancels": cancels, "news": news}
    return record_change(hypothesis, context, after, cost, **step)


def _may_leave(hypothesis: Hypothesis, earned: TurnRewards, due: Due, context: Context) -> bool:
    """Whether this reward can be declined, or be placed and lost at once, or lies beyond the supply."""
    game = hypothesis.game
    if due.prize in _TOKENS or not game.must_take(due) or earned.activation.cell in earned.edge:
        return True
    if due.prize is Prize.CAKE:
        return not game.cake_supply(due.colour)
    supply = game.subject_supply(due.colour) - earned.activation.room.subjects.count(due.colour)
    return supply <= 0 or game.lab.find(Token.TURRET) in (*earned.edge, *game.new_edge)


def _unpaid_cost(hypothesis: Hypothesis, earned: TurnRewards, due: Due, context: Context) -> float:
    certain = (
        earned.activation.face.sure
        and not hypothesis.turn.partly_seen
        and not _may_leave(hypothesis, earned, due, context)
    )
    return context.costs.misread_face if certain else context.costs.unread_face


def _with_unpaid_called(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """The transcript holds these calls back until the next player acts, since the rewards may still come."""
    for earned in hypothesis.rewards:
        if (
            not earned.payment.owed
            or earned.payment.shortfall
            or _goes_on(hypothesis, earned)
            or earned.activation.cell is None
        ):
            continue
        game = hypothesis.game
        missed = [
            due
            for due in earned.payment.owed
            if earned.activation.face.sure and not _may_leave(hypothesis, earned, due, context)
        ]
        cover = any(
            game.lab[c].subjects or context.evidence.covered(c) for c in (*earned.edge, *game.new_edge) if c in game.lab
        )
        query = None
        if (
            not earned.activation.face.entered
            and (earned.payment.begun or len(missed) < 2)
            and sum(earned.activation.room.rewards or ()) > 1
        ):
            query = Query.UNKNOWN_REWARDS
        elif cover and len(missed) < 2 and not earned.activation.face.entered:
            query = Query.UNCLEAR_TABLE
        fouls = [Foul(Rule.REWARD_MISSING, (earned.activation.cell,), *due) for due in dict.fromkeys(missed)]
        hypothesis = record(
            hypothesis, context, game, turn=earned.turn, calls=judge_fouls(hypothesis, fouls, context, query)[1]
        )
        hypothesis = hypothesis.with_rewards(
            earned._replace(payment=earned.payment._replace(shortfall=hypothesis.last))
        )
    return hypothesis
