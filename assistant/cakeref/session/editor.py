"""Takes the players' answers, corrections and actions, with undo and redo. Readings are never undone."""

import time
from collections.abc import Sequence

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.player_names import Names
from cakeref.referee import Answer, Answered, Event, Played, RoomCorrected, Ruling, Turn, TurnEntered, Verdict
from cakeref.rules import Action, Colour
from cakeref.session.camera_pipeline import CameraPipeline
from cakeref.session.judging import is_correction
from cakeref.session.recorded_game import Edit, RecordedGame, storable_names
from cakeref_calibration.palette import Palette


class GameEditor:
    def __init__(self, game: RecordedGame, pipeline: CameraPipeline) -> None:
        self._game, self._record, self._judging, self._pipeline = game, game.record, game.judging, pipeline
        self._clock_zero = time.monotonic() - game.last_time
        self.undone: list[Edit] = []

    def do(self, *events: Event) -> None:
        """Adds the events as one undo step, and judges again all that follows them."""
        if any(map(is_correction, events)):
            self._judging.judge_again()
        self._judging.judge((*self._record.events, *events))  # first, so that what it refuses is never recorded
        numbered = {self._record.append(event, same_edit=at > 0): event for at, event in enumerate(events)}
        before, observations = self._pipeline.profile.palette, self._record.observations
        for event in events:
            if isinstance(event, RoomCorrected) and observations and (event.reading or 0) < len(observations):
                self._pipeline.learn_room(observations[-1 if event.reading is None else event.reading], event)
        self._game.edits.append(Edit(numbered, before, self._pipeline.profile.palette))
        self.undone.clear()
        self._game.after_edit()

    def answer(self, ruling: Ruling, given: Answer) -> bool:
        """False if somebody else has answered since `ruling` was shown, so that two answers count once."""
        now = self._judging.verdict.ruling(ruling.id) or ruling
        if now.answer is not ruling.answer:
            return False
        self.do(Answered(ruling.id, given))
        return True

    def verdict_with(self, *events: Event) -> Verdict:
        """The verdict that these events would lead to. Nothing changes."""
        return self._judging.verdict_with(*events)

    def play(self, action: Action, instead_of: Action | None = None) -> None:
        """Enters an action by hand, perhaps in place of the one that was entered last."""
        if instead_of:
            last = [event for edit in self._game.edits[-1:] for event in edit.events.values()]
            if [isinstance(event, Played) and event.action for event in last] != [instead_of]:
                raise CakerefError(Message("The move was not changed, because something else was entered after it."))
            self.undo()
        self.do(Played.of(action, round(time.monotonic() - self._clock_zero, 1)))

    def enter_turn(self, turn: Turn, player: Colour, actions: Sequence[Action]) -> None:
        """Says what was done in a finished turn. Raises CakerefError if the referee can make no use of that."""
        self.do(TurnEntered.of(turn, player, actions))
        if not any(one.entered and one.place == turn.place for one in self._judging.verdict.turns):
            self.undo()
            self.undone.clear()
            raise CakerefError(Message("That turn does not fit the turns before it, so nothing was changed."))

    def undo(self) -> None:
        if self._game.edits:
            self._judging.judge_again()
            self.undone.append(edit := self._game.edits.pop())
            for number in edit.events:
                self._record.withdraw(number)
            self._finish_step(edit.palette_after, edit.palette_before)

    def redo(self) -> None:
        if self.undone:
            self._game.edits.append(edit := self.undone.pop())
            for number, event in edit.events.items():
                self._record.restore(number, event)
            self._finish_step(edit.palette_before, edit.palette_after)

    def judge_again(self) -> None:
        """Replaces the recorded verdict with that of today's referee."""
        self._judging.judge_again()
        self._game.judge_and_save()

    def set_names(self, names: Names) -> None:
        self._record.amend(names=storable_names(names))
        self._game.save()

    def _finish_step(self, old_palette: Palette | None, new_palette: Palette | None) -> None:
        if new_palette is not None and old_palette == self._pipeline.profile.palette:  # keeps what was taught since
            self._pipeline.set_palette(new_palette)
        self._judging.judge(self._record.events)
        self._game.after_edit()
