"""A hypothesis is one possible account of the game so far. Its cost says how unlikely it is."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

from cakeref.referee.model.character_knowledge import CharacterKnowledge
from cakeref.referee.model.inferred_action import InferredAction
from cakeref.referee.model.piece_counts import PieceAt
from cakeref.referee.model.turn_rewards import TurnRewards
from cakeref.referee.model.verdict import QuestionKind
from cakeref.rules import Action, Cell, Colour, Game, PlayIncinerator, PlayRedirection, Recycle

UNDOABLE_TURNS = 6  # for how many turns an unexplained piece can still be put right


class TurnProgress(NamedTuple):
    """Which turn it is, and how much is known of whose turn it is. The player on turn is `Game.turn`."""

    number: int = 0
    begun: bool = False  # True once the player on turn has done something
    partly_seen: bool = False  # True if the turn began before the referee could follow it
    order: tuple[Colour, ...] = ()  # the turn order, as far as the play has shown it
    player_given: bool = False  # True if the players have said whose turn this is
    cards_due: int = 0  # how many of this turn's cards are on the pile, and have not yet been seen to do anything

    @property
    def turns_begun(self) -> int:
        return self.number + self.begun

    def following(self) -> "TurnProgress":
        """The start of the next turn. If this turn's player was only a guess, the order is learnt afresh."""
        return TurnProgress(self.number + 1, order=() if self.partly_seen and not self.begun else self.order)


def may_play_card(game: Game) -> bool:
    """Whether the player on turn may hold a card, or needs none to fire the portals."""
    player = game.player(game.turn)
    return player.cards + player.maybe_cards > 0 or not game.house.portal_gun_needs_card


class CardKnowledge(NamedTuple):
    """What is known of the cards in hand, which the camera never sees. The size of each hand is in `Game.players`."""

    holders: frozenset[Colour] = frozenset()  # the players who may ever have held a card
    # The players who may have spent a card on firing the portals unseen, each with the rooms that they could have hit.
    # The key None is for a card that was seen on the pile, and did nothing that was seen.
    unseen_shots: Mapping[Colour | None, frozenset[Cell]] = {}

    def with_holders_in(self, game: Game) -> "CardKnowledge":
        new = {player.colour for player in game.players if player.cards + player.maybe_cards} - self.holders
        return self._replace(holders=self.holders | new) if new else self

    def after_move(self, game: Game) -> "CardKnowledge":
        """A player who moves with a card left may have fired the portals first. One with no card left has not."""
        shots = dict(self.unseen_shots)
        earlier = shots.pop(game.turn, frozenset())
        if may_play_card(game):
            shots[game.turn] = earlier | game.lab.shape
        return self._replace(unseen_shots=shots)

    def portals_may_join(self, game: Game, rooms: tuple[Cell, ...], pile_watched: bool) -> bool:
        """Whether anybody could have fired the portals into these rooms unseen."""
        others = (targets for colour, targets in self.unseen_shots.items() if pile_watched or colour != game.turn)
        return (may_play_card(game) and not pile_watched) or any(targets.issuperset(rooms) for targets in others)


class UnexplainedPiece(NamedTuple):
    """A piece that came or went by a foul, or that a card is thought to have destroyed. That may yet be undone."""

    piece: PieceAt
    delta: int  # positive if it came, negative if it went
    step: InferredAction


class FoulHistory(NamedTuple):
    """Which turns have a foul, and what can still be put right. The fouls themselves are in the steps."""

    turns: frozenset[int] = frozenset()
    doubted_turns: frozenset[int] = frozenset()  # A foul in one of these is reported as a question.
    unexplained: tuple[UnexplainedPiece, ...] = ()

    def after(self, step: InferredAction) -> "FoulHistory":
        if not step.findings and not isinstance(step.action, PlayRedirection | PlayIncinerator):
            return self
        turns, unexplained = self.turns, self.unexplained
        if any(finding.question in (None, QuestionKind.UNCLEAR_TABLE) for finding in step.findings):
            turns |= {step.turn}
        if step.point.evidence and not isinstance(step.action, Recycle):
            unexplained += tuple(UnexplainedPiece(piece, delta, step) for piece, delta in step.changes.items())
        return FoulHistory(turns, self.doubted_turns, unexplained)

    def at_end_of(self, turn: int) -> "FoulHistory":
        recent = tuple(piece for piece in self.unexplained if piece.step.turn > turn - UNDOABLE_TURNS)
        return self._replace(unexplained=recent)

    def doubting(self, turns: Set[int]) -> "FoulHistory":
        return self._replace(doubted_turns=self.doubted_turns | turns)

    def undoing(self, step: InferredAction) -> "FoulHistory":
        return self._replace(unexplained=tuple(piece for piece in self.unexplained if piece.step is not step))


