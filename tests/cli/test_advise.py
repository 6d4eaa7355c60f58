import json

import pytest

from cakeref.referee import EndedNow
from cakeref.session import Session

QUICK = "--playouts", 6, "--seed", 1


def test_a_picture(cakeref, demo):
    call = "advise", demo / "table.jpg", "--player", "Red", "--hand", "gel, CAKE", *QUICK
    ran = cakeref(*call, "--json")
    (result,) = ran.json
    assert ran.status == 0 and ran == cakeref(*call, "--json")
    assert [set(one) for one in result["advice"]] == [{"actions", "chance", "reason"}] * 3
    best = result["advice"][0]
    assert {one["kind"] for one in best["actions"]} <= {
        "gel",
        "cake",
        "portals",
        "move",
        "bonus",
        "activate",
        "reward",
        "recycle",
    }
    text = cakeref(*call, "--language", "en").out
    assert text.startswith(f"Hint for Red: {best['chance']:.0%} to win\n{best['reason']}\n  1. ")
    assert text.endswith("not all confirmed.\n")


def test_a_record_goes_on_from_the_middle_of_its_turn_and_is_not_changed(cakeref, record):
    before = record.read_bytes()
    (result,) = cakeref("advise", record, *QUICK, "--json").json
    rooms = [[room["row"], room["x"]] for room in cakeref("replay", record, "--json").json[0]["turns"][-1]["rooms"]]
    for advice in result["advice"]:
        assert "move" not in [one["kind"] for one in advice["actions"]]
        assert next(one["room"] for one in advice["actions"] if one["kind"] == "activate") in rooms
    assert result["advice"] and record.read_bytes() == before


def test_more_cards_than_the_record_allows_are_pointed_out(cakeref, record):
    ran = cakeref("advise", record, "--player", "red", "--hand", ",".join(["cake"] * 9), *QUICK, "--json")
    assert "so the advice plays no" in ran.err and ran.json[0]["warnings"] == ran.err.splitlines()


def test_a_finished_game_has_no_advice(cakeref, record, tmp_path):
    with Session.open(record) as session:
        session.editor.do(EndedNow())
        session.save_as(tmp_path / "ended.cakeref", overwrite=False)
    ran = cakeref("advise", "ended.cakeref", "--json")
    assert (ran.status, ran.json) == (0, [{"advice": [], "warnings": ["The game is over."]}])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "does not show whose turn"),
        (("--player", "green"), "not a colour"),
        (("--player", "red", "--hand", "jelly"), "'jelly' is not a card"),
        (("--player", "red", "--seconds", "nan"), "above 0"),
        (("--player", "red", "--playouts", "0"), "--playouts"),
    ],
)
def test_a_wrong_call(cakeref, demo, words, cause):
    ran = cakeref("advise", demo / "table.jpg", "--json", *words)
    assert (ran.status, ran.out) == (2, "") and cause in ran.err


def test_a_colour_that_does_not_play(cakeref, record):
    ran = cakeref("advise", record, "--player", "purple", "--json")
    assert ran.status == 2 and "Purple is not in this game" in ran.err


def test_what_cannot_be_read(cakeref, bare_table):
    for source in (bare_table, "missing.jpg", "missing.cakeref"):
        ran = cakeref("advise", source, "--player", "red", "--json")
        assert ran.status == 1 and str(source) in json.loads(ran.out)["error"]
