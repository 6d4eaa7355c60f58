"""Extends a hypothesis by one action, and passes the turn on when it is complete."""

from typing import Any

from cakeref.referee.model.evidence import FaceEvidence
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import Finding, InferredAction
from cakeref.referee.model.piece_counts import SUBJECT, PieceAt, count_of
from cakeref.referee.model.turn_rewards import Activation, TurnRewards
from cakeref.referee.model.verdict import NoticeKind, QuestionKind
from cakeref.referee.search import characters
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.foul_decision import has_weak_evidence, judge_fouls
from cakeref.rules import Action, Activate, CardAction, Colour, Game, Move, Phase, Prize, Rule, TakeBonus, Token
from cakeref.rules.action import skipping

CARDS_ON_AN_UNREAD_FACE = 2  # A tile seldom gives more. A face that was read, but not surely, may hide one card.


def add_step(
    hypothesis: Hypothesis,
    context: Context,
    game: Game,
    cost: float = 0.0,
    *,
    turn: int | None = None,
    player: Colour | None = None,
    action: Action | None = None,
    findings: tuple[Finding, ...] = (),
    cancels: InferredAction | None = None,
    notice: NoticeKind | None = None,
) -> Hypothesis:
    """The hypothesis with one more step, which leads to `game`."""
    turn = hypothesis.turn.number if turn is None else turn
    step = InferredAction(
        hypothesis.last,
        context.point,
        turn,
        player,
        hypothesis.game,
        game,
        hypothesis.character,
        action,
        findings,
        cancels,
        notice,
    )
    cards, fouls = hypothesis.cards.with_holders_in(game), hypothesis.fouls.after(step)
    return hypothesis.but(game=game, cost=hypothesis.cost + cost, last=step, cards=cards, fouls=fouls)


def add_change(hypothesis: Hypothesis, context: Context, game: Game, cost: float = 0.0, **step: Any) -> Hypothesis:
    """Like `add_step`, for a piece that comes or goes outside the order of the phases. It may undo the game's end."""
    return next_turn_if_done(add_step(hypothesis, context, game, cost, **step), game.turn)


def turn_of_change(hypothesis: Hypothesis, context: Context) -> int:
    """The turn that a change belongs to. At a recycling, that is the turn which has just ended."""
    turn = hypothesis.turn
    just_recycled = turn.number > 0 and not turn.begun and context.tiles_laid(hypothesis)
    return turn.number - 1 if just_recycled else turn.number


def next_turn_if_done(hypothesis: Hypothesis, turn_was: Colour) -> Hypothesis:
    """Begins the next turn if this one is complete, even if it had seemed to end the game."""
    game = hypothesis.game
    if game.turn == turn_was:
        if len(game.done) < len(Phase) or game.bonus_due or game.over:
            return hypothesis
        game = game.begin_turn(game.next_colour)
    return hypothesis.but(
        game=game, turn=hypothesis.turn.following(), fouls=hypothesis.fouls.at_end_of(hypothesis.turn.number)
    )


