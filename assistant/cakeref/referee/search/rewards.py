"""Finds where bonuses and rewards were placed. Players place them in any order, before the tile is laid or after."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from cakeref.referee.model.evidence import Mismatch
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import Finding, InferredAction
from cakeref.referee.model.piece_counts import SUBJECT, PieceAt, count_of, with_piece
from cakeref.referee.model.turn_rewards import TurnRewards
from cakeref.referee.model.verdict import NoticeKind, QuestionKind
from cakeref.referee.search.apply_action import add_change, add_step, play, with_bonus_as_card
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import mismatches, misread_cost
from cakeref.referee.search.foul_decision import judge_fouls
from cakeref.rules import Cell, Due, Foul, Prize, Rule, TakeBonus, TakeReward, Token
from cakeref.rules.action import placing

BRANCHES = 4  # This many ways of placing a turn's rewards are kept.
_TOKENS = (Prize.TURRET, Prize.CUBE)


class _PendingReward(NamedTuple):
    turn: int
    due: Due
    bonus: InferredAction | None = None  # for a bonus, the step that took it as a card


def cheapest(hypotheses: list[Hypothesis], context: Context) -> list[Hypothesis]:
    if len(hypotheses) < 2:
        return hypotheses
    ranked = sorted((h.cost + misread_cost(h, context), at) for at, h in enumerate(hypotheses))
    return [hypotheses[at] for cost, at in ranked[:BRANCHES] if cost <= ranked[0][0] + context.costs.beam_margin]


def take_bonus(hypothesis: Hypothesis, activated: Cell, context: Context) -> Hypothesis:
    """Takes the bonus as a subject if more new ones are seen than the activated room gives, and otherwise as a card."""
    game = hypothesis.game
    if game.bonus_due:
        new = _new_subjects(hypothesis, context)
        if sum(m.seen - m.expected for m in new) > game.payout(activated).count(Due(game.turn, Prize.SUBJECT)):
            changed_at, doubted = context.evidence.changed_at, context.costs.brief_misreading
            for mismatch in sorted(new, key=lambda m: (m.cost < doubted, changed_at(m.piece, m.expected + 1) or 0)):
                # A subject in the turret's room is a victim that has not been picked up yet.
                if not (game.deadly(mismatch.piece.cell) or TakeBonus(mismatch.piece.cell).fouls(game)):
                    return play(hypothesis, TakeBonus(mismatch.piece.cell), context)
    return with_bonus_as_card(hypothesis, context)


def place_visible_rewards(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Places the rewards that are clearly seen on the table, before their tile is recycled."""
    for pending in _pending_rewards(hypothesis):
        if pending.turn == hypothesis.turn.number and pending.bonus is None and pending.due.prize not in _TOKENS:
            ways = [
                (cost, cell)
                for cost, cell in _targets(hypothesis, pending, context)
                if cell in hypothesis.game.new_edge
            ]
            if ways and min(ways)[0] < -context.costs.late:
                hypothesis = _with_placed(hypothesis, pending, min(ways)[1], context)
    return hypothesis


def place_rewards(hypothesis: Hypothesis, context: Context) -> list[Hypothesis]:
    """The likeliest ways to place what is still owed, or to leave it unplaced."""
    game = hypothesis.game
    if game.bonus_due and not game.over and _new_subjects(hypothesis, context):
        hypothesis = with_bonus_as_card(hypothesis, context)
    branches = [hypothesis]
    for pending in _pending_rewards(hypothesis):
        grown = []
        for branch in branches:
            earned = branch.rewards_of(pending.turn)
            no_penalty = pending.bonus or earned.payment.shortfall or _awaits_recycling(branch, earned)
            unpaid = 0.0 if no_penalty else _unpaid_cost(branch, earned, pending.due, context)
            ways = [(unpaid, None), *_targets(branch, pending, context)]
            for cost, cell in sorted(ways, key=lambda way: way[0])[: BRANCHES - 1]:
                if cell is None:
                    grown.append(branch.but(cost=branch.cost + unpaid))
                elif cost < unpaid + context.costs.unseen * bool(unpaid):
                    grown.append(_with_placed(branch, pending, cell, context))
        branches = cheapest(grown, context)
    return [_with_missing_rewards_found(branch, context) for branch in branches]


