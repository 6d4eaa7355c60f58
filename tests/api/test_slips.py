"""A slip in a program either works as it was meant, or raises an error that names the argument."""

import numpy as np
import pytest

from cakeref import CakerefError, load_house_rules, read_picture, replay
from cakeref.rules import (
    BonusFor,
    Cell,
    Character,
    Colour,
    Game,
    HouseRules,
    IllegalActionError,
    Move,
    Phase,
    Prize,
    Rewards,
    Room,
    apply,
    card_actions,
    legal_actions,
)
from tests.cli.conftest import record  # noqa: F401
from tests.rules.positions import cell, position

GAME = Game.start([Colour.RED, Colour.BLUE])


def test_loose_house_rules_are_stored_as_they_were_meant(record, tmp_path):  # noqa: F811
    loose = Character(
        "A\udcff", move_all=1, most_movers=np.int64(3), move_distance=2.0, bonus_for="any", rewards_added=["cake"]
    )
    exact = Character("A?", True, 1, 3, 2, bonus_for=BonusFor.ANY, rewards_added=(Prize.CAKE,))
    house = HouseRules(move_some=0, right_to_left=None, use_characters=np.True_, characters=[loose])
    assert repr(house) == repr(HouseRules(move_some=False, use_characters=True, characters=(exact,)))
    replay(record, house=house, record=tmp_path / "copy.cakeref")
    assert replay(tmp_path / "copy.cakeref").turns[0].game.house == house


def test_what_is_plain_works(record, demo, tmp_path):  # noqa: F811
    (tmp_path / "h.toml").write_text("move_some = false")
    assert not replay(record, house=str(tmp_path / "h.toml")).turns[0].game.house.move_some
    assert not read_picture(demo / "table.jpg", house=tmp_path / "h.toml").game.house.move_some
    assert replay(record, names={"red": None, "blue": "Bo"}).turns[0].fouls[0].message.startswith("Red")
    assert legal_actions(GAME, "move") == legal_actions(GAME, Phase.MOVE) != []


def test_a_huge_count_costs_nothing():
    with pytest.raises(IllegalActionError, match="no-such-piece"):
        apply(GAME, Move(Cell(1, 1), Cell(1, 3), subjects=10**9))
    assert len(position({19: "R"}, face=Rewards(card=10**9)).payout(cell(19))) == 20


@pytest.mark.parametrize(
    "slip, named",
    [
        (lambda: HouseRules(move_some="no"), "move_some must be True or False"),
        (lambda: HouseRules(characters=["Bird"]), "characters must be of the type Character"),
        (lambda: Character(None), "name must be text"),
        (lambda: Character("A", most_movers="2"), "most_movers must be a whole number"),
        (lambda: Character("A", rewards_added="cake"), "rewards_added must be a list"),
        (lambda: legal_actions(GAME, "moev"), "phase must be one of cards, move, activate, recycle"),
        (lambda: card_actions(GAME, "jell"), "card must be one of"),
        (lambda: apply(GAME, "move"), "action must be"),
        (lambda: Room.of({Colour.RED: 10**9}), "at most 999"),
        (lambda: Move(Cell(1, 1), Cell(1, 3), 10**9).force(GAME), "at most 999"),
        (lambda: Game.start(["red", "green"]), "one of red, blue"),
        (lambda: Game.start(["red", "blue"], house="h.toml"), "house must be"),
        (lambda: Game.of(GAME.lab, "green"), "turn must be"),
        (lambda: replay("a.mp4", players="red,blue"), "must be a list"),
        (lambda: replay("a.mp4", names=["Ada"]), "names must be"),
        (lambda: replay("a.mp4", names={"red": 7}), "name must be text"),
        (lambda: replay("a.mp4", names={"red": "A" * 201}), "limit is 200"),
        (lambda: replay("a.mp4", house={"move_some": False}), "house must be"),
        (lambda: replay("a.mp4", record=True), "record must be the path"),
        (lambda: replay(None), "source must be the path"),
        (lambda: read_picture("a\0.jpg"), "path must be"),
        (lambda: read_picture(np.zeros((4, 4, 3))), "path must be"),
        (lambda: load_house_rules(None), "path must be"),
    ],
)
def test_the_error_names_the_slip(slip, named):
    with pytest.raises(CakerefError, match=named) as raised:
        slip()
    assert isinstance(raised.value, ValueError) and isinstance(raised.value, TypeError)
