"""The referee: a log of events in, a verdict out."""

from collections.abc import Iterable, Sequence

from cakeref.errors import CakerefError
from cakeref.referee.model.event_order import AnnotatedReading, write_script
from cakeref.referee.model.events import Event
from cakeref.referee.results.transcript import game_at, transcribe
from cakeref.referee.results.verdict import Verdict
from cakeref.referee.search.following import Belief, follow
from cakeref.rules import Colour, Game, HouseRules


class Referee:
    """Judges a log of events. The verdict depends on the log alone, never on how it was arrived at.

    `players` gives the colours in turn order; without it they are worked out from the play.
    """

    def __init__(self, house: HouseRules | None = None, players: Sequence[Colour] = ()) -> None:
        self._given = (house or HouseRules(), tuple(players))
        self._lines: list[AnnotatedReading | Event] = []
        self._beliefs = [Belief(*self._given)]  # before the first line, and after each
        self.events: tuple[Event, ...] = ()
        self.verdict = self.judge(())

    @property
    def house(self) -> HouseRules:
        return self._beliefs[0].house

    def feed(self, event: Event) -> Verdict:
        """Add one event to the log."""
        return self.judge((*self.events, event))

    def judge(self, events: Iterable[Event]) -> Verdict:
        """Replace the log, as for undo and redo. Only what follows the first difference is judged again.

        If an event is refused with a `CakerefError`, nothing changes.
        """
        events = tuple(events)
        script = write_script(events, *self._given)
        if script.players and not 2 <= len(set(script.players)) == len(script.players):
            raise CakerefError("A game needs 2 to 4 players, each of a different colour.")
        beliefs = [Belief(script.house, script.players)]
        if beliefs[0] == self._beliefs[0]:
            pairs = zip(self._lines, script.lines, strict=False)
            same = next(
                (n for n, (old, new) in enumerate(pairs) if old != new), min(len(self._lines), len(script.lines))
            )
            beliefs = self._beliefs[: same + 1]
        for line in script.lines[len(beliefs) - 1 :]:
            beliefs.append(follow(beliefs[-1], line))
        evidence = {b.moment.reading: b.evidence for b in beliefs if b.evidence and b.moment.reading is not None}
        self.verdict = transcribe(beliefs[-1], script.answers, evidence)
        self.events, self._lines, self._beliefs = events, script.lines, beliefs
        return self.verdict

    def game_at(self, reading: int) -> Game | None:
        """The game as it is now thought to have stood at an earlier reading, in that reading's cells."""
        hypotheses = self._beliefs[-1].hypotheses
        return game_at(hypotheses[0], reading) if hypotheses else None
