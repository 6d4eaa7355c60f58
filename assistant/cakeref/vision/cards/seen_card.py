"""One card in the camera's view, and the evidence of all the looks at it."""

from collections import deque

import numpy as np

from cakeref.vision.cards.appearance import Array, corners_of, distance, overlap
from cakeref.vision.cards.comparison import Distinctive
from cakeref.vision.cards.deck_model import DeckModel
from cakeref.vision.cards.recognition import MAX_CONFLICT, Sighting, likeliest, name_of, resembles

LOOKS = 6  # that are averaged
LIKELIEST = 4
SAME_LIKENESS = 0.5  # of two looks at one card
SAME_PLACE = 0.06  # card lengths
MAX_SHARED = 0.5  # of the areas of two cards that are both seen
MAX_DRIFT = 0.025  # card lengths by which a card at rest seems to move
MIN_OTHER_CONFLICT = 0.3  # from which a look shows another card, and not this one in a poor light


class SeenCard:
    def __init__(self, model: DeckModel, sighting: Sighting, time: float, held: bool) -> None:
        self._model = model
        self.held = held  # up to the camera
        self.name: str | None = None
        self.pose = self.resting_pose = sighting.pose
        self.since = self.seen = time  # since it has been at rest
        self.whole_since: float | None = None
        self._looks = deque[Array](maxlen=LOOKS)
        self._named_by_look: str | None = None
        self.add(sighting, time, photograph=False)

    def add(self, sighting: Sighting, time: float, photograph: bool) -> None:
        """Takes another look at this card. It is named by one photograph, or else by two looks that agree."""
        if distance(self.resting_pose, sighting.pose) > MAX_DRIFT and not self.held:
            self.resting_pose, self.since, self.whole_since = sighting.pose, time, None
        if sighting.whole and self.whole_since is None:
            self.whole_since = time
            self._looks.clear()
        if sighting.whole or self.whole_since is None:
            self._looks.append(sighting.cells)
        self.pose, self.seen, self.latest = sighting.pose, time, sighting
        self.cells = np.mean(self._looks, axis=0)
        self._known = Distinctive(self.cells, self._model.frame)
        name = sighting.name or name_of(self._model, self.cells)
        if name and not self.name and (photograph or name == self._named_by_look):
            self.name = name
        self._named_by_look = name or self._named_by_look
        self.likeliest = likeliest(self._model, self.cells, LIKELIEST)

    def is_shown_by(self, name: str | None, cells: Array) -> bool:
        """Whether a look shows this card, wherever that was."""
        own = self.name or self._named_by_look
        if name and own:
            return name == own
        likeness, conflict = self._known.compare(cells)
        if likeness > SAME_LIKENESS and conflict < MAX_CONFLICT:
            return True
        return own is not None and resembles(self._model, cells, own)

    def hides(self, sighting: Sighting) -> bool:
        """Whether a look that names no card is of a place where this card is seen."""
        return not sighting.name and overlap(corners_of(self.pose), corners_of(sighting.pose)) > MAX_SHARED

    def may_be(self, sighting: Sighting) -> bool:
        """Whether a look that names no card is of this place, and has too little against this card."""
        if sighting.name or distance(self.pose, sighting.pose) > SAME_PLACE:
            return False
        return bool(self._known.compare(sighting.cells).conflict < MIN_OTHER_CONFLICT)
