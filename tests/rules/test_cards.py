"""An example for each card, and for each modifier of a character."""

import pytest

from cakeref.errors import CakerefError
from cakeref.rules import (
    Activate,
    BonusFor,
    Card,
    Cell,
    Character,
    FirePortals,
    HouseRules,
    Move,
    Pass,
    Phase,
    PlayCake,
    PlayCube,
    Player,
    PlayFunnel,
    PlayGel,
    PlayIncinerator,
    PlayPlate,
    PlayRedirection,
    PlayTurret,
    Prize,
    Recycle,
    Rewards,
    TieGoesTo,
    Token,
    apply,
    card_actions,
    legal_actions,
    moves,
)
from cakeref.rules.house import ATLAS_AND_P_BODY, BIRD
from tests.rules.positions import BLUE, RED, broken, cell, holds, position

ROOMS = {0: "RB", 11: "R", 13: "RRBrbb", 19: "R", 24: "#"}


@pytest.mark.parametrize(
    ("extra", "action", "after"),
    [
        ({}, PlayTurret(cell(0)), {0: "T"}),
        ({15: "T"}, PlayTurret(cell(13)), {13: "Trbb", 15: ""}),
        ({}, PlayCake(cell(20)), {20: "r"}),
        ({}, PlayFunnel((cell(11), cell(13), cell(13))), {11: "", 13: "RBrbb", 15: "RR"}),
        ({}, PlayGel(cell(13), cell(4)), {13: "rbb", 4: "RRB"}),
        ({15: "T"}, PlayGel(cell(13), cell(15)), {13: "rbb", 15: "T"}),
        ({}, PlayCube(cell(8)), {8: "#", 24: ""}),
        ({}, PlayIncinerator(cell(13), BLUE), {13: "RRBrb"}),
        ({}, PlayPlate(cell(13), cell(22), BLUE), {13: "RRrbb", 22: "B"}),
        ({2: "B(", 26: ")"}, PlayPlate(cell(2), cell(26), BLUE), {26: "B)"}),
        ({}, PlayRedirection(cell(13), BLUE), {13: "RRrbb"}),
        ({}, PlayRedirection(cell(24), Token.CUBE), {24: ""}),
        ({15: "T"}, PlayRedirection(cell(15), Token.TURRET), {15: ""}),
        ({8: "("}, FirePortals(cell(2), cell(26)), {2: "(", 26: ")", 8: ""}),
    ],
)
def test_what_each_card_does(extra, action, after):
    game = position(ROOMS | extra, cards=1)
    assert action in card_actions(game, action.kind)
    game = apply(game, action)
    assert all(holds(game, name, letters) for name, letters in after.items())
    assert (game.player(RED).cards, game.phase, game.bonus_due) == (0, Phase.CARDS, False)


@pytest.mark.parametrize(
    ("extra", "action", "rule"),
    [
        ({}, PlayTurret(cell(2)), "not-on-new-edge"),
        ({15: "T"}, PlayTurret(cell(0)), "card-not-adjacent"),
        ({}, PlayCake(cell(2)), "not-on-new-edge"),
        ({2: "r" * 7}, PlayCake(cell(0)), "supply-empty"),
        ({}, PlayFunnel((cell(0), cell(11))), "funnel-one-row"),
        ({}, PlayFunnel((cell(19),)), "no-such-room"),
        ({}, PlayGel(cell(13), cell(17)), "card-not-adjacent"),
        ({}, PlayGel(cell(15), cell(17)), "no-such-piece"),
        ({}, PlayPlate(cell(13), cell(15), RED, (RED,)), "card-carries-cake"),
        ({2: "r"}, PlayIncinerator(cell(13), BLUE), "incinerator-not-ahead"),
        ({2: "("}, PlayRedirection(cell(2), Token.ORANGE_PORTAL), "no-such-piece"),
        ({}, FirePortals(cell(2), cell(2)), "portals-same-room"),
        ({}, FirePortals(cell(2), cell(8)), "portal-on-old-edge"),
    ],
)
def test_what_no_card_does(extra, action, rule):
    assert broken(position(ROOMS | extra, cards=1), action) == [rule]


def test_an_incinerated_cake_is_burnt_for_good():
    game = apply(position(ROOMS, cards=1), PlayIncinerator(cell(13), BLUE))
    assert (game.player(BLUE).burnt, game.cake_supply(BLUE)) == (1, 6)


def test_a_card_must_be_held_and_come_before_the_move():
    cake = PlayCake(cell(0))
    assert broken(position(ROOMS), cake) == ["card-not-held"]
    assert broken(position(ROOMS).with_player(Player(RED, maybe_cards=1)), cake) == []
    assert broken(apply(position(ROOMS, cards=1), Move(cell(13), cell(15), 2)), cake) == ["wrong-phase"]


