"""Carrying a story one action further, in the loose order in which players do a turn's steps."""

import math
from itertools import takewhile
from typing import NamedTuple

from cakeref.referee.model import costs
from cakeref.referee.model.context import Context
from cakeref.referee.model.evidence import CAKE, SUBJECT, PieceAt, spots
from cakeref.referee.model.hypothesis import (
    Aside,
    Call,
    Checkpoint,
    Hypothesis,
    InferredAction,
    LastRecycle,
    PendingBonus,
    UnexplainedPiece,
)
from cakeref.referee.model.illegal_actions import IllegalChange
from cakeref.referee.results.verdict import News, Query
from cakeref.rules import (
    Action,
    Activate,
    CardAction,
    Colour,
    Due,
    FirePortals,
    Game,
    Move,
    Phase,
    PlayFunnel,
    PlayIncinerator,
    PlayPlate,
    PlayRedirection,
    Prize,
    Recycle,
    Rule,
    TakeBonus,
    TakeReward,
    Token,
)
from cakeref.rules.action import place
from cakeref.rules.parts import PORTALS

LOOSE_FOR_TURNS = 6


class Option(NamedTuple):
    """A weighed action that a story could go on with."""

    hypothesis: Hypothesis
    action: Action
    cost: float
    calls: tuple[Call, ...] = ()
    late: bool = False  # it belongs to the recycling that is past


def weigh(hypothesis: Hypothesis, action: Action, context: Context, cost: float = 0.0) -> Option:
    """An action in its proper place. Rewards that are still owed are no foul until the next turn begins."""
    game = hypothesis.game
    fouls = [foul for foul in action.fouls(game) if foul.rule is not Rule.REWARD_MISSING]
    penalty, calls = context.weigh(hypothesis, fouls) if fouls else (0.0, ())
    if isinstance(action, CardAction):
        if not calls:
            uncounted = action.spends_card(game) and not game.player(game.turn).cards
            cost += costs.CARD + costs.UNCOUNTED_CARD * uncounted
        cost += costs.CARD_IN_REDO * hypothesis.redone
    elif isinstance(action, Move) and Phase.MOVE in game.done:
        cost += costs.SECOND_MOVE_WITH_CARD * bool(
            game.player(game.turn).cards > bool(hypothesis.bonus and hypothesis.bonus.card)
        )
    elif isinstance(action, Move) and _escorted(hypothesis, action):
        cost += costs.IDLE_CARD
    return Option(hypothesis, action, cost + penalty, calls)


def _escorted(hypothesis: Hypothesis, move: Move) -> bool:
    """Whether a card has just taken the mover's own subjects this way. Together they look like one group's move."""
    game = hypothesis.game
    forward = move.target == (move.source.row, move.source.x + 2 * game.forward)
    for past in takewhile(lambda past: not isinstance(past.note, Checkpoint), hypothesis.back()):
        match past.note.action if isinstance(past.note, InferredAction) else None:
            case PlayPlate(colour=game.turn) as plate if plate.rooms == move.rooms:
                return True
            case PlayFunnel(sources=sources) if forward and set(sources) == {move.source}:
                return True
    return False


def take(option: Option, context: Context) -> Hypothesis:
    """The story after this option."""
    if option.late:
        return _take_late(option, context)
    hypothesis, action, cost, calls, _ = option
    if isinstance(action, IllegalChange):
        return _meddle(option, action, context)
    before, game = hypothesis.game, action.force(hypothesis.game)
    seen = context.moment.reading is not None
    if calls and seen and (_half_seen(before, action, calls) or _could_be_hidden(before, _lost_piece(action))):
        calls = asking(calls, Query.UNCLEAR_TABLE)
    majority = before.majority(action.room) if isinstance(action, Activate) else None
    unseen_mover = hypothesis.adrift and not hypothesis.begun and not isinstance(action, Move | CardAction)
    deed = InferredAction(
        context.moment, hypothesis.turn, None if unseen_mover else before.turn, action, calls, majority=majority
    )
    after = hypothesis.then(
        deed, cost, game=game, begun=hypothesis.begun or not unseen_mover, fouled=hypothesis.fouled + calls
    )
    _remember(after, deed, before, context)
    return turned(after) if after.game.turn != before.turn else after


