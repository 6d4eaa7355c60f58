"""How each player stands."""

from dataclasses import dataclass

from cakeref.i18n import Translator
from cakeref.i18n.names import advice_text, at_least, colour_name
from cakeref.presenters.view_state import ViewState
from cakeref.reading import Cause
from cakeref.rules import Colour, Game
from cakeref.session.live_loop import SourceStatus
from cakeref.sources import ConnectionState
from cakeref.vision.observation import COLOUR_ADVICE


@dataclass(frozen=True, slots=True)
class Score:
    colour: Colour
    letter: str
    name: str
    cakes: int
    counts: tuple[tuple[str, str], ...]  # caption and count of subjects, cards, burnt cakes and cakes in supply
    on_turn: bool
    leading: bool


def letter(tr: Translator, colour: Colour) -> str:
    return colour_name(tr, colour)[0]


def scores(view_state: ViewState) -> tuple[Score, ...]:
    game, verdict = view_state.game, view_state.snapshot.verdict
    if game is None or not (view_state.begun or (game.lab.colours and not colour_trouble(view_state))):
        return ()
    playing = view_state.turn_known and not (view_state.single_picture or view_state.ended)
    # The order is learnt from the play, and the cards must not change places as the players look back.
    colours = verdict.players if set(verdict.players) == set(game.colours) else game.colours
    level = len(game.leaders) == len(game.colours)
    return tuple(
        Score(
            colour=colour,
            letter=letter(view_state.tr, colour),
            name=view_state.words.player(colour),
            cakes=game.lab.cakes(colour),
            counts=_counts(view_state.tr, game, colour),
            on_turn=playing and colour == game.turn,
            leading=colour in game.leaders and not level,
        )
        for colour in colours
    )


def colour_trouble(view_state: ViewState) -> Cause | None:
    seen = view_state.snapshot.observation
    return seen.reading.trouble if seen and seen.reading.trouble in COLOUR_ADVICE else None


def describe_score(tr: Translator, score: Score) -> str:
    counts = ((tr("cakes in the lab"), score.cakes), *score.counts)
    return f"{score.name}: " + ", ".join(f"{caption} {count}" for caption, count in counts)


def _counts(tr: Translator, game: Game, colour: Colour) -> tuple[tuple[str, str], ...]:
    player = game.player(colour)
    return (
        (tr.within("score", "subjects"), str(game.lab.subjects(colour))),
        (tr.within("score", "cards"), at_least(player.cards, not player.maybe_cards)),
        (tr.within("score", "burnt cakes"), at_least(player.burnt, player.burnt_known)),
        (tr.within("score", "cakes in supply"), str(game.cake_supply(colour)) if player.burnt_known else "?"),
    )


def camera_caption(tr: Translator, source_status: SourceStatus, most: int = 1) -> str:
    """What is wrong with the view. With a good one there is nothing to say."""
    if source_status.connection is ConnectionState.CONNECTING:
        return tr("Connecting to the camera…")
    if source_status.connection is ConnectionState.LOST:
        return f"{tr.say(source_status.connection_error or '')} {tr('Reconnecting. The game so far is kept.')}".strip()
    return "\n".join(advice_text(tr, advice) for advice in source_status.advice[:most])


def aiming_advice(tr: Translator, source_status: SourceStatus) -> tuple[str, bool]:
    """For whoever sets the camera up, with whether the view is good."""
    if source_status.connection_error:  # the usual caption speaks of a game, and none may have begun
        return tr("{reason} cakeref keeps trying.", reason=tr.say(source_status.connection_error)), False
    if trouble := camera_caption(tr, source_status, most=2):
        return trouble, False
    found = source_status.observation is not None
    return tr("The lab is found, and the view is good.") if found else tr("Looking for the lab…"), found
