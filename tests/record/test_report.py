import json
from html.parser import HTMLParser

import pytest

from cakeref.errors import CakerefError
from cakeref.i18n import ENGLISH, Translator
from cakeref.referee import Answer, Answered, RoomCorrected
from cakeref.report.page import write_report
from cakeref.rules import SUMMARY_ONLY, Cell, Move
from cakeref.session import Keep, Session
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
    assert [len(line["points"].split()) for line in page.all("polyline")] == [len(turns) + 2] * 2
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
    for words in ("Přesun příliš daleko", "Ať to tak zůstane", "Nedohraná hra", "Přesunout lze i část subjektů (ne)"):
        assert words in page.text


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
