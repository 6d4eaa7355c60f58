"""How a foul is put right, as arrows and signs on the lab."""

from dataclasses import dataclass
from enum import StrEnum

from cakeref.rules import Cell, Colour, Foul, Game, Prize, Rule


class Sign(StrEnum):
    TAKE_OUT = "take-out"
    PUT_IN = "put-in"
    RIGHT = "right"


@dataclass(frozen=True, slots=True)
class RoomSign:
    cell: Cell
    sign: Sign
    piece: str | None = None
    colour: Colour | None = None
    count: int = 1


@dataclass(frozen=True, slots=True)
class Remedy:
    arrows: tuple[tuple[Cell, Cell], ...] = ()
    signs: tuple[RoomSign, ...] = ()
    places: tuple[Cell, ...] = ()
    targets: frozenset[Cell] = frozenset()


_PUT_BACK = {
    Rule.MOVE_NOT_ADJACENT,
    Rule.MOVE_GROUP_SIZE,
    Rule.SECOND_MOVE,
    Rule.TOO_MANY_CAKES,
    Rule.CARD_NOT_ADJACENT,
    Rule.CARD_CARRIES_CAKE,
    Rule.PIECE_MOVED,
}
_TAKE_OUT = {
    Rule.SUPPLY_EMPTY,
    Rule.NOT_ON_NEW_EDGE,
    Rule.BONUS_NOT_EARNED,
    Rule.REWARD_NOT_EARNED,
    Rule.CAKE_NOT_BURNT,
    Rule.PIECE_NOT_RETURNED,
    Rule.TURRET_SURVIVED,
    Rule.PIECE_ADDED,
    Rule.PORTALS_SAME_ROOM,
    Rule.PORTAL_ON_OLD_EDGE,
}
_PUT_IN = {Rule.PIECE_REMOVED, Rule.INCINERATOR_NOT_AHEAD}


def remedy(foul: Foul, game: Game) -> Remedy:
    """Rooms that have been recycled since are left out."""
    rule, rooms = foul.rule, foul.rooms
    if rule in (Rule.REWARD_MISSING, Rule.BONUS_MISSING):
        piece = foul.piece or Prize.SUBJECT
        return Remedy(signs=tuple(RoomSign(cell, Sign.PUT_IN, piece, foul.colour) for cell in game.new_edge))
    if rule is Rule.ACTIVATION_MISSING:
        return Remedy(targets=frozenset(game.old_edge))
    if not rooms or rooms[-1] not in game.lab:
        return Remedy()
    if rule in (Rule.TILE_MISPLACED, Rule.LAB_SPLIT):
        places = tuple(place for place in game.places(rooms[-1]) if place not in game.lab)
        return Remedy(signs=(RoomSign(rooms[-1], Sign.TAKE_OUT),), places=places)
    if rule in _PUT_BACK and len(rooms) == 2 and rooms[0] in game.lab:
        return Remedy(arrows=((rooms[1], rooms[0]),))
    if rule in _TAKE_OUT | _PUT_IN:
        sign = RoomSign(rooms[-1], Sign.PUT_IN if rule in _PUT_IN else Sign.TAKE_OUT, foul.piece, foul.colour)
        return Remedy(signs=(sign,), targets=frozenset(game.new_edge if rule is Rule.NOT_ON_NEW_EDGE else ()))
    return Remedy()
