"""What the window remembers between runs. Free of Qt."""

from pathlib import Path
from typing import Literal

import msgspec

from cakeref.error_messages import explain
from cakeref.message import Message
from cakeref.storage import data_folder, write_atomically

FORMAT = 1


class Settings(msgspec.Struct, frozen=True):
    format: int = FORMAT
    language: str = "system"
    theme: Literal["system", "light", "dark"] = "system"
    speak: bool = False
    overlay: bool = True
    camera: str = ""  # the id of the one last used
    stream: str = ""  # the address last used, without its password
    names: dict[str, str] = {}
    characters_asked: bool = False
    opened: list[str] = []  # records from outside the data folder, newest first


class _SettingsVersion(msgspec.Struct):
    format: int


class SettingsStore:
    """The settings and their file. A file that cannot be understood is left untouched, and `error` says so."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "settings.json"
        self.now = Settings()
        self.error: str | None = None
        try:
            data = self.path.read_bytes()
            if msgspec.json.decode(data, type=_SettingsVersion).format > FORMAT:
                self.error = Message(
                    "{path} was written by a newer cakeref, so it is not used or changed.", path=self.path
                )
            else:
                self.now = msgspec.json.decode(data, type=Settings)
        except FileNotFoundError:
            pass
        except (OSError, ValueError, msgspec.MsgspecError):
            self.error = Message("{path} cannot be read. Delete it, so that settings can be saved.", path=self.path)

    def change(self, **changes: object) -> str | None:
        """Use the changes at once. Returns the reason if they could not be saved too."""
        before, self.now = self.now, msgspec.structs.replace(self.now, **changes)
        if self.error or self.now == before:
            return None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, msgspec.json.format(msgspec.json.encode(self.now)))
        except OSError as error:
            return Message("The settings could not be saved. {cause}", cause=explain(error))
        return None
