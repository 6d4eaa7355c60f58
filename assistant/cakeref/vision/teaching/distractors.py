"""Drawn rooms with tokens, hands and hard shadows, but no subjects or cakes.

Lessons seldom show such things. Without these examples, the head would take anything that stands out for a piece.
"""

from functools import cache

import cv2
import numpy as np

from cakeref.vision.detection.crops import ROOM_SIDE
from cakeref.vision.detection.networks import WEIGHTS
from cakeref.vision.detection.taught_maps import Maps
from cakeref_models.outputs import KINDS, RoomOutput

DISTRACTORS = WEIGHTS / "distractors.jpg"
MIN_LOGIT = -3.0  # fainter entries are too many, and teach little
MAX_PIECE_LOGIT = 0.0  # a token that looks so much like a subject or a cake might be one in the owner's set


@cache
def distractor_entries() -> Maps:
    """The entries of these rooms' maps where the custom network suspects a subject, a cake or GLaDOS."""
    picture = np.asarray(cv2.imdecode(np.frombuffer(DISTRACTORS.read_bytes(), np.uint8), cv2.IMREAD_COLOR))
    maps = Maps.of(picture.reshape(-1, ROOM_SIDE, ROOM_SIDE, 3))
    kinds = maps.custom[..., RoomOutput.KIND]
    piece = kinds[..., [KINDS.index("subject"), KINDS.index("cake")]].max(-1)
    return maps.at((np.maximum(piece, kinds[..., KINDS.index("glados")]) > MIN_LOGIT) & (piece < MAX_PIECE_LOGIT))
