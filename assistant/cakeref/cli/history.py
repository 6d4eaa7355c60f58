"""`cakeref history`."""

from cakeref.cli.console import show, show_json, tell
from cakeref.gui.settings import SettingsStore
from cakeref.i18n import Translator
from cakeref.presenters.history import History, history
from cakeref.presenters.library import played_games


def print_history(tr: Translator, as_json: bool) -> None:
    settings = SettingsStore()
    if settings.error:
        tell(tr("{file} cannot be read, so records from outside the data folder are not listed.", file=settings.path))
    shown = history(tr, played_games(settings.now.opened))
    if as_json:
        show_json(_as_json(shown))
    elif shown.games:
        _print_for_people(tr, shown)
    else:
        show(tr("No games yet. Each game is listed here from its first turn."))


def _as_json(shown: History) -> dict[str, object]:
    games = [
        {
            "record": str(game.entry.path),
            "date": game.entry.started.date().isoformat(),
            "names": game.names,
            "cakes": game.entry.cakes,
            "winners": game.entry.winners,
        }
        for game in shown.games
    ]
    return {"games": games, "wins": {person.name: person.wins for person in shown.people if person.wins}}


def _print_for_people(tr: Translator, shown: History) -> None:
    for game in shown.games:
        show(" · ".join(filter(None, (game.detail, game.outcome, game.doubt))))
        show("  " + ", ".join(f"{player.name}: {_cakes(tr, player.cakes)}" for player in game.players))
        show(f"  {game.entry.path}")
        show()
    for person in shown.people:
        wins, games = tr.plural("{n} win", "{n} wins", person.wins), tr.plural("{n} game", "{n} games", person.games)
        show(f"{person.name}: {wins}, {_cakes(tr, person.cakes)}, {games}")
    show(shown.note)


def _cakes(tr: Translator, count: int) -> str:
    return tr.plural("{n} cake", "{n} cakes", count)
