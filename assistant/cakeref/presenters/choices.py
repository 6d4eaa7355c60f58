"""The actions that can be entered by hand, narrowed by the room and the card that the players have picked."""

from dataclasses import replace

from cakeref import rules
from cakeref.presenters.legal_actions import LegalActions, actions_from, actions_to_show, on_map
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Action, Cell, Game, Move, Phase

MOST_CHOICES = 12  # with more, the players first pick a room


def actions_with_choices(view_state: ViewState) -> LegalActions:
    shown, game, selection, room = actions_to_show(view_state), view_state.game, view_state.selection, view_state.room
    if not (view_state.playable and game and shown.player == game.turn) or selection.endings:
        return shown
    tr, actions = view_state.tr, _candidates(game, shown, selection.card)
    bonus = game.bonus_due and shown.drawn is Phase.MOVE
    if bonus:
        shown = replace(shown, lines=(), targets=on_map(actions, None).targets, arrows=())
    elif room and shown.drawn is not Phase.RECYCLE:
        actions = [action for action in actions_from(actions, room) if selection.target in (None, action.rooms[-1])]
        if selection.target:
            shown = replace(shown, targets=frozenset([selection.target]), arrows=((room, selection.target),))
    elif len(actions) > MOST_CHOICES or any(isinstance(action, Move) for action in actions):
        kept = () if shown.drawn is Phase.MOVE else shown.lines
        actions, shown = [], replace(shown, lines=(*kept, tr("Choose one of the outlined rooms.")))
    if actions and (room or shown.drawn is Phase.RECYCLE):
        unpaid = room and rules.Activate(room) in actions and needs_rewards(view_state, room)
        shown = replace(shown, lines=(tr("First enter the rewards that are printed on this tile."),) if unpaid else ())
    passing = [rules.Pass()] if game.phase is shown.drawn and not rules.Pass().fouls(game) else []
    return replace(shown, choices=tuple((view_state.words.action(action), action) for action in (*actions, *passing)))


def _candidates(game: Game, shown: LegalActions, card: rules.Card | None) -> list[Action]:
    if shown.drawn is Phase.CARDS:
        return rules.card_actions(game, card) if card else []
    return [action for action in rules.legal_actions(game, shown.drawn) if not isinstance(action, rules.Pass)]


def needs_rewards(view_state: ViewState, cell: Cell) -> bool:
    """Whether activating this room would pay somebody rewards that the players have yet to enter."""
    game = view_state.game
    if game is None or not view_state.editable or cell not in game.old_edge:
        return False
    return game.lab[cell].rewards is None and bool(game.paid(cell))
