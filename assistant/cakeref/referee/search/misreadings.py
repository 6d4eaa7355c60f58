"""Assumes that the camera is wrong wherever a hypothesis still differs from it."""

from cakeref.referee.model.evidence import IMPOSSIBLE, Mismatch
from cakeref.referee.model.hypothesis import Hypothesis, Miscount, Misreadings
from cakeref.referee.model.piece_counts import SUBJECT, PieceAt, count_of
from cakeref.referee.search.apply_action import turn_of_change
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import mismatches

LEAST_COST = 1e-3  # A cost of exactly 0 would mean that the players said that the camera is wrong.


def with_misreadings(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Completes a hypothesis at the checkpoint. It remembers the misreadings, which cost less while they last."""
    game, costs = hypothesis.game, context.costs
    found = [_dearer_if_in_two_places(hypothesis, mismatch, context) for mismatch in mismatches(hypothesis, context)]
    miscounts = {mismatch.piece: _miscount(hypothesis, mismatch, context) for mismatch in found}
    miscounts |= _corrected(hypothesis, context)

    # A foul is only a question if the camera is miscounting the same kind of piece somewhere.
    misread = {
        p[1:]
        for p, miscount in (*hypothesis.misreadings.miscounts.items(), *miscounts.items())
        if miscount.cost > costs.late
    }
    fouls = ((step.turn, finding.foul) for step in context.steps_here(hypothesis) for finding in step.findings)
    doubted = {turn for turn, foul in fouls if foul and (foul.piece or SUBJECT, foul.colour) in misread}
    disputed_turns = hypothesis.misreadings.disputed_turns
    if context.tiles_laid(hypothesis) and any(
        p.colour and miscount.cost > costs.unseen for p, miscount in miscounts.items()
    ):
        disputed_turns |= {hypothesis.turn.number - 1}
    known = Misreadings(miscounts, disputed_turns, hypothesis.misreadings.overruled)
    if known.overruled or context.camera_wrong_at:
        earlier = {piece for _, piece in known.overruled}
        overruled = (
            p for p, miscount in miscounts.items() if p in earlier or (not miscount.cost and context.excused(p))
        )
        known = known.overruling(turn_of_change(hypothesis, context), overruled)
    return hypothesis.but(
        game=game.but(play_on=False) if game.play_on and not game.but(play_on=False).over else game,
        cost=hypothesis.cost + sum([mismatch.cost for mismatch in found]) - _wrong_colour_discount(found, context),
        fouls=hypothesis.fouls.doubting(doubted),
        misreadings=known,
    )


def _dearer_if_in_two_places(hypothesis: Hypothesis, mismatch: Mismatch, context: Context) -> Mismatch:
    """A piece cannot have left unseen if it was still seen in its room after it supposedly arrived in another."""
    piece, evidence = mismatch.piece, context.evidence
    if mismatch.expected > mismatch.seen or not mismatch.cost or piece in hypothesis.misreadings.miscounts:
        return mismatch
    leaving = (step for step in context.steps_here(hypothesis) if step.changes.get(piece, 0) < 0)
    targets = (
        other for step in leaving for other, delta in step.changes.items() if delta > 0 and other[1:] == piece[1:]
    )
    arrivals = (evidence.changed_at(target, count_of(hypothesis.game.lab, target)) for target in targets)
    if any(arrival is not None and evidence.unchanged_until(piece, arrival) for arrival in arrivals):
        return mismatch._replace(cost=max(mismatch.cost, evidence.cost_throughout_turn(piece, mismatch.expected)))
    return mismatch


def _miscount(hypothesis: Hypothesis, mismatch: Mismatch, context: Context) -> Miscount:
    old, delta = hypothesis.misreadings.miscounts.get(mismatch.piece), mismatch.expected - mismatch.seen
    if (old is not None and not old.cost and not mismatch.cost) or (
        context.camera_wrong_at and context.excused(mismatch.piece)
    ):
        return Miscount(delta, 0.0)
    return Miscount(delta, max(mismatch.cost, old.cost if old else LEAST_COST))


def _corrected(hypothesis: Hypothesis, context: Context) -> dict[PieceAt, Miscount]:
    """The errors that a player has corrected. It costs nothing if the camera goes on making them."""
    evidence, miscounts = context.evidence, {}
    for cell, place in evidence.cells.items():
        kinds = [] if place.corrected is None else [*place.corrected, *place.observations[place.now].counts]
        for piece in (PieceAt(cell, *kind) for kind in (*kinds, *((portal, None) for portal in evidence.portals))):
            if delta := count_of(hypothesis.game.lab, piece) - evidence.read(piece):
                miscounts[piece] = Miscount(delta, 0.0)
    return miscounts


def _wrong_colour_discount(found: list[Mismatch], context: Context) -> float:
    """A piece that is read in the wrong colour is one misreading, not two."""
    coloured = [mismatch for mismatch in found if mismatch.piece.colour and mismatch.cost < IMPOSSIBLE / 2]
    extra, missing = ({m.piece[:2]: m.cost for m in coloured if m.seen - m.expected == delta} for delta in (1, -1))
    return sum(max(0.0, extra[key] + missing[key] - context.costs.missed_piece) for key in extra if key in missing)
