"""Explains the differences that are left after the actions: as rewards, as fouls or as misreadings."""

from collections.abc import Iterator
from math import inf

from cakeref.referee.model.evidence import IMPOSSIBLE, Mismatch
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.piece_counts import TILE, PieceAt, with_piece
from cakeref.referee.search import illegal_changes
from cakeref.referee.search.apply_action import add_change, turn_of_change
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import mismatches
from cakeref.referee.search.misreadings import with_misreadings
from cakeref.referee.search.rewards import cheapest, place_rewards
from cakeref.rules import Lab, Token
from cakeref.rules.parts import PORTALS, ROOMS_IN_LAB

MOST_UNEXPLAINED_PIECES = 5  # With more to explain, the referee has lost track.


def explain_differences(hypothesis: Hypothesis, context: Context, limit: float = inf) -> list[Hypothesis]:
    """The likeliest ways to reach the evidence with no further card or move, up to the cost `limit`."""
    finished: list[Hypothesis] = []
    # Each branch maps to the pieces that it assumes to be misread.
    branches = dict.fromkeys(place_rewards(hypothesis, context), frozenset[PieceAt]())
    for _ in range(MOST_UNEXPLAINED_PIECES):
        grown: dict[Hypothesis, frozenset[PieceAt]] = {}
        for branch, misread in branches.items():
            found = mismatches(branch, context)
            left = [
                mismatch for mismatch in found if mismatch.piece not in misread and mismatch.cost > context.costs.unseen
            ]
            cost_left = (
                limit - branch.cost - sum([mismatch.cost for mismatch in found if mismatch.piece in misread]) / 2
            )
            if cost_left < 0:
                continue
            if not left:
                finished.append(branch)
                continue
            worst = max(left, key=lambda mismatch: (mismatch.piece.kind == TILE, mismatch.cost))
            grown[branch] = misread | {worst.piece}
            grown |= dict.fromkeys(_real_causes(branch, worst, context, cost_left), misread)
        branches = {branch: grown[branch] for branch in cheapest(list(grown), context)}
    return [with_misreadings(branch, context) for branch in (*finished, *branches)]


def _real_causes(
    hypothesis: Hypothesis, mismatch: Mismatch, context: Context, cost_left: float
) -> Iterator[Hypothesis]:
    """The ways to explain one piece of this mismatch other than as a misreading."""
    piece, costs, evidence = mismatch.piece, context.costs, context.evidence
    delta = 1 if mismatch.seen > mismatch.expected else -1
    lab = with_piece(hypothesis.game.lab, piece, delta)
    for earlier in hypothesis.fouls.unexplained:
        if earlier.piece == piece and earlier.delta * delta < 0:
            yield illegal_changes.put_right(hypothesis, earlier, context)
    if mismatch.cost > IMPOSSIBLE / 2:  # A player has entered this count.
        just_changed = evidence.changed_at(piece, evidence.read(piece)) == context.point.reading
        yield _with_lab_corrected(hypothesis, lab, context, costs.rare_foul if just_changed else costs.late)
    elif piece.kind == TILE:
        yield from _with_tile_corrected(hypothesis, lab, context) if delta > 0 else ()
    elif piece.kind in PORTALS:
        overlooked = hypothesis.game.lab.find(Token(piece.kind)) is None
        yield from [
            _with_lab_corrected(hypothesis, lab, context, costs.late if overlooked else costs.excusable_foul)
        ] * (delta > 0)
    elif hypothesis.turn.partly_seen or (
        hypothesis.last and hypothesis.last.turn == 0 and hypothesis.last.player is None
    ):
        yield _with_lab_corrected(hypothesis, lab, context, costs.excusable_foul)
    elif piece.kind != Token.GLADOS:
        if delta > 0:
            yield from illegal_changes.unearned_piece(hypothesis, piece, context)
        if cost_left >= costs.foul and not context.is_recent(piece):
            yield from illegal_changes.without_cause(hypothesis, piece, delta, context)


def _with_tile_corrected(hypothesis: Hypothesis, lab: Lab, context: Context) -> Iterator[Hypothesis]:
    """Explains a tile as overlooked until now, or as laid unseen and guessed to be in the wrong place."""
    if len(lab) <= ROOMS_IN_LAB:
        yield _with_lab_corrected(hypothesis, lab, context, context.costs.late)
    for cell in (m.piece.cell for m in mismatches(hypothesis, context) if m.piece.kind == TILE and m.expected):
        place = context.evidence.cells.get(cell)
        if place is None or place.lifted is None:
            yield _with_lab_corrected(hypothesis, lab.without_room(cell), context, context.costs.late)


def _with_lab_corrected(hypothesis: Hypothesis, lab: Lab, context: Context, cost: float) -> Hypothesis:
    """Assumes that the lab was like this all along, so that nobody is at fault."""
    game = hypothesis.game.but(lab=lab)
    if game.activated is not None and game.activated not in lab:
        game = game.begin_turn(game.turn)
    return add_change(hypothesis, context, game, cost, turn=turn_of_change(hypothesis, context))
