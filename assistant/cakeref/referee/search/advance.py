"""Carrying a story one action further, in the loose order in which players do a turn's steps."""

import math
from itertools import takewhile
from typing import NamedTuple

from cakeref.referee.model import costs
from cakeref.referee.model.context import Occasion
from cakeref.referee.model.evidence import CAKE, SUBJECT, Spot, spots
from cakeref.referee.model.hypothesis import Aside, Call, Chance, Deed, Loose, Rest, Story, Wake
from cakeref.referee.model.illegal_actions import Meddle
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

    story: Story
    action: Action
    cost: float
    calls: tuple[Call, ...] = ()
    late: bool = False  # it belongs to the recycling that is past


def weigh(story: Story, action: Action, occasion: Occasion, cost: float = 0.0) -> Option:
    """An action in its proper place. Rewards that are still owed are no foul until the next turn begins."""
    game = story.game
    fouls = [foul for foul in action.fouls(game) if foul.rule is not Rule.REWARD_MISSING]
    penalty, calls = occasion.weigh(story, fouls) if fouls else (0.0, ())
    if isinstance(action, CardAction):
        if not calls:
            uncounted = action.spends_card(game) and not game.player(game.turn).cards
            cost += costs.CARD + costs.UNCOUNTED_CARD * uncounted
        cost += costs.CARD_IN_REDO * story.redone
    elif isinstance(action, Move) and Phase.MOVE in game.done:
        cost += costs.SECOND_MOVE_WITH_CARD * bool(
            game.player(game.turn).cards > bool(story.bonus and story.bonus.card)
        )
    elif isinstance(action, Move) and _escorted(story, action):
        cost += costs.IDLE_CARD
    return Option(story, action, cost + penalty, calls)


def _escorted(story: Story, move: Move) -> bool:
    """Whether a card has just taken the mover's own subjects this way. Together they look like one group's move."""
    game = story.game
    forward = move.target == (move.source.row, move.source.x + 2 * game.forward)
    for past in takewhile(lambda past: not isinstance(past.note, Rest), story.back()):
        match past.note.action if isinstance(past.note, Deed) else None:
            case PlayPlate(colour=game.turn) as plate if plate.rooms == move.rooms:
                return True
            case PlayFunnel(sources=sources) if forward and set(sources) == {move.source}:
                return True
    return False


def take(option: Option, occasion: Occasion) -> Story:
    """The story after this option."""
    if option.late:
        return _take_late(option, occasion)
    story, action, cost, calls, _ = option
    if isinstance(action, Meddle):
        return _meddle(option, action, occasion)
    before, game = story.game, action.force(story.game)
    seen = occasion.moment.reading is not None
    if calls and seen and (_half_seen(before, action, calls) or _could_be_hidden(before, _lost_piece(action))):
        calls = asking(calls, Query.UNCLEAR_TABLE)
    majority = before.majority(action.room) if isinstance(action, Activate) else None
    unseen_mover = story.adrift and not story.begun and not isinstance(action, Move | CardAction)
    deed = Deed(occasion.moment, story.turn, None if unseen_mover else before.turn, action, calls, majority=majority)
    after = story.then(deed, cost, game=game, begun=story.begun or not unseen_mover, fouled=story.fouled + calls)
    _remember(after, deed, before, occasion)
    return turned(after) if after.game.turn != before.turn else after


