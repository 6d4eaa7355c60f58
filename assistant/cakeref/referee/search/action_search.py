"""A best-first search for the cheapest actions that lead to a checkpoint. It takes a limited number of steps."""

import heapq
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import count
from math import inf
from typing import NamedTuple

from cakeref.referee.model.hypothesis import Hypothesis, may_play_card
from cakeref.referee.model.piece_counts import TILE
from cakeref.referee.search import candidates
from cakeref.referee.search.apply_action import abandon_turn, play
from cakeref.referee.search.beam import prune
from cakeref.referee.search.characters import next_discard, with_discard, with_discards_left
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.differences import Differences
from cakeref.referee.search.lost_track import accept_table_as_seen
from cakeref.referee.search.recycled_room import recycled_room_cost
from cakeref.referee.search.rewards import place_visible_rewards, take_bonus
from cakeref.referee.search.turn_order import turn_starts
from cakeref.referee.search.unexplained_differences import explain_differences
from cakeref.rules import Action, Activate, Card, CardAction, Cell, Move, Phase, Recycle

MOST_STEPS = 2000  # for one checkpoint
STEPS_TO_EXPLAIN_REST = 6  # `explain_differences` takes about as long as this many steps.
HEURISTIC_WEIGHT = 0.05  # how strongly the search prefers hypotheses that have less left to explain
MOVES_TRIED = 8  # from one position


def search_actions(hypotheses: list[Hypothesis], context: Context) -> list[Hypothesis]:
    """The best ways to extend these hypotheses to the checkpoint, the cheapest first. There is always at least one."""
    return prune(_BestFirstSearch(context).run(hypotheses), context.costs)


class _Task(NamedTuple):
    priority: float
    order: int
    min_cost: float  # the least that a hypothesis from this task could cost in the end
    margin: float  # It is dropped if `min_cost` is this much above the best result.
    origin: int  # the index of the initial hypothesis that it extends
    run: Callable[[], None]


