"""Adds the fouls that the players called to a verdict. They change nothing in the account of the game."""

from dataclasses import replace

from cakeref.referee.model.event_log import Call, EventLog
from cakeref.referee.model.events import Answer, FoulCalled, TurnPlace
from cakeref.referee.model.verdict import Ruling, Turn, Verdict
from cakeref.referee.results.answers import EarlierVerdict
from cakeref.referee.results.mending import noticed_as_put_right
from cakeref.referee.search.game_plan import GamePlan
from cakeref.rules import Foul


def with_called_fouls(verdict: Verdict, plan: GamePlan, log: EventLog, earlier: EarlierVerdict) -> Verdict:
    for call in log.calls:
        reading = call.event.turn.since if call.event.turn else call.reading
        if log.by_hand or plan.initial.reading <= reading <= plan.last:
            verdict = _with_call(verdict, call, earlier(call.events), plan, log)
    return verdict


def _with_call(verdict: Verdict, call: Call, then: Verdict, plan: GamePlan, log: EventLog) -> Verdict:
    """`then` is the verdict that the players had before them."""
    event = call.event
    if event.turn:
        place = event.turn._replace(since=plan.turn_start(event.turn.since))
    else:
        place = then.turns[-1].place.following(then.turns[-1].place.since) if then.turns else TurnPlace(-1)
    turn = _turn_at(verdict, place) or _turn_not_begun(verdict, plan, log)
    same, shown = _same_ruling(turn, event), _same_ruling(_turn_at(then, place), event)
    known = same or shown or _new_ruling(call, turn, log)
    ruling = replace(known, id=call.id, question=None, answer=None, called_on=event.culprit)
    if call.id in log.answers:
        ruling = ruling.with_answers(log.answers[call.id].given)
    # The camera saw this foul too, so it can also see it being put right.
    if shown and not (same or ruling.settled) and (notices := noticed_as_put_right(verdict.notices, ruling, plan, log)):
        verdict = replace(verdict, notices=tuple(sorted(notices, key=lambda notice: notice.time)))
        ruling = replace(ruling, answer=Answer.MENDED)
    turn = turn.with_ruling(ruling, same)
    if turn.number > len(verdict.turns):
        return replace(verdict, current=turn)
    return replace(verdict, turns=tuple(turn if old.number == turn.number else old for old in verdict.turns))


def _turn_at(verdict: Verdict, place: TurnPlace) -> Turn | None:
    last = verdict.turns[-1] if verdict.over and verdict.turns else verdict.current
    return next((turn for turn in verdict.turns if turn.place >= place), last)


def _same_ruling(turn: Turn | None, event: FoulCalled) -> Ruling | None:
    """The referee's ruling on the same rule, whoever it blames, or an earlier call of the same foul."""
    rulings = [one for one in (turn.rulings if turn else ()) if one.foul and one.foul.rule is event.rule]
    others = (one for one in rulings if not one.called)
    return next((one for one in rulings if one.culprit == event.culprit), next(others, None))


def _new_ruling(call: Call, turn: Turn, log: EventLog) -> Ruling:
    event = call.event
    time, before, after = turn.time, turn.before, turn.last_reading
    if call.reading >= 0 and (event.turn is None or call.reading < (after or 0)):
        time, after = log.history.readings[call.reading].time, call.reading
        before = before if before is not None and before < after else None
    foul = Foul(event.rule, event.rooms, event.culprit)
    return Ruling(call.id, turn.player, foul, None, event.rooms, time, before, after)


def _turn_not_begun(verdict: Verdict, plan: GamePlan, log: EventLog) -> Turn:
    """An empty turn, to hold a foul that is called before anything was seen in it."""
    assert verdict.game is not None
    game, last = verdict.game, verdict.turns[-1] if verdict.turns else None
    now = None if log.by_hand else plan.last
    time = log.history.readings[now].time if now is not None else last.time if last else 0.0
    previous = last.place if last else TurnPlace(-1, -1)
    place = previous.following(previous.since if now is None else plan.turn_start(now))
    return Turn(len(verdict.turns) + 1, game.turn, time, (), None, None, game, (), now, now, now, place=place)
