"""Lists in order what one game is judged from: its initial position, its checkpoints and the players' inputs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from cakeref.reading import Cause
from cakeref.referee.model.build_evidence import build_evidence
from cakeref.referee.model.character_knowledge import CharacterKnowledge
from cakeref.referee.model.checkpoints import Checkpoint, Recycling, checkpoints, recyclings
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.discards import discards_at, seen_cards
from cakeref.referee.model.event_log import EventLog, key_of_ruling, reading_of_ruling
from cakeref.referee.model.events import Answer, CharacterNamed, EndedNow, Event
from cakeref.referee.model.game_boundaries import GameStart, possible_endings
from cakeref.referee.model.hypothesis import Hypothesis, TurnProgress
from cakeref.referee.model.inferred_action import InferencePoint
from cakeref.referee.model.piece_counts import lab_of
from cakeref.referee.model.verdict import CharacterQuestion, NoticeKind
from cakeref.referee.search.apply_action import add_step
from cakeref.referee.search.context import Context
from cakeref.referee.search.search_state import SearchState
from cakeref.rules import Colour, Game, HouseRules, Lab, Player, Room, Token
from cakeref.rules.parts import CARDS_IN_BOX, ROOMS_IN_LAB, START_SUBJECTS

SETTLE_SECONDS = 10.0  # For this long, a change that nothing explains may be the first half of a legal action.
READINGS_FOR_COLOURS = 40  # Which colours play is decided from at most this many of the first readings.


@dataclass(frozen=True, slots=True)
class InitialPosition:
    """How a game stands at its first reading."""

    reading: int
    time: float
    house: HouseRules
    given_players: tuple[Colour, ...]
    lab: Lab | None  # None until a position is entered by hand
    colours: tuple[Colour, ...] = ()
    joined: bool = False  # True if the game was already under way
    on_table: frozenset[Colour] = frozenset()  # the colours seen, whether or not they were given as players


@dataclass(frozen=True, slots=True)
class GamePlan:
    initial: InitialPosition
    items: list[Context | Event]
    contexts: dict[Checkpoint, Context]
    recyclings: list[Recycling]
    last: int
    closed: bool  # True if no more of this game will be seen

    def turn_start(self, reading: int) -> int:
        """The last recycling up to this reading, or the game's start. It is -1 with no camera."""
        ends = (recycling.reading for recycling in self.recyclings if recycling.reading <= reading)
        return max(ends, default=min(reading, self.initial.reading))

    def next_turn_end(self, reading: int) -> int:
        """The last reading of the turn that follows this reading's turn, as far as it has been seen."""
        ends = [recycling.reading for recycling in self.recyclings if recycling.reading >= reading]
        return ends[1] if len(ends) > 1 else self.last


def plan_game(
    log: EventLog, start: GameStart | None, last: int, costs: Costs, known: Mapping[Checkpoint, Context]
) -> GamePlan:
    """Plans one game, up to reading `last`. `known` has contexts that were made earlier from the same inputs."""
    history, first = log.history, start.reading if start else 0
    found = recyclings(history, first, last) if last >= 0 else []
    initial, closed = _initial_position(log, start, found, last), log.source_ended or last < log.last
    inputs = {n: events for n, events in log.inputs.items() if first <= n <= last or (n < first and log.by_hand)}
    others: dict[int, bool] = {}  # the checkpoints besides recyclings: by reading, whether the turn may still go on
    table_cleared: list[int] = []
    if last >= 0:
        ends = {recycling.reading for recycling in found}
        colour_out, table_cleared, cleared = possible_endings(
            history, frozenset(initial.colours), ends, first, last, closed
        )
        others = {
            n: not any(isinstance(e, EndedNow) for e in inputs.get(n, ()))
            for n in (*inputs, *log.resumed)
            if first <= n <= last
        }
        pairs = enumerate(pairwise(history.readings[first : last + 1]), first)
        others = {n: True for n, (old, new) in pairs if new.after_gap or (new.trouble and not old.trouble)} | others
        others |= {} if cleared else {last: others.get(last, True) and not closed}
        others |= {n: False for n in (colour_out, *table_cleared) if n is not None}
    items: list[Context | Event] = list(inputs.get(-1, ()))
    contexts = {}
    all_checkpoints = checkpoints(history, found, others, first, last)
    cards = seen_cards(log, first, last, found, initial.joined)
    for checkpoint, following in zip(all_checkpoints, [*all_checkpoints[1:], None], strict=False):
        context = known.get(checkpoint) or _context(log, checkpoint, costs)
        discards = discards_at(checkpoint, cards, history, costs)  # The pile may be seen again many turns later.
        context = contexts[checkpoint] = (
            context if discards == context.discards else replace(context, discards=discards)
        )
        items.append(replace(context, table_cleared=True) if checkpoint.reading in table_cleared else context)
        if following is None or following.reading > checkpoint.reading:
            items += inputs.get(checkpoint.reading, ())
    return GamePlan(initial, items, contexts, found, last, closed)


