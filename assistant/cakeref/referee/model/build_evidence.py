"""Builds the evidence for one checkpoint from each room's history, and from the players' corrections."""

from itertools import pairwise
from math import inf, log

from cakeref.referee.model.checkpoints import LONGEST_IN_HAND, Checkpoint
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.event_log import EventLog
from cakeref.referee.model.events import PortalsCorrected, RoomCorrected
from cakeref.referee.model.evidence import CellEvidence, Evidence, FaceEvidence, LiftedTile, RoomObservation
from cakeref.referee.model.piece_counts import Counts, counts_in
from cakeref.referee.model.reading_history import ObservedState, ReadingHistory
from cakeref.rules import Cell, Room, Token
from cakeref.rules.parts import PORTALS

READINGS_AVERAGED = 3  # The doubts of this many of a room's latest readings are averaged.


def build_evidence(event_log: EventLog, checkpoint: Checkpoint, costs: Costs) -> Evidence:
    history = event_log.history
    numbers = (checkpoint.turn_start, checkpoint.reading, checkpoint.last_consulted)
    corrections = [event for reading, event in event_log.corrections if reading == checkpoint.reading]
    cells = {cell for number in numbers for cell in history.rooms[number]}
    cells |= {event.cell for event in corrections if isinstance(event, RoomCorrected)}
    portals: dict[Token, Cell | None] = {}
    for event in corrections:
        if isinstance(event, PortalsCorrected):
            portals = dict(zip(PORTALS, (event.orange, event.blue), strict=True))
    reading = history.readings[checkpoint.reading]
    next_begins = _next_turn_begins(history, checkpoint)
    evidence = {cell: _cell_evidence(event_log, checkpoint, cell, next_begins, costs) for cell in sorted(cells)}
    return Evidence(evidence, None if reading.trouble else reading.hidden, portals, checkpoint.turn_start, costs)


def _next_turn_begins(history: ReadingHistory, checkpoint: Checkpoint) -> int:
    """The first reading after the checkpoint in which a piece leaves a room.

    Until then, a change may still belong to the turn that has just ended.
    """
    found = [checkpoint.late_until + 1]
    for cell in history.rooms[checkpoint.reading] if checkpoint.recyclings else ():
        first = history.index(cell, checkpoint.reading) + history.hidden(cell, checkpoint.reading)
        for old, new in pairwise(history.states[cell][first : history.index(cell, checkpoint.late_until) + 1]):
            before, after = old.counts or {}, new.counts or {}
            if (Token.TURRET, None) not in after and any(
                kind[1] and n > after.get(kind, 0) for kind, n in before.items()
            ):
                found.append(new.reading)
    return min(found)


