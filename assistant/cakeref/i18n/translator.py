"""Translation with gettext. English stands in the source, and each other language has a `.po` file beside it."""

import gettext
import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cakeref.errors import CakerefError
from cakeref.message import Message

LANGUAGES = {"en": "English", "cs": "Čeština"}


@dataclass(frozen=True, slots=True)
class Translator:
    """Fields are written `{name}` and filled after the look-up, so a user's text is never taken for a template."""

    language: str

    def __call__(self, text: str, /, **fields: object) -> str:
        template = _catalogue(self.language).gettext(text)
        return template.format(**fields) if fields else template

    def within(self, context: str, text: str, /) -> str:
        """For English words whose translation depends on where they stand."""
        return _catalogue(self.language).pgettext(context, text)

    def plural(self, one: str, many: str, n: int, /, **fields: object) -> str:
        """The form of a text that suits the count, which is also its field `{n}`."""
        return _catalogue(self.language).ngettext(one, many, n).format(n=n, **fields)

    def say(self, what: str | CakerefError) -> str:
        """Translates a message or an error that was made where the language was not known."""
        text = what.args[0] if isinstance(what, CakerefError) else what
        if not isinstance(text, Message):
            return text and self(text)  # gettext would answer an empty text with the catalogue's header
        fields = {name: self.say(value) if isinstance(value, Message) else value for name, value in text.values.items()}
        return self(text.template, **fields)


ENGLISH = Translator("en")


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    import polib

    # It is compiled in memory, so that a checkout needs no build step.
    compiled = polib.pofile(str(Path(__file__).with_name(f"{language}.po"))).to_binary()
    return gettext.GNUTranslations(io.BytesIO(compiled))