class _BestFirstSearch:
    """A task is dropped once it costs too much more than the best result, or than the best with the same origin."""

    def __init__(self, context: Context) -> None:
        self.context, self.costs = context, context.costs
        self._best = inf
        self._best_from: dict[int, float] = {}
        self._origin = 0
        self._steps = 0.0
        self._found: list[Hypothesis] = []
        self._queue: list[_Task] = []
        self._order = count()
        self._visited: dict[object, float] = {}
        # The hypothesis that came nearest to the evidence, with its distance. It is used if nothing explains the table.
        self._nearest: tuple[float, Hypothesis] | None = None
        self._margin = self.costs.doubt_margin * 2 if context.in_progress else self.costs.beam_margin

    def run(self, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        for origin, hypothesis in enumerate(hypotheses):
            self._origin = origin
            self._push(hypothesis.cost, 0.0, partial(self._visit, hypothesis))
        while self._queue and self._steps < MOST_STEPS:
            task = heapq.heappop(self._queue)
            self._origin = task.origin
            if task.min_cost <= self._limit(task.margin):
                self._steps += 1
                task.run()
        assert self._nearest is not None
        nearest = self._nearest[1]
        found = self._found or explain_differences(nearest, self.context)
        if self._best > nearest.cost + self.costs.foul / 2 and (
            accepted := accept_table_as_seen(nearest, self.context)
        ):
            found.append(accepted)
        if any(task.min_cost < self._best - self.costs.doubt_margin for task in self._queue):
            # The search was cut short, so a legal explanation may have been missed.
            known = hypotheses[0].fouls.turns
            found = [h.but(fouls=h.fouls.doubting(h.fouls.turns - known)) for h in found]
        return found

    def _push(self, min_cost: float, heuristic: float, task: Callable[[], None], margin: float | None = None) -> None:
        margin = self._margin if margin is None else margin
        if min_cost <= self._limit(margin):
            heapq.heappush(
                self._queue, _Task(min_cost + heuristic, -next(self._order), min_cost, margin, self._origin, task)
            )

    def _limit(self, margin: float) -> float:
        return min(self._best + margin, self._best_from.get(self._origin, inf) + min(margin, self.costs.missed_piece))

    def _visit(self, hypothesis: Hypothesis, must_touch: frozenset[Cell] = frozenset()) -> None:
        """Queues what could follow a hypothesis.

        `must_touch` has the rooms of a card that explained nothing by itself. The next card must concern one of them.
        """
        game, context = hypothesis.game, self.context
        key = (hypothesis.position(), game.players, hypothesis.turn.begun, hypothesis.fouls.turns, self._origin)
        if self._visited.get(key, inf) <= hypothesis.cost:
            return
        self._visited[key] = hypothesis.cost
        differences = Differences(hypothesis, context)
        tiles = sum([mismatch.cost for mismatch in differences.mismatches if mismatch.piece.kind == TILE])
        skipped = self.costs.rare_foul * max(len(differences.turned), differences.turns_to_go)
        distance = hypothesis.cost + tiles + skipped + self.costs.late * len(differences.mismatches)
        if (self._nearest is None or distance < self._nearest[0]) and not (
            self._nearest and _has_findings(hypothesis, context)
        ):
            self._nearest = distance, hypothesis
        stop = with_discards_left(hypothesis.but(cost=hypothesis.cost + skipped), context)
        self._push(
            stop.cost + differences.cost_after_move + tiles / 2,
            tiles + _heuristic(differences),
            partial(self._explain_rest, stop),
        )
        if game.over:
            return
        if (discard := next_discard(hypothesis, context)) and self._may_discard(differences):
            discarded = with_discard(hypothesis, discard, discard.cost)
            self._push(discarded.cost, _heuristic(differences), partial(self._visit, discarded))
        unexplained = differences.mismatches or differences.turned or context.evidence.revealed_later
        if hypothesis.turn.begun or game.done:
            self._continue(differences, True, must_touch)
            if Phase.MOVE in game.done and (differences.cost_after_move or Phase.RECYCLE in game.done):
                min_cost = hypothesis.cost + self.costs.excusable_foul * (Phase.RECYCLE not in game.done)
                self._push(
                    min_cost, _heuristic(differences), partial(self._abandon, hypothesis), self.costs.doubt_margin
                )
        elif unexplained and self._may_begin_turn(differences):
            for begun, in_turn in turn_starts(hypothesis, context):
                task = partial(self._begin_turn, begun, in_turn)
                self._push(begun.cost, _heuristic(differences), task, None if in_turn else self.costs.doubt_margin)

    def _may_discard(self, differences: Differences) -> bool:
        """The pile's cards come before the actions that explain them, so that each order is tried only once."""
        hypothesis = differences.hypothesis
        if not hypothesis.turn.begun:
            return self._may_begin_turn(differences)
        steps = [step for step in self.context.steps_here(hypothesis) if step.turn == hypothesis.turn.number]
        return not steps or not (Phase.CARDS in hypothesis.game.done or isinstance(steps[0].action, CardAction))

    def _may_begin_turn(self, differences: Differences) -> bool:
        """At a recycling, the next player's actions belong to the next checkpoint."""
        context, laid = self.context, differences.laid_already
        tiles = (m for m in differences.mismatches if m.piece.kind == TILE and m.cost >= self.costs.missed_piece)
        more_tiles = {mismatch.seen for mismatch in tiles} == {0, 1}
        return not laid or not context.recyclings or len(laid) < context.recyclings or context.after_gap or more_tiles

    def _abandon(self, hypothesis: Hypothesis) -> None:
        given_up = abandon_turn(hypothesis, self.context)
        self._push(given_up.cost, 0.0, partial(self._visit, given_up), self.costs.doubt_margin)

    def _begin_turn(self, hypothesis: Hypothesis, in_turn: bool) -> None:
        self._continue(Differences(hypothesis, self.context), in_turn)

    def _continue(self, differences: Differences, in_turn: bool, must_touch: frozenset[Cell] = frozenset()) -> None:
        """Queues the actions that could come next in the turn."""
        hypothesis, costs, context = differences.hypothesis, self.costs, self.context
        game, heuristic = hypothesis.game, _heuristic(differences)
        has_card = may_play_card(game) or hypothesis.turn.cards_due > 0
        moved, cards_done = Phase.MOVE in game.done, Phase.CARDS in game.done
        min_cost = hypothesis.cost + differences.cost_beyond_move
        if not moved:
            self._push(min_cost, heuristic, partial(self._moves, differences))
        elif Phase.ACTIVATE not in game.done or not _acted_here(hypothesis, context):
            self._push(
                min_cost + costs.excusable_foul, heuristic, partial(self._moves, differences), costs.doubt_margin
            )
        if not in_turn:
            return
        # A card is placed before the move even if it was seen after it, unless the move is from an earlier checkpoint.
        if not context.no_cards and (not cards_done or not _acted_here(hypothesis, context)):
            min_cost = hypothesis.cost + costs.card + costs.excusable_foul * (cards_done or not has_card)
            self._push(
                min_cost,
                heuristic,
                partial(self._cards, differences, must_touch),
                costs.doubt_margin + costs.card * (has_card and differences.covered_room_lost_piece),
            )
        min_cost = hypothesis.cost + differences.cost_after_move
        if Phase.ACTIVATE not in game.done:
            skipped = not moved and game.phase is not Phase.ACTIVATE
            for cell, cost in candidates.activation_candidates(game, differences).items():
                self._push(
                    min_cost + cost + costs.late * skipped, heuristic, partial(self._activate, hypothesis, cell, cost)
                )
        elif game.activated is not None:
            for recycle in candidates.recycle_candidates(game, differences):
                self._push(min_cost, heuristic, partial(self._recycle, hypothesis, recycle))

    def _moves(self, differences: Differences) -> None:
        hypothesis, costs = differences.hypothesis, self.costs
        game, ranked = hypothesis.game, defaultdict[bool, list[tuple[float, float, Move]]](list)
        for move, legal, change in candidates.move_candidates(game, differences):
            # Moving into the turret's room costs a little more than a subject in a hand, which looks the same.
            unseen = (costs.in_hand + TIE_BREAK) * game.deadly(move.target)
            ranked[legal].append(
                (differences.cost_after_move + change + unseen + costs.excusable_foul * (not legal), unseen, move)
            )
        legal_ones, others = (sorted(moves, key=lambda entry: entry[0]) for moves in (ranked[True], ranked[False]))
        for min_cost, unseen, move in (*legal_ones[:MOVES_TRIED], *others[: MOVES_TRIED // 2]):
            heuristic = (
                HEURISTIC_WEIGHT * min_cost + _heuristic(differences) - HEURISTIC_WEIGHT * differences.cost_after_move
            )
            self._push(hypothesis.cost + min_cost, heuristic, partial(self._play, hypothesis, move, unseen))

    def _cards(self, differences: Differences, must_touch: frozenset[Cell]) -> None:
        hypothesis = differences.hypothesis
        for card in candidates.card_candidates(hypothesis.game, differences):
            if must_touch and must_touch.isdisjoint(card.rooms) and card.kind is not Card.TURRET:
                continue
            after = play(hypothesis, card, self.context)
            self._steps += 0.5
            assert after.last is not None
            changes, pending = after.last.changes, self.context.evidence.revealed_later
            left = differences.cost_after_move + sum(
                differences.cost_change(piece, delta) for piece, delta in changes.items()
            )
            beyond = sum(differences.cost_change(p, n) for p, n in changes.items() if differences.is_beyond_move(p))
            min_cost = after.cost + min(differences.cost_beyond_move + beyond, self.costs.card)
            # A card that is not needed now will not be needed later, unless it explains a room that is covered.
            margin = self.costs.doubt_margin + self.costs.card * (bool(changes) and changes.keys() <= pending.keys())
            explains_nothing = (
                min(left - differences.cost_after_move, differences.misread_cost_change(changes)) > -self.costs.unseen
            )
            rooms = frozenset(
                piece.cell for piece, delta in changes.items() if delta > 0 and explains_nothing
            ) or frozenset(card.rooms * explains_nothing)
            self._push(
                min_cost,
                _heuristic(differences) + HEURISTIC_WEIGHT * (left - differences.cost_after_move),
                partial(self._visit, after, rooms),
                margin,
            )

    def _play(self, hypothesis: Hypothesis, action: Action, cost: float = 0.0) -> None:
        after = play(hypothesis, action, self.context, cost)
        if isinstance(action, Move):
            self._visit(after)
        else:
            self._push(after.cost, 0.0, partial(self._visit, after))

    def _activate(self, hypothesis: Hypothesis, cell: Cell, cost: float) -> None:
        self._play(take_bonus(hypothesis, cell, self.context), Activate(cell), cost)

    def _recycle(self, hypothesis: Hypothesis, recycle: Recycle) -> None:
        hypothesis = place_visible_rewards(hypothesis, self.context)
        cell = hypothesis.game.activated
        assert cell is not None
        self._play(hypothesis, recycle, recycled_room_cost(hypothesis, self.context.evidence, cell))

    def _explain_rest(self, hypothesis: Hypothesis) -> None:
        self._steps += STEPS_TO_EXPLAIN_REST
        for finished in explain_differences(hypothesis, self.context, self._limit(self._margin)):
            if finished.cost <= self._best + self._margin:
                self._found.append(finished)
                self._best = min(self._best, finished.cost)
                self._best_from[self._origin] = min(self._best_from.get(self._origin, inf), finished.cost)


def _heuristic(differences: Differences) -> float:
    """Added to a task's priority. If several turns were missed, the search first finds one way through them all."""
    return HEURISTIC_WEIGHT * differences.cost_after_move + differences.context.costs.foul * max(
        0, differences.turns_to_go - 1
    )


def _acted_here(hypothesis: Hypothesis, context: Context) -> bool:
    return any(step.turn == hypothesis.turn.number for step in context.steps_here(hypothesis))


def _has_findings(hypothesis: Hypothesis, context: Context) -> bool:
    return any(step.findings for step in context.steps_here(hypothesis))
