from dataclasses import fields, replace

import pytest

from cakeref.errors import CakerefError
from cakeref.i18n import ENGLISH, LANGUAGES, Translator, house, names
from cakeref.i18n.wording import Wording
from cakeref.message import Message
from cakeref.referee import Answer, NoticeKind, QuestionKind, RoomCorrected, Ruling
from cakeref.rules import (
    BonusFor,
    Card,
    Cell,
    Character,
    Colour,
    Foul,
    Game,
    HouseRules,
    Phase,
    Prize,
    Rewards,
    Room,
    Rule,
    TieGoesTo,
    Token,
)
from cakeref.rules.house import PRESETS
from cakeref.vision import Advice
from tests.record.every_entry import ACTIONS
from tests.rules.positions import room
from tests.session.table import BLUE, RED, START, positions, watch, words_of

WORDS = Wording.of_game(ENGLISH, START, {BLUE: "ada {0}"})
CZECH = Translator("cs")
WAY = (Cell(1, 1), Cell(1, 7))


@pytest.fixture(params=LANGUAGES)
def tr(request):
    return Translator(request.param)


def words(tr):
    return replace(WORDS, tr=tr)


@pytest.mark.parametrize(
    ("name", "things"),
    [
        (names.colour_name, Colour),
        (lambda tr, colour: names.colour_name(tr, colour)[0], Colour),  # the letters on maps
        (names.token_name, Token),
        (names.card_name, Card),
        (names.card_help, Card),
        (names.phase_name, Phase),
        (names.prize_name, Prize),
        (names.answer_name, Answer),
        (names.advice_text, Advice),
        (names.notice_text, NoticeKind),
        (house.choice_name, [*BonusFor, *TieGoesTo, *Prize, *Phase]),
        (house.preset_name, PRESETS),
        (house.option_label, [field.name for field in fields(HouseRules) + fields(Character)]),
        (lambda tr, action: words(tr).action(action), ACTIONS),
        (lambda tr, rule: words(tr).foul(Foul(rule, WAY, RED, "cake"), BLUE), Rule),
        (
            lambda tr, question: words(tr).ruling(Ruling("", RED, Foul(Rule.MOVE_MISSING), question, WAY, 0, 0, 1)),
            QuestionKind,
        ),
    ],
)
def test_everything_has_words_of_its_own(tr, name, things):
    assert len({name(tr, thing) for thing in things}) == len(things)


@pytest.mark.parametrize("rule", Rule)
def test_a_foul_that_names_no_room_or_piece_is_still_two_whole_sentences(tr, rule):
    text = words(tr).foul(Foul(rule), RED)
    assert text[0].isupper() and text.endswith(".") and ". " in text
    assert not any(gap in text for gap in ("  ", " .", " ,", "None", "{"))


def test_a_foul_says_what_happened_and_how_to_put_it_right():
    assert WORDS.foul(Foul(Rule.MOVE_NOT_ADJACENT, WAY, BLUE, "subject"), BLUE) == (
        "ada {0} moved from B5 to B2, which is not adjacent. Go back to B5, and move to an adjacent room."
    )


def test_czech_declines_the_piece():
    assert words(CZECH).foul(Foul(Rule.REWARD_MISSING, WAY[:1], RED, "cube"), RED).endswith("Položte kostku teď.")
    assert words(CZECH).foul(Foul(Rule.PIECE_REMOVED, WAY[:1], None, "cube"), RED).count("Kostka mizí z B5")


def test_a_room_keeps_its_name_while_the_lab_crawls():
    late = words_of(watch(positions()))
    assert [late.room(cell) for cell in (Cell(0, 8), Cell(1, 9), Cell(2, 0), Cell(1, -1))] == ["A1", "B1", "C5", "B6"]


def test_numbers_start_at_the_old_edge_when_play_goes_the_other_way():
    game = Game.start([RED, BLUE], house=HouseRules(right_to_left=True))
    assert Wording.of_game(ENGLISH, game).rooms(game.old_edge) == "A1, B1 and C1"


def test_a_payout_says_who_gets_what_and_whose_cakes_burn():
    cell = Cell(0, 8)
    game = START.but(lab=START.lab.with_rooms({cell: Room.of({RED: 1}, {RED: 2}, rewards=Rewards(2, 1, cube=1))}))
    assert WORDS.payout(game, cell) == "Red would get 2 subjects, a card and the cube. Red would lose 2 cakes."
    assert WORDS.payout(game, Cell(1, 9)) == "No subject is there, so it pays nobody."


@pytest.mark.parametrize(
    ("room", "payout"),
    [
        (room("RB", Rewards(cake=1)), "Red and ada {0} tie, so it pays nobody."),
        (room("B", Rewards(cake=1)), "ada {0} would get 1 cake."),
        (room("B", Rewards()), "ada {0} would win it, but get nothing."),
        (room("B"), "ada {0} would take its rewards, which are not known."),
        (room("RB#", Rewards(cake=1)), "Red and ada {0} tie, so it pays nobody."),
        (
            room("B#", Rewards(cake=1)),
            "The cube is there, so it pays nobody. "
            "This rests on the unconfirmed house option “The cube blocks rewards”.",
        ),
    ],
)
def test_a_payout_says_why_and_is_unsure_of_an_unsure_room(room, payout):
    cell = Cell(1, 9)
    game = START.but(lab=START.lab.with_rooms({cell: room}))
    assert WORDS.payout(game, cell) == payout
    unsure = "cakeref is unsure of B1. If it is as read, " + payout.replace("The cube is", "the cube is")
    assert WORDS.payout(game, cell, sure=False) == unsure


def test_only_the_last_correction_of_a_room_at_a_reading_is_told():
    cell, other = Cell(1, 7), Cell(0, 8)
    clicks = [RoomCorrected(cell, {RED: 1}), RoomCorrected(other, present=False)]
    clicks.append(RoomCorrected(cell, {RED: 2, BLUE: 0}, {BLUE: 1}, frozenset({Token.CUBE})))
    assert WORDS.corrections({7: [RoomCorrected(cell)], 3: clicks}) == [
        (3, "The players corrected B2: it holds 2 red subjects, 1 blue cake and the cube."),
        (3, "The players corrected A1: no tile lies there."),
        (7, "The players corrected B2: it is empty."),
    ]


def test_czech_declines_the_colour_with_the_count():
    assert [names.counted(CZECH, Prize.CAKE, [RED] * count) for count in (1, 2, 5)] == [
        ["1 červený dort"],
        ["2 červené dorty"],
        ["5 červených dortů"],
    ]


def test_errors_of_the_lower_layers_are_said_in_czech():
    assert (
        CZECH.say(CakerefError(Message("{file}: not a cakeref record.", file="{a}")))
        == "{a}: toto není záznam programu cakeref."
    )


def test_the_clock():
    assert [names.clock(seconds) for seconds in (0, 67.9, 3725)] == ["0:00", "1:07", "1:02:05"]
