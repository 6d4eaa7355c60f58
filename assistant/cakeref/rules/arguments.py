"""Checks what other programs pass in, so that a slip gives a clear error at once and is never stored."""

import typing
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import Any

from cakeref.errors import ArgumentError

_field_types = cache(typing.get_type_hints)


def checked(name: str, value: Any, kind: Any) -> Any:
    """The value as that type, where its meaning is plain: 0 for False, "red" for a colour, a list for a tuple."""
    if type(value) is kind and kind is not str:
        return value
    if typing.get_origin(kind) is tuple:
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise ArgumentError.of(name, "a list", value)
        return tuple(checked(f"Each of {name}", item, typing.get_args(kind)[0]) for item in value)
    if issubclass(kind, StrEnum):
        if value not in list(kind):
            raise ArgumentError.of(name, f"one of {', '.join(kind)}", value)
        return kind(value)
    if kind is bool:
        if value not in (True, False, None):
            raise ArgumentError.of(name, "True or False", value)
        return bool(value)
    if kind is int:
        if not (hasattr(value, "__index__") or (isinstance(value, float) and value.is_integer())):
            raise ArgumentError.of(name, "a whole number", value)
        return int(value)
    if not isinstance(value, kind):
        raise ArgumentError.of(name, "text" if kind is str else f"of the type {kind.__name__}", value)
    # Arguments and file names may hold bytes that are no letters, which no file of ours can store.
    return value.encode(errors="replace").decode() if kind is str else value


def check_fields(frozen: Any) -> None:
    """Applies `checked` to every field of a frozen dataclass."""
    for name, kind in _field_types(frozen.__class__).items():
        object.__setattr__(frozen, name, checked(name, getattr(frozen, name), kind))
