"""Installs cakeref into .venv beside this file, the first time, and starts it.

    python3 start.py [ARGUMENTS]         run `cakeref ARGUMENTS`; with none, open the window
    python3 start.py --test [ARGUMENTS]  install the development tools too, and run `pytest ARGUMENTS`
    python3 start.py --install           only install, with the development tools

It uses the standard library alone, and syntax old enough to tell an old Python that it is too old.
"""

from __future__ import annotations

import contextlib
import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)
# What Qt's wheels leave to a Linux system, and the Debian or Ubuntu package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    # These serve only speech.
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libpulse.so.0": "libpulse0",
    "libspeechd.so.2": "libspeechd2",
    "libva-drm.so.2": "libva-drm2",
}


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        return subprocess.call([newer_python(), __file__, *arguments])
    first = arguments[0] if arguments else ""
    install(extras="[dev]" if first in ("--test", "--install") else "")
    if first == "--install":
        return 0
    if first == "--test":
        os.chdir(ROOT)
        return become([str(PROGRAMS / "python"), "-m", "pytest", *arguments[1:]])
    return become([str(PROGRAMS / "cakeref"), *arguments])


def newer_python() -> str:
    for minor in range(OLDEST_PYTHON[1], OLDEST_PYTHON[1] + 10):
        found = shutil.which(f"python3.{minor}")
        if found:
            return found
    sys.exit("cakeref needs Python 3.11 or later. Get it from https://www.python.org/downloads/ and try again.")


def install(extras: str) -> None:
    """Does nothing, and needs no network, if this very project file has been installed here before."""
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    working = succeeds([str(PROGRAMS / "python"), "-c", "import pip"])
    if working and stamp.exists() and stamp.read_text() in (project + extras, project + "[dev]"):
        return
    install_system_packages(missing_packages())
    say(f"Installing cakeref into {ENVIRONMENT}. This takes a few minutes, once.")
    try:
        if not working:
            venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=True)
        pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"]
        subprocess.run([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr, check=True)
        stamp.write_text(project + extras)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation failed: {error}\nIt needs the internet, and 1.5 GB in a folder that is writable.")


def missing_packages() -> list[str]:
    if sys.platform != "linux":
        return []
    missing = [] if importlib.util.find_spec("ensurepip") else [f"python3.{sys.version_info[1]}-venv"]
    return missing + [package for library, package in QT_LIBRARIES.items() if not loads(library)]


def install_system_packages(packages: list[str]) -> None:
    """A failure here is not the end: the commands work without Qt, and the window names what it lacks."""
    if not packages:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        say(f"The window needs your system's equivalents of these Debian packages: {names}")
        return
    say(f"Installing system packages: {names}")
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "--non-interactive"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    with contextlib.suppress(OSError):
        subprocess.call([*apt, "update"], stdout=sys.stderr)
        if subprocess.call([*apt, "install", "--no-install-recommends", *packages], stdout=sys.stderr) == 0:
            importlib.invalidate_caches()
            return
    say(f"That did not work. Ask an administrator to run: apt-get install {names}")


def become(command: list[str]) -> int:
    """Hands this process over, so that signals and the exit status are the program's own."""
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


def succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
