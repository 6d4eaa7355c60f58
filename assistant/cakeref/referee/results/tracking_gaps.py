"""Finds the spans of time in which a game could not be followed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cakeref.reading import Cause
from cakeref.referee.model.reading_history import ReadingHistory
from cakeref.referee.model.verdict import TrackingGap, Turn
from cakeref.referee.results.transcript import TURNS_UNSEEN, Transcript

LONGEST_HAND_COVER = 30.0  # in seconds. A room that is covered for less may only be under a hand.


def find_gaps(
    history: ReadingHistory, transcript: Transcript, ends: Sequence[int], first: int, last: int
) -> tuple[TrackingGap, ...]:
    """The gaps from reading `first` to `last`. `ends` are the readings at which tiles were recycled."""
    gaps = list(_reported_by_camera(history, first, last))
    for gap in (
        *_covered_rooms(history, ends, last),
        *_lost(transcript),
        *_turns_not_found(history, transcript, ends, last),
    ):
        if not any(other.start < gap.end and gap.start < other.end and other.ongoing >= gap.ongoing for other in gaps):
            gaps.append(gap)
    return tuple(sorted(gaps, key=lambda gap: gap.start))


def gaps_before_a_game(history: ReadingHistory) -> tuple[TrackingGap, ...]:
    """The gaps before any game is found. Seeing no lab is not one, since the camera may still be being aimed."""
    gaps = _reported_by_camera(history, 0, len(history.readings) - 1)
    return tuple(gap for gap in gaps if gap.cause is not Cause.NO_LAB)


def _reported_by_camera(history: ReadingHistory, first: int, last: int) -> Iterator[TrackingGap]:
    gap = None
    for number in range(first, last + 1):
        reading = history.readings[number]
        if gap and reading.trouble is not gap.cause:
            yield TrackingGap(gap.start, reading.time, gap.cause)
        if reading.trouble is None:
            gap = None
        elif gap is None or gap.cause is not reading.trouble:
            # The camera waits before it reports trouble, so the gap began when the rooms were last seen.
            seen = [room.seen for room in reading.rooms if room.covered and room.seen is not None]
            began = reading.time if gap else max(seen, default=history.readings[max(0, number - 1)].time)
            gap = TrackingGap(min(began, reading.time), reading.time, reading.trouble)
    if gap:
        yield TrackingGap(gap.start, history.readings[last].time, gap.cause, ongoing=True)


def _covered_rooms(history: ReadingHistory, ends: Sequence[int], last: int) -> Iterator[TrackingGap]:
    """Rooms that stay covered, as by a mug. Once one is uncovered, it was a gap only if its contents have changed."""
    if len(ends) < TURNS_UNSEEN:
        return
    times = [history.readings[end].time for end in ends]
    for old, new in (pair for states in history.states.values() for pair in pairwise(states)):
        long_unseen = old.tile is not None and new.first_time - old.last_time > LONGEST_HAND_COVER
        if long_unseen and bisect_left(times, new.first_time) - bisect_right(times, old.last_time) >= TURNS_UNSEEN:
            yield TrackingGap(old.last_time, new.first_time, Cause.COVERED)
    since, now = ends[-TURNS_UNSEEN], history.readings[last].time
    for cell, room in history.rooms[last].items():
        start = history.states[cell][history.index(cell, last)].last_time
        if (
            cell in history.rooms[since]
            and now - start > LONGEST_HAND_COVER
            and not history.seen_after(cell, since, last)
        ):
            yield TrackingGap(start, now, Cause.COVERED if room.in_view else Cause.OUT_OF_VIEW, ongoing=True)


def _turns_not_found(
    history: ReadingHistory, transcript: Transcript, ends: Sequence[int], last: int
) -> Iterator[TrackingGap]:
    """A gap in which tiles go on being recycled, but no turns are found for them."""
    followed = max((turn.last_reading or 0 for turn in transcript.turns.values()), default=0)
    if sum(end > followed for end in ends) > 1:
        yield TrackingGap(history.readings[followed].time, history.readings[last].time, Cause.UNEXPLAINED, ongoing=True)


def _lost(transcript: Transcript) -> Iterator[TrackingGap]:
    """The gaps made by guessed turns, and by tables that nothing explained."""
    turns, lost = transcript.turns, transcript.lost
    start, cause = None, Cause.TOO_QUICK
    for number in sorted({*turns, *lost}):
        turn: Turn | None = turns.get(number)
        if number in lost or (turn and turn.guessed):
            if start is None:
                start = turns[number - 1].time if number - 1 in turns else transcript.steps[0].point.time
            cause = Cause.UNEXPLAINED if number in lost else cause
            end = max(turn.time if turn else start, lost[number].point.time if number in lost else start)
            if not (number + 1 in lost or (number + 1 in turns and turns[number + 1].guessed)):
                yield TrackingGap(start, end, cause)
                start, cause = None, Cause.TOO_QUICK
