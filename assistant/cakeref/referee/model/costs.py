"""How surprising things are. A cost is minus the log of a probability, and the cheapest hypothesis is believed."""

from dataclasses import dataclass
from math import log


@dataclass(frozen=True, slots=True)
class Probabilities:
    """All that the referee assumes about players and cameras. `python -m models probabilities` checks them."""

    card: float = 0.05  # that a player who holds a card plays it in one particular way
    foul: float = 0.0003  # that a turn holds one particular foul
    in_hand: float = 0.3  # that a piece which is missing just now is in somebody's hand
    unseen: float = 0.3  # that a room changed in one particular way while it was covered
    late: float = 0.08  # that a change belongs to a turn whose tile was laid already
    missed_piece: float = 0.0025  # that the camera misses a piece among others, and has no doubt
    phantom_piece: float = 0.00001  # that it sees a piece which is not there, and has no doubt
    misread_face: float = 0.01  # that it is sure of a tile's rewards, and one icon out


PROBABILITIES = Probabilities()


class Costs:
    """Legal moves, bonuses, rewards and recycling cost nothing."""

    def __init__(self, probabilities: Probabilities) -> None:
        self.card = -log(probabilities.card)
        self.foul = -log(probabilities.foul)
        self.in_hand = -log(probabilities.in_hand)
        self.unseen = -log(probabilities.unseen)
        self.late = -log(probabilities.late)
        self.missed_piece = -log(probabilities.missed_piece)
        self.phantom_piece = -log(probabilities.phantom_piece)
        self.misread_face = -log(probabilities.misread_face)

        self.early = self.late + self.unseen  # a change seen with the laid tile belongs to the next turn
        self.passing = self.late + self.card  # a misreading that a later look at the room contradicts
        self.in_plain_sight = self.missed_piece / 2  # on top, for missing a piece that has nothing to stand behind
        self.unread_face = self.misread_face / 3  # for a face of which the camera is not sure
        self.rare_foul = self.foul + self.card  # one that no slip in an ordinary turn would make
        self.excusable_foul = self.foul - self.late  # a character or unseen portals may allow it
        self.lost_track = 2 * self.foul
        self.margin = self.foul + self.unseen  # hypotheses this much dearer than the best are dropped
        self.doubt = self.late  # a foul is only a question if a hypothesis without it is this near
