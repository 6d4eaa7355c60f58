"""Decides what a broken rule costs, and whether it is called as a foul or only asked about.

`cakeref.rules` says which rules an action breaks. A false accusation does more harm than a question, so a foul is only
a question wherever a misreading, a card or a character could account for it.
"""

from collections.abc import Iterable

from cakeref.referee.model.events import Answer
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import Finding
from cakeref.referee.model.piece_counts import CAKE, SUBJECT, PieceAt, count_of
from cakeref.referee.model.verdict import QuestionKind
from cakeref.referee.search.characters import pile_rules_out_cards, pile_shows_shots
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.rules import Action, Colour, Foul, Game, Move, PlayIncinerator, PlayRedirection, Rule, Token
from cakeref.rules.parts import PORTALS

# With these answers, the players agree that the table shows what happened.
_AGREED = frozenset({Answer.LET_STAND, Answer.CHARACTER_ALLOWS, Answer.FOUL, Answer.FAIR, Answer.WILL_FIX})
# Some character could allow breaking these rules.
_CHARACTER_MAY_ALLOW = frozenset(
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
        Rule.OUT_OF_TURN,
    }
)
# Breaking these cannot be known unless the whole turn was seen.
_NEEDS_WHOLE_TURN = frozenset({Rule.MOVE_MISSING, Rule.BONUS_NOT_EARNED, Rule.OUT_OF_TURN, Rule.REWARD_NOT_EARNED})
# Players often break these by accident, and the next ones hardly ever.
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
_ONE_FOUL_FOR_SEVERAL_PIECES = frozenset(
    {Rule.REWARD_NOT_EARNED, Rule.CAKE_NOT_BURNT, Rule.PIECE_NOT_RETURNED, Rule.TURRET_SURVIVED}
)
# A single wrong count by the camera looks like breaking one of these.
_MISCOUNT_MAY_EXPLAIN = frozenset({Rule.PIECE_ADDED, Rule.PIECE_REMOVED, Rule.PIECE_NOT_RETURNED})


def judge_fouls(
    hypothesis: Hypothesis, fouls: Iterable[Foul], context: Context, question: QuestionKind | None = None
) -> tuple[float, tuple[Finding, ...]]:
    """The cost of one action's fouls, and what is reported of them. `question` makes them all questions."""
    costs, foul_costs, findings = context.costs, [], []
    earlier = [finding for step in context.steps_here(hypothesis) for finding in step.findings]
    for foul in fouls:
        finding = Finding(foul, question or _reason_to_ask(hypothesis, foul, context))
        answer = context.answers.get(finding.key)
        if (hypothesis.turn.partly_seen or context.point.guessed) and foul.rule in _NEEDS_WHOLE_TURN:
            foul_costs.append(costs.late if foul.rule is Rule.MOVE_MISSING else costs.excusable_foul)
            continue
        repeated = foul.rule in _ONE_FOUL_FOR_SEVERAL_PIECES and any(_same_foul(finding, other) for other in earlier)
        if repeated or answer in _AGREED:
            foul_costs.append(costs.unseen)
        elif finding.question in (QuestionKind.CHARACTER, QuestionKind.UNSEEN_PORTALS):
            foul_costs.append(costs.excusable_foul)
        elif foul.rule in _RARE:
            foul_costs.append(costs.rare_foul)
        else:
            foul_costs.append(costs.foul + TIE_BREAK * (foul.rule not in _COMMON))
        if not (context.no_fouls or hypothesis.turn.partly_seen):
            findings.append(finding._replace(admitted=answer in (Answer.FOUL, Answer.WILL_FIX)))
    return max(foul_costs, default=0.0) + costs.late * max(0, len(foul_costs) - 1), tuple(findings)


def has_weak_evidence(game: Game, action: Action, fouls: list[Foul], context: Context) -> bool:
    """Whether an action's fouls should only be asked about.

    That is so if a piece is merely missing, or if a card was misused that the player did not even hold.
    """
    if context.point.evidence is None:
        return False
    if isinstance(action, Move) and any(foul.rule is Rule.MOVE_NOT_ADJACENT for foul in fouls):
        arrived = PieceAt(action.target, SUBJECT, game.turn)
        return context.evidence.arrival(arrived, count_of(game.lab, arrived) + 1) is None
    unheld = len(fouls) > 1 and any(foul.rule is Rule.CARD_NOT_HELD for foul in fouls)
    return unheld or isinstance(action, PlayRedirection | PlayIncinerator)