def _cell_evidence(
    event_log: EventLog, checkpoint: Checkpoint, cell: Cell, next_begins: int, costs: Costs
) -> CellEvidence:
    history, time = event_log.history, event_log.history.readings[checkpoint.reading].time
    if cell in history.states:
        numbers = (checkpoint.turn_start, checkpoint.reading, checkpoint.last_consulted)
        first, now, last = (history.index(cell, number) for number in numbers)
        states, now = history.states[cell][first : last + 1], now - first
    else:
        states, now = [ObservedState(None, {}, -1, time, time)], 0
    covered = history.hidden(cell, checkpoint.reading)
    timings = _timing_costs(states, now, checkpoint, next_begins, time, covered, costs)
    last_clear, observations = history.last_clear(cell, checkpoint.turn_start, checkpoint.reading), []
    for at, (state, timing) in enumerate(zip(states, timings, strict=True)):
        consulted = [room for number, room in state.room_readings if number <= checkpoint.last_consulted]
        room_readings = tuple(consulted[-READINGS_AVERAGED:])
        restored_cost = inf if at <= now else costs.in_hand if state.reading <= checkpoint.late_until else costs.early
        seen_until = history.reading_at(state.last_time) if at + 1 < len(states) else last_clear
        counts = state.counts or counts_in(Room() if room_readings else None)
        observations.append(RoomObservation(timing, counts, state.reading, seen_until, room_readings, restored_cost))
    covered_cost = inf
    if covered or states[now].counts is None:
        covered_cost = (
            costs.brief_misreading
            if history.seen_after(cell, checkpoint.reading, checkpoint.last_consulted)
            else costs.unseen
        )
    in_hand: Counts = {}
    for state, following in zip(states[:now], states[1:], strict=False) if checkpoint.waited_until is not None else ():
        if history.readings[checkpoint.waited_until or 0].time - following.first_time < LONGEST_IN_HAND:
            in_hand |= {kind: max(count, in_hand.get(kind, 0)) for kind, count in (state.counts or {}).items()}
    tile = next((state.tile for state in states if state.tile is not None), None)
    corrected, corrected_later = None, []
    for reading, event in event_log.corrections:
        if isinstance(event, RoomCorrected) and event.cell == cell and reading >= checkpoint.reading:
            counts = counts_in(Room.of(event.subjects, event.cakes, event.tokens) if event.present else None)
            if reading == checkpoint.reading:
                corrected = counts
            elif history.state(cell, reading) in states[now : now + 1 + covered]:
                corrected_later.append(counts)
    face = _face(event_log, cell, tile, checkpoint.last_consulted)
    turned = None
    if checkpoint.recyclings and states[now].tile not in (None, tile):
        turned = _face(event_log, cell, states[now].tile, checkpoint.last_consulted)
    lifted = _lifted_tile(states, observations, tile)
    return CellEvidence(
        tuple(observations), now, covered_cost, in_hand, face, turned, lifted, corrected, tuple(corrected_later)
    )


def _timing_costs(
    states: list[ObservedState],
    now: int,
    checkpoint: Checkpoint,
    next_begins: int,
    time: float,
    covered: bool,
    costs: Costs,
) -> list[float]:
    """For each state of a cell, the cost of assuming that the cell was in it at the checkpoint."""
    timings = [*[inf] * now, 0.0]
    for state in states[now + 1 :]:
        timings.append(
            costs.unseen
            if state.reading < next_begins
            else costs.brief_misreading
            if state.reading <= checkpoint.late_until
            else inf
        )
    # What was first seen after the tile may have moved could belong to the next turn.
    if (after := checkpoint.recycled_after) is not None:
        for at in range(now):
            if states[at + 1].first_time > after:
                timings[at] = costs.unseen if states[at].last_time > after else costs.early
    # A change under cover is as likely at one time as at another.
    if covered and now + 1 < len(states) and states[now].last_time < time:
        changed_by_now = (time - states[now].last_time) / max(states[now + 1].first_time - states[now].last_time, 1e-6)
        for at, chance in ((now, 1 - changed_by_now), (now + 1, changed_by_now)):
            timings[at] = min(-log(min(max(chance, 1e-6), 1)), costs.late)
        if states[now].counts is None:
            timings[now : now + 2] = [inf, 0.0]
    return timings


def _lifted_tile(
    states: list[ObservedState], observations: list[RoomObservation], tile: int | None
) -> LiftedTile | None:
    if tile is None or states[-1].tile == tile:
        return None
    on_it = tuple(observation for state, observation in zip(states, observations, strict=True) if state.tile == tile)
    *earlier, last = on_it
    fullest = last
    while earlier and all(earlier[-1].counts.get(kind, 0) >= n for kind, n in fullest.counts.items() if kind[1]):
        fullest = earlier.pop()
    return LiftedTile(on_it, fullest)


def _face(event_log: EventLog, cell: Cell, tile: int | None, last_consulted: int) -> FaceEvidence:
    """The tile's rewards as last read. They are never sure if two sure readings disagree."""
    if (cell, tile) in event_log.faces:
        return FaceEvidence(event_log.faces[cell, tile], True, True)
    states = (state for state in event_log.history.states.get(cell, ()) if state.tile == tile)
    room_readings = [
        room
        for state in states
        for number, room in state.room_readings
        if number <= last_consulted and room.rewards is not None
    ]
    if not room_readings:
        return FaceEvidence()
    sure = {room.rewards for room in room_readings if room.rewards_sure}
    return FaceEvidence(room_readings[-1].rewards, room_readings[-1].rewards_sure and len(sure) == 1)
