import numpy as np

from cakeref.vision import Reader
from cakeref.vision.detection.occlusion import half_hidden, outline
from cakeref.vision.detection.piece_detection import PieceCandidate
from cakeref_models.outputs import KINDS
from tests.vision.helpers import picture


def subject(at):
    return PieceCandidate(np.asarray(at, float), 1.0, np.equal(KINDS, "subject") * 1.0, np.zeros(4), np.zeros(3), 0.02)


def test_only_a_base_in_another_piece_s_outline_is_half_hidden():
    view, front = Reader().read(picture()).view, subject((4, 1.5))
    foot, top, _ = outline(view, front)
    others = [subject(foot + 0.9 * (top - foot)), subject(foot + (2, 0))]
    assert half_hidden(view, [front, *others]).tolist() == [False, True, False]
