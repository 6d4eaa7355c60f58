"""Following one game: what is believed after each checkpoint, and after each thing that the players say."""

from dataclasses import dataclass, replace

from cakeref.referee.model.costs import Costs
from cakeref.referee.model.events import EndedNow, Event, NotOverYet, Played, PositionSet
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.inferred_action import Moment
from cakeref.referee.model.log import Correction
from cakeref.referee.search import corrections
from cakeref.referee.search.advance import passed_on
from cakeref.referee.search.beam import cull, doubting
from cakeref.referee.search.best_first import explain
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import misfits
from cakeref.referee.search.leftovers import MOST_EXPLAINED
from cakeref.referee.search.lost_track import as_it_stands, solid_misfits
from cakeref.rules import Colour, HouseRules


@dataclass(frozen=True, slots=True)
class Belief:
    house: HouseRules
    players: tuple[Colour, ...]  # empty unless they were given
    hypotheses: tuple[Hypothesis, ...] = ()  # the best first
    moment: Moment = Moment("start", 0.0)
    entered: int = 0  # positions and actions entered by hand
    ended: bool = False  # by the players
    put_away: bool = False  # the game was over, and the table has been cleared or laid again


def follow(belief: Belief, line: Context | Event, costs: Costs) -> Belief:
    hypotheses = belief.hypotheses
    match line:
        case Context():
            return belief if belief.ended or belief.put_away or not hypotheses else _weigh(belief, line)
        case EndedNow():
            return replace(belief, ended=bool(hypotheses))
        case NotOverYet():
            if hypotheses and (best := hypotheses[0]).game.over:
                rival = next((h for h in hypotheses if not h.game.over), None)
                hypotheses = (rival or passed_on(best.but(game=best.game.but(play_on=True)), best.game.turn),)
            return replace(
                belief, hypotheses=tuple(h for h in hypotheses if not h.game.over), ended=False, put_away=False
            )
        case PositionSet():
            context = Context(Moment(f"entry{belief.entered}", line.time), costs)
            past = hypotheses[0] if hypotheses else None
            hypothesis = corrections.set_position(line, belief.players, belief.house, past, context)
            return Belief(belief.house, hypothesis.game.colours, (hypothesis,), context.moment, belief.entered + 1)
        case Played() if hypotheses and not belief.ended:
            context = Context(Moment(f"entry{belief.entered}", line.time), costs, order_given=True)
            hypothesis = corrections.play_by_hand(best_of(belief, costs), line.action, context)
            return replace(belief, hypotheses=(hypothesis,), moment=context.moment, entered=belief.entered + 1)
    if isinstance(line, Correction) and hypotheses:
        context = Context(belief.moment._replace(evidence=None), costs)
        return replace(
            belief, hypotheses=tuple(cull([corrections.correct(h, line, context) for h in hypotheses], costs))
        )
    return belief


def best_of(belief: Belief, costs: Costs) -> Hypothesis:
    best, *rivals = belief.hypotheses
    for rival in rivals:
        best = doubting(best, rival, costs)
    return best


def _weigh(belief: Belief, context: Context) -> Belief:
    context = replace(context, order_given=bool(belief.players))
    hypotheses = [_with_faces_and_portals(hypothesis, context) for hypothesis in belief.hypotheses]
    best = hypotheses[0]
    if best.game.over and best.turn.turns_begun > 0:
        new = [misfit for misfit in solid_misfits(best, context) if misfit.seen > misfit.held]
        laid_again = sum(misfit.seen - misfit.held for misfit in new) > MOST_EXPLAINED
        # A single recycling is one more turn, which may show that the game was not over.
        if context.recyclings > 1 or (laid_again and not context.recyclings):
            return replace(belief, put_away=True)
    found = explain(hypotheses, context) + [_after_the_end(h, context) for h in hypotheses if h.game.over]
    if best.game.over and context.recyclings and (taken := as_it_stands(best, context)):
        found.append(taken)
    if context.open:  # what the turn has shown so far may yet be taken back, or prove to be a card and not the move
        least = min(hypothesis.cost for hypothesis in found)
        found.append(best.but(cost=least + context.costs.early))
    found = cull(found, context.costs)
    if context.recyclings > 1 and len(best.turn.order) < len(best.game.players) - 1:
        found = [hypothesis.with_turn(order=()) for hypothesis in found]  # the order of guessed turns teaches nothing
    return replace(
        belief, hypotheses=tuple(found), moment=context.moment, put_away=context.packed_away and found[0].game.over
    )


def _after_the_end(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Once a game is over its pieces may be taken away, but more play speaks against the ending."""
    costs, joined = context.costs, hypothesis.turn.turns_begun == 0
    new = (m.cost for m in misfits(hypothesis, context) if m.seen > m.held and m.piece.colour is not None)
    return hypothesis.but(
        cost=hypothesis.cost + min(sum(new), costs.lost_track) + costs.foul * context.recyclings * (1 + joined)
    )


def _with_faces_and_portals(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """The faces as they are now read, and the portals where the players say that they were all along."""
    game, lab = hypothesis.game, hypothesis.game.lab
    faces = {cell: context.evidence.face(cell).rewards for cell in lab if cell != game.activated}
    lab = lab.with_rooms({cell: lab[cell]._replace(rewards=face) for cell, face in faces.items() if face is not None})
    for portal, cell in context.evidence.portals.items():
        lab = lab.with_token(portal, cell if cell in lab else None)
    return hypothesis.but(game=game.but(lab=lab))
