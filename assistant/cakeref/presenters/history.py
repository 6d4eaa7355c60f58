"""Game nights: all the earlier games, and the wins and cakes of each person."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cakeref.i18n import Translator
from cakeref.presenters.library import PastGame, distinct_games
from cakeref.session import GameEntry


@dataclass(frozen=True, slots=True)
class Person:
    """Only finished games count."""

    name: str  # as it was typed in the newest of them
    games: int
    wins: int
    cakes: int


@dataclass(frozen=True, slots=True)
class History:
    games: tuple[PastGame, ...]  # newest first
    people: tuple[Person, ...]  # most wins first
    note: str  # what the totals rest on, or why there are none


def history(tr: Translator, entries: Iterable[GameEntry]) -> History:
    games = sorted(distinct_games(tr, entries), key=lambda game: game.entry.started, reverse=True)
    counted = [game for game in games if game.entry.over and game.names]
    note = tr("Only finished games count. A shared win counts for each winner.")
    if not counted:
        note = tr("Wins and cakes are added up here once players with names have finished a game.")
    elif unsure := sum(not game.entry.trusted for game in counted):
        note += " " + tr.plural(
            "In {n} of these games the count may be wrong.", "In {n} of these games the counts may be wrong.", unsure
        )
    return History(tuple(games), _people(counted), note)


def person_key(name: str) -> str:
    """The same for every way of typing a name: with other capitals, spaces or Unicode form. Accents still matter."""
    return "".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())


def _people(games: Sequence[PastGame]) -> tuple[Person, ...]:
    people: dict[str, Person] = {}
    for game in games:
        keys = {colour: person_key(name) for colour, name in game.names.items()}
        for key in dict.fromkeys(keys.values()):
            own = [player for player in game.players if keys.get(player.colour) == key]  # one may play two colours
            before = people.get(key) or Person(" ".join(unicodedata.normalize("NFC", own[0].name).split()), 0, 0, 0)
            people[key] = Person(
                before.name,
                before.games + 1,
                before.wins + any(player.won for player in own),
                before.cakes + sum(player.cakes for player in own),
            )
    return tuple(sorted(people.values(), key=lambda one: (-one.wins, -one.cakes, person_key(one.name))))
