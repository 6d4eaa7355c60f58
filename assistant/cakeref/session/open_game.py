"""Opens the camera, file or record that the user named as a session with its source."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from cakeref.message import Message
from cakeref.record import RecordError
from cakeref.rules import Colour, HouseRules
from cakeref.session.autosave import Keep
from cakeref.session.session import Session
from cakeref.sources import Camera, PhoneFeed, Source, open_source
from cakeref.storage import is_archive, is_record

SAMPLE = Path(str(files("cakeref") / "demo" / "table.jpg"))
DEMO = Path(str(files("cakeref") / "demo" / "demo.mp4"))
DEMO_PLAYERS = (Colour.RED, Colour.PURPLE, Colour.YELLOW)  # so that it can show the moves from the first turn on


@dataclass(frozen=True, slots=True)
class OpenedGame:
    session: Session
    source: Source | None = None
    warning: str | None = None
    bundled: bool = False

    def close(self) -> None:
        self.session.close()
        if self.source:
            self.source.close()


def is_file(target: str) -> bool:
    return os.path.lexists(target) and not target.startswith("/dev/video")


def open_target(
    target: str | Path | Camera | PhoneFeed, house: HouseRules, names: Mapping[Colour, str] | None = None
) -> OpenedGame:
    if isinstance(target, str | Path) and (is_record(target) or is_archive(target)):
        return _open_record(Path(target))
    source = open_source(target)
    return OpenedGame(Session.new(source, house=house, names=names), source)


def open_bundled(path: Path) -> OpenedGame:
    """The demo and the sample use the default rules, and are not kept among the user's games."""
    source = open_source(path)
    session = Session.new(source, keep=Keep.TEMPORARY, players=DEMO_PLAYERS if path == DEMO else ())
    return OpenedGame(session, source, bundled=True)


def open_to_continue(path: Path) -> OpenedGame:
    """Refuses a record that cannot be written, since the new turns would be lost."""
    return OpenedGame(Session.open(path, write=True))


def _open_record(path: Path) -> OpenedGame:
    """A record that cannot be written, being read-only or in use, can still be looked at."""
    try:
        return open_to_continue(path)
    except RecordError as error:
        warning = Message("{reason} Changes made here will not be saved.", reason=error.args[0])
        return OpenedGame(Session.open(path), warning=warning)
