"""Keeps a hypothesis's character in step with the cards played, the discard pile and what the players say."""

from math import inf

from cakeref.referee.model.discards import Discard
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import InferredAction
from cakeref.referee.model.verdict import CharacterQuestion
from cakeref.referee.search.context import Context
from cakeref.rules import Move
from cakeref.rules.house import character_called

MOST_UNDISCARDED = 1  # If more cards are played while the top card stays, the camera is not watching the real pile.


def with_character(hypothesis: Hypothesis, name: str | None, question: CharacterQuestion | None = None) -> Hypothesis:
    """With no name, a character is active whose rule is not known."""
    game, character = hypothesis.game, character_called(hypothesis.game.house, name)
    in_doubt = character is None or character.judged_by_players
    known = hypothesis.character._replace(name=name, in_doubt=in_doubt, question=question)
    return hypothesis.but(game=game.but(character=character), character=known)


def with_character_named(hypothesis: Hypothesis, name: str | None) -> Hypothesis:
    return with_character(hypothesis.but(character=hypothesis.character._replace(named=True)), name)


def next_discard(hypothesis: Hypothesis, context: Context) -> Discard | None:
    following = hypothesis.character.discards + 1
    return context.discards[following] if following < len(context.discards) else None


def with_discard(hypothesis: Hypothesis, discard: Discard, cost: float) -> Hypothesis:
    """Counts the pile's next card as played in this turn. What the card did is inferred afterwards."""
    known, turn = hypothesis.character, hypothesis.turn
    known = known._replace(discards=known.discards + 1, discard_turn=turn.number, undiscarded=0, named=discard.named)
    turn = turn._replace(cards_due=turn.cards_due + (not turn.partly_seen))
    question = None if discard.name or discard.named else CharacterQuestion(discard.reading, discard.likeliest)
    played = hypothesis.but(cost=hypothesis.cost + cost, character=known, turn=turn)
    turned_up = with_character(played, discard.name, question)
    # A character that wins the game at once waits until its card has been carried out.
    return turned_up.but(game=played.game) if turned_up.game.over else turned_up


def with_discards_left(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Charges for a card that was seen and is left to the next turn. One seen before the move cannot be left."""
    costs, discard = context.costs, next_discard(hypothesis, context)
    if discard is None or not discard.seen:
        return hypothesis
    moves = [step for step in context.steps_here(hypothesis) if isinstance(step.action, Move)]
    if discard.due and moves and discard.reading < (moves[0].reading or context.point.reading or 0):
        return with_seen_discards(hypothesis.but(cost=hypothesis.cost + costs.lost_track), context)
    return hypothesis.but(cost=hypothesis.cost + (costs.early if discard.due and context.recyclings else costs.unseen))


def with_seen_discards(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Brings the character up to date, where the turns in which its cards were played are not known."""
    turn, discard_turn = hypothesis.turn, hypothesis.character.discard_turn
    while (discard := next_discard(hypothesis, context)) and discard.seen:
        hypothesis = with_discard(hypothesis, discard, 0.0)
    return hypothesis.but(turn=turn, character=hypothesis.character._replace(discard_turn=discard_turn))


def with_card_in_hand(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """A card on the pile was in somebody's hand, even if the hands have been counted otherwise."""
    player = hypothesis.game.player(hypothesis.game.turn)
    if not hypothesis.turn.cards_due or player.cards + player.maybe_cards:
        return hypothesis
    game = hypothesis.game.with_player(player._replace(maybe_cards=1))
    return hypothesis.but(game=game, cost=hypothesis.cost + context.costs.late)


def with_unseen_cards_played(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    """Ends the playing of cards. Those on the pile that explain nothing had an effect that was not seen."""
    due, game, cards = hypothesis.turn.cards_due, hypothesis.game, hypothesis.cards
    known, player = hypothesis.character, game.player(game.turn)
    if due:
        player = player._replace(cards=max(0, player.cards - due))
        cards = cards._replace(unseen_shots={**cards.unseen_shots, None: game.lab.shape})
        cost = hypothesis.cost + due * (context.costs.card + context.costs.unseen)
        played = hypothesis.but(game=game.with_player(player), cards=cards, cost=cost).with_turn(cards_due=0)
        return with_character(played, known.name, known.question)
    unwatched = game.house.use_characters and context.point.evidence and not _pile_is_watched(hypothesis, context)
    if unwatched and player.cards + player.maybe_cards and not (known.named or known.in_doubt):
        return hypothesis.but(character=known._replace(in_doubt=True))
    return hypothesis


def _pile_is_watched(hypothesis: Hypothesis, context: Context) -> bool:
    """Whether the pile shows all the cards of this turn."""
    top = _top_card(hypothesis, context)
    return top is not None and (top.seen_in_turn or hypothesis.character.discard_turn == hypothesis.turn.number)


def pile_rules_out_cards(hypothesis: Hypothesis, turn: int, context: Context) -> bool:
    """Whether the pile was seen to stay as it was in a turn."""
    top, last = _top_card(hypothesis, context), hypothesis.character.discard_turn
    return top is not None and top.on_top_after == inf and (last is None or last < turn)


def pile_shows_shots(hypothesis: Hypothesis, context: Context) -> bool:
    """Whether the pile would show it if the portals were fired in this turn."""
    return hypothesis.game.house.portal_gun_needs_card and _pile_is_watched(hypothesis, context)


def after_card(before: Hypothesis, after: Hypothesis, context: Context) -> Hypothesis:
    """Turns up the character of the card that was played in the step from `before` to `after`."""
    if not before.game.house.use_characters or after.last is None:
        return after
    after = _with_character_of_card(before, after, after.last, context)
    assert after.last is not None
    after.last.after, after.last.character = after.game, after.character  # No other hypothesis has it yet.
    return after


def _with_character_of_card(
    before: Hypothesis, after: Hypothesis, step: InferredAction, context: Context
) -> Hypothesis:
    known = before.character
    if known.discard_turn == step.turn:  # Of several cards, the camera may see only the last.
        after = after.with_turn(cards_due=max(0, after.turn.cards_due - 1))
        return with_character(after, known.name, known.question)
    top, reading = _top_card(before, context), context.point.reading if step.reading is None else step.reading
    missing = MOST_UNDISCARDED + 1
    if top is not None and reading is not None and reading <= top.on_top_after:
        after, missing = after.but(cost=after.cost + context.costs.undiscarded_card), known.undiscarded + 1
    after = after.but(character=known._replace(undiscarded=missing, named=known.named and missing <= MOST_UNDISCARDED))
    if context.character_named:
        return with_character_named(after, context.character_named.name)
    if missing <= MOST_UNDISCARDED:
        return after.but(game=after.game.but(character=before.game.character))
    return with_character(after, None, CharacterQuestion(reading))


def _top_card(hypothesis: Hypothesis, context: Context) -> Discard | None:
    known = hypothesis.character
    followed = known.undiscarded <= MOST_UNDISCARDED and known.discards < len(context.discards)
    return context.discards[known.discards] if followed else None
