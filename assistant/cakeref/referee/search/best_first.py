"""The search for the cheapest stories that lead to a reading. Its steps are bounded, whatever the table."""

import heapq
import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from cakeref.referee.model import costs
from cakeref.referee.model.context import Occasion
from cakeref.referee.model.evidence import CAKE, ROOM, SUBJECT, Difference, Evidence, Spot
from cakeref.referee.model.hypothesis import Mistake, Story
from cakeref.referee.search.advance import Option, take
from cakeref.referee.search.beam import cull
from cakeref.referee.search.differences import Clues
from cakeref.referee.search.misreads import as_it_stands, at_rest, blame, strangeness
from cakeref.referee.search.options import Options
from cakeref.referee.search.takebacks import second_thoughts
from cakeref.rules import Phase, Rule, Token

GREED = 0.05  # how strongly the search prefers stories that have less left to explain
SPECULATIVE_MARGIN = 0.5


def explain(stories: Sequence[Story], evidence: Evidence, occasion: Occasion) -> list[Story]:
    """The best ways to carry these stories on to the reading, the cheapest first. There is always one."""
    found = _carry_on([story for story in stories if not story.in_reserve], evidence, occasion)
    # A story in reserve is so far behind that a common search would drop it at the first surprise.
    if reserves := [story for story in stories if story.in_reserve]:
        search = _Search(evidence, occasion, reserves[0].cost)
        search.run(reserves, costs.EVIDENT_STEPS // 2, 2 * costs.CARD, speculate=False)
        found += search.survivors()
    return cull(found)


def _carry_on(stories: Sequence[Story], evidence: Evidence, occasion: Occasion) -> list[Story]:
    search = _Search(evidence, occasion, stories[0].cost)
    best = stories[0]
    margin = costs.MARGIN / 2 if best.adrift else costs.MARGIN  # with so little known, near misses are countless
    search.run(stories, costs.EVIDENT_STEPS, margin, speculate=False)
    if search.best > best.cost + costs.PROMISED:
        redone = list(second_thoughts(best, evidence, occasion))
        search.run(redone, costs.EVIDENT_STEPS // 2, costs.CARD, speculate=False)
    if search.best > best.cost + costs.CARD + costs.UNSEEN:
        # What looks like a card and the move may be two cards, with the move still to come.
        spare = best.game.player(best.game.turn).cards > 1 and not best.adrift
        search.run(stories, costs.SPECULATIVE_STEPS, SPECULATIVE_MARGIN + 2 * costs.CARD * spare, speculate=True)
    elif search.leaves_rewards_unpaid():  # cheap so far, but a foul once the next player acts
        search.run(stories, costs.SPECULATIVE_STEPS // 2, costs.foul(Rule.REWARD_MISSING), speculate=True)
    return search.survivors()


class _Fork(NamedTuple):
    """A story whose options are yet to be listed."""

    story: Story
    clues: Clues
    urge: float
    listed: float = -1.0  # those up to this cost have been


class _Search:
    def __init__(self, evidence: Evidence, occasion: Occasion, cost_so_far: float) -> None:
        self.evidence, self.occasion, self.cost_so_far = evidence, occasion, cost_so_far
        self.best = math.inf
        self._ends: list[tuple[float, int, Story, float, dict[Spot, Mistake]]] = []
        self._nearest: tuple[float, Story, Difference] | None = None
        self._order = count()

    def run(self, stories: Sequence[Story], steps: int, margin: float, speculate: bool) -> None:
        queue: list[tuple[float, int, float, Story | Option | _Fork]] = []
        visited: dict[object, float] = {}

        def push(least: float, urge: float, item: Story | Option | _Fork) -> None:
            if least <= self._limit(margin):
                heapq.heappush(queue, (least + urge, -next(self._order), least, item))

        for story in stories:
            push(story.cost, 0.0, story)
        while queue and steps:
            _, _, least, item = heapq.heappop(queue)
            if least > self._limit(margin):
                continue
            steps -= 1
            if isinstance(item, _Fork):
                # Fouls are many and seldom needed, so they are not even listed until the legal options have run out.
                story, clues, urge, listed = item
                limit = min(self._limit(margin), story.cost + costs.CHEAPEST_FOUL - 0.1 if listed < 0 else math.inf)
                for option in Options(story, clues, self.occasion, limit, speculate):
                    if listed < (cost := option.story.cost + option.cost) <= limit:
                        push(max(least, cost), urge, option)
                if listed < 0:
                    push(story.cost + costs.CHEAPEST_FOUL, urge, item._replace(listed=limit))
                continue
            story = item if isinstance(item, Story) else take(item, self.occasion)
            key = (story.position(), story.game.players)
            if visited.get(key, math.inf) <= story.cost:
                continue
            visited[key] = story.cost
            difference = self.evidence.difference(story.game.lab)
            left = self._end(story, difference)
            least = story.cost + min(left, least_to_come(story, difference, self.evidence, self.occasion))
            if difference and least <= self._limit(margin):
                urge = GREED * sum([self.evidence.price(spot, difference) for spot in difference])
                push(least, urge, _Fork(story, Clues(story.game, self.evidence, difference), urge))

    def _limit(self, margin: float) -> float:
        """The dearest story worth trying. A surprising reading has so many rivals that only the near ones are."""
        return self.best + max(margin / 2, margin - (self.best - self.cost_so_far) / 2)

    def _end(self, story: Story, difference: Difference) -> float:
        """Note that the story could stop here, and say what that would cost."""
        left, mistakes = blame(story, difference, self.evidence, self.occasion)
        total = story.cost + left
        if total <= self.best + costs.MARGIN:
            self._ends.append((total, next(self._order), story, left, mistakes))
            self.best = min(self.best, total)
        distance = story.cost + strangeness(difference)
        if not story.fouled and not story.redone and (self._nearest is None or distance < self._nearest[0]):
            self._nearest = (distance, story, difference)
        return left

    def leaves_rewards_unpaid(self) -> bool:
        wake = min(self._ends)[2].wake
        return wake is not None and bool(wake.owed) and wake.charge is None

    def survivors(self) -> list[Story]:
        ends = sorted(end for end in self._ends if end[0] <= self.best + costs.MARGIN)
        stories = [
            at_rest(story, left, mistakes, self.occasion) for _, _, story, left, mistakes in ends[: 4 * costs.BEAM]
        ]
        if self._nearest and (adopted := as_it_stands(*self._nearest[1:], self.evidence, self.occasion)):
            ignored = ends[0][3] >= costs.IGNORED_READING  # then anything is better than being stuck
            stories.append(adopted.but(cost=min(adopted.cost, self.best - 1)) if ignored else adopted)
        return stories


def least_to_come(story: Story, difference: Difference, evidence: Evidence, occasion: Occasion) -> float:
    """Roughly the least that the rest of the difference will cost. Without it the search would try every dead end."""
    game = story.game
    if story.adrift or evidence.corrected or occasion.answers or game.character is not None:
        return 0.0
    moved, turret = Phase.MOVE in game.done, evidence.lab.find(Token.TURRET)
    landings = (*game.new_edge, *(story.wake.edge if story.wake else ()), turret)
    lifted = any(spot.kind == ROOM and excess < 0 for spot, excess in difference.items())
    cleared = (turret, game.activated, *(() if lifted else game.old_edge))
    stuck = 0.0
    for spot, excess in difference.items():
        cell, kind, colour = spot
        if cell not in game.lab or spot in story.mistakes or (story.loose and any(spot == p.spot for p in story.loose)):
            continue
        if kind in (SUBJECT, CAKE) and cell not in (landings if excess > 0 else cleared):
            beyond_a_move = kind == SUBJECT and colour != game.turn and story.begun
            stuck += evidence.price(spot, difference) * (moved or beyond_a_move)
    if not moved or occasion.gap:
        return min(stuck, 0.0 if occasion.gap else costs.CARD)
    return min(stuck, costs.CHARACTER_FOUL if story.unnamed else costs.TWO_TURNS_IN_ONE_REACH)
