"""Takes a game's hypotheses through its checkpoints and the players' inputs, one at a time."""

from dataclasses import dataclass, replace

from cakeref.referee.model.costs import Costs
from cakeref.referee.model.event_log import Correction
from cakeref.referee.model.events import EndedNow, Event, NotOverYet, Played, PositionSet
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import InferencePoint
from cakeref.referee.search import corrections
from cakeref.referee.search.action_search import search_actions
from cakeref.referee.search.admitted_fouls import with_admitted_fouls_put_right
from cakeref.referee.search.apply_action import next_turn_if_done
from cakeref.referee.search.beam import doubting, prune
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import mismatches
from cakeref.referee.search.entered_turns import with_entered_turns
from cakeref.referee.search.lost_track import accept_table_as_seen, clear_mismatches
from cakeref.referee.search.unexplained_differences import MOST_UNEXPLAINED_PIECES
from cakeref.rules import Colour, HouseRules


@dataclass(frozen=True, slots=True)
class SearchState:
    """The hypotheses after one item of a `GamePlan`. These are kept, so that a search can resume from any of them."""

    house: HouseRules
    players: tuple[Colour, ...]  # empty unless they were given
    hypotheses: tuple[Hypothesis, ...] = ()  # the best first
    point: InferencePoint = InferencePoint("start", 0.0)
    entered: int = 0  # how many positions and actions were entered by hand
    ended: bool = False  # True if the players ended the game
    finished: bool = False  # True if the game was over and the table has since been cleared or set up again


def next_state(state: SearchState, item: Context | Event, costs: Costs) -> SearchState:
    hypotheses = state.hypotheses
    match item:
        case Context():
            return state if state.ended or state.finished or not hypotheses else _at_checkpoint(state, item)
        case EndedNow():
            return replace(state, ended=bool(hypotheses))
        case NotOverYet():
            if hypotheses and (best := hypotheses[0]).game.over:
                rival = next((h for h in hypotheses if not h.game.over), None)
                hypotheses = (rival or next_turn_if_done(best.but(game=best.game.but(play_on=True)), best.game.turn),)
            return replace(
                state, hypotheses=tuple(h for h in hypotheses if not h.game.over), ended=False, finished=False
            )
        case PositionSet():
            context = Context(InferencePoint(f"entry{state.entered}", item.time), costs)
            past = hypotheses[0] if hypotheses else None
            hypothesis = corrections.set_position(item, state.players, state.house, past, context)
            return SearchState(state.house, hypothesis.game.colours, (hypothesis,), context.point, state.entered + 1)
        case Played() if hypotheses and not state.ended:
            context = Context(InferencePoint(f"entry{state.entered}", item.time), costs, order_given=True)
            hypothesis = corrections.play_by_hand(best_hypothesis(state, costs), item.action, context)
            return replace(state, hypotheses=(hypothesis,), point=context.point, entered=state.entered + 1)
    if isinstance(item, Correction) and hypotheses:
        context = Context(state.point._replace(evidence=None), costs)
        return replace(
            state, hypotheses=tuple(prune([corrections.correct(h, item, context) for h in hypotheses], costs))
        )
    return state


def best_hypothesis(state: SearchState, costs: Costs) -> Hypothesis:
    best, *rivals = state.hypotheses
    for rival in rivals:
        best = doubting(best, rival, costs)
    return best


def _at_checkpoint(state: SearchState, context: Context) -> SearchState:
    context = replace(context, order_given=bool(state.players))
    hypotheses = [_with_faces_and_portals(hypothesis, context) for hypothesis in state.hypotheses]
    best = hypotheses[0]
    if best.game.over and best.turn.turns_begun > 0:
        new = [mismatch for mismatch in clear_mismatches(best, context) if mismatch.seen > mismatch.expected]
        laid_again = sum(mismatch.seen - mismatch.expected for mismatch in new) > MOST_UNEXPLAINED_PIECES
        # A single recycling is one more turn, which may show that the game was not over after all.
        if context.recyclings > 1 or (laid_again and not context.recyclings):
            return replace(state, finished=True)
    origins = [origin for hypothesis in hypotheses for origin in with_admitted_fouls_put_right(hypothesis, context)]
    found = search_actions(origins, context) + [_after_the_end(h, context) for h in hypotheses if h.game.over]
    if best.game.over and context.recyclings and (accepted := accept_table_as_seen(best, context)):
        found.append(accepted)
    # What the turn has shown so far may yet be taken back, or prove to be a card and not the move.
    if context.in_progress:
        least = min(hypothesis.cost for hypothesis in found)
        found.append(best.but(cost=least + context.costs.early))
    found = with_entered_turns(prune(found, context.costs), best, context)
    if context.recyclings > 1 and len(best.turn.order) < len(best.game.players) - 1:
        found = [hypothesis.with_turn(order=()) for hypothesis in found]  # Guessed turns say nothing about the order.
    return replace(
        state, hypotheses=tuple(found), point=context.point, finished=context.table_cleared and found[0].game.over
    )


def _after_the_end(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Keeps a game that is over. Taking its pieces away costs nothing, but more play makes the ending less likely."""
    costs, joined = context.costs, hypothesis.turn.turns_begun == 0
    new = (m.cost for m in mismatches(hypothesis, context) if m.seen > m.expected and m.piece.colour is not None)
    return hypothesis.but(
        cost=hypothesis.cost + min(sum(new), costs.lost_track) + costs.foul * context.recyclings * (1 + joined)
    )


def _with_faces_and_portals(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Updates the tiles' rewards to their latest readings, and puts the portals where the players say they were."""
    game, lab = hypothesis.game, hypothesis.game.lab
    faces = {cell: context.evidence.face(cell).rewards for cell in lab if cell != game.activated}
    lab = lab.with_rooms({cell: lab[cell]._replace(rewards=face) for cell, face in faces.items() if face is not None})
    for portal, cell in context.evidence.portals.items():
        lab = lab.with_token(portal, cell if cell in lab else None)
    return hypothesis.but(game=game.but(lab=lab))
