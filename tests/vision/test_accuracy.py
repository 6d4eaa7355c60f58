"""The floor: a change to the weights or the reading that loses accuracy on these renders fails here."""

import pytest

from cakeref.vision import Reader
from tests.vision.helpers import TABLES, answer, picture, pieces, true_pieces, true_rewards


@pytest.fixture(scope="module")
def tables():
    return {path.stem: (Reader().read(picture(path)), answer(path)) for path in sorted(TABLES.glob("*.jpg"))}


def wrong_rooms(observation, truth):
    return [
        room for room in observation.reading.rooms if pieces(observation)[room.cell] != true_pieces(truth)[room.cell]
    ]


def test_every_layout_is_right(tables):
    assert len(tables) == 10
    assert [name for name, (observation, truth) in tables.items() if pieces(observation).keys() != truth.keys()] == []


def test_plain_tables_are_entirely_right(tables):
    assert [name for name, table in tables.items() if name.startswith("plain") and wrong_rooms(*table)] == []


def test_hard_tables_lose_two_rooms_at_most_and_doubt_them(tables):
    wrong = [room for name, table in tables.items() if name.startswith("hard") for room in wrong_rooms(*table)]
    assert len(wrong) <= 2
    assert not any(room.sure for room in wrong)


def test_plain_rooms_are_sure(tables):
    rooms = [
        room
        for name, (observation, _) in tables.items()
        if name.startswith("plain")
        for room in observation.reading.rooms
    ]
    assert sum(not room.sure for room in rooms) <= 2


def test_rewards_of_empty_plain_rooms(tables):
    right = [
        room.rewards == true_rewards(truth[room.cell])
        for name, (observation, truth) in tables.items()
        for room in observation.reading.rooms
        if name.startswith("plain") and not (room.subjects or room.cakes or room.tokens)
    ]
    assert sum(right) >= 0.95 * len(right) > 20
