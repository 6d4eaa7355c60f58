"""From a difference to the moves and cards that could have made it.

An evident guess shows at both its ends, or has a reason not to. A speculative one shows at one end only, as when a card
and the move take the same subject two rooms on. Guesses need not be legal: the rules weigh them afterwards.
"""

from collections.abc import Iterator
from itertools import product

from cakeref.referee.model import costs
from cakeref.referee.model.evidence import CAKE, SUBJECT
from cakeref.referee.search.differences import Differences
from cakeref.rules import (
    Action,
    Cell,
    Colour,
    FirePortals,
    Game,
    Move,
    PlayCake,
    PlayCube,
    PlayFunnel,
    PlayGel,
    PlayIncinerator,
    PlayPlate,
    PlayRedirection,
    PlayTurret,
    Token,
)
from cakeref.rules.parts import PORTALS, ROWS

Guess = tuple[Action, float]  # with what it costs beyond its fouls


def _ways(game: Game, clues: Differences, colour: Colour, speculate: bool) -> Iterator[tuple[Cell, Cell, float]]:
    """From where to where subjects of this colour may have gone."""
    left, came, departed = clues.gone(SUBJECT, colour), clues.come(SUBJECT, colour), clues.departed(colour)
    if not (departed or came or clues.lifted):
        return
    # A bonus or a reward can refill the room that was left.
    refilled = [cell for cell in clues.new_edge if colour in game.lab[cell].subjects and cell not in departed]
    sinks = [cell for cell in clues.sinks(colour) if cell not in came]
    for source in (*departed, *refilled):
        near = game.reach(source)
        masked = 0 if source in left else costs.UNSEEN * (1 if source in refilled else 0.2)
        for target in came:
            if target != source:
                yield source, target, masked
        for target in sinks:
            if target in near and (source in left or clues.lifted):
                yield source, target, masked + costs.UNSEEN * (0.2 if target in clues.lifted else 1)
            elif source in left and target in clues.lifted:
                yield source, target, 2 * costs.UNSEEN
    if speculate:
        for source in departed:
            yield from ((source, to, 0.1) for to in game.reach(source) if to not in came and to not in sinks)
        for target in came:
            others = (cell for cell in game.reach(target) if cell not in departed and cell not in refilled)
            yield from ((cell, target, 0.2) for cell in others if colour in game.lab[cell].subjects)


def moves(game: Game, clues: Differences, speculate: bool) -> Iterator[Guess]:
    left, came = clues.gone(SUBJECT, game.turn), clues.come(SUBJECT, game.turn)
    for source, target, cost in _ways(game, clues, game.turn, speculate):
        present = game.lab[source].subjects.count(game.turn)
        most = min(left.get(source, present), came.get(target, present))
        plain = source in left and source not in clues.new_edge and target not in clues.new_edge
        if source in clues.new_edge:
            most = min(present, came.get(target, present))
        sizes = range(present, 0, -1) if speculate else [most] if plain else range(most, 0, -1)
        for subjects, cakes in product(sizes, clues.cargoes(source, target, speculate)):
            yield Move(source, target, subjects, cakes), cost + 0.1 * max(0, subjects - left.get(source, 0))


def cards(game: Game, clues: Differences, speculate: bool) -> Iterator[Guess]:
    yield from _pushes(game, clues, speculate)
    yield from _funnels(game, clues, speculate)
    yield from _funnel_over_rows(game, clues)
    yield from _tokens(game, clues, speculate)
    yield from _losses(game, clues, speculate)
    cakes = [*clues.come(CAKE, game.turn)]
    if speculate and cakes:
        cakes += [cell for cell in clues.new_edge if cell not in cakes]
    yield from ((PlayCake(cell), 0.0) for cell in cakes)


def _pushes(game: Game, clues: Differences, speculate: bool) -> Iterator[Guess]:
    gelled = set()
    for colour in game.colours:
        for source, target, cost in _ways(game, clues, colour, speculate):
            if source not in clues.gone(SUBJECT, colour) and target not in clues.come(SUBJECT, colour):
                if not speculate:
                    continue
                cost += costs.UNSEEN
            crowd = game.lab[source].subjects
            cleared = speculate or all(source in (*clues.departed(c), *clues.new_edge) for c in crowd)
            for cakes in clues.cargoes(source, target, speculate=False):
                yield PlayPlate(source, target, colour, cakes), cost
                if len(crowd) > 1 and cleared and (source, target, cakes) not in gelled:
                    gelled.add((source, target, cakes))
                    yield PlayGel(source, target, cakes), cost + 0.05


