"""What the players change or enter by hand. Their word is final, so it is applied and not searched for."""

from cakeref.referee.model.events import (
    CharacterNamed,
    CountsCorrected,
    PortalsCorrected,
    PositionSet,
    RewardsCorrected,
    RoomCorrected,
    TurnCorrected,
)
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.labs import lab_of
from cakeref.referee.model.log import Correction
from cakeref.referee.results.verdict import News
from cakeref.referee.search.advance import passed_on, play, record, seat
from cakeref.referee.search.context import Context
from cakeref.rules import Action, Activate, Colour, Game, HouseRules, Phase, Player, Recycle, Room, Rule, Token
from cakeref.rules.parts import CAKES_EACH, CARDS_IN_BOX, PORTALS

# Breaking one of these leaves nothing that could be put on a table.
_IMPOSSIBLE = frozenset({Rule.NO_SUCH_ROOM, Rule.NO_SUCH_PIECE, Rule.GAME_OVER})


def set_position(
    event: PositionSet, players: tuple[Colour, ...], house: HouseRules, past: Hypothesis | None, context: Context
) -> Hypothesis:
    game = Game.start(players or event.players, house=house)
    if event.rooms:
        game = game.but(lab=lab_of(event.rooms), players=tuple(map(past.game.player if past else Player, game.colours)))
    turn = past.turn + past.begun if past and event.rooms else 0
    begun = Hypothesis(game, 0.0, past.last if past and turn else None, turn, seated=game.colours)
    return record(begun, context, game, news=None if turn else News.STARTED)


def play_by_hand(hypothesis: Hypothesis, action: Action, context: Context) -> Hypothesis:
    """An action that cannot be carried out is only called."""
    hypothesis = hypothesis if hypothesis.begun else seat(hypothesis, hypothesis.game.turn, context)
    game, fouls = hypothesis.game, action.fouls(hypothesis.game)
    no_place = isinstance(action, Recycle) and (
        game.activated is None or action.target in game.lab.shape - {game.activated}
    )
    if no_place or any(foul.rule in _IMPOSSIBLE for foul in fouls):
        return record(hypothesis, context, game, player=game.turn, calls=context.weigh(hypothesis, fouls)[1])
    return _owing_as_the_rules_say(play(hypothesis.but(partly_seen=False), action, context).but(laid=()))


def _owing_as_the_rules_say(hypothesis: Hypothesis) -> Hypothesis:
    """By hand nothing comes late, and what was left has been called already."""
    this_turn = (earned for earned in hypothesis.earnings if earned.turn == hypothesis.turn)
    return hypothesis.but(earnings=tuple(earned._replace(owed=hypothesis.game.owed) for earned in this_turn))


def correct(hypothesis: Hypothesis, event: Correction, context: Context) -> Hypothesis:
    game = hypothesis.game
    match event:
        case CharacterNamed(name=name):
            return hypothesis.but(game=game.but(character=game.house.character(name)), unnamed=False)
        case TurnCorrected():
            hypothesis = _correct_turn(hypothesis, event)
            game = hypothesis.game
        case CountsCorrected(player=colour, cards=cards, burnt=burnt):
            player = game.player(colour)
            if cards is not None:
                player = player._replace(cards=min(max(cards, 0), CARDS_IN_BOX), maybe_cards=0)
                hypothesis = hypothesis.but(card_holders=hypothesis.card_holders - {colour})
            if burnt is not None:
                player = player._replace(burnt=min(max(burnt, 0), CAKES_EACH), burnt_known=True)
            game = game.with_player(player)
        case _:
            game = with_rooms_corrected(game, event)
            hypothesis = _owing_as_the_rules_say(hypothesis.but(game=game)).but(game=hypothesis.game)
    return passed_on(record(hypothesis, context, game), game.turn)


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
            hypothesis = hypothesis.but(turn=hypothesis.turn + hypothesis.begun, begun=False)
        if len(hypothesis.seated) < len(game.players):
            hypothesis = hypothesis.but(seated=())
        hypothesis = hypothesis.but(told=hypothesis.turn)
    if event.phase is not None:
        phase = Phase.ACTIVATE if event.phase is Phase.RECYCLE and game.activated is None else event.phase
        order = game.rules.phase_order
        game = game.but(done=frozenset(order[: order.index(phase)]), bonus_due=False)
        if Phase.ACTIVATE not in game.done:
            game = game.but(lab=game.lab.with_token(Token.GLADOS, None), activated=None, owed=())
        hypothesis = hypothesis.but(begun=hypothesis.begun or bool(game.done), partly_seen=False)
    return hypothesis.but(game=game, earnings=())
