"""The search for the cheapest actions that lead to a checkpoint. Its steps are bounded, whatever the table."""

import heapq
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import count
from math import inf
from typing import NamedTuple

from cakeref.referee.model.hypothesis import (
    Hypothesis,
    may_play_card,
)
from cakeref.referee.model.labs import TILE
from cakeref.referee.search import candidates
from cakeref.referee.search.advance import abandoned, play
from cakeref.referee.search.beam import cull
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.differences import Differences
from cakeref.referee.search.leftovers import finish
from cakeref.referee.search.lost_track import as_it_stands
from cakeref.referee.search.recycled_room import price_of_room
from cakeref.referee.search.rewards import pay_what_shows, take_bonus
from cakeref.referee.search.turn_order import openings
from cakeref.rules import Action, Activate, Card, Cell, Move, Phase, Recycle

MOST_STEPS = 2000  # for one checkpoint
FINISHING = 6  # steps, which is about what it takes
GREED = 0.05  # how strongly the search prefers hypotheses that have less left to explain
MOVES_TRIED = 8  # from one position


def explain(hypotheses: list[Hypothesis], context: Context) -> list[Hypothesis]:
    """The best ways to carry these hypotheses on to the checkpoint, the cheapest first. There is always one."""
    return cull(_Search(context).run(hypotheses), context.costs)


class _Work(NamedTuple):
    priority: float
    order: int
    least: float  # that it could cost in the end
    margin: float
    origin: int  # which of the hypotheses that the search began with it goes on from
    run: Callable[[], None]


