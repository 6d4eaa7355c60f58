"""The legal actions of each kind, whether or not their time in the turn has come.

No illegal action is built, so each rule stands both here and in an action's fouls. A test keeps the two in step.
Actions are values, so they are cached: looking one up is several times quicker than building it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, combinations, islice, permutations, product, starmap

from cakeref.rules import layout
from cakeref.rules.action import Action, group_sizes, targets
from cakeref.rules.cards import (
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
from cakeref.rules.game import Due, Game
from cakeref.rules.parts import Card, Cell, Colour, Prize, Token
from cakeref.rules.turn import Activate, Move, Recycle, TakeBonus, TakeReward

Pieces = tuple[Colour, ...]
Cells = tuple[Cell, ...]
_cached = lru_cache(maxsize=8192)
_move, _bonus, _activate = _cached(Move), _cached(TakeBonus), _cached(Activate)
_reward, _recycle, _shot = _cached(TakeReward), _cached(Recycle), _cached(FirePortals)
_turret, _cake, _cube = _cached(PlayTurret), _cached(PlayCake), _cached(PlayCube)
_gel, _plate, _incinerator = _cached(PlayGel), _cached(PlayPlate), _cached(PlayIncinerator)


def moves(game: Game, carrying: bool = True) -> Iterator[Move]:
    """The moves open to the player on turn, whatever the phase. Moves with cakes are listed only if `carrying`."""
    each = game.rules.cakes_per_subject if carrying else 0
    return chain.from_iterable(
        _moves(cell, game.reach(cell), tuple(group_sizes(game, cell)), room.cakes, each)
        for cell, room in game.lab.occupied
        if game.turn in room.subjects
    )


def bonuses(game: Game) -> list[TakeBonus]:
    return [_bonus(), *map(_bonus, targets(game, game.turn, Prize.SUBJECT))]


def activations(game: Game) -> list[Activate]:
    edge = game.old_edge
    return list(map(_activate, [cell for cell in edge if game.house.lab_may_split or game.places(cell)] or edge))


def rewards(game: Game, due: Due) -> list[TakeReward]:
    like_card = game.house.token_rewards_like_cards or due.prize in (Prize.SUBJECT, Prize.CAKE)
    return [_reward(*due, cell) for cell in (targets(game, *due) if like_card else game.new_edge)]


def recyclings(game: Game) -> list[Recycle]:
    if game.activated is None:
        return []
    places = game.places(game.activated)
    places = places or layout.places(game.lab.shape - {game.activated}, -game.forward, game.house.outermost_new_edge)
    return list(map(_recycle, places))


@_cached
def loads(cakes: Pieces, most: int) -> tuple[Pieces, ...]:
    """Each different choice of up to `most` of these cakes."""
    return tuple(dict.fromkeys(load for size in range(min(most, len(cakes)) + 1) for load in combinations(cakes, size)))


def _funnel_plays(game: Game) -> Iterable[Action]:
    rows: dict[int, list[tuple[Cell, int, Pieces]]] = {}
    for cell, room in game.lab.occupied:
        if game.turn in room.subjects and (cell.row, cell.x + 2 * game.forward) in game.lab:
            cakes = room.cakes if game.house.cards_carry_cakes else ()
            rows.setdefault(cell.row, []).append((cell, room.subjects.count(game.turn), cakes))
    return chain.from_iterable([_funnels(*groups) for groups in rows.values()])


def _push_plays(game: Game, in_room: Callable[[Cell, Cells, Pieces, Pieces], Iterable[Action]]) -> Iterable[Action]:
    carry = game.house.cards_carry_cakes
    plays: list[Action] = []
    for cell, room in game.lab.occupied:
        if room.subjects:
            plays += in_room(cell, game.neighbours(cell), room.subjects, room.cakes if carry else ())
    return plays


def _incinerator_plays(game: Game) -> Iterable[Action]:
    lab, own = game.lab, game.lab.cakes(game.turn)
    piles = [(cell, dict.fromkeys(room.cakes)) for cell, room in lab.occupied if room.cakes]
    return [_incinerator(cell, colour) for cell, colours in piles for colour in colours if lab.cakes(colour) > own]


def _redirection_plays(game: Game) -> Iterable[Action]:
    return chain.from_iterable([_redirections(cell, room.subjects, room.tokens) for cell, room in game.lab.occupied])


@lru_cache(maxsize=1024)
def _shots(shape: layout.Shape, old_edge: Cells) -> tuple[FirePortals, ...]:
    return tuple(starmap(_shot, permutations(sorted(shape.difference(old_edge)), 2)))


@_cached
def _moves(source: Cell, reach: Cells, sizes: tuple[int, ...], cakes: Pieces, each: int) -> tuple[Move, ...]:
    return tuple(
        _move(source, target, size, load) for size in sizes for target in reach for load in loads(cakes, size * each)
    )


@_cached
def _gels(source: Cell, near: Cells, subjects: Pieces, cakes: Pieces) -> tuple[PlayGel, ...]:
    return tuple(starmap(_gel, product([source], near, loads(cakes, len(subjects)))))


@_cached
def _plates(source: Cell, near: Cells, subjects: Pieces, cakes: Pieces) -> tuple[PlayPlate, ...]:
    return tuple(starmap(_plate, product([source], near, dict.fromkeys(subjects), loads(cakes, 1))))


@_cached
def _redirections(cell: Cell, subjects: Pieces, tokens: frozenset[Token]) -> tuple[PlayRedirection, ...]:
    victims = *dict.fromkeys(subjects), *sorted(tokens & {Token.TURRET, Token.CUBE})
    return tuple(PlayRedirection(cell, victim) for victim in victims)


@lru_cache(maxsize=1024)
def _funnels(*groups: tuple[Cell, int, Pieces]) -> tuple[PlayFunnel, ...]:
    """Every way to move some of these groups of subjects, which stand in one row."""
    shares = [
        [((cell,) * size, [(cell, cake) for cake in load]) for size in range(most + 1) for load in loads(cakes, size)]
        for cell, most, cakes in groups
    ]
    choices = (zip(*choice, strict=True) for choice in islice(product(*shares), 1, None))  # The first moves nobody.
    return tuple(PlayFunnel(tuple(chain(*sources)), tuple(chain(*cakes))) for sources, cakes in choices)


CARD_PLAYS: dict[Card, Callable[[Game], Iterable[Action]]] = {
    Card.TURRET: lambda game: map(_turret, targets(game, game.turn, Prize.TURRET)),
    Card.CAKE: lambda game: map(_cake, targets(game, game.turn, Prize.CAKE)),
    Card.FUNNEL: _funnel_plays,
    Card.GEL: lambda game: _push_plays(game, _gels),
    Card.CUBE: lambda game: map(_cube, targets(game, game.turn, Prize.CUBE)),
    Card.INCINERATOR: _incinerator_plays,
    Card.PLATE: lambda game: _push_plays(game, _plates),
    Card.REDIRECTION: _redirection_plays,
    Card.PORTALS: lambda game: _shots(game.lab.shape, game.old_edge),
}
