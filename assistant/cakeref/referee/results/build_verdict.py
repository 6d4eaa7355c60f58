"""Builds the verdict from the hypotheses at the end of a log, and decides whether the game is over."""

from itertools import takewhile
from math import inf

from cakeref.referee.model.checkpoints import LONGEST_IN_HAND
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.event_log import EventLog
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import InferredAction
from cakeref.referee.model.piece_counts import CAKE, SUBJECT, count_of
from cakeref.referee.model.verdict import Notice, NoticeKind, Stage, TrackingGap, Turn, Verdict
from cakeref.referee.results.answers import AnsweredTurns, EarlierVerdict
from cakeref.referee.results.called_fouls import with_called_fouls
from cakeref.referee.results.tracking_gaps import find_gaps
from cakeref.referee.results.transcript import Transcript
from cakeref.referee.results.trust import count_is_sure, follows_every_turn
from cakeref.referee.search.game_plan import SETTLE_SECONDS, GamePlan
from cakeref.referee.search.search_state import SearchState, best_hypothesis
from cakeref.rules import Due, Game, Prize, Recycle

SECONDS_TO_RECOGNISE = 4.0


def build_verdict(
    search_state: SearchState,
    plan: GamePlan,
    log: EventLog,
    take_backs: list[Notice],
    costs: Costs,
    earlier: EarlierVerdict,
) -> Verdict:
    best, history = best_hypothesis(search_state, costs), log.history
    rivals = [rival for rival in search_state.hypotheses[1:] if rival.cost <= best.cost + costs.doubt_margin]
    ending = _ending(best)
    over = search_state.ended or (
        ending is not None and (search_state.finished or _is_certain(ending, best, rivals, plan, log, costs))
    )
    transcript = Transcript(best, log, over)
    notices = _notices(transcript, take_backs, plan, over)
    if search_state.house.right_to_left != log.house.right_to_left:
        notices.append(Notice(NoticeKind.OTHER_DIRECTION, plan.initial.time, plan.initial.reading))
    answered = AnsweredTurns(transcript.turns.values(), notices, plan, log, earlier)
    turns = answered.turns
    current = turns.pop() if best.turn.number in transcript.turns and not over and ending is None else None
    game = best.game.but(play_on=True) if ending and not over else best.game
    gaps: tuple[TrackingGap, ...] = ()
    if plan.last >= 0:
        last = (
            max(ending.reading or 0, ending.point.reading or 0)
            if over and ending and ending.point.reading
            else plan.last
        )
        ends = [recycling.reading for recycling in plan.recyclings if recycling.reading <= last]
        # If the game was joined in the middle, a gap before that has hidden turns too.
        gaps = find_gaps(
            history, transcript, ends, 0 if plan.initial.joined else plan.initial.reading, min(last, plan.last)
        )
    may_be_over = not over and (ending is not None or _colour_out(best, plan, log) or any(map(_ending, rivals)))
    trusted = follows_every_turn(best, turns, gaps, plan) and not log.out_of_order
    if over or plan.closed:
        trusted = trusted and not may_be_over and count_is_sure(best, rivals, turns, costs)
    ask_at = _ask_character_at(best, log)
    verdict = Verdict(
        Stage.OVER if over else Stage.PLAYING,
        _from_first_player(game, turns[0] if turns else current),
        transcript.steps[0].after,
        tuple(turns),
        current,
        tuple(sorted(answered.notices, key=lambda notice: notice.time)),
        turn_known=_turn_known(best, search_state),
        character_question=None if over or (ask_at and not plan.closed) else best.character.question,
        paused=log.paused,
        trusted=trusted,
        gaps=gaps,
        may_be_over=may_be_over,
        look_again_at=None if over or plan.closed else _look_again_at(search_state, ending, transcript, log, ask_at),
        first_reading=None if plan.initial.lab is None else plan.initial.reading,
        unmatched_answers=tuple(answered.unmatched),
    )
    return with_called_fouls(verdict, plan, log, earlier)


def _notices(transcript: Transcript, take_backs: list[Notice], plan: GamePlan, over: bool) -> list[Notice]:
    end = [*transcript.turns.values()][-1].time if over and transcript.turns else inf
    in_game = (n for n in take_backs if plan.initial.reading < (n.reading or 0) <= plan.last and n.time <= end)
    return [*transcript.notices(), *in_game]


