"""What the players have picked on the screen. None of it is recorded."""

from dataclasses import dataclass, replace
from functools import reduce

from cakeref.referee import Answer, Answered, CharacterQuestion, Turn, Verdict
from cakeref.rules import Action, Card, Cell, Colour, Game, Phase
from cakeref.session import Session


@dataclass(frozen=True, slots=True)
class TurnDraft:
    """A past turn that the players are entering action by action."""

    turn: Turn
    start: Game
    actions: tuple[Action, ...] = ()

    @classmethod
    def begin(cls, verdict: Verdict, number: int) -> "TurnDraft":
        """Of several guessed turns in a row, only the first starts from a table that is known."""
        turns = verdict.turns
        while number > 1 and turns[number - 1].guessed and turns[number - 2].guessed:
            number -= 1
        return cls(turns[number - 1], verdict.game_before(turns[number - 1]))

    @property
    def game(self) -> Game:
        return reduce(lambda game, action: action.force(game), self.actions, self.start)

    @property
    def finished(self) -> bool:
        return self.game.turn != self.start.turn or self.game.over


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
    draft: TurnDraft | None = None
    naming: CharacterQuestion | None = None  # the card whose character the players have chosen to name
    dismissed: frozenset[str] = frozenset()  # rulings and questions closed without an answer

    def with_panels_closed(self) -> "Selection":
        """The same moment and the same phase, with nothing open."""
        return replace(
            self, room=None, target=None, adding_tile=False, correcting=None, ruling=None, preview=None, naming=None
        )

    def following_the_turn(self) -> "Selection":
        return replace(self.with_panels_closed(), phase=None, card=None, player=None, endings=False)

    def following_the_game(self) -> "Selection":
        return Selection(dismissed=self.dismissed)
