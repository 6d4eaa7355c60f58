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


class Prize(StrEnum):
    """One icon on a tile, named as in `Rewards`."""

    SUBJECT = "subject"
    CARD = "card"
    CAKE = "cake"
    TURRET = "turret"
    CUBE = "cube"


class Card(StrEnum):
    """What an Aperture card is played for: one of the eight actions, or the portal gun."""

    TURRET = "turret"
    CAKE = "cake"
    FUNNEL = "funnel"
    GEL = "gel"
    CUBE = "cube"
    INCINERATOR = "incinerator"
    PLATE = "plate"
    REDIRECTION = "redirection"
    PORTALS = "portals"


class Phase(StrEnum):
    CARDS = "cards"
    MOVE = "move"
    ACTIVATE = "activate"
    RECYCLE = "recycle"


SUBJECTS_EACH = 8
CAKES_EACH = 8
CARDS_IN_BOX = 20
ROOMS_IN_LAB = 15
ROWS = (0, 1, 2)
START_SUBJECTS = (1, 2, 1)  # of each player, by row
PORTALS = (Token.ORANGE_PORTAL, Token.BLUE_PORTAL)
