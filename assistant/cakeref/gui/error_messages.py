"""Turn any failure into one sentence for the players."""

import errno
import logging

from cakeref.errors import CakerefError
from cakeref.i18n import say, tr
from cakeref.sources import redact
from cakeref_calibration.errors import CalibrationError


def explain(error: BaseException) -> str:
    if isinstance(error, CakerefError | CalibrationError):
        return say(error)
    if isinstance(error, OSError):
        if error.errno == errno.ENOSPC:
            return tr("The disk is full. Free some space and try again.")
        place = f"{error.filename}: " if error.filename else ""
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            return place + tr("This place is read-only, or you may not use it.")
        return place + (error.strerror or str(error))
    cause = redact(f"{type(error).__name__}: {error}")
    logging.getLogger(__name__).error("unexpected %s", cause)
    logging.getLogger(__name__).debug("it came from", exc_info=error)
    return tr("Something went wrong inside cakeref ({cause}). What was recorded is safe.", cause=cause)
