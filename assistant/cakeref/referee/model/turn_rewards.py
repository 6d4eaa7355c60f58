"""The bonus and the rewards of one turn. Players place them in any order, and some only after the tile is laid."""

from typing import NamedTuple

from cakeref.referee.model.evidence import FaceEvidence
from cakeref.referee.model.inferred_action import InferredAction
from cakeref.rules import Cell, Colour, Due, Room


class Bonus(NamedTuple):
    """The bonus for the turn's move."""

    moved: bool = False
    none_earned: bool = False  # True if the player has moved, and the move earned no bonus
    cards: tuple[InferredAction, ...] = ()  # A bonus counts as a card unless a new subject is seen later.


class Activation(NamedTuple):
    """The room that the turn activated. The defaults mean that none has been activated yet."""

    cell: Cell | None = None
    room: Room = Room()  # its contents when it was activated
    winners: tuple[Colour, ...] = ()  # the players who get its rewards
    face: FaceEvidence = FaceEvidence()


class Payment(NamedTuple):
    """How far the activated room's rewards have been placed."""

    owed: tuple[Due, ...] = ()
    begun: bool = False  # True once a reward has been placed
    shortfall: InferredAction | None = None  # the step that recorded the owed rewards as missing

    def after_placing(self, due: Due) -> "Payment":
        at = self.owed.index(due)
        return Payment(self.owed[:at] + self.owed[at + 1 :], True, self.shortfall)


class TurnRewards(NamedTuple):
    turn: int
    player: Colour
    edge: tuple[Cell, ...]  # the new edge before the tile was laid
    bonus: Bonus = Bonus()
    activation: Activation = Activation()
    payment: Payment = Payment()

    def owing(self, owed: tuple[Due, ...]) -> "TurnRewards":
        return self._replace(payment=self.payment._replace(owed=owed))

    def with_bonus_cards(self, cards: tuple[InferredAction, ...]) -> "TurnRewards":
        return self._replace(bonus=self.bonus._replace(cards=cards))