def _remember(hypothesis: Hypothesis, deed: InferredAction, before: Game, context: Context) -> None:
    """Fill in what a story that is still being made must keep in mind about its last action."""
    action, game = deed.action, hypothesis.game
    match action:
        case CardAction() if action.spends_card(before):
            hypothesis.unnamed = game.house.use_characters and context.named is None
            if context.named is not None:
                hypothesis.game = game.but(character=game.house.character(context.named.name))
            if (spot := _lost_piece(action)) and (deed.calls or _could_be_hidden(before, spot)):
                hypothesis.loose += (UnexplainedPiece(spot, -1, deed),)
        case Move() if Phase.MOVE in before.done:
            hypothesis.game = game.but(
                bonus_due=False
            )  # or a foul could be the source of cards that explain later ones
            hypothesis.bonus = hypothesis.bonus and hypothesis.bonus._replace(card=None)
        case Move():
            hypothesis.bonus = None if game.bonus_due else PendingBonus(deed.turn, before.turn, before.new_edge, None)
        case TakeBonus(target=None):
            hypothesis.bonus = PendingBonus(deed.turn, before.turn, before.new_edge, deed)
        case Activate(room=cell) if cell in context.unread:
            hypothesis.miscounted = hypothesis.miscounted.union(before.paid(cell))
        case Recycle() if before.activated is not None:
            cell, unread = before.activated, before.activated in context.unread
            short = len(before.owed) == 1 and sum(before.lab[cell].rewards or ()) > 1
            room, paid = before.lab[cell], before.paid(cell)
            hypothesis.last_recycle = LastRecycle(
                deed.turn, cell, room, before.new_edge, before.owed, paid, unread, short
            )
            hypothesis.cost += costs.UNPAID * math.sqrt(len(before.owed)) / (2 if unread or hypothesis.adrift else 1)
            if hypothesis.adrift:
                hypothesis.last_recycle = hypothesis.last_recycle._replace(
                    charge=InferredAction(deed.moment, deed.turn, None)
                )
    if any(call.query and call.foul and call.foul.rule is Rule.MOVE_MISSING for call in deed.calls):
        hypothesis.miscounted |= {before.turn}  # the unseen move may have earned a card
    if deed.calls and (spot := _new_piece(action, before.turn)):
        hypothesis.loose += (UnexplainedPiece(spot, 1, deed),)
    hypothesis.armed = hypothesis.armed or any(player.cards + player.maybe_cards for player in hypothesis.game.players)


def turned(hypothesis: Hypothesis) -> Hypothesis:
    loose = tuple(piece for piece in hypothesis.loose if piece.deed.turn > hypothesis.turn - LOOSE_FOR_TURNS)
    bonus = hypothesis.bonus if hypothesis.bonus and hypothesis.bonus.turn == hypothesis.turn else None
    ended = hypothesis.turns_ended + 1
    if hypothesis.adrift and not hypothesis.begun:
        hypothesis = hypothesis.but(seated=(), orderly=0)  # whose turn that was is a guess, so anybody may follow
    return hypothesis.but(
        turn=hypothesis.turn + 1, begun=False, told=False, adrift=False, turns_ended=ended, loose=loose, bonus=bonus
    )


