import errno
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cakeref.errors import CakerefError
from cakeref.profile import Profile, ProfileStore, load_profile, save_profile
from cakeref_calibration.palette import Palette, Swatch
from tests.calibration.chessboards import WIDE

FORMAT_1 = Path(__file__).with_name("profile-1.json")
TEXT = FORMAT_1.read_text(encoding="utf-8")
PALETTE = Palette((Swatch("purple", "subject", (0.35, 0.3, -0.45)), Swatch("red", "cake", (0.45, 0.6, 0.4))))
PROFILE = Profile("camera:Stolní kamera[046d-082d]", PALETTE, WIDE)


def test_format_1_still_opens():
    assert load_profile(FORMAT_1) == PROFILE


def test_a_profile_survives_saving_also_with_numpy_numbers(tmp_path):
    save_profile(Profile(), tmp_path / "p")
    save_profile(replace(PROFILE, lens=replace(WIDE, fx=np.float32(430))), tmp_path / "p")
    assert load_profile(tmp_path / "p") == PROFILE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_profile_saved_by_an_editor_opens(tmp_path, encoding):
    (tmp_path / "p").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert load_profile(tmp_path / "p") == PROFILE


def test_a_doubled_byte_order_mark_is_ignored(tmp_path):
    (tmp_path / "p").write_bytes(f"\ufeff{TEXT}".encode("utf-8-sig"))
    assert load_profile(tmp_path / "p") == PROFILE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"cakeref_profile": 2, "palette": "another shape"}', "newer cakeref"),
        ('{"name": "something else"}', "not a cakeref profile"),
        ("Shopping list", "not a cakeref profile"),
        (TEXT[:100], "damaged"),
    ],
)
def test_other_files_are_refused_and_left_untouched(tmp_path, text, cause):
    path = tmp_path / "mine.json"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(CakerefError, match=f"mine.json: .*{cause}"):
        load_profile(path)
    with pytest.raises(CakerefError, match=cause):
        save_profile(PROFILE, path)
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(("good", "bad"), [('"fx": 430.0', '"fx": 0'), ("0.35, ", ""), ("[640, 480]", '"VGA"')])
def test_senseless_values_are_refused(tmp_path, good, bad):
    (tmp_path / "p").write_text(TEXT.replace(good, bad), encoding="utf-8")
    with pytest.raises(CakerefError, match="damaged"):
        load_profile(tmp_path / "p")


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_a_failed_save_keeps_the_old_profile(tmp_path, monkeypatch, number, cause):
    def fail(_):
        raise OSError(number, os.strerror(number))

    save_profile(PROFILE, tmp_path / "p")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(CakerefError, match=cause):
        save_profile(Profile(), tmp_path / "p")
    assert load_profile(tmp_path / "p") == PROFILE
    assert [path.name for path in tmp_path.iterdir()] == ["p"]


def test_each_camera_gets_its_own_profile(user_folders):
    phone = Profile("rtsp://phone/../video", PALETTE)
    for profile in (PROFILE, phone):
        ProfileStore().save(profile)
    store = ProfileStore()
    assert store.path(phone.camera).parent == store.folder
    assert store.folder.is_relative_to(user_folders)
    assert (store.load(PROFILE.camera), store.load(phone.camera)) == (PROFILE, phone)
    assert store.load("camera:New") == Profile("camera:New")
