"""Listing the legal actions, and applying one."""

from collections.abc import Iterable

from cakeref.rules.action import Action, open_phases
from cakeref.rules.arguments import checked
from cakeref.rules.fouls import IllegalActionError
from cakeref.rules.game import Due, Game
from cakeref.rules.generators import CARD_PLAYS, activations, bonuses, moves, recyclings, rewards
from cakeref.rules.parts import ACTIVATE, CARDS, MOVE, RECYCLE, Card, Cell, Colour, Phase, Prize
from cakeref.rules.turn import Pass, is_earned

_DUES = {colour: [Due(colour, prize) for prize in Prize if prize is not Prize.CARD] for colour in Colour}


def apply(game: Game, action: Action) -> Game:
    """The game after a legal action. An illegal one raises `IllegalActionError`, which names the rules broken."""
    if fouls := (action if isinstance(action, Action) else checked("action", action, Action)).fouls(game):
        raise IllegalActionError(fouls)
    return action.force(game)


def legal_actions(game: Game, phase: Phase | None = None) -> list[Action]:
    """Everything that may be done now, or only the part that belongs to one phase.

    A bonus belongs to the move and rewards to the activation. `Pass` is listed only where nothing else ends the turn.
    """
    phase = None if phase is None else checked("phase", phase, Phase)
    if game.over:
        return []
    found: list[Action] = []
    phases = open_phases(game) if phase is None else {phase}.intersection(open_phases(game))
    if CARDS in phases:
        for card in _playable_cards(game):
            found += CARD_PLAYS[card](game)
    if MOVE in phases:
        found += moves(game)
    if game.bonus_due and phase in (None, MOVE):
        found += bonuses(game)
    if ACTIVATE in phases:
        found += activations(game)
    if game.activated is not None and phase in (None, ACTIVATE):
        for due in _earned(game, game.activated):
            found += rewards(game, due)
    if RECYCLE in phases:
        found += recyclings(game)
    if RECYCLE in game.done and phase in (None, game.phase):
        found += only_legal(game, [Pass()])
    return found


def card_actions(game: Game, card: Card) -> list[Action]:
    """The legal ways to play one card now."""
    card = checked("card", card, Card)
    playable = CARDS in open_phases(game) and card in _playable_cards(game) and not game.over
    return list(CARD_PLAYS[card](game)) if playable else []


def ending_actions(game: Game) -> list[tuple[Action, tuple[Colour, ...]]]:
    """The legal actions that would end the game at once, each with who would win."""
    outcomes = ((action, action.force(game)) for action in legal_actions(game))
    return [(action, after.winners) for action, after in outcomes if after.over]


def only_legal(game: Game, actions: Iterable[Action]) -> list[Action]:
    return [action for action in actions if not action.fouls(game)]


def _playable_cards(game: Game) -> Iterable[Card]:
    player = game.player(game.turn)
    if player.cards + player.maybe_cards:
        return CARD_PLAYS
    return () if game.house.portal_gun_needs_card else (Card.PORTALS,)


def _earned(game: Game, activated: Cell) -> list[Due]:
    colours = [due.colour for due in game.owed]
    if game.lab[activated].rewards is None:
        colours += game.paid(activated)
    return [due for colour in dict.fromkeys(colours) for due in _DUES[colour] if is_earned(game, due)]
