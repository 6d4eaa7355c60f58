"""Names the colours of spotted pieces, by the boxed game's colours or by an owner's palette."""

from collections.abc import Sequence

import numpy as np

from cakeref.vision.detection.networks import chances
from cakeref.vision.detection.piece_detection import Detection
from cakeref_calibration.palette import BOXED, Palette, gaps
from cakeref_calibration.view import Points
from cakeref_models.heads import COLOURS

TAUGHT_SPREAD, UNTAUGHT_SPREAD = 0.035, 0.1  # how far a piece's shade strays from a swatch, and from the box's
TAIL = 8  # degrees of freedom: glare makes strays commoner than a normal curve would


def _density(gap: Points, spread: Points) -> Points:
    return np.asarray((1 + (gap / spread) ** 2 / TAIL) ** (-(TAIL + 3) / 2) / spread**3)


def _by_palette(spots: Sequence[Detection], palette: Palette) -> Points:
    """Log likelihoods. Cherries follow their discs' swatches, and any of their own count as well."""
    seen, spreads = np.array([[spot.shade] for spot in spots]), np.array([[spot.spread] for spot in spots])
    scores, cakes = np.zeros((len(spots), len(COLOURS))), np.array([spot.kind == "cake" for spot in spots])
    for kind, rows in (("subject", ~cakes), ("cake", cakes)):
        for column, colour in enumerate(COLOURS if rows.any() else ()):
            own = [s.shade for s in palette.swatches if s.colour == colour and s.kind in ("subject", kind)]
            shades = np.array([*own, np.mean(own, 0)] if own else [BOXED[colour]])
            spread = np.hypot(TAUGHT_SPREAD if own else UNTAUGHT_SPREAD, spreads[rows])
            scores[rows, column] = np.log(_density(gaps(shades, seen[rows]), spread).mean(1)) - (0 if own else 2)
    return scores


def _votes(spots: Sequence[Detection], scores: Points) -> Points:
    """How far each spot vouches for each colour."""
    return chances(scores) ** 2 * np.array([[spot.chance * spot.kinds[:2].sum()] for spot in spots])


def _by_other_pieces(spots: Sequence[Detection], votes: Points) -> Points:
    """Log odds by which each spot is more like this table's pieces of a colour than like any box's.

    The network sees one room at a time, and cannot know that this purple is bluish, or this lamp reddens it.
    """
    shades, boxed = np.array([[spot.shade] for spot in spots]), np.array([BOXED[colour] for colour in COLOURS])
    spreads = np.hypot([[spot.spread] for spot in spots], TAUGHT_SPREAD)
    says = votes / spreads**2
    said, others = says[..., None] * shades, says.sum(0) - says + UNTAUGHT_SPREAD**-2
    usual = (said.sum(0) - said + boxed * UNTAUGHT_SPREAD**-2) / others[..., None]
    here = _density(gaps(usual, shades), np.hypot(spreads, others**-0.5))
    return np.asarray(np.log(here / _density(gaps(boxed, shades), np.hypot(spreads, UNTAUGHT_SPREAD))))


def name_colours(spots: Sequence[Detection], palette: Palette) -> Points:
    """For each spot, the chance of each of COLOURS."""
    if not spots:
        return np.zeros((0, len(COLOURS)))
    scores = np.array([spot.colours for spot in spots])
    if palette.swatches:
        taught = _by_palette(spots, palette)
        scores = 0.7 * scores + 0.5 * taught if palette.looks_boxed else taught
    # Not every colour is in play, so one that no other piece has is the less likely.
    votes = _votes(spots, scores)
    scores = scores + np.log(np.minimum(votes.sum(0) - votes, 2) + 0.1)
    return chances(scores if palette.swatches else scores + _by_other_pieces(spots, _votes(spots, scores)))
