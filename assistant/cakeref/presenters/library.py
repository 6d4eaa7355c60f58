"""Earlier games, each listed once however often it was saved."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cakeref.i18n import Translator
from cakeref.i18n.wording import Wording
from cakeref.record.library import GameEntry, read_games
from cakeref.rules import Colour
from cakeref.sources.folders import PICTURE_SUFFIXES

MOST_RECENT = 6


@dataclass(frozen=True, slots=True)
class PastPlayer:
    colour: Colour
    name: str  # the colour's, if the player gave none
    cakes: int
    won: bool


@dataclass(frozen=True, slots=True)
class PastGame:
    entry: GameEntry
    copies: tuple[Path, ...]  # every record of this game, with the entry's own last
    players: tuple[PastPlayer, ...]  # in turn order
    title: str
    when: str
    detail: str
    outcome: str
    doubt: str  # empty if the result is trusted

    @property
    def resumable(self) -> bool:
        return not self.entry.over and bool(self.entry.camera or self.entry.by_hand)

    @property
    def names(self) -> dict[Colour, str]:
        return playing_names(self.entry)


def playing_names(entry: GameEntry) -> dict[Colour, str]:
    """A record also holds the names that were typed for colours that did not play."""
    return {colour: entry.names[colour] for colour in entry.players if entry.names.get(colour, "").strip()}


def played_games(opened: Iterable[str] = ()) -> Iterator[GameEntry]:
    """The records in the data folder and those `opened` from elsewhere, but no photo and no game without a turn."""
    for entry in read_games(map(Path, opened)):
        photo = not entry.camera and Path(entry.source).suffix.lower() in PICTURE_SUFFIXES
        if (entry.turns or entry.in_turn) and not photo:
            yield entry


def past_games(tr: Translator, opened: Iterable[str] = ()) -> list[PastGame]:
    """The few that were played last. It reads only as many records as that takes, with room for copies."""
    return distinct_games(tr, islice(played_games(opened), 3 * MOST_RECENT))[:MOST_RECENT]


def distinct_games(tr: Translator, entries: Iterable[GameEntry]) -> list[PastGame]:
    """The last played first."""
    # A game that was saved elsewhere went on there, so the copy that was written last is the one that counts.
    games = _merged([[entry] for entry in sorted(entries, key=lambda entry: (entry.played, entry.turns))], _sitting)
    # Of a video that was refereed twice, the reading that got furthest counts.
    games = _merged(sorted(games, key=lambda copies: (copies[-1].over, copies[-1].turns, copies[-1].played)), _film)
    return [past_game(tr, *copies) for copies in sorted(games, key=lambda copies: copies[-1].played, reverse=True)]


def _merged(games: list[list[GameEntry]], key: Callable[[GameEntry], Hashable]) -> list[list[GameEntry]]:
    merged: dict[Hashable, list[GameEntry]] = {}
    for copies in games:
        merged.setdefault(key(copies[-1]), []).extend(copies)
    return list(merged.values())


def _sitting(entry: GameEntry) -> Hashable:
    """A game may go on with another camera. Several videos may be refereed in the same second."""
    return entry.started, entry.by_hand, "" if entry.camera else entry.source


def _film(entry: GameEntry) -> Hashable:
    if entry.camera or entry.by_hand or entry.start == b"null":
        return entry.path
    return entry.source, entry.start, frozenset(playing_names(entry).items())


def past_game(tr: Translator, *copies: GameEntry) -> PastGame:
    entry = copies[-1]
    words, at = Wording(tr, playing_names(entry)), entry.started
    when = tr("{year}-{month:02}-{day:02} {time}", year=at.year, month=at.month, day=at.day, time=f"{at:%H:%M}")
    turns = tr.plural("{n} turn", "{n} turns", entry.turns + entry.in_turn)
    return PastGame(
        entry=entry,
        copies=tuple(copy.path for copy in copies),
        players=tuple(
            PastPlayer(colour, words.player(colour), entry.cakes.get(colour, 0), colour in entry.winners)
            for colour in entry.players
        ),
        title=words.players(entry.players) or entry.path.stem,
        when=when,
        detail=" · ".join(filter(None, (when, turns, _how(tr, entry)))),
        outcome=_outcome(tr, words, entry),
        doubt="" if entry.trusted else tr("The count may be wrong"),
    )


def _how(tr: Translator, entry: GameEntry) -> str:
    return tr("entered by hand") if entry.by_hand else "" if entry.camera else entry.source


def _outcome(tr: Translator, words: Wording, entry: GameEntry) -> str:
    if not entry.over:
        return tr("Unfinished")
    if len(entry.winners) > 1:
        return tr("{players} shared the win", players=words.players(entry.winners))
    return tr("{player} won", player=words.players(entry.winners)) if entry.winners else tr("Nobody won")
