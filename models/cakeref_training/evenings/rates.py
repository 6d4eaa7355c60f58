"""How often things happen in simulated evenings, under the names of the referee's probabilities."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from cakeref.referee import Event, Seen, lab_of
from cakeref.rules import Card, CardAction
from cakeref_training.evenings.play import FOUL_RULES
from cakeref_training.evenings.timeline import Evening
from cakeref_training.evenings.touches import pieces_in

Frequency = tuple[str, int, int]  # a name, how often it happened, and how often it could have


def counted_rates(watched: Iterable[tuple[Evening, list[Event]]]) -> dict[str, float]:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for evening, log in watched:
        for name, times, chances in (*_of_players(evening), *_of_camera(evening, log)):
            totals[name].update(times=times, chances=chances)
    return {name: total["times"] / total["chances"] for name, total in totals.items() if total["chances"]}


def _of_players(evening: Evening) -> Iterator[Frequency]:
    before = evening.start
    for turn in evening.turns:
        played = sum(isinstance(action, CardAction) for action in turn.actions)
        decisions = played + (before.player(turn.player).cards > played)
        yield "card", played, decisions * len(Card)
        yield "foul", bool(turn.foul), len(FOUL_RULES)
        taken = Counter(piece for touch in turn.touches for piece in touch.taken)
        put = Counter(piece for touch in turn.touches for piece in touch.put)
        yield "in_hand", (taken & put).total(), taken.total()
        since_tile = next((n for n, touch in enumerate(reversed(turn.touches)) if touch.lays_tile), 0)
        yield "late", since_tile, len(turn.touches)
        before = turn.game


def _of_camera(evening: Evening, log: list[Event]) -> Iterator[Frequency]:
    times, counted, faces = [state.time for state in evening.states], set(), set()
    for reading in (event.reading for event in log if isinstance(event, Seen)):
        true, read = evening.states[bisect_right(times, reading.time) - 1].lab, lab_of(reading.rooms)
        for room in reading.rooms:
            if room.covered:
                then = evening.states[bisect_right(times, room.seen or 0) - 1].lab
                yield "unseen", then.get(room.cell) != true.get(room.cell), 1
            elif room.cell in true and (room.cell, true[room.cell]) not in counted:
                counted.add((room.cell, true[room.cell]))
                there, seen = (Counter(pieces_in(lab[room.cell])) for lab in (true, read))
                yield "missed_piece", room.sure * (there - seen).total(), there.total()
                yield "phantom_piece", room.sure * (seen - there).total(), 1
                if room.cell not in faces:
                    faces.add(room.cell)
                    yield "misread_face", room.rewards_sure and room.rewards != true[room.cell].rewards, 1