def lateness_cost(hypothesis: Hypothesis, turn: int, piece: PieceAt, context: Context) -> float:
    """The cost of assuming that a new piece was placed for `turn` before the next player did anything."""
    begun = [step.reading for step in hypothesis.steps(turn + 1) if step.reading is not None and step.player]
    came = context.evidence.arrival(piece, count_of(hypothesis.game.lab, piece) + 1) if begun else None
    if came is None or came[1] < min(begun):
        return 0.0
    return context.costs.unseen if came[0] + 1 < min(begun) else inf


def _new_subjects(hypothesis: Hypothesis, context: Context) -> list[Mismatch]:
    own = (SUBJECT, hypothesis.game.turn)
    return [m for m in mismatches(hypothesis, context) if m.piece[1:] == own and m.seen > m.expected]


def _pending_rewards(hypothesis: Hypothesis) -> list[_PendingReward]:
    """What may still be placed. Tokens come last, since the turret also destroys the new subjects."""
    found = []
    for earned in hypothesis.rewards:
        found += [_PendingReward(earned.turn, due) for due in earned.payment.owed]
        found += [_PendingReward(earned.turn, Due(earned.player, Prize.SUBJECT), card) for card in earned.bonus.cards]
    return sorted(found, key=lambda pending: (pending.due.prize in _TOKENS, pending.turn))


def _awaits_recycling(hypothesis: Hypothesis, earned: TurnRewards) -> bool:
    return earned.turn == hypothesis.turn.number and hypothesis.game.activated is not None


def _piece(due: Due, cell: Cell) -> PieceAt:
    return PieceAt(cell, due.prize.value, None if due.prize in _TOKENS else due.colour)


def _targets(hypothesis: Hypothesis, pending: _PendingReward, context: Context) -> Iterator[tuple[float, Cell]]:
    """The cells where a reward could have been put, each with what that would add to the cost."""
    game, earned, due = hypothesis.game, hypothesis.rewards_of(pending.turn), pending.due
    wanted = [m for m in mismatches(hypothesis, context) if m.piece[1:] == _piece(due, Cell(0, 0))[1:]]
    arrived = [mismatch.piece.cell for mismatch in wanted if mismatch.seen > mismatch.expected]
    if due.prize in _TOKENS:
        went_with_tile = [earned.activation.cell] if wanted and not arrived and earned.activation.cell else []
        before = hypothesis.cost + misread_cost(hypothesis, context)
        for cell in (*arrived, *went_with_tile):
            after = _with_placed(hypothesis, pending, cell, context)
            yield after.cost + misread_cost(after, context) - before, cell
        return
    for cell in dict.fromkeys((*earned.edge, *game.new_edge, *arrived)):
        piece = _piece(due, cell)
        if cell in game.lab and not (due.prize is Prize.SUBJECT and game.deadly(cell)):
            count = count_of(game.lab, piece)
            missing = max(1, context.evidence.seen(piece) - count)
            cost_with_all = context.count_cost(hypothesis, piece, count + missing)
            cost = (cost_with_all - context.count_cost(hypothesis, piece, count)) / missing
            if cost < context.costs.missed_piece:
                # The piece is not seen here, but it may have been misread as another.
                if count >= context.evidence.seen(piece):
                    before = misread_cost(hypothesis, context)
                    placed = hypothesis.but(game=game.but(lab=with_piece(game.lab, piece, 1)))
                    cost = misread_cost(placed, context) - before
                yield cost + _placing_cost(hypothesis, pending, cell, context)[0], cell


def _placing_cost(
    hypothesis: Hypothesis, pending: _PendingReward, cell: Cell, context: Context
) -> tuple[float, tuple[Finding, ...]]:
    game, earned, due, costs = hypothesis.game, hypothesis.rewards_of(pending.turn), pending.due, context.costs
    fouls = list(placing(game, *due, cell)) if cell in game.lab else []
    if fouls and (cell in earned.edge or cell in context.tiles_laid(hypothesis) or due.prize is Prize.TURRET):
        # The edge has moved since, and the room that the turret came through may have been recycled.
        fouls = [
            foul
            for foul in fouls
            if foul.rule is Rule.SUPPLY_EMPTY or (due.prize is Prize.TURRET and _awaits_recycling(hypothesis, earned))
        ]
    cost, findings = judge_fouls(hypothesis, fouls, context) if fouls else (0.0, ())
    # A very late bonus costs more than the foul that looks the same.
    cost += min(
        lateness_cost(hypothesis, pending.turn, _piece(due, cell), context),
        costs.rare_foul if pending.bonus else costs.late,
    )
    return cost, findings


