"""Which stories are worth keeping for the next reading."""

from collections.abc import Sequence

from cakeref.referee.model import costs
from cakeref.referee.model.hypothesis import Story
from cakeref.rules import Colour


def cull(stories: Sequence[Story]) -> list[Story]:
    """The cheapest stories, one for each position unless they disagree about the cards in hand.

    A far-fetched story with a card to spare would be revived to explain away the next foul. It goes, and only leaves
    its doubt about that player's hand behind. But one that called a foul where the best spent a card is held in
    reserve: if the player turns out to have that card still, it was a foul after all.
    """
    ranked = sorted(stories, key=lambda story: story.cost)
    ranked[0] = ranked[0].but(in_reserve=False)
    kept: list[Story] = []
    rivals: dict[object, list[int]] = {}
    for story in ranked:
        if story.cost > ranked[0].cost + costs.MARGIN or len(kept) == costs.BEAM:
            break
        same = rivals.setdefault((story.position(), story.game.colours), [])
        if not all(_richer(story, kept[rival]) for rival in same):
            continue
        best = kept[same[0]] if same else story
        if story.cost > best.cost + costs.TOSS_UP:
            reserve = _in_reserve(story, best)
            if reserve is None:
                if story.cost <= best.cost + costs.FAR_FETCHED:
                    kept[same[0]] = best.but(miscounted=best.miscounted | _richer(story, best))
                continue
            story = reserve
        same.append(len(kept))
        kept.append(story)
    return sorted(kept, key=lambda story: story.cost)


def _in_reserve(story: Story, best: Story) -> Story | None:
    if story.accusations != best.accusations + 1:
        return None
    if not story.in_reserve:
        story = story.but(cost=story.cost + costs.HINDSIGHT, in_reserve=True)
    return story if story.cost <= best.cost + costs.DEAREST_RESERVE else None


def _richer(story: Story, other: Story) -> set[Colour]:
    return {player.colour for player in story.game.players if player.cards > other.game.player(player.colour).cards}
