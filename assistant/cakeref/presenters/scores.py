"""Whose turn it is, how each player stands, and what the old edge would pay."""

from dataclasses import dataclass

from cakeref.i18n import Translator
from cakeref.i18n.names import advice_text, cause_text, colour_name
from cakeref.presenters.view_state import ViewState
from cakeref.reading import Cause
from cakeref.rules import Colour, Game, Phase
from cakeref.session.live_loop import SourceStatus
from cakeref.session.single_picture import PicturedGame
from cakeref.sources import ConnectionState
from cakeref.vision.observation import COLOUR_ADVICE


@dataclass(frozen=True, slots=True)
class Score:
    colour: Colour
    letter: str
    name: str
    cakes: int
    counts: tuple[tuple[str, str], ...]  # caption and count of subjects, cards, cakes in supply and burnt cakes
    on_turn: bool
    leading: bool


@dataclass(frozen=True, slots=True)
class Headline:
    title: str
    detail: str = ""
    player: Colour | None = None
    phase: Phase | None = None
    phases: tuple[Phase, ...] = ()


@dataclass(frozen=True, slots=True)
class Payout:
    name: str
    text: str
    matters: bool


def letter(tr: Translator, colour: Colour) -> str:
    return colour_name(tr, colour)[0]


def scores(view_state: ViewState) -> tuple[Score, ...]:
    game, turn = view_state.game, headline(view_state).player
    if game is None or not (view_state.begun or (game.lab.colours and not _colour_trouble(view_state))):
        return ()
    level = len(game.leaders) == len(game.colours)
    return tuple(
        Score(
            colour=colour,
            letter=letter(view_state.tr, colour),
            name=view_state.words.player(colour),
            cakes=game.lab.cakes(colour),
            counts=_counts(view_state.tr, game, colour),
            on_turn=colour == turn,
            leading=colour in game.leaders and not level,
        )
        for colour in game.colours
    )


def _colour_trouble(view_state: ViewState) -> Cause | None:
    seen = view_state.snapshot.observation
    return seen.reading.trouble if seen and seen.reading.trouble in COLOUR_ADVICE else None


def describe_score(tr: Translator, score: Score) -> str:
    counts = ((tr("cakes in the lab"), score.cakes), *score.counts)
    return f"{score.name}: " + ", ".join(f"{caption} {count}" for caption, count in counts)


def _counts(tr: Translator, game: Game, colour: Colour) -> tuple[tuple[str, str], ...]:
    """A count that cannot be known is shown as a question, or as the least that it can be."""
    player = game.player(colour)

    def at_least(count: int, known: bool) -> str:
        return str(count) if known else f"{count}+" if count else "?"

    return (
        (tr.within("score", "subjects"), str(game.lab.subjects(colour))),
        (tr.within("score", "cards"), at_least(player.cards, not player.maybe_cards)),
        (tr.within("score", "in supply"), str(game.cake_supply(colour)) if player.burnt_known else "?"),
        (tr.within("score", "burnt"), at_least(player.burnt, player.burnt_known)),
    )


def headline(view_state: ViewState, finished: bool = False) -> Headline:
    """`finished` says that a file has been read to its end."""
    tr = view_state.tr
    game, verdict, words = view_state.game, view_state.snapshot.verdict, view_state.words
    if view_state.single_picture:
        name = view_state.snapshot.source
        if game is None:
            return Headline(tr("No lab in this picture.") if finished else tr("Looking for the lab…"), name)
        if trouble := _colour_trouble(view_state):
            return Headline(tr("No result"), cause_text(tr, trouble))
        return Headline(words.standing(game, PicturedGame(game, view_state.unsure, view_state.covered).over), name)
    if finished and verdict.game is None:
        return Headline(tr("No game was found"), view_state.snapshot.source)
    if game is None or not view_state.begun:
        return Headline(tr("Setting up"), tr("Nothing is judged until the game begins."))
    if verdict.over and not view_state.past:
        return Headline(tr("Game over"), words.result(verdict))
    standing = words.standing(game, False) if any(game.cakes.values()) else tr("No cake in the lab yet.")
    if verdict.paused and not view_state.past:
        return Headline(tr("Paused"), tr("Nothing is judged until you resume."))
    if verdict.may_be_over and not view_state.past:
        return Headline(tr("The game seems to be over"), standing)
    if not verdict.turn_known:
        return Headline(tr("Next player, please") if verdict.all_turns else tr("Ready for the first move"), standing)
    title = tr("{player} to play", player=words.player(game.turn))
    phase = Phase.MOVE if game.bonus_due else Phase.ACTIVATE if game.owed else game.phase
    return Headline(title, standing, game.turn, phase, game.rules.phase_order)


def payouts(view_state: ViewState) -> tuple[Payout, ...]:
    game, words = view_state.game, view_state.words
    if game is None:
        return ()
    return tuple(
        Payout(words.room(cell), words.payout(game, cell), bool(game.paid(cell) or game.lab[cell].cakes))
        for cell in game.old_edge
    )


def camera_caption(tr: Translator, source_status: SourceStatus, most: int = 1) -> str:
    """What is wrong with the view. With a good one there is nothing to say."""
    if source_status.connection is ConnectionState.CONNECTING:
        return tr("Connecting to the camera…")
    if source_status.connection is ConnectionState.LOST:
        return f"{tr.say(source_status.connection_error or '')} {tr('Reconnecting. The game so far is kept.')}".strip()
    return "\n".join(advice_text(tr, advice) for advice in source_status.advice[:most])
