"""From the best hypothesis to turns: its steps gathered, timed and given their rulings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from cakeref.referee.model.events import Answered
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.inferred_action import Call, InferredAction
from cakeref.referee.model.labs import with_piece
from cakeref.referee.model.log import Log, reading_of_ruling
from cakeref.referee.results.verdict import News, Notice, Query, Ruling, Step, Turn
from cakeref.rules import Activate, CardAction, Cell, Colour, Game, Recycle, Rule, TakeBonus, TakeReward

SOON_AFTER = 8.0  # seconds after the tile is laid in which a turn may well be finished
TURNS_UNSEEN = 3  # a room that stays covered through so many recyclings has more on it than a resting hand


class Transcript:
    """`turns` are all in which something was done, by the hypothesis's own numbers."""

    def __init__(self, hypothesis: Hypothesis, log: Log, over: bool) -> None:
        self._hypothesis, self._log = hypothesis, log
        self.steps = list(hypothesis.steps())[::-1]
        self.matched: set[str] = set()  # the ids of the answers that found their ruling
        self._cancelled = {step.cancels: step for step in self.steps if step.cancels}
        self._index = {step: at for at, step in enumerate(self.steps)}
        latest = accumulate((step.turn for step in self.steps), max)
        self._late = [step for step, turn in zip(self.steps, latest, strict=True) if step.turn < turn]
        self._by_turn: dict[int, list[InferredAction]] = {}
        for step in self.steps:
            if step.action or step.calls or step.player or step.turn in self._by_turn:
                self._by_turn.setdefault(step.turn, []).append(step)
        if self.steps[0].news is News.JOINED and not any(step.player for step in self._by_turn.get(0, ())):
            self._by_turn.pop(0, None)  # not even whose turn it was is known
        recycled = Counter(step.moment.name for step in self.steps if isinstance(step.action, Recycle))
        self._merged = {name for name, turns in recycled.items() if turns > 1}  # checkpoints with several turns
        self.lost = {step.turn: step for step in self.steps if step.news is News.LOST_TRACK}
        self._over = over
        self.turns: dict[int, Turn] = {}
        for turn in sorted(self._by_turn):
            if any(step not in self._cancelled and not step.cancels or step.action for step in self._by_turn[turn]):
                self.turns[turn] = self._turn(turn)

    def notices(self) -> list[Notice]:
        found = (Notice(step.news, self.time(step), self._reading(step)) for step in self.steps if step.news)
        return list(dict.fromkeys(found))

    def time(self, step: InferredAction) -> float:
        return step.moment.time if step.reading is None else self._log.history.readings[step.reading].time

    @staticmethod
    def _reading(step: InferredAction) -> int | None:
        return step.moment.reading if step.reading is None else step.reading

    def _turn(self, turn: int) -> Turn:
        steps = self._by_turn[turn]
        player = next((step.player for step in reversed(steps) if step.player), steps[0].before.turn)
        shown = any(step.player for step in steps) or not any(isinstance(step.action, Recycle) for step in steps)
        next_begins = min(
            (step.reading for step in self._by_turn.get(turn + 1, ()) if step.reading is not None), default=None
        )
        seen = [step.reading for step in steps if step.reading is not None]
        laid = max((step.reading or 0 for step in steps if isinstance(step.action, Recycle)), default=0)
        prompt = (step for step in steps if not self._was_hidden_since(step, laid))
        in_time = [n for step in prompt if (n := self._ending_reading(step, next_begins)) is not None]
        last = max(in_time, default=steps[-1].moment.reading)
        first = min([*seen, *in_time], default=last)
        by_hand = steps[-1].moment.reading is None or last is None
        time = steps[-1].moment.time if by_hand or last is None else self._log.history.readings[last].time
        time = max(time, self.turns[turn - 1].time) if turn - 1 in self.turns else time
        activation = next((step for step in steps if isinstance(step.action, Activate)), None)
        cell = activation.action.rooms[0] if activation and activation.action else None
        span = (first or 0, (self._log.last if next_begins is None else max(next_begins, last or 0)))
        rulings = {call.about: self._ruling(call, step, player, span) for step, call in self._calls(turn)}
        return Turn(
            len(self.turns) + 1,
            player,
            time,
            self._listed(steps, first),
            cell,
            activation.before.majority(cell) if activation and cell else None,
            self._game_after(turn),
            tuple(rulings.values()),
            first - 1 if first else None,
            first,
            last,
            not shown
            or any(self._is_guessed(step) or (step.news is News.LOST_TRACK and step.player) for step in steps),
        )

    def _is_guessed(self, step: InferredAction) -> bool:
        return step.moment.guessed or step.moment.name in self._merged

    def _was_hidden_since(self, step: InferredAction, laid: int) -> bool:
        """Whether a step came to light long after the tile was laid, in a room that a hand had rested on till then."""
        history, reading = self._log.history, step.reading
        if not laid or reading is None or history.readings[reading].time < history.readings[laid].time + SOON_AFTER:
            return False
        return any(not history.seen_after(piece.cell, laid, reading - 1) for piece in step.changes)

    def _ending_reading(self, step: InferredAction, next_begins: int | None) -> int | None:
        """A step that came to light only after the next player had begun does not put off the end of its turn."""
        reading = step.reading
        if reading is not None and (next_begins is None or reading < next_begins):
            return reading
        return step.moment.reading if isinstance(step.action, Recycle) or (step.player and not step.action) else None

    def _calls(self, turn: int) -> list[tuple[InferredAction, Call]]:
        """Rewards may come after the tile, so they are not missed until the next player acts."""
        may_come = not self._over and turn + 1 not in self._by_turn
        return [
            (step, call)
            for step in self._by_turn[turn]
            for call in step.calls
            if step not in self._cancelled
            and not (may_come and step.moment.evidence and call.about.startswith(Rule.REWARD_MISSING))
        ]

    def _listed(self, steps: Sequence[InferredAction], first: int | None) -> tuple[Step, ...]:
        """In the order of the rules: cards come first, a late bonus replaces the card, and rewards precede the tile."""
        replacements = (
            self._cancelled.get(step, step)
            for step in steps
            if not isinstance(step.cancels and step.cancels.action, TakeBonus)
        )
        listed = sorted(
            (s for s in replacements if s.action), key=lambda s: not isinstance(s.action, CardAction) or bool(s.calls)
        )
        recycled = next((at for at, step in enumerate(listed) if isinstance(step.action, Recycle)), len(listed))
        late = [
            step
            for step in listed[recycled:]
            if isinstance(step.action, TakeReward) and step.action.target in listed[recycled].before.lab
        ]
        listed = [*listed[:recycled], *late, *(step for step in listed[recycled:] if step not in late)]
        result, reading = [], first
        for step in listed:
            assert step.action is not None
            reading = (
                step.reading if step.reading is not None else reading if step.moment.evidence else step.moment.reading
            )
            time = step.moment.time if reading is None else self._log.history.readings[reading].time
            result.append(Step(step.action, reading, time, step.after))
        return tuple(result)

    def _game_after(self, turn: int) -> Game:
        """A step that was inferred only after a later turn had begun is added to the lab as it stood then."""
        begins = self._index[self._by_turn[turn][0]]
        ends = next((at for at in range(begins, len(self.steps)) if self.steps[at].turn > turn), len(self.steps))
        game = self.steps[ends - 1].after
        for step in self._late:
            if self._index[step] >= ends and (step.turn == turn or (step.turn < turn and step.news is None)):
                for piece, more in step.changes.items():
                    game = game.but(lab=with_piece(game.lab, piece, more))
        return game

    def _ruling(self, call: Call, step: InferredAction, player: Colour, span: tuple[int, int]) -> Ruling:
        reading = self._reading(step)
        name = f"{step.moment.name if reading is None else reading}:{call.about}"
        query = call.query or (Query.UNCLEAR_TABLE if step.turn in self._hypothesis.fouls.doubted_turns else None)
        rooms, before = call.foul.rooms if call.foul else call.rooms, reading - 1 if reading else None
        if query is None and step.moment.evidence and self._follows_unseen_play(step, rooms):
            query = Query.UNSEEN_PLAY
        ruling = Ruling(name, player, call.foul, query, rooms, self.time(step), before, reading)
        answered = self._log.answers.get(name) or (None if reading is None else self._answer_nearby(call, span))
        if answered is None:
            return ruling
        self.matched.add(answered.ruling)
        return replace(ruling, id=answered.ruling, answer=answered.answer)

    def _follows_unseen_play(self, step: InferredAction, rooms: Sequence[Cell]) -> bool:
        """Whether a turn of the last round was guessed, or a room at or beside these was hidden for two turns."""
        earlier, lab = [*self.turns.values()], step.before.lab
        if self._is_guessed(step) or any(turn.guessed for turn in earlier[-len(step.before.players) :]):
            return True
        if isinstance(step.action, Activate | Recycle) and step.turn + 1 in self.lost:
            return True  # the camera was wrong about a tile, or the next turn would have made sense
        ends = [turn.last_reading for turn in earlier[-TURNS_UNSEEN:] if turn.last_reading is not None]
        near = {*rooms, *(cell for room in rooms if room in lab for cell in lab.touching(room))}
        seen_after = self._log.history.seen_after
        return len(ends) == TURNS_UNSEEN and not all(seen_after(cell, ends[0], ends[-1]) for cell in near)

    def _answer_nearby(self, call: Call, span: tuple[int, int]) -> Answered | None:
        """Hindsight can move a ruling to another reading of its turn."""
        for name, answered in self._log.answers.items():
            reading = reading_of_ruling(name)
            if name.partition(":")[2] == call.about and reading is not None and span[0] <= reading <= span[1]:
                return answered
        return None
