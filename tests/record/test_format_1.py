"""Records that the first release wrote, each beside the JSON that it gave for them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cakeref.api.json_output import replay_json
from cakeref.record import GameSummary, Record, RecordError
from cakeref.record.file import RecordFile
from cakeref.referee import Answered, SourceEnded
from cakeref.session import Session
from tests.session.table import RED, warnings_of, words_of

KEPT = Path(__file__).with_name("format-1")
NAMES = sorted(path.stem for path in KEPT.glob("*.cakeref"))


def copied(name, folder):
    return Path(shutil.copy(KEPT / f"{name}.cakeref", folder))


def question(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def outline(game):
    turns = [
        (
            turn["player"],
            turn["majority"],
            [foul["rule"] for foul in turn["fouls"]],
            [(room["row"], room["x"], room["subjects"], room["cakes"]) for room in turn["rooms"]],
        )
        for turn in game["turns"]
    ]
    return [game[field] for field in ("players", "names", "cakes", "game_over", "winners")], turns


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_with_every_entry_and_picture(name, tmp_path):
    path = copied(name, tmp_path)
    with closing(Record.open(path)) as record:
        inputs = [entry for entry in record.entries.values() if entry != SourceEnded()]
        assert len(inputs) == len(question(path, "SELECT id FROM entries"))
        pictures = [(record.picture(reading).jpeg,) for reading in range(len(record.observations))]
        assert pictures == question(path, "SELECT jpeg FROM pictures ORDER BY entry")


@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_it_keeps_its_verdict_and_its_bytes(name, write, tmp_path):
    path = copied(name, tmp_path)
    with Session.open(path, write=write) as session:
        snapshot = session.snapshot()
    game = json.loads(json.dumps(replay_json(snapshot.verdict, words_of(session))))
    assert outline(game) == outline(json.loads((KEPT / f"{name}.json").read_text()))
    assert (warnings_of(session), game["trusted"]) == ((), True)
    assert path.read_bytes() == (KEPT / path.name).read_bytes()


def test_every_answer_finds_its_ruling(tmp_path):
    path = copied("answered", tmp_path)
    with closing(Record.open(path)) as record, Session.open(path) as session:
        given = [event.answer for event in record.events if isinstance(event, Answered)]
        assert [ruling.answer for ruling in session.verdict.rulings if ruling.answer] == given != []


def test_the_first_change_converts_it(tmp_path):
    path = copied("corrected", tmp_path)
    with Session.open(path, write=True) as session:
        session.editor.set_names({RED: "Ada"})
    with closing(Record.open(path)) as record:
        assert (record.verdict, record.header.names) == (session.verdict, {RED: "Ada"})
        assert len(record.pictured) == len(record.observations) == session.readings
    assert question(path, "PRAGMA user_version") == [(2,)]


def test_a_conversion_that_fails_leaves_the_old_file(tmp_path):
    path = copied("tidy", tmp_path)
    with Session.open(path, write=True) as session:
        session._record._file._db.execute("PRAGMA max_page_count = 1")  # SQLite's own way to be out of space
        session.editor.set_names({RED: "Ada"})
        assert isinstance(session.save_error, RecordError)
    assert path.read_bytes() == (KEPT / path.name).read_bytes()


def test_a_result_that_differs_is_shown_beside_the_stored_one_even_in_a_copy(tmp_path, monkeypatch):
    path, facts = copied("filmed", tmp_path), RecordFile.facts
    old = b'{"players": ["red", "blue"], "turns": 3, "cakes": {"red": 1, "blue": 0}}'
    with monkeypatch.context() as patched:
        patched.setattr(RecordFile, "facts", lambda *names: facts(*names) | {"standing": old})
        with Session.open(path) as session:
            session.save_as(tmp_path / "copy.cakeref")
    with Session.open(tmp_path / "copy.cakeref") as copy:
        (warning,) = warnings_of(copy)
        assert GameSummary.of(copy.verdict).turns == 2
    assert "Before: 3 turns, unfinished (cakes: Red 1, Blue 0). Now: 2 turns, unfinished (cakes: Red 0" in warning
