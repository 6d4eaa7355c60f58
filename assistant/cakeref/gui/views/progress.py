"""How far a video or a folder has been refereed, how fast, and a way to stop."""

from PySide6.QtWidgets import QProgressBar, QWidget

from cakeref.gui.game_controller import GameController
from cakeref.gui.widgets import Dropdown, button, row
from cakeref.i18n import Translator
from cakeref.session.live_loop import FULL_SPEED
from cakeref.sources import SourceKind

SPEEDS = (1.0, 2.0, 4.0, FULL_SPEED)


class FileProgress(QWidget):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._controller = controller
        self.bar = QProgressBar(textVisible=False, maximum=100)
        self.bar.setFixedWidth(60)
        self.bar.setAccessibleName(tr("Progress"))
        self.speed = Dropdown()
        self.speed.setAccessibleName(tr("Speed"))
        self.speed.addItems([tr("Full speed") if speed == FULL_SPEED else f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(controller.loop.speed))
        self.speed.currentIndexChanged.connect(lambda index: setattr(controller.loop, "speed", SPEEDS[index]))
        self.cancel = button(
            tr("Stop"), controller.loop.abandon_file, "tool", tip=tr("Stop here, and keep what was judged")
        )
        self.setLayout(row(self.bar, self.speed, self.cancel, spacing=6))

    def refresh(self) -> None:
        source_status = self._controller.source_status
        self.setVisible(source_status.kind in (SourceKind.VIDEO, SourceKind.FOLDER) and not source_status.finished)
        self.bar.setValue(round(100 * (source_status.progress or 0)))