class _Search:
    """Work is dropped once it is too far from the best hypothesis, or from the best that has the same origin."""

    def __init__(self, context: Context) -> None:
        self.context, self.costs = context, context.costs
        self._best = inf
        self._best_from: dict[int, float] = {}
        self._origin = 0
        self._steps = 0.0
        self._found: list[Hypothesis] = []
        self._queue: list[_Work] = []
        self._order = count()
        self._visited: dict[object, float] = {}
        self._nearest: tuple[float, Hypothesis] | None = None
        self._margin = self.costs.doubt * 2 if context.open else self.costs.margin

    def run(self, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        for origin, hypothesis in enumerate(hypotheses):
            self._origin = origin
            self._push(hypothesis.cost, 0.0, partial(self._visit, hypothesis))
        while self._queue and self._steps < MOST_STEPS:
            work = heapq.heappop(self._queue)
            self._origin = work.origin
            if work.least <= self._limit(work.margin):
                self._steps += 1
                work.run()
        assert self._nearest is not None
        nearest = self._nearest[1]
        found = self._found or finish(nearest, self.context)
        if self._best > nearest.cost + self.costs.foul / 2 and (taken := as_it_stands(nearest, self.context)):
            found.append(taken)
        if any(work.least < self._best - self.costs.doubt for work in self._queue):
            # The search was cut short, so a legal explanation may have been missed.
            known = hypotheses[0].fouls.turns
            found = [h.but(fouls=h.fouls.doubting(h.fouls.turns - known)) for h in found]
        return found

    def _push(self, least: float, urge: float, work: Callable[[], None], margin: float | None = None) -> None:
        margin = self._margin if margin is None else margin
        if least <= self._limit(margin):
            heapq.heappush(self._queue, _Work(least + urge, -next(self._order), least, margin, self._origin, work))

    def _limit(self, margin: float) -> float:
        return min(self._best + margin, self._best_from.get(self._origin, inf) + min(margin, self.costs.missed_piece))

    def _visit(self, hypothesis: Hypothesis, unfinished: frozenset[Cell] = frozenset()) -> None:
        """`unfinished` are the rooms of a card that explained nothing by itself, so that the next must build on it."""
        game, context = hypothesis.game, self.context
        key = (hypothesis.position(), game.players, hypothesis.turn.begun, hypothesis.fouls.turns, self._origin)
        if self._visited.get(key, inf) <= hypothesis.cost:
            return
        self._visited[key] = hypothesis.cost
        differences = Differences(hypothesis, context)
        tiles = sum([misfit.cost for misfit in differences.misfits if misfit.piece.kind == TILE])
        skipped = self.costs.rare_foul * max(len(differences.turned), differences.turns_to_go)
        distance = hypothesis.cost + tiles + skipped + self.costs.late * len(differences.misfits)
        if (self._nearest is None or distance < self._nearest[0]) and not (
            self._nearest and _has_calls(hypothesis, context)
        ):
            self._nearest = distance, hypothesis
        stop = hypothesis.but(cost=hypothesis.cost + skipped)
        self._push(
            stop.cost + differences.after_move + tiles / 2,
            tiles + _urge(differences),
            partial(self._finish, stop),
        )
        if game.over:
            return
        unexplained = differences.misfits or differences.turned or context.evidence.pending
        if hypothesis.turn.begun or game.done:
            self._continue(differences, True, unfinished)
            if Phase.MOVE in game.done and (differences.after_move or Phase.RECYCLE in game.done):
                least = hypothesis.cost + self.costs.excusable_foul * (Phase.RECYCLE not in game.done)
                self._push(least, _urge(differences), partial(self._abandon, hypothesis), self.costs.doubt)
        elif unexplained and self._may_begin_turn(differences):
            for opened, in_turn in openings(hypothesis, context):
                work = partial(self._open, opened, in_turn)
                self._push(opened.cost, _urge(differences), work, None if in_turn else self.costs.doubt)

    def _may_begin_turn(self, differences: Differences) -> bool:
        """At a recycling, the next player's actions belong to the next checkpoint."""
        context, laid = self.context, differences.laid_already
        tiles = (m for m in differences.misfits if m.piece.kind == TILE and m.cost >= self.costs.missed_piece)
        more_tiles = {misfit.seen for misfit in tiles} == {0, 1}
        return not laid or not context.recyclings or len(laid) < context.recyclings or context.gap or more_tiles

    def _abandon(self, hypothesis: Hypothesis) -> None:
        given_up = abandoned(hypothesis, self.context)
        self._push(given_up.cost, 0.0, partial(self._visit, given_up), self.costs.doubt)

    def _open(self, hypothesis: Hypothesis, in_turn: bool) -> None:
        self._continue(Differences(hypothesis, self.context), in_turn)

    def _continue(self, differences: Differences, in_turn: bool, unfinished: frozenset[Cell] = frozenset()) -> None:
        hypothesis, costs, context = differences.hypothesis, self.costs, self.context
        game, urge = hypothesis.game, _urge(differences)
        able = may_play_card(game)
        moved, carded = Phase.MOVE in game.done, Phase.CARDS in game.done
        least = hypothesis.cost + differences.beyond_move
        if not moved:
            self._push(least, urge, partial(self._moves, differences))
        elif Phase.ACTIVATE not in game.done or not _acted_here(hypothesis, context):
            self._push(least + costs.excusable_foul, urge, partial(self._moves, differences), costs.doubt)
        if not in_turn:
            return
        # Cards come before the move whenever they were seen, unless the move is known from an earlier checkpoint.
        if not context.no_cards and (not carded or not _acted_here(hypothesis, context)):
            least = hypothesis.cost + costs.card + costs.excusable_foul * (carded or not able)
            self._push(
                least,
                urge,
                partial(self._cards, differences, unfinished),
                costs.doubt + costs.card * (able and differences.pending),
            )
        least = hypothesis.cost + differences.after_move
        if Phase.ACTIVATE not in game.done:
            skipped = not moved and game.phase is not Phase.ACTIVATE
            for cell, cost in candidates.activation_candidates(game, differences).items():
                self._push(least + cost + costs.late * skipped, urge, partial(self._activate, hypothesis, cell, cost))
        elif game.activated is not None:
            for recycle in candidates.recycle_candidates(game, differences):
                self._push(least, urge, partial(self._recycle, hypothesis, recycle))

    def _moves(self, differences: Differences) -> None:
        hypothesis, costs = differences.hypothesis, self.costs
        game, ranked = hypothesis.game, defaultdict[bool, list[tuple[float, float, Move]]](list)
        for move, legal, change in candidates.move_candidates(game, differences):
            # A walk into the turret is a little dearer than a subject in the hand.
            unseen = (costs.in_hand + TIE_BREAK) * game.deadly(move.target)
            ranked[legal].append(
                (differences.after_move + change + unseen + costs.excusable_foul * (not legal), unseen, move)
            )
        legal_ones, others = (sorted(moves, key=lambda entry: entry[0]) for moves in (ranked[True], ranked[False]))
        for least, unseen, move in (*legal_ones[:MOVES_TRIED], *others[: MOVES_TRIED // 2]):
            urge = GREED * least + _urge(differences) - GREED * differences.after_move
            self._push(hypothesis.cost + least, urge, partial(self._play, hypothesis, move, unseen))

    def _cards(self, differences: Differences, unfinished: frozenset[Cell]) -> None:
        hypothesis = differences.hypothesis
        for card in candidates.card_candidates(hypothesis.game, differences):
            if unfinished and unfinished.isdisjoint(card.rooms) and card.kind is not Card.TURRET:
                continue
            after = play(hypothesis, card, self.context)
            self._steps += 0.5
            assert after.last is not None
            changes, pending = after.last.changes, self.context.evidence.pending
            left = differences.after_move + sum(differences.change(piece, more) for piece, more in changes.items())
            beyond = sum(differences.change(p, n) for p, n in changes.items() if differences.is_beyond_move(p))
            least = after.cost + min(differences.beyond_move + beyond, self.costs.card)
            # A further card never pays off later, unless it accounts for what a covered room turns out to hold.
            margin = self.costs.doubt + self.costs.card * (bool(changes) and changes.keys() <= pending.keys())
            idle = min(left - differences.after_move, differences.price_change(changes)) > -self.costs.unseen
            rooms = frozenset(piece.cell for piece, more in changes.items() if more > 0 and idle) or frozenset(
                card.rooms * idle
            )
            self._push(
                least,
                _urge(differences) + GREED * (left - differences.after_move),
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
        hypothesis = pay_what_shows(hypothesis, self.context)
        cell = hypothesis.game.activated
        assert cell is not None
        self._play(hypothesis, recycle, price_of_room(hypothesis, self.context.evidence, cell))

    def _finish(self, hypothesis: Hypothesis) -> None:
        self._steps += FINISHING
        for finished in finish(hypothesis, self.context, self._limit(self._margin)):
            if finished.cost <= self._best + self._margin:
                self._found.append(finished)
                self._best = min(self._best, finished.cost)
                self._best_from[self._origin] = min(self._best_from.get(self._origin, inf), finished.cost)


def _urge(differences: Differences) -> float:
    """Among several missed turns, one way through all of them is worth more than many ways through the first."""
    return GREED * differences.after_move + differences.context.costs.foul * max(0, differences.turns_to_go - 1)


def _acted_here(hypothesis: Hypothesis, context: Context) -> bool:
    return any(step.turn == hypothesis.turn.number for step in context.steps_here(hypothesis))


def _has_calls(hypothesis: Hypothesis, context: Context) -> bool:
    return any(step.calls for step in context.steps_here(hypothesis))
