"""Add cakeref to the system's menu of applications, for this user only."""

import io
import os
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path

import platformdirs
from PIL import Image

from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref.message import Message
from cakeref.storage import data_folder, write_atomically

_START = "from cakeref.cli.main import main; main()"
_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:CAKEREF_LINK);"
    "$link.TargetPath = $env:CAKEREF_PYTHON; $link.Arguments = $env:CAKEREF_ARGUMENTS;"
    "$link.IconLocation = $env:CAKEREF_ICON; $link.Save()"
)


def add_to_menu(tr: Translator, icon_png: bytes, platform: str = sys.platform) -> Path:
    """Write the entry, replacing an earlier one, and return its path."""
    try:
        if platform == "win32":
            return _add_shortcut(icon_png)
        return _add_bundle(tr, icon_png) if platform == "darwin" else _add_desktop_file(tr, icon_png)
    except (OSError, subprocess.SubprocessError) as error:
        raise CakerefError(Message("Could not add cakeref to the menu: {cause}", cause=error)) from error


def _write(path: Path, data: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)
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


def _add_desktop_file(tr: Translator, png: bytes) -> Path:
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=cakeref",
        "Comment=" + tr("A camera referee for the Portal board game"),
        f"Exec={_exec_word(sys.executable)} -c {_exec_word(_START)} %f",
        f"Icon={_write(data_folder() / 'icon.png', png)}",
        "Categories=Game;BoardGame;",
        "StartupWMClass=cakeref",
    ]
    return _write(platformdirs.user_data_path() / "applications/cakeref.desktop", ("\n".join(lines) + "\n").encode())


def _add_bundle(tr: Translator, png: bytes) -> Path:
    bundle = Path.home() / "Applications/cakeref.app"
    about = {
        "CFBundleName": "cakeref",
        "CFBundleIdentifier": "local.cakeref",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "cakeref",
        "CFBundleIconFile": "cakeref.icns",
        "NSCameraUsageDescription": tr("cakeref watches the table to referee the game."),
    }
    _write(bundle / "Contents/Info.plist", plistlib.dumps(about))
    _write(bundle / "Contents/Resources/cakeref.icns", _converted(png, "ICNS"))
    script = f"#!/bin/sh\nexec {shlex.join([sys.executable, '-c', _START])}\n"
    _write(bundle / "Contents/MacOS/cakeref", script.encode()).chmod(0o755)
    return bundle


def _add_shortcut(png: bytes) -> Path:
    link = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/cakeref.lnk")
    windowed = Path(sys.executable).with_name("pythonw.exe")
    values = {  # passed in the environment, so that no path is ever parsed as PowerShell
        "CAKEREF_LINK": str(link),
        "CAKEREF_PYTHON": str(windowed) if windowed.exists() else sys.executable,
        "CAKEREF_ARGUMENTS": f'-c "{_START}"',
        "CAKEREF_ICON": str(_write(data_folder() / "icon.ico", _converted(png, "ICO"))),
    }
    command = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _SHORTCUT]
    subprocess.run(command, env=os.environ | values, check=True, capture_output=True, timeout=30)
    return link
