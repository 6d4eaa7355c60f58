"""Shows what a report of a mistake holds, before it is saved."""

from collections.abc import Mapping

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from cakeref.gui.dialogs.form import FormDialog
from cakeref.gui.views.picture import PictureView
from cakeref.gui.widgets import CheckBox, column, label, scrolling
from cakeref.i18n import Translator
from cakeref.i18n.names import clock
from cakeref.presenters.mistake_report import MistakeReport
from cakeref.record import StoredPicture
from cakeref.record.mistake import AboutMistake

PICTURES_IN_A_ROW = 3
PICTURE_SIZE = 256, 144
LONGEST_NOTE = 1000


class MistakeDialog(FormDialog):
    def __init__(
        self, tr: Translator, parent: QWidget, report: MistakeReport, pictures: Mapping[int, StoredPicture]
    ) -> None:
        super().__init__(tr, parent, report.title, tr("Save the report…"))
        self._report = report
        self.ticks: dict[int, CheckBox] = {}
        grid = QGridLayout()
        for at, (reading, picture) in enumerate(pictures.items()):
            view = PictureView()
            view.setFixedSize(*PICTURE_SIZE)
            view.show_picture(picture.image)
            time = clock(picture.observation.reading.time)
            tick = self.ticks[reading] = CheckBox(tr("The picture at {time}", time=time))
            tick.setChecked(True)
            grid.addLayout(column(view, tick, spacing=2), *divmod(at, PICTURES_IN_A_ROW))
        gallery = scrolling(grid)
        gallery.setMinimumSize(PICTURES_IN_A_ROW * (PICTURE_SIZE[0] + 16) + 16, PICTURE_SIZE[1] + 90)
        gallery.setVisible(bool(pictures))
        question = tr("What went wrong? (optional)")
        self.note = QLineEdit(placeholderText=question, maxLength=LONGEST_NOTE)
        self.note.setAccessibleName(question)
        purpose = tr(
            "cakeref saves one file, which you can pass on to its makers. It sends nothing. The file leaves out the "
            "players' names and the camera's name. Untick any picture that shows too much. The file holds:"
        )
        contents = (label(f"• {line}", wrap=True) for line in report.contents)
        self.lay_out(label(purpose, wrap=True), gallery, column(*contents, spacing=2), self.note)
        self.note.setFocus()

    @property
    def about(self) -> AboutMistake:
        return AboutMistake(turn=self._report.turn, note=self.note.text(), versions=self._report.versions)

    @property
    def readings(self) -> list[int]:
        return [reading for reading, tick in self.ticks.items() if tick.isChecked()]
