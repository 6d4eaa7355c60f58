"""What differs from table to table: house options, and characters described as data."""

import reprlib
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from cakeref.errors import CakerefError
from cakeref.rules.arguments import check_fields
from cakeref.rules.parts import SUBJECTS_EACH, Phase, Prize


class BonusFor(StrEnum):
    """Which moves earn a bonus."""

    SINGLE = "single"
    NONE = "none"
    ANY = "any"


class TieGoesTo(StrEnum):
    """Who is paid when the activated room is tied."""

    NOBODY = "nobody"
    PLAYER_ON_TURN = "player-on-turn"  # if among the tied
    ALL_TIED = "all-tied"


@dataclass(frozen=True, slots=True)
class Character:
    """The back of a played card, whose rule applies until the next card is played. The defaults change nothing."""

    name: str
    move_all: bool = False  # a move must take all the player's subjects in the room
    fewest_movers: int = 1
    most_movers: int = SUBJECTS_EACH
    move_distance: int = 1  # how many rooms a move may go
    cakes_per_subject: int = 1  # how many cakes each moving subject may carry
    bonus_for: BonusFor = BonusFor.SINGLE
    tie_goes_to: TieGoesTo = TieGoesTo.NOBODY
    rewards_added: tuple[Prize, ...] = ()
    rewards_withheld: tuple[Prize, ...] = ()
    cake_reward_needs: int = 1  # how many subjects the winner needs in the room to get a cake
    turret_harmless: bool = False
    cube_harmless: bool = False  # a room holding the cube pays as usual
    phase_order: tuple[Phase, ...] = tuple(Phase)
    win_with_cakes: int = 0  # this many cakes in the lab win at once; 0 for no such win
    win_with_subjects: int = 0  # the same for subjects
    text: str = ""  # as printed on the card, for the players to read
    judged_by_players: bool = False  # its rule is not described, so whatever it might allow is asked about

    def __post_init__(self) -> None:
        check_fields(self)
        if problem := self._problem():
            raise CakerefError(f"Character {reprlib.repr(self.name)}: {problem}.")

    def _problem(self) -> str | None:
        if not self.name.strip():
            return "it needs a name"
        for name, minimum in _MINIMUMS.items():
            if not minimum <= getattr(self, name) <= SUBJECTS_EACH:
                return f"{name} must be from {minimum} to {SUBJECTS_EACH}"
        if self.fewest_movers > self.most_movers:
            return "fewest_movers is more than most_movers"
        if sorted(self.phase_order) != sorted(Phase):
            return "phase_order must name cards, move, activate and recycle once each"
        if self.phase_order.index(Phase.RECYCLE) < self.phase_order.index(Phase.ACTIVATE):
            return "phase_order must have activate before recycle"
        return None


_MINIMUMS = {
    "fewest_movers": 1,
    "most_movers": 1,
    "move_distance": 1,
    "cakes_per_subject": 0,
    "cake_reward_needs": 1,
    "win_with_cakes": 0,
    "win_with_subjects": 0,
}

PLAIN = Character("plain rules")
BIRD = Character("Bird", move_all=True)
ATLAS_AND_P_BODY = Character("Atlas & P-body", cake_reward_needs=2)


@dataclass(frozen=True, slots=True)
class HouseRules:
    """Every rule that is unconfirmed or that tables play differently. In doubt, the default allows it."""

    right_to_left: bool = False  # the new edge is on the right
    outermost_old_edge: bool = False  # only rooms with no neighbour further out are on the old edge
    outermost_new_edge: bool = False  # the same for the new edge
    lab_may_split: bool = True  # it may have gaps, an empty row, or fall in two
    portal_gun_needs_card: bool = True
    old_edge_portal_open: bool = True
    move_compulsory: bool = True
    lone_subject_bonus: bool = True  # moving your only subject out of a room earns the bonus too
    move_some: bool = True  # a move may take more than one subject and fewer than all
    cards_carry_cakes: bool = False
    cards_earn_bonus: bool = False
    rewards_compulsory: bool = True
    token_rewards_like_cards: bool = True  # otherwise a turret or cube reward always goes on the new edge
    winner_places_tokens: bool = True  # otherwise the player on turn does
    cube_blocks_rewards: bool = True
    cube_room_has_majority: bool = True
    recycled_tokens_leave: bool = True  # otherwise they stay on the tile
    burnt_cakes_end_game: bool = True
    recycle_before_ending: bool = True  # otherwise the last subject's return ends the game before cakes burn
    tie_to_most_subjects: bool = False  # otherwise a tie is a shared win
    use_characters: bool = False
    characters: tuple[Character, ...] = (BIRD, ATLAS_AND_P_BODY)

    def __post_init__(self) -> None:
        check_fields(self)
        for name, count in Counter(character.name for character in self.characters).items():
            if count > 1:
                raise CakerefError(f"Two characters are named {reprlib.repr(name)}.")

    def character(self, name: str | None) -> Character | None:
        """The character of that name, if this table has described one. Capitals matter only between two such."""
        alike = [one for one in self.characters if name is not None and one.name.casefold() == name.casefold()]
        return max(alike, key=lambda one: one.name == name, default=None)


def character_called(house: HouseRules, name: str | None) -> Character | None:
    """Like `HouseRules.character`, but a character that nobody has described is left to the players to judge."""
    if name is None or not name.strip():
        return None
    return house.character(name) or Character(name, judged_by_players=True)


SUMMARY_ONLY = HouseRules(move_some=False, old_edge_portal_open=False, burnt_cakes_end_game=False)
PRESETS = {"default": HouseRules(), "summary only": SUMMARY_ONLY}
