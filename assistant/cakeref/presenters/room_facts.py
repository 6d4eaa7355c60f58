"""One room in words: who has its majority, and how it differs from another account of it."""

from collections.abc import Iterator

from cakeref.i18n.names import rewards_text
from cakeref.i18n.wording import Wording
from cakeref.rules import Cell, Game, Lab, Room, Token


def majority_text(words: Wording, game: Game, cell: Cell) -> str:
    tr, room = words.tr, game.lab[cell]
    if majority := game.majority(cell):
        return tr("{player} has the majority here.", player=words.player(majority))
    if len(room.strongest) > 1:
        return tr("{players} tie here.", players=words.players(room.strongest))
    return tr("The cube is here, so nobody has the majority.") if room.subjects else tr("No subject is here.")


def room_facts(words: Wording, game: Game, cell: Cell, sure: bool, covered: bool) -> Iterator[str]:
    tr, room = words.tr, game.lab[cell]
    if covered:
        yield tr("The camera cannot see this room just now. The map shows what is known of it.")
    elif not sure:
        yield tr("The camera is unsure of this room, so what follows may be wrong. Please check it.")
    yield majority_text(words, game, cell)
    yield f"{rewards_text(tr, room.rewards).capitalize()}."


def _without_glados(lab: Lab, cell: Cell) -> Room:
    room = lab.get(cell, Room())
    return Room(room.subjects, room.cakes, room.tokens - {Token.GLADOS})


def _beyond(room: Room, other: Room) -> Room:
    return room.minus(other.subjects, other.cakes)._replace(tokens=room.tokens - other.tokens)


def changed_rooms(before: Lab, after: Lab) -> tuple[Cell, ...]:
    cells = sorted(before.shape | after.shape)
    return tuple(cell for cell in cells if _without_glados(before, cell) != _without_glados(after, cell))


def differing_rooms(lab: Lab, other: Lab) -> tuple[Cell, ...]:
    """Those of `lab` that hold other pieces in `other`, or are not there."""
    return tuple(sorted(lab.shape & {*changed_rooms(lab, other), *(lab.shape - other.shape)}))


def changes(words: Wording, before: Game, after: Game) -> Iterator[str]:
    """What would be different, room by room, and then each count of cakes."""
    tr = words.tr
    for cell in changed_rooms(before.lab, after.lab):
        old, new = (_without_glados(game.lab, cell) for game in (before, after))
        if lost := words.held(_beyond(old, new)):
            yield tr("{room} loses {pieces}.", room=words.room(cell), pieces=lost)
        if gained := words.held(_beyond(new, old)):
            yield tr("{room} gains {pieces}.", room=words.room(cell), pieces=gained)
    yield from cake_changes(words, before, after)


def cake_changes(words: Wording, before: Game, after: Game) -> Iterator[str]:
    tr = words.tr
    for colour, cakes in after.cakes.items():
        if cakes != before.lab.cakes(colour):
            yield tr.plural(
                "{player} would have {n} cake.", "{player} would have {n} cakes.", cakes, player=words.player(colour)
            )
