"""Carrying a hypothesis one action further, and from one turn into the next."""

from typing import Any

from cakeref.referee.model.evidence import Face
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.inferred_action import Call, InferredAction
from cakeref.referee.model.labs import SUBJECT, PieceAt, count_of
from cakeref.referee.model.turn_rewards import Activation, Bonus, TurnRewards
from cakeref.referee.results.verdict import News, Query
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.foul_decision import judge_fouls, rests_on_little
from cakeref.rules import (
    Action,
    Activate,
    CardAction,
    Colour,
    Game,
    Move,
    Phase,
    Rule,
    TakeBonus,
    Token,
)
from cakeref.rules.action import skipping

CARDS_ON_AN_UNREAD_FACE = 2  # at most, as a rule; one that was read unsurely may hide one


def record(
    hypothesis: Hypothesis,
    context: Context,
    game: Game,
    cost: float = 0.0,
    *,
    turn: int | None = None,
    player: Colour | None = None,
    action: Action | None = None,
    calls: tuple[Call, ...] = (),
    cancels: InferredAction | None = None,
    news: News | None = None,
) -> Hypothesis:
    """The hypothesis with one more step, which leads to `game`."""
    turn = hypothesis.turn.number if turn is None else turn
    step = InferredAction(
        hypothesis.last, context.moment, turn, player, hypothesis.game, game, action, calls, cancels, news
    )
    cards, fouls = hypothesis.cards.with_holders_in(game), hypothesis.fouls.after(step)
    return hypothesis.but(game=game, cost=hypothesis.cost + cost, last=step, cards=cards, fouls=fouls)


def record_change(hypothesis: Hypothesis, context: Context, game: Game, cost: float = 0.0, **step: Any) -> Hypothesis:
    """Like `record`, for a piece that comes or goes outside the order of the phases. It may undo the game's end."""
    return passed_on(record(hypothesis, context, game, cost, **step), game.turn)


def latest_turn(hypothesis: Hypothesis, context: Context) -> int:
    """The turn that a change belongs to: at a recycling, the one that has just ended."""
    return hypothesis.turn.number - (
        hypothesis.turn.number > 0 and not hypothesis.turn.begun and bool(context.tiles_laid(hypothesis))
    )


def passed_on(hypothesis: Hypothesis, turn_was: Colour) -> Hypothesis:
    """Begins the next turn if this one is complete. One that had seemed to end the game may pass on after all."""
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
    if action.phase is not None:
        hypothesis = with_bonus_as_card(hypothesis, context)
    before, costs = hypothesis.game, context.costs
    # What the camera has not seen placed may still come, so `rewards.pay` weighs it.
    fouls = [
        foul for foul in action.fouls(before) if foul.rule is not Rule.REWARD_MISSING or not context.moment.evidence
    ]
    query = Query.UNCLEAR_TABLE if fouls and rests_on_little(before, action, fouls, context) else None
    penalty, calls = judge_fouls(hypothesis, fouls, context, query) if fouls else (0.0, ())
    game, cards = action.force(before), hypothesis.cards
    earned, *earlier = _rewards_with_this_turn(hypothesis)
    match action:
        case CardAction():
            player = before.player(before.turn)
            held = player.cards + player.maybe_cards > 0
            cost += 0 if fouls and held else costs.card + costs.unseen * (held and not player.cards)
            if action.spends_card(before):
                cards = cards._replace(character_unnamed=game.house.use_characters and context.named is None)
                game = game.but(character=game.house.character(context.named.name)) if context.named else game
        case Move() if earned.bonus.earned is not None:
            game = game.but(bonus_due=False)  # A second move earns no card, which could then excuse later fouls.
        case Move():
            cards = cards.after_move(before)
            cost += (costs.foul - costs.card + 3 * TIE_BREAK) * _looks_like_a_group(hypothesis, action, context)
            earned = earned._replace(bonus=Bonus(game.bonus_due, earned.bonus.cards))
        case Activate(room=cell):
            face = context.evidence.face(cell) if context.moment.evidence else Face(sure=True, entered=True)
            activation = Activation(cell, before.lab[cell], before.paid(cell), face)
            earned = earned._replace(activation=activation).owing(game.owed)
            for colour in () if face.sure else activation.winners:
                unread = CARDS_ON_AN_UNREAD_FACE if before.lab[cell].rewards is None else 1
                game = game.with_player(
                    game.player(colour)._replace(maybe_cards=before.player(colour).maybe_cards + unread)
                )
    shows_player = hypothesis.turn.begun or not hypothesis.turn.partly_seen or isinstance(action, Move | CardAction)
    player_shown = before.turn if shows_player else None
    after = record(hypothesis, context, game, cost + penalty, player=player_shown, action=action, calls=calls)
    if action == TakeBonus() and after.last:
        earned = earned.with_bonus_cards((*earned.bonus.cards, after.last))
    turn = after.turn._replace(begun=shows_player)
    return passed_on(after.but(turn=turn, rewards=(earned, *earlier), cards=cards.with_holders_in(game)), before.turn)


def with_bonus_as_card(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """A bonus that has not shown on the table was a card."""
    return play(hypothesis, TakeBonus(), context) if hypothesis.game.bonus_due else hypothesis


def _looks_like_a_group(hypothesis: Hypothesis, move: Move, context: Context) -> bool:
    """Whether a card has just sent the mover's subjects this very way, and they were never seen to arrive apart.

    That is legal, but it looks just like a bonus for a group, so it should come out as a question.
    """
    step, own = hypothesis.last, PieceAt(move.target, SUBJECT, hypothesis.game.turn)
    if context.moment.evidence is None or step is None or step.turn != hypothesis.turn.number:
        return False
    apart = context.evidence.since(own, count_of(step.after.lab, own)) is not None
    return not apart and step.changes.keys() == {own, own._replace(cell=move.source)} and step.changes[own] > 0


def _rewards_with_this_turn(hypothesis: Hypothesis) -> tuple[TurnRewards, ...]:
    known, game = hypothesis.rewards, hypothesis.game
    if known and known[0].turn == hypothesis.turn.number:
        return known
    return TurnRewards(hypothesis.turn.number, game.turn, game.new_edge), *known[:1]


def abandoned(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """The turn given up where it stands."""
    after = with_bonus_as_card(hypothesis, context)
    if after.turn.number != hypothesis.turn.number:
        return after
    game = after.game
    cost, calls = judge_fouls(
        after, [foul for phase in Phase if phase not in game.done for foul in skipping(game, phase)], context
    )
    following = game.but(lab=game.lab.with_token(Token.GLADOS, None)).begin_turn(game.next_colour)
    return passed_on(record(after, context, following, cost, calls=calls), game.turn)
