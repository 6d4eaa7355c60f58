import numpy as np
import pytest

from cakeref.vision.detection.colour_classification import classify_colours
from cakeref.vision.detection.piece_detection import PieceCandidate
from cakeref_calibration.palette import DEFAULT_SHADES, Palette
from cakeref_models.outputs import COLOURS, KINDS

BLUE, PURPLE = np.array(DEFAULT_SHADES["blue"]), np.array(DEFAULT_SHADES["purple"])


def cake(shade, **chances):
    colours = np.log([chances.get(colour, 1e-4) for colour in COLOURS])
    return PieceCandidate(np.zeros(2), 1.0, np.equal(KINDS, "cake") * 1.0, colours, shade, 0.02)


@pytest.mark.parametrize("colour", ["blue", "purple"])
def test_a_doubtful_piece_is_named_like_the_pieces_that_it_resembles(colour):
    between = (BLUE + PURPLE) / 2
    table = {"blue": BLUE, "purple": PURPLE, colour: between}
    others = [cake(shade, **{name: 1}) for name, shade in table.items() for _ in range(3)]
    named = classify_colours([cake(between, blue=0.5, purple=0.5), *others], Palette())
    assert named[0, COLOURS.index(colour)] > 0.9
    assert [COLOURS[k] for k in named[1:].argmax(1)] == ["blue"] * 3 + ["purple"] * 3


def test_a_lone_piece_does_not_vouch_for_itself():
    (named,) = classify_colours([cake(BLUE, blue=0.6, purple=0.4)], Palette())
    assert named[[COLOURS.index("blue"), COLOURS.index("purple")]] == pytest.approx([0.6, 0.4], abs=0.01)
