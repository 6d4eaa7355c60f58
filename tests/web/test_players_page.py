import json
import re
from dataclasses import replace
from html import unescape

import cv2
import numpy as np
import pytest

from cakeref.referee import Answer, Answered
from cakeref.rules import Cell, Character, HouseRules, PlayCake, Rule, Token
from cakeref.session import Keep, Session
from tests.session.table import BLUE, RED, frames, jumped, positions, watch
from tests.web.phones import Events, buttons, fetch

MARKUP = "<b>'x\"&{0}"


def answers_given(served):
    events = served.loop.call(lambda session: session._record.events).result()
    return [event.answer for event in events if isinstance(event, Answered)]


def correction(served, cell, **fields):
    empty = {"subjects": {}, "cakes": {}, "rewards": {}, "tokens": {}, "position": None}
    return served.send({"game": served.game.id, "kind": "room", "room": cell, **empty, **fields})


def test_each_change_is_pushed_with_the_whole_state(serve):
    served = serve(watch(jumped()[:1], keep=Keep.TEMPORARY, players=[RED, BLUE]))
    with Events(served.players) as events:
        first = events.until()
        assert "Red to play" in first["headline"] and first["turn"] == "red" and "Legal moves" in first["moves"]
        assert first["map"].count("data-room=") == 15 and first["scores"].count("cakes in the lab") == 2
        served.show(*frames(jumped()[1:], 1))
        assert events.until(lambda state: "Foul" in state["headline"]).keys() == first.keys()


def test_a_waiting_player_sees_their_own_moves(serve):
    served = serve(Session.by_hand([RED, BLUE], keep=Keep.NOTHING))
    assert "Blue can make these moves" in served.state(colour="blue")["moves"]
    assert "Red to play" in served.state(colour="blue")["headline"]
    assert "Red can make these moves" in served.state(colour="yellow")["moves"]
    assert "Red and Blue tie here" in served.state(room=[1, 1])["moves"]


@pytest.mark.parametrize(
    ("wanted", "word"), [("cs-CZ,cs;q=0.9", "Faul"), ("de,cs;q=0.8,en;q=0.5", "Faul"), ("fr", "Foul")]
)
def test_it_speaks_the_phones_language(fouled, wanted, word):
    assert word in fouled.state(language=wanted)["headline"]


def test_a_ruling_comes_with_its_two_pictures(fouled):
    sources = re.findall(r'src="([^"]+)"', fouled.state()["pictures"])
    pictures = [fetch(fouled.players + unescape(source)).body for source in sources]
    assert len({*pictures}) == 2
    assert all(cv2.imdecode(np.frombuffer(one, np.uint8), cv2.IMREAD_COLOR).shape[1] < 320 for one in pictures)
    assert fetch(fouled.players + re.sub(r"reading%22%3A%20\d+", "reading%22%3A99", sources[0])).status == 404


def test_two_answers_count_once_but_one_can_be_changed(fouled):
    offered, ruling = buttons(fouled.state()["offers"]), fouled.snapshot.verdict.rulings[0]
    first, second = (one for one in offered.values() if one["answer"] in ("let-stand", "fair"))
    assert [fouled.send(one).status for one in (first, first, second)] == [204, 409, 409]
    assert "Somebody has already answered" in fouled.send(second).text
    assert not fouled.loop.call(lambda session: session.editor.answer(ruling, Answer.FAIR)).result()  # the window's
    assert answers_given(fouled) == [Answer.LET_STAND] and "Foul" not in fouled.state()["headline"]
    again = buttons(fouled.state(ruling=ruling.id)["offers"])
    assert fouled.send(next(one for one in again.values() if one["answer"] == "fair")).status == 204
    assert answers_given(fouled) == [Answer.LET_STAND, Answer.FAIR]


def test_the_camera_is_overruled_only_after_a_preview(fouled):
    (wanted,) = buttons(fouled.state()["offers"], "form").values()
    form = fouled.form(wanted).text
    assert "Change the map like this?" in form and answers_given(fouled) == []
    assert fouled.send(json.loads(re.search(r"data-input='(.*?)'", form)[1])).status == 204
    assert answers_given(fouled) == [Answer.CAMERA_WRONG]


