"""What comes in the box and how much of each, and the coordinates of a room."""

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
    """A room's coordinates: rows 0 to 2 from the top, and `x` growing by 2 from room to room in a row."""

    row: int
    x: int


class Rewards(NamedTuple):
    """How many of each reward are printed on a tile's face."""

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


MIN_PLAYERS, MAX_PLAYERS = 2, len(Colour)
SUBJECTS_EACH = 8
CAKES_EACH = 8
CARDS_IN_BOX = 20
MOST_CARDS_ON_A_TILE = 3
MOST_ICONS_ON_A_TILE = 4  # two on each wall
ROWS = (0, 1, 2)
ROOMS_IN_START_ROW = 5
ROOMS_IN_LAB = len(ROWS) * ROOMS_IN_START_ROW
START_SUBJECTS = (1, 2, 1)  # how many subjects each player starts with in each row
PORTALS = (Token.ORANGE_PORTAL, Token.BLUE_PORTAL)

# An enum is slow to go through and to look up in, which counts where every action does it.
COLOURS, PRIZES = tuple(Colour), tuple(Prize)
CARDS, MOVE, ACTIVATE, RECYCLE = Phase
