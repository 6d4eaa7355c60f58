"""How simulated players behave."""

from dataclasses import dataclass

from cakeref.rules import HouseRules


@dataclass(frozen=True)
class Habits:
    """A figure is a chance unless it says otherwise. The defaults are those of tidy, fair players."""

    players: tuple[int, ...] = (2, 3, 4)  # how many: one of these, at random
    turns: int = 15  # the players avoid ending the game before this turn, and then hasten to
    safe_subjects: int = 2  # until then they try to leave everybody this many; a very long game needs more
    most_turns: int = 40  # they stop here even if it is not over
    house: HouseRules = HouseRules()
    pace: float = 1.0  # everything takes this many times as long

    cards: float = 0.45  # of playing a card, and then of each further one
    glados: float = 0.5  # of using the token in a turn
    fouls: float = 0.0  # of taking an opportunity for a foul that no card could explain
    same_reach: float = 0.35  # of going on to the next action without drawing the hand back

    one_by_one: float = 0.0  # of moving a group piece by piece
    thinking: float = 0.0  # of drawing the hand back with a lifted piece in it, for up to a minute
    take_back: float = 0.0  # of a move being made and taken back first
    late: float = 0.0  # of a bonus, the rewards or the removal of the turret's victims being put off
    tile_in_stages: float = 0.0  # of a pause after clearing the tile, and of one after lifting it
    fiddling: float = 0.0  # of a waiting player picking a piece up and putting it back, in each turn
    leaning: float = 0.0  # of a waiting hand coming to the lab, each time that it is free
    light_switched: bool = False


TIDY = Habits()
BUSY = Habits(
    players=(2, 3, 4, 4, 4),
    fouls=0.7,
    one_by_one=0.4,
    thinking=0.25,
    take_back=0.15,
    late=0.2,
    tile_in_stages=0.35,
    fiddling=0.12,
    leaning=0.95,
    light_switched=True,
)
