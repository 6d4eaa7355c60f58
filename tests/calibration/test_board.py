import cv2
import numpy as np
import pytest

from cakeref.errors import CakerefError
from cakeref.printable_board import save_board
from cakeref.sources import load_picture
from cakeref_calibration.board import Board, BoardView, calibrate_lens, find_board
from cakeref_calibration.errors import CalibrationError
from tests.calibration.chessboards import POSES, WIDE, photograph


@pytest.fixture(scope="module")
def views():
    return [find_board(photograph(pose), Board()) for pose in POSES]


def test_a_known_lens_is_recovered(views):
    lens = calibrate_lens(views, Board())
    assert (lens.fx, lens.fy) == pytest.approx((WIDE.fx, WIDE.fy), rel=0.005)
    assert (lens.cx, lens.cy) == pytest.approx((WIDE.cx, WIDE.cy), abs=2)
    assert lens.distortion[0] == pytest.approx(WIDE.distortion[0], abs=0.02)


def test_the_published_lens_is_recovered(shared):
    found = [find_board(load_picture(path), Board()) for path in sorted((shared / "real/lens").iterdir())]
    lens = calibrate_lens(found, Board())
    assert (lens.fx, lens.fy) == pytest.approx((535.9, 535.9), rel=0.015)
    assert np.hypot(lens.cx - 342.3, lens.cy - 235.6) < 5


def test_a_shaken_view_is_left_out(views):
    shaken = views[0].corners + np.random.default_rng(0).normal(0, 6, (54, 2)).astype(np.float32)
    assert calibrate_lens([BoardView(shaken, views[0].size), *views], Board()).rms < 0.3


def test_a_large_picture_gives_the_same_corners(views):
    large = find_board(cv2.resize(photograph(POSES[0]), None, fx=3, fy=3), Board())
    assert BoardView((large.corners - 1) / 3, views[0].size).distance(views[0]) < 0.0003


def test_views_that_cannot_give_a_lens_are_refused(views):
    with pytest.raises(CalibrationError, match="TOO_FEW_VIEWS"):
        calibrate_lens(views[:2], Board())
    with pytest.raises(CalibrationError, match="VIEWS_TOO_ALIKE"):
        calibrate_lens([views[0]] * 5, Board())
    with pytest.raises(CalibrationError, match="MIXED_SIZES"):
        calibrate_lens([*views, BoardView(views[0].corners, (480, 640))], Board())


def test_no_board_is_found_where_there_is_none():
    for side in (1, 200):
        assert find_board(np.full((side, side, 3), 128, np.uint8), Board()) is None


def test_board_sizes_as_typed():
    assert Board.parse("9x6") == Board.parse(" 9 × 6") == Board.parse("9X6") == Board()
    for text in ("9", "2x6", "nine by six", "-9x6"):
        with pytest.raises(CalibrationError, match="BOARD_SIZE"):
            Board.parse(text)


def test_the_printed_board_is_the_one_that_is_looked_for(tmp_path):
    save_board(tmp_path / "board.png", Board(7, 5))
    save_board(tmp_path / "board.PDF", Board())
    assert len(find_board(load_picture(tmp_path / "board.png"), Board(7, 5)).corners) == 35
    assert (tmp_path / "board.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(CakerefError, match="pdf or .png"):
        save_board(tmp_path / "board.doc", Board())
