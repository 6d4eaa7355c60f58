"""Say turns, fouls and the result aloud. Silent where the system has no voice."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QObject

if TYPE_CHECKING:
    from PySide6.QtTextToSpeech import QTextToSpeech


class Speaker(QObject):
    def __init__(self, parent: QObject | None = None, engine: str = "") -> None:
        super().__init__(parent)
        self._engine = engine
        self._tried = False
        self._voice: QTextToSpeech | None = None

    def say(self, text: str, language: str) -> bool:
        """Queue `text`, and tell whether there is a voice for it. A voice of another language would only garble it."""
        voice = self._load()
        if voice is None:
            return False
        wanted = QLocale(language).language()
        if voice.locale().language() != wanted:
            locale = next((one for one in voice.availableLocales() if one.language() == wanted), None)
            if locale is None:
                return False
            voice.setLocale(locale)
        # Some engines take text in angle brackets for markup, and players' names may hold any.
        voice.enqueue(text.replace("<", " ").replace(">", " "))
        return True

    def stop(self) -> None:
        if self._voice:
            self._voice.stop()

    def _load(self) -> "QTextToSpeech | None":
        if not self._tried:
            self._tried = True
            try:
                from PySide6.QtTextToSpeech import QTextToSpeech
            except ImportError:  # it needs audio libraries that the rest of the window does not
                return None
            voice = QTextToSpeech(self._engine, self)
            self._voice = None if voice.state() == QTextToSpeech.State.Error else voice
        return self._voice
