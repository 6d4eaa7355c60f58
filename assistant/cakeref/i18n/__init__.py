"""Everything that cakeref says, in English and Czech. Free of Qt."""

from cakeref.i18n.catalogue import LANGUAGES, language, mark, say, set_language, system_language, tr, trc, trn

__all__ = ["LANGUAGES", "language", "mark", "say", "set_language", "system_language", "tr", "trc", "trn"]
