"""Gives each ruling the players' answers to it, and follows each foul that they confirmed or promised to fix."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from cakeref.referee.model.event_log import EventLog, key_of_ruling, reading_of_ruling
from cakeref.referee.model.events import Answer, Answered, TurnPlace
from cakeref.referee.model.verdict import Notice, Ruling, Turn, Verdict
from cakeref.referee.results.mending import noticed_as_put_right
from cakeref.referee.search.game_plan import GamePlan

EarlierVerdict = Callable[[int], Verdict]  # the verdict on this many of the log's first events


class ShownRuling(NamedTuple):
    """A ruling as the players saw it when they first answered it."""

    place: TurnPlace
    ruling: Ruling


class AnsweredTurns:
    """`turns` and `notices` are those given, with the answers applied. `unmatched` answers have lost their ruling."""

    def __init__(
        self, turns: Iterable[Turn], notices: Iterable[Notice], plan: GamePlan, log: EventLog, earlier: EarlierVerdict
    ) -> None:
        self.turns, self.notices = list(turns), list(notices)
        self.unmatched: list[Answered] = []
        self._plan, self._log, self._earlier = plan, log, earlier
        # Exact ids go first, so that no answer can stray to a ruling that has its own.
        ids = {ruling.id: (at, ruling) for at, turn in enumerate(self.turns) for ruling in turn.rulings}
        for name in filter(ids.__contains__, log.answers):
            self._answer(name, *ids[name])
        called = {call.id for call in log.calls}
        for name in log.answers:
            if name not in ids and name not in called and (reading_of_ruling(name) or 0) <= max(log.last, 0):
                self._follow(name)

    def _answer(self, name: str, at: int, ruling: Ruling) -> None:
        answered = replace(ruling, id=name).with_answers(self._log.answers[name].given)
        self.turns[at] = self.turns[at].with_ruling(answered, ruling)

    def _follow(self, name: str) -> None:
        """Later evidence can move a ruling to another reading, which changes its id, or can explain it away."""
        reading, answers = reading_of_ruling(name), self._log.answers[name]
        in_game = reading is not None and self._plan.initial.reading <= reading <= self._plan.last
        shown = self._as_shown(name) if in_game else None
        if in_game and (moved := self._moved(name, shown)):
            self._answer(name, *moved)
            return
        last = answers.given[-1]
        upheld = last is Answer.WILL_FIX or (Answer.FOUL in answers.given and last in (Answer.FOUL, Answer.LET_STAND))
        if upheld and shown and shown.ruling.foul:
            if notices := noticed_as_put_right(self.notices, shown.ruling, self._plan, self._log):
                self.notices = notices
                return
            if self.turns and not self._log.corrected_since(answers.first, self._plan.next_turn_end(reading or 0)):
                at = next((at for at, turn in enumerate(self.turns) if turn.place >= shown.place), -1)
                self.turns[at] = self.turns[at].with_ruling(shown.ruling.with_answers(answers.given))
                return
        if last in (Answer.LET_STAND, Answer.CHARACTER_ALLOWS, Answer.FOUL):
            self.unmatched.append(Answered(name, last))

    def _as_shown(self, name: str) -> ShownRuling | None:
        turns = self._earlier(self._log.answers[name].first).all_turns
        return next((ShownRuling(turn.place, one) for turn in turns for one in turn.rulings if one.id == name), None)

    def _moved(self, name: str, shown: ShownRuling | None) -> tuple[int, Ruling] | None:
        """The same finding with no answer yet: in the same turn, or else in the same rooms in a turn beside it."""
        if shown:
            at = sum(turn.place < shown.place for turn in self.turns)
        else:  # An older referee made the ruling, so only its reading is known.
            at = sum((turn.last_reading or 0) < (reading_of_ruling(name) or 0) for turn in self.turns[:-1])
        for near in (at, at - 1, at + 1):
            for ruling in self.turns[near].rulings if 0 <= near < len(self.turns) else ():
                same = near == at or (shown is not None and ruling.rooms == shown.ruling.rooms != ())
                if same and ruling.answer is None and key_of_ruling(ruling.id) == key_of_ruling(name):
                    return near, ruling
        return None
