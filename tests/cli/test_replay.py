import json
import os
import signal
import time
from dataclasses import replace
from pathlib import Path

import av
import pytest

from cakeref.referee import Answer, Answered, Notice, NoticeKind
from cakeref.session import Session
from cakeref.sources import load_picture, open_source, save_picture
from cakeref_training.evenings.play import FOUL_RULES
from tests.session.table import recorded, rewrite_verdict, with_a_gap

CLIP_SECONDS = 36


@pytest.fixture(scope="module")
def clip(demo, tmp_path_factory):
    """The first turns of the demo game, cut without decoding."""
    path = tmp_path_factory.mktemp("clip") / "Hra č. 1.mp4"
    with av.open(demo / "demo.mp4") as whole, av.open(path, "w") as part:
        stream = part.add_stream_from_template(whole.streams.video[0])
        for packet in whole.demux(video=0):
            if packet.dts is None or packet.dts * packet.time_base > CLIP_SECONDS:
                break
            packet.stream = stream
            part.mux(packet)
    return path


@pytest.fixture(scope="module")
def truth(demo_answers):
    turns = json.loads((demo_answers / "demo.json").read_text())["turns"]
    return [turn for turn in turns if turn["time"] < CLIP_SECONDS - 4]


def pieces(turn):
    return turn["player"], [(room["row"], room["x"], room["subjects"], room["cakes"]) for room in turn["rooms"]]


def test_a_video_and_its_record_give_the_same_turns(cakeref, clip, truth):
    watched = cakeref("replay", clip, "--json", "--name", "yellow=Ada", "--record", "a.cakeref", "--report", "a.html")
    (game,) = watched.json
    assert watched.status == 0 and "100%" in watched.err
    assert list(map(pieces, game["turns"][: len(truth)])) == list(map(pieces, truth))
    fouls = [foul["rule"] for turn in game["turns"] for foul in turn["fouls"]]
    assert fouls == [FOUL_RULES[turn["foul"]] for turn in truth if turn["foul"]] != []
    assert cakeref("replay", "a.cakeref", "--json").json == [game]
    assert Path("a.html").read_text(encoding="utf-8").count("<img") > len(truth)
    assert cakeref("export", "a.cakeref", "labelled").status == 0
    assert len(list(Path("labelled").glob("*.jpg"))) == len(list(Path("labelled").glob("*.json"))) > len(truth)


def test_a_folder_of_photographs_is_a_game(cakeref, clip, truth):
    Path("photographs").mkdir()
    wanted = [0.5, *(turn["time"] + 0.6 for turn in truth)]
    with open_source(clip) as video:
        for frame in video:
            if wanted and frame.time >= wanted[0]:
                save_picture(f"photographs/IMG_{wanted.pop(0):.0f}.jpg", frame.image)
    (game,) = cakeref("replay", "photographs", "--json").json
    assert list(map(pieces, game["turns"]))[: len(truth) - 1] == list(map(pieces, truth[:-1]))
    assert not any("out of order" in warning for warning in game["warnings"])

    Path("photographs/IMG_0.jpg").rename("photographs/IMG_99.jpg")
    (game,) = cakeref("replay", "photographs", "--json", "--record", "a.cakeref").json
    assert "IMG_99.jpg was taken before" in game["warnings"][0]
    assert not game["trusted"] and not cakeref("replay", "a.cakeref", "--json", "--rejudge").json[0]["trusted"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_ctrl_c_or_a_shutdown_says_where_the_game_is(start, demo, tmp_path, stop):
    process, path = start("replay", demo / "demo.mp4", "--record", "a.cakeref"), tmp_path / "a.cakeref"
    while process.poll() is None and not (path.exists() and path.stat().st_size > 200_000):
        time.sleep(0.02)
    process.send_signal(getattr(signal, stop))
    assert process.communicate() == (b"", b"Interrupted. Every finished turn is in a.cakeref.\n")
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [path])
    with Session.open(path, write=True) as session:
        assert session.verdict.game


def test_a_video_without_a_lab_says_so_and_costs_no_file(cakeref, bare_table):
    with av.open("bare.mp4", "w") as video:
        stream = video.add_stream("mpeg4", 10, width=640, height=360)
        for _ in range(20):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(load_picture(bare_table), "bgr24")))
        video.mux(stream.encode())
    Path("old.cakeref").write_text("precious")
    ran = cakeref("replay", "bare.mp4", "--json", "--record", "old.cakeref", "--force", "--report", "a.html")
    assert (ran.status, ran.err) == (1, "bare.mp4: no lab in this video.\n")
    assert ran.json == [{"source": "bare.mp4", "error": ran.err.strip()}]
    assert (Path("old.cakeref").read_text(), Path("a.html").exists()) == ("precious", False)


def test_a_source_with_no_colour_at_all_names_that_cause(cakeref, demo):
    grey = load_picture(demo / "table.jpg").mean(axis=2, keepdims=True).repeat(3, axis=2)
    save_picture("grey.png", grey.astype("uint8"))
    (game,) = cakeref("replay", "grey.png", "--json").json
    assert (game["trusted"], game["winners"], [gap["cause"] for gap in game["gaps"]]) == (False, [], ["no-colour"])
    assert game["warnings"] == ["The picture has no colour. Switch a light on."]


