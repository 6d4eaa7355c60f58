"""Why a calibration can fail. The wording for people belongs to `cakeref.i18n`."""

from enum import Enum, auto


class Failure(Enum):
    BOARD_SIZE = auto()
    TOO_FEW_VIEWS = auto()  # with `board`, `found` and `needed`
    MIXED_SIZES = auto()
    VIEWS_TOO_ALIKE = auto()
    NO_FIT = auto()
    TOO_FEW_PINS = auto()


class CalibrationError(Exception):
    def __init__(self, failure: Failure, **details: object) -> None:
        super().__init__(failure)
        self.failure = failure
        self.details = details
