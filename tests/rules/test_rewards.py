"""What a tile pays when its face is not known, what may be declined, and the cube."""

from itertools import product

import pytest

from cakeref.rules import (
    Activate,
    Cell,
    Character,
    HouseRules,
    Phase,
    Prize,
    Recycle,
    Rewards,
    TakeReward,
    apply,
    legal_actions,
)
from tests.referee.scripted_table import MIDDLE, ScriptedTable
from tests.rules.positions import BLUE, RED, broken, cell, position


def activated(letters="R", face=None, **options):
    game = position({19: letters, 13: "R", 24: "B"}, face=face, **options)
    return apply(game.but(done=frozenset({Phase.CARDS, Phase.MOVE})), Activate(cell(19)))


def most_taken(game, prizes=tuple(Prize)):
    taken = 0
    while rewards := [one for one in legal_actions(game) if isinstance(one, TakeReward) and one.prize in prizes]:
        game, taken = apply(game, rewards[0]), taken + 1
    return taken


def test_an_unread_face_pays_at_most_what_one_tile_can():
    assert most_taken(activated()) == 4
    assert most_taken(activated(), [Prize.CUBE]) == 1
    assert most_taken(activated(character=Character("A", rewards_added=(Prize.CAKE,))), [Prize.CAKE]) == 5
    assert most_taken(activated("RB", character=Character("A", tie_goes_to="all-tied"))) == 8


def test_the_character_applies_to_an_unread_face():
    cake = TakeReward(RED, Prize.CAKE, cell(0))
    atlas, stingy = HouseRules().character("Atlas & P-body"), Character("A", rewards_withheld=(Prize.CAKE, Prize.CARD))
    assert broken(activated("RR", character=atlas), cake) == []
    assert (
        broken(activated("R", character=atlas), cake)
        == broken(activated(character=stingy), cake)
        == ["reward-not-earned"]
    )
    assert activated(character=stingy).player(RED).maybe_cards == 0


@pytest.mark.parametrize("pieces, called", [("bbBB", False), ("bbbbb", True)])
def test_the_referee_limits_an_unread_face_too(pieces, called):
    table = ScriptedTable({13: "RR", 24: "BB", 19: "B"}, face=None)
    table.reach({13: "", 15: "RR"}, {19: None, MIDDLE: "", 20: pieces}).wait().end()
    assert bool(table.fouls) == called
    assert table.verdict.game.lab.cakes(BLUE) == pieces.count("b")


@pytest.mark.parametrize("prize", [Prize.SUBJECT, Prize.CAKE, Prize.TURRET, Prize.CUBE])
def test_only_subjects_and_cakes_are_compulsory(prize):
    game = activated(face=Rewards(**{prize: 1}))
    assert broken(game, Recycle(Cell(0, -2))) == (["reward-missing"] if prize in (Prize.SUBJECT, Prize.CAKE) else [])


@pytest.mark.parametrize("blocks, has_majority, harmless", [*product((True, False), repeat=3)])
def test_only_the_majority_is_paid_in_the_room_with_the_cube(blocks, has_majority, harmless):
    options = {"cube_blocks_rewards": blocks, "cube_room_has_majority": has_majority}
    game = position({19: "R#"}, character=Character("A", cube_harmless=harmless), **options)
    assert game.majority(cell(19)) == (RED if has_majority or harmless else None)
    assert game.paid(cell(19)) == ((RED,) if harmless or (has_majority and not blocks) else ())
