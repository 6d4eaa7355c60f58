"""Decides which of the cards that come to rest in view is the top card of the discard pile."""

from dataclasses import dataclass, field, replace

from cakeref.reading import TopCard
from cakeref.vision.cards.appearance import corners_of, distance, overlap
from cakeref.vision.cards.seen_card import SeenCard

RESUMED = -1.0  # the time of whatever was seen before this source began
MIN_OVERLAP = 0.15  # of a card with the one that it was laid on
NUDGED = 1.2  # card lengths by which a card is pushed about without being played
DRAWN = 0.02  # card lengths within which the next card of a draw pile lies
TAKEN_BACK_SECONDS = 10.0  # for less than that, the top card was only lifted to be read
MAX_STACKS = 40


def seen_until(top: TopCard, time: float) -> TopCard:
    return replace(top, seen=max(top.since, min(top.seen, time)))


@dataclass(eq=False)
class Stack:
    """One place on the table where cards lie. It may be the pile, the draw pile or somebody's hand."""

    card: SeenCard  # the uppermost
    from_start: bool
    laid: int = 1
    beneath: list[SeenCard] = field(default_factory=list)


class DiscardPile:
    def __init__(self, top: TopCard | None = None) -> None:
        self.top = top
        self.stacks: list[Stack] = []
        self.stack: Stack | None = None  # the one that is the pile
        self._top_card: SeenCard | None = None  # that `top` describes. It differs from the pile's if it was held up.

    def refresh(self) -> None:
        """Takes over what further looks at the top card have shown."""
        if self.top and (card := self._top_card):
            name, seen = card.name or self.top.name, max(card.seen, self.top.seen)
            others = (other for other in card.likeliest if other != name)
            self.top = replace(self.top, name=name, likeliest=(name, *others) if name else card.likeliest, seen=seen)

    def stack_under(self, card: SeenCard) -> Stack | None:
        shares = {stack: overlap(corners_of(card.pose), corners_of(stack.card.pose)) for stack in self.stacks}
        return max((stack for stack in shares if shares[stack] > MIN_OVERLAP), key=shares.__getitem__, default=None)

    def hold_up(self, card: SeenCard, start: float) -> None:
        if self.top and self.top.name == card.name:
            self.top = replace(self.top, seen=card.seen)
        elif not (self.stack and any(_same(card, old) for old in self.stack.beneath)):
            self._report(card, self.top.seen if self.top else start)

    def lay(self, card: SeenCard, from_start: bool, last_bare: float, pile_is_gone: bool) -> bool:
        """Takes a card that has come to rest. False if it is too early to say what that means."""
        pile, under = self.stack, self.stack_under(card)
        was_played = bool(pile and any(_same(card, old) for old in pile.beneath))
        if self._is_top(card):  # the pile was slid, or the card that was held up or recorded is found on it
            self.stack = self._put(card, pile or under, from_start=False)
            self._top_card = card
        elif pile and _same(card, pile.card):
            pile.card = card
        elif pile and under is pile:
            if was_played and card.seen - max(card.since, pile.card.seen) < TAKEN_BACK_SECONDS:
                return False
            self._play(card, pile, last_bare)
        elif was_played and pile:  # the top card was carried off, so the next may be laid here
            self._put(card, under, from_start=False)
        else:
            self._lay_elsewhere(card, under, from_start, last_bare, pile_is_gone)
        return True

    def _lay_elsewhere(
        self, card: SeenCard, under: Stack | None, from_start: bool, last_bare: float, pile_is_gone: bool
    ) -> None:
        pile = self.stack
        origin = next((stack for stack in self.stacks if _same(card, stack.card)), None)
        if origin and (pile or from_start or distance(origin.card.pose, card.pose) < NUDGED):
            origin.card = card
            return
        if origin:
            self.stacks.remove(origin)
        if pile and pile_is_gone and not under:
            self._play(card, pile, last_bare)
        elif not from_start and self._starts_pile(card, under):
            self._play(card, under, under.card.seen if under else last_bare)
        else:
            self._put(card, under, from_start)

    def _starts_pile(self, card: SeenCard, under: Stack | None) -> bool:
        """The first place where a card arrives is the pile, until another shows that it has the better claim."""
        pile = self.stack
        if under and under.from_start:
            return not pile and distance(under.card.pose, card.pose) > DRAWN
        if not pile:
            return True
        return under is not None and (pile.laid == 1 or any(_same(under.card, old) for old in pile.beneath))

    def _play(self, card: SeenCard, stack: Stack | None, last_bare: float) -> None:
        self.stack = self._put(card, stack, from_start=False)
        self._report(card, self.top.seen if self.top else last_bare)

    def _put(self, card: SeenCard, stack: Stack | None, from_start: bool) -> Stack:
        if stack is None:
            stack = Stack(card, from_start)
            self.stacks = [
                *(old for old in self.stacks if old is self.stack or old in self.stacks[-MAX_STACKS:]),
                stack,
            ]
        elif not _same(card, stack.card):
            stack.beneath = [*(old for old in stack.beneath[-2:] if not _same(card, old)), stack.card]
            stack.laid += 1
        stack.card = card
        return stack

    def _is_top(self, card: SeenCard) -> bool:
        if self._top_card:
            return _same(card, self._top_card)
        top = self.top
        return bool(top and (card.name == top.name if top.name else card.likeliest[:1] == top.likeliest[:1]))

    def _report(self, card: SeenCard, laid_after: float) -> None:
        since = card.since if not self.top or card.since > self.top.since else card.seen
        self._top_card = card
        self.top = TopCard(card.name, card.likeliest, max(0.0, min(laid_after, since)), since, card.seen)


def _same(card: SeenCard, known: SeenCard) -> bool:
    return known.is_shown_by(card.name, card.cells)
