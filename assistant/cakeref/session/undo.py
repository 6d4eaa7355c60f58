"""Undo and redo of the players' inputs. Readings are never undone."""

from dataclasses import dataclass

from cakeref.record import Record
from cakeref.referee import Event, Paused, Resumed, SourceEnded
from cakeref.vision.sight import Sight
from cakeref_calibration.palette import Palette


@dataclass(frozen=True, slots=True)
class Edit:
    """Inputs that were made together, by their numbers in the record, and the colours before and after their lesson."""

    events: dict[int, Event]
    untaught: Palette | None = None
    taught: Palette | None = None


class UndoHistory:
    def __init__(self, record: Record) -> None:
        self._record = record
        entries = list(record.entries.items())[record.heading.by_hand :]  # a game by hand keeps its first position
        self.done: list[Edit] = []
        for number, entry in entries:
            if isinstance(entry, Sight | Paused | Resumed | SourceEnded):
                continue
            if number not in record.same_edit or not self.done:
                self.done.append(Edit({}))
            self.done[-1].events[number] = entry
        self.undone: list[Edit] = []

    def add(self, edit: Edit) -> None:
        self.done.append(edit)
        self.undone.clear()

    def undo(self) -> Edit:
        edit = self.done.pop()
        for number in edit.events:
            self._record.withdraw(number)
        self.undone.append(edit)
        return edit

    def redo(self) -> Edit:
        edit = self.undone.pop()
        for number, event in edit.events.items():
            self._record.restore(number, event)
        self.done.append(edit)
        return edit