def settled(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """A bonus that has not shown on the table was a card."""
    return take(Option(hypothesis, TakeBonus(), 0.0), context) if hypothesis.game.bonus_due else hypothesis


def _take_late(option: Option, context: Context) -> Hypothesis:
    hypothesis, action, cost, calls, _ = option
    game, last_recycle, bonus, strikes = hypothesis.game, hypothesis.last_recycle, hypothesis.bonus, None
    if isinstance(action, TakeBonus) and bonus is not None and action.target is not None:
        turn, strikes, spot = bonus.turn, bonus.card, PieceAt(action.target, SUBJECT, bonus.colour)
        game = place(game.drawing(bonus.colour, -1) if bonus.card else game, bonus.colour, Prize.SUBJECT, spot.cell)
        game = _within_supply(game, Due(bonus.colour, Prize.SUBJECT))
        bonus = None
    else:
        assert isinstance(action, TakeReward) and last_recycle is not None
        turn, owed, due = last_recycle.turn, list(last_recycle.owed), Due(action.colour, action.prize)
        spot = _new_piece(action, action.colour) or PieceAt(action.target, action.prize)
        game = action.force(game.but(owed=(), done=frozenset())).but(owed=game.owed, done=game.done)
        if due in owed:
            owed.remove(due)
            last_recycle, strikes = last_recycle._replace(owed=tuple(owed)), None if owed else last_recycle.charge
    if turn < hypothesis.turn and not hypothesis.begun:
        hypothesis = hypothesis.but(turns_ended=max(hypothesis.turns_ended, 1))  # this reach belongs to the last turn
    deed = InferredAction(
        context.moment, turn, None, action, calls, turn == hypothesis.turn or not hypothesis.begun, strikes=strikes
    )
    loose = (*hypothesis.loose, UnexplainedPiece(spot, 1, deed)) if calls else hypothesis.loose
    after = hypothesis.then(
        deed, cost, game=game, last_recycle=last_recycle, bonus=bonus, loose=loose, fouled=hypothesis.fouled + calls
    )
    return resumed(after.then(Aside(context.moment, News.PUT_RIGHT)) if strikes and strikes.calls else after)


def _within_supply(game: Game, due: Due) -> Game:
    """A late bonus may take the very subject that was owed as a reward."""
    if game.owed.count(due) <= game.subject_supply(due.colour):
        return game
    at = game.owed.index(due)
    return game.but(owed=game.owed[:at] + game.owed[at + 1 :])


def resumed(hypothesis: Hypothesis) -> Hypothesis:
    """A finished turn that had seemed to end the game passes on after all."""
    game = hypothesis.game
    if len(game.done) < len(Phase) or game.bonus_due or game.over:
        return hypothesis
    return turned(hypothesis.but(game=game.begin_turn(game.next_colour)))


def _meddle(option: Option, action: IllegalChange, context: Context) -> Hypothesis:
    hypothesis, _, cost, calls, _ = option
    game, last_recycle, loose, mends = (
        action.force(hypothesis.game),
        hypothesis.last_recycle,
        hypothesis.loose,
        action.mends,
    )
    if action.origin is not None and last_recycle is not None:
        kept = (action.colour,) if action.colour else ()
        room = last_recycle.room.minus(cakes=kept) if action.piece == CAKE else last_recycle.room.minus(subjects=kept)
        last_recycle = last_recycle._replace(room=room)
        game = _burnt(game, action, -1)
    if mends is not None:
        loose = tuple(piece for piece in loose if piece is not mends)
        if isinstance(mends.deed.action, CardAction) and mends.deed.player is not None:
            refund = not any(call.foul and call.foul.rule is Rule.CARD_NOT_HELD for call in mends.deed.calls)
            game = game.drawing(mends.deed.player, refund)
        if isinstance(mends.deed.action, PlayIncinerator):
            game = _burnt(game, action, -1)
        elif any(call.foul and call.foul.rule is Rule.CAKE_NOT_BURNT for call in mends.deed.calls):
            game = _burnt(game, action, 1)
    cell = action.target or action.source
    assert cell is not None
    spot = PieceAt(cell, action.piece, action.colour)
    if action.rule in (Rule.PIECE_ADDED, Rule.PIECE_REMOVED) and _could_be_hidden(
        game if action.target else hypothesis.game, spot
    ):
        calls = asking(calls, Query.UNCLEAR_TABLE)
    if action.piece in PORTALS and None in map(game.lab.find, PORTALS) and cell not in game.old_edge:
        hypothesis = hypothesis.but(stray_portal=cell)
    of_last_turn = hypothesis.turns_ended or action.origin is not None or action.rule is Rule.TURRET_SURVIVED
    turn = hypothesis.turn - (hypothesis.turn > 0 and not hypothesis.begun and bool(of_last_turn))
    timed = bool(hypothesis.turns_ended) or action.origin is not None or (turn == hypothesis.turn and bool(calls))
    deed = InferredAction(context.moment, turn, None, None, calls, timed, strikes=mends.deed if mends else None)
    if calls and (action.target is None or action.source is None or action.rule is Rule.CAKE_NOT_BURNT):
        loose += (UnexplainedPiece(spot, 1 if action.target else -1, deed),)
    after = hypothesis.then(
        deed, cost, game=game, last_recycle=last_recycle, loose=loose, fouled=hypothesis.fouled + calls
    )
    return resumed(after.then(Aside(context.moment, News.PUT_RIGHT)) if mends and mends.deed.calls else after)


def _burnt(game: Game, action: IllegalChange, more: int) -> Game:
    if action.piece != CAKE or action.colour is None:
        return game
    player = game.player(action.colour)
    return game.with_player(player._replace(burnt=max(0, player.burnt + more)))


def asking(calls: tuple[Call, ...], query: Query) -> tuple[Call, ...]:
    return tuple(call._replace(query=call.query or query) for call in calls)


def _lost_piece(action: Action) -> PieceAt | None:
    match action:
        case PlayIncinerator(room=cell, colour=colour):
            return PieceAt(cell, CAKE, colour)
        case PlayRedirection(room=cell, victim=victim):
            return (
                PieceAt(cell, victim)
                if victim in (Token.TURRET, Token.CUBE)
                else PieceAt(cell, SUBJECT, Colour(victim))
            )
    return None


def _new_piece(action: Action | None, turn: Colour) -> PieceAt | None:
    match action:
        case TakeBonus(target=target) if target is not None:
            return PieceAt(target, SUBJECT, turn)
        case TakeReward(colour=colour, prize=Prize.SUBJECT | Prize.CAKE as prize, target=target):
            return PieceAt(target, prize.value, colour)
        case CardAction(kind=Prize.CAKE):
            return PieceAt(action.rooms[0], CAKE, turn)
    return None


def _half_seen(game: Game, action: Action, calls: tuple[Call, ...]) -> bool:
    """A portal is easily misread, so a shot is called only for where it lands, and only if both have moved."""
    if not isinstance(action, FirePortals):
        return False
    aimed = all(call.foul and call.foul.rule in (Rule.PORTALS_SAME_ROOM, Rule.PORTAL_ON_OLD_EDGE) for call in calls)
    return not aimed or any(game.lab.find(portal) in action.rooms for portal in PORTALS)


def _could_be_hidden(game: Game, spot: PieceAt | None) -> bool:
    """Whether a piece has others to stand behind."""
    return spot is not None and len(spots(spot.cell, game.lab[spot.cell])) > 1
