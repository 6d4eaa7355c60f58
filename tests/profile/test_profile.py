import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cakeref.errors import CakerefError
from cakeref.profile import Profile, ProfileStore, load_profile, save_profile
from cakeref.vision.detection.taught_maps import suits_networks
from cakeref_calibration.palette import Palette, Swatch
from tests.calibration.chessboards import WIDE
from tests.vision.lesson_helpers import fit_quickly

FORMAT_1 = Path(__file__).with_name("profile-1.json")
FORMAT_2 = FORMAT_1.with_name("profile-2.json")
TEXT = FORMAT_1.read_text(encoding="utf-8")
PALETTE = Palette((Swatch("purple", "subject", (0.35, 0.3, -0.45)), Swatch("red", "cake", (0.45, 0.6, 0.4))))
PROFILE = Profile("camera:Stolní kamera[046d-082d]", PALETTE, WIDE)


def test_format_1_still_opens():
    assert load_profile(FORMAT_1) == PROFILE


def edited(tmp_path, keys, value):
    """A copy of the kept profile of format 2, with one value changed."""
    part = fields = json.loads(FORMAT_2.read_text(encoding="utf-8"))
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] = value
    (tmp_path / "p").write_text(json.dumps(fields))
    return tmp_path / "p"


def test_format_2_still_opens_and_survives_saving(tmp_path, monkeypatch):
    fit_quickly(monkeypatch)
    profile = load_profile(FORMAT_2)
    assert replace(profile, deck=(), pieces=None) == PROFILE
    assert [card.name for card in profile.deck] == ["Otter"]
    assert {piece.kind for room in profile.pieces.rooms for piece in room.pieces} >= {"subject", "cake"}
    save_profile(profile, tmp_path / "p")
    assert load_profile(tmp_path / "p") == profile


def test_pieces_taught_with_other_networks_are_fitted_again(tmp_path, monkeypatch):
    fit_quickly(monkeypatch)
    assert suits_networks(load_profile(edited(tmp_path, ("pieces", "head", "networks"), "older")).pieces.head)


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (("pieces", "rooms"), []),
        (("pieces", "rooms", 0, "jpeg"), "AAAA"),
        (("pieces", "rooms", 0, "jpeg"), ""),
        (("pieces", "rooms", 0, "listed"), [["pawn", "red"]]),
        (("pieces", "rooms", 0, "listed"), [["subject", None]]),
        (("pieces", "rooms", 0, "view", "homography"), [0] * 9),
        (("pieces", "rooms", 0, "view", "homography"), [1]),
        (("pieces", "head", "custom_kinds"), ["pawn"]),
        (("pieces", "head", "weights", "data"), "AAAA"),
        (("pieces", "head", "centres", "columns"), 0),
        (("deck", 0, "jpeg"), "no picture"),
    ],
)
def test_damaged_pieces_and_cards_are_refused(tmp_path, keys, value):
    with pytest.raises(CakerefError, match="the profile is damaged"):
        load_profile(edited(tmp_path, keys, value))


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
        ('{"cakeref_profile": 3, "palette": "another shape"}', "newer cakeref"),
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
