"""Where a session's verdict comes from: the record for what was judged before, and the referee for what is new."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cakeref.record import GameSummary, Record
from cakeref.referee import (
    Answered,
    EndedNow,
    Event,
    Paused,
    Played,
    Referee,
    Resumed,
    Seen,
    SourceEnded,
    Turn,
    Verdict,
)


def is_correction(event: Event) -> bool:
    """Whether the event changes what happened earlier, rather than adding to it."""
    return not isinstance(event, Seen | Played | Answered | Paused | Resumed | EndedNow | SourceEnded)


class Judging:
    """A recorded game keeps its verdict until it is corrected, even if today's referee would judge it differently."""

    def __init__(self, record: Record) -> None:
        self._record = record
        events = record.events
        self._judged = events[: record.judged]
        self._recorded = record.verdict
        self._unchanged = True
        if len(events) > record.judged:  # it has no verdict yet, or a crash cut it short
            self.judge(events)

    @property
    def verdict(self) -> Verdict:
        if self._recorded and self._unchanged:
            return self._recorded
        referee = self._referee
        return _continued(self._recorded, referee.verdict, referee.events) if self._recorded else referee.verdict

    def verdict_with(self, *events: Event) -> Verdict:
        """The verdict that these events would give. Nothing changes."""
        referee = self._referee
        log = (*referee.events, *events)
        fresh = referee.verdict_on(log)
        keeps_recorded = not any(map(is_correction, events))
        return _continued(self._recorded, fresh, log) if self._recorded and keeps_recorded else fresh

    def feed(self, event: Event) -> None:
        self._referee.feed(event)
        self._unchanged = False

    def judge(self, events: Sequence[Event]) -> None:
        """Replaces the log. If an event is refused with a CakerefError, nothing changes."""
        self._referee.judge(events)
        self._unchanged = False

    def judge_again(self) -> None:
        """Lets today's referee judge all of the game. A result that this changes is remembered in the record."""
        before, referee = self.verdict, self._referee
        self._recorded = None
        if not self._record.earlier and GameSummary.of(before) != GameSummary.of(referee.verdict):
            self._record.set_earlier(GameSummary.of(before))

    @cached_property
    def _referee(self) -> Referee:
        """Made on first use, since looking through a record needs none."""
        referee = Referee(self._record.header.house, self._record.header.players)
        if referee.judge(self._judged) == self._recorded:
            self._recorded = None  # they agree, so there is nothing to protect
        return referee


def _continued(recorded: Verdict, fresh: Verdict, events: Sequence[Event]) -> Verdict:
    """The recorded turns, followed by those that today's referee finds after them."""
    answers = defaultdict(list)
    for event in events:
        if isinstance(event, Answered):
            answers[event.ruling].append(event.answer)
    kept = tuple(
        replace(turn, rulings=tuple(one.with_answers(answers[one.id]) for one in turn.rulings))
        for turn in recorded.turns
    )
    if recorded.over:
        return replace(recorded, turns=kept)
    if not kept or fresh.game is None or fresh.other_games > recorded.other_games:
        return fresh
    last = kept[-1]
    later = [turn for turn in fresh.turns if _follows(turn, last)]
    turns = (*kept, *(replace(turn, number=number) for number, turn in enumerate(later, len(kept) + 1)))
    current = fresh.current if fresh.current and _follows(fresh.current, last) else None
    known = {ruling.id for turn in kept for ruling in turn.rulings}
    return replace(
        fresh,
        start=recorded.start,
        first_reading=recorded.first_reading,
        turns=turns,
        current=current and replace(current, number=len(turns) + 1),
        notices=(
            *(notice for notice in recorded.notices if notice.time <= last.time),
            *(notice for notice in fresh.notices if notice.time > last.time),
        ),
        gaps=(
            *(gap for gap in recorded.gaps if gap.end <= last.time),
            *(gap for gap in fresh.gaps if gap.end > last.time),
        ),
        trusted=recorded.trusted and fresh.trusted,
        unmatched_answers=tuple(answered for answered in fresh.unmatched_answers if answered.ruling not in known),
    )


def _follows(turn: Turn, other: Turn) -> bool:
    if turn.first_reading is None or turn.last_reading is None or other.last_reading is None:
        return turn.number > other.number
    return turn.first_reading >= other.last_reading and turn.last_reading > other.last_reading
