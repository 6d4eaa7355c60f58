"""The SQLite file behind a record: numbered entries, their pictures and named facts, all opaque at this level."""

import errno
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import filelock

from cakeref.errors import CakerefError
from cakeref.message import Message, cannot_read, cannot_write, newer_format
from cakeref.storage import SQLITE_MAGIC, first_bytes, replacing, too_large

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"CAKE")
MAX_FILE_MEGABYTES = 4300
MAX_ROW_BYTES = 32 << 20
MAX_ENTRIES = 100_000

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE facts (name TEXT PRIMARY KEY, body TEXT NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE entries (id INTEGER PRIMARY KEY, body TEXT NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE pictures (entry INTEGER PRIMARY KEY REFERENCES entries, jpeg BLOB NOT NULL);
"""


class RecordError(CakerefError):
    """A record cannot be read or written."""


@dataclass
class Changes:
    """What one transaction writes. A value of None deletes its row."""

    facts: dict[str, str | None] = field(default_factory=dict)
    entries: dict[int, str | None] = field(default_factory=dict)
    pictures: dict[int, bytes | None] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.facts or self.entries or self.pictures)


def damaged(path: Path) -> RecordError:
    return RecordError(Message("{file}: the record is damaged. It was left as it is.", file=path))


def already_exists(path: Path) -> RecordError:
    return RecordError(Message("{file}: already exists, and was left as it is.", file=path))


class RecordFile:
    """An open record. Any number may read one file, but only one may write it."""

    def __init__(self, path: Path, lock: filelock.BaseFileLock | None) -> None:
        self.path = path
        self._lock = lock
        try:
            with self._reading():
                # Readers too get write access, which SQLite needs to roll back a step cut short by a crash.
                # It is given a path, because it refuses the URI of a file on a Windows network share.
                self._db = sqlite3.connect(path.absolute(), check_same_thread=False)
        except RecordError:
            _release(lock)
            raise
        self._db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_ROW_BYTES)
        self._db.text_factory = bytes

    @classmethod
    def create(cls, path: Path, contents: Iterable[Changes], overwrite: bool = False) -> Self:
        """The file appears with all of its contents, or not at all."""
        if path.exists() and not path.is_file():
            raise RecordError(Message("{file}: a record needs an ordinary file.", file=path))
        lock = _acquire(path)
        try:
            if path.exists() and not overwrite:
                raise already_exists(path)
            with replacing(path, as_record=True) as temporary, _writing(path):
                with closing(sqlite3.connect(temporary)) as draft:
                    # A draft that is cut short is thrown away, so it needs no protection.
                    draft.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {_SCHEMA}")
                    for changes in contents:
                        _write(draft, changes)
                # The journal of an earlier file of this name would be played back into the new one.
                Path(f"{path.resolve()}-journal").unlink(missing_ok=True)
            return cls(path, lock)
        except BaseException:
            _release(lock)
            raise

    @classmethod
    def open(cls, path: Path, write: bool = False) -> Self:
        _check_header(path)
        if write and not os.access(path, os.W_OK):
            raise RecordError(cannot_write(path, PermissionError()))
        return cls(path, _acquire(path) if write else None)

    def check(self) -> None:
        """Reads the whole file, and raises RecordError if its structure is broken."""
        with self._reading():
            kinds = {kind for (kind,) in self._db.execute("SELECT type FROM sqlite_master")}
            if not kinds <= {b"table", b"index"} or self._db.execute("PRAGMA quick_check(1)").fetchone() != (b"ok",):
                raise damaged(self.path)

    @property
    def format(self) -> int:
        with self._reading():
            return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def facts(self, *names: str) -> dict[str, bytes]:
        """Those that are named, or else all."""
        which = f"WHERE name IN ({', '.join('?' * len(names))})" if names else f"LIMIT {MAX_ENTRIES}"
        with self._reading():
            rows = self._db.execute(f"SELECT name, body, crc FROM facts {which}", names).fetchall()
            return {name.decode(): self._verified(body, crc) for name, body, crc in rows}

    def entries(self) -> dict[int, bytes]:
        with self._reading():
            if self._db.execute("SELECT count(*) FROM entries").fetchone()[0] > MAX_ENTRIES:
                raise RecordError(
                    Message(
                        "{file}: too large for one game. The limit is {limit} entries.",
                        file=self.path,
                        limit=MAX_ENTRIES,
                    )
                )
            rows = self._db.execute("SELECT id, body, crc FROM entries ORDER BY id")
            return {entry: self._verified(body, crc) for entry, body, crc in rows}

    def pictured(self) -> set[int]:
        """The entries that have a picture."""
        with self._reading():
            return {entry for (entry,) in self._db.execute("SELECT entry FROM pictures")}

    def picture(self, entry: int) -> bytes | None:
        with self._reading():
            row = self._db.execute("SELECT jpeg FROM pictures WHERE entry = ?", (entry,)).fetchone()
        return row[0] if row and isinstance(row[0], bytes) else None

    def write(self, changes: Changes) -> None:
        """Commits all of the changes or none. The same transaction brings an older file to this format."""
        with _writing(self.path):
            _write(self._db, changes)

    def close(self) -> None:
        self._db.close()
        _release(self._lock)
        self._lock = None

    def _verified(self, body: object, crc: object) -> bytes:
        if not isinstance(body, bytes) or zlib.crc32(body) != crc:
            raise damaged(self.path)
        return body

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError, AttributeError) as error:
            match _code(error):
                case sqlite3.SQLITE_BUSY:
                    raise _in_use(self.path) from None
                case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_IOERR:
                    raise RecordError(cannot_read(self.path, OSError(str(error)))) from None
            raise damaged(self.path) from None


def _write(db: sqlite3.Connection, changes: Changes) -> None:
    def rows(bodies: Mapping[str, str | None] | Mapping[int, str | None]) -> list[tuple[object, str, int]]:
        return [(key, body, zlib.crc32(body.encode())) for key, body in bodies.items() if body is not None]

    def deleted(values: Mapping[str, object] | Mapping[int, object]) -> list[tuple[object]]:
        return [(key,) for key, value in values.items() if value is None]

    with db:
        db.execute("BEGIN")  # Python would begin the transaction only after the pragma
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.executemany("DELETE FROM facts WHERE name = ?", deleted(changes.facts))
        db.executemany("DELETE FROM entries WHERE id = ?", deleted(changes.entries))
        db.executemany("DELETE FROM pictures WHERE entry = ?", deleted(changes.pictures))
        db.executemany("REPLACE INTO facts VALUES (?, ?, ?)", rows(changes.facts))
        db.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows(changes.entries))
        db.executemany("REPLACE INTO pictures VALUES (?, ?)", [row for row in changes.pictures.items() if row[1]])


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RecordError(cannot_write(path, error)) from None
    except sqlite3.DatabaseError as error:
        if _code(error) == sqlite3.SQLITE_BUSY:
            raise _in_use(path) from None
        causes = {
            sqlite3.SQLITE_FULL: errno.ENOSPC,
            sqlite3.SQLITE_READONLY: errno.EROFS,
            sqlite3.SQLITE_CANTOPEN: errno.EACCES,
        }
        raise RecordError(cannot_write(path, OSError(causes.get(_code(error), errno.EIO), str(error)))) from None


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _check_header(path: Path) -> None:
    """Judges a file by its first bytes, so that SQLite never touches one that is not ours."""
    try:
        header, size = first_bytes(path, 100), path.stat().st_size
    except OSError as error:
        raise RecordError(cannot_read(path, error)) from None
    if not header:
        raise RecordError(Message("{file}: the file is empty.", file=path))
    if header.startswith(SQLITE_MAGIC) and len(header) < 100:
        raise damaged(path)
    if not header.startswith(SQLITE_MAGIC) or int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise RecordError(Message("{file}: not a cakeref record.", file=path))
    if (version := int.from_bytes(header[60:64])) > FORMAT:
        raise RecordError(newer_format(path, version))
    if version < 1:
        raise damaged(path)
    if size > MAX_FILE_MEGABYTES * 10**6:
        raise RecordError(too_large(path, MAX_FILE_MEGABYTES))


def _in_use(path: Path) -> RecordError:
    return RecordError(Message("{file}: in use by another cakeref. Close that one first.", file=path))


def _acquire(path: Path) -> filelock.BaseFileLock:
    """The writer's lock. The system drops it when its process dies, so a crash never locks a record."""
    real = path.resolve()
    lock = filelock.FileLock(
        real.with_name(f".cakeref-{zlib.crc32(os.fsencode(real.name)):08x}.lock"), thread_local=False
    )
    with _writing(path):
        real.parent.stat()  # filelock would create a mistyped folder
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            raise _in_use(path) from None
    return lock


def _release(lock: filelock.BaseFileLock | None) -> None:
    if lock and lock.is_locked:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
