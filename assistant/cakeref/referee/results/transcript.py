"""Groups the steps of the best hypothesis into turns, and gives them their times and rulings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from cakeref.referee.model.event_log import EventLog
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import Finding, InferredAction
from cakeref.referee.model.piece_counts import SUBJECT, TILE, with_piece
from cakeref.referee.model.turn_steps import TurnStart, turn_places
from cakeref.referee.model.verdict import Notice, NoticeKind, QuestionKind, Ruling, Step, Turn, character_name
from cakeref.rules import Activate, CardAction, Cell, Colour, Foul, Game, Recycle, Rule, TakeBonus, TakeReward
from cakeref.rules.parts import PORTALS

SOON_AFTER = 8.0  # Players often finish a turn within this many seconds after laying the tile.
TURNS_UNSEEN = 3  # A room that stays covered for this many recyclings is under more than a resting hand.


class Transcript:
    """`turns` has every turn in which something was done, by its number in the hypothesis."""

    def __init__(self, hypothesis: Hypothesis, log: EventLog, over: bool) -> None:
        self._hypothesis, self._log = hypothesis, log
        self.steps = list(hypothesis.steps())[::-1]
        self._places = turn_places(self.steps)
        self._cancelled = {step.cancels: step for step in self.steps if step.cancels}
        self._index = {step: at for at, step in enumerate(self.steps)}
        latest = accumulate((step.turn for step in self.steps), max)
        self._late = [step for step, turn in zip(self.steps, latest, strict=True) if step.turn < turn]
        self._by_turn: dict[int, list[InferredAction]] = {}
        for step in self.steps:
            if step.action or step.findings or step.player or step.turn in self._by_turn:
                self._by_turn.setdefault(step.turn, []).append(step)
        if self.steps[0].notice is NoticeKind.JOINED and not any(step.player for step in self._by_turn.get(0, ())):
            self._by_turn.pop(0, None)  # It is not even known whose turn that was.
        recycled = Counter(step.point.name for step in self.steps if isinstance(step.action, Recycle))
        # The checkpoints that hold several turns.
        self._merged = {name for name, turns in recycled.items() if turns > 1}
        self.lost = {step.turn: step for step in self.steps if step.notice is NoticeKind.LOST_TRACK}
        self._over = over
        self.turns: dict[int, Turn] = {}
        for turn in sorted(self._by_turn):
            if any(step not in self._cancelled and not step.cancels or step.action for step in self._by_turn[turn]):
                self.turns[turn] = self._turn(turn)

    def notices(self) -> list[Notice]:
        return list(dict.fromkeys(filter(None, map(self._notice, self.steps))))

    def _notice(self, step: InferredAction) -> Notice | None:
        if step.notice is None:
            return None
        notice = Notice(step.notice, self.time(step), self._reading(step))
        if step.cancels is None:
            return notice
        finding, turn = step.cancels.findings[0], step.cancels.turn
        if any(other.key == finding.key for _, other in self._findings(turn)):
            return None  # Only some of the foul's pieces were put right.
        culprit = finding.foul.culprit(self._player(turn)) if finding.foul else None
        return replace(notice, foul=finding.foul, player=culprit)

    def _player(self, turn: int) -> Colour:
        steps = self._by_turn[turn]
        return next((step.player for step in reversed(steps) if step.player), steps[0].before.turn)

    def time(self, step: InferredAction) -> float:
        return step.point.time if step.reading is None else self._log.history.readings[step.reading].time

    @staticmethod
    def _reading(step: InferredAction) -> int | None:
        return step.point.reading if step.reading is None else step.reading

    def _turn(self, turn: int) -> Turn:
        steps, player, entered = self._by_turn[turn], self._player(turn), turn in self._hypothesis.entered
        shown = any(step.player for step in steps) or not any(isinstance(step.action, Recycle) for step in steps)
        next_begins = min(
            (step.reading for step in self._by_turn.get(turn + 1, ()) if step.reading is not None), default=None
        )
        seen = [step.reading for step in steps if step.reading is not None]
        laid = max((step.reading or 0 for step in steps if isinstance(step.action, Recycle)), default=0)
        prompt = (step for step in steps if not self._was_hidden_since(step, laid))
        in_time = [n for step in prompt if (n := self._ending_reading(step, next_begins)) is not None]
        last = max(in_time, default=steps[-1].point.reading)
        first = min([*seen, *in_time], default=last)
        by_hand = steps[-1].point.reading is None or last is None
        time = steps[-1].point.time if by_hand or last is None else self._log.history.readings[last].time
        time = max(time, self.turns[turn - 1].time) if turn - 1 in self.turns else time
        activation = next((step for step in steps if isinstance(step.action, Activate)), None)
        cell = activation.action.rooms[0] if activation and activation.action else None
        rulings = {finding.key: self._ruling(finding, step, player) for step, finding in self._findings(turn)}
        game, earlier = self._game_after(turn), self.turns.get(turn - 1)
        asked = {one.character_question for one in self.turns.values()}
        question = next((step.character.question for step in reversed(steps) if step not in self._late), None)
        lost = any(step.notice is NoticeKind.LOST_TRACK and step.player for step in steps)
        start = TurnStart.of(self.steps[self._index[steps[0]] :], turn)
        return Turn(
            len(self.turns) + 1,
            player,
            time,
            self._steps_in_rule_order(steps, first, game),
            cell,
            activation.before.majority(cell) if activation and cell else None,
            game,
            tuple(rulings.values()),
            first - 1 if first else None,
            first,
            last,
            not entered and (not shown or lost or any(map(self._is_guessed, steps))),
            game.character is not None and (earlier is None or earlier.game.character != game.character),
            None if question in asked else question,
            self._places[turn],
            start.games[-1] if start else None,
            entered,
        )

    def _is_guessed(self, step: InferredAction) -> bool:
        return step.point.guessed or step.point.name in self._merged

    def _was_hidden_since(self, step: InferredAction, laid: int) -> bool:
        """Whether a step was first seen long after the tile was laid, in a room that was covered until then."""
        history, reading = self._log.history, step.reading
        if not laid or reading is None or history.readings[reading].time < history.readings[laid].time + SOON_AFTER:
            return False
        return any(not history.seen_after(piece.cell, laid, reading - 1) for piece in step.changes)

    def _ending_reading(self, step: InferredAction, next_begins: int | None) -> int | None:
        """The reading until which this step keeps its turn going. None if it was first seen in the next turn."""
        reading = step.reading
        if reading is not None and (next_begins is None or reading < next_begins):
            return reading
        return step.point.reading if isinstance(step.action, Recycle) or (step.player and not step.action) else None

    def _findings(self, turn: int) -> list[tuple[InferredAction, Finding]]:
        """A turn's fouls and questions. Rewards may come late, so none is missing until the next player acts."""
        may_come = not self._over and turn + 1 not in self._by_turn
        return [
            (step, finding)
            for step in self._by_turn[turn]
            for finding in step.findings
            if step not in self._cancelled
            and not (may_come and step.point.evidence and finding.key.startswith(Rule.REWARD_MISSING))
        ]

    def _steps_in_rule_order(self, steps: Sequence[InferredAction], first: int | None, after: Game) -> tuple[Step, ...]:
        """Cards come first, a late bonus subject replaces the bonus card, and rewards come before the recycling."""
        replacements = (
            self._cancelled.get(step, step)
            for step in steps
            if not isinstance(step.cancels and step.cancels.action, TakeBonus)
        )
        listed = sorted(
            (s for s in replacements if s.action),
            key=lambda s: not isinstance(s.action, CardAction) or bool(s.findings),
        )
        recycled = next((at for at, step in enumerate(listed) if isinstance(step.action, Recycle)), len(listed))
        late = [
            step
            for step in listed[recycled:]
            if isinstance(step.action, TakeReward) and step.action.target in listed[recycled].before.lab
        ]
        listed = [*listed[:recycled], *late, *(step for step in listed[recycled:] if step not in late)]
        result, reading = [], first
        cards = [step for step in listed if isinstance(step.action, CardAction)]
        # A card's character may be named after it, so it is taken from just before the next card.
        characters = dict(zip(cards, map(character_name, (*(step.before for step in cards[1:]), after)), strict=False))
        for step in listed:
            assert step.action is not None
            reading = (
                step.reading if step.reading is not None else reading if step.point.evidence else step.point.reading
            )
            time = step.point.time if reading is None else self._log.history.readings[reading].time
            result.append(Step(step.action, reading, time, step.after, characters.get(step)))
        return tuple(result)

    def _game_after(self, turn: int) -> Game:
        """The game after a turn, including those of its steps that were inferred only after a later turn had begun."""
        begins = self._index[self._by_turn[turn][0]]
        ends = next((at for at in range(begins, len(self.steps)) if self.steps[at].turn > turn), len(self.steps))
        game = self.steps[ends - 1].after
        for step in self._late:
            if self._index[step] >= ends and (step.turn == turn or (step.turn < turn and step.notice is None)):
                for piece, delta in step.changes.items():
                    game = game.but(lab=with_piece(game.lab, piece, delta))
        return game

    def _ruling(self, finding: Finding, step: InferredAction, player: Colour) -> Ruling:
        reading = self._reading(step)
        name = f"{step.point.name if reading is None else reading}:{finding.key}"
        question = finding.question or (
            QuestionKind.UNCLEAR_TABLE if step.turn in self._hypothesis.fouls.doubted_turns else None
        )
        rooms, before = finding.foul.rooms if finding.foul else finding.rooms, reading - 1 if reading else None
        if question is None and step.point.evidence and self._follows_unseen_play(step, rooms):
            question = QuestionKind.UNSEEN_PLAY
        if question is None and finding.foul and self._rests_on_overruled(step, finding.foul, player):
            question = QuestionKind.UNCLEAR_TABLE
        return Ruling(name, player, finding.foul, question, rooms, self.time(step), before, reading)

    def _rests_on_overruled(self, step: InferredAction, foul: Foul, player: Colour) -> bool:
        """Whether the foul concerns pieces about which the players overruled the camera, until a round ago.

        If the camera was right after all, the table differs from the hypothesis, and legal play would look like a foul.
        """
        for turn, (cell, kind, colour) in self._hypothesis.misreadings.overruled:
            if not 0 <= step.turn - turn <= len(step.before.players):
                continue
            alike = kind == foul.piece and colour in (None, foul.colour)
            own = kind == SUBJECT and colour in (player, foul.colour)
            if alike or own or cell in foul.rooms or kind in (TILE, *PORTALS):
                return True
        return False

    def _follows_unseen_play(self, step: InferredAction, rooms: Sequence[Cell]) -> bool:
        """Whether a turn of the last round was guessed, or a room at or beside these was hidden for two turns."""
        earlier, lab = [*self.turns.values()], step.before.lab
        if self._is_guessed(step) or any(turn.guessed for turn in earlier[-len(step.before.players) :]):
            return True
        if isinstance(step.action, Activate | Recycle) and step.turn + 1 in self.lost:
            return True  # The camera was wrong about a tile, or else the next turn could have been followed.
        ends = [turn.last_reading for turn in earlier[-TURNS_UNSEEN:] if turn.last_reading is not None]
        near = {*rooms, *(cell for room in rooms if room in lab for cell in lab.touching(room))}
        seen_after = self._log.history.seen_after
        return len(ends) == TURNS_UNSEEN and not all(seen_after(cell, ends[0], ends[-1]) for cell in near)
