"""Checks the referee's probabilities. A sound one can be three times too large or too small with little harm."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace

from cakeref.referee import Referee
from cakeref.referee.model.costs import PROBABILITIES, Probabilities
from cakeref_training.evenings.habits import BUSY
from cakeref_training.evenings.rates import counted_rates
from cakeref_training.evenings.readings import NOISY
from cakeref_training.evenings.scoring import score
from cakeref_training.evenings.timeline import simulate

NAMES = tuple(asdict(PROBABILITIES))
FACTOR = 3
LIKELIEST = 0.95  # A probability is never multiplied past this.
COLUMNS = ("results_right", "turns_right", "extra_turns", "fouls_caught", "false_fouls", "questions", "trusted")


def check_probabilities(seeds: range, names: list[str]) -> Iterator[str]:
    """The lines of a table of scores on busy evenings with misreads, with each probability changed in turn."""
    watched = [(evening, NOISY.watch(evening)) for evening in (simulate(seed, BUSY) for seed in seeds)]
    rates = counted_rates(watched)

    def scores(probabilities: Probabilities) -> Counter[str]:
        total = Counter[str]()
        for evening, log in watched:
            total.update(score(evening, Referee(probabilities=probabilities).judge(log)))
        return total

    def line(*cells: object) -> str:
        return f"| {' | '.join(map(str, cells))} |"

    as_set = scores(PROBABILITIES)
    yield f"{as_set['games']} evenings, with {as_set['turns']} turns and {as_set['fouls']} fouls."
    yield "The counted rates are the simulation's, which has more fouls and misreads than a real evening should.\n"
    yield line("probability", "set", "counted", "tried", *(column.replace("_", " ") for column in COLUMNS))
    yield line(*["---"] * (4 + len(COLUMNS)))
    yield line("all as set", "", "", "", *(as_set[column] for column in COLUMNS))
    for name in names:
        value, counted = getattr(PROBABILITIES, name), f"{rates[name]:.2g}" if name in rates else ""
        for tried in (value / FACTOR, min(value * FACTOR, LIKELIEST)):
            total = scores(replace(PROBABILITIES, **{name: tried}))
            yield line(name, f"{value:.2g}", counted, f"{tried:.2g}", *(total[column] for column in COLUMNS))
