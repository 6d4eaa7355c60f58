"""Translation. English stands in the source; each other language is a folder of `.po` files beside this module.

Fields are written `{name}` and filled after the look-up, so a user's text is never taken for a template.
"""

import locale
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from cakeref.message import Message
from cakeref_calibration.errors import CalibrationError

LANGUAGES = {"en": "English", "cs": "Čeština"}

_language = "en"


def language() -> str:
    """The code of the language in use."""
    return _language


def set_language(code: str | None) -> None:
    """Speak `code` from now on. None, or a language that we lack, means the system's."""
    global _language
    _language = code if code is not None and code in LANGUAGES else system_language()


def system_language() -> str:
    """The first of the user's preferred languages that we have, else English."""
    codes = (name.replace("-", "_").split("_")[0].split(".")[0].lower() for name in _preferred_locales())
    return next((code for code in codes if code in LANGUAGES), "en")


def tr(text: str, /, **fields: object) -> str:
    """`text` in the language in use, with its fields filled."""
    return trc(None, text, **fields)


def trc(context: str | None, text: str, /, **fields: object) -> str:
    """Like `tr`, for English words whose translation depends on where they stand."""
    template = _catalogue(_language).get((context, text), (text,))[0]
    return template.format(**fields) if fields else template


def trn(one: str, many: str, n: int, /, **fields: object) -> str:
    """The form of a text that suits the count, which is also its field `{n}`."""
    forms = _catalogue(_language).get((None, one), ())
    if not forms:
        return (one if n == 1 else many).format(n=n, **fields)
    template = forms[0 if n == 1 else 1 if 2 <= n <= 4 else 2]  # Czech: one, two to four, and any other number
    return template.format(n=n, **fields)


def mark(text: str) -> str:
    """Declare a text that is stored now and given to `tr` later."""
    return text


def say(what: str | BaseException) -> str:
    """An error or a warning from any layer, in the language in use."""
    if isinstance(what, CalibrationError):
        from cakeref.i18n.calibration import FAILURES

        return tr(FAILURES[what.failure], **what.details)
    text = what.args[0] if isinstance(what, BaseException) and len(what.args) == 1 else what
    if isinstance(text, Message):
        fields = {name: say(value) if isinstance(value, Message) else value for name, value in text.values.items()}
        return tr(text.template, **fields)
    return tr(str(text))


@cache
def _catalogue(code: str) -> dict[tuple[str | None, str], tuple[str, ...]]:
    if code == "en":
        return {}
    import polib

    entries = (
        entry
        for path in sorted(Path(__file__).with_name(code).glob("*.po"))
        for entry in polib.pofile(str(path), encoding="utf-8").translated_entries()
    )
    return {
        (entry.msgctxt, entry.msgid): tuple(form for _, form in sorted(entry.msgstr_plural.items())) or (entry.msgstr,)
        for entry in entries
    }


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
