"""The search for the cheapest stories that lead to a reading. Its steps are bounded, whatever the table."""

import heapq
import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from cakeref.referee.model import costs
from cakeref.referee.model.context import Context
from cakeref.referee.model.evidence import CAKE, ROOM, SUBJECT, Difference, Evidence, PieceAt
from cakeref.referee.model.hypothesis import Hypothesis, Mistake
from cakeref.referee.search.advance import Option, take
from cakeref.referee.search.beam import cull
from cakeref.referee.search.differences import Differences
from cakeref.referee.search.misreads import as_it_stands, at_rest, misread_cost, strangeness
from cakeref.referee.search.options import Options
from cakeref.referee.search.takebacks import takebacks
from cakeref.rules import Phase, Rule, Token

GREED = 0.05  # how strongly the search prefers stories that have less left to explain
SPECULATIVE_MARGIN = 0.5


def explain(hypotheses: Sequence[Hypothesis], evidence: Evidence, context: Context) -> list[Hypothesis]:
    """The best ways to carry these stories on to the reading, the cheapest first. There is always one."""
    found = _carry_on([hypothesis for hypothesis in hypotheses if not hypothesis.in_reserve], evidence, context)
    # A story in reserve is so far behind that a common search would drop it at the first surprise.
    if reserves := [hypothesis for hypothesis in hypotheses if hypothesis.in_reserve]:
        search = _Search(evidence, context, reserves[0].cost)
        search.run(reserves, costs.EVIDENT_STEPS // 2, 2 * costs.CARD, speculate=False)
        found += search.survivors()
    return cull(found)


def _carry_on(hypotheses: Sequence[Hypothesis], evidence: Evidence, context: Context) -> list[Hypothesis]:
    search = _Search(evidence, context, hypotheses[0].cost)
    best = hypotheses[0]
    margin = costs.MARGIN / 2 if best.adrift else costs.MARGIN  # with so little known, near misses are countless
    search.run(hypotheses, costs.EVIDENT_STEPS, margin, speculate=False)
    if search.best > best.cost + costs.PROMISED:
        redone = list(takebacks(best, evidence, context))
        search.run(redone, costs.EVIDENT_STEPS // 2, costs.CARD, speculate=False)
    if search.best > best.cost + costs.CARD + costs.UNSEEN:
        # What looks like a card and the move may be two cards, with the move still to come.
        spare = best.game.player(best.game.turn).cards > 1 and not best.adrift
        search.run(hypotheses, costs.SPECULATIVE_STEPS, SPECULATIVE_MARGIN + 2 * costs.CARD * spare, speculate=True)
    elif search.leaves_rewards_unpaid():  # cheap so far, but a foul once the next player acts
        search.run(hypotheses, costs.SPECULATIVE_STEPS // 2, costs.foul(Rule.REWARD_MISSING), speculate=True)
    return search.survivors()


class _Fork(NamedTuple):
    """A story whose options are yet to be listed."""

    hypothesis: Hypothesis
    clues: Differences
    urge: float
    listed: float = -1.0  # those up to this cost have been


class _Search:
    def __init__(self, evidence: Evidence, context: Context, cost_so_far: float) -> None:
        self.evidence, self.context, self.cost_so_far = evidence, context, cost_so_far
        self.best = math.inf
        self._ends: list[tuple[float, int, Hypothesis, float, dict[PieceAt, Mistake]]] = []
        self._nearest: tuple[float, Hypothesis, Difference] | None = None
        self._order = count()

    def run(self, hypotheses: Sequence[Hypothesis], steps: int, margin: float, speculate: bool) -> None:
        queue: list[tuple[float, int, float, Hypothesis | Option | _Fork]] = []
        visited: dict[object, float] = {}

        def push(least: float, urge: float, item: Hypothesis | Option | _Fork) -> None:
            if least <= self._limit(margin):
                heapq.heappush(queue, (least + urge, -next(self._order), least, item))

        for hypothesis in hypotheses:
            push(hypothesis.cost, 0.0, hypothesis)
        while queue and steps:
            _, _, least, item = heapq.heappop(queue)
            if least > self._limit(margin):
                continue
            steps -= 1
            if isinstance(item, _Fork):
                # Fouls are many and seldom needed, so they are not even listed until the legal options have run out.
                hypothesis, clues, urge, listed = item
                limit = min(
                    self._limit(margin), hypothesis.cost + costs.CHEAPEST_FOUL - 0.1 if listed < 0 else math.inf
                )
                for option in Options(hypothesis, clues, self.context, limit, speculate):
                    if listed < (cost := option.hypothesis.cost + option.cost) <= limit:
                        push(max(least, cost), urge, option)
                if listed < 0:
                    push(hypothesis.cost + costs.CHEAPEST_FOUL, urge, item._replace(listed=limit))
                continue
            hypothesis = item if isinstance(item, Hypothesis) else take(item, self.context)
            key = (hypothesis.position(), hypothesis.game.players)
            if visited.get(key, math.inf) <= hypothesis.cost:
                continue
            visited[key] = hypothesis.cost
            difference = self.evidence.difference(hypothesis.game.lab)
            left = self._end(hypothesis, difference)
            least = hypothesis.cost + min(left, remaining_cost(hypothesis, difference, self.evidence, self.context))
            if difference and least <= self._limit(margin):
                urge = GREED * sum([self.evidence.price(spot, difference) for spot in difference])
                push(least, urge, _Fork(hypothesis, Differences(hypothesis.game, self.evidence, difference), urge))

    def _limit(self, margin: float) -> float:
        """The dearest story worth trying. A surprising reading has so many rivals that only the near ones are."""
        return self.best + max(margin / 2, margin - (self.best - self.cost_so_far) / 2)

    def _end(self, hypothesis: Hypothesis, difference: Difference) -> float:
        """Note that the story could stop here, and say what that would cost."""
        left, mistakes = misread_cost(hypothesis, difference, self.evidence, self.context)
        total = hypothesis.cost + left
        if total <= self.best + costs.MARGIN:
            self._ends.append((total, next(self._order), hypothesis, left, mistakes))
            self.best = min(self.best, total)
        distance = hypothesis.cost + strangeness(difference)
        if not hypothesis.fouled and not hypothesis.redone and (self._nearest is None or distance < self._nearest[0]):
            self._nearest = (distance, hypothesis, difference)
        return left

    def leaves_rewards_unpaid(self) -> bool:
        last_recycle = min(self._ends)[2].last_recycle
        return last_recycle is not None and bool(last_recycle.owed) and last_recycle.charge is None

    def survivors(self) -> list[Hypothesis]:
        ends = sorted(end for end in self._ends if end[0] <= self.best + costs.MARGIN)
        hypotheses = [
            at_rest(hypothesis, left, mistakes, self.context)
            for _, _, hypothesis, left, mistakes in ends[: 4 * costs.BEAM]
        ]
        if self._nearest and (adopted := as_it_stands(*self._nearest[1:], self.evidence, self.context)):
            ignored = ends[0][3] >= costs.IGNORED_READING  # then anything is better than being stuck
            hypotheses.append(adopted.but(cost=min(adopted.cost, self.best - 1)) if ignored else adopted)
        return hypotheses


def remaining_cost(hypothesis: Hypothesis, difference: Difference, evidence: Evidence, context: Context) -> float:
    """Roughly the least that the rest of the difference will cost. Without it the search would try every dead end."""
    game = hypothesis.game
    if hypothesis.adrift or evidence.corrected or context.answers or game.character is not None:
        return 0.0
    moved, turret = Phase.MOVE in game.done, evidence.lab.find(Token.TURRET)
    landings = (*game.new_edge, *(hypothesis.last_recycle.edge if hypothesis.last_recycle else ()), turret)
    lifted = any(spot.kind == ROOM and excess < 0 for spot, excess in difference.items())
    cleared = (turret, game.activated, *(() if lifted else game.old_edge))
    stuck = 0.0
    for spot, excess in difference.items():
        cell, kind, colour = spot
        if (
            cell not in game.lab
            or spot in hypothesis.mistakes
            or (hypothesis.loose and any(spot == p.spot for p in hypothesis.loose))
        ):
            continue
        if kind in (SUBJECT, CAKE) and cell not in (landings if excess > 0 else cleared):
            beyond_a_move = kind == SUBJECT and colour != game.turn and hypothesis.begun
            stuck += evidence.price(spot, difference) * (moved or beyond_a_move)
    if not moved or context.gap:
        return min(stuck, 0.0 if context.gap else costs.CARD)
    return min(stuck, costs.CHARACTER_FOUL if hypothesis.unnamed else costs.TWO_TURNS_IN_ONE_REACH)
