import json
import shutil
from pathlib import Path

import pytest

from cakeref.cli.lesson_file import load_rooms
from cakeref.errors import CakerefError
from cakeref.profile import load_profile
from tests.profile.test_profile import FORMAT_1, PROFILE
from tests.vision.lesson_helpers import LESSONS, fit_quickly

ROOM = '{"rooms": [{"row": 0, "x": 1, "subjects": {"red": 2}}]}'


@pytest.fixture(autouse=True)
def lessons(tmp_path):
    shutil.copytree(LESSONS, tmp_path, dirs_exist_ok=True)
    shutil.copy(FORMAT_1, tmp_path / "mine.json")


def test_the_pieces_are_added_to_a_profile(cakeref, monkeypatch):
    fit_quickly(monkeypatch)
    ran = cakeref("calibrate", "pieces", "1.jpg", "1.json", "--out", "mine.json")
    assert ran.status == 0
    assert "Saved in mine.json" in ran.out
    profile = load_profile("mine.json")
    assert (profile.lens, len(profile.pieces.rooms)) == (PROFILE.lens, 15)


def test_another_pictures_list_leaves_the_profile_as_it_was(cakeref):
    shutil.copy("1.json", "2.json")
    ran = cakeref("calibrate", "pieces", "1.jpg", "2.jpg", "--out", "mine.json")
    assert ran.status == 1
    assert "2.jpg: " in ran.err
    assert Path("mine.json").read_bytes() == FORMAT_1.read_bytes()


def test_a_picture_needs_its_list(cakeref):
    Path("1.json").unlink()
    ran = cakeref("calibrate", "pieces", "1.jpg", "--out", "new.json")
    assert "1.json: no such file" in ran.err
    assert not Path("new.json").exists()


@pytest.mark.parametrize(
    "data",
    [ROOM.encode("utf-8-sig"), ROOM.encode("utf-16"), ROOM.upper().encode(), ROOM.replace("2", '"2"').encode()],
)
def test_a_list_may_be_typed_in_any_editor(tmp_path, data):
    (tmp_path / "typed.json").write_bytes(data)
    (room,) = load_rooms(tmp_path / "typed.json")
    assert (room.cell, room.subjects) == ((0, 1), {"red": 2})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROOM.replace("subjects", "subject"), "unknown field `subject`"),
        (ROOM.replace("red", "green"), "green"),
        (ROOM.replace("2", '2, "red": 1'), "`red` is given twice"),
        (ROOM.replace("2", "-2"), ">= 0"),
        (ROOM[:-1], "line 1"),
        (json.dumps({"rooms": []}), "not a list of rooms"),
    ],
)
def test_a_mistyped_list_is_refused(tmp_path, text, cause):
    (tmp_path / "typed.json").write_text(text)
    with pytest.raises(CakerefError, match=f"typed.json.*{cause}"):
        load_rooms(tmp_path / "typed.json")
