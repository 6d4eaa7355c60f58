"""Applies what the players correct or enter by hand. It is taken as true, so nothing is searched for."""

from collections import Counter

from cakeref.referee.model.event_log import Correction
from cakeref.referee.model.events import (
    CharacterNamed,
    CountsCorrected,
    PortalsCorrected,
    PositionSet,
    RewardsCorrected,
    RoomCorrected,
    TurnCorrected,
)
from cakeref.referee.model.hypothesis import Hypothesis, TurnProgress
from cakeref.referee.model.piece_counts import lab_of
from cakeref.referee.model.verdict import NoticeKind
from cakeref.referee.search.apply_action import add_step, next_turn_if_done, play
from cakeref.referee.search.characters import with_character_named
from cakeref.referee.search.context import Context
from cakeref.referee.search.foul_decision import judge_fouls
from cakeref.referee.search.turn_order import give_turn_to
from cakeref.rules import Action, Activate, Colour, Game, HouseRules, Phase, Player, Recycle, Room, Rule, Token
from cakeref.rules.parts import CAKES_EACH, CARDS_IN_BOX, PORTALS

# An action that breaks one of these cannot be carried out at all.
_IMPOSSIBLE = frozenset({Rule.NO_SUCH_ROOM, Rule.NO_SUCH_PIECE, Rule.GAME_OVER})


def set_position(
    event: PositionSet, players: tuple[Colour, ...], house: HouseRules, past: Hypothesis | None, context: Context
) -> Hypothesis:
    game = Game.start(players or event.players, house=house)
    if event.rooms:
        game = game.but(lab=lab_of(event.rooms), players=tuple(map(past.game.player if past else Player, game.colours)))
    turn = past.turn.turns_begun if past and event.rooms else 0
    begun = Hypothesis(game, 0.0, past.last if past and turn else None, TurnProgress(turn, order=game.colours))
    return add_step(begun, context, game, notice=None if turn else NoticeKind.STARTED)


def play_by_hand(hypothesis: Hypothesis, action: Action, context: Context) -> Hypothesis:
    """Plays an action entered by hand. One that cannot be carried out is recorded as a foul and changes nothing."""
    hypothesis = hypothesis if hypothesis.turn.begun else give_turn_to(hypothesis, hypothesis.game.turn, context)
    game, fouls = hypothesis.game, action.fouls(hypothesis.game)
    if not can_be_carried_out(game, action):
        return add_step(
            hypothesis, context, game, player=game.turn, findings=judge_fouls(hypothesis, fouls, context)[1]
        )
    return _with_owed_from_game(play(hypothesis.with_turn(partly_seen=False), action, context))


def can_be_carried_out(game: Game, action: Action) -> bool:
    no_place = isinstance(action, Recycle) and (
        game.activated is None or action.target in game.lab.shape - {game.activated}
    )
    return not no_place and not any(foul.rule in _IMPOSSIBLE for foul in action.fouls(game))


def _with_owed_from_game(hypothesis: Hypothesis) -> Hypothesis:
    """With entry by hand no reward is placed late, so only what the rules say is owed in this turn stays owed."""
    this_turn = (earned for earned in hypothesis.rewards if earned.turn == hypothesis.turn.number)
    return hypothesis.but(rewards=tuple(earned.owing(hypothesis.game.owed) for earned in this_turn))


def correct(hypothesis: Hypothesis, event: Correction, context: Context) -> Hypothesis:
    game = hypothesis.game
    match event:
        case CharacterNamed(name=name):
            hypothesis = with_character_named(hypothesis, name)
            game = hypothesis.game
        case TurnCorrected():
            hypothesis = _correct_turn(hypothesis, event)
            game = hypothesis.game
        case CountsCorrected(player=colour, cards=cards, burnt=burnt):
            player = game.player(colour)
            if cards is not None:
                player = player._replace(cards=min(max(cards, 0), CARDS_IN_BOX), maybe_cards=0)
                hypothesis = hypothesis.but(
                    cards=hypothesis.cards._replace(holders=hypothesis.cards.holders - {colour})
                )
            if burnt is not None:
                player = player._replace(burnt=min(max(burnt, 0), CAKES_EACH), burnt_known=True)
            game = game.with_player(player)
        case _:
            game = with_rooms_corrected(game, event)
            hypothesis = _with_owed_from_game(hypothesis.but(game=game)).but(game=hypothesis.game)
    return next_turn_if_done(add_step(hypothesis, context, game), game.turn)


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
                paid = Activate(cell).effect(game.but(lab=lab))
                return paid.but(owed=tuple((Counter(paid.owed) - Counter(game.taken)).elements()))
        case PortalsCorrected(orange=orange, blue=blue):
            for portal, room in zip(PORTALS, (orange, blue), strict=True):
                lab = lab.with_token(portal, room if room in lab else None)
    return game.but(lab=lab)


def _correct_turn(hypothesis: Hypothesis, event: TurnCorrected) -> Hypothesis:
    game, turn = hypothesis.game, hypothesis.turn
    if event.player is not None and event.player in game.colours:
        if event.player != game.turn:
            game = game.but(lab=game.lab.with_token(Token.GLADOS, None)).begin_turn(event.player)
            turn = turn._replace(number=turn.turns_begun, begun=False)
        turn = turn._replace(order=() if len(turn.order) < len(game.players) else turn.order, player_given=True)
    if event.phase is not None:
        phase = Phase.ACTIVATE if event.phase is Phase.RECYCLE and game.activated is None else event.phase
        order = game.rules.phase_order
        game = game.but(done=frozenset(order[: order.index(phase)]), bonus_due=False)
        if Phase.ACTIVATE not in game.done:
            game = game.but(lab=game.lab.with_token(Token.GLADOS, None), activated=None, owed=(), taken=())
        turn = turn._replace(begun=turn.begun or bool(game.done), partly_seen=False)
    return hypothesis.but(game=game, turn=turn, rewards=())
