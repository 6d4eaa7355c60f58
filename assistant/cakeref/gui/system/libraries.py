"""Name what Qt would miss, because Qt itself only aborts. Imports no Qt."""

import ctypes
import os
import sys

from cakeref.errors import CakerefError
from cakeref.message import Message

# Libraries that Qt's wheels leave to the system, and the Debian or Ubuntu package of each.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def check() -> None:
    """Raise CakerefError if the window cannot open on this system."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise CakerefError(no_display())
    needed = _ALWAYS | _FOR_X11 if platform == "xcb" else _ALWAYS
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise CakerefError(
            Message(
                "The window needs system packages that are not installed. On Debian or Ubuntu: {command}",
                command=" ".join(["sudo apt install", *missing]),
            )
        )


def unloadable(error: ImportError) -> CakerefError:
    return CakerefError(Message("The window cannot be loaded: {cause}", cause=error))


def no_display() -> str:
    return Message("There is no display to open the window on. “cakeref read” and “cakeref replay” work without one.")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
