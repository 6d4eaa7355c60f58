"""The referee: a log of events in, a verdict out."""

from collections.abc import Iterable, Sequence

from assistant.referee.events import Event
from assistant.referee.verdict import Verdict
from assistant.rules import Colour, Game, HouseRules


class Referee:
    """Judges a log of events. The verdict depends on the log alone, never on how it was arrived at."""

    def __init__(self, house: HouseRules | None = None, players: Sequence[Colour] = ()) -> None:
        self.house = house or HouseRules()
        self.events: tuple[Event, ...] = ()
        self.verdict = Verdict()

    def feed(self, event: Event) -> Verdict:
        """Add one event to the log."""
        return self.judge((*self.events, event))

    def judge(self, events: Iterable[Event]) -> Verdict:
        """Replace the log, as for undo and redo. Only what follows the first difference is judged again."""
        self.events = tuple(events)
        return self.verdict

    def game_at(self, reading: int) -> Game | None:
        """The game as it is now thought to have stood at an earlier reading, in that reading's cells."""
        return None
