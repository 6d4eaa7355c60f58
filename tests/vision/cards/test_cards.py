"""Finding, learning and watching character cards, on a deck of our own drawing."""

from functools import cache

import cv2
import numpy as np
import pytest

from cakeref.reading import TopCard
from cakeref.vision.cards import PileWatcher, card_picture, find_cards, same_card
from cakeref_training.scenes.character_cards import draw_deck, lay_card
from cakeref_training.scenes.tabletops import card as other_card

DRAWN = draw_deck(1, ["Hare", "Mole", "Moth", "Newt", "Otter", "Stoat", "Untaught"])
CARDS = {name: np.ascontiguousarray(card[..., ::-1]) for name, card in DRAWN.items()}
GRAIN = cv2.resize(np.random.default_rng(0).normal(0, 5, (90, 12, 1)), (1280, 720))[..., None]
TABLE = (GRAIN + (70, 100, 140)).astype(np.uint8)
PILE, LENGTH = (900, 200), 125


@cache
def deck():
    photos = {name: lay_card(TABLE, card, (640, 360), 500, 0.1) for name, card in CARDS.items() if name != "Untaught"}
    return tuple(card_picture(name, find_cards(photo)[0].image) for name, photo in photos.items())


class Game:
    """A table in front of the watcher, five pictures a second."""

    def __init__(self, table=TABLE, recorded=None):
        self.watcher, self.table, self.time, self.rng = PileWatcher(), table, 0.0, np.random.default_rng(0)
        if recorded:
            self.watcher.resume(recorded)
        self.show(2)

    def show(self, seconds, image=None, photograph=False):
        for _ in range(1 if photograph else round(5 * seconds)):
            self.time += seconds if photograph else 0.2
            self.watcher.update(deck(), self.table if image is None else image, self.time, None, [], photograph)
        return self.watcher.top

    def play(self, name, at=PILE, angle=0.4, seconds=4, photograph=False):
        self.table = lay_card(self.table, CARDS[name], at, LENGTH, angle)
        return self.show(seconds, photograph=photograph)


@pytest.mark.parametrize("angle", [0, 0.5, 1.6, 3.0])
def test_a_card_is_found_and_known_any_way_round(angle):
    (found,) = find_cards(lay_card(TABLE, CARDS["Mole"], (500, 380), 420, angle))
    assert np.allclose(found.corners.mean(0), (500, 380), atol=12)
    assert same_card(found.image, deck()) == "Mole"


def test_several_cards_are_found_in_reading_order():
    image = TABLE
    for name, at in {"Newt": (900, 530), "Hare": (400, 180), "Moth": (400, 540), "Mole": (850, 190)}.items():
        image = lay_card(image, CARDS[name], at, 270, 0.1)
    assert [same_card(found.image, deck()) for found in find_cards(image)] == ["Hare", "Mole", "Moth", "Newt"]


def test_a_scan_is_one_card_and_a_bare_table_none():
    (found,) = find_cards(CARDS["Otter"])
    assert (same_card(found.image, deck()), find_cards(TABLE), find_cards(TABLE[:4, :4])) == ("Otter", [], [])


def test_a_card_with_the_same_frame_is_not_taken_for_a_taught_one():
    assert same_card(CARDS["Untaught"], deck()) is None


def test_each_new_top_card_is_named_with_when_it_was_laid():
    game = Game()
    assert game.watcher.top is None
    for name, angle in [("Hare", 0.4), ("Mole", 3.3), ("Stoat", 1.9)]:
        laid = game.time
        top = game.play(name, np.add(PILE, game.rng.normal(0, 6, 2)), angle)
        assert (top.name, top.seen) == (name, pytest.approx(game.time, abs=0.5))
        assert laid - 0.5 <= top.laid_after <= laid < top.since < laid + 2


def test_a_hand_or_a_change_of_light_is_no_new_card():
    game = Game()
    first = game.play("Hare")
    hidden = game.show(3, cv2.ellipse(game.table.copy(), PILE, (110, 90), 0, 0, 360, (120, 140, 200), -1))
    assert hidden == first
    game.show(2, cv2.ellipse(game.table.copy(), (PILE[0] + 60, PILE[1]), (50, 90), 0, 0, 360, (120, 140, 200), -1))
    top = game.show(3, cv2.convertScaleAbs(game.table, alpha=0.55, beta=70))
    assert (top.name, top.since, top.seen) == ("Hare", first.since, pytest.approx(game.time, abs=0.5))


def test_an_untaught_card_is_new_and_has_no_name():
    game = Game()
    first, top = game.play("Hare"), game.play("Untaught", angle=0.6)
    assert (top.name, top.since > first.since, len(top.likeliest)) == (None, True, 4)


def test_other_cards_and_a_draw_pile_are_not_the_discard_pile():
    game = Game(lay_card(TABLE, CARDS["Newt"], (300, 200), LENGTH))
    game.table = lay_card(game.table, other_card(np.random.default_rng(2)), (400, 550), LENGTH, 1)
    assert game.play("Otter", (300, 200), angle=0) is None
    assert game.play("Moth").name == "Moth"
    assert game.play("Mole", (300, 200), angle=0).name == "Moth"


def test_a_card_that_is_held_up_counts():
    game = Game()
    assert game.show(3, lay_card(TABLE, CARDS["Newt"], (640, 360), 480, 0.2)).name == "Newt"


def test_one_photograph_a_turn_is_enough():
    game = Game()
    assert [game.play(name, seconds=60, photograph=True).name for name in ("Hare", "Moth")] == ["Hare", "Moth"]


def test_the_card_on_top_when_a_game_is_continued_is_not_new():
    top = Game(lay_card(TABLE, CARDS["Hare"], PILE, LENGTH), TopCard("Hare", ("Hare",), 5, 6, 7)).show(2)
    assert (top.name, top.since < 0 < top.seen) == ("Hare", True)
