"""What each room on the old edge would pay, and whose cakes would burn."""

from collections import Counter
from dataclasses import dataclass

from cakeref.presenters.view_state import ViewState
from cakeref.rules import Cell, Colour, Game, Prize


@dataclass(frozen=True, slots=True)
class Payout:
    cell: Cell
    name: str
    text: str
    gains: tuple[tuple[Colour, tuple[tuple[Prize, int], ...]], ...]  # for each player who would be paid
    burnt: tuple[tuple[Colour, int], ...]
    word: str  # why nobody would be paid, in one word
    sure: bool


def payouts(view_state: ViewState) -> tuple[Payout, ...]:
    game = view_state.game
    return tuple(_payout(view_state, game, cell) for cell in game.old_edge) if game else ()


def _payout(view_state: ViewState, game: Game, cell: Cell) -> Payout:
    tr, words, room, dues = view_state.tr, view_state.words, game.lab[cell], game.payout(cell)
    # A covered room of a watched game is remembered, but in a photo it is unknown.
    sure = cell not in view_state.unsure and not (view_state.single_picture and cell in view_state.covered)
    gains = tuple(
        (colour, tuple(Counter(due.prize for due in dues if due.colour == colour).items()))
        for colour in game.paid(cell)
    )
    if gains:
        word = "?" if room.rewards is None else "" if dues else "0"
    elif not sure:
        word = ""
    elif not room.subjects:
        word = tr.within("payout", "Empty")
    else:
        word = tr.within("payout", "Tie") if room.majority is None else tr.within("payout", "Cube")
    text = words.payout(game, cell, sure=sure)
    return Payout(cell, words.room(cell), text, gains, tuple(room.cake_counts.items()), word, sure)
