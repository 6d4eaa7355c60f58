"""The final count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cakeref.i18n.names import at_least
from cakeref.i18n.rulings import blamed
from cakeref.presenters.view_state import ViewState
from cakeref.presenters.warnings import doubts, result_warnings
from cakeref.referee import Verdict
from cakeref.rules import Colour


@dataclass(frozen=True, slots=True)
class Series:
    """What a chart shows."""

    values: Mapping[Colour, Sequence[float]]  # at the start and after each turn
    levels: Mapping[int, str]  # of its grid, with their labels
    marked: Sequence[int] = ()  # turns to point at


@dataclass(frozen=True, slots=True)
class Placing:
    colour: Colour
    name: str
    cakes: int
    detail: str
    won: bool


@dataclass(frozen=True, slots=True)
class Result:
    title: str
    ending: str
    detail: str
    placings: tuple[Placing, ...]
    series: Series
    warnings: tuple[str, ...]


def cake_series(verdict: Verdict) -> Series:
    games = [verdict.start, *(turn.game for turn in verdict.turns)] if verdict.start else []
    counts = {colour: [game.lab.cakes(colour) for game in games] for colour in verdict.players if games}
    most = max([3, *(count for cakes in counts.values() for count in cakes)])
    return Series(counts, {cakes: str(cakes) for cakes in range(most + 1)})


def result(view_state: ViewState) -> Result:
    tr = view_state.tr
    snapshot, verdict, words = view_state.snapshot, view_state.snapshot.verdict, view_state.words
    fouls = [blamed(one.foul, one.culprit) for turn in verdict.all_turns for one in turn.fouls if one.foul]
    placings = []
    if game := verdict.game:
        for colour in game.colours:
            player = game.player(colour)
            facts = (
                tr.plural("{n} subject left", "{n} subjects left", game.lab.subjects(colour)),
                tr("burnt cakes: {count}", count=at_least(player.burnt, player.burnt_known)),
                tr.plural("{n} foul", "{n} fouls", fouls.count(colour)),
            )
            won = colour in verdict.winners
            placings.append(Placing(colour, words.player(colour), game.lab.cakes(colour), " · ".join(facts), won))
    detail = [
        tr.plural("{n} turn", "{n} turns", len(verdict.all_turns)),
        tr.plural("{n} foul", "{n} fouls", len(fouls)),
    ]
    return Result(
        title=words.result(verdict),
        ending=words.ending(verdict),
        detail=" · ".join(detail),
        placings=tuple(sorted(placings, key=lambda placing: (not placing.won, -placing.cakes))),
        series=cake_series(verdict),
        warnings=tuple(dict.fromkeys((*result_warnings(words, snapshot), *doubts(words, snapshot)))),
    )
