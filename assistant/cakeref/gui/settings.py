"""What the window remembers between runs. Free of Qt."""

import os
from pathlib import Path
from typing import Literal

import msgspec

from cakeref.errors import CakerefError
from cakeref.message import Message, newer_format
from cakeref.storage import data_folder, decode_text, read_limited, write_atomically

FORMAT = 2
MAX_MEGABYTES = 4


class Settings(msgspec.Struct, frozen=True):
    format: int = FORMAT
    language: str = "system"
    theme: Literal["system", "light", "dark"] = "system"
    speak: bool = False
    chime: bool = True
    overlay: bool = True
    show_map: bool = False  # in place of the camera's picture
    details: bool = True  # whether the side panel stays open
    warn_of_endings: bool = False
    hints: bool = False
    film: bool = False  # live games
    camera: str = ""  # the id of the one last used
    stream: str = ""  # the address last used, without its password
    address: str = ""  # this computer's, which the user chose for the phones
    names: dict[str, str] = {}
    learn_from_corrections: bool | None = None  # None until the user has been asked
    opened: list[str] = []  # records from outside the data folder, newest first
    video_folders: list[str] = []  # where videos were opened or found; a record holds only a video's name


def remembered(paths: list[str], path: Path, most: int) -> list[str]:
    """With this one first, unless it is a name that JSON cannot hold."""
    if str(path).encode(errors="ignore").decode() != str(path):
        return paths
    return [str(path), *(other for other in paths if other != str(path))][:most]


class _SettingsVersion(msgspec.Struct):
    format: int = FORMAT


class SettingsStore:
    """The settings and their file. A file that cannot be understood is left untouched, and `error` says so."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "settings.json"
        self.now = Settings()
        self.error: str | None = None
        try:
            self.now = _load(self.path)
        except CakerefError as error:
            self.error = Message("{reason} It was left as it is, so settings are not saved.", reason=error.args[0])

    def change(self, **changes: object) -> str | None:
        """Use the changes at once. Returns the reason if they could not be saved too."""
        before, self.now = self.now, msgspec.structs.replace(self.now, **changes)
        if self.error or self.now == before:
            return None
        try:
            write_atomically(self.path, msgspec.json.format(msgspec.json.encode(self.now)), make_folder=True)
        except CakerefError as error:
            return error.args[0]
        return None


def _load(path: Path) -> Settings:
    try:
        text = decode_text(read_limited(path, MAX_MEGABYTES)).strip() if os.path.lexists(path) else ""
        if (version := msgspec.json.decode(text or "{}", type=_SettingsVersion, strict=False).format) > FORMAT:
            raise CakerefError(newer_format(path, version))
        settings = msgspec.json.decode(text or "{}", type=Settings, strict=False)
    except UnicodeDecodeError:
        raise CakerefError(Message("{file}: save this file as UTF-8.", file=path)) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise CakerefError(Message("{file}: cannot be read ({cause}).", file=path, cause=error)) from None
    opened, folders = ([one for one in paths if "\0" not in one] for paths in (settings.opened, settings.video_folders))
    return msgspec.structs.replace(settings, format=FORMAT, opened=opened, video_folders=folders)
