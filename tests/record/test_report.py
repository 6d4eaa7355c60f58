import json
import math
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from cakeref.errors import CakerefError
from cakeref.i18n import ENGLISH, Translator
from cakeref.i18n.wording import Wording
from cakeref.presenters.lab_map import game_map
from cakeref.presenters.warnings import doubts
from cakeref.referee import Answer, Answered, QuestionKind, RoomCorrected, Ruling
from cakeref.report.lab_map import SvgMap
from cakeref.report.page import write_report
from cakeref.rules import SUMMARY_ONLY, Activate, Cell, Foul, Move, Prize, Rule, TakeReward
from cakeref.session import Keep, Session
from cakeref_calibration.view import View, plane_point
from cakeref_training.labels import load as load_labelled
from tests.session.table import BLUE, RED, START, Shown, jumped, observation_of, positions, watch, words_of

NAME = '<b>Ž&"x'


class Page(HTMLParser):
    def __init__(self, session, path, tr=ENGLISH):
        super().__init__()
        self.tags, self.text = [], ""
        write_report(tr, session, path / "report.html")
        self.feed((path / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def test_the_report_has_the_result_the_chart_and_each_turn_with_its_picture(tmp_path):
    with watch(positions(), keep=Keep.TEMPORARY) as session:
        page, turns = Page(session, tmp_path), session.verdict.turns
    assert words_of(session).result(session.verdict) in page.text
    assert len(page.all("img")) == len(turns)
    charted = [line for line in page.all("polyline") if list(line) == ["points"]]  # The others are in the maps.
    assert [len(line["points"].split()) for line in charted] == [len(turns) + 2] * 4
    addresses = [value for _, attributes in page.tags for name, value in attributes.items() if name in ("src", "href")]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert not page.all("script")


def test_a_name_stays_text(tmp_path):
    page = Page(watch(jumped(), names={RED: NAME, BLUE: "{{ 7 * 7 }} {0}"}), tmp_path)
    assert f"Turn 1: {NAME}" in page.text and f"{NAME} moved from B5 to B2" in page.text
    assert "Turn 2: {{ 7 * 7 }} {0}" in page.text
    assert not page.all("b")


def test_a_ruling_shows_before_and_after_and_the_answer_in_czech(tmp_path):
    with watch(jumped(), keep=Keep.TEMPORARY, house=SUMMARY_ONLY) as session:
        session.editor.do(Answered(session.verdict.rulings[0].id, Answer.LET_STAND))
        page = Page(session, tmp_path, Translator("cs"))
    assert page.all("html") == [{"lang": "cs"}]
    assert {"Před", "Po"} <= {image["alt"] for image in page.all("img")}
    for words in (
        "Červený jde příliš daleko",
        "Ať to tak zůstane",
        "Nedohraná hra",
        "Přesunout lze i část subjektů (ne)",
    ):
        assert words in page.text


@pytest.mark.parametrize(("turn", "mirror"), [(0, 1), (180, 1), (90, 1), (0, -1), (240, -1)])
def test_a_map_lies_as_its_photo_does_with_both_edges_named(turn, mirror):
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    view = View.of([[40 * mirror * cos, -40 * sin, 0], [40 * mirror * sin, 40 * cos, 0], [0, 0, 1]], (320, 180))
    drawn = SvgMap(game_map(Wording(ENGLISH), START, replace(observation_of(START.lab), view=view)))
    centres = [view.centre(cell) for cell in sorted(START.lab)]
    places = {room.name: drawn.points(plane_point(room.cell)) for room in drawn.lab.rooms}
    assert np.allclose([*places.values()], centres, atol=0.1)
    nearest = {edge: min(places, key=lambda room: math.dist(places[room], at))[1] for edge, at in drawn.edge_names}
    assert nearest == {"New edge": "5", "Old edge": "1"}


def test_the_report_says_why_the_game_ended_and_draws_pieces_as_shapes(tmp_path):
    page = Page(watch(positions()), tmp_path)
    assert "had no subject left in the lab." in page.text and "last subject is gone" in page.text
    assert {"#red", "#blue"} <= {use["href"] for use in page.all("use")}
    assert "R2" not in page.text and "Still in doubt" not in page.text


def test_the_report_blames_whoever_took_a_reward_and_lists_the_doubts(tmp_path):
    session = Session.by_hand([RED, BLUE], keep=Keep.NOTHING)
    for action in (Move(Cell(1, 1), Cell(1, 3), 2), Activate(Cell(1, 9)), TakeReward(BLUE, Prize.CAKE, Cell(0, 0))):
        session.editor.play(action)
    text = Page(session, tmp_path).text
    assert re.findall(r"(Red|Blue)\s+\d\s+Cakes in the lab.*?Fouls(\d)", text, re.S) == [("Blue", "1"), ("Red", "0")]
    assert "Turn 1, foul not put right: Blue took an unearned reward." in text


def test_the_report_of_a_joined_game_admits_unknown_counts_and_tells_corrections(tmp_path):
    session = watch(positions()[6:11])
    session.editor.do(RoomCorrected(min(session.verdict.game.lab), cakes={BLUE: 1}))
    text = Page(session, tmp_path).text
    assert "Cakes burnt?" in text and "Cakes burnt0" not in text
    assert "The number of burnt cakes is not known for" in text and ": it holds 1 blue cake." in text


def test_every_open_question_and_guessed_turn_is_a_doubt():
    session = watch(positions())
    snapshot, question = session.snapshot(), QuestionKind.UNCLEAR_TABLE
    asked = Ruling("", RED, Foul(Rule.MOVE_MISSING), question, (), 0, None, None)
    turns = [replace(turn, rulings=(asked,), guessed=turn.number < 3) for turn in snapshot.verdict.turns]
    turns[1] = replace(turns[1], rulings=(asked.with_answers([Answer.FAIR]), asked.with_answers([Answer.FOUL])))
    found = doubts(words_of(session), replace(snapshot, verdict=replace(snapshot.verdict, turns=tuple(turns))))
    assert len(found) == len(turns) + 1 > 4
    assert (*found[:2], found[-1]) == (
        "Turn 1, not answered: Did Red skip the move?",
        "Turn 2, foul not put right: Red did not move.",
        "Turns 1 and 2 were not seen, so their actions are a guess.",
    )


def test_games_without_pictures_or_without_a_start_have_reports(tmp_path):
    session = Session.by_hand([RED, BLUE], keep=Keep.NOTHING)
    session.editor.play(Move(Cell(1, 1), Cell(1, 3), 2))
    assert "Move 2 subjects from B5 to B4" in Page(session, tmp_path).text
    assert "The game has not started." in Page(watch([]), tmp_path).text


def test_a_report_that_is_cancelled_or_cannot_be_saved_leaves_nothing(tmp_path):
    def cancel(fraction):
        raise InterruptedError

    with watch(jumped(), keep=Keep.TEMPORARY) as session:
        with pytest.raises(InterruptedError):
            write_report(ENGLISH, session, tmp_path / "report.html", cancel)
        with pytest.raises(CakerefError, match="folder does not exist"):
            write_report(ENGLISH, session, tmp_path / "nowhere" / "report.html")
    assert list(tmp_path.iterdir()) == []


def test_labelled_pictures_have_the_corrected_rooms_and_the_stored_pictures_pixels(tmp_path):
    with watch([], keep=Keep.TEMPORARY) as session:
        observation = observation_of(START.lab, size=(2400, 1200))
        session.feeder.feed(Shown(observation, is_photograph=True))
        session.editor.do(RoomCorrected(Cell(1, 5), cakes={BLUE: 1}))
        assert session.export(tmp_path / "labelled") == 1
    picture, labels = sorted((tmp_path / "labelled").iterdir())
    assert (picture.suffix, picture.stem) == (".jpg", labels.stem)
    assert load_labelled(labels)[0].shape == (960, 1920, 3)
    labels = json.loads(labels.read_text())
    assert (labels["format"], labels["view"]["size"]) == (1, [1920, 960])
    assert [room["cakes"] for room in labels["rooms"] if (room["row"], room["x"]) == (1, 5)] == [{"blue": 1}]
    assert labels["pieces"][0]["foot"] == pytest.approx(
        [0.8 * value for value in observation.detections[0].foot], abs=0.2
    )


def test_a_finished_game_is_reviewed_and_an_unfinished_one_is_not(tmp_path):
    with watch(positions(), keep=Keep.TEMPORARY) as session:
        page = Page(session, tmp_path)
    points = [one["id"] for one in page.all("article") if "point" in one["class"]]
    assert len(points) == page.text.count("Played: ") == page.text.count("Better: ") == 3
    assert {f"#{one}" for one in points} < {one["href"] for one in page.all("a")}
    assert "Chances of winning" in page.text and "rules that are not all confirmed" in page.text
    with watch(positions()[:5], keep=Keep.TEMPORARY) as session:
        assert "Chances of winning" not in Page(session, tmp_path).text