def _funnels(game: Game, clues: Differences, speculate: bool) -> Iterator[Guess]:
    colour, step = game.turn, 2 * game.forward
    left, came = clues.gone(SUBJECT, colour), clues.come(SUBJECT, colour)
    for row in ROWS:
        if not any(cell.row == row for cell in (*left, *came)):
            continue
        ahead = {c: Cell(row, c.x + step) for c, room in game.lab.items() if c.row == row and colour in room.subjects}
        cells = sorted((cell for cell in ahead if ahead[cell] in game.lab), key=lambda cell: cell.x * step)
        ends = (*came, *clues.sinks(colour))
        for sizes in product(*(range(game.lab[cell].subjects.count(colour) + 1) for cell in cells)):
            if sum(sizes) < 2:
                continue  # a plate does the same
            net: dict[Cell, int] = {}
            for cell, size in zip(cells, sizes, strict=True):
                net[cell] = net.get(cell, 0) - size
                net[ahead[cell]] = size
            unseen = sum(
                (change < -left.get(cell, 0) and cell not in clues.new_edge)
                or (change > 0 and (cell not in ends or change > came.get(cell, change)))
                for cell, change in net.items()
            )
            if unseen <= speculate:
                yield PlayFunnel(tuple(c for c, size in zip(cells, sizes, strict=True) for _ in range(size))), 0.1


def _funnel_over_rows(game: Game, clues: Differences) -> Iterator[Guess]:
    """A foul: subjects in several rows have each gone one room toward the old edge."""
    left, came, step = clues.gone(SUBJECT, game.turn), clues.come(SUBJECT, game.turn), 2 * game.forward
    sources = tuple(c for c, n in left.items() for _ in range(min(n, came.get(Cell(c.row, c.x + step), 0))))
    if len({cell.row for cell in sources}) > 1:
        yield PlayFunnel(sources), 0.0


def token_targets(game: Game, clues: Differences, token: Token, speculate: bool) -> Iterator[tuple[Cell, float]]:
    """Where a card or a reward may have put the turret or the cube."""
    came, now = clues.come(token), game.lab.find(token)
    yield from ((cell, 0.0) for cell in came)
    if clues.gone(token) and not came:
        yield from ((cell, 0.0) for cell in clues.lifted)
    elif now is None and not came:
        yield from ((cell, costs.UNSEEN) for cell in clues.hinted(token))
        if token is Token.CUBE and speculate:
            yield from ((cell, costs.UNSEEN) for cell in clues.lifted)
    if speculate and token is Token.TURRET and (came or clues.departures):
        yield from ((cell, 0.2) for cell in (game.neighbours(now) if now else clues.new_edge) if cell not in came)


def _tokens(game: Game, clues: Differences, speculate: bool) -> Iterator[Guess]:
    yield from ((PlayTurret(cell), cost) for cell, cost in token_targets(game, clues, Token.TURRET, speculate))
    yield from ((PlayCube(cell), cost) for cell, cost in token_targets(game, clues, Token.CUBE, speculate))
    if any(map(clues.come, PORTALS)):
        orange, blue = (clues.evidence.lab.find(portal) or game.lab.find(portal) for portal in PORTALS)
        if orange is not None and blue is not None:
            yield FirePortals(orange, blue), 0.0


def _losses(game: Game, clues: Differences, speculate: bool) -> Iterator[Guess]:
    for cell, kind, colour in clues.departures:
        if kind == CAKE and colour is not None:
            if speculate or not clues.come(kind, colour) or set(clues.come(kind, colour)) <= set(clues.new_edge):
                yield PlayIncinerator(cell, colour), 0.0
        elif kind not in PORTALS:
            yield PlayRedirection(cell, colour or kind), 0.0
            if colour == game.turn and not clues.come(kind, colour).keys() - set(clues.new_edge):
                # The one that left may have moved into the place of the one destroyed.
                replaced = (near for near in game.reach(cell) if colour in game.lab[near].subjects)
                yield from ((PlayRedirection(near, colour), costs.UNSEEN) for near in replaced)
    if speculate:
        for cell in clues.lifted:
            room = game.lab[cell]
            for victim in (*room.subject_counts, *(room.tokens & {Token.CUBE})):
                yield PlayRedirection(cell, victim), 2 * costs.UNSEEN
