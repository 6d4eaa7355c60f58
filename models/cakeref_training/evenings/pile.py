"""A simulated view of the discard pile: what the card watcher would add to each reading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from cakeref.reading import TopCard
from cakeref.referee import Event, Seen
from cakeref_training.evenings.timeline import Evening

LOOK_SECONDS = 0.5
HAND_SECONDS = 1.0  # The hand that lays a card hides the pile for this long, before and after.
MEAN_SPELL = 4.0  # seconds for which the pile stays covered or clear


@dataclass(frozen=True)
class SimulatedPile:
    covered: float = 0.25  # the share of the time in which something lies over it
    unknown: float = 0.0  # the chance that a card is not recognised

    def add_to(self, evening: Evening, log: list[Event]) -> list[Event]:
        looks = list(self._looks(evening))

        def top_at(time: float) -> TopCard | None:
            return next((top for top in reversed(looks) if top.seen <= time), None)

        return [Seen(replace(e.reading, pile=top_at(e.reading.time))) if isinstance(e, Seen) else e for e in log]

    def _looks(self, evening: Evening) -> Iterator[TopCard]:
        rng, clear, last_look, cards_seen = Random(evening.seed), True, 0.0, 0
        top = TopCard(None, (), 0.0, 0.0, 0.0)
        for time in (step * LOOK_SECONDS for step in range(int(evening.seconds / LOOK_SECONDS))):
            if rng.random() < LOOK_SECONDS / MEAN_SPELL:
                clear = rng.random() >= self.covered
            if not clear or any(abs(time - laid) < HAND_SECONDS for laid, _ in evening.discards):
                continue
            names = evening.pile(time)
            if len(names) > cards_seen:
                top = TopCard(None if rng.random() < self.unknown else names[-1], (names[-1],), last_look, time, time)
            last_look, cards_seen = time, len(names)
            if names:
                yield replace(top, seen=time)
