"""The error of this package that reaches people as one line."""


class CalibrationError(Exception):
    """A profile or a set of chessboard views that cannot be used. Its text names the cause."""
