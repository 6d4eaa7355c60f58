import json
import zipfile
from pathlib import Path

import pytest

from cakeref.record.mistake import AboutMistake
from cakeref.referee import RoomCorrected
from cakeref.rules import Cell
from cakeref.session import Session
from cakeref_training.cli import labelled_pictures
from cakeref_training.labels import load
from tests.session.table import RED

KEPT = Path(__file__).parents[1] / "record" / "mistake-1.zip"


def repacked(path, change):
    with zipfile.ZipFile(KEPT) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, data)
    return path


def test_replay_gives_the_turns_of_the_record_with_its_corrections(cakeref, record, tmp_path):
    with Session.open(record, write=True) as session:
        session.editor.do(RoomCorrected(Cell(1, 7), reading=1), RoomCorrected(Cell(1, 3), {RED: 2}, reading=1))
        session.write_mistake(tmp_path / "m.zip", AboutMistake(turn=1, note="", versions={}), [0, 1])
    wanted = cakeref("replay", record, "--json").json[0]["turns"]
    assert wanted and cakeref("replay", "m.zip", "--json").json[0]["turns"] == wanted
    assert cakeref("replay", "m.zip", "--json", "--rejudge", "--record", "copy.cakeref").json[0]["turns"] == wanted
    with Session.open("copy.cakeref") as copy:
        assert copy.snapshot().pictured == {0, 1} and copy.snapshot().can_undo


def test_the_training_takes_the_corrected_pictures_of_a_report(tmp_path):
    labels = [load(path)[1] for path in labelled_pictures(KEPT, tmp_path)]
    assert [next(room.subjects for room in label.rooms if (room.row, room.x) == (1, 3)) for label in labels] == [
        {},
        {"red": 2},
    ]


def test_a_report_that_was_unpacked_and_packed_again_is_the_same(cakeref, tmp_path):
    again = repacked(
        tmp_path / "again.zip", lambda files: {f"report/{name}": files[name] for name in files} | {".DS_Store": ""}
    )
    assert cakeref("replay", again, "--json").json == cakeref("replay", KEPT, "--json").json


@pytest.mark.parametrize(
    "change, cause",
    [
        (lambda files: {"photo.jpg": b""}, "no mistake report"),
        (lambda files: files | {"about.json": json.dumps({"cakeref_mistake": 2})}, "newer cakeref"),
        (lambda files: files | {"about.json": "{"}, "damaged"),
        (lambda files: files | {"game.cakeref": files["game.cakeref"][:5000]}, "damaged"),
        (lambda files: files | {"large": bytes(2 * 10**6)}, "too large"),
    ],
)
def test_a_bad_archive_is_refused_with_its_cause(cakeref, tmp_path, monkeypatch, change, cause):
    monkeypatch.setattr("cakeref.record.mistake.MAX_MEGABYTES", 1)
    ran = cakeref("replay", repacked(tmp_path / "bad.zip", change))
    assert ran.status == 1 and cause in ran.err and "bad.zip" in ran.err


def test_a_report_that_is_cut_off_is_called_damaged(cakeref, tmp_path):
    (tmp_path / "cut.zip").write_bytes(KEPT.read_bytes()[:-200])
    assert "damaged" in cakeref("replay", "cut.zip").err
