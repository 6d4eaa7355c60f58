"""Installs cakeref into the folder venv beside this file, the first time, and starts it.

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
import platform
import re
import shutil
import subprocess
import sys
import venv
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# iCloud hides everything in a folder whose name begins with a dot, and Python skips hidden .pth files.
ENVIRONMENT = ROOT / "venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)
OLDEST_MACOS = 14
# What a failure's text may contain, and its cause. The order matters: with no network, pip finds no wheels either.
CAUSES = {
    r"No space left|not enough space|quota exceeded|Errno 28|WinError 112": "The disk is full. cakeref needs 1.5 GB.",
    r"Long Path|name too long|WinError 206": "The folder's path is too long. Move it, for example to C:\\cakeref.",
    r"WinError 32": "A file is in use. Close cakeref's window and try again.",
    r"Permission denied|Read-only file|WinError 5\b": "This folder cannot be written to. Move it to one of your own.",
    r"ensurepip": "This Python lacks its venv module. On Debian or Ubuntu, install the package python3-venv.",
    r"CERTIFICATE_VERIFY_FAILED": "The download's certificate was refused. Check the computer's date and its proxy.",
    r"connection broken|ConnectionError|timed out|HTTP error|too many 5\d\d|IncompleteRead": (
        "The download failed. Check the internet connection and try again."
    ),
    r"No matching distribution|ResolutionImpossible": (
        "A part of cakeref is not made for this system with this Python. "
        "docs/reference/systems.md lists those that work."
    ),
}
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
    check_macos()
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


def check_macos() -> None:
    version = platform.mac_ver()[0]
    # A Python that was built for an old macOS is told 10.16 by every later one.
    if version and version != "10.16" and int(version.split(".")[0]) < OLDEST_MACOS:
        sys.exit(f"cakeref needs macOS {OLDEST_MACOS} (Sonoma) or later, and this Mac has macOS {version}.")


def newer_python() -> str:
    for minor in range(OLDEST_PYTHON[1], OLDEST_PYTHON[1] + 10):
        found = shutil.which(f"python3.{minor}")
        if found:
            return found
    sys.exit("cakeref needs Python 3.11 or later. Get it from https://www.python.org/downloads/ and try again.")


def install(extras: str) -> None:
    """Does nothing, and needs no network, if this Python has installed this very project file here before."""
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    usable = is_usable()
    if usable and stamp.exists() and stamp.read_text() in (project + extras, project + "[dev]"):
        return
    install_system_packages(missing_packages())
    say(f"Installing cakeref into {ENVIRONMENT}. This takes a few minutes, once.")
    try:
        with contextlib.nullcontext() if usable else new_environment():
            run_pip(["--only-binary", ":all:", "--editable", f".{extras}"])
            make_paths_relative()
            stamp.write_text(project + extras)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation failed. {cause_of(error)}")
    if (ROOT / ".venv/installed.txt").exists():
        say(f"cakeref no longer needs the folder {ROOT / '.venv'}. You can delete it.")


def is_usable() -> bool:
    """Whether the environment runs, and is of this version of Python and this kind of processor."""
    ours = (sys.version_info[:2], sys.maxsize, platform.machine())
    check = f"import pip, platform, sys; assert (sys.version_info[:2], sys.maxsize, platform.machine()) == {ours}"
    return succeeds([str(PROGRAMS / "python"), "-I", "-c", check])


@contextlib.contextmanager
def new_environment() -> Iterator[None]:
    """If it cannot be filled, it is removed, and the one that it was to replace is put back."""
    previous = ENVIRONMENT.with_name("venv-old")
    shutil.rmtree(previous, ignore_errors=True)
    if ENVIRONMENT.exists():
        ENVIRONMENT.rename(previous)
    try:
        venv.create(ENVIRONMENT, symlinks=os.name != "nt", with_pip=True)
        yield
    except BaseException:
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        if previous.exists():
            previous.rename(ENVIRONMENT)
        raise
    shutil.rmtree(previous, ignore_errors=True)


def run_pip(arguments: list[str]) -> None:
    """Shows pip's output as it comes, and keeps it to find the cause of a failure."""
    command = [str(PROGRAMS / "python"), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    lines = []
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as pip:
        for line in pip.stdout or ():
            say(line.rstrip())
            lines.append(line)
    if pip.returncode:
        raise subprocess.CalledProcessError(pip.returncode, "pip", "".join(lines))


def cause_of(error: OSError | subprocess.CalledProcessError) -> str:
    text = str(getattr(error, "output", "")) + str(error)
    for sign, cause in CAUSES.items():
        if re.search(sign, text):
            return cause
    return str(error) if isinstance(error, OSError) else "The lines above say why."


def make_paths_relative() -> None:
    """The .pth file is in UTF-8, which Python 3.11 reads in the local code page. A relative path is plain ASCII."""
    for packages in ("Lib/site-packages", "lib/python*/site-packages"):
        for file in ENVIRONMENT.glob(f"{packages}/*cakeref*.pth"):
            folders = file.read_text(encoding="utf-8").splitlines()
            file.write_text("".join(os.path.relpath(file.parent / one, file.parent) + "\n" for one in folders))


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
