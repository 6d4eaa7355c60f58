"""A record keeps its verdict. Another referee is stood in for by rewriting the stored one."""

import shutil
from dataclasses import replace

import pytest

from cakeref.i18n import ENGLISH
from cakeref.record.file import RecordFile
from cakeref.referee import Answer, Answered, CountsCorrected, Referee, RoomCorrected
from cakeref.report.page import write_report
from cakeref.rules import Cell
from cakeref.session import Session
from tests.session.table import (
    BLUE,
    RED,
    StandIn,
    frames,
    jumped,
    positions,
    recorded,
    rewrite_verdict,
    warnings_of,
    watch,
)


def without_the_first_turn(verdict):
    return replace(verdict, turns=tuple(replace(turn, number=turn.number - 1) for turn in verdict.turns[1:]))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.cakeref"


def test_opening_runs_no_referee(path, monkeypatch):
    verdict = recorded(path)
    monkeypatch.delattr(Referee, "__init__")
    with Session.open(path, write=True) as session:
        session.editor.set_names({RED: "Ada"})
        write_report(ENGLISH, session, path.with_suffix(".html"))
        assert session.snapshot().verdict == verdict


@pytest.mark.parametrize(
    "ask",
    [lambda session: session.editor.judge_again(), lambda session: session.editor.do(CountsCorrected(RED, burnt=0))],
)
def test_it_is_judged_again_when_asked_or_corrected_and_both_results_are_shown(path, ask):
    today = recorded(path, positions()[:7])
    then = rewrite_verdict(path, without_the_first_turn)
    with Session.open(path, write=True) as session:
        assert (session.verdict, warnings_of(session)) == (then, ())
        ask(session)
    with Session.open(path) as session:
        (warning,) = warnings_of(session)
        assert len(session.verdict.turns) == len(today.turns) == 3
    assert "Before: 2 turns" in warning and "Now: 3 turns" in warning


def test_a_game_that_goes_on_keeps_its_finished_turns(path):
    recorded(path, positions()[:7])
    then = rewrite_verdict(path, without_the_first_turn)
    for stretch in (positions()[6:11], positions()[10:]):
        with Session.open(path, write=True, watcher=StandIn()) as session:
            for frame in frames(stretch):
                session.feeder.feed(frame)
            session.feeder.end_source()
    turns, whole = session.verdict.turns, watch(positions()).verdict.turns
    assert turns[:2] == then.turns and session.verdict.over
    assert [(turn.number + 1, turn.lab) for turn in turns] == [(turn.number, turn.lab) for turn in whole[1:]]


def test_an_answer_changes_only_its_ruling(path):
    recorded(path, jumped())
    then = rewrite_verdict(path, lambda verdict: replace(verdict, turns=(replace(verdict.turns[0], majority=BLUE),)))
    with Session.open(path, write=True) as session:
        session.editor.do(Answered(then.rulings[0].id, Answer.CHARACTER_ALLOWS))
        (turn,) = session.verdict.turns
    assert (turn.majority, turn.fouls, len(turn.rulings)) == (BLUE, (), 1)


def test_readings_that_a_crash_left_unjudged_are_judged_on_opening(path):
    with watch([], keep=path) as session:
        session.feeder.judge_every = 1000
        for frame in frames(positions()[:7]):
            session.feeder.feed(frame)
        crashed = shutil.copy(path, path.with_name("crashed.cakeref"))
        assert session._record.verdict.turns == ()
    with Session.open(crashed) as again:
        assert again.verdict == session.verdict and len(again.verdict.turns) == 3


def test_a_step_late_in_a_game_writes_no_more_than_an_early_one(path, monkeypatch):
    written, write = [], RecordFile.write
    monkeypatch.setattr(RecordFile, "write", lambda file, new: written.append(set(new.facts)) or write(file, new))
    verdict = recorded(path)
    assert len(verdict.turns) > 6 and max(map(len, written)) <= 5


def test_undo_after_reopening_takes_back_a_whole_edit(path):
    with watch(jumped(), keep=path) as session:
        before = session.verdict
        session.editor.do(CountsCorrected(BLUE, burnt=1))
        between = session.verdict
        session.editor.do(RoomCorrected(Cell(1, 7), reading=1), RoomCorrected(Cell(1, 3), {RED: 2}, reading=1))
        session.editor.undo()
        session.editor.redo()
    for expected in (between, before):
        with Session.open(path, write=True) as session:
            session.editor.undo()
            assert session.verdict == expected
