"""The public Python API of cakeref: reading a picture, refereeing a game, and advising on a turn.

What is listed in `__all__` here and in `cakeref.rules` keeps working. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cakeref import rules
from cakeref.errors import CakerefError, NoLabError
from cakeref.house_file import load_house_rules
from cakeref.version import __version__ as __version__

if TYPE_CHECKING:
    from cakeref.api import Advice, CalledFoul, Gap, PlayedTurn, Replay, Table, advise, read_picture, replay

__all__ = [
    "Advice",
    "CakerefError",
    "CalledFoul",
    "Gap",
    "NoLabError",
    "PlayedTurn",
    "Replay",
    "Table",
    "advise",
    "load_house_rules",
    "read_picture",
    "replay",
    "rules",
]


def __getattr__(name: str) -> object:
    """The vision is loaded on first use, so that the rules alone import quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'cakeref' has no attribute {name!r}")
    return getattr(import_module("cakeref.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
