"""The words for fouls that the referee found in scripted play, and for those that the players call."""

from dataclasses import replace

import pytest

from cakeref.i18n import ENGLISH, LANGUAGES, Translator
from cakeref.i18n.wording import Wording
from cakeref.referee import Answer, Notice, NoticeKind, Played, QuestionKind, Ruling
from cakeref.rules import Activate, Foul, Move, PlayIncinerator, Prize, Rewards, Rule, TakeBonus, TakeReward
from tests.referee.scripted_table import MIDDLE, ScriptedTable
from tests.referee.test_fouls import ASKED, BLUE_MOVES, CAKE, MOVE, RECYCLE, ROOMS, SEEN
from tests.rules.positions import BLUE, RED, cell

NAMES = {RED: "Ada", BLUE: "ben"}
WORDS = Wording(ENGLISH, NAMES)


def seen(rooms, *reaches, **options):
    return first_ruling(ScriptedTable(ROOMS | rooms, **options).reach(*reaches))


def entered(rooms, *actions, **options):
    scene = ScriptedTable(ROOMS | rooms, **options)
    for action in actions:
        scene.tell(Played.of(action))
    return first_ruling(scene)


def first_ruling(scene):
    return replace(Wording.of(ENGLISH, scene.verdict, NAMES), oldest=9), scene.verdict.rulings[0]


def planted(rule):
    rooms, options, reaches = (SEEN | ASKED)[rule]
    return seen(rooms, *reaches, **options)


def called(rule, rooms=(), question=None):
    return Ruling("", RED, Foul(rule, rooms), question, rooms, 0, None, None, called_on=BLUE)


@pytest.mark.parametrize("rule", [*SEEN, *ASKED])
def test_every_planted_foul_names_whoever_is_to_blame(rule):
    words, ruling = planted(rule)
    name = "ben" if rule in (Rule.OUT_OF_TURN, Rule.REWARD_NOT_EARNED, Rule.REWARD_MISSING) else None
    name = name or NAMES[ruling.player]
    assert name in words.headline(ruling) and name in words.ruling(ruling.with_answers([Answer.FOUL]))


@pytest.mark.parametrize("rule", Rule)
def test_a_headline_is_short_and_a_question_is_a_question(rule):
    foul, question = (WORDS.headline(called(rule, question=kind)) for kind in (None, QuestionKind.UNCLEAR_TABLE))
    assert "ben" in foul and "ben" in question and question.endswith("?")
    assert len(foul) <= 45 and len(question) <= 45


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rooms", [(), (cell(13),)])
@pytest.mark.parametrize("rule", Rule)
def test_a_called_foul_reads_well_with_few_facts(language, rooms, rule):
    words, ruling = Wording(Translator(language), NAMES), called(rule, rooms)
    for text in (words.explanation(ruling), words.remedy(ruling)):
        assert text.endswith(".") and text.count("B4") <= 1 and "Ada" not in text
        assert not any(gap in text for gap in ("  ", " .", " ,", "None", "{"))


@pytest.mark.parametrize("kind", QuestionKind)
def test_every_question_is_answered_by_foul_or_fair(kind):
    ruling = called(Rule.MOVE_MISSING, (cell(13),), kind)
    if kind is QuestionKind.UNEXPLAINED:
        assert WORDS.explanation(replace(ruling, foul=None)).endswith("changed B4. Was that fair?")
    else:
        assert WORDS.explanation(ruling).endswith(" Was that a foul?")
        assert "?" not in WORDS.ruling(ruling.with_answers([Answer.FOUL]))


