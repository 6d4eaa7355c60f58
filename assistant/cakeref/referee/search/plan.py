"""Lays out how one game of a log is to be judged: where it begins, its checkpoints, and the players' inputs between."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from cakeref.reading import Cause
from cakeref.referee.model.checkpoints import Checkpoint, Recycling, checkpoints, recyclings
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.events import Answer, CharacterNamed, EndedNow, Event
from cakeref.referee.model.games import Beginning, last_tables
from cakeref.referee.model.gathering import gather_evidence
from cakeref.referee.model.hypothesis import (
    CardKnowledge,
    Hypothesis,
    TurnProgress,
)
from cakeref.referee.model.inferred_action import Moment
from cakeref.referee.model.labs import lab_of
from cakeref.referee.model.log import Log, reading_of_ruling
from cakeref.referee.results.verdict import News
from cakeref.referee.search.advance import record
from cakeref.referee.search.context import Context
from cakeref.referee.search.following import Belief
from cakeref.rules import Colour, Game, HouseRules, Lab, Player, Room, Token
from cakeref.rules.parts import CARDS_IN_BOX, ROOMS_IN_LAB, START_SUBJECTS

HALF_DONE = 10.0  # seconds for which a change that breaks no rule of a turn may be half of one that does not
READINGS_FOR_COLOURS = 40


@dataclass(frozen=True, slots=True)
class Outset:
    """How a game stands at its first reading."""

    reading: int
    time: float
    house: HouseRules
    given: tuple[Colour, ...]
    lab: Lab | None  # None until a position is entered by hand
    colours: tuple[Colour, ...] = ()
    joined: bool = False
    on_table: frozenset[Colour] = frozenset()  # the colours seen, whichever were given


@dataclass(frozen=True, slots=True)
class Plan:
    outset: Outset
    lines: list[Context | Event]
    contexts: dict[Checkpoint, Context]
    recyclings: list[Recycling]
    last: int
    closed: bool  # no more of this game will be seen


def plan_game(
    log: Log, beginning: Beginning | None, last: int, costs: Costs, known: Mapping[Checkpoint, Context]
) -> Plan:
    """`known` are contexts made earlier from the same inputs of the players."""
    history, first = log.history, beginning.reading if beginning else 0
    found = recyclings(history, first, last) if last >= 0 else []
    outset, closed = _outset(log, beginning, found, last), log.source_ended or last < log.last
    inputs = {n: events for n, events in log.inputs.items() if first <= n <= last or (n < first and log.by_hand)}
    stops: dict[int, bool] = {}  # by reading, whether the turn may still go on
    packed_away: list[int] = []
    if last >= 0:
        ends = {recycling.reading for recycling in found}
        colour_out, packed_away, cleared = last_tables(history, frozenset(outset.colours), ends, first, last, closed)
        stops = {
            n: not any(isinstance(e, EndedNow) for e in inputs.get(n, ()))
            for n in (*inputs, *log.resumed)
            if first <= n <= last
        }
        pairs = enumerate(pairwise(history.readings[first : last + 1]), first)
        stops = {n: True for n, (old, new) in pairs if new.after_gap or (new.trouble and not old.trouble)} | stops
        stops |= {} if cleared else {last: stops.get(last, True) and not closed}
        stops |= {n: False for n in (colour_out, *packed_away) if n is not None}
    lines: list[Context | Event] = list(inputs.get(-1, ()))
    contexts = {}
    every = checkpoints(history, found, stops, first, last)
    for checkpoint, following in zip(every, [*every[1:], None], strict=False):
        context = contexts[checkpoint] = known.get(checkpoint) or _context(log, checkpoint, costs)
        lines.append(replace(context, packed_away=True) if checkpoint.reading in packed_away else context)
        if following is None or following.reading > checkpoint.reading:
            lines += inputs.get(checkpoint.reading, ())
    return Plan(outset, lines, contexts, found, last, closed)


def _outset(log: Log, beginning: Beginning | None, found: list[Recycling], last: int) -> Outset:
    if beginning is None:
        return Outset(0, 0.0, log.house, log.players, None)
    first, position = beginning
    until = min(last, first + READINGS_FOR_COLOURS, *(recycling.reading for recycling in found[1:2]))
    tables = log.history.rooms[first : until + 1]
    subjects = sum((Counter(room.subjects) for rooms in tables for room in rooms.values()), Counter[Colour]())
    least = len(tables) * (sum(START_SUBJECTS) / 2 if position else 0.5)
    seen = tuple(colour for colour in Colour if subjects[colour] >= least)
    colours = log.players or seen
    lab = lab_of(tables[0].values()).with_token(Token.GLADOS, None)
    if position:
        right_to_left = position.right_to_left
        colours = colours if len(colours) > 1 else tuple(c for c in Colour if c in position.colours)
        lab = Lab({cell: lab.get(cell, Room()) for cell in sorted(position.shape)})
    else:
        ways = Counter(recycling.leftward for recycling in found)
        right_to_left = log.house.right_to_left if ways[True] == ways[False] else ways[False] > ways[True]
    house, time = replace(log.house, right_to_left=right_to_left), log.history.readings[first].time
    return Outset(first, time, house, log.players, lab, colours, position is None, frozenset(seen))


def first_belief(outset: Outset, costs: Costs) -> Belief:
    context, lab, house = (
        Context(Moment(str(outset.reading), outset.time, outset.reading), costs),
        outset.lab,
        outset.house,
    )
    hypotheses = []
    if lab is not None and not outset.joined:
        game = Game.start(outset.colours, lab, house)
        hypotheses.append(record(Hypothesis(game), context, game, news=News.STARTED))
    elif lab is not None:
        # Where a colour has only cakes left, the game has likely ended.
        with_cakes = outset.given or tuple(c for c in Colour if c in outset.colours or lab.cakes(c))
        for colours in dict.fromkeys((with_cakes, outset.colours) if len(lab) >= ROOMS_IN_LAB else (outset.colours,)):
            if len(colours) > 1:
                players = tuple(Player(colour, maybe_cards=CARDS_IN_BOX, burnt_known=False) for colour in colours)
                game = Game(lab, players, colours[0], house)
                turn, cards = TurnProgress(partly_seen=True), CardKnowledge(character_unnamed=house.use_characters)
                joined = Hypothesis(game, costs.unseen / 2 * len(hypotheses), turn=turn, cards=cards)
                hypotheses.append(record(joined, context, game, news=News.JOINED))
    return Belief(house, outset.given, tuple(hypotheses), context.moment)


def _context(log: Log, checkpoint: Checkpoint, costs: Costs) -> Context:
    history, number = log.history, checkpoint.reading
    since, reading = history.readings[checkpoint.previous : number + 1], history.readings[number]
    blind = [r.trouble for r in since if r.trouble] + [Cause.NO_LAB for r in since[1:] if r.after_gap]
    guessed = checkpoint.recyclings > 1 or (checkpoint.recyclings > 0 and bool(blind) and _ends_in_gap(log, checkpoint))
    answers, misread_at = {}, set()
    for ruling, answered in log.answers.items():
        at = reading_of_ruling(ruling)
        if at is not None and checkpoint.turn_start <= at <= checkpoint.late_until:
            answers[ruling.partition(":")[2]] = answered.answer
            misread_at |= {at} if answered.answer is Answer.CAMERA_WRONG else set()
    recent_from = None
    if checkpoint.waited_until is not None:
        now = history.readings[checkpoint.waited_until].time
        recent_from = bisect_left(history.readings, now - HALF_DONE + 1e-6, key=lambda reading: reading.time)
    named = [event for event in log.inputs.get(number, ()) if isinstance(event, CharacterNamed)]
    return Context(
        Moment(str(number), reading.time, number, gather_evidence(log, checkpoint, costs), guessed),
        costs,
        recyclings=checkpoint.recyclings,
        open=recent_from is not None,
        recent_from=recent_from,
        answers=answers,
        misread_at=frozenset(misread_at),
        portals_seen=history.portals_seen is not None and history.portals_seen <= checkpoint.horizon,
        gap=bool(blind),
        unjudged=guessed or number in log.resumed,
        no_cards=any(checkpoint.turn_start < denied.first_reading <= number for denied in log.no_cards),
        named=named[-1] if named else None,
    )


def _ends_in_gap(log: Log, checkpoint: Checkpoint) -> bool:
    before, reading = log.history.readings[checkpoint.reading - 1 : checkpoint.reading + 1]
    return bool(before.trouble or reading.trouble or reading.after_gap)
