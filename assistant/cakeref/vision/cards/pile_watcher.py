"""Takes the pictures of a game one by one, and keeps the top card of the discard pile up to date."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cakeref.deck import Deck
from cakeref.reading import TopCard
from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import Array, Pose, centre_of, correlation, distance
from cakeref.vision.cards.card_spotter import HELD_RATIO, TABLE_LENGTHS, CardSpotter
from cakeref.vision.cards.comparison import cells_of
from cakeref.vision.cards.deck_model import DeckModel, model_of
from cakeref.vision.cards.discard_pile import RESUMED, DiscardPile, seen_until
from cakeref.vision.cards.frame_search import FrameSearch
from cakeref.vision.cards.recognition import Sighting
from cakeref.vision.cards.seen_card import SeenCard
from cakeref.vision.cards.table_changes import TableChanges
from cakeref_calibration.view import HEXAGON, Coords, View, plane_points

SAMPLE_SECONDS, QUIET_SAMPLE_SECONDS = 0.15, 0.35  # the second while nothing happens to the pile
UNCHANGED = 0.9  # the correlation of two looks at a place where nothing has happened
SAME_LOOK = 0.97  # the correlation from which another look can tell nothing new
MIN_STILL_SHARE = 0.6  # of the pile, for it to be searched
SEARCH_SECONDS, HELD_SEARCH_SECONDS = 0.55, 2.0  # between searches of the rest of the table, and for a card held up
# The allowance for those searches, in places. Once the pile is in sight, they only find cards that are held up.
WORK_PER_SECOND, WORK_BESIDE_PILE, MAX_SAVED_WORK = 2500, 600, 25000
PILE_LOST_SECONDS = 4.0

# How long a card must be at rest. One in a hand is seldom still for long, and is seldom whole.
ON_PILE_SECONDS, ELSEWHERE_SECONDS, UNNAMED_SECONDS, HELD_SECONDS = 0.3, 0.9, 1.5, 0.7
FOLLOW_SECONDS, FORGET_SECONDS = 2.0, 30.0  # after the last look at a card that has not yet come to rest
SURVEY_SECONDS = 1.0  # after the camera was set up, in which a card that is found was there already


class PileWatcher:
    def __init__(self) -> None:
        self._deck: Deck = ()
        self._model: DeckModel | None = None
        self._pile, self._table = DiscardPile(), TableChanges()
        self._arriving: list[SeenCard] = []
        self._searched_pile: Array | None = None  # how the pile's place looked when it was last searched
        self._start = self._time = self._searched_at = self._held_searched_at = self._set_up_at = -math.inf
        self._saved_work = 0.0

    @property
    def top(self) -> TopCard | None:
        return self._pile.top

    def resume(self, recorded: TopCard | None) -> None:
        self._pile = DiscardPile(recorded and replace(recorded, laid_after=RESUMED, since=RESUMED, seen=RESUMED))
        self._table, self._arriving, self._start, self._time = TableChanges(), [], -math.inf, -math.inf

    def mark_seen(self, time: float) -> None:
        """For a picture that is the same as the last."""
        if self._model and self._pile.stack and self._pile.stack.card.seen >= self._time:
            self._pile.stack.card.seen = time
            self._pile.refresh()

    def mark_unseen_since(self, time: float) -> None:
        """For a picture that has shown nothing current since then."""
        pile = self._pile
        for stack in pile.stacks:
            stack.card.seen = min(stack.card.seen, time)
        pile.top, self._time = pile.top and seen_until(pile.top, time), max(self._time, math.nextafter(time, math.inf))

    def update(
        self, deck: Deck, image: Image, time: float, view: View | None, rooms: Sequence[Coords], photograph: bool
    ) -> None:
        """`view` gives the table's plane, and `rooms` the part of it that the lab covers."""
        if deck is not self._deck:
            self._learn(deck)
        model, passed = self._model, time - self._time
        if model is None or (passed <= 0 if photograph else 0 <= passed < self._sample_seconds()):
            return
        self._start, self._time = time if self._start == -math.inf else self._start, time
        view = view and view.resized(image.shape[1::-1])
        spotter = CardSpotter(model, self._search, image, view)
        lab = view.to_pixels(plane_points(rooms)[:, None] + HEXAGON / 2).reshape(-1, 2) if view else np.zeros((0, 2))
        self._move(self._table.update(spotter.grey, time, lab, photograph))
        sightings = self._follow(spotter, photograph) + self._search_changes(spotter, passed, photograph)
        for sighting in sightings:
            self._take(model, spotter, sighting, photograph)
        self._settle(photograph)
        self._pile.refresh()

    def _sample_seconds(self) -> float:
        stack = self._pile.stack
        arriving = any(self._time - card.seen < FOLLOW_SECONDS for card in self._arriving)
        return SAMPLE_SECONDS if arriving or (stack and stack.card.seen < self._time) else QUIET_SAMPLE_SECONDS

    def _learn(self, deck: Deck) -> None:
        self._deck, model = deck, model_of(deck)
        if model and model is not self._model:
            self._search, self._table, self._searched_pile = FrameSearch(model), TableChanges(), None
        self._model = model

    def _move(self, motion: Pose | None) -> None:
        if motion is None:
            self._set_up_at, self._searched_at, self._saved_work = self._time, -math.inf, math.inf
            return
        for card in (*self._arriving, *(stack.card for stack in self._pile.stacks)):
            card.pose, card.resting_pose = motion @ card.pose, motion @ card.resting_pose

    def _follow(self, spotter: CardSpotter, photograph: bool) -> list[Sighting]:
        """Looks again at the pile, and at the cards that may be coming to rest."""
        followed = [card for card in self._arriving if self._time - card.seen < FOLLOW_SECONDS]
        sightings = [seen for card in followed if (seen := self._look_again(spotter, card))]
        if not self._pile.stack:
            return sightings
        card = self._pile.stack.card
        cells = cells_of(spotter.image, card.pose)
        if card.is_shown_by(None, cells):  # A hand may rest on part of it.
            card.seen = self._time
            if card.latest.whole and correlation(cells, card.latest.cells) > (UNCHANGED if card.name else SAME_LOOK):
                self._searched_pile = None
                return sightings
        searched = self._searched_pile is not None and correlation(cells, self._searched_pile) > UNCHANGED
        if (searched and not photograph) or self._table.still_share(card.pose) < MIN_STILL_SHARE:
            return sightings
        seen = spotter.at(card.pose)
        if seen and seen.whole and card.is_shown_by(seen.name, seen.cells):
            return [*sightings, seen]
        self._searched_pile = cells
        return [*sightings, *filter(None, [seen]), *spotter.around(card.pose)]

    @staticmethod
    def _look_again(spotter: CardSpotter, card: SeenCard) -> Sighting | None:
        cells = cells_of(spotter.image, card.pose)
        if correlation(cells, card.latest.cells) > SAME_LOOK:
            return replace(card.latest, pose=card.pose)
        return spotter.at(card.pose)

    def _search_changes(self, spotter: CardSpotter, passed: float, photograph: bool) -> list[Sighting]:
        """Busy hands could keep this going all the time, so it has an allowance, and the rest waits its turn."""
        survey = photograph or self._saved_work == math.inf
        stack = self._pile.stack
        rate = WORK_BESIDE_PILE if stack and self._time - stack.card.seen < PILE_LOST_SECONDS else WORK_PER_SECOND
        self._saved_work = min(self._saved_work + rate * abs(passed), MAX_SAVED_WORK)
        if not survey and (self._saved_work <= 0 or 0 <= self._time - self._searched_at < SEARCH_SECONDS):
            return []
        table, length, sightings = self._table, self._card_length(spotter), []
        self._searched_at, spotter.work, failures = self._time, 0, 4 if survey else 1
        for place in table.unsearched_places(
            with_lab=survey or abs(self._time - self._held_searched_at) > HELD_SEARCH_SECONDS
        ):
            if spotter.work > self._saved_work and not survey:
                break
            if place.large:
                sightings += spotter.held_up(table, place.new, length, failures)
                self._held_searched_at = self._time
            else:
                sightings += spotter.on_table(table, place.new, length, failures)
            table.mark_searched(place)
        self._saved_work -= 0 if survey else spotter.work
        return sightings

    def _card_length(self, spotter: CardSpotter) -> float | None:
        """On the table, in tile sides."""
        stack = self._pile.stack
        trusted = stack and stack.card.name and stack.card.seen >= self._set_up_at
        return spotter.table_length(stack.card.pose) if stack and trusted else None

    def _take(self, model: DeckModel, spotter: CardSpotter, sighting: Sighting, photograph: bool) -> None:
        lying = [stack.card for stack in self._pile.stacks]
        for card in (*lying, *self._arriving):
            near = distance(card.pose, sighting.pose) < (1 if card.held else 0.3)
            if near and card.is_shown_by(sighting.name, sighting.cells):
                if card.seen < self._time or photograph or card in lying:
                    card.add(sighting, self._time, photograph)
                return
        if any(card.may_be(sighting) for card in lying):
            return
        length = self._card_length(spotter)
        held = spotter.table_length(sighting.pose) > (HELD_RATIO * length if length else TABLE_LENGTHS[-1] * 1.07)
        card = SeenCard(model, sighting, self._time, held)
        if photograph:
            card.add(sighting, self._time, photograph)
        self._arriving = [*(old for old in self._arriving if distance(old.pose, card.pose) > 0.1), card]

    def _settle(self, photograph: bool) -> None:
        pile, table = self._pile, self._table
        self._arriving = [card for card in self._arriving if 0 <= self._time - card.seen < FORGET_SECONDS]
        cards = [*self._arriving, *(stack.card for stack in pile.stacks)]
        named = [card for card in cards if card.name and card.seen == self._time]
        self._arriving = [one for one in self._arriving if one.name or not any(c.hides(one.latest) for c in named)]
        ready = [card for card in self._arriving if card.seen == self._time and self._is_at_rest(card, photograph)]
        for card in sorted(ready, key=self._precedence):
            surveyed = card.since - self._set_up_at < (1e-9 if photograph else SURVEY_SECONDS)
            if card.held:
                pile.hold_up(card, self._start)
            else:
                # After the camera was moved, only a photograph's new card can be told to be new.
                from_start = table.was_there_first(card.pose) and not (
                    photograph and surveyed and self._time > self._start
                )
                old = pile.stack and pile.stack.card
                gone = bool(
                    old and old.seen < card.since and (surveyed or (table.looks_bare(old.pose) and not from_start))
                )
                if not pile.lay(card, from_start, min(table.last_bare(card.pose), card.since), gone):
                    continue
            self._arriving.remove(card)

    def _precedence(self, card: SeenCard) -> tuple[bool, float]:
        """Known cards first, as they show where the pile has gone, and then those nearest to it."""
        known = any(stack.card.is_shown_by(card.name, card.cells) for stack in self._pile.stacks)
        pile = self._pile.stack
        return not known, float(np.linalg.norm(centre_of(card.pose) - centre_of(pile.card.pose))) if pile else 0

    def _is_at_rest(self, card: SeenCard, photograph: bool) -> bool:
        rested = math.inf if photograph else card.seen - card.since
        if card.held:
            return card.name is not None and rested > HELD_SECONDS
        if card.name and self._pile.stack and self._pile.stack_under(card) is self._pile.stack:
            return rested > ON_PILE_SECONDS
        if card.name:
            return rested > (ELSEWHERE_SECONDS if card.latest.whole else 3 * ELSEWHERE_SECONDS)
        return card.whole_since is not None and (photograph or card.seen - card.whole_since > UNNAMED_SECONDS)
