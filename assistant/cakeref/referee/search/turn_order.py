"""Where one turn gives way to the next: who may begin, and what the last one still owes."""

from collections.abc import Iterator

from cakeref.referee.model import costs
from cakeref.referee.model.context import Occasion
from cakeref.referee.model.hypothesis import Deed, Story
from cakeref.referee.results.verdict import Query
from cakeref.referee.search.advance import asking, settled, turned
from cakeref.rules import Colour, Foul, Phase, Prize, Rule, Token
from cakeref.rules.action import skipping


def openings(story: Story, occasion: Occasion, limit: float) -> Iterator[tuple[Story, bool]]:
    """The story as it stands for each player who might act next, and whether it is their place to."""
    if story.begun or story.game.done:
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
    return turned(after.then(deed, cost, game=game)).but(turns_ended=story.turns_ended)


def may_begin(story: Story, colour: Colour, order_given: bool) -> bool:
    if story.told:
        return colour == story.game.turn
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
    cost = 0 if colour == game.turn else 0.1
    game = game if colour == game.turn else game.begin_turn(colour)
    return story.then(
        None, cost, game=game, seated=seated, orderly=story.orderly + 1, turns_begun=story.turns_begun + 1
    )


def _out_of_turn(story: Story, colour: Colour, occasion: Occasion) -> Story:
    game = story.game
    cost, calls = occasion.weigh(story, [Foul(Rule.OUT_OF_TURN, colour=game.turn)])
    if story.adrift:
        return seat(story.but(cost=story.cost + cost, seated=(), told=False), colour, occasion.order_given)
    if story.orderly < 0 and not occasion.order_given:
        calls = asking(calls, Query.UNSEEN_PLAY)
    deed = Deed(occasion.moment, story.turn, colour, None, calls)
    # Who should follow is anybody's guess, so the order is learnt again and trusted only after two rounds.
    unsure = -2 * len(game.players)
    return story.then(deed, cost, game=game.begin_turn(colour), seated=(), orderly=unsure, fouled=story.fouled + calls)


def call_debts(story: Story, occasion: Occasion) -> Story:
    """Rewards that are still owed when the next turn begins are a foul, until they are placed after all."""
    wake, game = story.wake, story.game
    if wake is None or not wake.owed or wake.charge is not None:
        return story
    # A piece can be placed and lost at once: the cube on the recycled tile, or a subject in the turret's room.
    fatal = game.lab.find(Token.TURRET) in (*wake.edge, *game.new_edge)
    lost = Prize if wake.cell in wake.edge else (Prize.CUBE, Prize.SUBJECT) if fatal else (Prize.CUBE,)
    owed = [due for due in wake.owed if due.prize not in lost]
    missed = filter(game.must_take, dict.fromkeys(owed))
    fouls = [Foul(Rule.REWARD_MISSING, (wake.cell,), *due) for due in missed]
    cost, calls = occasion.weigh(story, fouls)
    miscounted = story.miscounted
    if occasion.unjudged:
        cost, calls = 0.0, ()
    elif calls and (wake.unread or (wake.short and len(wake.owed) == 1 and occasion.may_be_misread(wake.cell))):
        miscounted = miscounted.union(wake.paid)
        cost, calls = costs.UNREAD_REWARD, asking(calls, Query.UNKNOWN_REWARDS)
    cost = min(cost, costs.foul(Rule.REWARD_MISSING) + len(calls) - 1) if calls else 0.0
    deed = Deed(occasion.moment, wake.turn, None, None, calls, timed=False)
    return story.then(deed, cost, wake=wake._replace(owed=tuple(owed), charge=deed), miscounted=miscounted)
