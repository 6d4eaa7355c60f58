import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QPdfWriter
from PySide6.QtWidgets import QDialog, QMessageBox

from cakeref.gui.setup import ColoursDialog, LensDialog, PinsDialog, lens
from cakeref.i18n import ENGLISH
from cakeref.profile import Profile
from cakeref.reading import Piece
from cakeref.rules.parts import Cell, Colour
from cakeref.sources import load_picture, open_source
from cakeref.vision import Observation, Reader
from cakeref_calibration.palette import Palette, Swatch
from cakeref_calibration.view import View
from tests.calibration.chessboards import POSES, WIDE, photograph

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
BLANK = np.full((720, 1280, 3), 120, np.uint8)


@pytest.fixture
def show(qtbot):
    dialogs = []

    def show(dialog):
        dialogs.append(dialog)
        qtbot.addWidget(dialog)
        dialog.open()
        qtbot.waitExposed(dialog)
        return dialog

    yield show
    for dialog in dialogs:
        dialog.reject()


@pytest.fixture(scope="module")
def start_position(evening_video):
    return next(iter(open_source(evening_video))).image


def place(dialog, point):
    return dialog.view.to_widget(point).toPoint()


def settle(qtbot, dialog):
    qtbot.waitUntil(lambda: not dialog.busy, timeout=30_000)


def test_dragged_centres_give_pins_that_read_the_lab(qtbot, show, demo, demo_answers):
    image = load_picture(demo / "table.jpg")
    observation = Reader().read(image)
    truth = {
        Cell(room["row"], room["x"]): room["centre"]
        for room in json.loads((demo_answers / "table.json").read_text())["rooms"]
    }
    off = Observation(
        observation.reading,
        View.of([[1, 0, 30], [0, 1, -20], [0, 0, 1]] @ observation.view.matrix, observation.view.size),
    )
    dialog = show(PinsDialog(ENGLISH, image, off))
    rows = [sorted(cell for cell in truth if cell.row == row) for row in (0, 2)]
    for cell in (rows[0][0], rows[0][-1], rows[1][0], rows[1][-1]):
        qtbot.mousePress(dialog.view, LEFT, pos=place(dialog, dialog.pins[cell]))
        qtbot.mouseMove(dialog.view, place(dialog, truth[cell]))
        qtbot.mouseRelease(dialog.view, LEFT)
    dialog.use.click()
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert max(np.hypot(*np.subtract(dialog.pins[cell], truth[cell])) for cell in truth) < 8
    pinned = Reader().read(image, dialog.pins)
    assert [room.subjects for room in pinned.reading.rooms] == [room.subjects for room in observation.reading.rooms]


def test_rooms_are_added_removed_and_nudged(qtbot, show):
    dialog = show(PinsDialog(ENGLISH, BLANK, None))
    first = dialog.pins
    qtbot.mouseClick(dialog.view, LEFT, pos=place(dialog, dialog.view.grid.centre(Cell(1, -1))))
    qtbot.mouseClick(dialog.view, RIGHT, pos=place(dialog, first[Cell(1, 9)]))
    assert set(dialog.pins) ^ set(first) == {Cell(1, -1), Cell(1, 9)}
    qtbot.mouseClick(dialog.view, LEFT, pos=place(dialog, first[Cell(0, 0)]))
    qtbot.keyClick(dialog.view, Qt.Key.Key_Right)
    assert dialog.pins[Cell(0, 0)][0] > first[Cell(0, 0)][0] + 1
    dialog.start_again()
    assert dialog.pins == first


def test_a_lens_is_measured_from_boards_held_still(qtbot, show, monkeypatch):
    monkeypatch.setattr("cakeref.gui.setup.live_dialog.TICK_MS", 5)
    monkeypatch.setattr(lens, "WANTED_VIEWS", 7)
    dialog = show(LensDialog(ENGLISH, lambda: photograph(POSES[len(dialog.view.taken)]).copy()))
    assert not dialog.use.isEnabled()
    qtbot.waitUntil(dialog.use.isEnabled, timeout=30_000)
    assert dialog.lens.fx == pytest.approx(WIDE.fx, rel=0.01)
    dialog.start_again()
    assert (dialog.lens, dialog.use.isEnabled()) == (None, False)


