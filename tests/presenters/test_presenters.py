"""What the window would show, with no window."""

import math
import random
from dataclasses import replace

import pytest

from cakeref.i18n import ENGLISH
from cakeref.presenters.choices import actions_with_choices
from cakeref.presenters.headline import headline
from cakeref.presenters.lab_map import lab_map
from cakeref.presenters.legal_actions import LegalActions, actions_to_show
from cakeref.presenters.map_turn import map_turn
from cakeref.presenters.scores import scores
from cakeref.presenters.selection import Selection
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Stage, Verdict, reading_of
from cakeref.rules import Card, Cell, Colour, Game, Phase, Rewards, Room, Token
from cakeref.session import Keep, Session
from cakeref.vision import Observation
from cakeref_calibration.view import View
from tests.session.table import watch

RED, BLUE = Colour.RED, Colour.BLUE
START = Game.start([RED, BLUE], [Rewards()] * 15)


def looking_at(game, **selection):
    with Session.new(keep=Keep.NOTHING) as session:
        verdict = Verdict(stage=Stage.PLAYING, game=game, turn_known=True)
        return ViewState(ENGLISH, replace(session.snapshot(), verdict=verdict), Selection(**selection))


def with_only(rooms):
    return START.but(lab=START.lab.with_rooms({cell: rooms.get(cell, Room(rewards=Rewards())) for cell in START.lab}))


def test_a_room_says_where_its_subjects_go_and_what_that_earns():
    game = with_only({Cell(0, 0): Room.of({BLUE: 4}, {RED: 1}), Cell(0, 2): Room.of(tokens=[Token.TURRET])})
    shown = actions_to_show(looking_at(game, room=Cell(0, 0)))
    assert shown.targets == {Cell(0, 2), Cell(1, 1)}
    assert shown.lines == (
        "Blue can move to A4 and B5.",
        "The turret in A4 would destroy them.",
        "Moving 1 of them earns a new subject or a card.",
        "Moving 2–4 of them earns no bonus.",
        "Each may carry 1 cake.",
    )


@pytest.mark.parametrize("card", Card)
def test_every_card_has_targets_where_it_can_be_played(card):
    game = START.but(lab=START.lab.with_rooms({Cell(1, 5): Room.of(cakes={BLUE: 1})}))
    shown = actions_to_show(looking_at(game, phase=Phase.CARDS, card=card))
    assert shown.targets and shown.targets <= set(game.lab)
    assert "Red holds no card." in shown.lines


def test_the_places_for_a_recycled_tile_are_the_engines():
    shown = actions_to_show(looking_at(START, phase=Phase.RECYCLE, room=Cell(0, 8)))
    assert shown.places == START.places(Cell(0, 8))


def test_endings_show_only_on_request_and_include_a_recycling():
    game = with_only(
        {
            Cell(0, 0): Room.of({RED: 1}, {RED: 1}),
            Cell(0, 2): Room.of(tokens=[Token.TURRET]),
            Cell(2, 8): Room.of({BLUE: 2}, rewards=Rewards(cake=2)),
        }
    )
    assert not any("Wins" in line for line in actions_to_show(looking_at(game)).lines)
    lines = actions_to_show(looking_at(game, endings=True)).lines
    assert "Move 1 subject from A5 to A4. Wins: Red" in lines
    assert any("Activate C1" in line and line.endswith("Wins: Blue") for line in lines)
    assert "cannot end" in actions_to_show(looking_at(START, endings=True)).lines[0]


@pytest.mark.parametrize("seed", range(3))
def test_the_choices_offered_by_hand_never_run_out_and_never_foul(seed):
    pick = random.Random(seed).choice
    with Session.by_hand([RED, BLUE], keep=Keep.NOTHING) as session:
        while len(session.verdict.turns) < 12 and not session.verdict.over:
            shown = actions_with_choices(ViewState(ENGLISH, session.snapshot()))
            if not shown.choices:
                shown = actions_with_choices(
                    ViewState(ENGLISH, session.snapshot(), Selection(room=pick(sorted(shown.targets))))
                )
            session.editor.play(pick(shown.choices)[1])
        assert session.verdict.turns and not session.verdict.rulings


def test_counts_that_cannot_be_known_are_not_shown_as_zero():
    (red, _) = scores(looking_at(Game.of(START.lab)))
    assert dict(red.counts) == {"subjects": "4", "cards": "?", "cakes in supply": "?", "burnt cakes": "?"}


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    "degrees, turned, level", [(0, 0, 0), (20, 0, 0), (55, 60, 0), (95, 90, 0), (189, 180, 180), (-88, 270, 180)]
)
def test_the_map_is_turned_as_the_camera_sees_the_lab(degrees, turned, level, mirrored):
    cos, sin = (30 * trig(math.radians(degrees)) for trig in (math.cos, math.sin))
    flip = -1 if mirrored else 1
    view = View.of([[flip * cos, -sin, 300], [flip * sin, cos, 300], [0, 0, 1]], (600, 600))
    seen = Observation(reading_of(START.lab), view)
    shown = lab_map(looking_at(START), LegalActions(), seen)
    assert (map_turn(seen), shown.turned, shown.mirrored) == (turned, level, mirrored)


def picture_of(*games):
    with watch(games) as session:
        return ViewState(ENGLISH, session.snapshot(), single_picture=True)


def test_a_picture_of_a_finished_game_counts_the_colour_that_has_no_subject():
    game = with_only({Cell(0, 4): Room.of({RED: 1, BLUE: 1}, {RED: 1, Colour.YELLOW: 3})})
    view_state = picture_of(game)
    assert {score.colour: score.cakes for score in scores(view_state)} == {RED: 1, BLUE: 0, Colour.YELLOW: 3}
    assert headline(view_state, LegalActions()).title == "Yellow wins with 3 cakes."


def test_a_picture_is_shown_as_it_was_last_read_and_never_judged():
    nearly_set_up = START.but(lab=START.lab.with_rooms({Cell(0, 0): Room.of({RED: 1})}))
    assert picture_of(nearly_set_up).game.lab == nearly_set_up.lab
    other = with_only({Cell(0, 4): Room.of({RED: 1, BLUE: 1})})
    read_again = picture_of(START, other)
    assert read_again.game.lab == other.lab and read_again.ruling is None


def test_a_chosen_player_who_has_left_the_game_gives_way_to_the_one_on_turn():
    assert actions_to_show(looking_at(START, player=Colour.PURPLE, endings=True)).player is RED
