"""`cakeref advise`."""

from collections.abc import Callable

from typer import BadParameter

from cakeref.adviser.hidden import Hand
from cakeref.adviser.search import Suggestion
from cakeref.api.json_output import advice_json, error_json
from cakeref.api.table_result import table_of
from cakeref.cli.console import show, show_json, tell
from cakeref.errors import CakerefError, NoLabError
from cakeref.i18n import Translator
from cakeref.i18n.hint_wording import estimate_text, numbered, percent
from cakeref.i18n.names import colour_name, distrust_text
from cakeref.i18n.wording import Wording
from cakeref.message import Message
from cakeref.presenters.hints import doubts_of_game
from cakeref.profile import Profile
from cakeref.rules import Colour, Game, HouseRules
from cakeref.session import Session
from cakeref.sources import load_picture
from cakeref.storage import is_archive, is_record


def advise_on(
    tr: Translator,
    source: str,
    player: Colour | None,
    hand: Hand,
    search: Callable[[Game, Hand], list[Suggestion]],
    as_json: bool,
    profile: Profile | None,
    house: HouseRules | None,
) -> None:
    try:
        if is_record(source) or is_archive(source):
            game, words, warnings = _from_record(tr, source, player, house)
        else:
            game, words, warnings = _from_picture(tr, source, player, profile or Profile(), house)
    except CakerefError as error:
        if as_json:
            show_json(error_json(tr, source, error))
        raise
    found = search(game, hand) if game else []
    if game and found:
        warnings += doubts_of_game(words, game, hand, found[0].actions)
    else:
        warnings.append(tr("There is no turn to give a hint for.") if game else tr("The game is over."))
    for warning in warnings:
        tell(warning)
    if as_json:
        show_json({"advice": [advice_json(words, game, one) for one in found if game], "warnings": warnings})
    elif game and found:
        _show_advice(words, game, found)


def _show_advice(words: Wording, game: Game, found: list[Suggestion]) -> None:
    tr = words.tr
    for actions, chance, reasons in found:
        show(tr("Hint for {player}: {percent} to win", player=words.player(game.turn), percent=percent(tr, chance)))
        show(words.reason(game.turn, reasons))
        for line in numbered(words.steps(actions)):
            show(f"  {line}")
        show()
    show(estimate_text(tr))


def _from_record(
    tr: Translator, source: str, player: Colour | None, house: HouseRules | None
) -> tuple[Game | None, Wording, list[str]]:
    """The game is None if it is over."""
    with Session.open(source) as session:
        snapshot = session.snapshot()
    verdict = snapshot.verdict
    if (game := verdict.game) is None:
        raise CakerefError(Message("{file}: no game was played in this record.", file=source))
    words, warnings = Wording.of(tr, verdict, snapshot.names), [] if verdict.trusted else [distrust_text(tr)]
    if player is None and not (verdict.turn_known or verdict.over):
        raise BadParameter(tr("This record does not show whose turn it is."), param_hint="--player")
    game = _on_turn(tr, game.but(house=house) if house else game, player or game.turn)
    return None if verdict.over else game, words, warnings


def _from_picture(
    tr: Translator, source: str, player: Colour | None, profile: Profile, house: HouseRules | None
) -> tuple[Game | None, Wording, list[str]]:
    image = load_picture(source)
    if player is None:
        raise BadParameter(tr("A picture does not show whose turn it is."), param_hint="--player")
    try:
        table = table_of(tr, profile.reader().read(image), house)
    except NoLabError:
        raise NoLabError(Message("{file}: no lab in this picture.", file=source)) from None
    if not (table.colours_known and table.cakes):
        raise CakerefError(Message("{file}: no player's pieces can be made out in this picture.", file=source))
    game = _on_turn(tr, table.game, player)
    return None if table.game_over else game, Wording.of_game(tr, game), list(table.warnings)


def _on_turn(tr: Translator, game: Game, player: Colour) -> Game:
    if player not in game.colours:
        raise BadParameter(tr("{player} is not in this game.", player=colour_name(tr, player)), param_hint="--player")
    return game if player == game.turn else game.begin_turn(player)
