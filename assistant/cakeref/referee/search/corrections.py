"""What the players change or enter by hand. Their word is final, so it is applied and not searched for."""

from cakeref.errors import CakerefError
from cakeref.referee.model.context import Context
from cakeref.referee.model.event_order import Correction
from cakeref.referee.model.events import (
    CharacterNamed,
    CountsCorrected,
    PortalsCorrected,
    PositionSet,
    RewardsCorrected,
    RoomCorrected,
    TurnCorrected,
)
from cakeref.referee.model.hypothesis import Aside, Checkpoint, Hypothesis, InferredAction, Moment
from cakeref.referee.model.labs import lab_of, shifted
from cakeref.referee.results.verdict import News
from cakeref.referee.search.advance import Option, resumed, settled, take
from cakeref.referee.search.turn_order import call_debts, seat
from cakeref.rules import Action, Activate, Game, HouseRules, Phase, Player, Recycle, Room, Rule, Token
from cakeref.rules.parts import CAKES_EACH, CARDS_IN_BOX, PORTALS

# Breaking one of these leaves nothing that could be put on a table.
_IMPOSSIBLE = frozenset({Rule.NO_SUCH_ROOM, Rule.NO_SUCH_PIECE, Rule.GAME_OVER})


def position(event: PositionSet, house: HouseRules, past: Hypothesis | None, moment: Moment) -> Hypothesis:
    if not 2 <= len(set(event.players)) == len(event.players):
        raise CakerefError("A game needs 2 to 4 players, each of a different colour.")
    game = Game.start(event.players, house=house)
    if event.rooms:
        known = past.game.player if past else Player
        game = game.but(lab=lab_of(event.rooms), players=tuple(map(known, event.players)))
    turn = past.turn + past.begun if past and event.rooms else 0
    begun = Hypothesis(game, 0.0, Aside(moment, None if turn else News.STARTED), past if turn else None, turn)
    return begun.then(Checkpoint(moment, firm=True), seated=game.colours)


def play(hypothesis: Hypothesis, action: Action, context: Context) -> Hypothesis:
    """The story after an action entered by hand. One that cannot be carried out is only called."""
    action = shifted(action, context.moment.shift)
    if action.phase is not None:
        hypothesis = settled(hypothesis, context)
    if not hypothesis.begun:
        hypothesis = seat(call_debts(hypothesis, context), hypothesis.game.turn, context.order_given)
    game, fouls = hypothesis.game, action.fouls(hypothesis.game)
    calls = context.weigh(hypothesis, fouls)[1]
    no_place = isinstance(action, Recycle) and (
        game.activated is None or action.target in game.lab.shape - {game.activated}
    )
    if no_place or any(foul.rule in _IMPOSSIBLE for foul in fouls):
        hypothesis = hypothesis.then(InferredAction(context.moment, hypothesis.turn, game.turn, None, calls))
    else:
        hypothesis = take(Option(hypothesis, action, 0.0, calls), context)
        if isinstance(action, Recycle):
            hypothesis = hypothesis.but(last_recycle=None)  # what was owed has been called already
    return hypothesis.then(Checkpoint(context.moment, firm=True), turns_ended=0, turns_begun=0, fouled=())


def correct(hypothesis: Hypothesis, event: Correction, moment: Moment) -> Hypothesis:
    game, event = hypothesis.game, shifted(event, moment.shift)
    match event:
        case CharacterNamed(name=name):
            return hypothesis.but(game=game.but(character=game.house.character(name)), unnamed=False)
        case TurnCorrected():
            hypothesis = _correct_turn(hypothesis, event)
        case CountsCorrected(player=colour, cards=cards, burnt=burnt):
            player = game.player(colour)
            if cards is not None:
                player = player._replace(cards=min(max(cards, 0), CARDS_IN_BOX), maybe_cards=0)
            if burnt is not None:
                player = player._replace(burnt=min(max(burnt, 0), CAKES_EACH), burnt_known=True)
            hypothesis = hypothesis if cards is None else hypothesis.but(miscounted=hypothesis.miscounted - {colour})
            hypothesis = hypothesis.but(game=game.with_player(player), armed=hypothesis.armed or bool(cards))
        case _:
            hypothesis = hypothesis.but(game=with_rooms_corrected(game, event))
    return resumed(hypothesis).then(Checkpoint(moment, firm=True), turns_ended=0)


def with_rooms_corrected(game: Game, event: RoomCorrected | RewardsCorrected | PortalsCorrected) -> Game:
    lab = game.lab
    match event:
        case RoomCorrected(cell=cell, present=False):
            game = game.begin_turn(game.turn) if cell == game.activated else game
            lab = lab.without_room(cell)
        case RoomCorrected(cell=cell):
            lab = lab.with_rooms({cell: Room.of(event.subjects, event.cakes, (), lab.get(cell, Room()).rewards)})
            for token in sorted(event.tokens):
                lab = lab.with_token(token, cell)
        case RewardsCorrected(cell=cell, rewards=rewards) if cell in lab:
            unread = cell == game.activated and lab[cell].rewards is None
            lab = lab.with_rooms({cell: lab[cell]._replace(rewards=rewards)})
            if unread:
                return Activate(cell).effect(game.but(lab=lab))
        case PortalsCorrected(orange=orange, blue=blue):
            for portal, room in zip(PORTALS, (orange, blue), strict=True):
                lab = lab.with_token(portal, room if room in lab else None)
    return game.but(lab=lab)


def _correct_turn(hypothesis: Hypothesis, event: TurnCorrected) -> Hypothesis:
    game = hypothesis.game
    if event.player is not None and event.player in game.colours:
        if event.player != game.turn:
            game = game.but(lab=game.lab.with_token(Token.GLADOS, None)).begin_turn(event.player)
            hypothesis = hypothesis.but(turn=hypothesis.turn + hypothesis.begun, begun=False, bonus=None)
        known = hypothesis.seated if len(hypothesis.seated) == len(game.players) else ()
        hypothesis = hypothesis.but(seated=known, told=True)
    if event.phase is not None:
        phase = Phase.ACTIVATE if event.phase is Phase.RECYCLE and game.activated is None else event.phase
        order = game.rules.phase_order
        game = game.but(done=frozenset(order[: order.index(phase)]), bonus_due=False)
        if Phase.ACTIVATE not in game.done:
            game = game.but(lab=game.lab.with_token(Token.GLADOS, None), activated=None, owed=())
        hypothesis = hypothesis.but(begun=hypothesis.begun or bool(game.done))
    return hypothesis.but(game=game, last_recycle=None, adrift=hypothesis.adrift and event.phase is None, turns_begun=0)