def test_the_json_of_a_turn(cakeref, record):
    (game,) = cakeref("replay", record, "--json").json
    (turn,) = game.pop("turns")
    assert game.keys() == {
        "players",
        "names",
        "cakes",
        "game_over",
        "winners",
        "notices",
        "warnings",
        "trusted",
        "gaps",
        "ending",
    }
    assert (game["players"], game["game_over"], game["winners"]) == (["red", "blue"], False, [])
    assert " ".join(sorted(turn)) == "cards character fouls guessed majority player questions rooms time"
    assert (turn["player"], turn["time"], min(room["x"] for room in turn["rooms"])) == ("red", 10.0, 0)
    (foul,) = turn["fouls"]
    names = {(room["row"], room["x"]): room["name"] for room in turn["rooms"]}
    assert (foul["rule"], [names[tuple(cell)] for cell in foul["rooms"]]) == ("move-not-adjacent", ["B5", "B2"])


def test_the_log_for_people(cakeref, record):
    lines = [line.strip() for line in cakeref("replay", record, "--name", "red=[bold]Ada=1").out.splitlines()]
    assert lines[:2] == ["0:10  Turn 1: [bold]Ada=1", "Move 2 subjects from B5 to B2"]
    assert any(line.startswith("FOUL (Move too far): [bold]Ada=1 moved") for line in lines)
    assert lines[-2:] == ["The game is not over.", "[bold]Ada=1 and Blue are level with 0 cakes each."]


def test_the_log_says_why_the_game_ended(cakeref, tmp_path):
    verdict = recorded(tmp_path / "whole.cakeref")
    out, (loser, *_) = cakeref("replay", "whole.cakeref").out, verdict.ended_by
    assert f"{loser.title()}'s last subject is gone" in out and "The game ended because" in out


def test_a_record_is_judged_again_in_a_copy_and_never_changed(cakeref, record):
    before = record.read_bytes()
    Path("house.toml").write_text("move_some = false")
    options = "--players", "blue,red", "--rules", "house.toml", "--name", "red=Ada"
    judged = cakeref("replay", record, "--json", *options, "--record", "copy.cakeref").json
    assert judged == cakeref("replay", "copy.cakeref", "--json").json != cakeref("replay", record, "--json").json
    with Session.open("copy.cakeref") as copy:
        assert not copy.snapshot().house.move_some and copy.picture(2)
    assert record.read_bytes() == before


@pytest.mark.parametrize("option", ["--record", "--report"])
def test_no_file_is_overwritten_unasked_and_the_source_never(cakeref, record, option):
    Path("taken").write_text("precious")
    assert cakeref("replay", record, option, "taken") == (
        1,
        "",
        "taken: already exists. Add --force to overwrite it.\n",
    )
    assert Path("taken").read_text() == "precious"
    assert cakeref("replay", record, option, "taken", "--force").status == 0
    assert Path("taken").stat().st_size > 1000
    assert "using that file already" in cakeref("replay", record, option, f"./{record.name}", "--force").err
    assert "folder does not exist" in cakeref("replay", record, option, "nowhere/out").err


def test_a_report_replaces_an_earlier_report(cakeref, record):
    assert [cakeref("replay", record, "--report", "a.html", "--name", f"red={n}").status for n in ("Ada", "Eva")] == [
        0,
        0,
    ]
    assert "Turn 1: Eva" in Path("a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("players", "warned"),
    [
        ("blue,red", []),
        ("red,blue,purple", ["Among the players given, but not on the table: Purple."]),
        (
            "red,yellow",
            [
                "On the table, but not among the players given: Blue.",
                "Among the players given, but not on the table: Yellow.",
            ],
        ),
    ],
)
def test_players_that_the_table_contradicts_are_named(cakeref, record, players, warned):
    (result,) = cakeref("replay", record, "--json", "--players", players).json
    assert [warning for warning in result["warnings"] if "players given" in warning] == warned


def test_a_gap_is_in_the_json_the_log_and_the_report(cakeref, record):
    rewrite_verdict(record, with_a_gap)
    (game,) = cakeref("replay", record, "--json").json
    cure = "The picture has no colour. Switch a light on."
    assert game["gaps"] == [{"start": 5.0, "end": 10.0, "cause": "no-colour", "message": cure}]
    assert (game["trusted"], game["turns"][0]["guessed"], len(game["warnings"])) == (False, True, 1)
    ran = cakeref("replay", record, "--report", "a.html")
    for text in (ran.out, Path("a.html").read_text(encoding="utf-8")):
        assert f"not followed from 0:05 to 0:10. {cure}" in text and "are a guess" in text
        assert "count the cakes yourselves" in text
    assert ran.status == 0 and "Rozsviťte" in cakeref("replay", record, "--language", "cs").out


def test_a_record_gives_its_own_turns_unless_it_is_judged_again(cakeref, record):
    (today,) = cakeref("replay", record, "--json").json
    rewrite_verdict(record, lambda verdict: replace(verdict, turns=()))
    before = record.read_bytes()
    assert cakeref("replay", record, "--json").json[0]["turns"] == []
    (again,) = cakeref("replay", record, "--json", "--rejudge").json
    assert again["turns"] == today["turns"] and "Before: 0 turns" in again["warnings"][0]
    assert record.read_bytes() == before


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"other_games": 2}, "also saw 2 other games. This is the last game."),
        ({"notices": (Notice(NoticeKind.OTHER_DIRECTION, 5.0, 1),)}, "in the opposite direction"),
        ({"unmatched_answers": (Answered("2:second-move:red:", Answer.LET_STAND),)}, "“Let it stand”"),
        ({"unmatched_answers": (Answered("?", Answer.LET_STAND),)}, "no longer makes"),
    ],
)
def test_what_concerns_the_whole_game_is_a_warning(cakeref, record, changes, warning):
    rewrite_verdict(record, lambda verdict: replace(verdict, **changes))
    (game,) = cakeref("replay", record, "--json").json
    assert [warning in text for text in game["warnings"]] == [True]
