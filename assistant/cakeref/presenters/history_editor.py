"""Renames and deletes earlier games, with undo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cakeref.message import Message
from cakeref.player_names import Names, new_names
from cakeref.presenters.library import PastGame
from cakeref.record.deleted_games import DAYS_KEPT, delete_records, restore_records
from cakeref.session import Session


@dataclass(frozen=True, slots=True)
class Change:
    said: Message
    undone: Message
    undo: Callable[[], object]


class HistoryEditor:
    """Each method says what it did. One that raises CakerefError, as for a record in use, has changed nothing."""

    def __init__(self, opened: Callable[[], Sequence[str]], set_opened: Callable[[list[str]], object]) -> None:
        """The two functions read and write the list of records from outside the data folder."""
        self._opened, self._set_opened = opened, set_opened
        self._changes: list[Change] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._changes)

    def rename(self, game: PastGame, names: Names) -> Message:
        path, before = game.entry.path, game.entry.names
        _write_names(path, {colour: name for colour, name in before.items() if colour not in game.names} | dict(names))
        said = Message("The players of the game of {when} were renamed.", when=game.when)
        undone = Message("The game of {when} has its earlier names again.", when=game.when)
        return self._did(Change(said, undone, lambda: _write_names(path, before)))

    def delete(self, game: PastGame) -> Message:
        folder = delete_records(game.copies)
        unlisted = [record for record in self._opened() if Path(record) in game.copies]
        self._set_opened([record for record in self._opened() if record not in unlisted])

        def undo() -> None:
            if folder:
                restore_records(folder)
            self._set_opened(list(dict.fromkeys([*unlisted, *self._opened()])))

        if game.entry.path in map(Path, unlisted):
            said = Message(
                "The game of {when} was taken off the list. Your file {file} stays where it is.",
                when=game.when,
                file=game.entry.path.name,
            )
        else:
            said = Message(
                "The game of {when} was deleted. You can restore it for {days} days.", when=game.when, days=DAYS_KEPT
            )
        return self._did(Change(said, _restored(game), undo))

    def restore(self, deleted: PastGame) -> Message:
        """For one of `deleted_games`, which may be from before a restart."""
        restore_records(deleted.entry.path.parent)
        self.forget()
        return _restored(deleted)

    def undo(self) -> Message:
        self._changes[-1].undo()
        return self._changes.pop().undone

    def forget(self) -> None:
        """Ends the offer to undo."""
        self._changes.clear()

    def _did(self, change: Change) -> Message:
        self._changes.append(change)
        return change.said


def _restored(game: PastGame) -> Message:
    return Message("The game of {when} is back on the list.", when=game.when)


def _write_names(path: Path, names: Names) -> None:
    with Session.open(path, write=True) as session:
        session.editor.set_names(new_names(names))
        if session.save_error:
            raise session.save_error
