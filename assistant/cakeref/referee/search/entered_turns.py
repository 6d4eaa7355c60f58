"""Replaces a turn that the search has found with the one that the players entered.

The checkpoint is searched as usual first, so the turns before the entered one stay as the players saw them. Each
hypothesis is then taken back to the start of that turn, and the entered actions are played from there.
"""

from dataclasses import replace

from cakeref.referee.model.events import Answer, TurnEntered
from cakeref.referee.model.evidence import Mismatch
from cakeref.referee.model.hypothesis import Hypothesis, Miscount, TurnProgress
from cakeref.referee.model.inferred_action import Finding, InferredAction
from cakeref.referee.model.turn_steps import TurnStart, is_play, turn_places
from cakeref.referee.model.verdict import QuestionKind
from cakeref.referee.search.action_search import search_actions
from cakeref.referee.search.apply_action import add_step, play
from cakeref.referee.search.beam import prune
from cakeref.referee.search.characters import next_discard, with_character_named, with_discard
from cakeref.referee.search.context import Context
from cakeref.referee.search.corrections import can_be_carried_out
from cakeref.referee.search.differences import mismatches
from cakeref.referee.search.lost_track import clear_mismatches
from cakeref.referee.search.misreadings import with_misreadings
from cakeref.referee.search.turn_order import give_turn_to
from cakeref.rules import CardAction


def with_entered_turns(found: list[Hypothesis], before: Hypothesis, context: Context) -> list[Hypothesis]:
    """`found` are the search's results, and `before` is the best hypothesis of the checkpoint before.

    An entry waits until its turn has ended on the table. One that cannot be played as a whole turn is ignored.
    """
    for entry in context.entered:
        turns = [_turn_to_replace(hypothesis, entry, context) for hypothesis in found]
        if turns[0] is None and not context.recyclings:
            continue
        finished, unfinished = [], []
        for hypothesis, start in zip(found, turns, strict=True):
            if start and (entered := _played(_rewound(hypothesis, start, before), hypothesis, entry, context)):
                turn = start.first.turn
                if any(step.turn > turn and is_play(step) for step in context.steps_here(hypothesis)):
                    unfinished.append(entered if context.no_fouls else _doubting_next_round(entered, turn))
                else:
                    finished.append(_compared_with_table(entered, hypothesis, turn, context))
        if unfinished:
            finished += _searched_on(prune(unfinished, context.costs), found[0], context)
        found = prune(finished, context.costs) or found
    return found


def _turn_to_replace(hypothesis: Hypothesis, entry: TurnEntered, context: Context) -> TurnStart | None:
    steps, place = list(hypothesis.steps())[::-1], entry.turn._replace(since=context.evidence.turn_start)
    turn = next((turn for turn, other in turn_places(steps).items() if other == place), None)
    if turn is None or turn in hypothesis.entered or not (turn < hypothesis.turn.number or hypothesis.game.over):
        return None
    return TurnStart.of(steps, turn)


def _rewound(found: Hypothesis, start: TurnStart, before: Hypothesis) -> Hypothesis:
    """The hypothesis at the start of a turn. It keeps its cost, so that the earlier turns keep their ranking."""
    first, games = start.first, start.games
    assert first.previous is not None  # A game's first step only sets it up.
    kept = set(first.previous.and_earlier())
    fouls = found.fouls._replace(
        turns=frozenset(turn for turn in found.fouls.turns if turn < first.turn),
        unexplained=tuple(piece for piece in found.fouls.unexplained if piece.step in kept),
    )
    order_known = len(before.turn.order) == len(games[0].players)
    rewound = found.but(
        game=games[0],
        last=first.previous,
        turn=TurnProgress(first.turn, order=before.turn.order if order_known else ()),
        rewards=(),
        character=first.previous.character,
        fouls=fouls,
        misreadings=before.misreadings,
    )
    copies: dict[InferredAction | None, InferredAction] = {}
    for step, game in zip(start.before_it, games[1:], strict=True):
        cancels = copies.get(step.cancels, step.cancels)
        copies[step] = replace(step, previous=rewound.last, before=rewound.game, after=game, cancels=cancels)
        rewound = rewound.but(game=game, last=copies[step])
    return rewound


