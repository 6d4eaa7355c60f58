"""The referee: a log of events in, a verdict out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cakeref.referee.model.checkpoints import recyclings
from cakeref.referee.model.costs import PROBABILITIES, Costs, Probabilities
from cakeref.referee.model.events import Event, Seen
from cakeref.referee.model.games import Beginning, Beginnings
from cakeref.referee.model.log import Log
from cakeref.referee.results.gaps import gaps_before_a_game
from cakeref.referee.results.summary import summarise
from cakeref.referee.results.take_backs import TakeBacks
from cakeref.referee.results.verdict import Verdict
from cakeref.referee.search.following import Belief, follow
from cakeref.referee.search.plan import Plan, first_belief, plan_game
from cakeref.rules import Colour, HouseRules

FEWEST_TURNS = 2  # of an abandoned game that is worth a mention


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
        self._judged: dict[
            int, tuple[Plan, list[Belief]]
        ] = {}  # by game: the beliefs before its first line and after each
        self._verdict: Verdict | None = None
        self._start_over(Log(*self._given), [])

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(self._events)

    @property
    def house(self) -> HouseRules:
        return self._log.house

    @property
    def verdict(self) -> Verdict:
        """Worked out when it is asked for, and only from the first checkpoint that has changed."""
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
        events, log = list(events), Log(*self._given)
        for event in events:
            log.add(event)
        self._start_over(log, events)
        return self.verdict

    def _start_over(self, log: Log, events: list[Event]) -> None:
        self._log, self._events = log, events
        self._beginnings, self._take_backs = Beginnings(), TakeBacks()
        self._verdict = None
        self._inputs_changed = True

    def _judge_games(self) -> Verdict:
        """The first game that was finished, or else the last."""
        log = self._log
        beginnings: Sequence[Beginning | None] = self._beginnings.update(log.history)
        if log.by_hand:
            beginnings = beginnings[:1] or [None]
        lasts = [following.reading - 1 for following in beginnings[1:] if following] + [log.last]
        verdicts = [self._judge_game(number, *game) for number, game in enumerate(zip(beginnings, lasts, strict=False))]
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

    def _judge_game(self, number: int, beginning: Beginning | None, last: int) -> Verdict | None:
        old, beliefs = self._judged.get(number, (None, []))
        known = old.contexts if old and not self._inputs_changed else {}
        plan, same = plan_game(self._log, beginning, last, self._costs, known), 0
        if old and old.outset == plan.outset:
            while same < min(len(old.lines), len(plan.lines)) and (
                old.lines[same] is plan.lines[same] or old.lines[same] == plan.lines[same]
            ):
                same += 1
            beliefs = beliefs[: same + 1]
        else:
            beliefs = [first_belief(plan.outset, self._costs)]
        for line in plan.lines[same:]:
            beliefs.append(follow(beliefs[-1], line, self._costs))
        self._judged[number] = plan, beliefs
        if not beliefs[-1].hypotheses:
            return None
        return summarise(beliefs[-1], plan, self._log, self._take_backs.update(self._log.history), self._costs)
