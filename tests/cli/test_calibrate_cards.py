import json
from dataclasses import replace

import numpy as np
import pytest

from cakeref.profile import Profile, load_profile, save_profile
from cakeref.sources import save_picture
from cakeref_calibration.palette import Palette, Swatch
from cakeref_training.scenes.character_cards import draw_deck, lay_card

TABLE = np.full((480, 640, 3), (70, 100, 140), np.uint8)
CARDS = draw_deck(1, ["Hare", "Mole", "Newt"])


@pytest.fixture
def photos(tmp_path):
    def photos(folder, **cards):
        (tmp_path / folder).mkdir()
        for name, card in cards.items():
            save_picture(
                tmp_path / folder / f"{name}.jpg", lay_card(TABLE, CARDS[card], (320, 240), 340) if card else TABLE
            )
        return folder

    return photos


def names(path):
    return [card.name for card in load_profile(path).deck]


def test_each_photo_gives_a_card_and_the_rest_of_the_profile_stays(cakeref, photos, tmp_path):
    earlier = Profile(palette=Palette((Swatch("red", "subject", (0.5, 0.2, 0.1)),)))
    save_profile(earlier, tmp_path / "p.json")
    ran = cakeref("calibrate", "cards", photos("one", Hare="Hare", Želva="Mole"), "--out", "p.json")
    assert (ran.status, "Hare, Želva" in ran.out) == (0, True)
    assert cakeref("calibrate", "cards", photos("two", hare="Hare", Newt="Newt"), "--out", "p.json").status == 0
    assert names("p.json") == ["hare", "Želva", "Newt"]
    assert replace(load_profile("p.json"), deck=()) == earlier


def test_a_bad_photo_is_named_and_the_others_are_learnt(cakeref, photos, tmp_path):
    folder = photos("deck", Hare="Hare", Bare=None, Twin="Hare")
    (tmp_path / folder / "Torn.jpg").write_bytes(b"no picture")
    ran = cakeref("calibrate", "cards", folder, "--out", "p.json")
    assert (ran.status, names("p.json")) == (1, ["Hare"])
    assert all(part in ran.err for part in ("Bare.jpg: no card", "Twin.jpg: you have this card already", "Torn.jpg"))


@pytest.mark.parametrize(("folder", "cause"), [("empty", "no pictures"), ("missing", "no such file")])
def test_nothing_is_saved_without_a_card(cakeref, photos, tmp_path, folder, cause):
    photos("empty")
    ran = cakeref("calibrate", "cards", folder, "--out", "p.json")
    assert (ran.status, cause in ran.err, (tmp_path / "p.json").exists()) == (1, True, False)


def test_a_file_that_is_no_profile_is_left_alone(cakeref, photos, tmp_path):
    (tmp_path / "notes.json").write_text('{"mine": 1}')
    assert cakeref("calibrate", "cards", photos("deck", Hare="Hare"), "--out", "notes.json").status == 1
    assert json.loads((tmp_path / "notes.json").read_text()) == {"mine": 1}
