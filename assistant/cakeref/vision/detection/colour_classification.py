"""Decides the colours of pieces, by the game's default colours or by an owner's palette."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cakeref.vision.detection.networks import softmax
from cakeref.vision.detection.piece_detection import PieceCandidate
from cakeref_calibration.palette import DEFAULT_SHADES, Palette, shade_distances
from cakeref_models.outputs import COLOURS

TAUGHT_SPREAD = 0.035  # the typical distance of a piece's shade from a swatch of its colour
DEFAULT_SPREAD = 0.1  # the same from its colour's default shade
DEGREES_OF_FREEDOM = 8  # of Student's t, because glare makes outliers commoner than a normal distribution would
UNTAUGHT_PENALTY = 2  # log odds against a colour that the palette lacks
NETWORK_WEIGHT, PALETTE_WEIGHT = 0.7, 0.5  # of their log likelihoods, if the palette matches the default colours
MIN_SUPPORT, MAX_SUPPORT = 0.1, 2  # a colour's prior is the first, plus its other pieces up to the second

Scores = NDArray[np.float64]  # a row for each piece, and a column for each of COLOURS


def _density(distance: NDArray[np.float64], spread: NDArray[np.float64]) -> NDArray[np.float64]:
    """Student's t in three dimensions, up to a constant factor."""
    exponent = -(DEGREES_OF_FREEDOM + 3) / 2
    return np.asarray((1 + (distance / spread) ** 2 / DEGREES_OF_FREEDOM) ** exponent / spread**3)


def _palette_scores(pieces: Sequence[PieceCandidate], palette: Palette) -> Scores:
    """Log likelihoods. A cake is compared with the swatches of both cakes and subjects."""
    shades, errors = np.array([[piece.shade] for piece in pieces]), np.array([[piece.shade_error] for piece in pieces])
    scores, cakes = np.zeros((len(pieces), len(COLOURS))), np.array([piece.kind == "cake" for piece in pieces])
    for kind, rows in (("subject", ~cakes), ("cake", cakes)):
        for column, colour in enumerate(COLOURS if rows.any() else ()):
            taught = [s.shade for s in palette.swatches if s.colour == colour and s.kind in ("subject", kind)]
            references = np.array([*taught, np.mean(taught, 0)] if taught else [DEFAULT_SHADES[colour]])
            spread = np.hypot(TAUGHT_SPREAD if taught else DEFAULT_SPREAD, errors[rows])
            likelihoods = _density(shade_distances(references, shades[rows]), spread).mean(1)
            scores[rows, column] = np.log(likelihoods) - (0 if taught else UNTAUGHT_PENALTY)
    return scores


def _votes(pieces: Sequence[PieceCandidate], scores: Scores) -> Scores:
    """How strongly each piece shows that each colour is in play. Only subjects and cakes count."""
    return softmax(scores) ** 2 * np.array([[piece.chance * piece.kinds[:2].sum()] for piece in pieces])


def _similarity_scores(pieces: Sequence[PieceCandidate], votes: Scores) -> Scores:
    """Log odds that each piece is more like the picture's other pieces of a colour than like the default shade.

    The network sees one room at a time, and cannot know that this purple is bluish, or that this lamp reddens it.
    """
    shades, defaults = (
        np.array([[piece.shade] for piece in pieces]),
        np.array([DEFAULT_SHADES[colour] for colour in COLOURS]),
    )
    spreads = np.hypot([[piece.shade_error] for piece in pieces], TAUGHT_SPREAD)
    weights = votes / spreads**2
    weighted, other_weights = weights[..., None] * shades, weights.sum(0) - weights + DEFAULT_SPREAD**-2
    other_means = (weighted.sum(0) - weighted + defaults * DEFAULT_SPREAD**-2) / other_weights[..., None]
    like_others = _density(shade_distances(other_means, shades), np.hypot(spreads, other_weights**-0.5))
    like_default = _density(shade_distances(defaults, shades), np.hypot(spreads, DEFAULT_SPREAD))
    return np.asarray(np.log(like_others / like_default))


def classify_colours(pieces: Sequence[PieceCandidate], palette: Palette, taught: bool = False) -> Scores:
    """For each piece, the chance of each of COLOURS. If `taught`, the pieces' own colours are already the owner's."""
    if not pieces:
        return np.zeros((0, len(COLOURS)))
    scores = np.array([piece.colours for piece in pieces])
    if palette.swatches:
        by_palette = _palette_scores(pieces, palette)
        both = taught or palette.matches_defaults
        scores = NETWORK_WEIGHT * scores + PALETTE_WEIGHT * by_palette if both else by_palette
    # Not every colour is in play, so one that no other piece has is less likely.
    votes = _votes(pieces, scores)
    scores = scores + np.log(np.minimum(votes.sum(0) - votes, MAX_SUPPORT) + MIN_SUPPORT)
    return softmax(scores if palette.swatches else scores + _similarity_scores(pieces, _votes(pieces, scores)))
