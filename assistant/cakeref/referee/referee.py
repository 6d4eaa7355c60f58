"""The referee takes a log of events and gives a verdict."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from itertools import takewhile
from operator import eq

from cakeref.referee.model.checkpoints import recyclings
from cakeref.referee.model.costs import PROBABILITIES, Costs, Probabilities
from cakeref.referee.model.event_log import EventLog
from cakeref.referee.model.events import Event, Seen
from cakeref.referee.model.game_boundaries import GameStart, GameStartFinder
from cakeref.referee.model.verdict import Verdict
from cakeref.referee.results.build_verdict import build_verdict
from cakeref.referee.results.take_backs import TakeBackFinder
from cakeref.referee.results.tracking_gaps import gaps_before_a_game
from cakeref.referee.search.game_plan import GamePlan, initial_state, plan_game
from cakeref.referee.search.search_state import SearchState, next_state
from cakeref.rules import Colour, HouseRules

FEWEST_TURNS = 2  # An abandoned game with fewer turns is not counted.


class Referee:
    """Judges a log of events. The verdict depends on the log alone, never on how it was arrived at.

    `players` gives the colours in turn order; without it they are worked out from the play.
    """

    def __init__(
        self,
        house: HouseRules | None = None,
        players: Sequence[Colour] = (),
        probabilities: Probabilities = PROBABILITIES,
    ) -> None:
        self._given, self._costs = (house or HouseRules(), tuple(players)), Costs(probabilities)
        # For each game, its plan and the search state before the first item and after each item.
        self._judged: dict[int, tuple[GamePlan, list[SearchState]]] = {}
        self._verdict: Verdict | None = None
        self._events: list[Event] = []
        self._earlier: dict[int, Verdict] = {}  # by the number of events that each is the verdict on
        self._replace_log([])

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(self._events)

    @property
    def house(self) -> HouseRules:
        return self._log.house

    @property
    def verdict(self) -> Verdict:
        """Worked out when it is asked for. The search is repeated only from the first checkpoint that has changed."""
        if self._verdict is None:
            self._verdict = self._judge_games()
        return self._verdict

    def feed(self, event: Event) -> None:
        """Add one event to the log. If it is refused with a `CakerefError`, nothing changes."""
        self._log.add(event)
        self._events.append(event)
        self._verdict = None
        self._inputs_changed |= not isinstance(event, Seen)

    def judge(self, events: Iterable[Event]) -> Verdict:
        """Replace the log, as for undo and redo. If an event is refused with a `CakerefError`, nothing changes."""
        self._replace_log(list(events))
        return self.verdict

    def verdict_on(self, events: Iterable[Event]) -> Verdict:
        """The verdict on another log. It reuses the search as far as the logs agree, and changes nothing here."""
        return self._copy_with(list(events)).verdict

    def _copy_with(self, events: list[Event]) -> "Referee":
        other = copy(self)
        other._judged = dict(self._judged)
        other._replace_log(events)
        return other

    def _replace_log(self, events: list[Event]) -> None:
        log = EventLog(*self._given)
        for event in events:
            log.add(event)
        same = sum(1 for _ in takewhile(bool, map(eq, self._events, events))) if self._earlier else 0
        self._earlier = {length: verdict for length, verdict in self._earlier.items() if length <= same}
        self._log, self._events = log, events
        self._starts, self._take_backs = GameStartFinder(), TakeBackFinder()
        self._verdict = None
        self._inputs_changed = True

    def _earlier_verdict(self, length: int) -> Verdict:
        """The verdict on the start of the log, which is what the players had before them when they next spoke."""
        if length not in self._earlier:
            other = self._copy_with(self._events[:length])
            other._earlier = self._earlier
            self._earlier[length] = other.verdict
        return self._earlier[length]

    def _judge_games(self) -> Verdict:
        """The verdict on the first game that was finished, or on the last game if none was."""
        log = self._log
        starts: Sequence[GameStart | None] = self._starts.update(log.history)
        if log.by_hand:
            starts = starts[:1] or [None]
        lasts = [following.reading - 1 for following in starts[1:] if following] + [log.last]
        verdicts = [self._judge_game(number, *game) for number, game in enumerate(zip(starts, lasts, strict=False))]
        self._inputs_changed = False
        chosen = next((v for v in verdicts if v and v.over and v.turns), verdicts[-1] if verdicts else None)
        if chosen is None:
            gaps = gaps_before_a_game(log.history)
            played = sum(r.leftward is not None for r in recyclings(log.history, 0, log.last)) >= FEWEST_TURNS
            return Verdict(paused=log.paused, gaps=gaps, trusted=not played and not any(gap.ongoing for gap in gaps))
        others = [
            v
            for v in verdicts
            if v and v is not chosen and (len(v.turns) >= FEWEST_TURNS or v is verdicts[-1] and v.turns)
        ]
        return replace(chosen, other_games=len(others))

    def _judge_game(self, number: int, start: GameStart | None, last: int) -> Verdict | None:
        """Judges one game up to reading `last`, reusing the search as far as the game's plan is unchanged."""
        old, states = self._judged.get(number, (None, []))
        known = old.contexts if old and not self._inputs_changed else {}
        plan, same = plan_game(self._log, start, last, self._costs, known), 0
        if old and old.initial == plan.initial:
            while same < min(len(old.items), len(plan.items)) and (
                old.items[same] is plan.items[same] or old.items[same] == plan.items[same]
            ):
                same += 1
            states = states[: same + 1]
        else:
            states = [initial_state(plan.initial, self._costs)]
        for item in plan.items[same:]:
            states.append(next_state(states[-1], item, self._costs))
        self._judged[number] = plan, states
        if not states[-1].hypotheses:
            return None
        take_backs = self._take_backs.update(self._log.history)
        return build_verdict(states[-1], plan, self._log, take_backs, self._costs, self._earlier_verdict)