def _with_placed(hypothesis: Hypothesis, pending: _PendingReward, cell: Cell, context: Context) -> Hypothesis:
    game, earned, due = hypothesis.game, hypothesis.rewards_of(pending.turn), pending.due
    cost, findings = _placing_cost(hypothesis, pending, cell, context)
    action: TakeBonus | TakeReward = TakeReward(*due, cell)
    if cell in game.lab:
        lab = action.force(game.but(done=frozenset())).lab
    else:
        lab = game.lab.with_token(Token(due.prize), None)
    after, cancels = game.but(lab=lab), pending.bonus
    if pending.bonus:
        action, after = TakeBonus(cell), after.drawing(due.colour, -min(1, game.player(due.colour).cards))
        earned = earned.with_bonus_cards(tuple(card for card in earned.bonus.cards if card is not pending.bonus))
    else:
        earned = earned._replace(payment=earned.payment.after_placing(due))
        after = after.but(owed=earned.payment.owed) if _awaits_recycling(hypothesis, earned) else after
        cancels = None if earned.payment.owed else earned.payment.shortfall
    notice = NoticeKind.PUT_RIGHT if cancels and cancels.findings else None
    hypothesis = hypothesis.with_rewards(earned)
    return add_change(
        hypothesis,
        context,
        after,
        cost,
        turn=pending.turn,
        action=action,
        findings=findings,
        cancels=cancels,
        notice=notice,
    )


def _may_go_unplaced(hypothesis: Hypothesis, earned: TurnRewards, due: Due, context: Context) -> bool:
    """Whether this reward can be declined, or could be placed and lost at once, or is more than the supply holds."""
    game = hypothesis.game
    if not game.must_take(due) or earned.activation.cell in earned.edge:
        return True
    if due.prize is Prize.CAKE:
        return not game.cake_supply(due.colour)
    supply = game.subject_supply(due.colour) - earned.activation.room.subjects.count(due.colour)
    return supply <= 0 or game.lab.find(Token.TURRET) in (*earned.edge, *game.new_edge)


def _unpaid_cost(hypothesis: Hypothesis, earned: TurnRewards, due: Due, context: Context) -> float:
    certain = (
        earned.activation.face.sure
        and not hypothesis.turn.partly_seen
        and not _may_go_unplaced(hypothesis, earned, due, context)
    )
    return context.costs.misread_face if certain else context.costs.unread_face


def _with_missing_rewards_found(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Records the rewards that are missing. They may still come, so the transcript shows this only in the next turn."""
    for earned in hypothesis.rewards:
        game, activation, payment = hypothesis.game, earned.activation, earned.payment
        if not payment.owed or payment.shortfall or _awaits_recycling(hypothesis, earned) or activation.cell is None:
            continue
        missed = [
            due
            for due in payment.owed
            if activation.face.sure and not _may_go_unplaced(hypothesis, earned, due, context)
        ]
        may_be_hidden = any(
            game.lab[c].subjects or context.evidence.covered(c) for c in (*earned.edge, *game.new_edge) if c in game.lab
        )
        question = None
        if (
            not activation.face.entered
            and (payment.begun or len(missed) < 2)
            and sum(activation.room.rewards or ()) > 1
        ):
            question = QuestionKind.UNKNOWN_REWARDS
        elif may_be_hidden and len(missed) < 2 and not activation.face.entered:
            question = QuestionKind.UNCLEAR_TABLE
        fouls = [Foul(Rule.REWARD_MISSING, (activation.cell,), *due) for due in dict.fromkeys(missed)]
        hypothesis = add_step(
            hypothesis, context, game, turn=earned.turn, findings=judge_fouls(hypothesis, fouls, context, question)[1]
        )
        hypothesis = hypothesis.with_rewards(earned._replace(payment=payment._replace(shortfall=hypothesis.last)))
    return hypothesis
