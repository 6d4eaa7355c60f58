"""Says which taught card lies at a roughly known pose."""

from dataclasses import dataclass

import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import Array, Pose
from cakeref.vision.cards.comparison import cells_of, frame_shown
from cakeref.vision.cards.deck_model import DeckModel

MIN_COARSE_MATCH, MIN_FINE_MATCH = 0.45, 0.3  # with the frame
MIN_FRAME_SHOWN, WHOLE_FRAME = 0.5, 0.85
CONTENDERS, MAX_LAG = 2, 0.25  # the pose is fitted to so many cards, unless they are so far behind the first
MIN_LIKENESS, MAX_CONFLICT = 0.42, 0.15
MIN_PREFERENCE, PARTLY_LIKE = 0.4, 0.3


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """One look at something that has the deck's frame."""

    pose: Pose
    cells: Array
    whole: bool  # nothing covers it
    likeness: float  # to the likeliest taught card
    name: str | None  # if this look leaves no doubt


def recognise(model: DeckModel, image: Image, grey: Image, pose: Pose) -> Sighting | None:
    pose, match = model.coarse_frame.aligned(grey, pose)
    if match < MIN_COARSE_MATCH:
        return None
    start, match = model.fine_frame.aligned(grey, pose)
    if match < MIN_FINE_MATCH:
        return None
    pose, cells = start, cells_of(image, start)
    first = model.cards.compare(cells).likeness
    best = first.max()
    for card in np.argsort(-first)[:CONTENDERS]:
        if first[card] > first.max() - MAX_LAG:
            fitted = model.templates[card].aligned(grey, start)[0]
            fitted_cells = cells_of(image, fitted)
            if (likeness := model.cards.compare(fitted_cells).likeness[card]) > max(best, MIN_LIKENESS / 2):
                pose, cells, best = fitted, fitted_cells, likeness
    shown = frame_shown(model.frame, cells)
    # Any printed rectangle shows some of the frame. A card shows all of it, or is like a taught one.
    if shown < (MIN_FRAME_SHOWN if best > PARTLY_LIKE else WHOLE_FRAME):
        return None
    return Sighting(pose, cells, shown >= WHOLE_FRAME, float(best), name_of(model, cells))


def name_of(model: DeckModel, cells: Array) -> str | None:
    """The likeliest card, if nothing speaks against it and it stands clear of the others."""
    likeness, conflict = model.cards.compare(cells)
    best, *rivals = np.argsort(-likeness)[:4]
    if likeness[best] < MIN_LIKENESS or conflict[best] > MAX_CONFLICT:
        return None
    clear = all(_preference(cells, model.cells[best], model.cells[rival]) > MIN_PREFERENCE for rival in rivals)
    return model.names[best] if clear else None


def resembles(model: DeckModel, cells: Array, name: str) -> bool:
    """Whether a look is more like that card than any other, though perhaps too poor to name it."""
    likeness = model.cards.compare(cells).likeness
    return bool(model.names[likeness.argmax()] == name and likeness.max() > PARTLY_LIKE)


def likeliest(model: DeckModel, cells: Array, count: int) -> tuple[str, ...]:
    return tuple(model.names[card] for card in np.argsort(-model.cards.compare(cells).likeness)[:count])


def _preference(cells: Array, one: Array, other: Array) -> float:
    """From 1 if the look is like `one` to -1 if it is like `other`, judged only where those two differ."""
    difference = one - other
    weights = (difference * difference).sum(1, keepdims=True) ** 2
    gain = np.vdot(cells, one) / np.vdot(one, one)
    return float(
        np.vdot(2 * cells / gain - one - other, weights * difference)
        / (np.vdot(difference, weights * difference) + 1e-6)
    )
