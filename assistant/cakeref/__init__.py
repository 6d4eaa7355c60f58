"""The public Python API of cakeref: reading a picture, and refereeing a game. The rules are in `cakeref.rules`.

What is listed in `__all__` here and there keeps working. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cakeref import rules
from cakeref.errors import CakerefError, NoLabError
from cakeref.house_file import load_house_rules

if TYPE_CHECKING:
    from cakeref.session.api import read_picture, replay
    from cakeref.session.results import CalledFoul, Gap, PlayedTurn, Replay, Table

__all__ = [
    "CakerefError",
    "CalledFoul",
    "Gap",
    "NoLabError",
    "PlayedTurn",
    "Replay",
    "Table",
    "load_house_rules",
    "read_picture",
    "replay",
    "rules",
]


def __getattr__(name: str) -> object:
    """The vision is loaded on first use, so that the rules alone import quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'cakeref' has no attribute {name!r}")
    module = "api" if name in ("read_picture", "replay") else "results"
    return getattr(import_module(f"cakeref.session.{module}"), name)


def __dir__() -> list[str]:
    return __all__
