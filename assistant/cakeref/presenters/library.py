"""Earlier games, as the start screen lists them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref.i18n.wording import Wording
from cakeref.rules import Colour
from cakeref.session import GameEntry, recent_games

MOST_LISTED = 12


@dataclass(frozen=True, slots=True)
class PastGame:
    entry: GameEntry
    colours: tuple[Colour, ...]
    title: str
    detail: str
    resumable: bool


def past_games(tr: Translator, opened: Iterable[str] = ()) -> list[PastGame]:
    """The data folder's games and the records `opened` from elsewhere, newest first."""
    entries = {entry.path: entry for entry in recent_games(MOST_LISTED)}
    elsewhere = []
    for path in map(Path, opened):
        with suppress(CakerefError):
            elsewhere.append(entries.setdefault(path, GameEntry.of(path)))
    newest = sorted(entries.values(), key=lambda entry: entry.played, reverse=True)
    current = [entry for entry in newest if not any(_went_on_in(other, entry) for other in elsewhere)]
    return [_past_game(tr, entry) for entry in current[:MOST_LISTED]]


def _went_on_in(other: GameEntry, entry: GameEntry) -> bool:
    """A game that was saved elsewhere must not be continued from the copy that it left behind."""
    return (other.started, other.camera) == (entry.started, entry.camera) and other.played > entry.played


def _past_game(tr: Translator, entry: GameEntry) -> PastGame:
    words, at = Wording(tr, entry.names), entry.started.astimezone()
    when = tr("{year}-{month:02}-{day:02} {time}", year=at.year, month=at.month, day=at.day, time=f"{at:%H:%M}")
    outcome = tr("won by {players}", players=words.players(entry.winners)) if entry.over else tr("unfinished")
    return PastGame(
        entry=entry,
        colours=entry.players,
        title=words.players(entry.players) or entry.path.stem,
        detail=" · ".join((when, tr.plural("{n} turn", "{n} turns", entry.turns), outcome)),
        resumable=not entry.over and bool(entry.camera or entry.by_hand),
    )
