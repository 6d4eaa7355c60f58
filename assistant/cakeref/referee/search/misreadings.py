"""Holding that the camera is wrong wherever a hypothesis still differs from it."""

from cakeref.referee.model.evidence import IMPOSSIBLE, Misfit
from cakeref.referee.model.hypothesis import (
    Hypothesis,
    Miscount,
    Misreadings,
)
from cakeref.referee.model.labs import SUBJECT, PieceAt, count_of
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import misfits

LEAST_PAID = 1e-3  # so that a misreading which cost nothing is not taken for one that the players have excused


def with_misreadings(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """The hypothesis at the checkpoint. It remembers the misreadings, so as to pay less for them while they last."""
    game, costs = hypothesis.game, context.costs
    found = [_in_two_places(hypothesis, misfit, context) for misfit in misfits(hypothesis, context)]
    mistakes = {misfit.piece: _mistake(hypothesis, misfit, context) for misfit in found}
    mistakes |= _corrected(hypothesis, context)

    # A foul about pieces that the camera is getting wrong elsewhere is only a question.
    misread = {
        p[1:]
        for p, mistake in (*hypothesis.misreadings.miscounts.items(), *mistakes.items())
        if mistake.cost > costs.late
    }
    fouls = ((step.turn, call.foul) for step in context.steps_here(hypothesis) for call in step.calls)
    doubted = {turn for turn, foul in fouls if foul and (foul.piece or SUBJECT, foul.colour) in misread}
    disputed_turns = hypothesis.misreadings.disputed_turns
    if context.tiles_laid(hypothesis) and any(
        p.colour and mistake.cost > costs.unseen for p, mistake in mistakes.items()
    ):
        disputed_turns |= {hypothesis.turn.number - 1}
    return hypothesis.but(
        game=game.but(play_on=False) if game.play_on and not game.but(play_on=False).over else game,
        cost=hypothesis.cost + sum([misfit.cost for misfit in found]) - _swap_discount(found, context),
        fouls=hypothesis.fouls.doubting(doubted),
        misreadings=Misreadings(mistakes, disputed_turns),
    )


def _in_two_places(hypothesis: Hypothesis, misfit: Misfit, context: Context) -> Misfit:
    """A piece did not leave under a hand if it was still seen in its room once it was supposed to have arrived."""
    piece, evidence = misfit.piece, context.evidence
    if misfit.held > misfit.seen or not misfit.cost or piece in hypothesis.misreadings.miscounts:
        return misfit
    leaving = (step for step in context.steps_here(hypothesis) if step.changes.get(piece, 0) < 0)
    targets = (other for step in leaving for other, more in step.changes.items() if more > 0 and other[1:] == piece[1:])
    arrivals = (evidence.since(target, count_of(hypothesis.game.lab, target)) for target in targets)
    if any(arrival is not None and evidence.stayed_until(piece, arrival) for arrival in arrivals):
        return misfit._replace(cost=max(misfit.cost, evidence.cost_all_turn(piece, misfit.held)))
    return misfit


def _mistake(hypothesis: Hypothesis, misfit: Misfit, context: Context) -> Miscount:
    old, more = hypothesis.misreadings.miscounts.get(misfit.piece), misfit.held - misfit.seen
    if (old is not None and not old.cost and not misfit.cost) or (context.misread_at and context.excused(misfit.piece)):
        return Miscount(more, 0.0)
    return Miscount(more, max(misfit.cost, old.cost if old else LEAST_PAID))


def _corrected(hypothesis: Hypothesis, context: Context) -> dict[PieceAt, Miscount]:
    """Where a player has put the camera right, its repeating the mistake is no surprise."""
    evidence, mistakes = context.evidence, {}
    for cell, place in evidence.places.items():
        kinds = [] if place.certain is None else [*place.certain, *place.sightings[place.now].counts]
        for piece in (PieceAt(cell, *kind) for kind in (*kinds, *((portal, None) for portal in evidence.portals))):
            if more := count_of(hypothesis.game.lab, piece) - evidence.read(piece):
                mistakes[piece] = Miscount(more, 0.0)
    return mistakes


def _swap_discount(found: list[Misfit], context: Context) -> float:
    """A piece that is read in the wrong colour is one misreading, not two."""
    coloured = [misfit for misfit in found if misfit.piece.colour and misfit.cost < IMPOSSIBLE / 2]
    extra, missing = ({m.piece[:2]: m.cost for m in coloured if m.seen - m.held == more} for more in (1, -1))
    return sum(max(0.0, extra[key] + missing[key] - context.costs.missed_piece) for key in extra if key in missing)