def _remember(story: Story, deed: Deed, before: Game, occasion: Occasion) -> None:
    """Fill in what a story that is still being made must keep in mind about its last action."""
    action, game = deed.action, story.game
    match action:
        case CardAction() if action.spends_card(before):
            story.unnamed = game.house.use_characters and occasion.named is None
            if occasion.named is not None:
                story.game = game.but(character=game.house.character(occasion.named.name))
            if (spot := _lost_piece(action)) and (deed.calls or _could_be_hidden(before, spot)):
                story.loose += (Loose(spot, -1, deed),)
        case Move() if Phase.MOVE in before.done:
            story.game = game.but(bonus_due=False)  # or a foul could be the source of cards that explain later ones
            story.bonus = story.bonus and story.bonus._replace(card=None)
        case Move():
            story.bonus = None if game.bonus_due else Chance(deed.turn, before.turn, before.new_edge, None)
        case TakeBonus(target=None):
            story.bonus = Chance(deed.turn, before.turn, before.new_edge, deed)
        case Activate(room=cell) if cell in occasion.unread:
            story.miscounted = story.miscounted.union(before.paid(cell))
        case Recycle() if before.activated is not None:
            cell, unread = before.activated, before.activated in occasion.unread
            short = len(before.owed) == 1 and sum(before.lab[cell].rewards or ()) > 1
            room, paid = before.lab[cell], before.paid(cell)
            story.wake = Wake(deed.turn, cell, room, before.new_edge, before.owed, paid, unread, short)
            story.cost += costs.UNPAID * math.sqrt(len(before.owed)) / (2 if unread or story.adrift else 1)
            if story.adrift:
                story.wake = story.wake._replace(charge=Deed(deed.moment, deed.turn, None))
    if any(call.query and call.foul and call.foul.rule is Rule.MOVE_MISSING for call in deed.calls):
        story.miscounted |= {before.turn}  # the unseen move may have earned a card
    if deed.calls and (spot := _new_piece(action, before.turn)):
        story.loose += (Loose(spot, 1, deed),)
    story.armed = story.armed or any(player.cards + player.maybe_cards for player in story.game.players)


def turned(story: Story) -> Story:
    loose = tuple(piece for piece in story.loose if piece.deed.turn > story.turn - LOOSE_FOR_TURNS)
    bonus = story.bonus if story.bonus and story.bonus.turn == story.turn else None
    ended = story.turns_ended + 1
    if story.adrift and not story.begun:
        story = story.but(seated=(), orderly=0)  # whose turn that was is a guess, so anybody may follow
    return story.but(
        turn=story.turn + 1, begun=False, told=False, adrift=False, turns_ended=ended, loose=loose, bonus=bonus
    )


def settled(story: Story, occasion: Occasion) -> Story:
    """A bonus that has not shown on the table was a card."""
    return take(Option(story, TakeBonus(), 0.0), occasion) if story.game.bonus_due else story


def _take_late(option: Option, occasion: Occasion) -> Story:
    story, action, cost, calls, _ = option
    game, wake, bonus, strikes = story.game, story.wake, story.bonus, None
    if isinstance(action, TakeBonus) and bonus is not None and action.target is not None:
        turn, strikes, spot = bonus.turn, bonus.card, Spot(action.target, SUBJECT, bonus.colour)
        game = place(game.drawing(bonus.colour, -1) if bonus.card else game, bonus.colour, Prize.SUBJECT, spot.cell)
        game = _within_supply(game, Due(bonus.colour, Prize.SUBJECT))
        bonus = None
    else:
        assert isinstance(action, TakeReward) and wake is not None
        turn, owed, due = wake.turn, list(wake.owed), Due(action.colour, action.prize)
        spot = _new_piece(action, action.colour) or Spot(action.target, action.prize)
        game = action.force(game.but(owed=(), done=frozenset())).but(owed=game.owed, done=game.done)
        if due in owed:
            owed.remove(due)
            wake, strikes = wake._replace(owed=tuple(owed)), None if owed else wake.charge
    if turn < story.turn and not story.begun:
        story = story.but(turns_ended=max(story.turns_ended, 1))  # this reach belongs to the last turn
    deed = Deed(occasion.moment, turn, None, action, calls, turn == story.turn or not story.begun, strikes=strikes)
    loose = (*story.loose, Loose(spot, 1, deed)) if calls else story.loose
    after = story.then(deed, cost, game=game, wake=wake, bonus=bonus, loose=loose, fouled=story.fouled + calls)
    return resumed(after.then(Aside(occasion.moment, News.PUT_RIGHT)) if strikes and strikes.calls else after)


def _within_supply(game: Game, due: Due) -> Game:
    """A late bonus may take the very subject that was owed as a reward."""
    if game.owed.count(due) <= game.subject_supply(due.colour):
        return game
    at = game.owed.index(due)
    return game.but(owed=game.owed[:at] + game.owed[at + 1 :])