class Miscount(NamedTuple):
    """The camera's error in counting one kind of piece in one room."""

    missed: int  # how many more there are than the camera reads; negative if there are fewer
    cost: float  # what assuming this has cost so far; 0 if the players said that the camera is wrong


class Misreadings(NamedTuple):
    """Where the camera is thought to be wrong."""

    miscounts: Mapping[PieceAt, Miscount] = {}  # at the latest checkpoint
    disputed_turns: frozenset[int] = frozenset()  # the turns that ended with a subject or a cake miscounted
    # Each count on which the players overruled the camera, with each turn in which the two still differed.
    overruled: frozenset[tuple[int, PieceAt]] = frozenset()

    def overruling(self, turn: int, pieces: Iterable[PieceAt]) -> "Misreadings":
        return self._replace(overruled=self.overruled | {(turn, piece) for piece in pieces})

    def possible_readings(self, piece: PieceAt, count: int) -> tuple[int, ...]:
        """The true count, and what the camera would read if it went on making the same error."""
        old = self.miscounts.get(piece)
        return (count, count - old.missed) if old else (count,)


@dataclass(frozen=True, eq=False, repr=False)
class Hypothesis:
    game: Game
    cost: float = 0.0
    last: InferredAction | None = None  # Each step links to the one before it.
    turn: TurnProgress = TurnProgress()
    rewards: tuple[TurnRewards, ...] = ()  # of the latest two turns, the latest first
    cards: CardKnowledge = CardKnowledge()
    character: CharacterKnowledge = CharacterKnowledge()
    fouls: FoulHistory = FoulHistory()
    misreadings: Misreadings = Misreadings()
    entered: frozenset[int] = frozenset()  # the turns that the players entered

    def but(self, **changes: Any) -> "Hypothesis":
        """A copy with some fields changed. The search makes very many, and `dataclasses.replace` is too slow."""
        copy = object.__new__(Hypothesis)
        object.__setattr__(copy, "__dict__", self.__dict__ | changes)
        return copy

    def with_turn(self, **changes: Any) -> "Hypothesis":
        """A copy with some fields of `turn` changed."""
        return self.but(turn=self.turn._replace(**changes))

    def rewards_of(self, turn: int) -> TurnRewards:
        return next(earned for earned in self.rewards if earned.turn == turn)

    def with_rewards(self, earned: TurnRewards) -> "Hypothesis":
        return self.but(rewards=tuple(earned if old.turn == earned.turn else old for old in self.rewards))

    def steps(self, turn: int | None = None) -> Iterator[InferredAction]:
        """All the steps, or those of one turn, the latest first."""
        for step in self.last.and_earlier() if self.last else ():
            if turn is None or step.turn == turn:
                yield step
            elif step.turn < turn and step.player is not None:
                return

    def seen_by(self, kind: type[Action]) -> int | None:
        """The last reading that showed an action of this kind in the present turn."""
        steps = (step for step in self.steps(self.turn.number) if isinstance(step.action, kind))
        return max((step.reading for step in steps if step.reading is not None), default=None)

    def position(self) -> tuple[object, ...]:
        """All that decides how the game can go on, except the cards in hand. Hypotheses that share it are merged."""
        game, turn = self.game, self.turn
        owed = tuple(earned.payment.owed for earned in self.rewards if earned.payment.owed)
        table = game.lab, game.colours, game.turn, game.done, game.activated, owed
        return *table, turn.order, turn.partly_seen, turn.cards_due, self.character.discards
