"""Which phase of the turn the screen shows, and the one line that says what to do in it."""

from collections import Counter

from cakeref import rules
from cakeref.i18n.names import card_help, listed, prizes_text
from cakeref.presenters.view_state import ViewState
from cakeref.referee import may_play_card
from cakeref.rules import Game, Phase


def phase_now(view_state: ViewState, game: Game, skip_cards: bool = False) -> Phase:
    """The first phase in which the player on turn has something to do."""
    # The camera cannot see a bonus that is taken as a card, so it does not wait for one.
    if game.bonus_due and view_state.playable:
        return Phase.MOVE
    if game.owed:
        return Phase.ACTIVATE
    idle = set() if may_play_card(game) and not skip_cards else {Phase.CARDS}
    idle |= set() if any(rules.moves(game, carrying=False)) else {Phase.MOVE}
    return next((phase for phase in game.rules.phase_order if phase not in game.done | idle), game.phase)


def prompt(view_state: ViewState, game: Game, phase: Phase) -> str:
    tr, words = view_state.tr, view_state.words
    if phase is Phase.CARDS:
        if card := view_state.selection.card:
            return card_help(tr, card)
        if not may_play_card(game):
            return tr("{player} holds no card.", player=words.player(game.turn))
        if phase_now(view_state, game, skip_cards=True) is Phase.MOVE:
            return tr("Play cards if you like. Then move subjects to an adjacent room.")
        return tr("Play cards if you like.")
    if phase is Phase.MOVE:
        if game.bonus_due and view_state.playable:
            return tr("Take your bonus: a card, or a new subject on the new edge.")
        if game.rules.move_distance > 1:
            return tr("Move subjects from one room, as far as the character allows.")
        return tr("Move one or more subjects from one room to an adjacent room.")
    if phase is Phase.RECYCLE:
        return tr("Clear the activated tile, turn it over and lay it at a marked place.")
    if game.owed:
        owed = Counter(due.prize for due in game.owed if due.colour == game.owed[0].colour)
        rewards = listed(tr, (prizes_text(tr, *prize) for prize in owed.items()))
        return tr("{player} places {rewards}.", player=words.player(game.owed[0].colour), rewards=rewards)
    if game.bonus_due:
        return tr("Take a card or a new subject. Then activate a room on the old edge.")
    return tr("Activate a room on the old edge. Its majority takes the rewards.")
