"""Everything that cakeref says, in English and Czech. Free of Qt."""

from assistant.words.catalogue import LANGUAGES, language, mark, set_language, system_language, tr, trc, trn

__all__ = ["LANGUAGES", "language", "mark", "set_language", "system_language", "tr", "trc", "trn"]
