"""What comes in the box, and how a room is named."""

from enum import StrEnum
from typing import NamedTuple


class Colour(StrEnum):
    RED = "red"
    BLUE = "blue"
    YELLOW = "yellow"
    PURPLE = "purple"


class Token(StrEnum):
    TURRET = "turret"
    CUBE = "cube"
    ORANGE_PORTAL = "orange_portal"
    BLUE_PORTAL = "blue_portal"
    GLADOS = "glados"


class Cell(NamedTuple):
    """A room's place: rows 0 to 2 from the top, and `x` growing by 2 from room to room in a row."""

    row: int
    x: int


class Rewards(NamedTuple):
    """What a tile's face prints."""

    subject: int = 0
    card: int = 0
    cake: int = 0
    turret: int = 0
    cube: int = 0
