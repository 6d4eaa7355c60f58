"""From something that the user named to a session and its source. Free of Qt, and slow enough to need a thread."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from cakeref.errors import CakerefError
from cakeref.house_file import load_house_rules, save_house_rules
from cakeref.i18n import say, tr
from cakeref.message import cannot_write
from cakeref.record import RecordError
from cakeref.rules import Colour, HouseRules
from cakeref.session import Keep, Session, is_record
from cakeref.sources import Camera, Source, open_source
from cakeref.storage import data_folder

SAMPLE = Path(str(files("cakeref") / "demo" / "table.jpg"))
DEMO = Path(str(files("cakeref") / "demo" / "demo.mp4"))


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
    target: str | Path | Camera, house: HouseRules, names: Mapping[Colour, str] | None = None
) -> OpenedGame:
    if not isinstance(target, Camera) and is_record(target):
        return _open_record(Path(target))
    source = open_source(target)
    return OpenedGame(Session.new(source, house=house, names=names), source)


def open_bundled(path: Path) -> OpenedGame:
    """It was played by the default rules, and is no game of the user's to keep."""
    source = open_source(path)
    return OpenedGame(Session.new(source, keep=Keep.TEMPORARY), source, bundled=True)


def _open_record(path: Path) -> OpenedGame:
    """A record that cannot be written, being read-only or in use, can still be looked at."""
    try:
        return OpenedGame(Session.open(path, write=True))
    except RecordError as error:
        return OpenedGame(Session.open(path), warning=f"{say(error)} {tr('Changes made here will not be saved.')}")


def _house_path() -> Path:
    return data_folder() / "house-rules.toml"


def usual_house() -> HouseRules:
    """The rules that new games start with."""
    return load_house_rules(_house_path()) if os.path.lexists(_house_path()) else HouseRules()


def remember_house(house: HouseRules) -> None:
    """A file with a slip in it may hold characters that were typed by hand, so it is not replaced."""
    try:
        usual_house()
    except CakerefError as error:
        raise CakerefError(f"{say(error)} {tr('Mend or delete it to have house rules saved again.')}") from None
    try:
        data_folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CakerefError(cannot_write(data_folder(), error)) from None
    save_house_rules(house, _house_path())