def _played(hypothesis: Hypothesis, found: Hypothesis, entry: TurnEntered, context: Context) -> Hypothesis | None:
    """The hypothesis after the entered actions, or None if they are not a whole turn from its position."""
    turn, game = hypothesis.turn.number, hypothesis.game
    if entry.player not in game.colours:
        return None
    if entry.player != game.turn:
        hypothesis = hypothesis.with_turn(order=())
    hypothesis = give_turn_to(hypothesis.but(game=game.begin_turn(game.turn)), entry.player, context)
    # A character that the players named during the turn is not asked about again.
    changed = (s.character for s in found.steps(turn) if s.previous and s.character != s.previous.character)
    named = next((known for known in changed if known.named), None)
    for action in entry.actions:
        if hypothesis.turn.number > turn or not can_be_carried_out(hypothesis.game, action):
            return None
        if isinstance(action, CardAction) and (discard := next_discard(hypothesis, context)) and discard.seen:
            hypothesis = with_discard(hypothesis, discard, 0.0)
        hypothesis = play(hypothesis, action, context)
        if named:
            hypothesis = with_character_named(hypothesis, named.name)
    if hypothesis.turn.number == turn and not hypothesis.game.over:
        return None
    # Nothing is left to be placed late. A rule that the actions seem to break is only asked about.
    return hypothesis.but(rewards=(), entered=hypothesis.entered | {turn}, fouls=hypothesis.fouls.doubting({turn}))


def _searched_on(entered: list[Hypothesis], found: Hypothesis, context: Context) -> list[Hypothesis]:
    """Finds the turns after the entered one. If the table now takes more turns to explain, it disagrees with it."""
    results = search_actions(entered, context)
    if results[0].turn.number <= found.turn.number:
        return results
    question = (Finding(None, QuestionKind.UNEXPLAINED),)
    return search_actions(
        [add_step(h, context, h.game, turn=max(h.entered), findings=question) for h in entered], context
    )


def _compared_with_table(entered: Hypothesis, found: Hypothesis, turn: int, context: Context) -> Hypothesis:
    """If the table disagrees with the entered turn, this asks, and goes on from the table as the search found it."""
    if _pieces(entered) != _pieces(found):
        entered = _doubting_next_round(entered, turn)
    if not (differing := _disagreements(entered, found, context)):
        return with_misreadings(entered, context)
    question = Finding(None, QuestionKind.UNEXPLAINED, tuple(sorted({m.piece.cell for m in differing})))
    if context.answers.get(question.key) is Answer.CAMERA_WRONG:
        misread = {m.piece: Miscount(m.expected - m.seen, 0.0) for m in differing}
        known = entered.misreadings.overruling(turn, misread)._replace(
            miscounts={**entered.misreadings.miscounts, **misread}
        )
        return with_misreadings(entered.but(misreadings=known), context)
    cost = sum(mismatch.cost for mismatch in differing)
    asked = add_step(entered, context, found.game, cost, turn=turn, findings=(question,))
    return asked.but(
        turn=found.turn,
        character=found.character,
        fouls=asked.fouls._replace(unexplained=()),
        misreadings=found.misreadings,
    )


def _disagreements(entered: Hypothesis, found: Hypothesis, context: Context) -> list[Mismatch]:
    """Leaves out what the search also took for a misreading, and a piece that was seen to be placed a little later."""
    misread, now = {mismatch[:2] for mismatch in mismatches(found, context)}, context.point.reading or 0
    return [
        mismatch
        for mismatch in clear_mismatches(entered, context)
        if mismatch[:2] not in misread
        and not (mismatch.expected > mismatch.seen and (context.evidence.changed_at(*mismatch[:2]) or 0) > now)
    ]


def _pieces(hypothesis: Hypothesis) -> dict[object, object]:
    return {cell: room._replace(rewards=None) for cell, room in hypothesis.game.lab.items()}


def _doubting_next_round(hypothesis: Hypothesis, turn: int) -> Hypothesis:
    """If the entry is wrong, that may show only when each player has moved again."""
    turns = range(turn + 1, turn + 1 + len(hypothesis.game.players))
    return hypothesis.but(fouls=hypothesis.fouls.doubting(set(turns)))
