"""The game, together with where in it the players are looking."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cakeref.deck import Deck
from cakeref.i18n import Translator
from cakeref.i18n.wording import Wording
from cakeref.referee import CharacterQuestion, Ruling, Stage, Turn
from cakeref.rules import Card, Cell, Colour, Game, Phase
from cakeref.session import Snapshot
from cakeref.session.timeline import game_shown_at


@dataclass(frozen=True, slots=True)
class Selection:
    """What the players have picked in the window. None of it is recorded."""

    position: int | None = None  # on the timeline; None follows the game
    replaying: bool = False
    room: Cell | None = None
    target: Cell | None = None  # narrows the chosen room's actions, when they are entered by hand
    phase: Phase | None = None  # whose actions are shown; None follows the turn
    card: Card | None = None
    player: Colour | None = None  # whose actions are shown; None follows the turn
    endings: bool = False
    adding_tile: bool = False
    correcting: Colour | None = None
    ruling: str | None = None  # one opened from the log
    naming: CharacterQuestion | None = None  # the card whose character the players have chosen to name
    dismissed: frozenset[str] = frozenset()  # rulings and questions closed without an answer


@dataclass(frozen=True)
class ViewState:
    """A position is a reading's number or, with no camera, a turn's, with 0 for the start."""

    tr: Translator
    snapshot: Snapshot
    selection: Selection = Selection()
    single_picture: bool = False  # a single picture, which has no turns
    deck: Deck = ()

    @cached_property
    def words(self) -> Wording:
        if (self.single_picture or self.snapshot.verdict.game is None) and self.game:
            return Wording.of_game(self.tr, self.game, self.snapshot.names)
        return Wording.of(self.tr, self.snapshot.verdict, self.snapshot.names)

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
        return self.game is not None and not (self.past and self.snapshot.by_hand)

    @property
    def playable(self) -> bool:
        return self.snapshot.by_hand and not self.past and self.snapshot.verdict.stage is Stage.PLAYING

    @property
    def begun(self) -> bool:
        if self.past and not self.snapshot.by_hand:
            return self.game is not None
        return self.snapshot.verdict.game is not None

    @cached_property
    def game(self) -> Game | None:
        """The game at this position. Until one has begun, whatever the table shows."""
        snapshot, verdict = self.snapshot, self.snapshot.verdict
        if self.single_picture and snapshot.as_seen:
            return _with_what_was_told(snapshot.as_seen, verdict.game)
        if self.past and snapshot.by_hand:
            return verdict.all_turns[self.position - 1].game if self.position else verdict.start
        if self.past:
            return game_shown_at(self.position, verdict, snapshot.observations, snapshot.corrected)
        return verdict.game or snapshot.as_seen

    @cached_property
    def unsure(self) -> frozenset[Cell]:
        return self.snapshot.unsure(self.position) if self.snapshot.observations else frozenset()

    @property
    def covered(self) -> frozenset[Cell]:
        rooms = self.snapshot.observations[self.position].reading.rooms if self.snapshot.observations else ()
        return frozenset(room.cell for room in rooms if room.covered)

    @property
    def room(self) -> Cell | None:
        """The chosen room, as long as it is there."""
        return self.selection.room if self.game and self.selection.room in self.game.lab else None

    def position_of(self, turn: Turn) -> int | None:
        return turn.number if self.snapshot.by_hand else turn.last_reading

    def turn_at(self, position: int) -> Turn | None:
        """The turn whose actions led to this position."""
        turns = self.snapshot.verdict.all_turns
        by_hand = self.snapshot.by_hand
        begun = bisect_right(turns, position, key=lambda turn: turn.number if by_hand else turn.first_reading or 0)
        return turns[begun - 1] if begun else None

    @property
    def waiting(self) -> tuple[Ruling, ...]:
        rulings = () if self.single_picture else self.snapshot.verdict.open_rulings
        return tuple(one for one in rulings if one.id not in self.selection.dismissed)

    @cached_property
    def ruling(self) -> Ruling | None:
        """The one in view. A waiting ruling comes up by itself, but never over a correction that is being made."""
        selection, rulings = self.selection, self.snapshot.verdict.rulings
        if opened := next((ruling for ruling in rulings if ruling.id == selection.ruling), None):
            return opened
        if self.room or selection.correcting or selection.adding_tile:
            return None
        if self.past:
            here = (one for one in rulings if one.after == self.position and one.id not in selection.dismissed)
            return next((ruling for ruling in here if not ruling.waived), None)
        return self.waiting[-1] if self.waiting else None


def _with_what_was_told(seen: Game, judged: Game | None) -> Game:
    """A picture is shown as `read` gives it. Only the turn and the counts, which it cannot show, are the referee's."""
    if judged is None:
        return seen
    players = tuple(judged.player(one.colour) if one.colour in judged.colours else one for one in seen.players)
    return seen.but(players=players, turn=judged.turn if judged.turn in seen.colours else seen.turn)
