"""Lists the actions that could have made the differences. They need not be legal."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from cakeref.referee.model.piece_counts import CAKE, SUBJECT, PieceAt
from cakeref.referee.search.differences import Differences
from cakeref.rules import (
    Action,
    Cell,
    Colour,
    FirePortals,
    Game,
    Move,
    Phase,
    PlayCake,
    PlayCube,
    PlayFunnel,
    PlayGel,
    PlayIncinerator,
    PlayPlate,
    PlayRedirection,
    PlayTurret,
    Recycle,
    Token,
    moves,
)
from cakeref.rules.generators import loads
from cakeref.rules.parts import PORTALS, ROWS


def move_candidates(game: Game, differences: Differences) -> Iterator[tuple[Move, bool, float]]:
    """Each possible move, whether it is legal, and how it would change the cost of the differences.

    An illegal move is listed only if it lowers that cost.
    """
    legal = [] if Phase.MOVE in game.done else list(moves(game))
    own, lifted = (SUBJECT, game.turn), differences.lifted
    left, came = differences.left_from(*own), differences.arrived_in(*own)
    sources = [cell for cell in dict.fromkeys((*left, *game.new_edge, *lifted)) if game.turn in game.lab[cell].subjects]
    illegal = [
        Move(source, target, subjects, cakes)
        for source, target in product(sources, (*came, *lifted))
        if source != target and (source in left or target in came)
        for subjects in range(1, game.lab[source].subjects.count(game.turn) + 1)
        for cakes in loads(game.lab[source].cakes, len(game.lab[source].cakes))
    ]
    known: dict[tuple[PieceAt, int], float] = {}

    def cost_change(piece: PieceAt, delta: int) -> float:
        if (piece, delta) not in known:
            known[piece, delta] = differences.cost_change(piece, delta)
        return known[piece, delta]

    allowed = set(legal)
    for move in dict.fromkeys((*legal, *illegal)):
        total = cost_change(PieceAt(move.source, *own), -move.subjects)
        total += 0 if game.deadly(move.target) else cost_change(PieceAt(move.target, *own), move.subjects)
        for colour in set(move.cakes):
            carried = move.cakes.count(colour)
            total += cost_change(PieceAt(move.source, CAKE, colour), -carried) + cost_change(
                PieceAt(move.target, CAKE, colour), carried
            )
        if move in allowed or total < 0:
            yield move, move in allowed, total


def card_candidates(game: Game, differences: Differences) -> list[Action]:
    """The cards of whose effect at least a part was seen, or whose effect could have left with the recycled tile."""
    found = [*_plates_and_gels(game, differences), *_funnels(game, differences), *_tokens(game, differences)]
    found += _destroying_cards(game, differences)
    if game.player(game.turn).cards and differences.turns_to_go and not differences.left_from(SUBJECT, game.turn):
        # A card and the move can cancel out, so that only the move's bonus is seen.
        found += [
            PlayPlate(move.source, move.target, game.turn)
            for move in moves(game, carrying=False)
            if not game.deadly(move.target)
        ][:1]
    if came := differences.arrived_in(CAKE, game.turn):
        found += map(PlayCake, (*came, *game.new_edge))
    return list(dict.fromkeys(found))


def _plates_and_gels(game: Game, differences: Differences) -> Iterator[Action]:
    for colour in game.colours:
        left, came = differences.left_from(SUBJECT, colour), differences.arrived_in(SUBJECT, colour)
        ways = [(source, target) for source in left for target in (*game.neighbours(source), *came)]
        ways += [(source, target) for target in came for source in game.neighbours(target)]
        if colour == game.turn:  # The player may send a subject to a room in order to carry a cake out of it.
            fetched = (piece.cell for piece in differences.departures() if piece.kind == CAKE)
            ways += [(source, target) for target in fetched for source in game.neighbours(target)]
        for source, target in dict.fromkeys(ways):
            room = game.lab[source]
            if colour not in room.subjects or source == target:
                continue
            carried = tuple(
                c
                for c in room.cakes
                if source in differences.left_from(CAKE, c) and target in differences.arrived_in(CAKE, c)
            )
            for cakes in loads(carried, len(room.subjects)):
                yield PlayPlate(source, target, colour, cakes)
                if len(room.subjects) > 1:
                    yield PlayGel(source, target, cakes)


def _funnels(game: Game, differences: Differences) -> Iterator[Action]:
    own, step = (SUBJECT, game.turn), 2 * game.forward
    left, came = differences.left_from(*own), differences.arrived_in(*own)
    ahead = {
        cell: Cell(cell.row, cell.x + step) for cell, room in sorted(game.lab.items()) if game.turn in room.subjects
    }
    for row in ROWS:
        cells = [cell for cell in ahead if cell.row == row and ahead[cell] in game.lab]
        if not any(cell in left or ahead[cell] in came for cell in cells):
            continue
        for sizes in product(*(range(game.lab[cell].subjects.count(game.turn) + 1) for cell in cells)):
            sources = tuple(cell for cell, size in zip(cells, sizes, strict=True) for _ in range(size))
            net = Counter(ahead[cell] for cell in sources if not game.deadly(ahead[cell]))
            net.subtract(sources)
            worse = sum(differences.cost_change(PieceAt(cell, *own), delta) > 0 for cell, delta in net.items() if delta)
            # For one subject a plate does the same. The move can still explain two rooms that the funnel gets wrong.
            if len(sources) > 1 and worse <= 2:
                yield PlayFunnel(sources)
    in_any_row = tuple(cell for cell in left if ahead.get(cell) in came)
    if len({cell.row for cell in in_any_row}) > 1:
        shortfall = {
            c: game.lab[c].subjects.count(game.turn) - differences.context.evidence.seen(PieceAt(c, *own))
            for c in in_any_row
        }
        yield PlayFunnel(tuple(Counter(shortfall).elements()))


def _tokens(game: Game, differences: Differences) -> Iterator[Action]:
    turret, came = game.lab.find(Token.TURRET), differences.arrived_in(Token.TURRET)
    steps = game.neighbours(turret) if turret else game.new_edge
    # A reward or another card may have moved the turret further.
    if came or differences.left_from(Token.TURRET):
        yield from map(PlayTurret, (*came, *steps))
    elif turret in differences.lifted:
        yield from (PlayTurret(cell) for cell in steps if any(piece.cell == cell for piece in differences.departures()))
    yield from map(PlayCube, differences.arrived_in(Token.CUBE))
    yield from (
        PlayCube(cell) for cell in differences.lifted if game.lab[cell].subjects or differences.left_from(Token.CUBE)
    )
    if any(map(differences.arrived_in, PORTALS)):
        orange, blue = (differences.arrived_in(p) or [c for c in game.lab if p in game.lab[c].tokens] for p in PORTALS)
        for pair in product(orange, blue):
            both_moved = all(cell != game.lab.find(portal) for cell, portal in zip(pair, PORTALS, strict=True))
            # A portal is easily misread, so an illegal shot is considered only if both portals moved.
            if both_moved or not any(FirePortals(*pair).misuses(game)):
                yield FirePortals(*pair)


def _destroying_cards(game: Game, differences: Differences) -> Iterator[Action]:
    for cell, kind, colour in differences.departures():
        if kind == CAKE and colour is not None:
            yield PlayIncinerator(cell, colour)
        elif kind in (SUBJECT, Token.TURRET, Token.CUBE):
            yield PlayRedirection(cell, colour or kind)
        # The subject that left may have moved into the room of the one that was destroyed.
        if (kind, colour) == (SUBJECT, game.turn):
            yield from (
                PlayRedirection(near, game.turn) for near in game.reach(cell) if game.turn in game.lab[near].subjects
            )
    for cell in differences.lifted:
        room = game.lab[cell]
        victims: list[Colour | Token] = [*room.subject_counts, *(room.tokens & {Token.CUBE})]
        yield from (PlayRedirection(cell, victim) for victim in victims)


def activation_candidates(game: Game, differences: Differences) -> dict[Cell, float]:
    """The rooms that may have been activated, each with an extra cost if nothing on the table shows it."""
    context, found = differences.context, {}
    if not differences.lifted and (differences.laid or differences.mismatches):
        arrivals = {mismatch.piece.colour for mismatch in differences.mismatches if mismatch.seen > mismatch.expected}
        for cell in game.old_edge:
            paying = not context.recyclings and arrivals.intersection((None, *game.lab[cell].strongest))
            cleared = not context.recyclings and not game.house.recycle_before_ending
            if context.evidence.covered(cell) or ((paying or cleared) and game.lab[cell].subjects):
                found[cell] = context.costs.unseen * (not context.recyclings)
    for cell in (*differences.arrived_in(Token.GLADOS), *differences.lifted):
        if cell in game.old_edge or (cell in differences.lifted and differences.laid):
            found[cell] = 0.0
    return found


def recycle_candidates(game: Game, differences: Differences) -> Iterator[Recycle]:
    evidence, activated = differences.context.evidence, game.activated
    assert activated is not None
    if activated in differences.turned:
        yield Recycle(activated, (evidence.cells[activated].turned or evidence.face(activated)).rewards)
    elif activated in differences.lifted or evidence.covered(activated):
        for cell in differences.laid or filter(evidence.covered, game.places(activated)):
            if cell not in game.lab:
                yield Recycle(cell, evidence.face(cell).rewards)
    elif not game.house.recycle_before_ending:  # Under this rule, the last recycling of a game lays no tile.
        yield from (Recycle(cell) for cell in game.places(activated)[:1] if Recycle(cell).force(game).over)
