"""A report of a misjudged turn: a ZIP archive with the game's log, that turn's pictures and the versions in use."""

import re
import zipfile
import zlib
from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import msgspec

from cakeref.errors import CakerefError
from cakeref.message import Message, cannot_read, newer_format
from cakeref.record.file import RecordError
from cakeref.record.record import Record
from cakeref.referee import Verdict
from cakeref.storage import RECORD_SUFFIX, replacing, too_large, writing
from cakeref.vision.observation import Observation

FORMAT = 1
MAX_MEGABYTES = 300  # unpacked
ABOUT, GAME = "about.json", f"game{RECORD_SUFFIX}"
_PICTURE = re.compile(r"reading-([0-9]{1,6})\.jpg")


class AboutMistake(msgspec.Struct, frozen=True, kw_only=True):
    cakeref_mistake: int = FORMAT
    turn: int | None  # None for a photo, or where no turn was found
    note: str
    versions: dict[str, str]


class _Version(msgspec.Struct):
    cakeref_mistake: int


def write_mistake(path: Path, record: Record, verdict: Verdict, about: AboutMistake, readings: Collection[int]) -> None:
    with replacing(path) as temporary, TemporaryDirectory(prefix="cakeref-") as scratch:
        with closing(_without_names(record, verdict, readings)) as log:
            log.save_as(Path(scratch) / GAME)
        with zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(ABOUT, msgspec.json.format(msgspec.json.encode(about)))
            archive.write(Path(scratch) / GAME, GAME)
            for reading in sorted(record.pictured.intersection(readings)):
                if picture := record.picture(reading):
                    archive.writestr(f"reading-{reading:04}.jpg", picture.jpeg)


def _without_names(record: Record, verdict: Verdict, readings: Collection[int]) -> Record:
    """All of the log, since any of it may bear on one turn. Where pieces stood matters only in the pictures."""
    log = Record(msgspec.structs.replace(record.header, source="", camera="", names={}, videos=()))
    for number, entry in record.entries.items():
        if isinstance(entry, Observation) and len(log.observations) not in readings:
            entry = replace(entry, detections=())
        log.append(entry, same_edit=number in record.same_edit)
    log.set_verdict(verdict)
    return log


def read_mistake(path: Path) -> Record:
    """As a record in memory. The files may lie in a folder, as after unpacking and packing again."""
    with writing(Path("TMP")):
        scratch = TemporaryDirectory(prefix="cakeref-")
    try:
        with scratch, zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(member.filename).name: member for member in archive.infolist()}
            if sum(member.file_size for member in members.values()) > MAX_MEGABYTES * 10**6:
                raise CakerefError(too_large(path, MAX_MEGABYTES))
            if not members.keys() >= {ABOUT, GAME}:
                raise CakerefError(Message("{file}: this archive is no mistake report. Unpack it first.", file=path))
            if (version := msgspec.json.decode(archive.read(members[ABOUT]), type=_Version).cakeref_mistake) > FORMAT:
                raise CakerefError(newer_format(path, version))
            with closing(Record.open(Path(archive.extract(members[GAME], scratch.name)))) as record:
                record.path, record.pictured = None, set()
            for name, member in members.items():
                if (picture := _PICTURE.fullmatch(name)) and int(picture[1]) < len(record.observations):
                    record.set_picture(int(picture[1]), archive.read(member))
            return record
    except OSError as error:
        raise CakerefError(cannot_read(path, error)) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, msgspec.DecodeError, RecordError):
        raise CakerefError(Message("{file}: the mistake report is damaged.", file=path)) from None
