"""Going back to an earlier rest: a take-back, a foul put right, or steps that were only half done."""

from collections.abc import Iterator

from cakeref.referee.model import costs
from cakeref.referee.model.context import Context
from cakeref.referee.model.events import Answer
from cakeref.referee.model.evidence import CAKE, SUBJECT, Evidence, PieceAt
from cakeref.referee.model.hypothesis import Aside, Checkpoint, Hypothesis, InferredAction
from cakeref.referee.results.verdict import News
from cakeref.referee.search.misreads import misread_cost
from cakeref.rules import Move, Recycle, Room

MOST_RESTS_REDONE = 8


def takebacks(hypothesis: Hypothesis, evidence: Evidence, context: Context) -> Iterator[Hypothesis]:
    """The story as it stood at earlier rests of this turn and the last, ready to go on differently."""
    fouled = promised = recycled = acted = False
    rests = 0
    suspect = padded_move(hypothesis, evidence)
    padded = False
    for past in hypothesis.back():
        note = past.note
        if past.turn < hypothesis.turn - 1 or rests == MOST_RESTS_REDONE:
            return
        if isinstance(note, InferredAction):
            acted = True
            recycled |= isinstance(note.action, Recycle)
            padded |= note is suspect
            fouled |= bool(note.calls)
            promised |= any(context.answers.get(call.id(note.moment)) is Answer.WILL_FIX for call in note.calls)
        elif isinstance(note, Checkpoint):
            if acted:
                acted, rests = False, rests + 1
                left, _ = misread_cost(past, evidence.difference(past.game.lab), evidence, context)
                exact = left < costs.CARD and not past.game.over
                cost = costs.TAKE_BACK if exact else costs.REDO + costs.REDO_RECYCLING * recycled
                cost += costs.REDO_BY_ADDING * (padded and not exact)
                cost = (costs.PROMISED if promised else cost) + 0.1 * rests
                news = News.PUT_RIGHT if fouled else News.TAKE_BACK if exact else None
                aside = Aside(context.moment, news, hypothesis)
                yield past.then(aside, hypothesis.cost - past.cost + cost, redone=not promised)
            if note.firm:
                return


def padded_move(hypothesis: Hypothesis, evidence: Evidence) -> InferredAction | None:
    """The last move, if a piece has turned up where it began though nobody went back.

    A subject there after a group's move is a bonus, and a cake from a tile that is now lifted was saved from the fire.
    """
    deeds = (past.note for past in hypothesis.back() if isinstance(past.note, InferredAction))
    deed = next((deed for deed in deeds if isinstance(deed.action, Move)), None)
    if deed is None or deed.player is None or deed.calls or not isinstance(move := deed.action, Move):
        return None
    source, target = (PieceAt(cell, SUBJECT, deed.player) for cell in move.rooms)
    if target in hypothesis.mistakes or not hypothesis.game.lab.get(move.target, Room()).holds(
        (deed.player,) * move.subjects
    ):
        return None
    difference = evidence.difference(hypothesis.game.lab)
    refilled = difference.get(source, 0) > 0
    if move.target in evidence.lab:
        padded = move.subjects > 1 and refilled and difference.get(target, 0) >= 0
    else:
        padded = not refilled and any(difference.get(PieceAt(move.source, CAKE, c), 0) > 0 for c in move.cakes)
    return deed if padded else None
