import json
import os
import random
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from cakeref.record import RecordError, games_folder
from cakeref.record.library import read_games
from cakeref.session import Keep, Session
from tests.session.table import RED, START, frames, positions, recorded, watch

ROOT = Path(__file__).parents[2]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "Hra č. 1 #50%?.cakeref".replace("?", "" if os.name == "nt" else "?")
    recorded(path, positions()[:7])
    return path


def execute(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement, values)


def with_body(body):
    return lambda path: execute(
        path, "UPDATE entries SET body = ?, crc = ? WHERE id = 2", body, zlib.crc32(body.encode())
    )


def foreign_database(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name)")


def test_a_record_gives_the_verdict_of_the_game_and_is_the_only_file(tmp_path):
    verdict = recorded(tmp_path / "game.cakeref")
    before = (tmp_path / "game.cakeref").read_bytes()
    with Session.open(tmp_path / "game.cakeref") as session:
        assert verdict.over and session.verdict == verdict
        session.editor.set_names({RED: "Not saved"})
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("game.cakeref", before)]


@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_text("a shopping list"), "not a cakeref record"),
        (foreign_database, "not a cakeref record"),
        (lambda path: execute(path, "PRAGMA user_version = 3"), "newer"),
        (lambda path: path.write_bytes(path.read_bytes()[:50]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:40_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"red":2', b'"red":3')), "damaged"),
        (lambda path: execute(path, "DROP TABLE pictures"), "damaged"),
        (lambda path: execute(path, "DELETE FROM facts"), "damaged"),
        (with_body("{"), "damaged"),
        (with_body('{"type": "teleported"}'), "damaged"),
        (with_body('{"type": "played", "action_kind": "fly", "details": {}, "time": 0}'), "damaged"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_left_untouched(path, spoil, cause, write):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(RecordError, match=cause) as refusal:
        Session.open(path, write=write)
    assert path.name in str(refusal.value)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_random_damage_is_refused_or_changes_no_turn(path):
    with Session.open(path) as session:
        verdict = session.verdict
    sound, dice, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(40):
        at = dice.randrange(100, 24_000)
        path.write_bytes(sound[:at] + dice.randbytes(8) + sound[at + 8 :])
        try:
            with Session.open(path) as session:
                assert session.verdict == verdict
        except RecordError:
            refused += 1
    assert refused


def test_a_damaged_picture_does_not_cost_the_game(path):
    execute(path, "UPDATE pictures SET jpeg = substr(jpeg, 1, 300) WHERE entry = 1")
    with Session.open(path) as session:
        assert (session.picture(0), session.picture(1).image.shape) == (None, (180, 320, 3))


def test_an_existing_file_is_overwritten_only_when_asked(path):
    before = path.read_bytes()
    with watch([START], keep=path) as session:
        assert "already exists" in str(session.save_error)
    assert path.read_bytes() == before
    recorded(path, [START], overwrite=True)
    with Session.open(path) as session:
        assert session.readings == 1


def test_only_an_ordinary_file_becomes_a_record(tmp_path):
    assert "ordinary file" in str(watch([START], keep=tmp_path, overwrite=True).save_error)


def test_a_second_instance_may_read_but_not_write(path):
    with Session.open(path, write=True) as first:
        with pytest.raises(RecordError, match="in use by another"):
            Session.open(path, write=True)
        with watch([START], keep=path, overwrite=True) as intruder:
            assert "in use by another" in str(intruder.save_error)
        with Session.open(path) as reader:
            assert reader.verdict == first.verdict
        first.save_as(path)  # its own lock is no obstacle
    Session.open(path, write=True).close()


def test_play_goes_on_through_a_full_disk_and_is_saved_once_there_is_space(tmp_path):
    path = tmp_path / "game.cakeref"
    with watch(positions()[:3], keep=path) as session:
        db = session._record._file._db
        db.execute("PRAGMA max_page_count = 1")  # SQLite's own way to be out of space
        for frame in frames(positions())[3:9]:
            session.feeder.feed(frame)
        assert "the disk is full" in session.snapshot().save_error
        with Session.open(path) as meanwhile:
            assert 3 <= meanwhile.readings < session.readings == 9
        db.execute("PRAGMA max_page_count = 1000000")
        session.feeder.feed(frames(positions())[9])
        assert session.save_error is None
    with Session.open(path) as again:
        assert again.verdict == session.verdict
        assert all(again.picture(reading) for reading in range(10))


def test_a_game_that_has_nowhere_to_go_can_be_saved_elsewhere(tmp_path):
    games_folder().parent.mkdir(parents=True)
    games_folder().write_text("a file in the folder's place")
    with watch(positions()[:5], keep=Keep.LIBRARY) as session:
        assert "cannot be saved" in session.snapshot().save_error
        session.save_as(tmp_path / "rescued.cakeref")
        assert session.save_error is None
    with Session.open(tmp_path / "rescued.cakeref") as again:
        assert (again.verdict, again.picture(4).jpeg[:2]) == (session.verdict, b"\xff\xd8")


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="needs a user whom permissions bind")
def test_a_read_only_folder_is_named_and_its_records_still_open(path):
    path.parent.chmod(0o555)
    try:
        with Session.open(path) as session:
            assert session.readings == 7
        with pytest.raises(RecordError, match="read-only"):
            Session.open(path, write=True)
        assert "read-only" in str(watch([START], keep=path.with_name("new.cakeref")).save_error)
    finally:
        path.parent.chmod(0o755)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks, so that 50 starts cost one import")
def test_killed_at_50_random_moments_it_keeps_every_finished_turn(tmp_path):
    command = [sys.executable, "-m", "tests.record.killing", str(tmp_path)]
    kills = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    assert len(kills) == 50
    assert len({kill["told"] for kill in kills}) > 3, "the moments should differ"
    assert all(kill["kept"] >= kill["told"] and kill["same"] and kill["went_on"] for kill in kills)


def test_the_library_lists_games_newest_first_and_no_unstarted_ones():
    watch([START], keep=Keep.LIBRARY).close()
    assert list(read_games()) == []
    with watch(positions(), keep=Keep.LIBRARY, names={RED: "Ada"}) as finished:
        os.utime(finished.snapshot().path, (1e9, 1e9))
    watch(positions()[:4], keep=Keep.LIBRARY).close()
    (games_folder() / "broken.cakeref").write_text("no record")
    new, old = read_games()
    assert (new.over, new.turns, old.over, old.names) == (False, 1, True, {RED: "Ada"})
    assert (old.turns, old.winners) == (len(finished.verdict.turns), finished.verdict.winners)
    assert next(read_games()) == new
