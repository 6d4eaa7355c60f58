"""Gathers the evidence for one checkpoint from each room's history, and from what the players said."""

from itertools import pairwise
from math import inf, log

from cakeref.referee.model.checkpoints import LONGEST_IN_HAND, Checkpoint
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.events import PortalsCorrected, RoomCorrected
from cakeref.referee.model.evidence import Evidence, Face, Gone, Place, Sighting
from cakeref.referee.model.history import History, State
from cakeref.referee.model.labs import Counts, counts_in
from cakeref.referee.model.log import Log
from cakeref.rules import Cell, Room, Token
from cakeref.rules.parts import PORTALS

LOOKS_WEIGHED = 3  # of a room that is read the same several times


def gather_evidence(game_log: Log, checkpoint: Checkpoint, costs: Costs) -> Evidence:
    history = game_log.history
    numbers = (checkpoint.turn_start, checkpoint.reading, checkpoint.horizon)
    said = [event for reading, event in game_log.corrections if reading == checkpoint.reading]
    cells = {cell for number in numbers for cell in history.rooms[number]}
    cells |= {event.cell for event in said if isinstance(event, RoomCorrected)}
    portals: dict[Token, Cell | None] = {}
    for event in said:
        if isinstance(event, PortalsCorrected):
            portals = dict(zip(PORTALS, (event.orange, event.blue), strict=True))
    reading = history.readings[checkpoint.reading]
    next_begins = _next_turn_begins(history, checkpoint)
    places = {cell: _place(game_log, checkpoint, cell, next_begins, costs) for cell in sorted(cells)}
    return Evidence(places, None if reading.trouble else reading.hidden, portals, checkpoint.turn_start, costs)


def _next_turn_begins(history: History, checkpoint: Checkpoint) -> int:
    """The first reading after the checkpoint in which a piece leaves a room. Until then a turn may be catching up."""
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


def _place(game_log: Log, checkpoint: Checkpoint, cell: Cell, next_begins: int, costs: Costs) -> Place:
    history, time = game_log.history, game_log.history.readings[checkpoint.reading].time
    if cell in history.states:
        numbers = (checkpoint.turn_start, checkpoint.reading, checkpoint.horizon)
        first, now, last = (history.index(cell, number) for number in numbers)
        states, now = history.states[cell][first : last + 1], now - first
    else:
        states, now = [State(None, {}, -1, time, time)], 0
    covered = history.hidden(cell, checkpoint.reading)
    timings = _timings(states, now, checkpoint, next_begins, time, covered, costs)
    last_clear, sightings = history.last_clear(cell, checkpoint.turn_start, checkpoint.reading), []
    for at, (state, timing) in enumerate(zip(states, timings, strict=True)):
        looks = tuple(room for number, room in state.looks if number <= checkpoint.horizon)[-LOOKS_WEIGHED:]
        comes_back = inf if at <= now else costs.in_hand if state.reading <= checkpoint.late_until else costs.early
        seen_until = history.reading_at(state.last) if at + 1 < len(states) else last_clear
        counts = state.counts or counts_in(Room() if looks else None)
        sightings.append(Sighting(timing, counts, state.reading, seen_until, looks, comes_back))
    covered_cost = inf
    if covered or states[now].counts is None:
        covered_cost = (
            costs.passing if history.seen_after(cell, checkpoint.reading, checkpoint.horizon) else costs.unseen
        )
    in_hand: Counts = {}
    for state, following in zip(states[:now], states[1:], strict=False) if checkpoint.waited_until is not None else ():
        if history.readings[checkpoint.waited_until or 0].time - following.first < LONGEST_IN_HAND:
            in_hand |= {kind: max(count, in_hand.get(kind, 0)) for kind, count in (state.counts or {}).items()}
    tile = next((state.tile for state in states if state.tile is not None), None)
    certain, suggested = None, []
    for reading, event in game_log.corrections:
        if isinstance(event, RoomCorrected) and event.cell == cell and reading >= checkpoint.reading:
            counts = counts_in(Room.of(event.subjects, event.cakes, event.tokens) if event.present else None)
            if reading == checkpoint.reading:
                certain = counts
            elif history.state(cell, reading) in states[now : now + 1 + covered]:
                suggested.append(counts)
    face = _face(game_log, cell, tile, checkpoint.horizon)
    turned = None
    if checkpoint.recyclings and states[now].tile not in (None, tile):
        turned = _face(game_log, cell, states[now].tile, checkpoint.horizon)
    gone = _gone(states, sightings, tile)
    return Place(tuple(sightings), now, covered_cost, in_hand, face, turned, gone, certain, tuple(suggested))


def _timings(
    states: list[State], now: int, checkpoint: Checkpoint, next_begins: int, time: float, covered: bool, costs: Costs
) -> list[float]:
    """For each state, the cost of its being the one that held at the checkpoint."""
    timings = [*[inf] * now, 0.0]
    for state in states[now + 1 :]:
        timings.append(
            costs.unseen
            if state.reading < next_begins
            else costs.passing
            if state.reading <= checkpoint.late_until
            else inf
        )
    if (after := checkpoint.recycled_after) is not None:
        for at in range(now):
            if states[at + 1].first > after:
                timings[at] = costs.unseen if states[at].last > after else costs.early
    if covered and now + 1 < len(states) and states[now].last < time:
        changed_by_now = (time - states[now].last) / max(states[now + 1].first - states[now].last, 1e-6)
        for at, chance in ((now, 1 - changed_by_now), (now + 1, changed_by_now)):
            timings[at] = min(-log(min(max(chance, 1e-6), 1)), costs.late)
        if states[now].counts is None:
            timings[now : now + 2] = [inf, 0.0]
    return timings


def _gone(states: list[State], sightings: list[Sighting], tile: int | None) -> Gone | None:
    if tile is None or states[-1].tile == tile:
        return None
    on_it = tuple(sighting for state, sighting in zip(states, sightings, strict=True) if state.tile == tile)
    *earlier, last = on_it
    fullest = last
    while earlier and all(earlier[-1].counts.get(kind, 0) >= n for kind, n in fullest.counts.items() if kind[1]):
        fullest = earlier.pop()
    return Gone(on_it, fullest)


def _face(game_log: Log, cell: Cell, tile: int | None, horizon: int) -> Face:
    """The latest reading of a face is the best, but one that was read in two ways is never certain."""
    if (cell, tile) in game_log.faces:
        return Face(game_log.faces[cell, tile], True, True)
    states = (state for state in game_log.history.states.get(cell, ()) if state.tile == tile)
    looks = [room for state in states for number, room in state.looks if number <= horizon and room.rewards is not None]
    if not looks:
        return Face()
    sure = {room.rewards for room in looks if room.rewards_sure}
    return Face(looks[-1].rewards, looks[-1].rewards_sure and len(sure) == 1)
