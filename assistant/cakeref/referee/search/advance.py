"""Carrying a hypothesis one action further, and from one turn into the next."""

from collections.abc import Iterator
from typing import Any

from cakeref.referee.model.hypothesis import Call, Earnings, Hypothesis, InferredAction, UnexplainedPiece
from cakeref.referee.model.labs import SUBJECT, PieceAt, count_of
from cakeref.referee.results.verdict import News, Query
from cakeref.referee.search.context import TIE_BREAK, Context, may_play_card
from cakeref.rules import (
    Action,
    Activate,
    CardAction,
    Cell,
    Colour,
    Foul,
    Game,
    Move,
    Phase,
    PlayIncinerator,
    PlayRedirection,
    Recycle,
    Rule,
    TakeBonus,
    Token,
)
from cakeref.rules.action import skipping

UNEXPLAINED_FOR_TURNS = 6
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
    turn = hypothesis.turn if turn is None else turn
    step = InferredAction(
        hypothesis.last, context.moment, turn, player, hypothesis.game, game, action, calls, cancels, news
    )
    after = hypothesis.but(game=game, cost=hypothesis.cost + cost, last=step)
    if any(call.query in (None, Query.UNCLEAR_TABLE) for call in calls):
        after.foul_turns |= {turn}
    vanished = isinstance(action, PlayRedirection | PlayIncinerator)
    if context.moment.evidence and (calls or vanished) and not isinstance(action, Recycle):
        after.unexplained += tuple(UnexplainedPiece(piece, more, step) for piece, more in step.changes.items())
    if holders := {p.colour for p in game.players if p.cards + p.maybe_cards} - after.card_holders:
        after.card_holders |= holders
    return after


def record_change(hypothesis: Hypothesis, context: Context, game: Game, cost: float = 0.0, **step: Any) -> Hypothesis:
    """Like `record`, for a piece that comes or goes outside the order of the phases. It may undo the game's end."""
    return passed_on(record(hypothesis, context, game, cost, **step), game.turn)


def latest_turn(hypothesis: Hypothesis) -> int:
    """The turn that a change belongs to: at a recycling, the one that has just ended."""
    return hypothesis.turn - (hypothesis.turn > 0 and not hypothesis.begun and bool(hypothesis.laid))


