import json
from dataclasses import replace

import pytest

from cakeref.referee import CountsCorrected, EndedNow, RoomCorrected, TurnCorrected
from cakeref.rules import Cell, Phase
from cakeref.session import Keep
from tests.session.table import BLUE, RED, START, positions, watch
from tests.web.browser import chromium, needs_chromium, sees, tap
from tests.web.phones import Events, fetch

NAME = "<b>Ada</b>"


def switch_on(served):
    served.snapshot  # noqa: B018 (the referee's first news must have been shared)
    served.share(replace(served.game, view_state=replace(served.game.view_state, hints=True)))


def ask(served, colour="red", hand=()):
    return fetch(f"{served.players}hint", json.dumps({"game": served.game.id, "colour": colour, "hand": hand}))


@pytest.fixture
def table(serve):
    """Red is on turn, and can win at once, but only with a cake card."""
    session = watch(positions()[:1], keep=Keep.TEMPORARY, players=[RED, BLUE], names={RED: NAME})
    rooms = [RoomCorrected(cell, {BLUE: 1}, {BLUE: cell.row % 2}) for cell in START.new_edge]
    session.editor.do(
        *rooms, RoomCorrected(Cell(0, 6), {RED: 2}), CountsCorrected(RED, cards=1), TurnCorrected(RED, Phase.CARDS)
    )
    return serve(session)


def test_no_hint_is_given_until_they_are_switched_on(table):
    assert table.state()["hint"] == ""
    assert ask(table)[::2] == (422, b"Hints are switched off.")
    switch_on(table)
    assert "Hint…" in table.state()["hint"]


def test_a_hint_answers_its_own_request_and_leaves_no_trace(table):
    switch_on(table)
    before = table.state(), table.snapshot
    reply = ask(table, hand=["cake"])
    assert "Hint for &lt;b&gt;Ada&lt;/b&gt;" in reply.text and "Cake: into" in reply.text
    assert "Cake: into" not in ask(table).text
    assert (table.state(), table.snapshot) == before


def test_what_is_refused(table):
    switch_on(table)
    assert ask(table, "blue").text == "A hint is only for the player on turn."
    assert ask(table, hand=["jelly"]).status == ask(table, hand=["gel"] * 21).status == 400
    table.loop.change(lambda session: session.editor.do(EndedNow()))
    assert table.state()["hint"] == "" and ask(table).text == "There is no turn to give a hint for."


def test_serve_gives_hints_when_asked_to(serving, demo):
    running = serving(demo / "table.jpg", "--hints")
    with Events(running.players) as events:
        game = events.until(lambda state: state.get("hint"))["game"]
    reply = fetch(f"{running.players}hint", json.dumps({"game": game, "colour": "blue", "hand": []}))
    assert "Hint for Blue" in reply.text
    running.stop()
    assert b"Traceback" not in running.err and b"Warning" not in running.err


@needs_chromium
def test_a_player_ticks_their_cards_and_only_their_phone_knows(table):
    switch_on(table)
    with chromium() as browser:
        page, other = browser.open(table.players), browser.open(table.players)
        tap(page, NAME)
        tap(page, "Hint…")
        page.get_by_role("checkbox", name="Cake").check()
        tap(page, "Get a hint")
        sees(page, "Cake: into")
        assert page.locator("dialog .arrow.step").first.is_visible()
        page.reload()
        for phone, ticked in ((page, True), (other, False)):
            tap(phone, "Hint…")
            assert phone.get_by_role("checkbox", name="Cake").is_checked() == ticked
        assert [one.method for one in browser.requests if "cake" in one.url + (one.post_data or "")] == ["POST"]
        tap(page, "Get a hint")
        sees(page, "Cake: into")
        table.loop.change(lambda session: session.editor.do(EndedNow()))
        page.locator("dialog").wait_for(state="hidden")
