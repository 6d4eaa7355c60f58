"""Qt's own texts, as in its file dialog, its message boxes and the menus of text fields."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator

from cakeref.i18n import Translator


def _missing_from_qt(tr: Translator) -> dict[tuple[str, str], str]:
    """Qt's Czech catalogue is older than these texts. The keys are Qt's context and source text."""
    kinds = {
        "Drive": tr.within("Qt", "Drive"),
        "File": tr.within("Qt", "File"),
        "%1 File": tr.within("Qt", "%1 File"),
        "Folder": tr.within("Qt", "Folder"),
        "File Folder": tr.within("Qt", "File Folder"),
        "Alias": tr.within("Qt", "Alias"),
        "Shortcut": tr.within("Qt", "Shortcut"),
        "Unknown": tr.within("Qt", "Unknown"),
    }
    printing = {
        "Double Sided Printing": tr.within("Qt", "Double Sided Printing"),
        "Long side binding": tr.within("Qt", "Long side binding"),
        "Short side binding": tr.within("Qt", "Short side binding"),
        "Off": tr.within("Qt", "Off"),
        "Page &Set:": tr.within("Qt", "Page &Set:"),
        "Pages": tr.within("Qt", "Pages"),
    }
    return {
        ("QFileDialog", "&Look in:"): tr.within("Qt", "&Look in:"),
        ("QFileDialog", "Files of &type:"): tr.within("Qt", "Files of &type:"),
        **{("QAbstractFileIconProvider", source): text for source, text in kinds.items()},
        **{("QPrintSettingsOutput", source): text for source, text in printing.items()},
    }


class QtTexts(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._own, self._added = QTranslator(self), _AddedTexts(self)

    def use(self, tr: Translator) -> None:
        self.remove()
        QLocale.setDefault(QLocale(tr.language) if tr.language != "en" else QLocale.system())  # for sizes and types
        if self._own.load(f"qtbase_{tr.language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
            self._added.texts = _missing_from_qt(tr)
            QCoreApplication.installTranslator(self._added)
            QCoreApplication.installTranslator(self._own)  # The last is asked first, so Qt's own wording wins.

    def remove(self) -> None:
        for translator in (self._own, self._added):
            QCoreApplication.removeTranslator(translator)


class _AddedTexts(QTranslator):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.texts: dict[tuple[str, str], str] = {}

    def isEmpty(self) -> bool:
        return not self.texts

    def translate(self, context: str, source: str, disambiguation: str | None = None, n: int = -1) -> str | None:
        return self.texts.get((context, source))  # An empty text would count as a translation.
