"""What the referee reports about a game so far. It is all data with stable ids; `cakeref.i18n` puts it in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from cakeref.reading import Cause
from cakeref.referee.model.events import Answer, Answered, TurnPlace
from cakeref.rules import Action, Card, CardAction, Cell, Colour, Ending, Foul, Game, Lab


def character_name(game: Game | None) -> str | None:
    return game.character.name if game and game.character else None


class Stage(StrEnum):
    SETTING_UP = "setting-up"
    PLAYING = "playing"
    OVER = "over"


class QuestionKind(StrEnum):
    """Why a ruling is a question and not an accusation."""

    UNCLEAR_TABLE = "unclear-table"  # the camera is unsure of the rooms concerned
    UNKNOWN_REWARDS = "unknown-rewards"  # the tile's rewards were not read for certain
    CHARACTER = "character"  # the active character is not named, and one could allow this
    UNSEEN_PORTALS = "unseen-portals"  # a jump, but portals may have been fired that the camera does not see
    UNSEEN_PLAY = "unseen-play"  # the camera missed some of the play, which may account for this
    UNEXPLAINED = "unexplained"  # nothing explains these rooms, so they were accepted as seen; there is no foul


@dataclass(frozen=True, slots=True)
class Ruling:
    """A foul or, with a `question`, a question. Its id stays the same when the game is judged again."""

    id: str
    player: Colour  # whose turn it was
    foul: Foul | None  # None only for `QuestionKind.UNEXPLAINED`
    question: QuestionKind | None
    rooms: tuple[Cell, ...]  # in the cells of reading `after`
    time: float
    before: int | None  # the readings just before and just after it; None with no camera
    after: int | None
    answer: Answer | None = None
    called_on: Colour | None = None  # whom the players blamed, if they called this foul themselves

    @property
    def called(self) -> bool:
        return self.called_on is not None

    @property
    def culprit(self) -> Colour:
        return self.called_on or (self.foul.culprit(self.player) if self.foul else self.player)

    @property
    def waived(self) -> bool:
        return self.answer in (Answer.CHARACTER_ALLOWS, Answer.CAMERA_WRONG, Answer.FAIR, Answer.MENDED)

    @property
    def settled(self) -> bool:
        """False while it awaits an answer, or the mending that was promised."""
        return self.answer not in (None, Answer.FOUL, Answer.WILL_FIX)

    def with_answers(self, answers: Sequence[Answer]) -> "Ruling":
        """The last answer counts, but a question that was once confirmed as a foul stays a foul."""
        if not answers:
            return self
        return replace(
            self, answer=answers[-1], question=None if self.foul and Answer.FOUL in answers else self.question
        )


@dataclass(frozen=True, slots=True)
class CharacterQuestion:
    """Asks which character is on the last card played. The answer is `CharacterNamed(name, reading)`."""

    reading: int | None  # where the card was played
    likeliest: tuple[str, ...] = ()  # best first; empty if the card was not seen


@dataclass(frozen=True, slots=True)
class Step:
    """One action, and the reading in which it showed."""

    action: Action
    reading: int | None
    time: float
    game: Game | None = None  # after it
    character: str | None = None  # for a card, the name of the character on its back, if that is known


@dataclass(frozen=True, slots=True)
class Turn:
    """One turn, as the referee understood it."""

    number: int  # from 1
    player: Colour
    time: float  # when the table came to rest after its last action
    steps: tuple[Step, ...]
    activated: Cell | None
    majority: Colour | None
    game: Game  # after the turn
    rulings: tuple[Ruling, ...]  # including the waived ones
    before: int | None  # the reading before its first action
    first_reading: int | None
    last_reading: int | None  # the reading after its last action
    guessed: bool = False  # True if it was not seen, and is only the likeliest way from one table to the next
    new_character: bool = False  # True if `character` was turned up in this turn
    character_question: CharacterQuestion | None = None  # if one was turned up that is not known
    place: TurnPlace = TurnPlace(-1)
    start: Game | None = None  # before its first action; use `Verdict.game_before`
    entered: bool = False  # True if the players entered its actions

    @property
    def character(self) -> str | None:
        """The name of the one that is active after this turn's cards."""
        return character_name(self.game)

    @property
    def lab(self) -> Lab:
        """The lab after the turn, in the cells of `last_reading`."""
        return self.game.lab

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(step.action for step in self.steps)

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards inferred from their effects."""
        return tuple(action.kind for action in self.actions if isinstance(action, CardAction))

    @property
    def fouls(self) -> tuple[Ruling, ...]:
        return tuple(ruling for ruling in self.rulings if ruling.question is None and not ruling.waived)

    @property
    def questions(self) -> tuple[Ruling, ...]:
        return tuple(ruling for ruling in self.rulings if ruling.question is not None and not ruling.waived)

    def with_ruling(self, ruling: Ruling, instead_of: Ruling | None = None) -> "Turn":
        rulings = tuple(ruling if old is instead_of else old for old in self.rulings)
        return replace(self, rulings=rulings if instead_of else (*rulings, ruling))


class NoticeKind(StrEnum):
    STARTED = "started"
    JOINED = "joined"  # the game was joined in the middle, so hands and burnt cakes are not known
    LOST_TRACK = "lost-track"  # the referee could not work out the moves, and went on from the table as seen
    TAKE_BACK = "take-back"
    PUT_RIGHT = "put-right"  # a foul was put right on the table
    OTHER_DIRECTION = "other-direction"  # the lab moves the opposite way to the house rules, and is judged that way


@dataclass(frozen=True, slots=True)
class Notice:
    """Something to tell the players that needs no answer."""

    kind: NoticeKind
    time: float
    reading: int | None
    foul: Foul | None = None  # the one that was put right
    player: Colour | None = None  # its culprit


@dataclass(frozen=True, slots=True)
class TrackingGap:
    """A span in which the game could not be followed."""

    start: float
    end: float  # while it is `ongoing`, the time of the latest reading
    cause: Cause
    ongoing: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    """The whole game as it is now understood. A later reading may revise the last few turns."""

    stage: Stage = Stage.SETTING_UP
    game: Game | None = None  # now, in the cells of the latest reading; None until a game is recognised
    start: Game | None = None  # before the first turn
    turns: tuple[Turn, ...] = ()  # the finished ones, and one that the end cut short
    current: Turn | None = None  # the turn in progress, once something has been done in it
    notices: tuple[Notice, ...] = ()
    turn_known: bool = False  # False if `game.turn` is a guess, since the turn order is not known yet
    character_question: CharacterQuestion | None = None  # characters are on, and the active one is not known
    paused: bool = False
    trusted: bool = True  # False if turns may be missing or the count may be wrong
    gaps: tuple[TrackingGap, ...] = ()
    may_be_over: bool = False  # it looks ended, but a piece in a hand could explain that; `EndedNow` confirms it
    look_again_at: float | None = None  # a reading at this time could change the verdict even if nothing has moved
    first_reading: int | None = None  # the reading that showed `start`
    # How many other games the log holds. This one is the first that was finished, or else the last.
    other_games: int = 0
    unmatched_answers: tuple[Answered, ...] = ()  # answers to rulings that are no longer made

    def game_at(self, reading: int) -> Game | None:
        """The game as it stood at an earlier reading."""
        if self.first_reading is None or reading < self.first_reading:
            return None
        game = self.start
        for turn in self.all_turns:
            if turn.last_reading is not None and turn.last_reading <= reading:
                game = turn.game
                continue
            for step in turn.steps:
                if step.reading is not None and step.reading <= reading:
                    game = step.game or game
        return game

    def game_before(self, turn: Turn) -> Game:
        """The game at the start of a turn, with that turn's player on turn."""
        game = turn.start or (self.turns[turn.number - 2].game if turn.number > 1 else self.start) or turn.game
        return game.begin_turn(turn.player)

    @property
    def character(self) -> str | None:
        """The active one's name, even if the house rules do not describe it."""
        return character_name(self.game)

    @property
    def players(self) -> tuple[Colour, ...]:
        """In turn order, from the one who began."""
        return self.game.colours if self.game else ()

    @property
    def over(self) -> bool:
        return self.stage is Stage.OVER

    @property
    def ending(self) -> Ending | None:
        """Why the game is over. It is None while the game goes on, and if the players simply stopped."""
        return self.game.but(play_on=False).ending if self.game and self.over else None

    @property
    def ended_by(self) -> tuple[Colour, ...]:
        """The players whom the `ending` concerns."""
        return self.game.but(play_on=False).ended_by if self.game and self.over else ()

    @property
    def cakes(self) -> dict[Colour, int]:
        return self.game.cakes if self.game else {}

    @property
    def winners(self) -> tuple[Colour, ...]:
        return self.game.leaders if self.game and self.over else ()

    @property
    def all_turns(self) -> tuple[Turn, ...]:
        return (*self.turns, self.current) if self.current else self.turns

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        return tuple(ruling for turn in self.all_turns for ruling in turn.rulings)

    def ruling(self, ruling_id: str | None) -> Ruling | None:
        return next((ruling for ruling in self.rulings if ruling.id == ruling_id), None)

    @property
    def open_rulings(self) -> tuple[Ruling, ...]:
        """All that are not settled, the oldest first."""
        return tuple(ruling for ruling in self.rulings if not ruling.settled)
