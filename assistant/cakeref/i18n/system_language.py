"""Which of our languages the user's system asks for."""

import locale
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from cakeref.i18n.translator import LANGUAGES


def system_language() -> str:
    return first_language(_preferred_locales())


def first_language(preferred: Iterable[str]) -> str:
    """The first of these locales' languages that we have, else English."""
    codes = (name.replace("-", "_").split("_")[0].split(".")[0].lower() for name in preferred)
    return next((code for code in codes if code in LANGUAGES), "en")


def _preferred_locales() -> Iterator[str]:
    yield from os.environ.get("LANGUAGE", "").split(":")
    if name := os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG"):
        yield name
    elif sys.platform == "win32":
        import ctypes

        yield locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    elif sys.platform == "darwin":  # programs started from the Finder get no LANG
        import plistlib

        try:
            stored = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
            yield from plistlib.loads(stored).get("AppleLanguages", ())
        except (OSError, ValueError):
            return
