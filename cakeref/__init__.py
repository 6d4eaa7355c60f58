"""The public Python API of cakeref: reading a picture, and refereeing a game. The rules are in `cakeref.rules`.

What is listed in `__all__` here and there keeps working. The other packages of this distribution are private.
"""

from assistant.errors import CakerefError, NoLabError
from assistant.house_file import load_house_rules
from assistant.session.api import read_picture, replay
from assistant.session.results import CalledFoul, PlayedTurn, Replay, Table
from cakeref import rules

__all__ = [
    "CakerefError",
    "CalledFoul",
    "NoLabError",
    "PlayedTurn",
    "Replay",
    "Table",
    "load_house_rules",
    "read_picture",
    "replay",
    "rules",
]
