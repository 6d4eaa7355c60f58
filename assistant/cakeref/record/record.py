"""One game's log and verdict, in memory and in its file."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Self

import msgspec

from cakeref.errors import CakerefError
from cakeref.record.file import Changes, RecordError, RecordFile, damaged
from cakeref.record.header import GameSummary, RecordHeader
from cakeref.record.pictures import SMALL, StoredPicture, frame_to_jpeg, from_jpeg
from cakeref.record.stored_inputs import StoredInput, load_input, store_input
from cakeref.record.stored_readings import StoredObservation
from cakeref.record.stored_verdict import StoredVerdict, changed_facts
from cakeref.referee import Event, Seen, SourceEnded, Verdict
from cakeref.vision.observation import Observation

Entry = Observation | Event
MOST_UNSAVED_PICTURES = 40


class Record:
    """The readings and the players' inputs, in order, and the verdict that they were last given.

    Changes wait in memory until `commit`, and stay there if it fails. So a game outlasts a full disk.
    """

    def __init__(self, header: RecordHeader) -> None:
        self.header = header
        self.entries: dict[int, Entry] = {}
        self.observations: list[Observation] = []
        self.same_edit: set[int] = set()  # inputs that were made together with the entry before them
        self.pictured: set[int] = set()  # the readings that have a picture
        self.verdict: Verdict | None = None
        self.judged = 0  # how many entries that verdict covers
        self.earlier: GameSummary | None = None  # the result as it was before the game was judged again
        self._observation_entries: list[int] = []
        self._last_entry = 0
        self._unsaved = Changes()
        self._file: RecordFile | None = None
        self.path: Path | None = None  # of its file, even once that is closed
        self.writable = False

    @classmethod
    def open(cls, path: Path, write: bool = False) -> Self:
        file = RecordFile.open(path, write)
        try:
            file.check()
            header, summary = read_facts(file)
            record = cls(header)
            with _making_sense(path):
                record._load(file)
            if file.format == 1:
                record.set_earlier(summary)
                if summary.over:
                    record.append(SourceEnded())  # format 1 did not note that, and an ending may wait for it
        except BaseException:
            file.close()
            raise
        record._file, record.path, record.writable = file, path, write
        return record

    def _load(self, file: RecordFile) -> None:
        facts = file.facts()  # first, so that a game being written meanwhile has no verdict beyond its log
        decoder: msgspec.json.Decoder[StoredObservation | StoredInput] = msgspec.json.Decoder(
            StoredObservation | StoredInput
        )
        for number, body in file.entries().items():
            stored = decoder.decode(body)
            self._place(number, stored.load() if isinstance(stored, StoredObservation) else load_input(stored))
            if not isinstance(stored, StoredObservation) and stored.same_edit:
                self.same_edit.add(number)
        pictured = file.pictured()
        self.pictured = {reading for reading, entry in enumerate(self._observation_entries) if entry in pictured}
        if "verdict" in facts:
            stored_verdict = msgspec.json.decode(facts["verdict"], type=StoredVerdict)
            self.verdict, self.judged = stored_verdict.load(facts), stored_verdict.entries
            if self.judged > len(self.entries):
                raise damaged(file.path)
        if "earlier" in facts:
            self.earlier = msgspec.json.decode(facts["earlier"], type=GameSummary)

    @property
    def events(self) -> list[Event]:
        return [Seen(entry.reading) if isinstance(entry, Observation) else entry for entry in self.entries.values()]

    def append(self, entry: Entry, jpeg: bytes | None = None, same_edit: bool = False) -> int:
        """Adds to the end of the log, and returns the entry's number."""
        number = self._last_entry + 1
        self._unsaved.entries[number] = _encoded(entry, same_edit)
        self._place(number, entry)
        if same_edit:
            self.same_edit.add(number)
        if jpeg:
            self.set_picture(len(self.observations) - 1, jpeg)
            waiting = [entry for entry, picture in self._unsaved.pictures.items() if picture]
            if len(waiting) > MOST_UNSAVED_PICTURES:
                self.drop_picture(self._observation_entries.index(waiting[0]))
        return number

    def set_picture(self, reading: int, jpeg: bytes) -> None:
        self.pictured.add(reading)
        self._unsaved.pictures[self._observation_entries[reading]] = jpeg

    def shrink_picture(self, reading: int) -> None:
        if reading in self.pictured and (picture := self.picture(reading)):
            self.set_picture(reading, frame_to_jpeg(picture.image, SMALL))

    def drop_picture(self, reading: int) -> None:
        self.pictured.discard(reading)
        self._unsaved.pictures[self._observation_entries[reading]] = None

    def withdraw(self, number: int) -> None:
        """Takes back one of the players' inputs. Readings are evidence, and always stay."""
        del self.entries[number]
        self._unsaved.entries[number] = None

    def restore(self, number: int, event: Event) -> None:
        self.entries = dict(sorted({**self.entries, number: event}.items()))
        self._unsaved.entries[number] = _encoded(event, number in self.same_edit)

    def amend(self, **fields: object) -> None:
        """Changes fields of the header."""
        self.header = msgspec.structs.replace(self.header, **fields)
        self._unsaved.facts["heading"] = _text(self.header)

    def set_verdict(self, verdict: Verdict) -> None:
        """Takes the verdict on the log as it now stands."""
        old, self.verdict, self.judged = self.verdict, verdict, len(self.entries)
        if self.writable:
            self._unsaved.facts |= self._verdict_facts(old)

    def set_earlier(self, summary: GameSummary | None) -> None:
        if summary != self.earlier:
            self.earlier = summary
            self._unsaved.facts["earlier"] = _text(summary) if summary else None

    def picture(self, reading: int, earlier: bool = False) -> StoredPicture | None:
        """That of a reading or, if it has none, the next one: the next before it, with `earlier`."""
        if not 0 <= reading < len(self.observations):
            return None
        before, after = range(reading, -1, -1), range(reading, len(self.observations))
        found = next((n for n in (before if earlier else chain(after, before)) if n in self.pictured), None)
        if found is None or not (jpeg := self._jpeg(self._observation_entries[found])):
            return None
        return from_jpeg(jpeg, self.observations[found])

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
        facts = {"heading": _text(self.header), **self._verdict_facts(None)}
        facts["earlier"] = _text(self.earlier) if self.earlier else None
        entries: dict[int, str | None] = {n: _encoded(entry, n in self.same_edit) for n, entry in self.entries.items()}
        saved = (number for number in self._observation_entries if number not in self._unsaved.pictures)
        pictures = (Changes(pictures={number: self._jpeg(number)}) for number in saved)
        file = RecordFile.create(path, chain([Changes(facts, entries)], pictures), overwrite)
        self.close()
        self._file, self.path, self.writable = file, path, True
        self._unsaved = Changes(pictures=self._unsaved.pictures)
        self.commit()

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file, self.writable = None, False

    def _place(self, number: int, entry: Entry) -> None:
        self.entries[number] = entry
        self._last_entry = number
        if isinstance(entry, Observation):
            self.observations.append(entry)
            self._observation_entries.append(number)

    def _verdict_facts(self, old: Verdict | None) -> dict[str, str | None]:
        facts = {"standing": GameSummary.of(self.verdict or Verdict())}
        changed = changed_facts(old or Verdict(), self.verdict, self.judged) if self.verdict else ()
        return {name: _text(fact) if fact else None for name, fact in chain(facts.items(), changed)}

    def _jpeg(self, number: int) -> bytes | None:
        return self._unsaved.pictures.get(number) or (self._file.picture(number) if self._file else None)


def read_facts(file: RecordFile) -> tuple[RecordHeader, GameSummary]:
    facts = file.facts("heading", "standing")
    with _making_sense(file.path):
        header = msgspec.json.decode(facts["heading"], type=RecordHeader)
        _ = header.house
        return header, msgspec.json.decode(facts["standing"], type=GameSummary)


@contextmanager
def _making_sense(path: Path) -> Iterator[None]:
    try:
        yield
    except RecordError:
        raise
    except (msgspec.MsgspecError, ValueError, KeyError, RecursionError, CakerefError):
        raise damaged(path) from None


def _encoded(entry: Entry, same_edit: bool) -> str:
    return _text(StoredObservation.of(entry) if isinstance(entry, Observation) else store_input(entry, same_edit))


def _text(stored: msgspec.Struct) -> str:
    return msgspec.json.encode(stored).decode()
