"""The cards that were seen on the discard pile, and what they say about each checkpoint."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from cakeref.reading import TopCard
from cakeref.referee.model.checkpoints import LONGEST_IN_HAND, Checkpoint, Recycling
from cakeref.referee.model.costs import Costs
from cakeref.referee.model.event_log import EventLog
from cakeref.referee.model.events import CharacterNamed
from cakeref.referee.model.reading_history import ReadingHistory

LAID_WITHIN = 3.0  # Most players lay a card down within this many seconds of carrying it out.
LAID_AT_LAST = 10.0  # A few lay it only when the turn is over, within this many seconds.


class SeenCard(NamedTuple):
    reading: int  # the first that showed it
    top: TopCard
    named: bool = False  # True if the players have said what it is


class Discard(NamedTuple):
    """One card of the pile, as it bears on one checkpoint."""

    name: str | None
    likeliest: tuple[str, ...]
    named: bool
    reading: int  # the first that showed it
    cost: float  # of counting it as played by this checkpoint
    seen: bool  # True if it was seen by this checkpoint
    due: bool  # True if it was seen before this turn can have ended
    seen_in_turn: bool  # True if it was still on top after this turn began
    on_top_after: float  # No card that was carried out by this reading has been laid on it.


def seen_cards(log: EventLog, first: int, last: int, found: Sequence[Recycling], joined: bool) -> list[SeenCard]:
    """The cards of one game in order, after an entry for the bare table. Empty if none was seen."""
    history = log.history
    if not log.house.use_characters:
        return []
    cards = [card for card in _without_lifted(history) if card.reading <= last]
    if joined:
        cards = cards[max(0, sum(card.reading <= first for card in cards) - 1) :]
    else:  # Nobody holds a card in the first turn, so any seen by then were lying about.
        cards = [card for card in cards if found and card.top.since > found[0].after]
    cards = [c for c in cards if not any(no.first_reading <= c.reading <= no.last_reading for no in log.no_cards)]
    if not cards:
        return []
    for reading, events in sorted(log.inputs.items()):
        for event in events:
            if isinstance(event, CharacterNamed) and (at := _card_meant(history, cards, reading, found)) is not None:
                cards[at] = SeenCard(cards[at].reading, replace(cards[at].top, name=event.name), named=True)
    return [SeenCard(-1, TopCard(None, (), -inf, -inf, cards[0].top.laid_after)), *cards]


def _without_lifted(history: ReadingHistory) -> list[SeenCard]:
    """All characters differ, so one that shows again is no new card. The card on it was lifted, or taken back."""
    cards: list[SeenCard] = []
    for reading, top in history.top_cards:
        names = [card.top.name for card in cards[-2:]]
        if top.name is None or top.name not in names:
            cards.append(SeenCard(reading, top))
        elif top.name == names[-1] or top.seen - top.since > LONGEST_IN_HAND:
            del cards[len(cards) - (top.name != names[-1]) :]
            cards[-1] = cards[-1]._replace(top=replace(cards[-1].top, seen=top.seen))
    return cards


def _card_meant(history: ReadingHistory, cards: list[SeenCard], reading: int, found: Sequence[Recycling]) -> int | None:
    """The index of the card that the players named at a reading: the nearest that was seen in the same turn."""
    start = max((r.reading for r in found if r.reading < reading), default=-1)
    end = min((r.reading for r in found if r.reading >= reading), default=len(history.readings))
    near = [(abs(card.reading - reading), at) for at, card in enumerate(cards) if start < card.reading <= end]
    return min(near)[1] if near else None


def discards_at(
    checkpoint: Checkpoint, cards: Sequence[SeenCard], history: ReadingHistory, costs: Costs
) -> tuple[Discard, ...]:
    """The cards that may have been played by a checkpoint.

    The result changes only when something is learnt about that checkpoint, so that its search is seldom repeated.
    """
    if not cards:
        return ()
    now, began = (history.readings[number].time for number in (checkpoint.reading, checkpoint.turn_start))
    ended = checkpoint.recycled_after
    discards = []
    for reading, top, named in cards:
        if top.laid_after >= now and (top.laid_after > now + LAID_AT_LAST or reading > checkpoint.late_until):
            break
        cost = 0.0
        if ended is not None and top.laid_after > ended:
            cost = costs.unseen if top.laid_after < now else 2 * costs.early
        on_top_after: float = history.reading_at(top.seen - LAID_WITHIN)
        if on_top_after >= checkpoint.reading or (ended is not None and top.seen > ended):
            on_top_after = inf
        seen, due = top.since <= now, top.since <= (now if ended is None else ended)
        discards.append(
            Discard(top.name, top.likeliest, named, reading, cost, seen, due, top.seen > began, on_top_after)
        )
    return tuple(discards)
