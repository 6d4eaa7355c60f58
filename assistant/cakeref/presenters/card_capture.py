"""Takes a picture of each new card that the camera sees at rest."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cakeref.deck import CardPicture, Deck
from cakeref.sources import Image
from cakeref.vision import cards

STEADY_SECONDS = 0.8  # long enough for a webcam to focus
STEADY_WITHIN = 0.04  # of the card's diagonal, since a hand is never quite still


@dataclass(slots=True)
class SeenCard:
    corners: np.ndarray  # where it came to rest
    since: float
    name: str | None = None  # None until it has been steady for long enough
    removed: bool = False  # Its picture was not wanted, and is not taken again until it moves.

    def lies_at(self, corners: np.ndarray) -> bool:
        """The corners may begin at either end of the card."""
        moved = max(min(math.dist(corner, other) for other in self.corners) for corner in corners)
        return moved <= STEADY_WITHIN * math.dist(corners[0], corners[2])


class CardCapture:
    """A card is compared with the others once for each place where it rests."""

    def __init__(self, known: Deck, names: Iterator[str]) -> None:
        self.taken: list[CardPicture] = []
        self._known, self._names = known, names
        self._seen: list[SeenCard] = []

    def look(self, image: Image, time: float) -> list[SeenCard]:
        before, self._seen = self._seen, []
        for found in cards.find_cards(image):
            seen = next((one for one in before if one.lies_at(found.corners)), None) or SeenCard(found.corners, time)
            if seen.name is None and time - seen.since >= STEADY_SECONDS:
                seen.name = cards.same_card(found.image, (*self._known, *self.taken)) or self._take(found.image)
            self._seen.append(seen)
        return [seen for seen in self._seen if not seen.removed]

    def remove(self, at: int) -> None:
        name = self.taken.pop(at).name
        for seen in self._seen:
            seen.removed |= seen.name == name

    def _take(self, image: Image) -> str:
        self.taken.append(cards.card_picture(next(self._names), image))
        return self.taken[-1].name
