"""The rules that can be broken. A foul is plain data, and `cakeref.i18n` puts it into words."""

from dataclasses import dataclass
from enum import StrEnum

from cakeref.errors import CakerefError
from cakeref.rules.parts import Cell, Colour


class Rule(StrEnum):
    """Stable ids, which records and other programs rely on. docs/reference/rules.md says what each means."""

    GAME_OVER = "game-over"
    OUT_OF_TURN = "out-of-turn"
    WRONG_PHASE = "wrong-phase"
    NO_SUCH_ROOM = "no-such-room"
    NO_SUCH_PIECE = "no-such-piece"
    SUPPLY_EMPTY = "supply-empty"
    NOT_ON_NEW_EDGE = "not-on-new-edge"

    CARD_NOT_HELD = "card-not-held"
    CARD_NOT_ADJACENT = "card-not-adjacent"
    CARD_CARRIES_CAKE = "card-carries-cake"
    FUNNEL_ONE_ROW = "funnel-one-row"
    INCINERATOR_NOT_AHEAD = "incinerator-not-ahead"
    PORTALS_SAME_ROOM = "portals-same-room"
    PORTAL_ON_OLD_EDGE = "portal-on-old-edge"

    MOVE_MISSING = "move-missing"
    SECOND_MOVE = "second-move"
    MOVE_NOT_ADJACENT = "move-not-adjacent"
    MOVE_GROUP_SIZE = "move-group-size"
    TOO_MANY_CAKES = "too-many-cakes"
    BONUS_NOT_EARNED = "bonus-not-earned"
    BONUS_MISSING = "bonus-missing"

    ACTIVATION_MISSING = "activation-missing"
    NOT_ON_OLD_EDGE = "not-on-old-edge"
    REWARD_NOT_EARNED = "reward-not-earned"
    REWARD_MISSING = "reward-missing"

    TILE_MISPLACED = "tile-misplaced"
    LAB_SPLIT = "lab-split"
    CAKE_NOT_BURNT = "cake-not-burnt"
    PIECE_NOT_RETURNED = "piece-not-returned"

    TURRET_SURVIVED = "turret-survived"
    PIECE_ADDED = "piece-added"
    PIECE_REMOVED = "piece-removed"
    PIECE_MOVED = "piece-moved"


@dataclass(frozen=True, slots=True)
class Foul:
    """A broken rule. If something moved, `rooms` holds its source and then its target."""

    rule: Rule
    rooms: tuple[Cell, ...] = ()
    colour: Colour | None = None  # whose piece or turn is concerned
    piece: str | None = None  # "subject", "cake", "card" or a token's name

    def culprit(self, player: Colour) -> Colour:
        """Who is to blame for it in this player's turn. An unearned reward is the fault of whoever took it."""
        return self.colour if self.colour and self.rule is Rule.REWARD_NOT_EARNED else player


class IllegalActionError(CakerefError):
    """An action that the rules forbid. `fouls` names every rule that it breaks."""

    def __init__(self, fouls: tuple[Foul, ...]) -> None:
        super().__init__("This action breaks the rules: " + ", ".join(foul.rule for foul in fouls) + ".")
        self.fouls = fouls
