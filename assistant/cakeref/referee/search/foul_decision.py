"""Decides what a broken rule costs, and whether it is called as a foul or only asked about.

`cakeref.rules` says which rules an action breaks. A false accusation does more harm than a question, so a foul is only
a question wherever a misreading, a card or a character could account for it.
"""

from collections.abc import Iterable

from cakeref.referee.model.events import Answer
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.inferred_action import Call
from cakeref.referee.model.labs import CAKE, SUBJECT, PieceAt, count_of
from cakeref.referee.results.verdict import Query
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.rules import Action, Foul, Game, Move, PlayIncinerator, PlayRedirection, Rule, Token
from cakeref.rules.parts import PORTALS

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


def judge_fouls(
    hypothesis: Hypothesis, fouls: Iterable[Foul], context: Context, query: Query | None = None
) -> tuple[float, tuple[Call, ...]]:
    """The cost of one action's fouls, and how they are to be called."""
    costs, prices, calls = context.costs, [], []
    earlier = [call for step in context.steps_here(hypothesis) for call in step.calls]
    for foul in fouls:
        call = Call(foul, query or _query(hypothesis, foul, context))
        answer = context.answers.get(call.about)
        if (hypothesis.turn.partly_seen or context.moment.guessed) and foul.rule in _NEEDS_WHOLE_TURN:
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
        if not (context.unjudged or hypothesis.turn.partly_seen or answer is Answer.CAMERA_WRONG):
            calls.append(call)
    return max(prices, default=0.0) + costs.late * max(0, len(prices) - 1), tuple(calls)


def rests_on_little(game: Game, action: Action, fouls: list[Foul], context: Context) -> bool:
    """A piece that is merely not there is no ground for an accusation, nor is a misused card that nobody held."""
    if context.moment.evidence is None:
        return False
    if isinstance(action, Move) and any(foul.rule is Rule.MOVE_NOT_ADJACENT for foul in fouls):
        arrived = PieceAt(action.target, SUBJECT, game.turn)
        return context.evidence.arrival(arrived, count_of(game.lab, arrived) + 1) is None
    unheld = len(fouls) > 1 and any(foul.rule is Rule.CARD_NOT_HELD for foul in fouls)
    return unheld or isinstance(action, PlayRedirection | PlayIncinerator)


def _query(hypothesis: Hypothesis, foul: Foul, context: Context) -> Query | None:
    game = hypothesis.game
    if hypothesis.cards.character_unnamed and foul.rule in _CHARACTERS_BEND:
        return Query.CHARACTER
    if context.moment.evidence is None:
        return None
    if foul.rule in (Rule.MOVE_NOT_ADJACENT, Rule.CARD_NOT_ADJACENT) and _portals_may_join(hypothesis, foul, context):
        return Query.UNSEEN_PORTALS
    if foul.rule is Rule.MOVE_NOT_ADJACENT and _was_seen_nearer(hypothesis, foul):
        return Query.UNCLEAR_TABLE
    if context.gap:
        return Query.UNSEEN_PLAY
    if foul.rule in (Rule.MOVE_MISSING, Rule.CARD_NOT_HELD) and game.turn in hypothesis.cards.holders:
        return Query.UNSEEN_PLAY  # a card and the move can cancel out, and hands are only inferred
    if foul.rule is Rule.SECOND_MOVE and game.turn in hypothesis.cards.holders:
        return Query.UNCLEAR_TABLE  # a card may have been spent on what was only a misreading
    if foul.rule is Rule.PIECE_MOVED and any(
        earned.player in hypothesis.cards.holders for earned in hypothesis.rewards[:1]
    ):
        return Query.UNCLEAR_TABLE  # cards can do this in more ways than the search tries
    if foul.rule is Rule.NOT_ON_NEW_EDGE and _may_not_be_new(hypothesis, foul, context):
        return Query.UNCLEAR_TABLE
    if foul.rule in _CAMERA_ALONE or (foul.rule is Rule.SUPPLY_EMPTY and foul.piece == CAKE):
        return Query.UNCLEAR_TABLE
    return None


def _may_not_be_new(hypothesis: Hypothesis, foul: Foul, context: Context) -> bool:
    """A piece that vanished may only have been hidden, and one more may have come than the camera saw leave."""
    if any(old.more < 0 and old.piece[1:] == (foul.piece, foul.colour) for old in hypothesis.fouls.unexplained):
        return True
    pieces = [PieceAt(cell, SUBJECT, foul.colour) for cell in foul.rooms[:1]]
    return any(step.changes.get(piece, 0) > 0 for step in context.steps_here(hypothesis) for piece in pieces)


def _portals_may_join(hypothesis: Hypothesis, foul: Foul, context: Context) -> bool:
    game = hypothesis.game
    if not hypothesis.cards.portals_may_join(game, foul.rooms):
        return False
    lab, evidence = game.lab, context.evidence
    ends = [PieceAt(cell, portal) for cell in foul.rooms for portal in PORTALS]
    hinted = any(evidence.cost(end, 0) > 0 and lab.find(Token(end.kind)) != end.cell for end in ends)
    twin_unseen = None in map(lab.find, PORTALS) and any(map(evidence.seen, ends))
    return not context.portals_seen or hinted or twin_unseen


def _same_slip(call: Call, other: Call) -> bool:
    one, another = call.foul, other.foul
    if one is None or another is None or call.query is not other.query:
        return False
    return (one.rule, one.rooms[:1]) == (another.rule, another.rooms[:1])


def _was_seen_nearer(hypothesis: Hypothesis, foul: Foul) -> bool:
    """Whether the camera last had the subject not where its jump began, but next to where it ended."""
    game, (source, target) = hypothesis.game, foul.rooms
    more = {
        p.cell: mistake.missed
        for p, mistake in hypothesis.misreadings.miscounts.items()
        if p[1:] == (SUBJECT, game.turn)
    }
    return more.get(source, 0) > 0 and any(more.get(cell, 0) < 0 for cell in game.neighbours(target))
