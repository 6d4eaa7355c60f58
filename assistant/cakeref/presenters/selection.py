"""What the players have picked on the screen. None of it is recorded."""

from dataclasses import dataclass, replace
from itertools import accumulate

from cakeref.adviser.search import Suggestion
from cakeref.presenters.drafts import Draft
from cakeref.referee import Answer, Answered, CharacterQuestion
from cakeref.rules import Card, Cell, Colour, Foul, Game, Phase
from cakeref.session import Session


@dataclass(frozen=True, slots=True)
class Held:
    """What is being dragged. With no subject and no cake, it is the tile itself or a portal."""

    source: Cell
    colour: Colour
    subjects: int = 1
    cakes: tuple[Colour, ...] = ()


@dataclass(frozen=True, slots=True)
class Preview:
    """The game as it stands, and as it would if the camera was wrong about a ruling."""

    ruling: str
    now: Game | None
    then: Game | None

    @classmethod
    def of(cls, session: Session, ruling: str) -> "Preview":
        return cls(
            ruling, session.verdict.game, session.editor.verdict_with(Answered(ruling, Answer.CAMERA_WRONG)).game
        )


@dataclass(frozen=True, slots=True)
class Hint:
    game: Game
    position: int  # on the timeline
    suggestions: tuple[Suggestion, ...] = ()  # none while the adviser is searching
    chosen: int = 0

    @property
    def shown(self) -> Suggestion | None:
        return self.suggestions[self.chosen] if self.suggestions else None

    def is_followed_in(self, game: Game) -> bool:
        """Whether the pieces stand as they would at some step of the turn."""
        actions = self.shown.actions[:-1] if self.shown else ()
        steps = accumulate(actions, lambda before, action: action.force(before), initial=self.game)
        return _pieces(game) in map(_pieces, steps)


def _pieces(game: Game) -> object:
    return {cell: (room.subjects, room.cakes) for cell, room in game.lab.items()}


@dataclass(frozen=True, slots=True)
class Selection:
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
    ruling: str | None = None  # one that the players have opened
    preview: Preview | None = None
    draft: Draft | None = None
    hint: Hint | None = None  # It shows only while the position fits it.
    held: Held | None = None
    refused: tuple[Foul, Colour] | None = None  # the rule that forbade the last drag, and whose it was
    pinned: int | None = None  # a position that stands beside the one in view
    naming: CharacterQuestion | None = None  # the card whose character the players have chosen to name
    dismissed: frozenset[str] = frozenset()  # rulings and questions closed without an answer

    def with_panels_closed(self) -> "Selection":
        """The same moment and the same phase, with nothing open."""
        closed = replace(self, room=None, target=None, adding_tile=False, correcting=None, ruling=None)
        return replace(closed, preview=None, naming=None, refused=None)

    def following_the_turn(self) -> "Selection":
        return replace(self.with_panels_closed(), phase=None, card=None, player=None, endings=False)

    def following_the_game(self) -> "Selection":
        return Selection(dismissed=self.dismissed, pinned=self.pinned, hint=self.hint)
