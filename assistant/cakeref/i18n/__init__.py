"""The wording of the game, in English and Czech. Whatever makes text is given a `Translator`, always named `tr`."""

from cakeref.i18n.system_language import system_language
from cakeref.i18n.translator import ENGLISH, LANGUAGES, Translator

__all__ = ["ENGLISH", "LANGUAGES", "Translator", "system_language"]
