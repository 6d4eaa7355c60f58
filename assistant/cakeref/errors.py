"""The errors that reach people as one line, with no traceback."""


class CakerefError(Exception):
    """Something that the user can put right. Its text names the cause."""


class NoLabError(CakerefError):
    """The picture shows no lab."""

    def __init__(self, message: str = "No lab in this picture.") -> None:
        super().__init__(message)
