"""What a refereed game gives."""

from collections.abc import Mapping
from dataclasses import dataclass

from cakeref.i18n.names import cause_text
from cakeref.i18n.wording import Wording
from cakeref.reading import Cause
from cakeref.referee import Turn, Verdict
from cakeref.rules import Card, Cell, Colour, Ending, Game, Rule


@dataclass(frozen=True, slots=True)
class CalledFoul:
    rule: Rule
    message: str  # what happened, and how to put it right
    rooms: tuple[Cell, ...]  # in the cells of its turn's `game`; a room that was recycled lies outside that lab
    player: Colour | None = None  # who is to blame; every foul in a `Replay` has one
    called: bool = False  # True if the players called it themselves


@dataclass(frozen=True, slots=True)
class PlayedTurn:
    player: Colour
    time: float  # seconds into the source
    majority: Colour | None  # of the activated room
    cards: tuple[Card, ...]  # inferred from their effects
    game: Game  # after the turn; its smallest `x` is 0
    fouls: tuple[CalledFoul, ...]
    questions: tuple[str, ...]
    guessed: bool = False  # it was not seen, and is only the likeliest way from one table to the next
    character: str | None = None  # the name of the one that is active after its cards


@dataclass(frozen=True, slots=True)
class Gap:
    """A span of the source, in seconds, in which the game could not be followed."""

    start: float
    end: float
    cause: Cause
    message: str  # the cause and the cure


@dataclass(frozen=True, slots=True)
class Replay:
    """A refereed game."""

    players: tuple[Colour, ...]  # in turn order
    turns: tuple[PlayedTurn, ...]
    cakes: Mapping[Colour, int]
    game_over: bool
    winners: tuple[Colour, ...]
    warnings: tuple[str, ...]
    trusted: bool = True  # False: turns may be missing or the count may be wrong
    gaps: tuple[Gap, ...] = ()
    ending: Ending | None = None  # None while the game goes on, and if the players simply stopped


def listed_turns(verdict: Verdict) -> tuple[Turn, ...]:
    """The finished turns, and the one in progress if anything was called in it."""
    current = verdict.current
    return verdict.all_turns if current and (current.fouls or current.questions) else verdict.turns


def replay_of(verdict: Verdict, words: Wording, warnings: tuple[str, ...] = ()) -> Replay:
    turns = tuple(_played(turn, words) for turn in listed_turns(verdict))
    gaps = tuple(
        Gap(round(gap.start, 2), round(gap.end, 2), gap.cause, cause_text(words.tr, gap.cause)) for gap in verdict.gaps
    )
    trusted = verdict.trusted and verdict.game is not None
    return Replay(
        verdict.players, turns, verdict.cakes, verdict.over, verdict.winners, warnings, trusted, gaps, verdict.ending
    )


def _played(turn: Turn, words: Wording) -> PlayedTurn:
    shift = x_shift(turn.game)
    fouls = tuple(
        CalledFoul(
            ruling.foul.rule,
            words.ruling(ruling),
            tuple(Cell(row, x + shift) for row, x in ruling.rooms),
            ruling.culprit,
            ruling.called,
        )
        for ruling in turn.fouls
        if ruling.foul
    )
    game = turn.game.but(lab=turn.lab.normalised(), activated=None, owed=(), taken=())
    time, questions = round(turn.time, 2), words.questions(turn)
    return PlayedTurn(
        turn.player, time, turn.majority, turn.cards, game, fouls, questions, turn.guessed, turn.character
    )


def x_shift(game: Game) -> int:
    """What to add to each `x` so that the smallest is 0."""
    return -min((cell.x for cell in game.lab), default=0)
