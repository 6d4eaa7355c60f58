"""How simulated players behave."""

from dataclasses import dataclass, replace

from cakeref.rules import BonusFor, Character, HouseRules, Prize


@dataclass(frozen=True)
class Habits:
    """The defaults are those of tidy, fair players.

    A field from `cards` to `leaning` is the chance of what its comment says.
    """

    players: tuple[int, ...] = (2, 3, 4)  # The number of players is drawn from these.
    turns: int = 15  # The players avoid ending the game before this turn, and then try to end it.
    safe_subjects: int = 2  # Until then they try to leave everybody this many. A very long game needs more.
    most_turns: int = 40  # They stop here even if the game is not over.
    house: HouseRules = HouseRules()
    pace: float = 1.0  # Everything takes this many times as long.

    cards: float = 0.45  # The player plays a card. It is drawn again for each further card.
    glados: float = 0.5  # The GLaDOS token is used in a turn.
    fouls: float = 0.0  # The player takes an opportunity for a foul that no card could explain.
    same_reach: float = 0.35  # The hand goes on to the next action without being drawn back.

    one_by_one: float = 0.0  # A group is moved piece by piece.
    thinking: float = 0.0  # The hand is drawn back with a lifted piece in it, for up to a minute.
    take_back: float = 0.0  # Another move is made and taken back first.
    late: float = 0.0  # A bonus, the rewards or the removal of the turret's victims is put off.
    tile_in_stages: float = 0.0  # There is a pause after clearing the tile, or after lifting it.
    fiddling: float = 0.0  # A waiting player picks a piece up and puts it back during a turn.
    leaning: float = 0.0  # A waiting player's hand comes to the lab, each time that it is free.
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

_RULES = (
    Character("no bonus", bonus_for=BonusFor.NONE),
    Character("any bonus", bonus_for=BonusFor.ANY),
    Character("one mover", most_movers=1),
    Character("all move", move_all=True),
    Character("far", move_distance=2),
    Character("no cake", rewards_withheld=(Prize.CAKE,)),
    Character("more subjects", rewards_added=(Prize.SUBJECT,)),
)
_DECK = tuple(replace(rule, name=f"{rule.name} {number}") for number in (1, 2, 3) for rule in _RULES)[:20]
WITH_CHARACTERS = replace(BUSY, house=HouseRules(use_characters=True, characters=_DECK))
