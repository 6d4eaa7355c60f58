import json
import shutil
from pathlib import Path

import pytest

from cakeref.api import Table
from cakeref.api.json_output import table_json
from cakeref.api.table_result import table_of
from cakeref.cli.lab_map import lab_map
from cakeref.cli.read import show_table
from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.rules import Cell, Game, Lab, Room, Token
from cakeref.sources import load_picture
from tests.session.table import BLUE, RED, START, observation_of


@pytest.fixture
def picture(demo, tmp_path):
    return Path(shutil.copy(demo / "table.jpg", tmp_path / "Stůl č. 1.JPG"))


def test_json_has_the_rooms_of_the_sample(cakeref, picture, demo_answers):
    ran = cakeref("read", picture, "--json")
    (table,) = ran.json
    truth = json.loads((demo_answers / "table.json").read_text())["rooms"]
    assert (ran.status, table["source"], ran.out.isascii()) == (0, str(picture), True)
    assert table.keys() == {"source", "rooms", "cakes", "leaders", "game_over", "warnings"}
    assert table["rooms"][0].keys() == {*truth[0], "majority", "centre", "sure", "covered", "name"}
    fields = ("row", "x", "subjects", "cakes")
    assert [[room[f] for f in fields] for room in table["rooms"]] == [[room[f] for f in fields] for room in truth]


def test_each_bad_picture_gets_its_line_and_the_rest_are_read(cakeref, picture, bare_table):
    Path("empty.jpg").touch()
    Path("cut.jpg").write_bytes(picture.read_bytes()[:20_000])
    Path("notes.jpg").write_text("no picture")
    bad = ["lost.jpg", "empty.jpg", "cut.jpg", "notes.jpg", bare_table.name]
    ran = cakeref("read", *bad, picture, "--json")
    assert ran.status == 1
    assert [line.partition(": ")[0] for line in ran.err.splitlines()] == bad
    assert [line["source"] for line in ran.json if "error" in line] == bad
    assert (ran.json[-2]["error"], len(ran.json[-1]["rooms"])) == ("No lab in this picture.", 15)


def test_people_get_their_language_and_programs_get_english(cakeref, picture, bare_table, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "cs")
    out = cakeref("read", picture, "--player", "RED").out
    assert all(words in out for words in ("+-----------+", "Převaha:", "Dorty:", "Červený může přesunout:"))
    assert cakeref("read", bare_table, "--json").json[0]["error"] == "No lab in this picture."


def test_a_drawing_replaces_an_earlier_drawing_but_no_photograph(cakeref, picture):
    for _ in range(2):
        assert cakeref("read", picture, "--draw", "out.png").status == 0
    drawn, original = load_picture("out.png"), load_picture(picture)
    assert drawn.shape == original.shape and (drawn != original).any()
    other = Path(shutil.copy(picture, "other.jpg"))
    assert "--force" in cakeref("read", "--draw", other, picture).err
    assert cakeref("read", picture, "--draw", picture, "--force").status == 1
    assert "folder does not exist" in cakeref("read", picture, "--draw", "nowhere/out.png").err
    assert other.read_bytes() == picture.read_bytes()


@pytest.mark.parametrize(
    ("out", "files"),
    [("out.jpg", ["out-1.jpg", "out-2.jpg"]), ("drawn", ["drawn/Stůl č. 1-1-read.jpg", "drawn/Stůl č. 1-2-read.jpg"])],
)
def test_several_pictures_get_a_drawing_each(cakeref, picture, out, files):
    assert cakeref("read", picture, picture, "--draw", out, "--json").status == 0
    assert all(Path(file).exists() for file in files)


def test_moves_are_listed_for_each_room_neighbour_and_number():
    moves = json.loads(json.dumps(table_json(ENGLISH, table_of(ENGLISH, observation_of(START.lab)), RED)))["moves"]
    assert len(moves) == 2 + 2 * 5 + 2
    assert {"from": [1, 1], "to": [1, 3], "subjects": 2, "bonus": False} in moves
    assert {"from": [1, 1], "to": [1, 3], "subjects": 1, "bonus": True} in moves


@pytest.mark.parametrize(
    ("room", "cakes", "leaders", "over"),
    [
        (Room(), {}, (), False),
        (Room.of({RED: 1, BLUE: 1}, {BLUE: 1}), {RED: 0, BLUE: 1}, (BLUE,), False),
        (Room.of({RED: 1}, {BLUE: 1}), {RED: 0, BLUE: 1}, (BLUE,), True),
        (Room.of({RED: 1}), {RED: 0}, (RED,), True),
    ],
)
def test_the_count_of_one_picture(room, cakes, leaders, over):
    table = table_of(ENGLISH, observation_of(Lab(dict.fromkeys(START.lab, Room()) | {Cell(0, 0): room})))
    assert (table.cakes, table.leaders, table.game_over) == (cakes, leaders, over)


def test_a_part_of_the_lab_never_shows_the_end():
    table = table_of(ENGLISH, observation_of(Lab({Cell(0, 0): Room.of({RED: 1}, {BLUE: 1})})))
    assert not table.game_over and table.warnings == ("Found 1 room, but a lab has 15.",)


def test_an_address_given_for_a_picture_loses_its_password(cakeref):
    ran = cakeref("read", "rtsp://ada:s3cret@127.0.0.1/live", "--json")
    assert ran.status == 1 and ran.json[0]["error"] and "s3cret" not in ran.out + ran.err


def test_an_unsure_room_gets_an_unsure_verdict(capsys):
    lab = START.lab.with_rooms({Cell(1, 9): Room.of({RED: 1})})
    show_table(ENGLISH, None, Table(Game.of(lab), {}, frozenset({Cell(0, 8), Cell(1, 9)}), ()), None)
    out = capsys.readouterr().out
    assert "A1: cakeref is unsure of A1. If it is as read, no subject is there, so it pays nobody." in out
    assert "C1: No subject is there" in out and "Red: B1 (unsure)" in out
    assert "cakeref is unsure of A1 and B1, so this count may be wrong." in out


def test_the_map_shows_shifted_rows_and_gaps():
    rooms = {Cell(0, 0): Room.of({RED: 2}, {BLUE: 1}), Cell(0, 4): Room(), Cell(1, 1): Room.of(tokens=[Token.CUBE])}
    table = Table(Game.of(Lab(rooms)), {}, frozenset({Cell(0, 4)}), ())
    assert [line.plain for line in lab_map(table, Wording.of_game(ENGLISH, table.game))] == [
        "+-----------+           +-----------+",
        "|    A3     |           |   A1 ?    |",
        "|   2R 1b   |           |           |",
        "+-----+-----+-----+     +-----------+",
        "      |    B2     |",
        "      |     #     |",
        "      +-----------+",
    ]
