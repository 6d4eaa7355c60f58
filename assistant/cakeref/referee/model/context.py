"""All that bears on judging one reading, and what a foul costs in that light."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cakeref.referee.model import costs
from cakeref.referee.model.events import Answer, CharacterNamed
from cakeref.referee.model.hypothesis import Call, Hypothesis, Moment
from cakeref.referee.results.verdict import Query
from cakeref.rules import Cell, Foul, Rule

FORBIDDEN = 1e6

# What the modifiers of some character could allow.
_CHARACTERS_BEND = frozenset(
    {
        Rule.WRONG_PHASE,
        Rule.MOVE_MISSING,
        Rule.MOVE_NOT_ADJACENT,
        Rule.MOVE_GROUP_SIZE,
        Rule.TOO_MANY_CAKES,
        Rule.BONUS_NOT_EARNED,
        Rule.ACTIVATION_MISSING,
        Rule.REWARD_NOT_EARNED,
        Rule.REWARD_MISSING,
        Rule.TURRET_SURVIVED,
        Rule.CARD_NOT_HELD,
    }
)
# What only somebody who saw the whole turn can call.
_NEEDS_WHOLE_TURN = frozenset(
    {Rule.MOVE_MISSING, Rule.BONUS_NOT_EARNED, Rule.REWARD_MISSING, Rule.OUT_OF_TURN, Rule.ACTIVATION_MISSING}
)
_PIECE_BY_PIECE = frozenset(
    {Rule.REWARD_NOT_EARNED, Rule.CAKE_NOT_BURNT, Rule.PIECE_NOT_RETURNED, Rule.TURRET_SURVIVED}
)


def _alike(foul: Foul, other: Foul | None) -> bool:
    if other is None or other.rule is not foul.rule:
        return False
    return foul.rule is not Rule.REWARD_NOT_EARNED or other.colour == foul.colour


@dataclass(frozen=True, slots=True)
class Context:
    moment: Moment
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by ruling, for this reading and earlier ones
    unread: frozenset[Cell] = frozenset()  # tiles whose rewards are not certain
    vouched: frozenset[Cell] = frozenset()  # tiles whose rewards a player has entered
    old_mistakes: frozenset[Cell] = frozenset()  # corrected rooms in which the camera saw nothing change
    order_given: bool = False
    portals_seen: bool = False  # the camera has shown that it can see this set's portals
    maybe_portals: frozenset[Cell] = frozenset()  # rooms with a portal that the camera half sees, or that is new
    gap: bool = False  # play may have gone on unseen
    unjudged: bool = False  # nothing that happened here is a foul: the game was paused, or the camera is wrong
    camera_wrong: bool = False
    no_cards: bool = False
    named: CharacterNamed | None = None

    def weigh(self, hypothesis: Hypothesis, fouls: Iterable[Foul]) -> tuple[float, tuple[Call, ...]]:
        """The cost of these fouls in this story, and how they are to be called."""
        total, calls = 0.0, list[Call]()
        for foul in sorted(fouls, key=lambda foul: -costs.foul(foul.rule)):
            if hypothesis.adrift and foul.rule in _NEEDS_WHOLE_TURN:
                total += costs.EXCUSED_FOUL
                continue
            call = Call(foul, self._query(hypothesis, foul))
            if self.unjudged:
                total += FORBIDDEN
            elif foul.rule in _PIECE_BY_PIECE and any(_alike(foul, earlier.foul) for earlier in hypothesis.fouled):
                total += costs.SAME_FOUL
            elif self.answers and call.id(self.moment) in self.answers:
                total += costs.foul(foul.rule) / 4  # the players have agreed that it happened
            elif calls:
                total += costs.SECOND_FOUL
            else:
                total += costs.foul(foul.rule, call.query) + costs.SECOND_FOUL * bool(hypothesis.fouled)
            calls.append(call)
        return total, tuple(calls)

    def may_be_misread(self, cell: Cell) -> bool:
        """Icons are small, and the camera is wrong about one as often as a winner is."""
        return self.moment.reading is not None and cell not in self.vouched

    @staticmethod
    def _winner(hypothesis: Hypothesis, foul: Foul) -> bool:
        game, last_recycle = hypothesis.game, hypothesis.last_recycle
        return foul.colour in (
            game.paid(game.activated) if game.activated else last_recycle.paid if last_recycle else ()
        )

    def _query(self, hypothesis: Hypothesis, foul: Foul) -> Query | None:
        if hypothesis.unnamed and foul.rule in _CHARACTERS_BEND:
            return Query.CHARACTER
        player = hypothesis.game.player(hypothesis.game.turn)
        carded = hypothesis.begun or player.cards + player.maybe_cards > 0
        if foul.rule is Rule.MOVE_MISSING and carded and self.moment.reading is not None:
            return Query.UNSEEN_PLAY  # a card and the move can hide each other
        if foul.rule is Rule.CARD_NOT_HELD and foul.colour in hypothesis.miscounted:
            return Query.UNSEEN_PLAY
        if (
            foul.rule is Rule.REWARD_NOT_EARNED
            and self._winner(hypothesis, foul)
            and self.may_be_misread(foul.rooms[0])
        ):
            return Query.UNKNOWN_REWARDS
        jump = foul.rule in (Rule.MOVE_NOT_ADJACENT, Rule.CARD_NOT_ADJACENT)
        unseen = not self.portals_seen or any(
            c == hypothesis.stray_portal or c in self.maybe_portals for c in foul.rooms
        )
        if jump and unseen and (hypothesis.armed or not hypothesis.game.house.portal_gun_needs_card):
            return Query.UNSEEN_PORTALS
        return Query.UNSEEN_PLAY if self.gap or hypothesis.adrift else None
