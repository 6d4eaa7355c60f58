"""One game's log, in memory and in its file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec

from cakeref.errors import CakerefError
from cakeref.record.file import Changes, RecordError, RecordFile, damaged
from cakeref.record.heading import Heading, Standing
from cakeref.record.pictures import StoredPicture, from_jpeg
from cakeref.record.stored_inputs import StoredInput, load_input, store_input
from cakeref.record.stored_readings import StoredSight
from cakeref.referee import Event, Seen
from cakeref.vision.sight import Sight

Entry = Sight | Event
MOST_UNSAVED_PICTURES = 40


class Record:
    """The readings and the players' inputs, in order. Turns are not stored: the referee derives them.

    Changes wait in memory until `commit`, and stay there if it fails. So a game outlasts a full disk.
    """

    def __init__(self, heading: Heading) -> None:
        self.heading = heading
        self.entries: dict[int, Entry] = {}
        self.sights: list[Sight] = []
        self._sight_entries: list[int] = []
        self._last_entry = 0
        self._standing = Standing()
        self._unsaved = Changes()
        self._file: RecordFile | None = None
        self.writable = False

    @classmethod
    def open(cls, path: Path, write: bool = False) -> Self:
        file = RecordFile.open(path, write)
        try:
            file.check()
            heading, standing = read_facts(file)
            record = cls(heading)
            decoder: msgspec.json.Decoder[StoredSight | StoredInput] = msgspec.json.Decoder(StoredSight | StoredInput)
            for number, body in file.entries().items():
                with _making_sense(path):
                    stored = decoder.decode(body)
                    record._place(number, stored.load() if isinstance(stored, StoredSight) else load_input(stored))
        except BaseException:
            file.close()
            raise
        record._file, record._standing, record.writable = file, standing, write
        return record

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def events(self) -> list[Event]:
        return [Seen(entry.reading) if isinstance(entry, Sight) else entry for entry in self.entries.values()]

    def append(self, entry: Entry, jpeg: bytes | None = None) -> int:
        """Adds to the end of the log, and returns the entry's number."""
        number = self._last_entry + 1
        self._unsaved.entries[number] = _encoded(entry)
        self._place(number, entry)
        if jpeg:
            pictures = self._unsaved.pictures
            pictures[number] = jpeg
            if len(pictures) > MOST_UNSAVED_PICTURES:
                del pictures[min(pictures)]
        return number

    def withdraw(self, number: int) -> None:
        """Takes back one of the players' inputs. Readings are evidence, and always stay."""
        del self.entries[number]
        self._unsaved.entries[number] = None

    def restore(self, number: int, event: Event) -> None:
        self.entries = dict(sorted({**self.entries, number: event}.items()))
        self._unsaved.entries[number] = _encoded(event)

    def amend(self, **fields: object) -> None:
        """Changes fields of the heading."""
        self.heading = msgspec.structs.replace(self.heading, **fields)
        self._unsaved.facts["heading"] = _text(self.heading)

    def note(self, standing: Standing) -> None:
        if standing != self._standing:
            self._standing = standing
            self._unsaved.facts["standing"] = _text(standing)

    def picture(self, reading: int) -> StoredPicture | None:
        jpeg = self._jpeg(self._sight_entries[reading]) if 0 <= reading < len(self.sights) else None
        return from_jpeg(jpeg, self.sights[reading]) if jpeg else None

    def commit(self) -> None:
        """Writes what has changed to the file. Where space is short, the log goes before its pictures."""
        if not (self._file and self.writable and self._unsaved):
            return
        try:
            self._file.write(self._unsaved)
        except RecordError:
            if self._unsaved.pictures:
                self._file.write(Changes(self._unsaved.facts, self._unsaved.entries))
                self._unsaved = Changes(pictures=self._unsaved.pictures)
            raise
        self._unsaved = Changes()

    def save_as(self, path: Path, overwrite: bool = False) -> None:
        """Writes everything to a new file, which is this record's from then on."""
        if self.writable and self.path and self.path.resolve() == path.resolve():
            self.commit()
            return
        facts = {"heading": _text(self.heading), "standing": _text(self._standing)}
        entries: dict[int, str | None] = {number: _encoded(entry) for number, entry in self.entries.items()}
        file = RecordFile.create(path, Changes(facts, entries), overwrite)
        try:
            for number in self._sight_entries:
                if number not in self._unsaved.pictures and (jpeg := self._jpeg(number)):
                    file.write(Changes(pictures={number: jpeg}))
        except BaseException:
            file.close()
            raise
        self.close()
        self._file, self.writable, self._unsaved = file, True, Changes(pictures=self._unsaved.pictures)
        self.commit()

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file, self.writable = None, False

    def _place(self, number: int, entry: Entry) -> None:
        self.entries[number] = entry
        self._last_entry = number
        if isinstance(entry, Sight):
            self.sights.append(entry)
            self._sight_entries.append(number)

    def _jpeg(self, number: int) -> bytes | None:
        return self._unsaved.pictures.get(number) or (self._file.picture(number) if self._file else None)


def read_facts(file: RecordFile) -> tuple[Heading, Standing]:
    facts = file.facts()
    with _making_sense(file.path):
        heading = msgspec.json.decode(facts["heading"], type=Heading)
        _ = heading.house
        return heading, msgspec.json.decode(facts["standing"], type=Standing)


@contextmanager
def _making_sense(path: Path) -> Iterator[None]:
    try:
        yield
    except (msgspec.MsgspecError, ValueError, KeyError, RecursionError, CakerefError):
        raise damaged(path) from None


def _encoded(entry: Entry) -> str:
    return _text(StoredSight.of(entry) if isinstance(entry, Sight) else store_input(entry))


def _text(stored: msgspec.Struct) -> str:
    return msgspec.json.encode(stored).decode()
