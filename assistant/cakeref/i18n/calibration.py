"""Why a lens or a grid could not be calibrated."""

from cakeref.i18n.catalogue import mark
from cakeref_calibration.errors import Failure

FAILURES = {
    Failure.BOARD_SIZE: mark("Give the board's inner corners, at least 3 each way, such as 9x6."),
    Failure.TOO_FEW_VIEWS: mark(
        "The {board} board was found in too few pictures: {found}, and at least {needed} are needed. "
        "Count its inner corners, not its squares."
    ),
    Failure.MIXED_SIZES: mark("The pictures differ in size. Take them all with one camera, held one way."),
    Failure.VIEWS_TOO_ALIKE: mark(
        "The views are too alike. Tilt the board another way in each, and reach the picture's corners."
    ),
    Failure.NO_FIT: mark("The views do not fit one lens. Keep the board flat and still, and try again."),
    Failure.TOO_FEW_PINS: mark("Place at least four room centres, and not all in one line."),
}
