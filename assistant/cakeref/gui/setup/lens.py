"""Lens calibration from live views of a printed chessboard."""

import math
from functools import partial

import cv2
import numpy as np
from PySide6.QtCore import QLocale, QRect, Qt
from PySide6.QtGui import QColor, QImage, QPagedPaintDevice, QPageLayout, QPainter, QPolygonF
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressBar, QWidget

from cakeref.errors import CakerefError
from cakeref.gui import glyphs
from cakeref.gui.setup.live_dialog import Frames, LiveDialog
from cakeref.gui.views.picture import UNSURE, PictureView
from cakeref.gui.widgets import ask, button, label, row
from cakeref.i18n import Translator
from cakeref.printable_board import save_board
from cakeref.sources import Image
from cakeref_calibration.board import Board, BoardView, board_picture, calibrate_lens, find_board
from cakeref_calibration.lens import Lens

BOARD = Board()
WANTED_VIEWS = 12
STILL, NEW = 0.004, 0.02  # shares of the picture's diagonal: between two looks, and from every view taken
PREVIEW_WIDTH = 800


class BoardsView(PictureView):
    """Tints the parts of the picture where the board has been, and marks its corners where it is."""

    def __init__(self) -> None:
        super().__init__()
        self.taken: list[BoardView] = []
        self.seen: BoardView | None = None

    def paint_overlay(self, painter: QPainter) -> None:
        if not self.overlay:
            return
        painter.setPen(glyphs.pen(QColor(70, 235, 220, 150), 1))
        painter.setBrush(QColor(70, 235, 220, 34))
        for view in self.taken:
            painter.drawPolygon(self._shape(cv2.convexHull(view.corners).reshape(-1, 2)))
        if self.seen:
            painter.setPen(glyphs.pen(UNSURE, 6))
            painter.drawPoints(self._shape(self.seen.corners))

    def _shape(self, pixels: np.ndarray) -> QPolygonF:
        return QPolygonF([self.to_widget(point) for point in pixels.tolist()])


class LensDialog(LiveDialog):
    """A view is taken whenever the board is held still in a new place."""

    def __init__(self, tr: Translator, frames: Frames, parent: QWidget | None = None) -> None:
        view = BoardsView()
        super().__init__(tr, parent, tr("Calibrate the lens"), view, tr("Use this lens"), frames)
        self.view = view
        self.lens: Lens | None = None
        self._bar = QProgressBar(textVisible=False, maximum=WANTED_VIEWS)
        self._count = label(role="muted")
        self.lay_out(
            label(tr("You need this only if a wide-angle camera makes straight lines look bent."), "muted", True),
            label(tr("1. Print the chessboard, and fix it to something flat."), "lead", True),
            row(button(tr("Print…"), self._ask_to_print), button(tr("Save as PDF…"), self._ask_to_save)),
            label(
                tr("2. Hold it still in many places, also in the picture's corners. Tilt it differently each time."),
                "lead",
                True,
            ),
            self._bar,
            row(self._count, None, button(tr("Start again"), self.start_again, "link")),
        )
        self.start_again()

    def start_again(self) -> None:
        self.drop_work()
        self.lens = self.view.seen = None
        self.view.taken, self.view.overlay = [], True
        self.view.show_caption("")
        self.use.setEnabled(False)
        self._show_count()
        self.start_looking()

    def save_board(self, path: str) -> None:
        try:
            save_board(path, BOARD)
        except CakerefError as error:
            ask(self, self.windowTitle(), self._tr.say(error), {self._tr("Close"): None})

    def look_at(self, image: Image) -> None:
        self.run(partial(find_board, image, BOARD, quick=True), partial(self._consider, image))

    def _consider(self, image: Image, seen: BoardView | None) -> None:
        tr = self._tr
        before, self.view.seen = self.view.seen, seen
        if seen is None:
            self.tell(tr("Show the whole chessboard to the camera."))
        elif before is None or seen.distance(before) > STILL:
            self.tell(tr("Hold it still."))
        elif any(seen.distance(view) < NEW for view in self.view.taken):
            self.tell(tr("Now move it to another place, and tilt it."))
        else:
            # A camera that reconnects may come back at another size.
            self.view.taken = [view for view in self.view.taken if view.size == seen.size] + [seen]
            self._show_count()
            if len(self.view.taken) >= WANTED_VIEWS:
                self.stop_looking()
                self.tell(tr("Measuring the lens…"))
                self.run(partial(_measure, self.view.taken, image), self._show_lens)
        self.view.update()

    def _show_lens(self, result: tuple[Lens, Image]) -> None:
        tr = self._tr
        self.lens, straight = result
        self.view.overlay = False
        self.view.show_picture(straight)
        self.view.show_caption(tr("The last view, straightened"))
        degrees = round(math.degrees(2 * math.atan(self.lens.size[0] / 2 / self.lens.fx)))
        error = QLocale(tr.language).toString(self.lens.rms, "f", 2)
        self.tell(
            tr(
                "The lens is measured. The view is {degrees}° wide, and the error is {error} pixels.",
                degrees=degrees,
                error=error,
            )
        )
        self.use.setEnabled(True)

    def _show_count(self) -> None:
        self._bar.setValue(len(self.view.taken))
        self._count.setText(self._tr("Views: {taken} of {wanted}", taken=len(self.view.taken), wanted=WANTED_VIEWS))
        self._bar.setAccessibleName(self._count.text())

    def _ask_to_save(self) -> None:
        path, _ = QFileDialog.getSaveFileName(self, self._tr("Save as PDF…"), "chessboard.pdf", "PDF (*.pdf)")
        if path:
            self.save_board(path if path.lower().endswith((".pdf", ".png")) else f"{path}.pdf")

    def _ask_to_print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageOrientation(QPageLayout.Orientation.Landscape)
        if QPrintDialog(printer, self).exec() == QDialog.DialogCode.Accepted:
            print_board(printer)


def print_board(printer: QPagedPaintDevice) -> None:
    page = board_picture(BOARD)
    image = QImage(page.data, page.shape[1], page.shape[0], page.strides[0], QImage.Format.Format_Grayscale8)
    with QPainter(printer) as painter:
        place = QRect(painter.viewport())
        place.setSize(image.size().scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(painter.viewport().center())
        painter.drawImage(place, image)


def _measure(views: list[BoardView], image: Image) -> tuple[Lens, Image]:
    lens = calibrate_lens(views, BOARD)
    scale = min(1.0, PREVIEW_WIDTH / image.shape[1])
    return lens, lens.undistort(np.asarray(cv2.resize(image, None, fx=scale, fy=scale), np.uint8))