def test_a_room_is_corrected_in_one_step(serve):
    served, cell = serve(watch(positions()[:3], keep=Keep.TEMPORARY)), Cell(1, 5)
    assert "What is really in" in served.form({"game": served.game.id, "form": "room", "room": cell}).text
    before = served.snapshot.verdict.game.lab
    pieces = {"cakes": {"blue": 1}, "tokens": {"cube": True, "turret": False}, "rewards": {"turret": 1}}
    assert correction(served, cell, **pieces).status == 204
    room = served.snapshot.verdict.game.lab[cell]
    assert (room.cakes, room.tokens, room.rewards.turret) == ((BLUE,), {Token.CUBE}, 1)
    served.loop.change(lambda session: session.editor.undo())
    assert served.snapshot.verdict.game.lab == before


def test_an_unexplained_table_can_be_called_a_foul_once(serve):
    games = positions()[:5]
    lab = games[-1].lab
    heaped = lab.with_rooms({cell: lab[cell].plus(cakes=(RED, BLUE)) for cell in sorted(lab)[1:12:2]})
    served = serve(watch([*games, *[games[-1].but(lab=heaped)] * 6], keep=Keep.TEMPORARY, players=[RED, BLUE]))
    served.loop.change(lambda session: session.feeder.end_source())
    ruling = next(one for one in served.snapshot.verdict.rulings if one.foul is None)
    wanted = buttons(served.state(ruling=ruling.id)["offers"], "form")
    form = served.form(next(one for one in wanted.values() if one["form"] == "foul")).text
    called = json.loads(re.search(r"data-input='(.*?)'", form)[1]) | {"player": "red", "rule": Rule.PIECE_ADDED}
    assert [served.send(called).status for _ in range(2)] == [204, 409]
    assert [one.called_on for one in served.snapshot.verdict.rulings if one.called] == [RED]


def test_the_character_is_named_and_shown_and_names_stay_text(serve):
    house = HouseRules(use_characters=True, characters=(Character(MARKUP),))
    session = Session.by_hand([RED, BLUE], keep=Keep.NOTHING, house=house, names={RED: MARKUP})
    session.editor.play(PlayCake(Cell(1, 1)))
    served = serve(session)
    assert served.send(buttons(served.state()["character"])[MARKUP]).status == 204
    state = served.state(colour="red")
    assert all(MARKUP in unescape(state[part]) for part in ("character", "scores", "colours", "headline"))
    assert "<b>'" not in json.dumps(state) + fetch(f"{served.players}report").text


def test_a_paused_game_is_resumed_only_while_that_is_offered(serve):
    session = watch(positions()[:2])
    session.feeder.pause()
    served = serve(session)
    resume = buttons(served.state()["offers"])["Resume"]
    assert [served.send(one).status for one in (resume | {"command": "end-now"}, resume, resume)] == [409, 204, 409]
    assert not served.snapshot.verdict.paused and not served.snapshot.verdict.over


def test_wrong_input_changes_nothing(fouled):
    before, answer = fouled.snapshot.verdict, next(iter(buttons(fouled.state()["offers"]).values()))
    replies = [
        *(fetch(f"{fouled.players}input", body) for body in (b"", b"[]", b"\xff", b"[" * 5000, b" " * 20_000)),
        *(fouled.send(answer | wrong) for wrong in ({"game": "other"}, {"ruling": "9:x"}, {"answer": "mended"})),
        correction(fouled, [1, 99]),
        correction(fouled, [1, 1], subjects={"red": 99}),
        correction(fouled, [1, 1], position=99),
        fouled.form({"game": fouled.game.id, "form": "room", "room": [7, 7]}),
        fetch(f"{fouled.players}events?choice=%7B%22colour%22:1%7D"),
    ]
    assert [reply.status for reply in replies] == [400, 400, 400, 400, 413, 422, 409, 409, 409, 400, 409, 409, 400]
    assert fouled.snapshot.verdict == before


def test_the_report_is_a_page_and_a_download(serve):
    served = serve(watch(positions(), keep=Keep.TEMPORARY))
    page, saved = (fetch(f"{served.players}report{query}") for query in ("", "?download"))
    assert page.body == saved.body and "data:image/jpeg" in page.text and "Content-Disposition" not in page.headers
    assert saved.headers.get_filename().endswith(".html") and "script" not in page.headers["Content-Security-Policy"]


def test_nothing_is_shown_while_the_camera_is_aimed(fouled):
    fouled.share(replace(fouled.game, judging=False))
    assert "No game has begun" in fouled.state()["headline"] and fetch(f"{fouled.players}report").status == 422
