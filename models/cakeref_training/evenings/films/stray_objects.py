"""Things that do not belong to the game and stand on a room for a while."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cakeref.rules import Cell
from cakeref_training.evenings.timeline import Evening
from cakeref_training.scenes.random_draws import pick

SECONDS = (8, 30)


@dataclass(frozen=True)
class StrayObject:
    kind: Literal["die", "mug"]
    cell: Cell
    states: range


def strays(evening: Evening, chance: float) -> list[StrayObject]:
    """Each comes and goes while an arm is over its room, and nobody plays in that room meanwhile."""
    rng = np.random.default_rng([30, evening.seed])
    spans = _spans(evening)
    found = []
    if spans and rng.random() < chance:
        found.append(StrayObject("die", *pick(rng, spans)))
    if (empty := [span for span in spans if _is_empty(evening, *span)]) and rng.random() < chance:
        found.append(StrayObject("mug", *pick(rng, empty)))
    return found


def _is_empty(evening: Evening, cell: Cell, states: range) -> bool:
    return not any(evening.states[states[0]].lab[cell][:3])


def _spans(evening: Evening) -> list[tuple[Cell, range]]:
    shortest, longest = (seconds * evening.habits.pace for seconds in SECONDS)
    since: dict[Cell, int] = {}
    spans = []
    for number, (before, state) in enumerate(zip(evening.states, evening.states[1:], strict=False), 1):
        cells = sorted(state.lab)
        since = {c: first for c, first in since.items() if state.lab.get(c) == before.lab[c] and not state.sliding}
        under = np.any([arm.covers(np.array([state.time]), state.places(cells), 0)[0] for arm in evening.arms], axis=0)
        for cell in (cells[index] for index in np.flatnonzero(under) if not state.sliding):
            first = since.setdefault(cell, number)
            if shortest < state.time - evening.states[first].time < longest:
                spans.append((cell, range(first, number)))
    return spans