def _ending(hypothesis: Hypothesis) -> InferredAction | None:
    """The step with which the game ended. A table that was joined after its end has none."""
    if not hypothesis.game.over:
        return None
    ending = [*takewhile(lambda step: step.after.over, hypothesis.steps())][-1:]
    return ending[0] if ending and ending[0].notice is not NoticeKind.JOINED else None


def _is_certain(
    ending: InferredAction, best: Hypothesis, rivals: list[Hypothesis], plan: GamePlan, log: EventLog, costs: Costs
) -> bool:
    """Whether the ending was seen clearly and, if a piece in a hand could explain it, has lasted long enough."""
    history, evidence, number = log.history, ending.point.evidence, ending.point.reading
    if evidence is None or number is None:
        return True
    seen_at = number if ending.reading is None else min(number, ending.reading)
    lasted = plan.closed or history.readings[plan.last].time - history.readings[seen_at].time >= LONGEST_IN_HAND
    turn_began = max((r.reading for r in plan.recyclings if r.reading < seen_at), default=plan.initial.reading)
    clear = all(history.seen_after(cell, turn_began if lasted else seen_at, plan.last) for cell in best.game.lab)
    # A video that ends in mid-turn has probably reached the end of its game, so only a close rival counts there.
    near = best.cost + (costs.unseen if plan.closed else costs.doubt_margin)
    if not clear or any(rival.game.winners != best.game.winners and rival.cost <= near for rival in rivals):
        return False
    lost = [piece for piece, delta in ending.changes.items() if delta < 0 and piece.kind in (SUBJECT, CAKE)]
    if isinstance(ending.action, Recycle):
        lost = [piece for piece in lost if evidence.cost_when_recycled(piece, count_of(ending.before.lab, piece))]
    if lost and not history.totals[plan.last].playing.issubset(best.game.colours):
        return False  # The pieces may still be there, misread as a colour that nobody plays.
    owed = (Due(colour, Prize.SUBJECT) for colour in best.game.colours if not best.game.lab.subjects(colour))
    return lasted or not (lost or any(due in earned.payment.owed for due in owed for earned in best.rewards[:1]))


def _colour_out(best: Hypothesis, plan: GamePlan, log: EventLog) -> bool:
    return (
        plan.last >= 0
        and not best.game.play_on
        and not log.history.totals[plan.last].playing.issuperset(best.game.colours)
    )


def _ask_character_at(best: Hypothesis, log: EventLog) -> float | None:
    """When to ask about the character, if not yet. The camera may be about to recognise the card."""
    question, readings = best.character.question, log.history.readings
    if question is None or question.reading is None or log.by_hand:
        return None
    time = readings[question.reading].time + SECONDS_TO_RECOGNISE
    return time if time > readings[-1].time else None


def _look_again_at(
    search_state: SearchState,
    ending: InferredAction | None,
    transcript: Transcript,
    log: EventLog,
    ask_at: float | None,
) -> float | None:
    """The next time at which the verdict could change just because a difference has lasted."""
    evidence, readings = search_state.point.evidence, log.history.readings
    if evidence is None:
        return None
    times = [transcript.time(ending) + LONGEST_IN_HAND] if ending else []
    times += [ask_at] if ask_at else []
    for piece, miscount in search_state.hypotheses[0].misreadings.miscounts.items():
        if piece.colour and miscount.cost and (since := evidence.changed_at(piece, evidence.seen(piece))) is not None:
            times.append(readings[since].time + (LONGEST_IN_HAND if miscount.missed > 0 else SETTLE_SECONDS))
    return min((time for time in times if time > readings[-1].time), default=None)


def _turn_known(hypothesis: Hypothesis, search_state: SearchState) -> bool:
    if hypothesis.turn.begun or hypothesis.turn.player_given:
        return True
    return (
        not hypothesis.turn.partly_seen
        if search_state.players
        else len(hypothesis.turn.order) >= len(hypothesis.game.players) - 1
    )


def _from_first_player(game: Game, first: Turn | None) -> Game:
    at = game.colours.index(first.player) if first and first.player in game.colours else 0
    return game.but(players=game.players[at:] + game.players[:at])
