"""The search for the cheapest stories that lead to a reading. It takes a bounded number of steps, whatever the table."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count

from assistant.referee import costs
from assistant.referee.advance import Option, take
from assistant.referee.clues import Clues
from assistant.referee.events import Answer
from assistant.referee.evidence import CAKE, SUBJECT, Difference, Evidence, Spot
from assistant.referee.occasion import Occasion
from assistant.referee.options import Options
from assistant.referee.resting import as_it_stands, at_rest, blame, strangeness
from assistant.referee.story import Aside, Deed, Mistake, Rest, Story
from assistant.referee.verdict import News
from assistant.rules import Phase, Recycle, Token

GREED = 0.25  # how strongly the search prefers stories that have less left to explain
SPECULATIVE_MARGIN = 0.5
MOST_RESTS_REDONE = 8


def explain(stories: Sequence[Story], evidence: Evidence, occasion: Occasion) -> list[Story]:
    """The best ways to carry these stories on to the reading, the cheapest first. There is always one."""
    search = _Search(evidence, occasion)
    best = stories[0]
    search.run(stories, costs.EVIDENT_STEPS, costs.MARGIN, speculate=False)
    if search.best > best.cost + costs.PROMISED:
        redone = list(_second_thoughts(best, evidence, occasion))
        search.run(redone, costs.EVIDENT_STEPS // 2, costs.CARD, speculate=False)
    if search.best > best.cost + costs.CARD + costs.UNSEEN:
        search.run(stories, costs.SPECULATIVE_STEPS, SPECULATIVE_MARGIN, speculate=True)
    return search.survivors()


class _Search:
    def __init__(self, evidence: Evidence, occasion: Occasion) -> None:
        self.evidence, self.occasion = evidence, occasion
        self.best = float("inf")
        self._ends: list[tuple[float, int, Story, float, dict[Spot, Mistake]]] = []
        self._nearest: tuple[float, Story, Difference] | None = None
        self._order = count()

    def run(self, stories: Sequence[Story], steps: int, margin: float, speculate: bool) -> None:
        queue: list[tuple[float, int, Story | Option]] = [(story.cost, next(self._order), story) for story in stories]
        heapq.heapify(queue)
        visited: dict[object, float] = {}
        while queue and steps:
            item = heapq.heappop(queue)[2]
            if (item.cost if isinstance(item, Story) else item.story.cost + item.cost) > self.best + margin:
                continue
            steps -= 1
            story = item if isinstance(item, Story) else take(item, self.occasion)
            key = (story.position(), story.game.players)
            if visited.get(key, float("inf")) <= story.cost:
                continue
            visited[key] = story.cost
            difference = self.evidence.difference(story.game.lab)
            left = self._end(story, difference)
            limit = self.best + margin
            if not difference or story.cost + self._least_to_come(story, difference, left) > limit:
                continue
            if story.cost + left == self.best and left <= costs.PACKING_AWAY and story.game.over and not story.wake:
                continue
            clues = Clues(story.game, self.evidence, difference)
            urge = GREED * sum([self.evidence.price(*entry) for entry in difference.items()])
            for option in Options(story, clues, self.occasion, limit, speculate):
                if (cost := option.story.cost + option.cost) <= limit:
                    heapq.heappush(queue, (cost + urge, next(self._order), option))

    def _end(self, story: Story, difference: Difference) -> float:
        """Note that the story could stop here, and say what that would cost."""
        left, mistakes = blame(story, difference, self.evidence, self.occasion)
        total = story.cost + left
        if total <= self.best + costs.MARGIN:
            self._ends.append((total, next(self._order), story, left, mistakes))
            self.best = min(self.best, total)
        distance = story.cost + 2 * costs.LOST_PIECE * strangeness(difference)
        if not story.fouled and not story.redone and (self._nearest is None or distance < self._nearest[0]):
            self._nearest = (distance, story, difference)
        return left

    def _least_to_come(self, story: Story, difference: Difference, left: float) -> float:
        """After the move, a piece that has changed rooms in mid-lab needs a foul, a misreading or another turn."""
        game = story.game
        if Phase.MOVE not in game.done or self.occasion.gap or story.adrift or story.unnamed or story.loose:
            return 0.0
        if self.evidence.corrected or self.occasion.answers or game.character is not None:
            return 0.0
        open_rooms = (*game.new_edge, *game.old_edge, self.evidence.lab.find(Token.TURRET))
        stuck = 0.0
        for spot, excess in difference.items():
            cell = spot.cell
            if (
                spot.kind in (SUBJECT, CAKE)
                and cell not in open_rooms
                and cell in game.lab
                and spot not in story.mistakes
            ):
                if not (story.wake and cell in story.wake.edge):
                    stuck += self.evidence.price(spot, excess)
        return min(stuck, left, costs.TWO_TURNS_IN_ONE_REACH)

    def survivors(self) -> list[Story]:
        ends = sorted(end for end in self._ends if end[0] <= self.best + costs.MARGIN)
        stories = [
            at_rest(story, left, mistakes, self.occasion) for _, _, story, left, mistakes in ends[: 4 * costs.BEAM]
        ]
        if self._nearest and (adopted := as_it_stands(*self._nearest[1:], self.evidence, self.occasion)):
            stories.append(adopted)
        return cull(stories)


def cull(stories: Sequence[Story]) -> list[Story]:
    """The cheapest stories. One goes if a cheaper one has reached the same position with at least as many cards."""
    ranked = sorted(stories, key=lambda story: story.cost)
    kept: list[Story] = []
    hands: dict[object, list[list[int]]] = {}
    for story in ranked:
        if story.cost > ranked[0].cost + costs.MARGIN or len(kept) == costs.BEAM:
            break
        hand = [player.cards for player in sorted(story.game.players)]
        rivals = hands.setdefault((story.position(), story.game.colours), [])
        if not any(all(theirs >= ours for theirs, ours in zip(rival, hand, strict=True)) for rival in rivals):
            rivals.append(hand)
            kept.append(story)
    return kept


def _second_thoughts(story: Story, evidence: Evidence, occasion: Occasion) -> Iterator[Story]:
    """The story as it stood at earlier rests of this turn and the last, ready to go on differently."""
    fouled = promised = recycled = acted = False
    rests = 0
    for past in story.back():
        note = past.note
        if past.turn < story.turn - 1 or rests == MOST_RESTS_REDONE:
            return
        if isinstance(note, Deed):
            acted = True
            recycled |= isinstance(note.action, Recycle)
            fouled |= bool(note.calls)
            promised |= any(occasion.answers.get(call.id(note.moment)) is Answer.WILL_FIX for call in note.calls)
        elif isinstance(note, Rest):
            if acted:
                acted, rests = False, rests + 1
                left, _ = blame(past, evidence.difference(past.game.lab), evidence, occasion)
                exact = left < costs.CARD and not past.game.over
                cost = costs.TAKE_BACK if exact else costs.REDO + costs.REDO_RECYCLING * recycled
                cost = (costs.PROMISED if promised else cost) + 0.1 * rests
                news = News.PUT_RIGHT if fouled else News.TAKE_BACK if exact else None
                aside = Aside(occasion.moment, news, story)
                yield past.then(aside, story.cost - past.cost + cost, redone=not promised)
            if note.firm:
                return
