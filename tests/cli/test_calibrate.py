from pathlib import Path

import pytest

from cakeref.profile import Profile, load_profile, save_profile
from cakeref.sources import open_source, save_picture
from cakeref_calibration.board import Board, find_board
from cakeref_calibration.palette import Palette, Swatch


@pytest.fixture
def start_position(evening_video, tmp_path):
    with open_source(evening_video) as video:
        save_picture(tmp_path / "start.png", next(iter(video)).image)
    return tmp_path / "start.png"


def test_colours_are_learnt_and_a_given_profile_is_only_read(cakeref, start_position):
    assert cakeref("calibrate", "colours", start_position, "--out", "mine.json").status == 0
    assert {swatch.colour for swatch in load_profile("mine.json").palette.swatches} == {
        "red",
        "blue",
        "yellow",
        "purple",
    }
    before = Path("mine.json").read_bytes()
    (table,) = cakeref("read", start_position, "--profile", "mine.json", "--json").json
    assert table["rooms"][0]["subjects"] == {"red": 1, "blue": 1, "yellow": 1, "purple": 1}
    assert cakeref("replay", start_position, "--profile", "mine.json").status == 0
    assert Path("mine.json").read_bytes() == before


def test_only_a_start_position_teaches_and_only_a_profile_is_replaced(cakeref, demo, start_position):
    ran = cakeref("calibrate", "colours", demo / "table.jpg", "--out", "mine.json")
    assert (ran.status, Path("mine.json").exists()) == (1, False)
    assert "table.jpg: This is not a start position." in ran.err
    before = start_position.read_bytes()
    assert "using that file" in cakeref("calibrate", "colours", start_position, "--out", start_position).err
    assert start_position.read_bytes() == before


def test_a_lens_is_measured_and_joins_the_colours_in_a_profile(cakeref, shared):
    palette = Palette((Swatch("red", "subject", (0.5, 0.5, 0.5)),))
    save_profile(Profile(palette=palette), "mine.json")
    views = sorted((shared / "real/lens").glob("*.png"))
    (lens,) = cakeref("calibrate", "lens", *views, "--board", "9x6", "--json", "--out", "mine.json").json
    assert lens.keys() == {"fx", "fy", "cx", "cy", "distortion", "rms", "size"}
    assert lens["fx"] == pytest.approx(535.9, rel=0.015)
    assert (load_profile("mine.json").palette, load_profile("mine.json").lens.fx) == (palette, lens["fx"])


def test_too_few_views_name_the_pictures_without_a_board(cakeref, bare_table):
    ran = cakeref("calibrate", "lens", bare_table.name, "lost.png")
    first, second, third = ran.err.splitlines()
    assert (ran.status, first) == (1, "bare.png: no 9x6 chessboard in this picture.")
    assert second.startswith("lost.png") and "too few" in third


def test_the_printed_board_can_be_found(cakeref):
    assert cakeref("calibrate", "board", "board.png", "--board", "7x5").status == 0
    with open_source("board.png") as page:
        assert find_board(next(iter(page)).image, Board(7, 5))
    assert cakeref("calibrate", "board", "board.png").status == 1