def _reason_to_ask(hypothesis: Hypothesis, foul: Foul, context: Context) -> QuestionKind | None:
    """Why this foul should be only a question, or None if it can be called."""
    game = hypothesis.game
    if hypothesis.character.in_doubt and foul.rule in _CHARACTER_MAY_ALLOW:
        return QuestionKind.CHARACTER
    if context.point.evidence is None:
        return None
    if foul.rule in (Rule.MOVE_NOT_ADJACENT, Rule.CARD_NOT_ADJACENT) and _portals_may_join(hypothesis, foul, context):
        return QuestionKind.UNSEEN_PORTALS
    if foul.rule is Rule.MOVE_NOT_ADJACENT and _was_seen_nearer(hypothesis, foul):
        return QuestionKind.UNCLEAR_TABLE
    if context.after_gap:
        return QuestionKind.UNSEEN_PLAY
    by_card = _may_have_played_card(hypothesis, game.turn, hypothesis.turn.number, context)
    if foul.rule in (Rule.MOVE_MISSING, Rule.CARD_NOT_HELD) and by_card:
        return QuestionKind.UNSEEN_PLAY  # A card and the move can cancel out, and hands are only inferred.
    if foul.rule is Rule.SECOND_MOVE and game.turn in hypothesis.cards.holders:
        return QuestionKind.UNCLEAR_TABLE  # The player's card may have been used up to explain a misreading.
    if foul.rule is Rule.PIECE_MOVED and any(
        _may_have_played_card(hypothesis, earned.player, earned.turn, context) for earned in hypothesis.rewards[:1]
    ):
        return QuestionKind.UNCLEAR_TABLE  # Cards can move a piece in more ways than the search tries.
    if foul.rule is Rule.NOT_ON_NEW_EDGE and _may_not_be_new(hypothesis, foul, context):
        return QuestionKind.UNCLEAR_TABLE
    if foul.rule in _MISCOUNT_MAY_EXPLAIN or (foul.rule is Rule.SUPPLY_EMPTY and foul.piece == CAKE):
        return QuestionKind.UNCLEAR_TABLE
    return None


def _may_have_played_card(hypothesis: Hypothesis, player: Colour, turn: int, context: Context) -> bool:
    return player in hypothesis.cards.holders and not pile_rules_out_cards(hypothesis, turn, context)


def _may_not_be_new(hypothesis: Hypothesis, foul: Foul, context: Context) -> bool:
    """Whether a piece that seems new may have been hidden for a while, or may have come with others that moved."""
    if any(old.delta < 0 and old.piece[1:] == (foul.piece, foul.colour) for old in hypothesis.fouls.unexplained):
        return True
    pieces = [PieceAt(cell, SUBJECT, foul.colour) for cell in foul.rooms[:1]]
    return any(step.changes.get(piece, 0) > 0 for step in context.steps_here(hypothesis) for piece in pieces)


def _portals_may_join(hypothesis: Hypothesis, foul: Foul, context: Context) -> bool:
    game = hypothesis.game
    if not hypothesis.cards.portals_may_join(game, foul.rooms, pile_shows_shots(hypothesis, context)):
        return False
    lab, evidence = game.lab, context.evidence
    ends = [PieceAt(cell, portal) for cell in foul.rooms for portal in PORTALS]
    hinted = any(evidence.cost(end, 0) > 0 and lab.find(Token(end.kind)) != end.cell for end in ends)
    twin_unseen = None in map(lab.find, PORTALS) and any(map(evidence.seen, ends))
    return not context.portals_seen or hinted or twin_unseen


def _same_foul(finding: Finding, other: Finding) -> bool:
    one, another = finding.foul, other.foul
    if one is None or another is None or finding.question is not other.question:
        return False
    return (one.rule, one.rooms[:1]) == (another.rule, another.rooms[:1])


def _was_seen_nearer(hypothesis: Hypothesis, foul: Foul) -> bool:
    """Whether the camera last saw the subject next to where its jump ended, and not where the jump began."""
    game, (source, target) = hypothesis.game, foul.rooms
    missed = {
        p.cell: miscount.missed
        for p, miscount in hypothesis.misreadings.miscounts.items()
        if p[1:] == (SUBJECT, game.turn)
    }
    return missed.get(source, 0) > 0 and any(missed.get(cell, 0) < 0 for cell in game.neighbours(target))
