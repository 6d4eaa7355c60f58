import base64
import io
import json

import PIL.Image
import pytest

from cakeref.deck_file import LONGEST_SIDE, MAX_MEGABYTES, MOST_CHARACTERS, DescribedDeck, load_deck, save_deck
from cakeref.errors import CakerefError
from cakeref.rules import Character, Prize
from tests.deck_file.kept import DECK, KEPT

JPEG = DECK.pictures[0].jpeg


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ours.cakedeck"


def blank(size, kind="JPEG"):
    saved = io.BytesIO()
    PIL.Image.new("RGB", size).save(saved, kind)
    return saved.getvalue()


def deck(*characters, picture=None, of="A"):
    pictures = [{"name": of, "jpeg": base64.b64encode(picture).decode()}] if picture else []
    return json.dumps({"cakeref_deck": 1, "characters": characters or [{"name": "A"}], "pictures": pictures}).encode()


def test_the_first_format_is_still_read():
    assert [picture.name for picture in DECK.pictures] == ["Lighthouse", "Sailboat", "Květina", "Mountain"]
    lighthouse, sailboat, _, mountain, fog = DECK.characters
    assert lighthouse == Character("Lighthouse", most_movers=1, text="Only one subject may move.")
    assert (sailboat.move_distance, sailboat.rewards_added) == (2, (Prize.SUBJECT,))
    assert mountain.judged_by_players and fog == Character("Fog", cakes_per_subject=0)


def test_a_deck_comes_back_as_it_was_saved_whatever_its_text(path):
    saved = DescribedDeck((*DECK.characters, Character('../<b>"Ž"{0}', text="a\n\\b %s")), DECK.pictures)
    save_deck(saved, path)
    assert load_deck(path) == saved


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_is_read(path, encoding):
    path.write_text(KEPT.read_text("utf-8"), encoding, newline="\r\n")
    assert load_deck(path) == DECK


REFUSED = {
    "empty": (b"", "not a cakeref deck"),
    "a photo": (JPEG, "not a cakeref deck"),
    "a profile": (b'{"format": 1}', "not a cakeref deck"),
    "cut short": (KEPT.read_bytes()[:5000], "damaged"),
    "another encoding": (KEPT.read_text("utf-8").encode("cp1250"), "UTF-8"),
    "nested": (b'{"cakeref_deck": 1, "x": ' + b"[" * 100_000, "damaged"),
    "no such rule": (deck({"name": "A", "most_movers": 0}), "most_movers"),
    "misspelt rule": (deck({"name": "A", "most_mover": 1}), "most_mover"),
    "no name": (deck({"name": " "}), "needs a name"),
    "twins": (deck({"name": "A"}, {"name": "a"}), "Two characters"),
    "long text": (deck({"name": "A", "text": "x" * 1001}), "too long"),
    "too many": (deck(*({"name": str(number)} for number in range(MOST_CHARACTERS + 1))), "at most"),
    "stray picture": (deck(picture=JPEG, of="B"), "belongs to no character"),
    "half a picture": (deck(picture=JPEG[:4000]), "picture of “A”"),
    "heavy picture": (deck(picture=JPEG + bytes(250_000)), "picture of “A”"),
    "large picture": (deck(picture=blank((64, LONGEST_SIDE + 1))), "picture of “A”"),
    "tiny picture": (deck(picture=blank((8, 8))), "picture of “A”"),
    "no JPEG": (deck(picture=blank((64, 90), "PNG")), "picture of “A”"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_named_with_the_cause(path, case):
    content, cause = REFUSED[case]
    path.write_bytes(content)
    with pytest.raises(CakerefError, match=cause) as refusal:
        load_deck(path)
    assert path.name in str(refusal.value)


def test_an_oversized_file_is_refused(path):
    with path.open("wb") as file:
        file.truncate((MAX_MEGABYTES + 1) * 2**20)
    with pytest.raises(CakerefError, match=f"{MAX_MEGABYTES} MB"):
        load_deck(path)


def test_a_newer_deck_is_neither_read_nor_replaced(path):
    path.write_bytes(newer := b'{"cakeref_deck": 2, "characters": 7}')
    with pytest.raises(CakerefError, match="newer"):
        load_deck(path)
    with pytest.raises(CakerefError, match="newer"):
        save_deck(DECK, path)
    assert path.read_bytes() == newer


def test_a_deck_that_would_not_open_is_not_saved(path):
    with pytest.raises(CakerefError, match="belongs to no character"):
        save_deck(DescribedDeck((), DECK.pictures), path)
    assert not path.exists()
