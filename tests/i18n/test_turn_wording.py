"""What the log says that each action did, and why the game ended."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.referee import Played, Referee, Stage, Verdict
from cakeref.rules import (
    Activate,
    Character,
    Move,
    PlayCake,
    Player,
    PlayRedirection,
    PlayTurret,
    Prize,
    Recycle,
    Rewards,
    TakeBonus,
    TakeReward,
)
from cakeref_training.evenings import BUSY, SimulatedCamera, simulate
from tests.referee.scripted_table import MIDDLE, ScriptedTable
from tests.referee.test_fouls import MOVE, RECYCLE, ROOMS
from tests.rules.positions import BLUE, cell, position

TURN = Move(cell(13), cell(15), 2), Activate(cell(19)), Recycle(MIDDLE)


def last_turn(scene):
    return replace(Wording.of(ENGLISH, scene.verdict), oldest=9), scene.verdict.all_turns[-1]


def entered(rooms, *actions, **options):
    scene = ScriptedTable(ROOMS | rooms, **options)
    for action in actions:
        scene.tell(Played.of(action))
    return last_turn(scene)


@pytest.mark.parametrize(
    ("room", "outcome"),
    [
        ("", "no subject is there, so it pays nobody"),
        ("RB", "Red and Blue tie, so it pays nobody"),
        ("B#", "the cube is there, so it pays nobody"),
        ("RBB", "Blue has the majority"),
    ],
)
def test_a_tie_an_empty_room_and_the_cube_read_differently(room, outcome):
    words, turn = entered({19: room}, *TURN)
    assert f"Activate B1: {outcome}" in words.action_lines(turn)
    assert outcome[1:] in words.turn_spoken(turn)


def test_a_recycling_names_all_that_it_takes_and_a_last_subject():
    words, turn = entered({24: "", 8: "", 19: "BBrrb#("}, *TURN, face=Rewards(card=2), cube_blocks_rewards=False)
    assert words.action_lines(turn)[1:] == [
        "Activate B1: Blue has the majority",
        "Blue draws 2 cards as a reward",
        "Lay the recycled tile at B6",
        "Recycling B1 returns 2 blue subjects to the supply",
        "Recycling B1 burns 2 red cakes and 1 blue cake",
        "The cube leaves the lab",
        "The orange portal leaves the lab",
        "Blue's last subject is gone",
    ]
    assert words.turn_spoken(turn).endswith("burns 2 red cakes and 1 blue cake. Blue's last subject is gone.")


def test_the_turret_names_its_victims_whether_it_arrives_or_they_do():
    words, turn = entered({11: "RB", 2: "R"}, PlayTurret(cell(11)), Move(cell(13), cell(11), 2), cards=1)
    assert words.action_lines(turn)[1::2] == [
        "The turret in B5 destroys 1 red subject and 1 blue subject",
        "The turret in B5 destroys 2 red subjects",
    ]


def test_a_redirection_can_take_the_last_subject():
    words, turn = entered({24: "B"}, PlayRedirection(cell(24), BLUE), cards=1)
    assert words.action_lines(turn) == ["Redirection: destroys a blue subject in C3", "Blue's last subject is gone"]


def test_a_cake_that_a_foul_saved_is_not_said_to_burn():
    words, turn = last_turn(ScriptedTable(ROOMS | {19: "rb"}).reach(MOVE, RECYCLE | {MIDDLE: "b"}))
    assert [line for line in words.action_lines(turn) if "burns" in line] == ["Recycling B1 burns 1 red cake"]


@pytest.mark.parametrize("seed", range(4))
def test_the_lines_account_for_every_piece_of_a_watched_game(seed):
    evening, camera = simulate(seed, BUSY), SimulatedCamera()
    verdict = Referee(evening.start.house).judge((camera.watch if seed % 2 else camera.each_turn)(evening))
    words, pieces = Wording.of(ENGLISH, verdict), Counter({(colour, "subject"): 4 for colour in verdict.players})
    burnt = Counter()
    for turn in verdict.all_turns:
        for action in turn.actions:
            match action:
                case TakeBonus(target) if target:
                    pieces[turn.player, "subject"] += 1
                case PlayCake():
                    pieces[turn.player, "cake"] += 1
                case TakeReward(colour, Prize.SUBJECT | Prize.CAKE as prize):
                    pieces[colour, prize] += 1
        losses = " ".join(line for line in words.action_lines(turn) if re.search("destroys|returns|burns", line))
        for count, colour, kind in re.findall(r"(a|\d) (\w+) (subject|cake)", losses):
            pieces[colour, kind] -= (lost := 1 if count == "a" else int(count))
            burnt[colour] += lost * (kind == "cake")
        for colour in verdict.players:
            assert (pieces[colour, "subject"], pieces[colour, "cake"]) == (
                turn.lab.subjects(colour),
                turn.lab.cakes(colour),
            )
    assert all(burnt[player.colour] == player.burnt for player in verdict.game.players)


@pytest.mark.parametrize(
    ("game", "ending"),
    [
        (position({2: "Rr"}), "The game ended because Blue had no subject left in the lab."),
        (position({2: "RBr"}), "The players stopped the game and counted the cakes."),
        (
            position({2: "RBr"}).with_player(Player(BLUE, burnt=8)),
            "The game ended because all 8 cakes of Blue were burnt. "
            "This rests on the unconfirmed house option “Eight burnt cakes end the game”.",
        ),
        (
            position({2: "RBrr"}, character=Character("Opera Turret", win_with_cakes=2)),
            "The game ended because Red won by the rule of Opera Turret.",
        ),
        (
            position({2: "Rrb"}),
            "The game ended because Blue had no subject left in the lab. "
            "This rests on the unconfirmed house option “Most subjects break a tie”.",
        ),
        (
            position({2: "Rrb"}, tie_to_most_subjects=True),
            "The game ended because Blue had no subject left in the lab. The cakes were level, so the most subjects "
            "won. This rests on the unconfirmed house option “Most subjects break a tie”.",
        ),
    ],
)
def test_why_the_game_ended(game, ending):
    words = Wording(ENGLISH)
    assert words.ending(Verdict(Stage.OVER, game)) == ending
    assert words.ending(Verdict(Stage.PLAYING, game)) == ""
