import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from cakeref.referee import Referee, Stage
from cakeref_training.cli import app
from cakeref_training.evenings import TIDY, SimulatedCamera, misjudged, score, simulate


@pytest.fixture(scope="module")
def judged():
    evening = simulate(6, replace(TIDY, most_turns=5))
    return evening, Referee().judge(SimulatedCamera().each_step(evening))


def test_a_right_verdict_has_no_fault(judged):
    assert +score(*judged) == {"games": 1, "results_right": 1, "turns": 5, "turns_right": 5, "trusted": 1}
    assert misjudged(*judged) == []


def test_a_late_turn_a_wrong_player_a_missed_foul_and_a_wrong_result_all_count(judged):
    evening, verdict = judged
    first, second, *others, last = verdict.turns
    turns = (first, replace(second, player=first.player), *others, replace(last, time=last.time + 13))
    spoilt = replace(verdict, turns=turns)
    fouled = replace(evening, turns=(replace(evening.turns[0], foul="jump"), *evening.turns[1:]))
    counts = score(fouled, replace(spoilt, stage=Stage.OVER))
    assert +counts == {
        "games": 1,
        "turns": 5,
        "turns_right": 3,
        "extra_turns": 1,
        "fouls": 1,
        "trusted": 1,
        "wrong_yet_trusted": 1,
    }
    assert [text.split(",")[0] for text in misjudged(fouled, spoilt)] == ["turn 1", "turn 2", "turn 5", "extra turn"]


def test_the_command_scores_a_preset_and_names_the_others():
    name, figures = CliRunner().invoke(app, "evenings --games 1 --preset tidy").stdout.split(" ", 1)
    assert (name, json.loads(figures)["results_right"]) == ("tidy", 1)
    refused = CliRunner().invoke(app, "evenings --preset untidy")
    assert refused.exit_code == 2 and "laptop" in refused.output
