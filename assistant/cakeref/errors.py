"""The errors that reach people as one line, with no traceback."""

import reprlib
from typing import Self


class CakerefError(Exception):
    """Something that the user can put right. Its text names the cause."""


class ArgumentError(CakerefError, ValueError, TypeError):
    """A program passed something that cannot be meant. It may catch this as it would catch Python's own errors."""

    @classmethod
    def of(cls, name: str, wanted: str, value: object) -> Self:
        return cls(f"{name} must be {wanted}, not {reprlib.repr(value)}.")


class NoLabError(CakerefError):
    """The picture shows no lab."""

    def __init__(self, message: str = "No lab in this picture.") -> None:
        super().__init__(message)
