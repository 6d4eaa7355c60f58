"""The final count."""

from collections.abc import Mapping
from dataclasses import dataclass

from cakeref.i18n import trn
from cakeref.i18n.names import distrust_text, gap_text
from cakeref.rules import Colour
from cakeref.session import Snapshot

MOST_GAPS = 3  # the log has the rest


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
    detail: str
    placings: tuple[Placing, ...]
    series: Mapping[Colour, list[int]]
    warnings: tuple[str, ...]


def result(snapshot: Snapshot) -> Result:
    verdict, words = snapshot.verdict, snapshot.words
    fouls = [foul.player for turn in verdict.all_turns for foul in turn.fouls]
    placings = []
    if game := verdict.game:
        for colour in game.colours:
            facts = (
                trn("{n} subject left", "{n} subjects left", game.lab.subjects(colour)),
                trn("{n} burnt", "{n} burnt", game.player(colour).burnt),
                trn("{n} foul", "{n} fouls", fouls.count(colour)),
            )
            won = colour in verdict.winners
            placings.append(Placing(colour, words.player(colour), game.lab.cakes(colour), " · ".join(facts), won))
    detail = [trn("{n} turn", "{n} turns", len(verdict.all_turns)), trn("{n} foul", "{n} fouls", len(fouls))]
    if waiting := len(verdict.open_rulings):
        detail.append(trn("{n} ruling has no answer yet", "{n} rulings have no answer yet", waiting))
    history = snapshot.cake_history
    return Result(
        title=words.result(verdict),
        detail=" · ".join(detail),
        placings=tuple(sorted(placings, key=lambda placing: (not placing.won, -placing.cakes))),
        series={colour: [counts.get(colour, 0) for counts in history] for colour in verdict.players if history},
        warnings=warnings(snapshot),
    )


def warnings(snapshot: Snapshot) -> tuple[str, ...]:
    """What to know before relying on the count, with the longest gaps."""
    verdict = snapshot.verdict
    longest = sorted(verdict.gaps, key=lambda gap: gap.start - gap.end)[:MOST_GAPS]
    distrust = [distrust_text(), *(gap_text(gap) for gap in verdict.gaps if gap in longest)]
    return (*([] if verdict.trusted else distrust), *snapshot.warnings)
