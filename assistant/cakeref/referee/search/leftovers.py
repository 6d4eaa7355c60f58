"""What no action explains. Either the camera is wrong, or a piece came or went against the rules."""

from collections.abc import Iterator
from math import inf

from cakeref.referee.model.evidence import IMPOSSIBLE, Misfit
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.labs import TILE, PieceAt, with_piece
from cakeref.referee.search import illegal_changes
from cakeref.referee.search.advance import latest_turn, record_change
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import misfits
from cakeref.referee.search.misreadings import with_misreadings
from cakeref.referee.search.rewards import cheapest, pay
from cakeref.rules import Lab, Token
from cakeref.rules.parts import PORTALS, ROOMS_IN_LAB

MOST_EXPLAINED = 5  # pieces; with more to explain, the referee has lost track


def finish(hypothesis: Hypothesis, context: Context, limit: float = inf) -> list[Hypothesis]:
    """The likeliest ways in which a hypothesis can meet the evidence with no further action, up to a cost."""
    finished: list[Hypothesis] = []
    branches = dict.fromkeys(pay(hypothesis, context), frozenset[PieceAt]())  # each with what it takes to be misread
    for _ in range(MOST_EXPLAINED):
        grown: dict[Hypothesis, frozenset[PieceAt]] = {}
        for branch, misread in branches.items():
            found = misfits(branch, context)
            left = [misfit for misfit in found if misfit.piece not in misread and misfit.cost > context.costs.unseen]
            spare = limit - branch.cost - sum([misfit.cost for misfit in found if misfit.piece in misread]) / 2
            if spare < 0:
                continue
            if not left:
                finished.append(branch)
                continue
            worst = max(left, key=lambda misfit: (misfit.piece.kind == TILE, misfit.cost))
            grown[branch] = misread | {worst.piece}
            grown |= dict.fromkeys(_as_real(branch, worst, context, spare), misread)
        branches = {branch: grown[branch] for branch in cheapest(list(grown), context)}
    return [with_misreadings(branch, context) for branch in (*finished, *branches)]


def _as_real(hypothesis: Hypothesis, misfit: Misfit, context: Context, spare: float) -> Iterator[Hypothesis]:
    """The ways in which one piece of this difference could be real."""
    piece, costs, evidence = misfit.piece, context.costs, context.evidence
    more = 1 if misfit.seen > misfit.held else -1
    lab = with_piece(hypothesis.game.lab, piece, more)
    for earlier in hypothesis.fouls.unexplained:
        if earlier.piece == piece and earlier.more * more < 0:
            yield illegal_changes.put_right(hypothesis, earlier, context)
    if misfit.cost > IMPOSSIBLE / 2:  # a player has said so
        just_changed = evidence.since(piece, evidence.read(piece)) == context.moment.reading
        yield _noticed(hypothesis, lab, context, costs.rare_foul if just_changed else costs.late)
    elif piece.kind == TILE:
        yield from _tile_noticed(hypothesis, lab, context) if more > 0 else ()
    elif piece.kind in PORTALS:
        overlooked = hypothesis.game.lab.find(Token(piece.kind)) is None
        yield from [_noticed(hypothesis, lab, context, costs.late if overlooked else costs.excusable_foul)] * (more > 0)
    elif hypothesis.turn.partly_seen or (
        hypothesis.last and hypothesis.last.turn == 0 and hypothesis.last.player is None
    ):
        yield _noticed(hypothesis, lab, context, costs.excusable_foul)
    elif piece.kind != Token.GLADOS:
        if more > 0:
            yield from illegal_changes.unearned(hypothesis, piece, context)
        if spare >= costs.foul and not context.is_recent(piece):
            yield from illegal_changes.without_cause(hypothesis, piece, more, context)


def _tile_noticed(hypothesis: Hypothesis, lab: Lab, context: Context) -> Iterator[Hypothesis]:
    """A tile that was overlooked, or one that was laid unseen and whose place was guessed wrongly."""
    if len(lab) <= ROOMS_IN_LAB:
        yield _noticed(hypothesis, lab, context, context.costs.late)
    for cell in (m.piece.cell for m in misfits(hypothesis, context) if m.piece.kind == TILE and m.held):
        place = context.evidence.places.get(cell)
        if place is None or place.gone is None:
            yield _noticed(hypothesis, lab.without_room(cell), context, context.costs.late)


def _noticed(hypothesis: Hypothesis, lab: Lab, context: Context, cost: float) -> Hypothesis:
    """The lab was so all along, and nobody is at fault."""
    game = hypothesis.game.but(lab=lab)
    if game.activated is not None and game.activated not in lab:
        game = game.begin_turn(game.turn)
    return record_change(hypothesis, context, game, cost, turn=latest_turn(hypothesis, context))
