"""Add cakeref to the system's menu of applications, for this user only."""

import io
import os
import plistlib
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from platform import machine

import platformdirs
from PIL import Image

from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref.message import Message
from cakeref.storage import data_folder, write_atomically

# Early entries ran `python -c` with code that ended in these words. A shortcut holds them in UTF-16.
_EARLY_ENTRY = [" import main; main()".encode(encoding) for encoding in ("utf-8", "utf-16-le")]
_MAC_SCRIPT = "Contents/MacOS/cakeref"
_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:CAKEREF_LINK);"
    "$link.TargetPath = $env:CAKEREF_COMMAND; $link.Arguments = '';"
    "$link.IconLocation = $env:CAKEREF_ICON; $link.Save()"
)


def add_to_menu(tr: Translator, icon_png: bytes, platform: str = sys.platform) -> Path:
    """Write the entry, replacing an earlier one, and return its path."""
    entry = _entry(platform)
    try:
        command = _installed_command(platform)
        if platform == "win32":
            _add_shortcut(entry, command, icon_png)
        elif platform == "darwin":
            _add_bundle(tr, entry, command, icon_png)
        else:
            _add_desktop_file(tr, entry, command, icon_png)
    except (OSError, subprocess.SubprocessError) as error:
        raise CakerefError(Message("Could not add cakeref to the menu: {cause}", cause=error)) from error
    _write(_command_note(), os.fsencode(command))
    return entry


def is_outdated(platform: str = sys.platform) -> bool:
    """Whether there is an entry that runs `python -c`, a command that is gone, or one in start.py's former folder."""
    entry = _entry(platform)
    try:
        content = (entry / _MAC_SCRIPT if platform == "darwin" else entry).read_bytes()
        if any(words in content for words in _EARLY_ENTRY):
            return True
        command, environment = Path(os.fsdecode(_command_note().read_bytes())), Path(sys.prefix)
        superseded = environment.name == "venv" and command.is_relative_to(environment.with_name(".venv"))
        return superseded or not command.exists()
    except (OSError, ValueError):
        return False


def _entry(platform: str) -> Path:
    if platform == "win32":
        return platformdirs.user_data_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs/cakeref.lnk"
    if platform == "darwin":
        return Path.home() / "Applications/cakeref.app"
    return platformdirs.user_data_path() / "applications/cakeref.desktop"


def _command_note() -> Path:
    """The file that names the entry's command, which is hard to read back from a shortcut."""
    return data_folder() / "menu-command.txt"


def _installed_command(platform: str) -> Path:
    """Unlike `python -c`, it imports nothing from the current folder."""
    name = "cakeref-window.exe" if platform == "win32" else "cakeref"
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")):
        if (command := Path(sysconfig.get_path("scripts", scheme), name)).is_file():
            return command
    raise CakerefError(Message("The command {name} is not installed. Start cakeref with start.py.", name=name))


def _write(path: Path, data: bytes) -> Path:
    write_atomically(path, data, make_folder=True)
    return path


def _converted(png: bytes, kind: str) -> bytes:
    out = io.BytesIO()
    Image.open(io.BytesIO(png)).save(out, kind)
    return out.getvalue()


def _exec_word(word: str) -> str:
    """One argument of a desktop entry's Exec line, which is unescaped twice."""
    for special in '\\"`$':
        word = word.replace(special, "\\" + special)
    return '"' + word.replace("\\", "\\\\").replace("%", "%%") + '"'


def _add_desktop_file(tr: Translator, entry: Path, command: Path, png: bytes) -> None:
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=cakeref",
        "Comment=" + tr("A camera referee for the Portal board game"),
        f"Exec={_exec_word(str(command))} %f",
        f"Icon={_write(data_folder() / 'icon.png', png)}",
        "Categories=Game;BoardGame;",
        "StartupWMClass=cakeref",
    ]
    _write(entry, ("\n".join(lines) + "\n").encode(errors="surrogateescape"))


def _add_bundle(tr: Translator, entry: Path, command: Path, png: bytes) -> None:
    about = {
        "CFBundleName": "cakeref",
        "CFBundleIdentifier": "local.cakeref",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "cakeref",
        "CFBundleIconFile": "cakeref.icns",
        "LSArchitecturePriority": [machine()],  # or Apple silicon would start a script under Rosetta
        "NSCameraUsageDescription": tr("cakeref watches the table to referee the game."),
    }
    _write(entry / "Contents/Info.plist", plistlib.dumps(about))
    _write(entry / "Contents/Resources/cakeref.icns", _converted(png, "ICNS"))
    script = f"#!/bin/sh\nexec {shlex.quote(str(command))}\n"
    _write(entry / _MAC_SCRIPT, os.fsencode(script)).chmod(0o755)


def _add_shortcut(entry: Path, command: Path, png: bytes) -> None:
    values = {  # passed in the environment, so that no path is ever parsed as PowerShell
        "CAKEREF_LINK": str(entry),
        "CAKEREF_COMMAND": str(command),
        "CAKEREF_ICON": str(_write(data_folder() / "icon.ico", _converted(png, "ICO"))),
    }
    subprocess.run(
        ["powershell", "-NoProfile", "-NonInteractive", "-Command", _SHORTCUT],
        env=os.environ | values,
        check=True,
        capture_output=True,
        timeout=30,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