def play(hypothesis: Hypothesis, action: Action, context: Context, cost: float = 0.0) -> Hypothesis:
    """The hypothesis after an action of the player on turn, legal or not."""
    if action.phase is Phase.CARDS:
        hypothesis = characters.with_card_in_hand(with_bonus_as_card(hypothesis, context), context)
    elif action.phase is not None:
        hypothesis = characters.with_unseen_cards_played(with_bonus_as_card(hypothesis, context), context)
    before, costs = hypothesis.game, context.costs
    # A reward that the camera has not seen may still be placed, so `place_rewards` decides whether it is missing.
    fouls = [
        foul for foul in action.fouls(before) if foul.rule is not Rule.REWARD_MISSING or not context.point.evidence
    ]
    question = QuestionKind.UNCLEAR_TABLE if fouls and has_weak_evidence(before, action, fouls, context) else None
    penalty, findings = judge_fouls(hypothesis, fouls, context, question) if fouls else (0.0, ())
    game, cards = action.force(before), hypothesis.cards
    earned, *earlier = _rewards_with_this_turn(hypothesis)
    match action:
        case CardAction():
            player = before.player(before.turn)
            held = player.cards + player.maybe_cards > 0
            cost += 0 if fouls and held else costs.card + costs.unseen * (held and not player.cards)
        case Move() if earned.bonus.moved:
            game = game.but(bonus_due=False)  # A second move earns no card, which could then excuse later fouls.
            cost += costs.late * _went_the_same_way(hypothesis, action)
        case Move():
            cards = cards if characters.pile_shows_shots(hypothesis, context) else cards.after_move(before)
            cost += (costs.foul - costs.card + 3 * TIE_BREAK) * _looks_like_a_group(hypothesis, action, context)
            earned = earned._replace(bonus=earned.bonus._replace(moved=True, none_earned=not game.bonus_due))
        case Activate(room=cell):
            face = context.evidence.face(cell) if context.point.evidence else FaceEvidence(sure=True, entered=True)
            activation = Activation(cell, before.lab[cell], before.paid(cell), face)
            earned = earned._replace(activation=activation).owing(game.owed)
            for colour in () if face.sure or Prize.CARD in before.rules.rewards_withheld else activation.winners:
                unread = CARDS_ON_AN_UNREAD_FACE if before.lab[cell].rewards is None else 1
                game = game.with_player(
                    game.player(colour)._replace(maybe_cards=before.player(colour).maybe_cards + unread)
                )
    shows_player = hypothesis.turn.begun or not hypothesis.turn.partly_seen or isinstance(action, Move | CardAction)
    player_shown = before.turn if shows_player else None
    after = add_step(hypothesis, context, game, cost + penalty, player=player_shown, action=action, findings=findings)
    if action == TakeBonus() and after.last:
        earned = earned.with_bonus_cards((*earned.bonus.cards, after.last))
    turn = after.turn if after.turn.begun else after.turn._replace(begun=shows_player)
    after = after.but(turn=turn, rewards=(earned, *earlier), cards=cards._replace(holders=after.cards.holders))
    if isinstance(action, CardAction) and action.spends_card(before):
        after = characters.after_card(hypothesis, after, context)
    return next_turn_if_done(after, before.turn)


def with_bonus_as_card(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Takes the bonus that is due as a card, since no new subject has been seen."""
    return play(hypothesis, TakeBonus(), context) if hypothesis.game.bonus_due else hypothesis


def _went_the_same_way(hypothesis: Hypothesis, move: Move) -> bool:
    """Subjects that go the same way one after another are one group, not two moves."""
    earlier = (step.action for step in hypothesis.steps(hypothesis.turn.number))
    return any(isinstance(action, Move) and action.rooms == move.rooms for action in earlier)


def _looks_like_a_group(hypothesis: Hypothesis, move: Move, context: Context) -> bool:
    """Whether a card has just sent the mover's subjects the same way, and they were never seen to arrive separately.

    That is legal, but it looks just like a group move that takes a bonus, so it should come out as a question.
    """
    step, own = hypothesis.last, PieceAt(move.target, SUBJECT, hypothesis.game.turn)
    if context.point.evidence is None or step is None or step.turn != hypothesis.turn.number:
        return False
    apart = context.evidence.changed_at(own, count_of(step.after.lab, own)) is not None
    return not apart and step.changes.keys() == {own, own._replace(cell=move.source)} and step.changes[own] > 0


def _rewards_with_this_turn(hypothesis: Hypothesis) -> tuple[TurnRewards, ...]:
    known, game = hypothesis.rewards, hypothesis.game
    if known and known[0].turn == hypothesis.turn.number:
        return known
    return TurnRewards(hypothesis.turn.number, game.turn, game.new_edge), *known[:1]


def abandon_turn(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Ends the turn without its remaining phases, which may be a foul."""
    after = with_bonus_as_card(hypothesis, context)
    if after.turn.number != hypothesis.turn.number:
        return after
    game = after.game
    cost, findings = judge_fouls(
        after, [foul for phase in Phase if phase not in game.done for foul in skipping(game, phase)], context
    )
    following = game.but(lab=game.lab.with_token(Token.GLADOS, None)).begin_turn(game.next_colour)
    return next_turn_if_done(add_step(after, context, following, cost, findings=findings), game.turn)