@pytest.mark.parametrize(
    ("room", "face", "reason", "option"),
    [
        ("RB", CAKE, "B1 was tied, so it pays nobody.", ""),
        ("", CAKE, "No subject was in B1, so it pays nobody.", ""),
        ("B#", CAKE, "The cube was in B1, so it pays nobody.", "The cube blocks rewards"),
        ("RB#", CAKE, "B1 was tied, so it pays nobody.", ""),
        ("RRB", CAKE, "Ada had the majority in B1.", ""),
        ("B", Rewards(card=1), "The tile of B1 does not print a cake.", ""),
    ],
)
def test_an_unearned_reward_says_why(room, face, reason, option):
    turn = Move(cell(13), cell(15), 2), Activate(cell(19)), TakeReward(BLUE, Prize.CAKE, cell(20))
    words, ruling = entered({19: room}, *turn, face=face)
    assert words.headline(ruling) == "ben took an unearned reward"
    assert words.explanation(ruling) == f"ben took a cake. {reason}"
    assert words.unconfirmed(ruling) == (option and f"This rests on the unconfirmed house option “{option}”.")


def test_one_reward_too_many():
    rewards = [TakeReward(BLUE, Prize.CAKE, cell(20))] * 2
    words, ruling = entered({19: "B"}, Move(cell(13), cell(15), 2), Activate(cell(19)), *rewards, face=CAKE)
    assert words.explanation(ruling) == "ben took a cake. B1 pays only 1 cake."


def test_an_unearned_bonus_says_why_even_if_it_was_seen_after_the_recycling():
    words, ruling = seen({}, MOVE, RECYCLE | {MIDDLE: "R"}, BLUE_MOVES)
    assert (words.explanation(ruling), words.unconfirmed(ruling)) == ("Ada moved 2 subjects, so there is no bonus.", "")
    words, ruling = entered({2: "R"}, Move(cell(2), cell(4)), TakeBonus(), lone_subject_bonus=False)
    assert words.explanation(ruling) == "Ada moved a subject that was alone in A4, so there is no bonus."
    assert "“A lone subject earns the bonus”" in words.unconfirmed(ruling)


def test_counts_are_given_for_a_load_and_for_the_incinerator():
    words, ruling = planted(Rule.TOO_MANY_CAKES)
    assert words.explanation(ruling) == "Ada carried 2 cakes from B4 to B3, and could carry 1."
    words, ruling = entered({4: "b", 2: "r"}, PlayIncinerator(cell(4), BLUE), cards=1)
    assert words.explanation(ruling) == "Ada burnt a cake of ben, who was not ahead: 1 to 1 in the lab."


@pytest.mark.parametrize(
    ("rule", "option"),
    [
        (Rule.MOVE_MISSING, "Moving is compulsory"),
        (Rule.MOVE_GROUP_SIZE, "A move may take some subjects"),
        (Rule.CARD_CARRIES_CAKE, "Cards carry cakes"),
        (Rule.REWARD_MISSING, "Rewards are compulsory"),
        (Rule.LAB_SPLIT, "The lab may split"),
        (Rule.MOVE_NOT_ADJACENT, None),
        (Rule.CAKE_NOT_BURNT, None),
        (Rule.SECOND_MOVE, None),
        (Rule.NOT_ON_OLD_EDGE, None),
        (Rule.NOT_ON_NEW_EDGE, None),
    ],
)
def test_a_ruling_names_the_unconfirmed_option_that_it_rests_on(rule, option):
    words, ruling = planted(rule)
    assert words.unconfirmed(ruling) == (f"This rests on the unconfirmed house option “{option}”." if option else "")
    assert words.unconfirmed(ruling) in words.ruling(ruling)


def test_a_jump_rests_on_an_option_only_through_a_shut_portal():
    rooms = {8: "", 28: "", 13: "RR(", 19: ")"}
    words, ruling = entered(rooms, Move(cell(13), cell(19), 2), old_edge_portal_open=False)
    assert "“Portals stay open on the old edge”" in words.unconfirmed(ruling)


def test_a_notice_says_whose_foul_was_put_right():
    notice = Notice(NoticeKind.PUT_RIGHT, 0, 0)
    assert WORDS.notice(notice) == "The foul has been put right."
    notice = replace(notice, foul=Foul(Rule.BONUS_NOT_EARNED), player=RED)
    assert WORDS.notice(notice) == "Ada's foul has been put right: bonus not earned."
