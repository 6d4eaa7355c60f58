import json
import os

import cv2
import pytest

from cakeref.session import Session
from cakeref.sources import open_source
from cakeref.storage import data_folder
from tests.session.table import jumped, recorded
from tests.web.phones import Events, buttons, fetch


def test_with_no_frames_it_gives_an_empty_game_and_needs_no_qt(serving, tmp_path):
    (tmp_path / "PySide6.py").write_text("raise SystemExit(9)")  # The working folder comes first in the search.
    served = serving()
    assert [*served.links] == ["camera", "players"]
    assert served.camera.startswith("https://127.0.0.1:") and served.players.startswith("http://127.0.0.1:")
    assert [fetch(link).status for link in served.links.values()] == [200, 200]
    assert served.stop()["turns"] == []
    assert not list(data_folder().rglob("*.cakeref"))


def test_a_record_is_served_and_gives_what_replay_gives(serving, start, tmp_path):
    recorded(tmp_path / "game.cakeref", jumped())
    served = serving("game.cakeref", "--name", "red=Ada")
    with Events(served.players) as events:
        assert "Ada moved too far" in events.until()["headline"]
    replayed = start("replay", "game.cakeref", "--name", "red=Ada", "--json").communicate()[0]
    assert served.stop() == json.loads(replayed)


def test_an_answer_goes_into_the_copy_and_the_report(serving, tmp_path):
    recorded(tmp_path / "game.cakeref", jumped())
    served = serving("game.cakeref", "--record", "copy.cakeref", "--report", "report.html")
    with Events(served.players) as events:
        fair = buttons(events.until()["offers"])["That was fair"]
    assert fetch(f"{served.players}input", json.dumps(fair)).status == 204
    assert served.stop()["turns"][0]["fouls"] == [] and "That was fair" in (tmp_path / "report.html").read_text("utf-8")
    with Session.open(tmp_path / "game.cakeref") as original, Session.open(tmp_path / "copy.cakeref") as copy:
        assert [one.verdict.rulings[0].waived for one in (original, copy)] == [False, True]


def test_one_photo_a_turn_gives_the_turns_and_a_record_with_no_key(serving, demo, demo_answers):
    turns, served = json.loads((demo_answers / "demo.json").read_text())["turns"][:3], serving()
    with open_source(demo / "demo.mp4") as video:
        frames = iter(video)
        for time in (0, *(turn["time"] for turn in turns)):
            image = next(frame for frame in frames if frame.time >= time).image
            assert fetch(f"{served.camera}photo", cv2.imencode(".jpg", image)[1].tobytes()).status == 200
    result = served.stop()
    assert [turn["player"] for turn in result["turns"]] == [turn["player"] for turn in turns] and result["trusted"]
    (record,) = data_folder().rglob("*.cakeref")
    stored = b"".join(path.read_bytes() for path in data_folder().rglob("*") if path.is_file()) + served.err
    assert not any(link.split("/")[3].encode() in stored for link in served.links.values())
    with Session.open(record) as session:
        assert session.snapshot().source == "phone" and len(session.verdict.turns) == 3


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_people_get_both_codes_and_the_warning(start):
    process, lines = start("serve", "--host", "localhost", PYTHONIOENCODING="utf-8"), []
    try:
        while not (lines and "Chrome" in lines[-1]):
            lines.append(process.stdout.readline().decode() or pytest.fail("it ended"))
    finally:
        process.terminate()
    said = "".join(lines)
    assert "https://127.0.0.1:" in said and "http://127.0.0.1:" in said and "once a week" in said
    assert sum("█" in line for line in lines) > 30
    process.communicate()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--host", "0.0.0.0"], 2, b"one address of this computer"),
        (["--host", "my-laptop"], 2, b"one address of this computer"),
        (["missing.mp4", "--host", "127.0.0.1"], 1, b"no such file"),
    ],
)
def test_a_wrong_call_names_the_cause_before_anything_listens(start, words, status, cause):
    process = start("serve", *words)
    out, err = process.communicate()
    assert (process.returncode, out) == (status, b"") and cause in err
