"""Says which taught card lies at a roughly known pose."""

from dataclasses import dataclass

import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import Array, Pose
from cakeref.vision.cards.deck_model import DeckModel, cells_of

MIN_COARSE_MATCH, MIN_FINE_MATCH = 0.4, 0.25  # with the frame
CONTENDERS = 2  # cards to which the pose is fitted
MIN_SCORE, MIN_LEAD = 0.4, 0.15


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """One look at something that has the deck's frame."""

    pose: Pose
    cells: Array
    scores: Array  # for each taught card
    frame_match: float
    card: int | None  # the taught card, if this look leaves no doubt


def recognise(model: DeckModel, image: Image, grey: Image, pose: Pose) -> Sighting | None:
    pose, match = model.coarse_frame.aligned(grey, pose)
    if match < MIN_COARSE_MATCH:
        return None
    pose, match = model.fine_frame.aligned(grey, pose)
    if match < MIN_FINE_MATCH:
        return None
    cells = cells_of(image, pose)
    scores, start = model.scores(cells), pose
    for card in np.argsort(-scores)[:CONTENDERS]:
        fitted = model.templates[card].aligned(grey, start)[0]
        fitted_cells = cells_of(image, fitted)
        if (fitted_scores := model.scores(fitted_cells))[card] > scores.max():
            pose, cells, scores = fitted, fitted_cells, fitted_scores
    best, second = np.sort(np.append(scores, 0))[::-1][:2]
    clear = best > MIN_SCORE and best - second > MIN_LEAD
    card = scores.argmax()
    clear = clear and model.weights[card] @ (model.agreement(cells)[card] < 0.25) < 0.2 * model.weights[card].sum()
    return Sighting(pose, cells, scores, match, int(card) if clear else None)