def _initial_position(log: EventLog, start: GameStart | None, found: list[Recycling], last: int) -> InitialPosition:
    if start is None:
        return InitialPosition(0, 0.0, log.house, log.players, None)
    first, position = start
    until = min(last, first + READINGS_FOR_COLOURS, *(recycling.reading for recycling in found[1:2]))
    early_readings = log.history.rooms[first : until + 1]
    subjects = sum((Counter(room.subjects) for rooms in early_readings for room in rooms.values()), Counter[Colour]())
    least = len(early_readings) * (sum(START_SUBJECTS) / 2 if position else 0.5)
    seen = tuple(colour for colour in Colour if subjects[colour] >= least)
    colours = log.players or seen
    lab = lab_of(early_readings[0].values()).with_token(Token.GLADOS, None)
    if position:
        right_to_left = position.right_to_left
        colours = colours if len(colours) > 1 else tuple(c for c in Colour if c in position.colours)
        lab = Lab({cell: lab.get(cell, Room()) for cell in sorted(position.shape)})
    else:
        ways = Counter(recycling.leftward for recycling in found)
        right_to_left = log.house.right_to_left if ways[True] == ways[False] else ways[False] > ways[True]
    house, time = replace(log.house, right_to_left=right_to_left), log.history.readings[first].time
    return InitialPosition(first, time, house, log.players, lab, colours, position is None, frozenset(seen))


def initial_state(initial: InitialPosition, costs: Costs) -> SearchState:
    context = Context(InferencePoint(str(initial.reading), initial.time, initial.reading), costs)
    lab, house = initial.lab, initial.house
    hypotheses = []
    if lab is not None and not initial.joined:
        game = Game.start(initial.colours, lab, house)
        hypotheses.append(add_step(Hypothesis(game), context, game, notice=NoticeKind.STARTED))
    elif lab is not None:
        # If a colour has only cakes left, the game has probably ended.
        with_cakes = initial.given_players or tuple(c for c in Colour if c in initial.colours or lab.cakes(c))
        for colours in dict.fromkeys((with_cakes, initial.colours) if len(lab) >= ROOMS_IN_LAB else (initial.colours,)):
            if len(colours) > 1:
                players = tuple(Player(colour, maybe_cards=CARDS_IN_BOX, burnt_known=False) for colour in colours)
                game = Game(lab, players, colours[0], house)
                joined = Hypothesis(game, costs.unseen / 2 * len(hypotheses), turn=TurnProgress(partly_seen=True))
                if house.use_characters:
                    unknown = CharacterKnowledge(in_doubt=True, question=CharacterQuestion(initial.reading))
                    joined = joined.but(character=unknown)
                hypotheses.append(add_step(joined, context, game, notice=NoticeKind.JOINED))
    return SearchState(house, initial.given_players, tuple(hypotheses), context.point)


def _context(log: EventLog, checkpoint: Checkpoint, costs: Costs) -> Context:
    history, number = log.history, checkpoint.reading
    since, reading = history.readings[checkpoint.previous : number + 1], history.readings[number]
    troubles = [r.trouble for r in since if r.trouble] + [Cause.NO_LAB for r in since[1:] if r.after_gap]
    guessed = checkpoint.recyclings > 1 or (
        checkpoint.recyclings > 0 and bool(troubles) and _ends_in_gap(log, checkpoint)
    )
    turn_end = number if checkpoint.recyclings else checkpoint.late_until + 1
    answers, camera_wrong_at, denied = {}, set(), set()
    for ruling, (_, given) in log.answers.items():
        at, key = reading_of_ruling(ruling), key_of_ruling(ruling)
        if at is not None and checkpoint.turn_start <= at <= checkpoint.late_until:
            answers[key] = given[-1]
            if given[-1] is Answer.CAMERA_WRONG:
                camera_wrong_at.add(at)
                if checkpoint.turn_start < at <= turn_end or at == number:
                    denied.add(key)
    entered = [log.entered[place] for place in sorted(log.entered) if checkpoint.turn_start <= place.since < turn_end]
    recent_from = None
    if checkpoint.waited_until is not None:
        now = history.readings[checkpoint.waited_until].time
        recent_from = bisect_left(history.readings, now - SETTLE_SECONDS + 1e-6, key=lambda reading: reading.time)
    named = [event for event in log.inputs.get(number, ()) if isinstance(event, CharacterNamed)]
    return Context(
        InferencePoint(str(number), reading.time, number, build_evidence(log, checkpoint, costs), guessed),
        costs,
        recyclings=checkpoint.recyclings,
        in_progress=recent_from is not None,
        recent_from=recent_from,
        answers=answers,
        camera_wrong_at=frozenset(camera_wrong_at),
        denied=frozenset(denied),
        entered=tuple(entered),
        portals_seen=history.portals_seen is not None and history.portals_seen <= checkpoint.last_consulted,
        after_gap=bool(troubles),
        no_fouls=guessed or number in log.resumed,
        no_cards=any(checkpoint.turn_start < said.first_reading <= number for said in log.no_cards),
        character_named=named[-1] if named else None,
    )


def _ends_in_gap(log: EventLog, checkpoint: Checkpoint) -> bool:
    before, reading = log.history.readings[checkpoint.reading - 1 : checkpoint.reading + 1]
    return bool(before.trouble or reading.trouble or reading.after_gap)