def test_house_options_for_cards():
    assert card_actions(position(ROOMS), Card.PORTALS) == []
    assert len(card_actions(position(ROOMS, portal_gun_needs_card=False), Card.PORTALS)) == 12 * 11
    carrying = position(ROOMS, cards=1, cards_carry_cakes=True)
    assert holds(apply(carrying, PlayFunnel((cell(13),), ((cell(13), BLUE),))), 15, "Rb")
    assert broken(carrying, PlayPlate(cell(13), cell(15), RED, (BLUE, BLUE))) == ["too-many-cakes"]
    earning = position(ROOMS, cards=1, cards_earn_bonus=True)
    assert apply(earning, PlayPlate(cell(13), cell(15), RED)).bonus_due
    assert not apply(earning, PlayPlate(cell(13), cell(15), BLUE)).bonus_due


def under(rooms, face=Rewards(subject=1, cake=1), **modifiers):  # noqa: B008
    return position(rooms, face=face, character=Character("Test", **modifiers))


def test_the_two_known_characters():
    assert {move.subjects for move in moves(position({13: "RRRB"}, character=BIRD))} == {3}
    game = position({8: "R", 19: "BB"}, face=Rewards(cake=1), character=ATLAS_AND_P_BODY)
    assert (len(game.payout(cell(8))), len(game.payout(cell(19)))) == (0, 1)


def test_a_character_lasts_until_the_next_card():
    assert apply(position(ROOMS, cards=1, character=BIRD), PlayCake(cell(0))).character is None


def test_characters_change_the_move():
    rooms = {13: "RRRRBrb"}
    assert {move.subjects for move in moves(under(rooms, fewest_movers=2, most_movers=3))} == {2, 3}
    assert broken(under(rooms, move_distance=2), Move(cell(13), cell(17))) == []
    assert broken(under(rooms, move_distance=2), Move(cell(13), cell(19))) == ["move-not-adjacent"]
    assert broken(under(rooms, cakes_per_subject=2), Move(cell(13), cell(15), 1, (BLUE, RED))) == []
    assert broken(under(rooms, cakes_per_subject=0), Move(cell(13), cell(15), 1, (RED,))) == ["too-many-cakes"]
    assert apply(under(rooms, bonus_for=BonusFor.ANY), Move(cell(13), cell(15), 2)).bonus_due
    assert not apply(under(rooms, bonus_for=BonusFor.NONE), Move(cell(13), cell(15))).bonus_due
    assert holds(apply(under(rooms | {15: "T"}, turret_harmless=True), Move(cell(13), cell(15))), 15, "RT")


def test_characters_change_the_rewards():
    assert under({19: "RB"}, tie_goes_to=TieGoesTo.PLAYER_ON_TURN).paid(cell(19)) == (RED,)
    assert under({19: "RB"}, tie_goes_to=TieGoesTo.ALL_TIED).paid(cell(19)) == (RED, BLUE)
    assert under({19: "B#"}, cube_harmless=True).paid(cell(19)) == (BLUE,)
    game = under({19: "B"}, rewards_added=(Prize.CARD,), rewards_withheld=(Prize.CAKE,))
    assert [due.prize for due in game.payout(cell(19))] == ["subject", "card"]


def test_a_character_changes_the_order_of_the_phases():
    game = under({13: "RRB"}, phase_order=(Phase.ACTIVATE, Phase.RECYCLE, Phase.MOVE, Phase.CARDS))
    assert broken(game, Move(cell(13), cell(15), 2)) == ["activation-missing"]
    for action in (Activate(cell(19)), Recycle(Cell(1, -1)), Move(cell(13), cell(15), 2)):
        game = apply(game, action)
    assert legal_actions(game) == [Pass()]
    assert apply(game, Pass()).turn is BLUE


def test_a_character_adds_a_way_to_win():
    rooms = {13: "RRRBbb"}
    assert (under(rooms, win_with_subjects=3).winners, under(rooms, win_with_cakes=2).winners) == ((RED,), (BLUE,))
    assert not under(rooms, win_with_cakes=3).over


@pytest.mark.parametrize(
    ("modifiers", "cause"),
    [
        ({"name": " "}, "needs a name"),
        ({"move_distance": 0}, "move_distance"),
        ({"fewest_movers": 3, "most_movers": 2}, "fewest_movers"),
        ({"phase_order": (Phase.MOVE,)}, "once each"),
        ({"phase_order": tuple(reversed(Phase))}, "activate before recycle"),
    ],
)
def test_a_senseless_character_is_refused(modifiers, cause):
    with pytest.raises(CakerefError, match=cause):
        Character(**{"name": "Test"} | modifiers)


def test_characters_need_different_names():
    with pytest.raises(CakerefError, match="Bird"):
        HouseRules(characters=(BIRD, BIRD))
