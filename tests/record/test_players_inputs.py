"""Called fouls and entered turns in a real session: previewed, stored, undone and shown in the JSON."""

import pytest

from cakeref.api.json_output import replay_json
from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.record import Record
from cakeref.referee import Answer, Answered, FoulCalled, TurnEntered
from cakeref.rules import Rule
from cakeref.session import Session
from cakeref.session.judging import Judging
from tests.session.table import BLUE, RED, jumped, recorded

INPUTS = {
    "answer": lambda verdict: Answered(verdict.rulings[0].id, Answer.CAMERA_WRONG),
    "call": lambda verdict: FoulCalled.of(verdict.turns[0], BLUE, Rule.SECOND_MOVE),
    "call now": lambda verdict: FoulCalled.of(None, BLUE, Rule.SECOND_MOVE),
    "turn": lambda verdict: TurnEntered.of(verdict.turns[0], RED, verdict.turns[0].actions),
}


@pytest.fixture
def path(tmp_path):
    recorded(tmp_path / "game.cakeref", jumped())
    return tmp_path / "game.cakeref"


@pytest.mark.parametrize("make", INPUTS.values(), ids=INPUTS)
def test_an_input_gives_the_verdict_that_was_previewed_and_can_be_undone_after_reopening(path, make):
    record = Record.open(path)
    judging = Judging(record)
    before = judging.verdict
    preview = judging.verdict_with(make(before))
    record.close()
    assert judging.verdict == before != preview
    with Session.open(path, write=True) as session:
        session.editor.do(make(before))
    with Session.open(path, write=True) as session:
        assert session.verdict == preview
        session.editor.judge_again()
        assert session.verdict == preview
        session.editor.undo()
        assert session.verdict == before


def test_the_json_names_each_culprit_and_the_ending(path):
    with Session.open(path, write=True) as session:
        session.editor.do(INPUTS["call"](session.verdict))
        verdict = session.verdict
    result = replay_json(verdict, Wording.of(ENGLISH, verdict))
    fouls = [(foul["rule"], foul["player"], foul["called"]) for foul in result["turns"][0]["fouls"]]
    assert (fouls, result["ending"]) == ([("move-not-adjacent", RED, False), ("second-move", BLUE, True)], None)