def test_one_place_gives_one_view(qtbot, show):
    dialog = show(LensDialog(ENGLISH, lambda: photograph(POSES[0]).copy()))
    qtbot.waitUntil(lambda: "another place" in dialog.status.text(), timeout=30_000)
    assert len(dialog.view.taken) == 1


def test_the_board_is_printed_and_saved(show, tmp_path):
    dialog = show(LensDialog(ENGLISH, lambda: None))
    lens.print_board(QPdfWriter(str(tmp_path / "printed.pdf")))
    dialog.save_board(str(tmp_path / "saved.pdf"))
    assert all(b"/Image" in (tmp_path / name).read_bytes() for name in ("printed.pdf", "saved.pdf"))
    dialog.save_board(str(tmp_path / "nowhere" / "saved.pdf"))
    assert "folder does not exist" in dialog.findChild(QMessageBox).text()


def test_colours_are_taught_and_can_be_named_by_pointing(qtbot, show, start_position):
    dialog = show(ColoursDialog(ENGLISH, start_position, Profile()))
    settle(qtbot, dialog)
    assert dialog.use.isEnabled()
    assert {swatch.colour for swatch in dialog.taught.swatches} == set(Colour)

    def feet(colour):
        detections = Reader(dialog.taught).read(start_position).detections
        return np.array(sorted(each.foot for each in detections if each.piece == Piece("subject", colour)))

    purple = feet(Colour.PURPLE)
    dialog.chips[Colour.BLUE].click()
    qtbot.mouseClick(dialog.view, LEFT, pos=place(dialog, purple[0]))
    settle(qtbot, dialog)
    assert min(np.hypot(*(feet(Colour.BLUE) - purple[0]).T)) < 3
    dialog.start_again()
    settle(qtbot, dialog)
    assert feet(Colour.PURPLE) == pytest.approx(purple)


@pytest.mark.parametrize("cause", ["No lab", "start position"])
def test_another_picture_teaches_nothing_and_says_why(qtbot, show, demo, cause):
    profile = Profile(palette=Palette((Swatch("red", "subject", (0.45, 0.6, 0.4)),)))
    dialog = show(ColoursDialog(ENGLISH, BLANK if cause == "No lab" else load_picture(demo / "table.jpg"), profile))
    settle(qtbot, dialog)
    assert cause in dialog.status.text()
    assert (dialog.use.isEnabled(), dialog.taught) == (False, profile.palette)
    dialog.forget.click()
    assert (dialog.result(), dialog.taught) == (QDialog.DialogCode.Accepted, Palette())


def test_a_missed_room_is_added_by_keyboard(qtbot, show):
    dialog = show(PinsDialog(ENGLISH, BLANK, None))
    first = dialog.pins
    qtbot.keyClicks(dialog.view, " " * (len(first) + 1) + "+")
    assert set(dialog.pins) > set(first)


def test_a_colour_is_named_by_keyboard(qtbot, show, start_position):
    dialog = show(ColoursDialog(ENGLISH, start_position, Profile()))
    settle(qtbot, dialog)
    qtbot.keyClick(dialog.chips[Colour.BLUE], Qt.Key.Key_Space)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Space):
        qtbot.keyClick(dialog.focusWidget(), key)
    settle(qtbot, dialog)
    detections = Reader(dialog.taught).read(start_position).detections
    named = min(detections, key=lambda seen: np.hypot(*np.subtract(seen.foot, dialog.view.pointed[Colour.BLUE])))
    assert named.piece == Piece("subject", Colour.BLUE)


def test_colours_are_read_with_the_taught_pieces(qtbot, show, start_position, monkeypatch):
    pieces, used = object(), []
    monkeypatch.setattr("cakeref.vision.Reader", lambda palette, lens, taught: used.append(taught) or Reader(palette))
    settle(qtbot, show(ColoursDialog(ENGLISH, start_position, Profile(pieces=pieces))))
    assert used == [pieces, pieces]