def passed_on(hypothesis: Hypothesis, turn_was: Colour) -> Hypothesis:
    """Begins the next turn if this one is complete. One that had seemed to end the game may pass on after all."""
    game = hypothesis.game
    if game.turn == turn_was:
        if len(game.done) < len(Phase) or game.bonus_due or game.over:
            return hypothesis
        game = game.begin_turn(game.next_colour)
    recent = tuple(
        piece for piece in hypothesis.unexplained if piece.step.turn > hypothesis.turn - UNEXPLAINED_FOR_TURNS
    )
    # Whose turn that was is a guess if it showed no move, so anybody may follow.
    seated = () if hypothesis.partly_seen and not hypothesis.begun else hypothesis.seated
    return hypothesis.but(
        game=game, turn=hypothesis.turn + 1, begun=False, partly_seen=False, unexplained=recent, seated=seated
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
    query = Query.UNCLEAR_TABLE if fouls and _rests_on_little(before, action, fouls, context) else None
    penalty, calls = context.weigh(hypothesis, fouls, query) if fouls else (0.0, ())
    game, unnamed = action.force(before), hypothesis.unnamed
    shots = hypothesis.unseen_shots
    earned, *earlier = _earnings(hypothesis)
    match action:
        case CardAction():
            player = before.player(before.turn)
            held = player.cards + player.maybe_cards > 0
            cost += 0 if fouls and held else costs.card + costs.unseen * (held and not player.cards)
            if action.spends_card(before):
                unnamed = game.house.use_characters and context.named is None
                game = game.but(character=game.house.character(context.named.name)) if context.named else game
        case Move() if earned.moved:
            game = game.but(bonus_due=False)  # or a foul could be the source of cards that explain later ones
        case Move():
            shots = _unseen_shots(hypothesis)
            cost += (costs.foul - costs.card + 3 * TIE_BREAK) * _looks_like_a_group(hypothesis, action, context)
            earned = earned._replace(moved=True, no_bonus=not game.bonus_due)
        case Activate(room=cell):
            face = context.evidence.face(cell) if context.moment.evidence else None
            sure = face is None or face.sure
            earned = earned._replace(activated=cell, room=before.lab[cell], paid=before.paid(cell), owed=game.owed)
            earned = earned._replace(face_sure=sure, face_entered=face is None or face.entered)
            for colour in () if sure else earned.paid:
                unread = CARDS_ON_AN_UNREAD_FACE if before.lab[cell].rewards is None else 1
                game = game.with_player(
                    game.player(colour)._replace(maybe_cards=before.player(colour).maybe_cards + unread)
                )
    shows_player = hypothesis.begun or not hypothesis.partly_seen or isinstance(action, Move | CardAction)
    player_shown = before.turn if shows_player else None
    after = record(hypothesis, context, game, cost + penalty, player=player_shown, action=action, calls=calls)
    if action == TakeBonus() and after.last:
        earned = earned._replace(bonuses=(*earned.bonuses, after.last))
    after.begun, after.unnamed, after.earnings = shows_player, unnamed, (earned, *earlier)
    after.unseen_shots = shots
    if isinstance(action, Recycle):
        after.laid += (action.target,)
    return passed_on(after, before.turn)


def _rests_on_little(game: Game, action: Action, fouls: list[Foul], context: Context) -> bool:
    """A piece that is merely not there is no ground for an accusation, nor is a misused card that nobody held."""
    if context.moment.evidence is None:
        return False
    if isinstance(action, Move) and any(foul.rule is Rule.MOVE_NOT_ADJACENT for foul in fouls):
        arrived = PieceAt(action.target, SUBJECT, game.turn)
        return context.evidence.arrival(arrived, count_of(game.lab, arrived) + 1) is None
    unheld = len(fouls) > 1 and any(foul.rule is Rule.CARD_NOT_HELD for foul in fouls)
    return unheld or isinstance(action, PlayRedirection | PlayIncinerator)


def with_bonus_as_card(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """A bonus that has not shown on the table was a card."""
    return play(hypothesis, TakeBonus(), context) if hypothesis.game.bonus_due else hypothesis


def _looks_like_a_group(hypothesis: Hypothesis, move: Move, context: Context) -> bool:
    """Whether a card has just sent the mover's subjects this very way, and they were never seen to arrive apart.

    That is legal, but it looks just like a bonus for a group, so it should come out as a question.
    """
    step, own = hypothesis.last, PieceAt(move.target, SUBJECT, hypothesis.game.turn)
    if context.moment.evidence is None or step is None or step.turn != hypothesis.turn:
        return False
    apart = context.evidence.since(own, count_of(step.after.lab, own)) is not None
    return not apart and step.changes.keys() == {own, own._replace(cell=move.source)} and step.changes[own] > 0


def _unseen_shots(hypothesis: Hypothesis) -> dict[Colour, frozenset[Cell]]:
    """A player who moves with no card left has not spent one on the portals."""
    game, shots = hypothesis.game, dict(hypothesis.unseen_shots)
    earlier = shots.pop(game.turn, frozenset())
    return shots | {game.turn: earlier | game.lab.shape} if may_play_card(game) else shots


def _earnings(hypothesis: Hypothesis) -> tuple[Earnings, ...]:
    known, game = hypothesis.earnings, hypothesis.game
    if known and known[0].turn == hypothesis.turn:
        return known
    return Earnings(hypothesis.turn, game.turn, game.new_edge), *known[:1]


def openings(hypothesis: Hypothesis, context: Context) -> Iterator[tuple[Hypothesis, bool]]:
    """The hypothesis for each player who might begin the turn, and whether it is their place to."""
    game, seated = hypothesis.game, hypothesis.seated
    for colour in (game.turn, *(other for other in game.colours if other != game.turn)):
        known = context.order_given or len(seated) == len(game.players)
        in_order = colour == game.turn if known else colour not in seated
        if (
            colour == game.turn
            if hypothesis.told == hypothesis.turn
            else not seated or hypothesis.partly_seen or in_order
        ):
            yield seat(hypothesis, colour, context), True
        else:
            cost, calls = context.weigh(hypothesis, [Foul(Rule.OUT_OF_TURN, colour=game.turn)])
            jumped = record(hypothesis, context, game.begin_turn(colour), cost, player=colour, calls=calls)
            yield jumped.but(seated=(), begun=True), False  # who follows is anybody's guess


def seat(hypothesis: Hypothesis, colour: Colour, context: Context) -> Hypothesis:
    """This player begins the turn, and so takes the next place in the order if that is still being learnt."""
    game, seated, cost = hypothesis.game, hypothesis.seated, hypothesis.cost
    if context.order_given:
        seated = game.colours
    elif colour not in seated:
        seated = (*seated, colour)
        at = game.colours.index(seated[0])
        rest = [other for other in game.colours[at:] + game.colours[:at] if other not in seated]
        game = game.but(players=tuple(map(game.player, (*seated, *rest))))
    if colour != game.turn:
        game, cost = game.begin_turn(colour), cost + TIE_BREAK
    return hypothesis.but(game=game, seated=seated, cost=cost)


def abandoned(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """The turn given up where it stands."""
    after = with_bonus_as_card(hypothesis, context)
    if after.turn != hypothesis.turn:
        return after
    game = after.game
    cost, calls = context.weigh(
        after, [foul for phase in Phase if phase not in game.done for foul in skipping(game, phase)]
    )
    following = game.but(lab=game.lab.with_token(Token.GLADOS, None)).begin_turn(game.next_colour)
    return passed_on(record(after, context, following, cost, calls=calls), game.turn)
