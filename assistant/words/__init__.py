"""Everything that cakeref says, in English and Czech. Free of Qt."""

from assistant.words.catalogue import LANGUAGES, language, mark, say, set_language, system_language, tr, trc, trn

__all__ = ["LANGUAGES", "language", "mark", "say", "set_language", "system_language", "tr", "trc", "trn"]
