"""Turns any failure into one sentence for the players."""

import errno
import logging

from cakeref.errors import CakerefError
from cakeref.message import Message, mark
from cakeref.sources import redact
from cakeref_calibration.errors import CalibrationError, Failure

_CALIBRATION_FAILURES = {
    Failure.BOARD_SIZE: mark("Give the board's inner corners, at least 3 each way, such as 9x6."),
    Failure.TOO_FEW_VIEWS: mark(
        "The {board} board was found in too few pictures: {found}, and at least {needed} are needed. "
        "Count its inner corners, not its squares."
    ),
    Failure.MIXED_SIZES: mark("The pictures differ in size. Take them all with one camera, held one way."),
    Failure.VIEWS_TOO_ALIKE: mark(
        "The pictures are too alike. Tilt the board differently in each, and hold it in the picture's corners too."
    ),
    Failure.NO_FIT: mark(
        "The lens could not be measured from these pictures. Keep the board flat and still, and try again."
    ),
    Failure.TOO_FEW_PINS: mark("Place at least four room centres, and not all in one line."),
}


def explain(error: BaseException) -> str:
    """The sentence is in English, and `Translator.say` translates it."""
    if isinstance(error, CakerefError):
        return error.args[0]
    if isinstance(error, CalibrationError):
        return Message(_CALIBRATION_FAILURES[error.failure], **error.details)
    if isinstance(error, OSError):
        cause = _system_cause(error)
        return Message("{file}: {problem}", file=error.filename, problem=cause) if error.filename else cause
    cause = redact(f"{type(error).__name__}: {error}")
    logging.getLogger(__name__).error("unexpected %s", cause)
    logging.getLogger(__name__).debug("it came from", exc_info=error)
    return Message("Something went wrong inside cakeref ({cause}). What was recorded is safe.", cause=cause)


def _system_cause(error: OSError) -> str:
    if error.errno == errno.ENOSPC:
        return Message("The disk is full. Free some space and try again.")
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return Message("This file or folder is read-only, or you have no permission to use it.")
    return error.strerror or str(error)
