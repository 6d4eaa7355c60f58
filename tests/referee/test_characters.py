"""The discard pile, and the characters that it turns up."""

import pytest

from cakeref.referee import CharacterNamed, CountsCorrected, Referee
from cakeref.rules import Character
from cakeref_training.evenings.habits import WITH_CHARACTERS
from cakeref_training.evenings.pile import SimulatedPile
from cakeref_training.evenings.readings import SimulatedCamera
from cakeref_training.evenings.scoring import score
from cakeref_training.evenings.timeline import simulate
from tests.referee.scripted_table import MIDDLE, TOP, ScriptedTable
from tests.rules.positions import BLUE

DECK = (
    Character("Hare", move_distance=2),
    Character("Mole", most_movers=1),
    Character("Moth", judged_by_players=True),
)
CUBE_CARD, MOVE, JUMP, RECYCLE = {4: "#"}, {13: "", 15: "RR"}, {13: "", 17: "RR"}, {19: None, MIDDLE: ""}


def table(**house):
    return ScriptedTable({13: "RR", 24: "BB"}, cards=1, **{"use_characters": True, "characters": DECK} | house)


@pytest.mark.parametrize(
    ("name", "move", "fouls", "questions"),
    [
        ("Hare", JUMP, [], []),
        ("hare", JUMP, [], []),
        ("Mole", JUMP, ["move-not-adjacent", "move-group-size"], []),
        ("Mole", MOVE, ["move-group-size"], []),
        ("Moth", JUMP, [], ["character"]),
        ("Not described", JUMP, [], ["character"]),
    ],
)
def test_the_top_card_sets_the_rule(name, move, fouls, questions):
    scene = table().discard(name).reach(CUBE_CARD, move, RECYCLE).wait()
    assert (sorted(scene.fouls), scene.questions) == (sorted(fouls), questions)
    assert (scene.verdict.character.casefold(), scene.verdict.character_question) == (name.casefold(), None)


def test_a_character_binds_the_next_player_too():
    scene = table().discard("Mole").reach(CUBE_CARD, {13: "R", 15: "R"}, RECYCLE, {24: "", 26: "BB"}).wait()
    assert scene.fouls == ["move-group-size"]
    assert [turn.character for turn in scene.verdict.all_turns[-2:]] == ["Mole", "Mole"]


def test_a_card_whose_effect_was_not_seen_still_turns_up_its_character():
    scene = table().discard("Hare").look().reach(JUMP, RECYCLE)
    assert (scene.fouls, scene.questions, scene.verdict.turns[-1].character) == ([], [], "Hare")


def test_an_unknown_card_is_asked_about_once_with_the_likeliest():
    scene = table().discard(None, ("Mole", "Hare")).reach(CUBE_CARD, MOVE, RECYCLE, {24: "B", 26: "B"})
    question = scene.verdict.character_question
    assert (scene.fouls, question.likeliest) == ([], ("Mole", "Hare"))
    assert sum(turn.character_question is not None for turn in scene.verdict.all_turns) == 1
    scene.tell(CharacterNamed("Mole", question.reading))
    assert (scene.fouls, scene.verdict.character_question) == (["move-group-size"], None)


def test_the_players_can_overrule_the_camera():
    scene = table().discard("Mole").reach(CUBE_CARD)
    played = scene.last_reading
    scene.reach(JUMP).wait().tell(CharacterNamed("Hare", played))
    assert (scene.fouls, scene.verdict.character) == ([], "Hare")


@pytest.mark.parametrize(("in_view", "fouls"), [(True, ["move-group-size"]), (False, [])])
def test_only_a_pile_in_view_shows_that_the_character_has_not_changed(in_view, fouls):
    scene = table().discard("Mole").reach(CUBE_CARD, {13: "R", 15: "R"}, RECYCLE)
    scene.tell(CountsCorrected(BLUE, cards=1)).pile_in_view = in_view
    assert scene.reach({24: "", 26: "BB"}, {8: None, TOP: ""}).wait().fouls == fouls


def test_the_pile_is_ignored_with_characters_off():
    scene = table(use_characters=False).discard("Hare").reach(CUBE_CARD, JUMP).wait()
    assert (scene.fouls, scene.verdict.character) == (["move-not-adjacent"], None)


def test_a_whole_evening_is_judged_alike_live_and_at_once():
    evening = simulate(21, WITH_CHARACTERS)
    log = SimulatedPile().add_to(evening, SimulatedCamera().watch(evening))
    live = Referee(evening.habits.house)
    for event in log:
        live.feed(event)
    counts = score(evening, live.verdict)
    assert counts["characters_right"] == counts["characters"] > 0
    assert (counts["false_fouls"], counts["results_right"]) == (0, 1)
    assert live.verdict.turns == Referee(evening.habits.house).judge(log).turns
