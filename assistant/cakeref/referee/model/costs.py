"""How unlikely things are. A cost is minus the log of a probability, and the cheapest hypothesis is believed."""

from dataclasses import dataclass
from math import log


@dataclass(frozen=True, slots=True)
class Probabilities:
    """All that the referee assumes about players and cameras. Each field is the probability of what its comment says.

    `python -m models probabilities` checks them.
    """

    card: float = 0.05  # A player who holds a card plays it in one particular way.
    foul: float = 0.0003  # A turn holds one particular foul.
    in_hand: float = 0.3  # A piece that is missing just now is in somebody's hand.
    unseen: float = 0.3  # A room changed in one particular way while it was covered.
    late: float = 0.08  # A change belongs to a turn whose tile has already been laid.
    missed_piece: float = 0.0025  # The camera misses a piece among others, and reports no doubt.
    phantom_piece: float = 0.00001  # The camera sees a piece that is not there, and reports no doubt.
    misread_face: float = 0.01  # The camera is sure of a tile's rewards, but has one icon wrong.


PROBABILITIES = Probabilities()


class Costs:
    """The costs that follow from the probabilities. Legal moves, bonuses, rewards and recycling cost nothing."""

    def __init__(self, probabilities: Probabilities) -> None:
        self.card = -log(probabilities.card)
        self.foul = -log(probabilities.foul)
        self.in_hand = -log(probabilities.in_hand)
        self.unseen = -log(probabilities.unseen)
        self.late = -log(probabilities.late)
        self.missed_piece = -log(probabilities.missed_piece)
        self.phantom_piece = -log(probabilities.phantom_piece)
        self.misread_face = -log(probabilities.misread_face)

        self.early = self.late + self.unseen  # A change seen by the time the tile is laid belongs to the next turn.
        self.brief_misreading = self.late + self.card  # A later reading of the room contradicts this one.
        self.unobstructed = self.missed_piece / 2  # added for missing a piece that nothing could hide
        self.unread_face = self.misread_face / 3  # The camera has a tile's rewards wrong, and was not sure of them.
        self.rare_foul = self.foul + self.card  # a foul that players would not commit by accident
        self.excusable_foul = self.foul - self.late  # a foul that a character or unseen portals may allow
        self.undiscarded_card = self.foul  # added for a card that was played while the pile stayed as it was
        self.lost_track = 2 * self.foul  # accepting the table as it is seen, with no explanation
        self.beam_margin = self.foul + self.unseen  # Hypotheses that cost this much more than the best are dropped.
        self.doubt_margin = self.late  # A foul is only a question if avoiding it costs no more than this.
