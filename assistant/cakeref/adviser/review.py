"""One turn that was played, beside the best that the adviser finds in its place."""

from typing import NamedTuple

from cakeref.adviser.hidden import Hand
from cakeref.adviser.search import Search, Suggestion
from cakeref.rules import Colour, Game

PLAYOUTS = 12  # With a fixed seed too, a game always gets the same review.


class TurnReview(NamedTuple):
    before: dict[Colour, float]  # the chances with the best play
    after: dict[Colour, float]  # and as it was played
    best: Suggestion | None


def review_turn(before: Game, after: Game, played_cards: Hand) -> TurnReview:
    """The player is known to have held only the cards that they played."""
    search = Search(before, played_cards, 0, PLAYOUTS, seed=0)
    played = search.candidate_of(after)
    suggestions = search.suggestions([played])
    best = (*search.candidates, played)[0]
    return TurnReview(best.chances, played.chances, next(iter(suggestions), None))
