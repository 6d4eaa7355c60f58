"""The lab stays still on the screen while the camera sways."""

import cv2
import numpy as np

from cakeref.rules import layout
from cakeref.vision.tracking.steadying import Steadier
from cakeref_calibration.view import View

SIZE, CELLS = (960, 540), layout.start_shape()
VIEW = View.of([[70, 4, 200], [0, 60, 170], [0, 0.02, 1]], SIZE)
TABLE = cv2.resize(
    np.random.default_rng(1).integers(0, 255, (54, 96, 3), np.uint8), SIZE, interpolation=cv2.INTER_CUBIC
)


def swayed(degrees, shift):
    motion = np.vstack([cv2.getRotationMatrix2D((480, 270), degrees, 1), (0, 0, 1)])
    motion[:2, 2] += shift
    return cv2.warpPerspective(TABLE, motion, SIZE), View.of(motion @ VIEW.matrix, SIZE)


def shown_at(steadier, image, view):
    centres = np.array([[view.centre(cell) for cell in sorted(CELLS)]])
    return cv2.perspectiveTransform(centres, steadier.to_reference(image))[0]


def test_frames_between_two_views_are_followed():
    steadier = Steadier()
    steadier.take_view(VIEW, CELLS, TABLE)
    still = shown_at(steadier, TABLE, VIEW)
    for step in range(1, 13):
        image, view = swayed(0.3 * step, (3 * step, -2 * step))
        if step % 6 == 0:
            steadier.take_view(view, CELLS, image)
        assert np.abs(shown_at(steadier, image, view) - still).max() < 1.5
    assert steadier.reference == VIEW


def test_a_hand_does_not_move_the_picture():
    steadier, image = Steadier(), TABLE.copy()
    steadier.take_view(VIEW, CELLS, TABLE)
    image[:300, 200:420] = TABLE[:300, 212:432]
    assert np.abs(shown_at(steadier, image, VIEW) - shown_at(steadier, TABLE, VIEW)).max() < 0.5


def test_a_view_from_elsewhere_becomes_the_reference():
    steadier, low = Steadier(), View.of([[70, 20, 200], [0, 25, 170], [0, 0.1, 1]], SIZE)
    steadier.take_view(VIEW, CELLS, None)
    steadier.take_view(low, CELLS, None)
    assert steadier.reference == low and np.allclose(steadier.to_reference(TABLE), np.eye(3), atol=1e-3)
