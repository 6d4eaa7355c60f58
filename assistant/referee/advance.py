"""Carrying a story one action further. Players do a turn's steps in a loose order, and this is where that is allowed."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant.referee import costs
from assistant.referee.evidence import CAKE, SUBJECT, Spot, spots
from assistant.referee.irregular import Meddle
from assistant.referee.occasion import Occasion
from assistant.referee.story import Aside, Call, Chance, Deed, Loose, Story, Wake
from assistant.referee.verdict import News, Query
from assistant.rules import (
    Action,
    Activate,
    CardAction,
    Colour,
    Due,
    FirePortals,
    Foul,
    Game,
    Move,
    Phase,
    PlayIncinerator,
    PlayRedirection,
    Prize,
    Recycle,
    Rule,
    TakeBonus,
    TakeReward,
    Token,
)
from assistant.rules.action import place, skipping
from assistant.rules.turn import MOST_CARDS_ON_A_TILE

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
    return Option(story, action, cost + penalty, calls)


def take(option: Option, occasion: Occasion) -> Story:
    """The story after this option."""
    if option.late:
        return _take_late(option, occasion)
    story, action, cost, calls, _ = option
    if isinstance(action, Meddle):
        return _meddle(option, action, occasion)
    before, game = story.game, action.force(story.game)
    if calls and (isinstance(action, FirePortals) or _could_be_hidden(before, _lost_piece(action))):
        calls = _asking(calls, Query.UNCLEAR_TABLE)
    majority = before.majority(action.room) if isinstance(action, Activate) else None
    unseen_mover = story.adrift and not story.begun and not isinstance(action, Move | CardAction)
    deed = Deed(occasion.moment, story.turn, None if unseen_mover else before.turn, action, calls, majority=majority)
    after = story.then(deed, cost, game=game, begun=story.begun or not unseen_mover, fouled=story.fouled or bool(calls))
    _remember(after, deed, before, occasion)
    return _turned(after) if after.game.turn != before.turn else after


def _remember(story: Story, deed: Deed, before: Game, occasion: Occasion) -> None:
    """Fill in what a story that is still being made must keep in mind about its last action."""
    action, game = deed.action, story.game
    match action:
        case CardAction() if action.spends_card(before):
            story.unnamed = game.house.use_characters and occasion.named is None
            if occasion.named is not None:
                story.game = game.but(character=game.house.character(occasion.named.name))
            if spot := _lost_piece(action):
                story.loose += (Loose(spot, -1, deed),)
        case Move():
            story.bonus = None if game.bonus_due else Chance(deed.turn, before.turn, before.new_edge, None)
        case TakeBonus(target=None):
            story.bonus = Chance(deed.turn, before.turn, before.new_edge, deed)
        case Activate(room=cell) if cell in occasion.unread and before.lab[cell].rewards is not None:
            for player in map(game.player, before.paid(cell)):
                maybe = player.maybe_cards + MOST_CARDS_ON_A_TILE // 2
                story.game = story.game.with_player(player._replace(maybe_cards=maybe))
        case Recycle() if before.activated is not None:
            cell, unread = before.activated, before.activated in occasion.unread
            paid = before.paid(cell) if unread else ()
            story.wake = Wake(deed.turn, cell, before.lab[cell], before.new_edge, before.owed, paid)
            story.cost += len(before.owed) * (costs.UNPAID / 2 if unread or story.adrift else costs.UNPAID)
            if story.adrift:
                story.wake = story.wake._replace(charge=Deed(deed.moment, deed.turn, None))
    if deed.calls and (spot := _new_piece(action, before.turn)):
        story.loose += (Loose(spot, 1, deed),)
    story.armed = story.armed or any(player.cards + player.maybe_cards for player in story.game.players)


def _turned(story: Story) -> Story:
    loose = tuple(piece for piece in story.loose if piece.deed.turn > story.turn - LOOSE_FOR_TURNS)
    bonus = story.bonus if story.bonus and story.bonus.turn == story.turn else None
    ended = story.turns_ended + 1
    return story.but(turn=story.turn + 1, begun=False, adrift=False, turns_ended=ended, loose=loose, bonus=bonus)


def settled(story: Story, occasion: Occasion) -> Story:
    """A bonus that has not shown on the table was a card."""
    return take(Option(story, TakeBonus(), 0.0), occasion) if story.game.bonus_due else story


def openings(story: Story, occasion: Occasion, limit: float) -> Iterator[tuple[Story, bool]]:
    """The story as it stands for each player who might act next, and whether it is their place to."""
    if story.begun:
        yield settled(story, occasion), True
        ended = end_turn(story, occasion, limit)
        if ended is None:
            return
        story = ended
    if story.turns_ended and not occasion.gap:
        story = story.but(cost=story.cost + costs.TWO_TURNS_IN_ONE_REACH)
    if story.cost > limit:
        return
    story, game = call_debts(story, occasion), story.game
    for colour in (game.turn, *(other for other in game.colours if other != game.turn)):
        if may_begin(story, colour, occasion.order_given):
            yield seat(story, colour, occasion.order_given), True
        elif story.cost + costs.foul(Rule.OUT_OF_TURN) <= limit:
            yield _out_of_turn(story, colour, occasion), False


def end_turn(story: Story, occasion: Occasion, limit: float) -> Story | None:
    """The turn given up where it stands, if that costs no more than the limit."""
    game = story.game
    skipped = [foul for phase in Phase if phase not in game.done for foul in skipping(game, phase)]
    cost, calls = occasion.weigh(story, skipped)
    if story.cost + cost > limit:
        return None
    after = settled(story, occasion)
    if after.turn != story.turn:
        return after
    deed = Deed(occasion.moment, story.turn, game.turn, None, calls, timed=False)
    game = after.game.but(lab=game.lab.with_token(Token.GLADOS, None)).begin_turn(game.next_colour)
    return _turned(after.then(deed, cost, game=game)).but(turns_ended=story.turns_ended)


def may_begin(story: Story, colour: Colour, order_given: bool) -> bool:
    if not story.seated:
        return True
    if order_given or len(story.seated) == len(story.game.players):
        return colour == story.game.turn
    return colour not in story.seated


def seat(story: Story, colour: Colour, order_given: bool) -> Story:
    """This player begins the turn, and so takes the next place in the order if that is still being learnt."""
    game, seated = story.game, story.seated
    if order_given:
        seated = game.colours
    elif colour not in seated:
        seated = (*seated, colour)
        at = game.colours.index(seated[0])
        rest = [other for other in game.colours[at:] + game.colours[:at] if other not in seated]
        game = game.but(players=tuple(map(game.player, (*seated, *rest))))
    cost = story.cost + (0 if colour == game.turn else 0.1)
    game = game if colour == game.turn else game.begin_turn(colour)
    return story.but(game=game, cost=cost, seated=seated, orderly=story.orderly + 1, turns_begun=story.turns_begun + 1)


def _out_of_turn(story: Story, colour: Colour, occasion: Occasion) -> Story:
    game = story.game
    cost, calls = occasion.weigh(story, [Foul(Rule.OUT_OF_TURN, colour=game.turn)])
    if story.orderly < 0 and not occasion.order_given:
        calls = _asking(calls, Query.UNSEEN_PLAY)
    deed = Deed(occasion.moment, story.turn, colour, None, calls)
    # Who should follow is anybody's guess, so the order is learnt again and trusted only after two rounds.
    unsure = -2 * len(game.players)
    return story.then(deed, cost, game=game.begin_turn(colour), seated=(), orderly=unsure, fouled=True)


def call_debts(story: Story, occasion: Occasion) -> Story:
    """Rewards that are still owed when the next turn begins are a foul, until they are placed after all."""
    wake, game = story.wake, story.game
    if wake is None or not wake.owed or wake.charge is not None:
        return story
    # A piece can be placed and lost at once: the cube on the recycled tile, or a subject in the turret's room.
    fatal = wake.cell in wake.edge or game.lab.find(Token.TURRET) in (*wake.edge, *game.new_edge)
    owed = [due for due in wake.owed if due.prize is not Prize.CUBE and not (fatal and due.prize is Prize.SUBJECT)]
    fouls = [
        Foul(Rule.REWARD_MISSING, (wake.cell,), *due) for due in dict.fromkeys(owed) if game.house.rewards_compulsory
    ]
    cost, calls = occasion.weigh(story, fouls)
    if occasion.unjudged:
        cost, calls = 0.0, ()
    elif wake.unread:
        cost, calls = costs.UNREAD_REWARD * bool(calls), _asking(calls, Query.UNKNOWN_REWARDS)
    cost = min(cost, costs.foul(Rule.REWARD_MISSING) + len(calls) - 1) if calls else 0.0
    deed = Deed(occasion.moment, wake.turn, None, None, calls, timed=False)
    return story.then(deed, cost, wake=wake._replace(owed=tuple(owed), charge=deed))


def _take_late(option: Option, occasion: Occasion) -> Story:
    story, action, cost, calls, _ = option
    game, wake, bonus, strikes = story.game, story.wake, story.bonus, None
    if isinstance(action, TakeBonus) and bonus is not None and action.target is not None:
        turn, strikes, spot = bonus.turn, bonus.card, Spot(action.target, SUBJECT, bonus.colour)
        game = place(game.drawing(bonus.colour, -1) if bonus.card else game, bonus.colour, Prize.SUBJECT, spot.cell)
        bonus = None
    else:
        assert isinstance(action, TakeReward) and wake is not None
        turn, owed, due = wake.turn, list(wake.owed), Due(action.colour, action.prize)
        spot = _new_piece(action, action.colour) or Spot(action.target, action.prize)
        game = action.force(game.but(owed=(), done=frozenset())).but(owed=game.owed, done=game.done)
        if due in owed:
            owed.remove(due)
            wake, strikes = wake._replace(owed=tuple(owed)), None if owed else wake.charge
            cost -= costs.UNPAID / 2
    deed = Deed(occasion.moment, turn, None, action, calls, turn == story.turn or not story.begun, strikes=strikes)
    loose = (*story.loose, Loose(spot, 1, deed)) if calls else story.loose
    after = story.then(deed, cost, game=game, wake=wake, bonus=bonus, loose=loose, fouled=story.fouled or bool(calls))
    return resumed(after.then(Aside(occasion.moment, News.PUT_RIGHT)) if strikes and strikes.calls else after)


def resumed(story: Story) -> Story:
    """A finished turn that had seemed to end the game passes on after all."""
    game = story.game
    if len(game.done) < len(Phase) or game.bonus_due or game.over:
        return story
    return _turned(story.but(game=game.begin_turn(game.next_colour)))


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
    if action.target is None and _could_be_hidden(story.game, spot):
        calls = _asking(calls, Query.UNCLEAR_TABLE)
    of_last_turn = story.turns_ended or action.origin is not None or action.rule is Rule.TURRET_SURVIVED
    turn = story.turn - (story.turn > 0 and not story.begun and bool(of_last_turn))
    timed = bool(story.turns_ended) or action.origin is not None or (turn == story.turn and bool(calls))
    deed = Deed(occasion.moment, turn, None, None, calls, timed, strikes=mends.deed if mends else None)
    if calls and (action.target is None or action.source is None or action.rule is Rule.CAKE_NOT_BURNT):
        loose += (Loose(spot, 1 if action.target else -1, deed),)
    after = story.then(deed, cost, game=game, wake=wake, loose=loose, fouled=story.fouled or bool(calls))
    return resumed(after.then(Aside(occasion.moment, News.PUT_RIGHT)) if mends and mends.deed.calls else after)


def _burnt(game: Game, action: Meddle, more: int) -> Game:
    if action.piece != CAKE or action.colour is None:
        return game
    player = game.player(action.colour)
    return game.with_player(player._replace(burnt=max(0, player.burnt + more)))


def _asking(calls: tuple[Call, ...], query: Query) -> tuple[Call, ...]:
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


def _could_be_hidden(game: Game, spot: Spot | None) -> bool:
    """Whether a piece that is no longer seen has others to stand behind."""
    return spot is not None and len(spots(spot.cell, game.lab[spot.cell])) > 1
