"""The review of a finished game: each player's chances turn by turn, and the turns in which most was thrown away."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from cakeref.adviser.hidden import Hand
from cakeref.adviser.process import in_own_process
from cakeref.adviser.reasons import ReasonKind, achievements
from cakeref.adviser.review import TurnReview, review_turn
from cakeref.adviser.search import Suggestion
from cakeref.i18n.hint_wording import estimate_text, percent
from cakeref.i18n.wording import Wording
from cakeref.presenters.result import Series
from cakeref.referee import Turn, Verdict
from cakeref.rules import Action, Game
from cakeref.rules.parts import MIN_PLAYERS

TURNING_POINTS = 3
LEAST_LOSS = 0.01  # of a chance


@dataclass(frozen=True, slots=True)
class Play:
    title: str
    actions: tuple[Action, ...]
    steps: tuple[str, ...]
    reason: str = ""


@dataclass(frozen=True, slots=True)
class TurningPoint:
    turn: Turn
    title: str
    game: Game  # before the turn
    played: Play
    better: Play
    suggestion: Suggestion


@dataclass(frozen=True, slots=True)
class Review:
    series: Series
    turning_points: tuple[TurningPoint, ...]
    notes: tuple[str, ...]


def can_review(verdict: Verdict) -> bool:
    """While a game goes on, its chances would be a hint that nobody has asked for."""
    return verdict.over and bool(verdict.turns) and len(verdict.players) >= MIN_PLAYERS


def review(words: Wording, progress: Callable[[float], None], own_process: bool) -> Review:
    """It takes seconds. Where a window or a referee is at work too, the search should have its `own_process`."""
    tr, verdict = words.tr, words.verdict
    found: list[TurnReview] = []
    for turn in verdict.turns:
        progress(len(found) / len(verdict.turns))
        found.append(_reviewed(verdict.game_before(turn), turn.game, turn.cards, own_process))
    won = {colour: 1 / len(verdict.winners) for colour in verdict.winners}
    chances = [found[0].before, *(one.after for one in found[:-1]), won]
    points = _turning_points(words, found)
    notes = [estimate_text(tr), tr("They count only on the cards that were played.")]
    if not verdict.trusted:
        notes.append(tr("cakeref could not follow all of this game, so they may be far off."))
    if not points:
        notes.append(tr("cakeref found no turn that it would have played better."))
    percents = {colour: [100 * at.get(colour, 0) for at in chances] for colour in verdict.players}
    levels = {level: percent(tr, level / 100) for level in range(0, 101, 25)}
    return Review(Series(percents, levels, [point.turn.number for point in points]), points, tuple(notes))


@lru_cache(maxsize=512)
def _reviewed(before: Game, after: Game, cards: Hand, own_process: bool) -> TurnReview:
    """Kept, so that a correction or a report does not cost the whole review again."""
    return in_own_process(review_turn, before, after, cards) if own_process else review_turn(before, after, cards)


def _turning_points(words: Wording, found: Sequence[TurnReview]) -> tuple[TurningPoint, ...]:
    """A turn that was not seen clearly, or that broke a rule, cannot be held against the legal ones."""
    losses = [
        (one.best.chance - one.after[turn.player], turn, one.best, one.after[turn.player])
        for turn, one in zip(words.verdict.turns, found, strict=True)
        if one.best and turn.actions and not (turn.guessed or turn.fouls or turn.questions)
        if words.steps(one.best.actions) != words.steps(turn.actions)
    ]
    greatest = sorted((one for one in losses if one[0] >= LEAST_LOSS), key=lambda one: -one[0])[:TURNING_POINTS]
    return tuple(_turning_point(words, *one[1:]) for one in sorted(greatest, key=lambda one: one[1].number))


def _turning_point(words: Wording, turn: Turn, best: Suggestion, chance: float) -> TurningPoint:
    """Its reason leaves out what the played turn achieved too."""
    tr, steps, before = words.tr, words.steps, words.verdict.game_before(turn)
    played = Play(tr("Played: {percent}", percent=percent(tr, chance)), turn.actions, tuple(steps(turn.actions)))
    shared = set(achievements([before, *(step.game or turn.game for step in turn.steps)], turn.actions))
    more = [one for one in best.reasons if one not in shared and not (chance and one.kind is ReasonKind.AVERTS)]
    reason = words.reason(turn.player, more) if more else tr("Leaves the pieces better placed for the turns to come.")
    title = tr("Better: {percent}", percent=percent(tr, best.chance))
    better = Play(title, best.actions, tuple(steps(best.actions)), reason)
    return TurningPoint(turn, words.turn_title(turn), before, played, better, best)
