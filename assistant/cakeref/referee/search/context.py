"""All that bears on judging one checkpoint, and what a foul or a misreading costs in that light."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from cakeref.referee.model.costs import Costs
from cakeref.referee.model.events import Answer, CharacterNamed
from cakeref.referee.model.evidence import IMPOSSIBLE, Evidence
from cakeref.referee.model.hypothesis import Call, Hypothesis, InferredAction, Moment
from cakeref.referee.model.labs import CAKE, SUBJECT, TILE, PieceAt
from cakeref.referee.results.verdict import Query
from cakeref.rules import Foul, Game, Rule, Token
from cakeref.rules.parts import PORTALS

TIE_BREAK = 0.1  # between two accounts of the same table, in favour of the commoner
REPEATED = 0.3  # the share of a misreading's cost that is paid again in each turn; twice that if the room changed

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
_NEEDS_WHOLE_TURN = frozenset({Rule.MOVE_MISSING, Rule.BONUS_NOT_EARNED, Rule.OUT_OF_TURN, Rule.REWARD_NOT_EARNED})
_COMMON = frozenset({Rule.MOVE_NOT_ADJACENT, Rule.BONUS_NOT_EARNED, Rule.REWARD_NOT_EARNED, Rule.CAKE_NOT_BURNT})
_RARE = frozenset(
    {
        Rule.PIECE_ADDED,
        Rule.PIECE_REMOVED,
        Rule.PIECE_MOVED,
        Rule.PIECE_NOT_RETURNED,
        Rule.WRONG_PHASE,
        Rule.ACTIVATION_MISSING,
    }
)
_PIECE_BY_PIECE = frozenset(
    {Rule.REWARD_NOT_EARNED, Rule.CAKE_NOT_BURNT, Rule.PIECE_NOT_RETURNED, Rule.TURRET_SURVIVED}
)
# One wrong count is all that these take.
_CAMERA_ALONE = frozenset({Rule.PIECE_ADDED, Rule.PIECE_REMOVED, Rule.PIECE_NOT_RETURNED})


def _same_slip(call: Call, other: Call) -> bool:
    one, another = call.foul, other.foul
    if one is None or another is None or call.query is not other.query:
        return False
    return (one.rule, one.rooms[:1]) == (another.rule, another.rooms[:1])


def _was_seen_nearer(hypothesis: Hypothesis, foul: Foul) -> bool:
    """Whether the camera last had the subject not where its jump began, but next to where it ended."""
    game, (source, target) = hypothesis.game, foul.rooms
    more = {p.cell: mistake.more for p, mistake in hypothesis.mistakes.items() if p[1:] == (SUBJECT, game.turn)}
    return more.get(source, 0) > 0 and any(more.get(cell, 0) < 0 for cell in game.neighbours(target))


def may_play_card(game: Game) -> bool:
    player = game.player(game.turn)
    return player.cards + player.maybe_cards > 0 or not game.house.portal_gun_needs_card


@dataclass(frozen=True, slots=True)
class Context:
    moment: Moment
    costs: Costs = field(compare=False)
    order_given: bool = False
    recyclings: int = 0
    open: bool = False
    recent_from: int | None = None  # at an open checkpoint, what changed since this reading may be half done
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by `Call.about`
    misread_at: frozenset[int] = frozenset()  # readings at which the players say that the camera was wrong
    portals_seen: bool = True  # the camera has shown that it can see this set's portals
    gap: bool = False  # some of the play may have gone unseen
    unjudged: bool = False  # nothing here is a foul: the game was paused, or whole turns went unseen
    no_cards: bool = False
    named: CharacterNamed | None = None
    packed_away: bool = False  # the table was cleared after this

    @property
    def evidence(self) -> Evidence:
        assert self.moment.evidence is not None
        return self.moment.evidence

    def price(self, hypothesis: Hypothesis, piece: PieceAt, count: int, mix_up: bool = True) -> float:
        """What it costs to hold that a room has so many of a piece. A lasting misreading is paid in full only once.

        `mix_up` says that the camera may have taken this piece for another, or another for this.
        """
        evidence, game = self.evidence if mix_up else self.evidence.without_mix_ups, hypothesis.game
        cost = evidence.cost(piece, count)
        if not cost or cost > IMPOSSIBLE / 2:
            return cost
        if piece.colour is not None and piece.colour not in game.colours:
            return 0.0
        more, old = count - self.evidence.seen(piece), hypothesis.mistakes.get(piece)
        if old is not None and 0 < more / old.more <= 1:
            share = REPEATED * (1 + self.evidence.changed(piece.cell)) if self.recyclings else 0.0
            if cost >= self.costs.passing:  # a hand explains it at one checkpoint, but not from one to the next
                cost = max(cost, evidence.cost_all_turn(piece, count))
            cost = old.paid and max(0.0, cost - old.paid) + share * cost
        if self.misread_at and self.excused(piece):
            return min(cost, self.costs.unseen)
        if self.open and piece.kind == TILE and piece.cell == game.activated:
            return 0.0
        if self.open and more < 0 and piece.kind == SUBJECT and piece.cell in game.lab and game.deadly(piece.cell):
            return min(cost, self.costs.unseen / 2)  # the turret's victims, still to be picked up
        return cost

    def excused(self, piece: PieceAt) -> bool:
        """Whether the players have said that the camera is wrong about this."""
        denied = (about for about, answer in self.answers.items() if answer is Answer.CAMERA_WRONG)
        changed = self.evidence.since(piece, self.evidence.seen(piece))
        return changed in self.misread_at or any(about.endswith(f":{piece.colour}:{piece.kind}") for about in denied)

    def is_recent(self, piece: PieceAt) -> bool:
        changed = self.evidence.since(piece, self.evidence.seen(piece))
        return self.recent_from is not None and changed is not None and changed >= self.recent_from

    def weigh(
        self, hypothesis: Hypothesis, fouls: Iterable[Foul], query: Query | None = None
    ) -> tuple[float, tuple[Call, ...]]:
        """The cost of one action's fouls, and how they are to be called."""
        costs, prices, calls = self.costs, [], []
        earlier = [call for step in self.steps_here(hypothesis) for call in step.calls]
        for foul in fouls:
            call = Call(foul, query or self._query(hypothesis, foul))
            answer = self.answers.get(call.about)
            if (hypothesis.partly_seen or self.moment.guessed) and foul.rule in _NEEDS_WHOLE_TURN:
                prices.append(costs.late if foul.rule is Rule.MOVE_MISSING else costs.excusable_foul)
                continue
            if foul.rule in _PIECE_BY_PIECE and any(_same_slip(call, other) for other in earlier):
                prices.append(costs.unseen)
            elif answer in (Answer.LET_STAND, Answer.CHARACTER_ALLOWS):
                prices.append(costs.unseen)  # the players have agreed that it happened
            elif call.query in (Query.CHARACTER, Query.UNSEEN_PORTALS):
                prices.append(costs.excusable_foul)
            elif foul.rule in _RARE:
                prices.append(costs.rare_foul)
            else:
                prices.append(costs.foul + TIE_BREAK * (foul.rule not in _COMMON))
            if not (self.unjudged or hypothesis.partly_seen or answer is Answer.CAMERA_WRONG):
                calls.append(call)
        return max(prices, default=0.0) + costs.late * max(0, len(prices) - 1), tuple(calls)

    def steps_here(self, hypothesis: Hypothesis) -> Iterable[InferredAction]:
        return takewhile(lambda step: step.moment is self.moment, hypothesis.steps())

    def _query(self, hypothesis: Hypothesis, foul: Foul) -> Query | None:
        game = hypothesis.game
        if hypothesis.unnamed and foul.rule in _CHARACTERS_BEND:
            return Query.CHARACTER
        if self.moment.evidence is None:
            return None
        if foul.rule in (Rule.MOVE_NOT_ADJACENT, Rule.CARD_NOT_ADJACENT) and self._portals_may_join(hypothesis, foul):
            return Query.UNSEEN_PORTALS
        if foul.rule is Rule.MOVE_NOT_ADJACENT and _was_seen_nearer(hypothesis, foul):
            return Query.UNCLEAR_TABLE
        if self.gap:
            return Query.UNSEEN_PLAY
        if foul.rule in (Rule.MOVE_MISSING, Rule.CARD_NOT_HELD) and game.turn in hypothesis.card_holders:
            return Query.UNSEEN_PLAY  # a card and the move can cancel out, and hands are only inferred
        if foul.rule is Rule.SECOND_MOVE and game.turn in hypothesis.card_holders:
            return Query.UNCLEAR_TABLE  # a card may have been spent on what was only a misreading
        if foul.rule is Rule.PIECE_MOVED and any(
            earned.mover in hypothesis.card_holders for earned in hypothesis.earnings[:1]
        ):
            return Query.UNCLEAR_TABLE  # cards can do this in more ways than the search tries
        if foul.rule is Rule.NOT_ON_NEW_EDGE and self._may_not_be_new(hypothesis, foul):
            return Query.UNCLEAR_TABLE
        if foul.rule in _CAMERA_ALONE or (foul.rule is Rule.SUPPLY_EMPTY and foul.piece == CAKE):
            return Query.UNCLEAR_TABLE
        return None

    def _may_not_be_new(self, hypothesis: Hypothesis, foul: Foul) -> bool:
        """A piece that vanished may only have been hidden, and one more may have come than the camera saw leave."""
        if any(old.more < 0 and old.piece[1:] == (foul.piece, foul.colour) for old in hypothesis.unexplained):
            return True
        pieces = [PieceAt(cell, SUBJECT, foul.colour) for cell in foul.rooms[:1]]
        return any(step.changes.get(piece, 0) > 0 for step in self.steps_here(hypothesis) for piece in pieces)

    def _portals_may_join(self, hypothesis: Hypothesis, foul: Foul) -> bool:
        game = hypothesis.game
        earlier = (rooms for colour, rooms in hypothesis.unseen_shots.items() if colour != game.turn)
        if not may_play_card(game) and not any(rooms.issuperset(foul.rooms) for rooms in earlier):
            return False
        lab, evidence = hypothesis.game.lab, self.evidence
        ends = [PieceAt(cell, portal) for cell in foul.rooms for portal in PORTALS]
        hinted = any(evidence.cost(end, 0) > 0 and lab.find(Token(end.kind)) != end.cell for end in ends)
        twin_unseen = None in map(lab.find, PORTALS) and any(map(evidence.seen, ends))
        return not self.portals_seen or hinted or twin_unseen
