"""The game, together with where in it the players are looking."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cakeref.deck import Deck
from cakeref.i18n import Translator
from cakeref.i18n.names import ongoing_cause
from cakeref.i18n.wording import Wording
from cakeref.presenters.drafts import Trial
from cakeref.presenters.selection import Hint, Selection
from cakeref.reading import Cause
from cakeref.referee import Answer, Ruling, Stage, Turn
from cakeref.rules import Cell, Game
from cakeref.session import Session, Snapshot
from cakeref.session.timeline import game_shown_at
from cakeref.sources import Source, SourceKind

HEADLINE_TURNS = 2  # A ruling holds the headline in its own turn and the next. After that it is a line beneath.


@dataclass(frozen=True)
class ViewState:
    """A position is a reading's number or, with no camera, a turn's, with 0 for the start."""

    tr: Translator
    snapshot: Snapshot
    selection: Selection = Selection()
    single_picture: bool = False  # a single picture, which has no turns
    deck: Deck = ()
    watching: bool = False  # frames are still coming
    live: bool = False  # they come from a camera
    warn_of_endings: bool = False
    hints: bool = False  # whether the players may ask for them

    @classmethod
    def opening(cls, tr: Translator, session: Session, source: Source | None) -> "ViewState":
        """For a game whose first frame has yet to come."""
        return cls(
            tr,
            session.snapshot(),
            single_picture=source is not None and source.kind is SourceKind.PICTURE,
            deck=session.feeder.deck,
            watching=source is not None,
            live=source is not None and source.live,
        )

    @cached_property
    def words(self) -> Wording:
        if (self.single_picture or self.snapshot.verdict.game is None) and self.game:
            return Wording.of_game(self.tr, self.trial.start if self.trial else self.game, self.snapshot.names)
        return Wording.of(self.tr, self.snapshot.verdict, self.snapshot.names)

    @property
    def trial(self) -> Trial | None:
        return draft if isinstance(draft := self.selection.draft, Trial) else None

    @cached_property
    def hint(self) -> Hint | None:
        """It stays while its player follows it on the table, and goes when they do anything else."""
        hint, game, selection = self.selection.hint, self.game, self.selection
        if not (hint and game) or selection.ruling or selection.adding_tile or self.lost:
            return None
        if self.past and not selection.draft:
            return hint if hint.position == self.position else None
        return hint if hint.is_followed_in(game) and (game.turn == hint.game.turn or not self.turn_known) else None

    @cached_property
    def pinned(self) -> "ViewState | None":
        """The moment that stands beside the one in view."""
        return None if self.selection.pinned is None else replace(self, selection=Selection(self.selection.pinned))

    @property
    def last_position(self) -> int:
        snapshot = self.snapshot
        return len(snapshot.verdict.all_turns) if snapshot.by_hand else max(len(snapshot.observations) - 1, 0)

    @property
    def stops(self) -> Sequence[int]:
        """The positions that the timeline steps through."""
        return range(self.last_position + 1) if self.snapshot.by_hand else self.snapshot.stops or (0,)

    def stop_at(self, position: int) -> int:
        """Which of the stops is the last one up to this position."""
        return max(bisect_right(self.stops, position) - 1, 0)

    @property
    def previous_stop(self) -> int:
        return self.stops[self.stop_at(self.position - 1)]

    @property
    def next_stop(self) -> int:
        return self.stops[min(bisect_left(self.stops, self.position + 1), len(self.stops) - 1)]

    @property
    def position(self) -> int:
        wanted = self.selection.position
        return self.last_position if wanted is None else min(wanted, self.last_position)

    @property
    def past(self) -> bool:
        return self.position < self.last_position

    @property
    def reading(self) -> int | None:
        """Where a correction takes effect: at an earlier reading or, with None, now."""
        return self.position if self.past and not self.snapshot.by_hand else None

    @property
    def editable(self) -> bool:
        """Without readings there is nothing in the past to attach a correction to."""
        return self.game is not None and not (self.past and self.snapshot.by_hand) and not self.selection.draft

    @property
    def playable(self) -> bool:
        """Whether the actions are entered by hand."""
        by_hand = self.snapshot.by_hand and not self.past and self.snapshot.verdict.stage is Stage.PLAYING
        return by_hand or self.selection.draft is not None

    @property
    def can_try(self) -> bool:
        return bool(self.trial or (self.game and self.game.lab and not self.selection.draft))

    @property
    def can_undo(self) -> bool:
        return bool(self.selection.draft.actions) if self.selection.draft else self.snapshot.can_undo

    @property
    def can_redo(self) -> bool:
        return self.snapshot.can_redo and not self.selection.draft

    @property
    def turn_known(self) -> bool:
        """Whether `game.turn` is more than a guess."""
        if self.selection.draft or (self.past and self.coming_turn):
            return True
        return self.begun and self.snapshot.verdict.turn_known

    @property
    def ended(self) -> bool:
        """Whether the position in view is the game's end."""
        return self.snapshot.verdict.over and not (self.past or self.selection.draft)

    @property
    def begun(self) -> bool:
        if self.past and not self.snapshot.by_hand:
            return self.game is not None
        return self.snapshot.verdict.game is not None

    @cached_property
    def game(self) -> Game | None:
        """The game at this position. Until one has begun, whatever the table shows."""
        snapshot, verdict = self.snapshot, self.snapshot.verdict
        if self.selection.draft:
            return self.selection.draft.game
        if self.single_picture and snapshot.as_seen:
            return _with_what_was_told(snapshot.as_seen, verdict.game)
        if self.past and snapshot.by_hand:
            return verdict.all_turns[self.position - 1].game if self.position else verdict.start
        if self.past:
            game = game_shown_at(self.position, verdict, snapshot.observations, snapshot.corrected)
            # The order may have been unknown at that moment, but the turn that followed shows whose it was.
            turn = self.coming_turn
            return game.begin_turn(turn.player) if game and turn and turn.player != game.turn else game
        return verdict.game or snapshot.as_seen

    @property
    def coming_turn(self) -> Turn | None:
        """The turn that is being played at this position, or is about to be."""
        verdict = self.snapshot.verdict
        return next((turn for turn in verdict.turns if (self.position_of(turn) or 0) > self.position), verdict.current)

    @cached_property
    def unsure(self) -> frozenset[Cell]:
        seen = self.snapshot.observations and (self.trial or not self.selection.draft)
        return self.snapshot.unsure(self.position) if seen else frozenset()

    @property
    def covered(self) -> frozenset[Cell]:
        rooms = self.snapshot.observations[self.position].reading.rooms if self.snapshot.observations else ()
        return frozenset(room.cell for room in rooms if room.covered)

    @property
    def room(self) -> Cell | None:
        """The chosen room, as long as it is there."""
        return self.selection.room if self.game and self.selection.room in self.game.lab else None

    def position_before(self, turn: Turn) -> int:
        return turn.number - 1 if self.snapshot.by_hand else turn.before or 0

    def position_of(self, turn: Turn) -> int | None:
        return turn.number if self.snapshot.by_hand else turn.last_reading

    def turn_at(self, position: int) -> Turn | None:
        """The turn whose actions led to this position."""
        turns = self.snapshot.verdict.all_turns
        by_hand = self.snapshot.by_hand
        begun = bisect_right(turns, position, key=lambda turn: turn.number if by_hand else turn.first_reading or 0)
        return turns[begun - 1] if begun else None

    def turn_of(self, ruling: Ruling) -> Turn:
        return next(turn for turn in self.snapshot.verdict.all_turns if ruling in turn.rulings)

    @property
    def open_rulings(self) -> tuple[Ruling, ...]:
        """Those that had been made by this position."""
        rulings = () if self.single_picture else self.snapshot.verdict.open_rulings
        return tuple(ruling for ruling in rulings if (ruling.after or 0) <= self.position)

    @cached_property
    def ruling(self) -> Ruling | None:
        """The one in the headline. It comes up by itself, but never over a correction that is being made."""
        selection, verdict = self.selection, self.snapshot.verdict
        if opened := verdict.ruling(selection.ruling):
            return opened
        if self.room or selection.correcting or selection.adding_tile or selection.draft or self.hint or self.lost:
            return None
        if self.past:
            here = [one for one in verdict.rulings if one.after == self.position and not one.waived]
        else:
            recent = [one for turn in verdict.all_turns[-HEADLINE_TURNS:] for one in turn.rulings]
            here = [one for one in self.open_rulings if one in recent]
        waiting = (one for one in reversed(here) if one.id not in selection.dismissed)
        return min(waiting, key=lambda one: (one.answer is Answer.WILL_FIX, bool(one.question)), default=None)

    @property
    def lost(self) -> Cause | None:
        """Why the game cannot be followed just now."""
        verdict = self.snapshot.verdict
        following = self.watching and not (self.single_picture or self.past or verdict.over or verdict.paused)
        return ongoing_cause(verdict) if following else None


def _with_what_was_told(seen: Game, judged: Game | None) -> Game:
    """A picture is shown as `read` gives it. Only the turn and the counts, which it cannot show, are the referee's."""
    if judged is None:
        return seen
    players = tuple(judged.player(one.colour) if one.colour in judged.colours else one for one in seen.players)
    return seen.but(players=players, turn=judged.turn if judged.turn in seen.colours else seen.turn)
