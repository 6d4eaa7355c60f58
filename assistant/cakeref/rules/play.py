"""Listing the legal actions, and applying one."""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations, product

from cakeref.rules import layout
from cakeref.rules.action import Action, group_sizes
from cakeref.rules.arguments import checked
from cakeref.rules.cards import (
    CardAction,
    FirePortals,
    PlayCake,
    PlayCube,
    PlayFunnel,
    PlayGel,
    PlayIncinerator,
    PlayPlate,
    PlayRedirection,
    PlayTurret,
)
from cakeref.rules.fouls import IllegalActionError
from cakeref.rules.game import Game
from cakeref.rules.parts import ROWS, Card, Cell, Colour, Phase, Prize
from cakeref.rules.turn import Activate, Move, Pass, Recycle, TakeBonus, TakeReward


def apply(game: Game, action: Action) -> Game:
    """The game after a legal action. An illegal one raises `IllegalActionError`, which names the rules broken."""
    if fouls := checked("action", action, Action).fouls(game):
        raise IllegalActionError(fouls)
    return action.force(game)


def legal_actions(game: Game, phase: Phase | None = None) -> list[Action]:
    """Everything that may be done now, or only the part that belongs to one phase.

    A bonus belongs to the move and rewards to the activation. `Pass` is listed only where nothing else ends the turn.
    """
    phase = None if phase is None else checked("phase", phase, Phase)
    found: list[Action] = []
    if phase in (None, Phase.CARDS):
        found += [action for card in Card for action in card_actions(game, card)]
    if phase in (None, Phase.MOVE):
        found += only_legal(game, [*moves(game), TakeBonus(), *map(TakeBonus, game.new_edge)])
    if phase in (None, Phase.ACTIVATE):
        found += only_legal(game, [*map(Activate, game.old_edge), *_reward_actions(game)])
    if phase in (None, Phase.RECYCLE) and game.activated is not None:
        anywhere = layout.places(game.lab.shape - {game.activated}, -game.forward)
        found += only_legal(game, map(Recycle, anywhere))
    if phase in (None, game.phase) and Phase.RECYCLE in game.done:
        found += only_legal(game, [Pass()])
    return found


def moves(game: Game, carrying: bool = True) -> Iterator[Move]:
    """The moves open to the player on turn, whatever the phase. Moves with cakes are listed only if `carrying`."""
    for source in sorted(game.lab):
        for subjects in group_sizes(game, source):
            most = subjects * game.rules.cakes_per_subject if carrying else 0
            for target, cakes in product(game.reach(source), loads(game.lab[source].cakes, most)):
                yield Move(source, target, subjects, cakes)


def card_actions(game: Game, card: Card) -> list[Action]:
    """The legal ways to play one card now."""
    card = checked("card", card, Card)
    return [] if Phase.CARDS in game.done else only_legal(game, _card_plays(game, card))


def ending_actions(game: Game) -> list[tuple[Action, tuple[Colour, ...]]]:
    """The legal actions that would end the game at once, each with who would win."""
    outcomes = ((action, action.force(game)) for action in legal_actions(game))
    return [(action, after.winners) for action, after in outcomes if after.over]


def loads(cakes: tuple[Colour, ...], most: int) -> list[tuple[Colour, ...]]:
    """Each different choice of up to `most` of these cakes."""
    return list(dict.fromkeys(load for size in range(min(most, len(cakes)) + 1) for load in combinations(cakes, size)))


def only_legal(game: Game, actions: Iterable[Action]) -> list[Action]:
    return [action for action in actions if not action.fouls(game)]


def _reward_actions(game: Game) -> Iterator[Action]:
    if game.activated is not None:
        colours = dict.fromkeys((*(due.colour for due in game.owed), *game.paid(game.activated)))
        for colour, prize, target in product(colours, Prize, sorted(game.lab)):
            yield TakeReward(colour, prize, target)


def _card_plays(game: Game, card: Card) -> Iterator[CardAction]:
    cells = sorted(game.lab)
    match card:
        case Card.TURRET:
            yield from map(PlayTurret, cells)
        case Card.CAKE:
            yield from map(PlayCake, cells)
        case Card.CUBE:
            yield from map(PlayCube, cells)
        case Card.PORTALS:
            yield from (FirePortals(*pair) for pair in permutations(cells, 2))
        case Card.FUNNEL:
            for row in ROWS:
                yield from _funnel_plays(game, [cell for cell in cells if cell.row == row])
        case _:
            for cell in cells:
                yield from _card_plays_in_room(game, card, cell)


def _card_plays_in_room(game: Game, card: Card, cell: Cell) -> Iterator[CardAction]:
    room, carry = game.lab[cell], game.house.cards_carry_cakes
    match card:
        case Card.GEL:
            for target, cakes in product(game.neighbours(cell), loads(room.cakes, carry * len(room.subjects))):
                yield PlayGel(cell, target, cakes)
        case Card.PLATE:
            for target, colour, cakes in product(game.neighbours(cell), room.subject_counts, loads(room.cakes, carry)):
                yield PlayPlate(cell, target, colour, cakes)
        case Card.INCINERATOR:
            yield from (PlayIncinerator(cell, colour) for colour in room.cake_counts)
        case Card.REDIRECTION:
            yield from (PlayRedirection(cell, victim) for victim in (*room.subject_counts, *sorted(room.tokens)))


def _funnel_plays(game: Game, row: list[Cell]) -> Iterator[PlayFunnel]:
    def groups(cell: Cell) -> list[tuple[Cell, int, tuple[Colour, ...]]]:
        room = game.lab[cell]
        sizes = range(room.subjects.count(game.turn) + 1)
        return [(cell, size, load) for size in sizes for load in loads(room.cakes, size * game.house.cards_carry_cakes)]

    for choice in product(*map(groups, row)):
        sources = tuple(cell for cell, size, _ in choice for _ in range(size))
        yield PlayFunnel(sources, tuple((cell, colour) for cell, _, load in choice for colour in load))