def resumed(story: Story) -> Story:
    """A finished turn that had seemed to end the game passes on after all."""
    game = story.game
    if len(game.done) < len(Phase) or game.bonus_due or game.over:
        return story
    return turned(story.but(game=game.begin_turn(game.next_colour)))


def _meddle(option: Option, action: Meddle, occasion: Occasion) -> Story:
    story, _, cost, calls, _ = option
    game, wake, loose, mends = action.force(story.game), story.wake, story.loose, action.mends
    if action.origin is not None and wake is not None:
        kept = (action.colour,) if action.colour else ()
        room = wake.room.minus(cakes=kept) if action.piece == CAKE else wake.room.minus(subjects=kept)
        wake = wake._replace(room=room)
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
    spot = Spot(cell, action.piece, action.colour)
    if action.rule in (Rule.PIECE_ADDED, Rule.PIECE_REMOVED) and _could_be_hidden(
        game if action.target else story.game, spot
    ):
        calls = asking(calls, Query.UNCLEAR_TABLE)
    if action.piece in PORTALS and None in map(game.lab.find, PORTALS) and cell not in game.old_edge:
        story = story.but(stray_portal=cell)
    of_last_turn = story.turns_ended or action.origin is not None or action.rule is Rule.TURRET_SURVIVED
    turn = story.turn - (story.turn > 0 and not story.begun and bool(of_last_turn))
    timed = bool(story.turns_ended) or action.origin is not None or (turn == story.turn and bool(calls))
    deed = Deed(occasion.moment, turn, None, None, calls, timed, strikes=mends.deed if mends else None)
    if calls and (action.target is None or action.source is None or action.rule is Rule.CAKE_NOT_BURNT):
        loose += (Loose(spot, 1 if action.target else -1, deed),)
    after = story.then(deed, cost, game=game, wake=wake, loose=loose, fouled=story.fouled + calls)
    return resumed(after.then(Aside(occasion.moment, News.PUT_RIGHT)) if mends and mends.deed.calls else after)


def _burnt(game: Game, action: Meddle, more: int) -> Game:
    if action.piece != CAKE or action.colour is None:
        return game
    player = game.player(action.colour)
    return game.with_player(player._replace(burnt=max(0, player.burnt + more)))


def asking(calls: tuple[Call, ...], query: Query) -> tuple[Call, ...]:
    return tuple(call._replace(query=call.query or query) for call in calls)


def _lost_piece(action: Action) -> Spot | None:
    match action:
        case PlayIncinerator(room=cell, colour=colour):
            return Spot(cell, CAKE, colour)
        case PlayRedirection(room=cell, victim=victim):
            return Spot(cell, victim) if victim in (Token.TURRET, Token.CUBE) else Spot(cell, SUBJECT, Colour(victim))
    return None


def _new_piece(action: Action | None, turn: Colour) -> Spot | None:
    match action:
        case TakeBonus(target=target) if target is not None:
            return Spot(target, SUBJECT, turn)
        case TakeReward(colour=colour, prize=Prize.SUBJECT | Prize.CAKE as prize, target=target):
            return Spot(target, prize.value, colour)
        case CardAction(kind=Prize.CAKE):
            return Spot(action.rooms[0], CAKE, turn)
    return None


def _half_seen(game: Game, action: Action, calls: tuple[Call, ...]) -> bool:
    """A portal is easily misread, so a shot is called only for where it lands, and only if both have moved."""
    if not isinstance(action, FirePortals):
        return False
    aimed = all(call.foul and call.foul.rule in (Rule.PORTALS_SAME_ROOM, Rule.PORTAL_ON_OLD_EDGE) for call in calls)
    return not aimed or any(game.lab.find(portal) in action.rooms for portal in PORTALS)


def _could_be_hidden(game: Game, spot: Spot | None) -> bool:
    """Whether a piece has others to stand behind."""
    return spot is not None and len(spots(spot.cell, game.lab[spot.cell])) > 1
