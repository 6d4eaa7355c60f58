"""Says how the player on turn could end the game. That spoils an ambush, so it is shown only to those who ask."""

from cakeref.adviser.endings import endings
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Game, Pass


def ending_lines(view_state: ViewState, game: Game) -> tuple[str, ...]:
    tr, words, found = view_state.tr, view_state.words, endings(game)
    player = words.player(game.turn)
    lines = [
        tr(
            "{action}. Wins: {players}",
            action=". ".join(words.action(action) for action in way.actions if not isinstance(action, Pass)),
            players=words.players(way.winners),
        )
        for way in found.ways
    ]
    if rivals := dict.fromkeys(rival for way in found.ways for rival in way.rivals):
        lines.append(tr("In some of these, {players} would have to go along with it.", players=words.players(rivals)))
    if any(way.cards for way in found.ways):
        lines.append(tr("cakeref does not know which cards {player} holds.", player=player))
    if lines:
        return (*dict.fromkeys(lines), *([] if found.complete else [tr("There may be other ways.")]))
    verdict = view_state.snapshot.verdict
    if found.complete and verdict.trusted and not view_state.unsure:
        return (tr("As the map stands, {player} cannot end the game in this turn.", player=player),)
    return (tr("cakeref found no way for {player} to end the game in this turn, but cannot be sure.", player=player),)


def ending_warning(view_state: ViewState) -> str:
    """For learners."""
    game, tr = view_state.game, view_state.tr
    if not (view_state.warn_of_endings and game and view_state.turn_known) or game.over or view_state.single_picture:
        return ""
    if not (ways := [way for way in endings(game).ways if not way.rivals]):
        return ""
    player = view_state.words.player(game.turn)
    if all(way.cards for way in ways):
        return tr("With the right card, {player} could end the game in this turn.", player=player)
    return tr("{player} could end the game in this turn.", player=player)
